"""Least squares on a transformed outcome, whose mean in a node follows the effect there."""

import math

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.engines.base import SplitTests
from cartstudio.tree.engines.regression import RegressionEngine
from cartstudio.tree.outcomes.effect.additive import predicted
from cartstudio.tree.outcomes.effect.arms import FEWEST_IN_AN_ARM, summed_by_node

_ROOM_FOR_LUCK = 1.5  # A least leaf expects this many times the rows that each arm needs.
_ROWS_IN_A_BIN = 10
_TAIL = 0.002  # This share of a number's rows at each end is drawn in, for choosing splits.


class EffectEngine(RegressionEngine):
    fixed_alpha = 0.008  # A test of ranks would take a change of spread for a change of effect.

    def truth(self, data: Dataset) -> Floats:
        return np.asarray(data.responses[0])

    def as_numbers(self, data: Dataset, rows: Ints) -> Floats:
        """Give what each row adds to the overall difference, but for a constant factor."""
        outcomes, arms = data.responses[:, rows]
        return np.asarray(_within_arms(outcomes, arms) * (arms - arms.mean()))

    def clipped(self, data: Dataset, rows: Ints) -> Dataset:
        """The largest transformed outcomes are the rarer arm's results, which must count fully."""
        return data

    def least_rows(self, data: Dataset) -> int:
        treated = float(data.responses[1][data.labelled].mean())
        return math.ceil(2 * _ROOM_FOR_LUCK * FEWEST_IN_AN_ARM / min(treated, 1 - treated))

    def finished(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """A split is taken back if either half of a branch has too few rows in an arm."""
        summed = summed_by_node(tree, tree.route(data.values, rows))
        arms, measuring = data.responses[1][rows], data.measuring[rows]
        cells = [summed(a * b) for a in (arms, 1 - arms) for b in (measuring, 1 - measuring)]
        is_short = (np.min(cells, axis=0).round() < FEWEST_IN_AN_ARM) & (tree.rows > 0)
        closed = np.bincount(tree.parent[1:], is_short[1:], tree.size) > 0
        return super().finished(tree.collapsed(closed), data, rows)

    def test_splits(
        self, tree: Tree, data: Dataset, rows: Ints, saved: Floats, luck: Floats
    ) -> SplitTests:
        """Return the choosing rows' test by the node's variance or by its branches' own, if that
        is less.

        The spread of a result differs between segments even where the effect does not.
        """
        rows = rows[data.measuring[rows] < 1]
        summed = summed_by_node(tree, tree.route(data.values, rows))
        parts = 1 - data.measuring[rows]
        amounts = data.numbers[rows] / parts
        weights = parts if data.weights is None else parts * data.weights[rows]
        weight = summed(weights).clip(1e-300)
        means = summed(weights * amounts) / weight
        variances = (summed(weights * amounts**2) / weight - means**2).clip(0)
        counts = summed(parts)[1:]
        above = tree.parent[1:]

        def statistic(variance: Floats) -> Floats:
            precision = counts / variance.clip(1e-12 * variances[0] + 1e-200)
            centres = np.bincount(above, precision * means[1:], tree.size)
            centres = centres / np.bincount(above, precision, tree.size).clip(1e-300)
            squares = precision * (means[1:] - centres[above]) ** 2
            return np.bincount(above, squares, tree.size).astype(np.float64)

        least = np.minimum(statistic(variances[above]), statistic(variances[1:]))[~tree.is_leaf]
        return SplitTests(least / 2, (least - luck).clip(0), 1)


def transformed(data: Dataset, choosing: Ints) -> Floats:
    """Give each line its residual times its centred and scaled arm (Nie and Wager, 2021).

    The residual is the outcome, less its arm's mean and what the columns predict in both arms.
    A row that measures has 0, so that it has no say in any split.
    """
    numbers = np.zeros(len(data.classes))
    outcomes, arms = data.responses[:, choosing]
    if not len(choosing) or arms.min() == arms.max():
        return numbers
    left = _within_arms(outcomes, arms)
    if data.target.event is None:
        low, high = np.quantile(left, (_TAIL, 1 - _TAIL))
        left = _within_arms(left.clip(2 * low, 2 * high), arms)
    left = left - predicted(data, choosing, left, choosing, _ROWS_IN_A_BIN)
    share = np.average(arms, weights=data.weights_of(choosing))
    # Rounding errors alone must not pass for a difference.
    left[np.abs(left) < 1e-12 * np.abs(outcomes).max()] = 0
    numbers[choosing] = left * (arms - share) / (share * (1 - share))
    return numbers * (1 - data.measuring)


def _within_arms(outcomes: Floats, arms: Floats) -> Floats:
    codes = arms.astype(np.int64)
    return np.asarray(outcomes - (np.bincount(codes, outcomes) / np.bincount(codes).clip(1))[codes])
