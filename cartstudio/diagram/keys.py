"""The entries of a legend, each as a picture one line high."""

from collections.abc import Sequence

from cartstudio.diagram.shapes import Box, Dots, DotStyle, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, width_of
from cartstudio.diagram.theme import Theme
from cartstudio.diagram.value_scale import ValueScale
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.lists import one_word
from cartstudio.wording.numbers import percent

LINE = 20.0
GAP = 16.0
LONGEST = 220.0
_SCALE = 112.0  # This is the width of the scale of shades.
_DOT = 8.0  # This is the distance from one dot of a value's colours to the next.


def text_key(theme: Theme, x: float, text: str, room: float) -> Picture:
    text = elide(text, max(room, 20), SMALL)
    label = Label(x, 0, text, SMALL, theme.muted, anchor="start")
    return Picture(x + width_of(text, SMALL), LINE, [label])


def share_key(
    theme: Theme, name: str, share: float, fills: list[str], room: float, longest: float
) -> Picture:
    """Draw the scale of shares from none to all, and then a key to the tick that marks `share`."""
    overall = _("{share} overall", share=percent(share))
    low, high = percent(0), percent(1)
    rest = _SCALE + 3 * GAP + width_of(low + high + overall, SMALL)
    subject = _("Share of {answer}", answer=one_word(name))
    title = text_key(theme, 0, subject, min(max(longest, room / 3), room - rest))
    scale = ends_key(theme, low, high, fills, room, share, title.width + GAP * 0.75)
    meaning = text_key(theme, scale.width + GAP * 1.5, overall, room)
    tick = _tick(theme, scale.width + GAP * 1.125)
    return Picture(meaning.width, LINE, [*title.shapes, *scale.shapes, *meaning.shapes, tick])


def scale_key(
    theme: Theme, scale: ValueScale, fills: list[str], room: float, longest: float
) -> Picture:
    """Return the scale of means, with a tick at the overall one.

    Values beyond an end have its shade.
    """
    low = f"≤ {scale.text(scale.low)}"
    high = f"≥ {scale.text(scale.high)}"
    rest = _SCALE + 1.5 * GAP + width_of(low + high, SMALL)
    title = _("Average {column}", column=scale.name)
    is_roomy = width_of(title, SMALL) < min(longest, room - rest)
    name = text_key(theme, 0, title if is_roomy else _("Average"), room)
    mean_at = float(scale.places(scale.mean))
    shades = ends_key(theme, low, high, fills, room, mean_at, name.width + GAP * 0.75)
    return Picture(shades.width, LINE, [*name.shapes, *shades.shapes])


def dots_key(
    theme: Theme, scale: ValueScale, colours: Sequence[str], is_titled: bool, room: float
) -> Picture:
    low, high = map(scale.text, (scale.low, scale.high))

    def start(low: str) -> str:
        return _("Rows: {lowest}", lowest=low) if is_titled else low

    if width_of(start(low) + high, SMALL) + (len(colours) + 1) * _DOT > room:
        low = pgettext("an end of a scale", "low")
        high = pgettext("an end of a scale", "high")
    before = text_key(theme, 0, start(low), LONGEST)
    dots = [
        Dots.one(before.width + (at + 1) * _DOT, 0, DotStyle("circle", colour, colour, 3.2))
        for at, colour in enumerate(colours)
    ]
    after = text_key(theme, before.width + (len(dots) + 1) * _DOT, high, LONGEST)
    return Picture(after.width, LINE, [*before.shapes, *dots, *after.shapes])


def ends_key(
    theme: Theme,
    low: str,
    high: str,
    fills: list[str],
    room: float,
    tick_at: float = 0.5,
    x: float = 0,
) -> Picture:
    """Draw a strip of shades between the names of its ends, with a tick part of the way along."""
    before = text_key(theme, x, low, room)
    left = before.width + GAP * 0.375
    after = text_key(theme, left + _SCALE + GAP * 0.375, high, room)
    strip = _strip(theme, left, fills, tick_at)
    return Picture(after.width, LINE, [*before.shapes, *strip, *after.shapes])


def dot_key(theme: Theme, colour: str, name: str) -> Picture:
    entry = text_key(theme, 1.5 * _DOT, name, LONGEST)
    dot = Dots.one(_DOT / 2, 0, DotStyle("circle", colour, colour, 3.2))
    return Picture(entry.width, LINE, [dot, *entry.shapes])


def _strip(theme: Theme, left: float, fills: list[str], tick_at: float) -> list[Shape]:
    part = _SCALE / len(fills)
    # Each part runs to the end, under the next, so that no seam shows.
    parts = [
        Box(left + at * part, -5, _SCALE - at * part, 10, fill) for at, fill in enumerate(fills)
    ]
    frame = Box(left, -5, _SCALE, 10, None, theme.line)
    return [*parts, frame, _tick(theme, left + tick_at * _SCALE)]


def _tick(theme: Theme, x: float) -> Box:
    return Box(x - 0.6, -8, 1.2, 16, theme.ink)
