"""Whether a tree has left something to find: a steady trend shows before any one split does."""

import math

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.evidence import EvidenceRule, surprise


def some_column_still_matters(tree: Tree, rule: EvidenceRule, alpha: float) -> bool:
    """Return whether a column goes with the outcome within the leaves, by Bonferroni's correction.

    Each column has a score test of its ranks, or of its categories, against the outcome's ranks
    or classes.
    """
    data = rule.data
    rows = rule.rows
    leaves = _labels(tree.route(data.values, rows))
    outcome = data.engine.within_leaves(data.truth[rows], leaves)
    needed = math.log(len(data.columns) / alpha)
    for column, values, effect in zip(data.columns, data.values, rule.group_effects, strict=True):
        if column.kind == "category":
            labels = _labels(values[rows])
            scores = np.ones(len(rows))
        else:
            labels = np.zeros(len(rows), np.int64)
            scores = _centred_ranks(values[rows], leaves)
        sums, variances = outcome.sums(labels, scores)
        is_tested = variances > 1e-9
        # Sums that must add up to 0, over the categories or the classes, are one fewer than free.
        lines, kinds = (max(int(is_tested.any(axis=axis).sum()), 1) for axis in (1, 0))
        freedom = max(lines - 1, 1) * max(kinds - 1, 1)
        statistic = (sums[is_tested] ** 2 / variances[is_tested]).sum() * max(kinds - 1, 1) / kinds
        if surprise(statistic / effect, np.array(freedom)) > needed:
            return True
    return False


class RanksInLeaves:
    """A number's ranks, less the mean of those in each row's leaf."""

    def __init__(self, outcomes: Floats, leaves: Ints) -> None:
        self._ranks = _centred_ranks(outcomes, leaves)
        self._variances = _leaf_means(self._ranks**2, leaves)

    def sums(self, labels: Ints, scores: Floats) -> tuple[Floats, Floats]:
        """Give, by (label, 1), the sum of the scores times the ranks, and its variance by luck."""
        alike = np.zeros_like(labels)
        sums = _table(labels, alike, scores * self._ranks)
        return sums, _table(labels, alike, scores**2 * self._variances)


class ClassesInLeaves:
    """Each row's class, beside the shares of its leaf."""

    def __init__(self, classes: Ints, leaves: Ints) -> None:
        self._classes = _labels(classes)
        self._leaves = leaves
        counts = _table(leaves, self._classes, np.ones(len(leaves)))
        self._shares = counts / counts.sum(axis=1, keepdims=True)

    def sums(self, labels: Ints, scores: Floats) -> tuple[Floats, Floats]:
        """Give, by (label, class), the excess of the scores' sum over the expected, and its
        variance.
        """
        expected = _table(labels, self._leaves, scores) @ self._shares
        variances = _table(labels, self._leaves, scores**2) @ (self._shares * (1 - self._shares))
        return _table(labels, self._classes, scores) - expected, variances


def _labels(values: Floats | Ints) -> Ints:
    """Return the values that occur, numbered from 0. Blanks are one value."""
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(values: Floats, leaves: Ints) -> Floats:
    """Less the mean in each row's leaf. Ties share their rank, and a blank has the middle one."""
    is_valued = np.isfinite(values)
    _, places, counts = np.unique(values[is_valued], return_inverse=True, return_counts=True)
    ranks = np.zeros(len(values))
    ranks[is_valued] = (counts.cumsum() - (counts + len(places)) / 2)[places]
    return ranks - _leaf_means(ranks, leaves)


def _leaf_means(values: Floats, leaves: Ints) -> Floats:
    return np.asarray((np.bincount(leaves, values) / np.bincount(leaves))[leaves])


def _table(lines: Ints, columns: Ints, amounts: Floats) -> Floats:
    """Return the sum of the amounts for each pair of labels."""
    shape = lines.max() + 1, columns.max() + 1
    cells = lines * shape[1] + columns
    return np.asarray(np.bincount(cells, amounts, shape[0] * shape[1]), np.float64).reshape(shape)
