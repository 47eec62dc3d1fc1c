"""Whether each node's difference is the same in newer rows."""

import numpy as np

from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges
from cartstudio.tree.drift.shares import FALSE_ALARMS, critical_z
from cartstudio.tree.outcomes.effect.scores import Contrast, arms_of_rows
from cartstudio.tree.outcomes.effect.value import effect_value

_LEAST_GAP = 0.25  # This is a share of the typical size of the tree's differences.


def effect_changes(tree: Tree, newer: Sample, leaves: Ints) -> OutcomeChanges:
    """A branch has its leaves' figures in the newer rows' mix, both then and now.

    So it is no change if the mix has moved, or if some segments are now treated more often.
    """
    value = effect_value(tree)
    reached = leaves[newer.rows]
    arms = arms_of_rows(tree, newer.data, newer.rows, reached)
    in_leaf = np.bincount(reached, newer.weights, tree.size).astype(np.float64)
    counted = in_leaf * arms.are_enough
    weight = tree.sum_below(counted)
    is_known = tree.sum_below(counted > 0) > 0
    weight = np.where(is_known, weight, np.nan)

    def mixed(by_leaf: Floats, power: int = 1) -> Floats:
        return np.asarray(tree.sum_below(by_leaf * counted**power) / weight**power)

    then = np.where(is_known, mixed(value.prediction), value.prediction)
    now = mixed(arms.difference)
    gap = np.abs(now - then)
    error = np.sqrt(mixed(value.arms.variance + arms.variance, 2).clip(0))
    size = np.average(np.abs(value.prediction[tree.leaves]), weights=value.weight[tree.leaves])
    z = critical_z(max(int(is_known.sum()), 1), FALSE_ALARMS)
    is_changed = (gap > z * error) & (gap > _LEAST_GAP * size)
    if tree.leaf_count > 1:
        is_informative = Contrast(tree, arms).holds
    else:
        is_informative = now[0] * np.sign(then[0]) > Z_95 * np.sqrt(arms.variance[0])
    return OutcomeChanges(
        then=then,
        now=now,
        is_changed=is_changed,
        weight=tree.sum_below(in_leaf) / in_leaf.sum(),
        is_informative=bool(is_informative),
    )
