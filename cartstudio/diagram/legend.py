"""The legend, flowed into a width."""

from dataclasses import replace

from cartstudio.diagram.keys import GAP, LINE, LONGEST, text_key
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.shapes import Dots, DotStyle, Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, width_of
from cartstudio.wording.catalogue import ngettext

_KEY = 17.0  # This is the width of an entry's marker.


def legend(
    look: Look,
    width: float,
    notes: tuple[str, ...] = (),
    most_lines: int = 12,
    with_markers: bool = True,
    with_scale: bool = True,
    longest_name: float = LONGEST,
) -> Picture:
    """Return the scale of shades, if there is one; the rows' markers; then the `notes`."""
    entries = look.keys(width, longest_name, with_markers, with_scale)
    for marker, colour, name in look.legend() if with_markers or look.names_in_bars else []:
        dot = Dots.one(6, 0, DotStyle(marker, fill=colour, stroke=colour, radius=4.2))
        entry = text_key(look.theme, _KEY, name, min(longest_name, width - _KEY))
        entries.append(replace(entry, shapes=[dot, *entry.shapes]))
    entries += [text_key(look.theme, 0, note, width) for note in notes]
    shapes: list[Shape] = []
    x = 0.0
    line = 0
    widest = 0.0
    for at, entry in enumerate(entries):
        is_last_line = line == most_lines - 1
        more = ngettext("+{count} more", "+{count} more", len(entries) - at)
        reserve = width_of(more, SMALL) + GAP if is_last_line and at < len(entries) - 1 else 0.0
        if x and x + entry.width + reserve > width:
            if is_last_line:
                y = (line + 0.5) * LINE
                shapes.append(Label(x, y, more, SMALL, look.theme.accent, anchor="start"))
                break
            x = 0.0
            line = line + 1
        shapes.append(Group(entry.shapes, x, (line + 0.5) * LINE))
        widest = max(widest, x + entry.width)
        x += entry.width + GAP
    return Picture(widest, (line + 1) * LINE, shapes)
