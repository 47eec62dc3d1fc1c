"""Cross-validation: how each size of tree does on rows that it was not grown on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cartstudio.progress import Progress
from cartstudio.threads import CORES, in_parallel
from cartstudio.tree.dataset import Dataset
from cartstudio.tree.growing import Report
from cartstudio.tree.kernels.records import Floats, Ints
from cartstudio.tree.sizes import Sizes
from cartstudio.tree.sorting import SortedRows
from cartstudio.tree.tree import Tree

# Folds grown side by side each need a copy of the keys; above this they take turns instead.
_SIDE_BY_SIDE_CELLS = 20_000_000

GrowSizes = Callable[[SortedRows, Report, int], Sizes]  # the last is the number of threads


@dataclass(frozen=True, eq=False)
class Validation:
    fold_of_row: Ints  # for each training row
    folds: tuple[Sizes, ...]  # each grown without its own rows
    steps: Ints  # by (fold, step of the main sequence): the fold's step that stands for it
    wrong: Floats  # by step: unseen rows classified wrongly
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


def deal(classes: Ints, hands: int, seed: int) -> Ints:
    """Deal the rows out at random, each class as evenly as it can be."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    order = shuffled[np.argsort(classes[shuffled].astype(np.uint8), kind="stable")]
    hand_of_row = np.empty(len(classes), np.int64)
    hand_of_row[order] = np.arange(len(classes)) % hands
    return hand_of_row


def cross_validate(
    rows: SortedRows, main: Sizes, grow: GrowSizes, fold_of_row: Ints, progress: Progress
) -> Validation:
    count = int(fold_of_row.max()) + 1
    side_by_side = max(1, min(CORES, count, _SIDE_BY_SIDE_CELLS // rows.keys.size))
    threads = max(1, CORES // side_by_side)
    done = [0.0] * count

    def report(fold: int, share: float) -> None:
        done[fold] = share
        progress.report("Checking on rows it has not seen", sum(done) / count)

    def check_fold(fold: int) -> tuple[Sizes, Ints, Floats]:
        report(fold, 0)
        is_seen = fold_of_row != fold
        sizes = grow(rows.subset(is_seen, threads), partial(report, fold), threads)
        report(fold, 1)
        steps = sizes.steps_like(main, float(is_seen.mean()))
        unseen = rows.rows[~is_seen]

        def losses(tree: Tree) -> Floats:
            progress.check()
            return _losses(rows.data, unseen, int(rows.counts.argmin()), tree)

        return sizes.unburdened(), steps, sizes.totals(losses)[steps]

    folds, steps, losses = zip(*in_parallel(check_fold, range(count), side_by_side), strict=True)
    wrong, rare_found, risk, squares = np.maximum(np.sum(losses, axis=0), 0).T
    error = np.sqrt(np.maximum(squares - risk**2 / len(rows.rows), 0))
    # Folds of a few rows tip a near tie against every row left out; the root has no more to learn.
    root, rare = main.tree(0), rows.counts.argmin()
    wrong[0], rare_found[0] = root.wrong[0], rows.counts[rare] * (root.answer[0] == rare)
    return Validation(fold_of_row, folds, np.array(steps), wrong, rare_found, risk, error)


def weighed_figures(check: Validation, root: Tree, data: Dataset, rows: Ints) -> Floats:
    """`wrong` and `rare_found` under the user's priors, worked out again from the folds' trees."""
    rare = root.rarest

    def figures(unseen: Ints, tree: Tree) -> Floats:
        counts = counts_by_node(tree, data, unseen)
        return np.stack([tree.mistakes(counts), counts[:, rare] * (tree.answer == rare)], axis=1)

    def of_fold(fold: int) -> Floats:
        per_node = partial(figures, rows[check.fold_of_row == fold])
        return np.asarray(check.folds[fold].unburdened().totals(per_node)[check.steps[fold]])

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
    counts, stakes = counts_by_node(tree, data, rows), tree.schema.stakes
    wrong = np.einsum("nk->n", counts) - counts[np.arange(tree.size), tree.answer]
    found = counts[:, rare] * (tree.answer == rare)
    if stakes.is_plain:
        return np.stack([wrong, found, wrong, wrong], axis=1).astype(np.float64)
    prices = (stakes.costs.T * stakes.weights)[tree.answer]
    cost = counts * prices
    return np.stack([wrong, found, cost.sum(axis=1), (cost * prices).sum(axis=1)], axis=1)
