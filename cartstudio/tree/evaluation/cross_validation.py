"""Cross-validation: how each size of tree does on rows that it was not grown on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.progress import Progress
from cartstudio.threads import CORES, in_parallel
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree, counts_by_node
from cartstudio.tree.evaluation.resampling import Folds
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.pruning_path import TreeSequence
from cartstudio.tree.growing.sorting import SortedRows

# Folds grown side by side each need a copy of the keys; above this they take turns instead.
_SIDE_BY_SIDE_CELLS = 20_000_000
_ERRORS, _RISK, _SQUARED_RISK = range(3)

# From rows, a way to report progress, and a number of threads.
GrowSequence = Callable[[SortedRows, OnProgress, int], TreeSequence]


@dataclass(frozen=True, eq=False)
class FoldFit:
    """The trees grown without one fold, and how they do on it."""

    sequence: TreeSequence
    size_indices: Ints  # for each size of the main sequence, the size here that stands for it
    unseen: NDArray[Any]  # the fold's own rows, by (node of the sequence, class)
    losses: Floats  # by (size of the main sequence, figure)

    @classmethod
    def of(
        cls, sequence: TreeSequence, main: TreeSequence, data: Dataset, test: Ints, share: float
    ) -> "FoldFit":
        """`share` is the part of the training rows that it was grown on."""
        size_indices = sequence.indices_like(main, share)
        unseen = {tree: counts_by_node(tree, data, test) for tree in sequence.trees}
        losses = sequence.totals(lambda tree: _losses(tree, unseen[tree]))[size_indices]
        by_node = np.concatenate(list(unseen.values()), dtype=np.int32)
        return cls(sequence.without_caches(), size_indices, by_node, losses)

    def at(self, size_index: int) -> tuple[Tree, NDArray[Any]]:
        """The tree that stands for a size of the main sequence, and `unseen` by its nodes."""
        own = self.size_indices[size_index]
        return self.sequence.tree(own), self.unseen[self.sequence.nodes_at(own)]


@dataclass(frozen=True, eq=False)
class Validation:
    """Its figures are by size of the main sequence."""

    root: Tree
    folds: Folds
    fits: tuple[FoldFit, ...]

    @cached_property
    def _losses(self) -> Floats:
        return np.asarray(np.maximum(np.sum([fit.losses for fit in self.fits], axis=0), 0).T)

    @cached_property
    def errors(self) -> Floats:
        """The weight of the unseen rows that are classified wrongly."""
        # A fold of a few rows tips a near tie against every row left out, so the root, which has
        # no more to learn, is scored on its own rows.
        return np.append(self.root.value.errors(), self._losses[_ERRORS, 1:])

    @property
    def risk(self) -> Floats:
        return np.asarray(self._losses[_RISK])

    @cached_property
    def risk_error(self) -> Floats:
        """The standard error of a sum of n costs: sqrt(sum of squares - sum² / n)."""
        variance = self._losses[_SQUARED_RISK] - self.risk**2 / self.root.rows[0]
        return np.asarray(np.sqrt(np.maximum(variance, 0)))

    @property
    def best(self) -> int:
        return self._smallest_within(self.risk.min())

    @property
    def within_one_error(self) -> int:
        return self._smallest_within(self.risk[self.best] + self.risk_error[self.best])

    def _smallest_within(self, risk: float) -> int:
        return int(np.argmax(self.risk <= risk * (1 + 1e-10) + 1e-9))


def cross_validate(
    rows: SortedRows, main: TreeSequence, grow: GrowSequence, folds: Folds, progress: Progress
) -> Validation:
    count = len(folds)
    side_by_side = max(1, min(CORES, count, _SIDE_BY_SIDE_CELLS // rows.keys.size))
    threads = max(1, CORES // side_by_side)
    done = [0.0] * count

    def report(fold: int, share: float) -> None:
        done[fold] = share
        progress.report("Checking on rows it has not seen", sum(done) / count)

    def fit_fold(fold: int) -> FoldFit:
        report(fold, 0)
        is_train, is_test = folds.pair(fold)
        sequence = grow(rows.subset(is_train, threads), partial(report, fold), threads)
        report(fold, 1)
        return FoldFit.of(sequence, main, rows.data, rows.rows[is_test], float(is_train.mean()))

    return Validation(main.tree(0), folds, tuple(in_parallel(fit_fold, range(count), side_by_side)))


def _losses(tree: Tree, unseen: NDArray[Any]) -> Floats:
    """By node, were it a leaf: errors, risk, and the sum of the rows' squared risks."""
    loss = tree.schema.loss
    errors = tree.value.errors(unseen)
    if loss.is_plain:
        return np.stack([errors, errors, errors], axis=1)
    costs = (loss.costs.T * loss.weights)[tree.value.prediction]
    risks = unseen * costs
    return np.stack([errors, risks.sum(axis=1), (risks * costs).sum(axis=1)], axis=1)
