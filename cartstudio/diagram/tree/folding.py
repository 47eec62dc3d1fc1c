"""Which nodes of a large tree are shown."""

import heapq
from collections.abc import Collection, Iterable

import numpy as np

from cartstudio.diagram.tree.layout import Layout, Wording
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree

Folds = frozenset[int]
_UNFOLDS_WHOLE = 7  # nodes; a larger branch unfolds one level at a time
_MOST_TRIED = 400  # nodes
_WHOLE_DOWN_TO = 0.6  # the least zoom at which a tree opens whole
_FOLDED_DOWN_TO = 0.7  # and at which it opens folded


def shown_nodes(tree: Tree, top: int, folds: Collection[int]) -> Ints:
    closed = np.zeros(tree.size, dtype=bool)
    closed[[node for node in folds if node >= top]] = True
    return top + np.flatnonzero(~tree.hidden_by(closed)[top : tree.end[top]])


def unfolded(tree: Tree, folds: Folds, nodes: Iterable[int]) -> Folds:
    """The folds after opening these nodes, which run from the top down."""
    result = set(folds)
    for node in nodes:
        if node in result:
            result.remove(node)
            if tree.end[node] - node > _UNFOLDS_WHOLE:
                result.update(child for child in tree.children(node) if not tree.is_leaf[child])
    return frozenset(result)


def fits(wording: Wording, nodes: Iterable[int], sideways: bool, room: tuple[float, float]) -> bool:
    return Layout(wording, np.sort(np.fromiter(nodes, np.int64)), sideways).scale_within(*room) >= 1


def fits_whole(wording: Wording, top: int, sideways: bool, room: tuple[float, float]) -> bool:
    nodes = range(top, wording.tree.end[top])
    return len(nodes) <= _MOST_TRIED and fits(wording, nodes, sideways, room)


def readable_top(
    wording: Wording,
    top: int,
    first: list[int],
    sideways: bool,
    room: tuple[float, float],
    stops: Folds = frozenset(),
) -> list[int]:
    """The top node, its `first` children, and as much more as fits, the most rows first."""
    tree = wording.tree
    shown = [top, *first]
    waiting = [(-int(tree.rows[node]), node) for node in first if not tree.is_leaf[node]]
    heapq.heapify(waiting)
    while waiting and len(shown) < _MOST_TRIED:
        node = heapq.heappop(waiting)[1]
        children = tree.children(node)
        if node not in stops and fits(wording, shown + children, sideways, room):
            shown += children
            for child in children:
                if not tree.is_leaf[child]:
                    heapq.heappush(waiting, (-int(tree.rows[child]), child))
    return sorted(shown)


def opening_folds(wording: Wording, top: int, sideways: bool, room: tuple[float, float]) -> Folds:
    """None at all if the branch is readable whole in this room, though somewhat reduced."""
    if fits_whole(wording, top, sideways, (room[0] / _WHOLE_DOWN_TO, room[1] / _WHOLE_DOWN_TO)):
        return frozenset()
    reduced = room[0] / _FOLDED_DOWN_TO, room[1] / _FOLDED_DOWN_TO
    shown = readable_top(wording, top, wording.tree.children(top), sideways, reduced)
    layout = Layout(wording, np.array(shown), sideways)
    return frozenset(layout.nodes[layout.is_folded].tolist())
