"""Which other leaves are worth suggesting to a record, as changes that matter."""

import math

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.counterfactuals import NO_GOAL
from cartstudio.tree.explain.cut_off import Flagging

_LEAST_ODDS_RATIO = 2.0  # A share that only edges past a half is no real change.
_LEAST_DEVIATIONS = 0.5  # A mean must move by this many standard deviations.


def fair_size(tree: Tree) -> float:
    """The fewest rows that advice may rest on: 4 of 60 rows, 32 of 4,000, 500 of a million."""
    return math.sqrt(tree.rows[0]) / 2


def goals_for(
    tree: Tree, leaf: int, wanted: int | None, flagging: Flagging | None, likeliest: Flagging | None
) -> Ints:
    """A number for each node, which is the same for leaves that change the answer in one way.

    `likeliest` stands in for a cut-off where a class is too rare for any leaf to predict it."""
    is_fair = tree.is_leaf & (tree.rows >= fair_size(tree))
    if flagging is not None:
        return _across(flagging.is_flagged, leaf, is_fair)
    value = tree.node_value
    if isinstance(value, MeanValue):
        moves = value.prediction - value.prediction[leaf]
        furthest = np.abs(moves[is_fair]).max(initial=0)
        least = min(_LEAST_DEVIATIONS * math.sqrt(value.variance[0]), furthest / 2)
        return np.where(is_fair & (np.abs(moves) > least), moves > 0, NO_GOAL)
    is_other = is_fair & (value.prediction != value.prediction[leaf])
    if wanted is not None:
        is_far = is_fair & _differ_in_odds(tree, leaf, wanted)
        if not is_other.any() and likeliest is not None:
            return _across(likeliest.is_flagged, leaf, is_far)
        is_other = is_other & is_far if (is_other & is_far).any() else is_other
    return np.where(is_other, value.prediction, NO_GOAL)


def _across(is_flagged: Flags, leaf: int, is_fair: Flags) -> Ints:
    return np.where(is_fair & (is_flagged != is_flagged[leaf]), 0, NO_GOAL)


def _differ_in_odds(tree: Tree, leaf: int, wanted: int) -> Flags:
    shares = tree.node_value.measure(np.arange(tree.size), wanted)
    up = shares * (1 - shares[leaf])
    down = shares[leaf] * (1 - shares)
    return np.asarray(np.maximum(up, down) > _LEAST_ODDS_RATIO * np.minimum(up, down))
