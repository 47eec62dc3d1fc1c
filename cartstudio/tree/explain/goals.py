"""Which other leaves are worth suggesting to a record, as changes that matter."""

import math

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.counterfactuals import NO_GOAL
from cartstudio.tree.explain.cut_off import Flagging

_LEAST_ODDS_RATIO = 2.0  # A share that only edges past a half is no real change.
_LEAST_DEVIATIONS = 0.5  # An amount must move by this much of the spread of the rows' answers.


def fair_size(tree: Tree) -> float:
    """Return the fewest rows that advice may rest on: 4 of 60 rows, 32 of 4,000, 500 of a
    million.
    """
    return math.sqrt(tree.rows[0]) / 2


def goals_for(
    tree: Tree, leaf: int, wanted: int | None, flagging: Flagging | None, likeliest: Flagging | None
) -> Ints:
    """Return a number for each node, which is the same for leaves that change the answer in one
    way.

    `likeliest` stands in for a cut-off where a class is too rare for any leaf to predict it."""
    is_fair = tree.is_leaf & (tree.rows >= fair_size(tree))
    if flagging is not None:
        return _across(flagging.is_flagged, leaf, is_fair)
    codes = np.unique(tree.node_value.alternatives(leaf), return_inverse=True)[1]
    is_other = is_fair & (codes != codes[leaf])
    is_far = is_fair & _are_far(tree, leaf, wanted)
    if not is_other.any() and likeliest is not None:
        return _across(likeliest.is_flagged, leaf, is_far)
    return np.where(is_other & is_far if (is_other & is_far).any() else is_other, codes, NO_GOAL)


def _across(is_flagged: Flags, leaf: int, is_fair: Flags) -> Ints:
    return np.where(is_fair & (is_flagged != is_flagged[leaf]), 0, NO_GOAL)


def _are_far(tree: Tree, leaf: int, wanted: int | None) -> Flags:
    """Marks the nodes whose figure is well away from a leaf's, if they are ranked by one."""
    value = tree.node_value
    if value.ranking(tree.leaves[:1], wanted) is None:
        return np.ones(tree.size, dtype=bool)
    measures = value.measure(np.arange(tree.size), wanted)
    if wanted is None:
        squares = (measures[tree.leaves] - measures[0]) ** 2
        spread = math.sqrt(np.average(squares, weights=tree.rows[tree.leaves]))
        return np.asarray(np.abs(measures - measures[leaf]) > _LEAST_DEVIATIONS * spread)
    up = measures * (1 - measures[leaf])
    down = measures[leaf] * (1 - measures)
    return np.asarray(np.maximum(up, down) > _LEAST_ODDS_RATIO * np.minimum(up, down))
