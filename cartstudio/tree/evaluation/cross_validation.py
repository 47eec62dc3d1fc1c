"""Cross-validation: how each size of tree does on rows that it was not grown on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, pairwise, starmap

import numpy as np

from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.threads import CORES, in_parallel
from cartstudio.tree.core.by_class import StoredTotals, stored
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.resampling import Folds
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.pruning_path import TreeList, TreeSequence
from cartstudio.tree.growing.sorting import SortedRows

# Folds grown side by side each need a copy of the keys; above this they take turns instead.
_SIDE_BY_SIDE_CELLS = 20_000_000
_SIDE_BY_SIDE_COUNTS = 16_000_000  # This is the same limit for rows times classes.

ERRORS, RISK, SQUARED_RISK = range(3)  # These are the figures of `Engine.node_losses`.

# This takes rows, a way to report progress, and a number of threads.
GrowSequence = Callable[[SortedRows, OnProgress, int], TreeSequence]


@dataclass(frozen=True, eq=False)
class FoldFit:
    """The trees grown without one fold, and how they do on it."""

    outline: TreeSequence  # Its trees only route rows, as their counts and weights are kept apart.
    # For each size of the main sequence, this gives the size here that stands for it.
    size_indices: Ints
    counts: StoredTotals  # This and the next two are by (node of the sequence, class).
    weights: StoredTotals | None
    unseen: StoredTotals  # These are the totals of the fold's own rows.
    losses: Floats  # These are by (size of the main sequence, figure).

    @classmethod
    def of(
        cls, sequence: TreeSequence, main: TreeSequence, data: Dataset, test: Ints, share: float
    ) -> "FoldFit":
        """`share` is the part of the training rows that it was grown on."""
        size_indices = sequence.indices_like(main, share)
        if main.recommended and sequence.recommended is not None:
            size_indices[main.recommended] = sequence.recommended  # The fold repeats the rule.
        trees = sequence.trees
        unseen = stored(totals_by_node(tree, data, test) for tree in trees)
        nodes_of = dict(zip(trees, _node_ranges(trees), strict=True))
        by_size = sequence.totals(
            lambda tree: data.engine.node_losses(tree, data, unseen, nodes_of[tree].start)
        )
        return cls(
            outline=sequence.mapped(_outline),
            size_indices=size_indices,
            counts=stored(tree.counts for tree in trees),
            weights=None if trees[0].weights is None else stored(tree.totals for tree in trees),
            unseen=unseen,
            losses=by_size[size_indices],
        )

    def at(self, size_index: int, shrinkage: float = 0.0) -> tuple[Tree, Totals]:
        """Return the tree that stands for a size of the main sequence, and `unseen` by its
        nodes.
        """
        own = self.size_indices[size_index]
        nodes = self.outline.nodes_at(own)
        return self._filled(self.outline.tree(own), nodes, shrinkage), self.unseen[nodes]

    def trees(self) -> Iterator[Tree]:
        """Yield the trees of this fold's sequence, one at a time."""
        outlines = self.outline.trees
        return map(self._filled, outlines, _node_ranges(outlines))

    def _filled(self, outline: Tree, nodes: Ints | slice, shrinkage: float = 0.0) -> Tree:
        weights = None if self.weights is None else self.weights[nodes]
        return replace(outline, counts=self.counts[nodes], weights=weights, shrinkage=shrinkage)


def _outline(tree: Tree) -> Tree:
    return replace(tree, counts=np.zeros((tree.size, 0), np.int32), weights=None, shrinkage=0.0)


def _node_ranges(trees: Sequence[Tree]) -> list[slice]:
    """Find where each tree's nodes stand when the trees lie end to end."""
    return list(starmap(slice, pairwise(accumulate((tree.size for tree in trees), initial=0))))


def folds_side_by_side(data: Dataset, rows: int) -> int:
    """How many folds' trees fit in memory at once, as each has counts by (node, class)."""
    return max(1, min(CORES, _SIDE_BY_SIDE_COUNTS // (rows * data.target.class_count)))


@dataclass(frozen=True, eq=False)
class Validation:
    """The results of cross-validation. Its figures are indexed by size of the main sequence."""

    root: Tree
    folds: Folds
    fits: tuple[FoldFit, ...]
    design_effect: float  # Unequal weights and groups raise a variance this many times.
    boosted: Floats | None = None  # Each training row has the answer of its fold's boosted model.

    @classmethod
    def of(
        cls,
        main: TreeSequence,
        folds: Folds,
        fits: tuple[FoldFit, ...],
        data: Dataset,
        training: Ints,
    ) -> "Validation":
        """The design effect is measured at the recommended size, or the best that has a split."""
        check = cls(replace(main.tree(0), shrinkage=0.0), folds, fits, 1.0)
        best = 1 + int(check.risk[1:].argmin()) if len(check.risk) > 1 else 0
        return check.measured_at(main.recommended or best, data, training)

    def measured_at(self, size_index: int, data: Dataset, training: Ints) -> "Validation":
        """Return a copy with the design effect that the folds' trees of this size show."""
        pairs = zip(self.fits, self.folds, strict=True)
        parts = ((fit.at(size_index)[0], training[is_test]) for fit, (_, is_test) in pairs)
        return replace(self, design_effect=design_effect_on(data, training, parts))

    @cached_property
    def _losses(self) -> Floats:
        return np.asarray(np.maximum(np.sum([fit.losses for fit in self.fits], axis=0), 0).T)

    @property
    def _scored_rows(self) -> int:
        return len(self.folds.fold_of_row[self.folds.scored])

    @cached_property
    def errors(self) -> Floats:
        """Return the weight of the unseen rows that are classified wrongly."""
        return self.like_training(self._losses[ERRORS], self.root.node_value.errors())

    def like_training(self, by_size: Floats, roots_own: Floats) -> Floats:
        """Make a loss on the unseen rows comparable with the same loss on the training rows."""
        if self.folds.go_forward:
            return np.asarray(by_size * self.root.rows[0] / self._scored_rows)
        # A fold of a few rows tips a near tie against every row left out, so the root, which has
        # no more to learn, is scored on its own rows.
        return np.append(roots_own, by_size[1:])

    @property
    def risk(self) -> Floats:
        return np.asarray(self._losses[RISK])

    @cached_property
    def risk_error(self) -> Floats:
        """Return the standard error of a sum of n costs: sqrt(sum of squares - sum² / n)."""
        variance = self._losses[SQUARED_RISK] - self.risk**2 / self._scored_rows
        return np.asarray(np.sqrt(np.maximum(variance, 0) * self.design_effect))

    @property
    def best(self) -> int:
        return self._smallest_within(self.risk.min())

    @property
    def within_one_error(self) -> int:
        return self._smallest_within(self.risk[self.best] + self.risk_error[self.best])

    def _smallest_within(self, risk: float) -> int:
        return int(np.argmax(self.risk <= risk * (1 + 1e-10) + 1e-12 * self.risk[0]))


def cross_validate(
    rows: SortedRows, main: TreeSequence, grow: GrowSequence, folds: Folds, progress: Progress
) -> Validation:
    count = len(folds)
    most = folds_side_by_side(rows.data, len(rows.rows))
    side_by_side = max(1, min(most, count, _SIDE_BY_SIDE_CELLS // rows.keys.size))
    threads = max(1, CORES // side_by_side)
    done = [0.0] * count
    boosted = np.full(len(rows.rows), np.nan)

    def report(fold: int, share: float) -> None:
        done[fold] = share
        progress.report(message("growing.checking"), sum(done) / count)

    def fit_fold(fold: int) -> FoldFit:
        report(fold, 0)
        is_train, is_test = folds.pair(fold)
        own = rows.subset(is_train, threads)
        if (data := rows.data.target.outcome.estimated_on(rows.data, own.used)) is not rows.data:
            own = replace(own, data=data)
        sequence = grow(own, partial(report, fold), threads)
        report(fold, 1)
        if isinstance(sequence, TreeList) and sequence.boosted is not None:
            boosted[is_test] = sequence.boosted[rows.rows[is_test]]
        return FoldFit.of(sequence, main, rows.data, rows.rows[is_test], float(is_train.mean()))

    fits = tuple(in_parallel(fit_fold, range(count), side_by_side))
    check = Validation.of(main, folds, fits, rows.data, rows.rows)
    return check if np.isnan(boosted).any() else replace(check, boosted=boosted)
