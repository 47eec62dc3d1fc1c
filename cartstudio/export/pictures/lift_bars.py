"""A bar beside each leaf of a tree that runs left to right."""

import numpy as np

from cartstudio.diagram.shapes import Box, Group, Label, Lines, Picture, Shape
from cartstudio.diagram.text import SMALL
from cartstudio.diagram.theme import blend
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import decimal

WIDTH = 180.0
HEAD = 16.0  # This is the room above the tree, for the word over the line.
_GAP = 10.0
_LONGEST = 122.0
_THICKNESS = 14.0


def with_lift_bars(diagram: TreeDiagram, segments: Segments) -> Picture:
    """The diagram must have no folds. Its lit leaves stand out."""
    layout = diagram.layout
    look = diagram.look
    theme = look.theme
    tree = diagram.picture()
    slots = np.flatnonzero(layout.is_end)
    lifts = segments.lifts[segments.ranks[layout.nodes[slots]] - 1]
    unit = _LONGEST / max(float(lifts.max()), 1)
    left = tree.width + _GAP
    bars = list[Shape]()
    for slot, lift in zip(slots.tolist(), lifts.tolist(), strict=True):
        node = int(layout.nodes[slot])
        if not layout.tree.rows[node]:
            continue
        y = HEAD + float(layout.centres[1][slot])
        is_lit = node in diagram.lit
        colour = look.tints[-1] if lift >= 1 else blend(look.tints[0], theme.ink, 0.1)
        fill = colour if is_lit else blend(theme.paper, colour, 0.7)
        bars.append(Box(left, y - _THICKNESS / 2, max(lift * unit, 1), _THICKNESS, fill, radius=2))
        x = left + max(lift, 1) * unit + 6
        ink = theme.ink if is_lit else theme.muted
        bars.append(Label(x, y, f"{decimal(lift, 1)}×", SMALL, ink, bold=is_lit, anchor="start"))
    height = HEAD + tree.height
    bars.append(Lines(np.array([[left + unit] * 2 + [HEAD, height]]), theme.muted, dashed=True))
    bars.append(Label(left + unit, HEAD / 2 - 1, _("overall"), SMALL, theme.muted))
    shapes = [Group(tree.shapes, y=HEAD), Group(bars, name=_("Lift"))]
    return Picture(tree.width + WIDTH, height, shapes)
