"""The legend, flowed into a width."""

from cartstudio.diagram.look import Look
from cartstudio.diagram.shapes import Box, Dots, DotStyle, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, width_of

_LINE = 20.0
_KEY = 17.0  # the width of an entry's marker or patch
_GAP = 16.0
_LONGEST = 220.0


def legend(look: Look, width: float, notes: tuple[str, ...] = (), most_lines: int = 12) -> Picture:
    """`notes` follow the classes as entries without a key."""
    entries = [*look.legend(), *(("", "", note) for note in notes)]
    shapes: list[Shape] = []
    x = 0.0
    line = 0
    widest = 0.0
    for at, (marker, colour, name) in enumerate(entries):
        key = _KEY if colour else 0.0
        text = elide(name, max(min(_LONGEST if colour else width, width - key), 20), SMALL)
        span = key + width_of(text, SMALL)
        is_last_line = line == most_lines - 1
        more = f"+{len(entries) - at} more"
        reserve = width_of(more, SMALL) + _GAP if is_last_line and at < len(entries) - 1 else 0.0
        if x and x + span + reserve > width:
            if is_last_line:
                shapes.append(
                    Label(
                        x,
                        (line + 0.5) * _LINE,
                        more,
                        size=SMALL,
                        colour=look.theme.accent,
                        anchor="start",
                    )
                )
                break
            x = 0.0
            line = line + 1
        y = (line + 0.5) * _LINE
        if marker:
            shapes.append(
                Dots.one(x + 6, y, DotStyle(marker, fill=colour, stroke=colour, radius=4.2))
            )
        elif colour:
            shapes.append(
                Box(x + 0.5, y - 6, 12, 12, fill=colour, stroke=look.theme.branch, radius=2)
            )
        shapes.append(Label(x + key, y, text, size=SMALL, colour=look.theme.muted, anchor="start"))
        widest = max(widest, x + span)
        x += span + _GAP
    return Picture(widest, (line + 1) * _LINE, shapes)
