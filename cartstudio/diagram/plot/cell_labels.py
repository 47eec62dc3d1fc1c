"""What is written in each cell of the plot: its rows' share or mean, and their number."""

import numpy as np

from cartstudio.diagram.look import Look
from cartstudio.diagram.shapes import Box, Label, Shape
from cartstudio.diagram.text import SMALL, width_of
from cartstudio.tree.core.kernels.records import Floats

_HEIGHT = 16.0
_PAD = 3.0
_INSET = 2.0


def cell_label(
    wordings: list[tuple[str, str]], edges: Floats, fill: str, look: Look, x: Floats, y: Floats
) -> list[Shape]:
    """The fullest wording that fits, in the corner where it hides fewest of the points."""
    left, right, top, bottom = edges.tolist()
    for bold, plain in wordings:
        lead = width_of(bold, SMALL, True)
        width = lead + width_of(plain, SMALL) + 2 * _PAD
        if width <= right - left and bottom - top >= _HEIGHT + 2:
            break
    else:
        return []
    across = min(_INSET, (right - left - width) / 2)
    down = min(_INSET, (bottom - top - _HEIGHT) / 2)
    corners = [
        (a, b)
        for b in (top + down, bottom - down - _HEIGHT)
        for a in (left + across, right - across - width)
    ]
    hidden = [((x > a) & (x < a + width) & (y > b) & (y < b + _HEIGHT)).sum() for a, b in corners]
    hidden[0] = hidden[0] * 0.6  # where the eye looks first
    a, b = corners[int(np.argmin(hidden))]
    middle = b + _HEIGHT / 2
    ink = look.theme.ink
    start = a + width - _PAD - width_of(plain.strip(), SMALL)
    rest = Label(start, middle, plain.strip(), SMALL, ink, anchor="start")
    tail = rest if plain.startswith(" ") else None
    shapes: list[Shape] = [
        Box(a + 1, b, width - 2, _HEIGHT, fill, radius=4),
        Label(a + _PAD, middle, bold, SMALL, ink, bold=True, anchor="start", tail=tail),
    ]
    return [*shapes, rest] if plain and not tail else shapes
