"""Growing by least squares on the steps of a scale. A node's totals are still by class."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree, counts_by_node
from cartstudio.tree.engines.base import SplitTests
from cartstudio.tree.engines.classification import ClassificationEngine
from cartstudio.tree.engines.regression import least_squares_tests, with_true_gains
from cartstudio.tree.growing.rank_test import RanksInLeaves

_POWERS = 4


class OrderedEngine(ClassificationEngine):
    """The regression kernels choose the splits. All that they need follows from the totals."""

    within_leaves = RanksInLeaves

    def as_numbers(self, data: Dataset, rows: Ints) -> Floats:
        return data.numbers[rows]

    def classes_told_apart(self, target: Target) -> int:
        return 1

    def finished(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """The kernels count no classes, and give gains in units of each node's variance."""
        tree = replace(tree, counts=np.zeros((tree.size, data.target.class_count), np.int32))
        tree = self.weighed(replace(tree, counts=counts_by_node(tree, data, rows)), data, rows)
        return with_true_gains(tree, mean_step(tree))

    def weighted_impurity(self, totals: Totals, schema: Schema, settings: Settings) -> Floats:
        return _moments(totals)[2]

    def gain_at(self, tree: Tree, node: int, settings: Settings) -> float:
        squares = self.plain_deviance(tree)
        drop = squares[node] - squares[branches_of(tree, node)].sum()
        return max(float(drop / tree.totals[node].sum()), 0.0)

    def plain_deviance(self, tree: Tree) -> Floats:
        return _moments(tree.totals)[2]

    def test_splits(
        self, tree: Tree, data: Dataset, rows: Ints, saved: Floats, luck: Floats
    ) -> SplitTests:
        steps = np.arange(tree.totals.shape[1], dtype=np.float64)
        powers = np.einsum("nk,kp->np", tree.totals, np.vander(steps, _POWERS, increasing=True))
        return least_squares_tests(tree, mean_step(tree), powers, saved, luck)

    def least_leaf_divisor(self, target: Target) -> int:
        """A leaf needs as many rows as for two classes, as it shows shares and not a mean."""
        return 1


def mean_step(tree: Tree) -> MeanValue:
    """Give the nodes as a regression tree would have them, with the lowest class at step 0."""
    moments = np.column_stack(_moments(tree.totals))
    return MeanValue(Column("", "number"), tree.parent, tree.rows, moments, None)


def _moments(totals: NDArray[Any]) -> tuple[Floats, Floats, Floats]:
    """Give the weight, the mean step and the sum of squares of each set of totals by class."""
    steps = np.arange(totals.shape[-1], dtype=np.float64)
    weight = totals.sum(axis=-1, dtype=np.float64)
    mean = (totals * steps).sum(axis=-1) / np.where(weight > 0, weight, 1)
    return weight, mean, (totals * (steps - mean[..., None]) ** 2).sum(axis=-1)
