"""Growing by least squares. A node's totals are sums of the powers of its outcomes."""

import math
from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.by_class import StoredTotals
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.engines.base import Engine, SplitTests
from cartstudio.tree.explain.split_arithmetic import drop_in_squares
from cartstudio.tree.growing.rank_test import RanksInLeaves
from cartstudio.tree.search.losses import SquaredLoss

_POWERS = 5
_TAIL = 0.01  # This share of a number's rows at each end may be clipped.
_FENCE = 0.25  # They are clipped this far beyond, as a share of the range between the tails.
_ROWS_OF_ROOT = 2  # A node's variance is blended with the root's, as if from this many rows.


class RegressionEngine(Engine):
    search_loss = SquaredLoss()
    within_leaves = RanksInLeaves

    def truth(self, data: Dataset) -> Ints | Floats:
        return data.numbers

    def as_numbers(self, data: Dataset, rows: Ints) -> Floats:
        return data.numbers[rows]

    def centred(self, data: Dataset, rows: Ints) -> Floats | float:
        return data.numbers.take(rows) - data.centre

    def strata(self, data: Dataset) -> Ints:
        ordered = np.sort(data.numbers[data.labelled])  # This is quicker than partitioning.
        strata = np.zeros(len(data.numbers), np.int64)
        for quarters in (1, 2, 3):
            strata += ~(data.numbers <= ordered[(len(ordered) - 1) * quarters // 4])
        return strata

    def clipped(self, data: Dataset, rows: Ints) -> Dataset:
        """Least squares would spend its splits on a few extreme outcomes, so those are drawn in."""
        own = data.numbers[rows]
        tail = math.ceil(_TAIL * len(own))
        # One place at a time is several times as fast as both at once.
        low, high = (np.partition(own, end)[end] for end in (tail, len(own) - 1 - tail))
        low, high = low - _FENCE * (high - low), high + _FENCE * (high - low)
        if low >= high or (low <= own.min() and own.max() <= high):
            return data
        return replace(data, outcomes=data.numbers.clip(low, high))

    def totals_by(self, data: Dataset, rows: Ints, bins: Ints, size: int) -> Totals:
        distances = data.numbers[rows] - data.centre
        terms = data.weights_or_ones(rows)
        totals = np.empty((size, _POWERS))
        for power in range(_POWERS):
            totals[:, power] = np.bincount(bins, terms, size)
            terms = terms * distances
        return totals

    def weighed(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        return tree.with_moments(data, rows)

    def finished(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """The kernels keep no moments, and give gains in units of each node's variance."""
        tree = tree.with_moments(data, rows)
        return with_true_gains(tree, tree.mean_value)

    def weighted_impurity(self, totals: Totals, schema: Schema, settings: Settings) -> Floats:
        weight, total, squares = np.moveaxis(totals, -1, 0)[:3]
        return np.asarray(squares - total**2 / np.where(weight > 0, weight, np.inf))

    def gain_at(self, tree: Tree, node: int, settings: Settings) -> float:
        return float(drop_in_squares(tree, node) / (tree.mean_value.risk[node] or 1))

    def plain_deviance(self, tree: Tree) -> Floats:
        return tree.mean_value.risk

    def test_splits(
        self, tree: Tree, data: Dataset, rows: Ints, saved: Floats, luck: Floats
    ) -> SplitTests:
        powers = self.totals_by_node(tree, data, rows)
        return least_squares_tests(tree, tree.mean_value, powers, saved, luck)

    def least_leaf_divisor(self, target: Target) -> int:
        return 2

    def node_losses(self, tree: Tree, data: Dataset, unseen: StoredTotals, first: int) -> Floats:
        means = tree.mean_value.prediction - data.centre
        return _squared_errors(means, unseen[first : first + tree.size])


def with_true_gains(tree: Tree, value: MeanValue) -> Tree:
    tests = stacked([tree.tests])
    variances = np.repeat(value.variance, tree.nodes["test_count"])
    for field in ("gain", "discount"):
        tests[field][tree.live_tests] *= variances
    return replace(tree, tests=tests)


def least_squares_tests(
    tree: Tree, value: MeanValue, powers: Floats, saved: Floats, luck: Floats
) -> SplitTests:
    """See `Engine.test_splits`. `powers` has each node's sums of the powers of its outcomes."""
    drop = saved / value.risk[~tree.is_leaf].clip(1e-300) / 2
    return SplitTests(drop, _of_least_squares(tree, value, powers, (2 * drop - luck).clip(0)), 1)


def _squared_errors(means: Floats, unseen: Totals) -> Floats:
    """For a number, the errors and the risk are both the squared error."""
    s0, s1, s2, s3, s4 = unseen.T  # See `Dataset.totals_by`.
    m = means
    squares = s2 - m * (2 * s1 - m * s0)
    fourths = s4 - m * (4 * s3 - m * (6 * s2 - m * (4 * s1 - m * s0)))
    return np.column_stack([squares, squares, fourths])


def _of_least_squares(tree: Tree, value: MeanValue, powers: Floats, squares: Floats) -> Floats:
    """Give each split's chi-square statistic.

    `squares` is its gain in units of the node's variance.

    Luck often gives a small branch of skewed amounts a high mean. So its sum is taken to follow
    a gamma distribution with the node's own skewness, where that is the more cautious.
    """
    splits = np.flatnonzero(~tree.is_leaf)
    rows = tree.rows[splits]
    weight, s1, s2, s3 = powers[splits, :4].T  # See `Dataset.totals_by`.
    mean = s1 / weight
    third = (s3 - 3 * mean * s2) / weight + 2 * mean**3
    share = value.weight[splits + 1] / weight  # This is the first branch's.
    gap = value.prediction[splits + 1] - value.prediction[splits]
    variance = value.variance[splits].clip(1e-150)
    tilt = (gap / variance) * (third / variance) * (1 - 2 * share) / (2 * (1 - share).clip(1e-12))
    tilt = np.where(tree.nodes["branch_count"][splits] == 2, tilt, 0).clip(1e-4, 1e12)
    squares = squares * 2 * (tilt - np.log1p(tilt)) / tilt**2
    squares /= (rows + _ROWS_OF_ROOT * value.variance[0] / variance) / (rows + _ROWS_OF_ROOT)
    return np.asarray(-rows * np.log(np.maximum(1 - squares / rows, 1 / rows)))
