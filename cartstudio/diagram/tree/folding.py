"""Which nodes of a large tree are shown."""

from collections.abc import Collection, Iterable

import numpy as np

from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree

Folds = frozenset[int]
_UNFOLDS_WHOLE = 7  # A branch with more nodes than this unfolds one level at a time.


def shown_nodes(tree: Tree, top: int, folds: Collection[int]) -> Ints:
    closed = np.zeros(tree.size, dtype=bool)
    closed[[node for node in folds if node >= top]] = True
    return top + np.flatnonzero(~tree.hidden_by(closed)[top : tree.end[top]])


def unfolded(tree: Tree, folds: Folds, nodes: Iterable[int]) -> Folds:
    """Return the folds after opening these nodes, which run from the top down."""
    result = set(folds)
    for node in nodes:
        if node in result:
            result.remove(node)
            if tree.end[node] - node > _UNFOLDS_WHOLE:
                result.update(child for child in tree.children(node) if not tree.is_leaf[child])
    return frozenset(result)
