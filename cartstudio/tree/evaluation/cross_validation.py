"""Cross-validation: how each size of tree does on rows that it was not grown on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cartstudio.progress import Progress
from cartstudio.threads import CORES, in_parallel
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.pruning_path import TreeSequence
from cartstudio.tree.growing.sorting import SortedRows

# Folds grown side by side each need a copy of the keys; above this they take turns instead.
_SIDE_BY_SIDE_CELLS = 20_000_000

GrowSizes = Callable[
    [SortedRows, OnProgress, int], TreeSequence
]  # the last is the number of threads


@dataclass(frozen=True, eq=False)
class Validation:
    fold_of_row: Ints  # for each training row
    folds: tuple[TreeSequence, ...]  # each grown without its own rows
    size_indices: Ints  # by (fold, step of the main sequence): the fold's step that stands for it
    errors: Floats  # by step: unseen rows classified wrongly
    rare_found: Floats  # by step: unseen rows of the rarest class classified rightly
    risk: Floats  # by step: the weighted cost of the mistakes
    risk_error: Floats  # by step: the standard error of that

    @property
    def best(self) -> int:
        return int(np.argmax(self.risk <= self.risk.min() * (1 + 1e-10) + 1e-9))

    @property
    def within_one_error(self) -> int:
        """The smallest tree that is not clearly worse than the best."""
        allowed = self.risk[self.best] + self.risk_error[self.best]
        return int(np.argmax(self.risk <= allowed * (1 + 1e-10) + 1e-9))


def stratified_folds(classes: Ints, fold_count: int, seed: int) -> Ints:
    """Deal the rows out at random, each class as evenly as it can be."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    order = shuffled[np.argsort(classes[shuffled].astype(np.uint8), kind="stable")]
    fold_of_row = np.empty(len(classes), np.int64)
    fold_of_row[order] = np.arange(len(classes)) % fold_count
    return fold_of_row


def cross_validate(
    rows: SortedRows, main: TreeSequence, grow: GrowSizes, fold_of_row: Ints, progress: Progress
) -> Validation:
    count = int(fold_of_row.max()) + 1
    side_by_side = max(1, min(CORES, count, _SIDE_BY_SIDE_CELLS // rows.keys.size))
    threads = max(1, CORES // side_by_side)
    done = [0.0] * count

    def report(fold: int, share: float) -> None:
        done[fold] = share
        progress.report("Checking on rows it has not seen", sum(done) / count)

    def check_fold(fold: int) -> tuple[TreeSequence, Ints, Floats]:
        report(fold, 0)
        is_seen = fold_of_row != fold
        sequence = grow(rows.subset(is_seen, threads), partial(report, fold), threads)
        report(fold, 1)
        size_indices = sequence.indices_like(main, float(is_seen.mean()))
        unseen = rows.rows[~is_seen]

        def losses(tree: Tree) -> Floats:
            progress.check()
            return _losses(rows.data, unseen, int(rows.counts.argmin()), tree)

        return sequence.without_caches(), size_indices, sequence.totals(losses)[size_indices]

    folds, size_indices, losses = zip(
        *in_parallel(check_fold, range(count), side_by_side), strict=True
    )
    errors, rare_found, risk, squares = np.maximum(np.sum(losses, axis=0), 0).T
    error = np.sqrt(np.maximum(squares - risk**2 / len(rows.rows), 0))
    # Folds of a few rows tip a near tie against every row left out; the root has no more to learn.
    root = main.tree(0)
    rare = rows.counts.argmin()
    errors[0] = root.errors[0]
    rare_found[0] = rows.counts[rare] * (root.prediction[0] == rare)
    return Validation(fold_of_row, folds, np.array(size_indices), errors, rare_found, risk, error)


def weighed_figures(check: Validation, root: Tree, data: Dataset, rows: Ints) -> Floats:
    """`errors` and `rare_found` under the user's priors, worked out again from the folds' trees."""
    rare = root.rarest

    def figures(unseen: Ints, tree: Tree) -> Floats:
        counts = counts_by_node(tree, data, unseen)
        return np.stack(
            [tree.mistakes(counts), counts[:, rare] * (tree.prediction == rare)], axis=1
        )

    def of_fold(fold: int) -> Floats:
        per_node = partial(figures, rows[check.fold_of_row == fold])
        return np.asarray(
            check.folds[fold].without_caches().totals(per_node)[check.size_indices[fold]]
        )

    totals = np.maximum(np.sum(in_parallel(of_fold, range(len(check.folds))), axis=0), 0)
    totals[0] = figures(rows, root)[0]  # as in `cross_validate`
    return np.asarray(totals.T)


def counts_by_node(tree: Tree, data: Dataset, rows: Ints) -> Ints:
    """Class counts of these rows, by (node, class)."""
    classes = tree.counts.shape[1]
    cells = tree.route(data.values, rows) * classes + data.classes[rows]
    return tree.sum_below(np.bincount(cells, minlength=tree.size * classes).reshape(-1, classes))


def _losses(data: Dataset, rows: Ints, rare: int, tree: Tree) -> Floats:
    """For each node as a leaf: mistakes, rare rows found, cost, and the sum of squared costs."""
    counts = counts_by_node(tree, data, rows)
    loss = tree.schema.loss
    errors = np.einsum("nk->n", counts) - counts[np.arange(tree.size), tree.prediction]
    found = counts[:, rare] * (tree.prediction == rare)
    if loss.is_plain:
        return np.stack([errors, found, errors, errors], axis=1).astype(np.float64)
    alphas = (loss.costs.T * loss.weights)[tree.prediction]
    cost = counts * alphas
    return np.stack([errors, found, cost.sum(axis=1), (cost * alphas).sum(axis=1)], axis=1)
