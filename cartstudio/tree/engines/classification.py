"""Growing by the Gini index or entropy. A node's totals are the weight of each class."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from cartstudio.tree.core.by_class import StoredTotals, in_blocks
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import cluster_effect
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree, counts_by_node
from cartstudio.tree.engines.base import Engine, SplitTests
from cartstudio.tree.explain.split_arithmetic import drop_in_impurity
from cartstudio.tree.growing.rank_test import ClassesInLeaves, RanksInLeaves
from cartstudio.tree.growing.splits import impurity
from cartstudio.tree.search.losses import LogLoss

_MOST_SHRINKAGE = 50


class ClassificationEngine(Engine):
    search_loss = LogLoss()
    within_leaves: ClassVar[type[ClassesInLeaves | RanksInLeaves]] = ClassesInLeaves

    def truth(self, data: Dataset) -> Ints | Floats:
        return data.classes

    def as_numbers(self, data: Dataset, rows: Ints) -> Floats:
        """A row has 1 if it is of the commonest class."""
        return np.asarray(data.classes[rows] == data.class_counts(rows).argmax(), np.float64)

    def centred(self, data: Dataset, rows: Ints) -> Floats | float:
        """Gini impurity is the squared error of an outcome that is 1 in the row's own class."""
        return 1.0

    def strata(self, data: Dataset) -> Ints:
        return data.classes

    def totals_by(self, data: Dataset, rows: Ints, bins: Ints, size: int) -> Totals:
        weights = data.weights_of(rows)
        count = data.target.class_count
        sums = np.bincount(bins * count + data.classes[rows], weights, size * count)
        dtype = np.int64 if weights is None else np.float64
        return sums.astype(dtype, copy=False).reshape(-1, count)

    def totals_by_node(self, tree: Tree, data: Dataset, rows: Ints) -> Totals:
        if data.weights is None:
            return counts_by_node(tree, data, rows)
        return super().totals_by_node(tree, data, rows)

    def own_totals(self, tree: Tree, data: Dataset, rows: Ints) -> Totals:
        return tree.totals

    def weighed(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        weights = None if data.weights is None else self.totals_by_node(tree, data, rows)
        return replace(tree, weights=weights)

    def weighted_impurity(self, totals: Totals, schema: Schema, settings: Settings) -> Floats:
        weighed = totals * schema.loss.split_weights
        return np.asarray(impurity(weighed, settings.uses_entropy) * weighed.sum(axis=-1))

    def gain_at(self, tree: Tree, node: int, settings: Settings) -> float:
        return drop_in_impurity(tree, node, settings)

    def plain_deviance(self, tree: Tree) -> Floats:
        loss = replace(tree.schema.loss, split_weights=np.ones(tree.counts.shape[1]))
        return replace(tree.class_value, loss=loss).deviance

    def test_splits(
        self, tree: Tree, data: Dataset, rows: Ints, saved: Floats, luck: Floats
    ) -> SplitTests:
        """This is the likelihood-ratio test of independence."""
        splits = ~tree.is_leaf
        drop = saved / np.einsum("nk->n", tree.totals)[splits]
        classes = in_blocks(lambda at: np.count_nonzero(tree.counts[at], axis=1), tree.counts)
        return SplitTests(drop, (2 * drop - luck).clip(0), np.maximum(classes[splits] - 1, 1))

    def least_leaf_divisor(self, target: Target) -> int:
        return target.class_count if target.class_count > 2 else 1

    def shrinkage(self, tree: Tree) -> float:
        """The less that the tree explains, the further its chances are shrunk."""
        left = self.plain_deviance(tree)
        unexplained = left[tree.leaves].sum() / (left[0] or 1)
        return float(max(round(_MOST_SHRINKAGE * unexplained), 1))

    def node_losses(self, tree: Tree, data: Dataset, unseen: StoredTotals, first: int) -> Floats:
        loss = tree.schema.loss
        predictions = tree.class_value.prediction

        def of_block(at: slice) -> Floats:
            return _class_losses(loss, predictions[at], unseen[first + at.start : first + at.stop])

        return in_blocks(of_block, tree.counts)

    def group_effect(self, data: Dataset, rows: Ints, parts: Iterable[tuple[Tree, Ints]]) -> float:
        """Groups count by how alike their rows are in the covariance of class and chance.

        So an effect that shows within every group loses nothing, and one between groups only
        counts them.
        """
        assert data.groups is not None
        shares = np.bincount(data.classes[rows], data.weights_of(rows), data.target.class_count)
        shares = shares / shares.sum()
        scored = []
        by_part = []
        for tree, own in parts:
            lift = tree.class_value.shares(np.arange(tree.size)) - tree.class_value.shares(0)
            lift -= (lift @ shares)[:, None]
            scored.append(own)
            by_part.append(lift[tree.route(data.values, own), data.classes[own]])
        rows = np.concatenate(scored)
        terms = np.concatenate(by_part)
        weights = data.weights_or_ones(rows)
        terms = (terms - np.average(terms, weights=weights)) * weights
        return cluster_effect(terms, data.groups[rows])


def _class_losses(loss: ClassLoss, predictions: Ints, unseen: Totals) -> Floats:
    errors = loss.errors(unseen, predictions)
    if loss.is_plain:
        return np.column_stack([errors] * 3)
    costs = (loss.costs.T * loss.weights)[predictions]
    return np.column_stack([errors, (unseen * costs).sum(axis=1), (unseen * costs**2).sum(axis=1)])
