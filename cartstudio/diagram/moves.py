"""How each question on a record's path moved its answer, as the bars of a waterfall."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.shapes import Box, Label, Shape
from cartstudio.diagram.text import width_of
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.outcomes import words_for

_BAR = 14
_SHORTEST = 3
_GAP = 14


class Move(NamedTuple):
    """A bar runs from the figure before to its own. It is measured in shares of its room."""

    figure: str
    left: float
    width: float
    colour: str


def shown_number(look: Look, tree: Tree, leaf: int) -> int:
    """Return the class whose share is followed: the one looked for, or else the record's own
    answer.
    """
    return look.colour_number(tree, leaf) if look.focus is None else look.focus


def moves_along(look: Look, tree: Tree, nodes: Sequence[int]) -> list[Move]:
    """Return one for each node from the root to a leaf, in the colour of the way that it went."""
    shown = shown_number(look, tree, nodes[-1])
    measures = tree.node_value.measure(np.array(nodes), shown)
    # The scale holds still from one record to the next, unless a path runs beyond it.
    ends = np.append(measures, [0, 2 * measures[0]])
    places = (np.append(0, measures) - ends.min()) / (np.ptp(ends) or 1)
    rise, fall = look.rise_and_fall(shown)
    words = words_for(tree)
    moves = []
    for at, (start, end) in enumerate(pairwise(places.tolist())):
        colour = (rise if end >= start else fall) if at else look.theme.branch
        figure = words.measure_at(nodes[at], shown)
        moves.append(Move(figure, min(start, end), abs(end - start), colour))
    return moves


def move_shapes(
    moves: Sequence[Move], middles: Sequence[float], span: tuple[float, float], size: int, ink: str
) -> list[Shape]:
    """Draw each move's bar and figure at its own height, between the left and the right of
    `span`.
    """
    left, right = span
    room = right - left - max(width_of(move.figure, size, True) for move in moves) - _GAP
    shapes: list[Shape] = []
    for move, y in zip(moves, middles, strict=True):
        length = max(move.width * room, _SHORTEST)
        shapes += [
            Box(left + move.left * room, y - _BAR / 2, length, _BAR, move.colour, radius=3),
            Label(right, y, move.figure, size, ink, bold=move is moves[-1], anchor="end"),
        ]
    return shapes
