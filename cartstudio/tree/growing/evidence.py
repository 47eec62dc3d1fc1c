"""How much a split proves: minus the logarithm of the chance that luck would gain as much."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.by_class import in_blocks
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.growing.group_effects import group_effects
from cartstudio.tree.growing.kernels.scoring import FREE_VALUES
from cartstudio.tree.growing.kernels.small_leaves import FEWEST_ROWS

_LEAST_LEAF = 0.75  # This is multiplied by the square root of the rows.
_OVERWHELMING = 8.0  # This is a drop in deviance, to which each degree of freedom adds one.
_FREEDOM_OF_A_VALUE = 0.6
# Values beyond the root of a node's rows have so few rows each that luck alone may sort them.
_LUCK_OF_A_SPARSE_VALUE = 2 * math.log(2)
_TAIL = 0.01  # This share of a number's rows at each end may be clipped.
_FENCE = 0.25  # They are clipped this far beyond, as a share of the range between the tails.
_ROWS_OF_ROOT = 2  # A node's variance is blended with the root's, as if from this many rows.


@dataclass(frozen=True, eq=False)
class EvidenceRule:
    """What is asked of the splits of any tree that is grown on some rows."""

    data: Dataset  # Its outcomes are clipped, if they are numbers with extreme values.
    rows: Ints
    is_clipped: bool
    least_leaf: int
    group_effects: Floats  # By column, groups raise the variance of a split this many times.
    weight_effect: float  # So do unequal weights.

    @classmethod
    def of(cls, data: Dataset, rows: Ints) -> "EvidenceRule":
        clipped = _clipped(data, rows)
        effects = group_effects(clipped, rows), design_effect(data.weights_of(rows))
        return cls(clipped, rows, clipped is not data, least_leaf(data.target, len(rows)), *effects)

    @property
    def overwhelming(self) -> Floats:
        """By column, the drop in deviance that excuses a leaf smaller than the least."""
        target = self.data.target
        values = [len(each.categories) * (each.kind == "category") for each in self.data.columns]
        freedom = max(target.class_count - 1, 1) + _extra_freedom(np.array(values), len(self.rows))
        return np.asarray((_OVERWHELMING + freedom) * self.group_effects * self.weight_effect)

    def price(self, alpha: float) -> float:
        """The evidence that luck reaches in about this share of nodes, at five cuts a column."""
        return math.log(5 * len(self.data.columns) / alpha)

    def evidence(self, tree: Tree) -> Floats:
        """By node, and 0 in leaves. A regression tree must have the moments of `self.data`.

        The rows are counted as they are, since priors and costs make no split more or less real.
        """
        splits = np.flatnonzero(~tree.is_leaf)
        tests = tree.tests.take(tree.nodes["first_test"][splits])
        rows = tree.rows[splits]
        branches = tree.nodes["branch_count"][splits]
        effects = self.group_effects[tests["column"]] * self.weight_effect
        sparse = np.maximum(tests["value_count"] - np.sqrt(rows).clip(FREE_VALUES), 0)
        luck = _LUCK_OF_A_SPARSE_VALUE * sparse * effects * (branches == 2)
        # Weights are scaled to a mean of 1 in each node, so that heavy rows prove no more.
        saved = drops(tree, deviance(tree))[splits] * rows
        if tree.schema.target.is_number:
            risk = tree.mean_value.risk[splits].clip(1e-300)
            drop = saved / risk / 2
            powers = totals_by_node(tree, self.data, self.rows)
            statistic = _of_least_squares(tree, powers, (2 * drop - luck).clip(0))
            freedom = branches - 1
        else:
            drop = saved / np.einsum("nk->n", tree.totals)[splits]
            statistic = (2 * drop - luck).clip(0)
            classes = in_blocks(lambda at: np.count_nonzero(tree.counts[at], axis=1), tree.counts)
            freedom = np.maximum(classes[splits] - 1, 1) * (branches - 1)
        freedom = freedom + _extra_freedom(tests["value_count"], rows) * (branches == 2)
        found = surprise(statistic / effects, freedom)

        smaller = second_largest_branch(tree)[splits]
        is_excused = (smaller >= FEWEST_ROWS) & (drop >= self.overwhelming[tests["column"]])
        # A leaf that is too small counts for less than any price, but still orders the full tree.
        found = np.where((smaller >= self.least_leaf) | is_excused, found, found / (1 + found))
        evidence = np.zeros(tree.size)
        evidence[splits] = found
        return evidence


def least_leaf(target: Target, rows: int) -> int:
    """The rows that a leaf needs, unless the evidence for it is overwhelming."""
    classes = target.class_count
    shared_by = 2 if target.is_number else classes if classes > 2 else 1
    return max(round(_LEAST_LEAF * math.sqrt(rows) / shared_by), FEWEST_ROWS)


def surprise(statistic: NDArray[Any], freedom: NDArray[Any]) -> Floats:
    """Minus the logarithm of the chi-square tail, which itself soon underflows.

    Beyond the mean this is Inglot's bound (2010). Below it only the order matters.
    """
    beyond = np.maximum(statistic, freedom)
    excess = beyond - freedom
    exponent = (excess - (freedom - 2) * np.log(beyond / freedom) + np.log(freedom * math.pi)) / 2
    return np.asarray((exponent + np.log((excess + 2) / beyond)) * (statistic / beyond))


def deviance(tree: Tree) -> Floats:
    """By node: the squared error, or the weight times the entropy before any priors and costs."""
    if tree.schema.target.is_number:
        return tree.mean_value.risk
    loss = replace(tree.schema.loss, split_weights=np.ones(tree.counts.shape[1]))
    return replace(tree.class_value, loss=loss).deviance


def drops(tree: Tree, by_node: Floats) -> Floats:
    """How much less each split's branches have than it has. Leaves have 0."""
    below = np.bincount(tree.parent[1:], by_node[1:], tree.size)
    return np.asarray(np.maximum(by_node - below, 0) * ~tree.is_leaf)


def second_largest_branch(tree: Tree) -> Ints:
    """By node, its rows. A split with a branch for each value needs only two that are large."""
    first, children = tree.child_table
    ordered = np.sort(tree.parent[children] << 32 | tree.rows[children]) & 0xFFFFFFFF
    sizes = np.zeros(tree.size, np.int64)
    sizes[~tree.is_leaf] = ordered[(first + tree.nodes["branch_count"] - 2)[~tree.is_leaf]]
    return sizes


def _of_least_squares(tree: Tree, powers: Floats, squares: Floats) -> Floats:
    """By split, the chi-square statistic. `squares` is its gain in units of the node's variance.

    Luck often gives a small branch of skewed amounts a high mean. So its sum is taken to follow
    a gamma distribution with the node's own skewness, where that is the more cautious.
    """
    splits = np.flatnonzero(~tree.is_leaf)
    value = tree.mean_value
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


def _extra_freedom(values: NDArray[Any], rows: NDArray[Any] | int) -> Floats:
    """What choosing two groups of a category's values adds to the degrees of freedom."""
    extra = np.maximum(np.minimum(values, np.sqrt(rows)) - FREE_VALUES, 0)
    return np.asarray(_FREEDOM_OF_A_VALUE * extra)


def _clipped(data: Dataset, rows: Ints) -> Dataset:
    """Least squares would spend its splits on a few extreme outcomes, so those are drawn in."""
    if data.outcomes is None:
        return data
    own = data.outcomes[rows]
    tail = math.ceil(_TAIL * len(own))
    ends = [tail, len(own) - 1 - tail]
    low, high = np.partition(own, ends)[ends]
    low, high = low - _FENCE * (high - low), high + _FENCE * (high - low)
    if low >= high or (low <= own.min() and own.max() <= high):
        return data
    return replace(data, outcomes=data.outcomes.clip(low, high))
