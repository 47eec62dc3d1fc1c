"""Whether newer rows have the event as soon as a tree promised."""

from dataclasses import replace

import numpy as np

from cartstudio.messages import message
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.evidence import Z_BEYOND_CHANCE
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges, shares_have_changed
from cartstudio.tree.drift.shares import Shift
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves, FollowUp
from cartstudio.tree.outcomes.survival.scores import RankedRows
from cartstudio.tree.outcomes.survival.value import SurvivalValue

_FEWEST_EXPECTED = 5
_FEWEST_EXPECTED_IN_ONE_LEAF = 20


def survival_changes(
    tree: Tree, value: SurvivalValue, newer: Sample, leaves: Ints
) -> OutcomeChanges:
    """Compare the shares at the horizon, in the nodes where both files were watched that long.

    A branch is promised its leaves' shares in the newer rows' mix, as it is for classes.
    """
    horizon = value.target.times[value.horizon_at :][:1]
    reached = leaves[newer.rows]
    now = np.zeros(tree.size)
    now_rows = np.zeros(tree.size)
    by_leaf = Curves.of(FollowUp.of(newer.data, newer.rows), reached, horizon)
    for curves in by_leaf.upwards(tree.parent, tree.depth):
        nodes = curves.groups[curves.first]
        now[nodes], now_rows[nodes] = (each[:, 0] for each in curves.at(horizon))
    unweighted = replace(newer, data=replace(newer.data, weights=None))
    now_rows /= unweighted.design_effect(newer.data.numbers[newer.rows])

    in_leaf = np.bincount(reached, newer.weights, tree.size)
    weight = tree.sum_below(in_leaf)
    worth = value.worth[:, value.horizon_at]
    with np.errstate(divide="ignore", invalid="ignore"):
        promised = tree.sum_below(in_leaf * value.prediction) / weight
        then_rows = weight**2 / tree.sum_below(in_leaf**2 / np.maximum(worth, 1))
    promised = np.where(weight > 0, promised, value.prediction).clip(0, 1)
    now[now_rows == 0] = np.nan
    shift = Shift(promised, now, then_rows, now_rows)
    overall = value.prediction[0]

    risks = tree.mean_value.prediction[reached]
    expected = now_rows[0] * min(overall, 1 - overall)
    if np.ptp(risks) == 0:
        is_informative = expected >= _FEWEST_EXPECTED_IN_ONE_LEAF
    else:
        # Not translated: this is a key.
        ranked = RankedRows("test file", newer.data, newer.rows, risks)
        is_informative = expected >= _FEWEST_EXPECTED and ranked.beats_chance(Z_BEYOND_CHANCE)
    return OutcomeChanges(
        then=np.where(value.is_known, promised, np.nan),
        now=now,
        is_changed=shares_have_changed(shift, overall) & value.is_known,
        weight=weight / weight[0],
        is_informative=bool(is_informative),
        doubt=None if now_rows[0] else message("scoring.not_watched_long_enough"),
    )
