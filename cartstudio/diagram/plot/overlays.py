"""What lies over the plot: its border, a node's outline and the record."""

from collections.abc import Sequence

import numpy as np

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.plot.axis import TICK
from cartstudio.diagram.plot.scatter import Frame
from cartstudio.diagram.shapes import Box, Label, Lines, Point, Shape
from cartstudio.diagram.text import width_of
from cartstudio.tree.core.kernels.records import Floats

RECORD_SIZE = 16.0


def outline(look: Look, frame: Frame, boxes: Floats, width: float) -> Lines:
    edges, _ = frame.clipped(boxes)
    edges = np.clip(edges, width / 2, np.repeat([frame.width, frame.height], 2) - width / 2)
    down = _outer_sides(edges[:, [0, 0, 1, 1]], edges[:, [2, 3, 2, 3]])
    along = _outer_sides(edges[:, [2, 2, 3, 3]], edges[:, [0, 1, 0, 1]])
    return Lines(np.vstack([down, along[:, [2, 3, 0, 1]]]), look.theme.accent, width)


def record_marks(
    look: Look,
    frame: Frame,
    place: Point,
    prediction: int,
    name: str = "",
    goals: Sequence[Point] = (),
) -> list[Shape]:
    """Return the square, under its name if it has one, with an arrow to each of the goals."""
    theme = look.theme
    half = RECORD_SIZE / 2
    x, y = frame.x(place[0]), frame.y(place[1])
    if not (-1 <= x <= frame.width + 1 and -1 <= y <= frame.height + 1):
        return []
    shapes: list[Shape] = []
    for goal in goals:
        tip = complex(
            frame.x(np.clip(goal[0], *frame.across)), frame.y(np.clip(goal[1], *frame.up))
        )
        if abs(tip - complex(x, y)) > RECORD_SIZE:
            back = (complex(x, y) - tip) / abs(complex(x, y) - tip)
            tails = complex(x, y), tip + back * (7 + 4j), tip + back * (7 - 4j)
            ends = np.array([(t.real, tip.real, t.imag, tip.imag) for t in tails])
            shapes.append(Lines(ends, theme.accent, width=2.0))
    if name:
        width = width_of(name, TICK, True) + 10
        middle = min(max(x, width / 2), frame.width - width / 2)
        level = y - 20 if y > 30 else y + 20
        shapes.append(Box(middle - width / 2, level - 8, width, 16, theme.paper, radius=8))
        shapes.append(Label(middle, level, name, TICK, theme.accent, bold=True))
    rim = half + 2.4  # This parts the square from the dots around it.
    return [
        *shapes,
        Box(x - rim, y - rim, 2 * rim, 2 * rim, theme.paper, radius=4),
        Box(
            x - half,
            y - half,
            2 * half,
            2 * half,
            fill=look.colours[prediction],
            stroke=theme.accent,
            stroke_width=2.4,
            radius=2,
        ),
    ]


def border(look: Look, frame: Frame) -> Box:
    line = look.theme.line
    return Box(0.5, 0.5, frame.width - 1, frame.height - 1, fill=None, stroke=line)


def _outer_sides(levels: Floats, ends: Floats) -> Floats:
    """Pairing up the corners on each line leaves out the stretches that two boxes share."""
    order = np.lexsort((ends.ravel(), levels.ravel()))
    return np.hstack([levels.take(order).reshape(-1, 2), ends.take(order).reshape(-1, 2)])
