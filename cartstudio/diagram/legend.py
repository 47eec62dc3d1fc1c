"""The legend, flowed into a width."""

from dataclasses import replace

import numpy as np

from cartstudio.diagram.look import Look
from cartstudio.diagram.shapes import Box, Dots, DotStyle, Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, width_of
from cartstudio.diagram.value_scale import ValueScale
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.numbers import percent

_LINE = 20.0
_KEY = 17.0  # the width of an entry's marker
_GAP = 16.0
_LONGEST = 220.0
_SCALE = 112.0  # the width of the scale of shades
_SCALE_PARTS = 28
_DOT = 8.0  # from one dot of a value's colours to the next


def legend(
    look: Look,
    width: float,
    notes: tuple[str, ...] = (),
    most_lines: int = 12,
    with_markers: bool = True,
    with_scale: bool = True,
    longest_name: float = _LONGEST,
) -> Picture:
    """The scale of shades, if there is one; the rows' markers; then the `notes`."""
    focus = look.focus if with_scale else None
    entries = [] if focus is None else [_scale(look, look.names[focus], width, longest_name)]
    if look.scale and with_scale:
        entries.append(_value_scale(look, look.scale, width, longest_name))
    if look.scale and with_markers:
        entries.append(_value_dots(look, look.scale, with_scale, width))
    for marker, colour, name in look.legend() if with_markers or look.focus is None else []:
        dot = Dots.one(6, 0, DotStyle(marker, fill=colour, stroke=colour, radius=4.2))
        entry = _text(look, _KEY, name, min(longest_name, width - _KEY))
        entries.append(replace(entry, shapes=[dot, *entry.shapes]))
    entries += [_text(look, 0, note, width) for note in notes]
    shapes: list[Shape] = []
    x = 0.0
    line = 0
    widest = 0.0
    for at, entry in enumerate(entries):
        is_last_line = line == most_lines - 1
        more = ngettext("+{count} more", "+{count} more", len(entries) - at)
        reserve = width_of(more, SMALL) + _GAP if is_last_line and at < len(entries) - 1 else 0.0
        if x and x + entry.width + reserve > width:
            if is_last_line:
                y = (line + 0.5) * _LINE
                shapes.append(Label(x, y, more, SMALL, look.theme.accent, anchor="start"))
                break
            x = 0.0
            line = line + 1
        shapes.append(Group(entry.shapes, x, (line + 0.5) * _LINE))
        widest = max(widest, x + entry.width)
        x += entry.width + _GAP
    return Picture(widest, (line + 1) * _LINE, shapes)


def _text(look: Look, x: float, text: str, room: float) -> Picture:
    text = elide(text, max(room, 20), SMALL)
    label = Label(x, 0, text, SMALL, look.theme.muted, anchor="start")
    return Picture(x + width_of(text, SMALL), _LINE, [label])


def _scale(look: Look, name: str, room: float, longest: float) -> Picture:
    """The scale of shares from none to all, with a tick at the overall share."""
    overall = _("{share} overall", share=percent(look.overall))
    rest = _SCALE + _GAP + width_of(overall, SMALL)
    before = _text(look, 0, _("Share of {answer}", answer=name), min(longest, room - rest))
    left = before.width + _GAP / 2
    shades = look.shades((np.arange(_SCALE_PARTS) + 0.5) / _SCALE_PARTS).tolist()
    after = _text(look, left + _SCALE + _GAP / 2, overall, room)
    strip = _strip(look, left, shades, look.overall)
    return Picture(after.width, _LINE, [*before.shapes, *strip, *after.shapes])


def _value_scale(look: Look, scale: ValueScale, room: float, longest: float) -> Picture:
    """The scale of means, with a tick at the overall one. Values beyond an end have its shade."""
    low = f"≤ {scale.text(scale.low)}"
    high = f"≥ {scale.text(scale.high)}"
    rest = _SCALE + 1.5 * _GAP + width_of(low + high, SMALL)
    title = _("Average {column}", column=scale.name)
    is_roomy = width_of(title, SMALL) < min(longest, room - rest)
    name = _text(look, 0, title if is_roomy else _("Average"), room)
    before = _text(look, name.width + _GAP * 0.75, low, room)
    left = before.width + _GAP * 0.375
    strip = _strip(look, left, list(range(len(look.tints))), float(scale.places(scale.mean)))
    after = _text(look, left + _SCALE + _GAP * 0.375, high, room)
    return Picture(after.width, _LINE, [*name.shapes, *before.shapes, *strip, *after.shapes])


def _value_dots(look: Look, scale: ValueScale, is_titled: bool, room: float) -> Picture:
    colours = look.colours[::3]
    low, high = map(scale.text, (scale.low, scale.high))

    def start(low: str) -> str:
        return _("Rows: {lowest}", lowest=low) if is_titled else low

    if width_of(start(low) + high, SMALL) + (len(colours) + 1) * _DOT > room:
        low = pgettext("an end of a scale", "low")
        high = pgettext("an end of a scale", "high")
    before = _text(look, 0, start(low), _LONGEST)
    dots = [
        Dots.one(before.width + (at + 1) * _DOT, 0, DotStyle("circle", colour, colour, 3.2))
        for at, colour in enumerate(colours)
    ]
    after = _text(look, before.width + (len(dots) + 1) * _DOT, high, _LONGEST)
    return Picture(after.width, _LINE, [*before.shapes, *dots, *after.shapes])


def _strip(look: Look, left: float, shades: list[int], tick_at: float) -> list[Shape]:
    part = _SCALE / len(shades)
    # Each part runs to the end, under the next, so that no seam shows.
    parts = [
        Box(left + at * part, -5, _SCALE - at * part, 10, look.tints[shade])
        for at, shade in enumerate(shades)
    ]
    frame = Box(left, -5, _SCALE, 10, None, look.theme.line)
    tick = Box(left + tick_at * _SCALE - 0.6, -8, 1.2, 16, look.theme.ink)
    return [*parts, frame, tick]
