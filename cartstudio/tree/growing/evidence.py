"""How much a split proves: minus the logarithm of the chance that luck would gain as much."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.group_effects import group_effects
from cartstudio.tree.growing.kernels.scoring import FREE_VALUES
from cartstudio.tree.growing.kernels.small_leaves import FEWEST_ROWS

_LEAST_LEAF = 0.75  # This is multiplied by the square root of the rows.
_OVERWHELMING = 8.0  # This is a drop in deviance, to which each degree of freedom adds one.
_FREEDOM_OF_A_VALUE = 0.6
# Values beyond the root of a node's rows have so few rows each that luck alone may sort them.
_LUCK_OF_A_SPARSE_VALUE = 2 * math.log(2)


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
        clipped = data.engine.clipped(data, rows)
        effects = group_effects(clipped, rows), design_effect(data.weights_of(rows))
        return cls(clipped, rows, clipped is not data, least_leaf(data.target, len(rows)), *effects)

    @property
    def overwhelming(self) -> Floats:
        """For each column, this drop in deviance excuses a leaf that is smaller than the least."""
        classes = self.data.engine.classes_told_apart(self.data.target)
        values = [len(each.categories) * (each.kind == "category") for each in self.data.columns]
        freedom = max(classes - 1, 1) + _extra_freedom(np.array(values), len(self.rows))
        return np.asarray((_OVERWHELMING + freedom) * self.group_effects * self.weight_effect)

    def price(self, alpha: float) -> float:
        """Return the evidence that luck reaches in about this share of nodes, at five cuts a
        column.
        """
        return math.log(5 * len(self.data.columns) / alpha)

    def evidence(self, tree: Tree) -> Floats:
        """Give each split's evidence, and 0 for a leaf.

        A regression tree must have the moments of `self.data`.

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
        engine = self.data.engine
        drop, statistic, freedom = engine.test_splits(tree, self.data, self.rows, saved, luck)
        freedom = freedom * (branches - 1) + _extra_freedom(tests["value_count"], rows) * (
            branches == 2
        )
        found = surprise(statistic / effects, freedom)

        smaller = second_largest_branch(tree)[splits]
        is_excused = (smaller >= FEWEST_ROWS) & (drop >= self.overwhelming[tests["column"]])
        # A leaf that is too small counts for less than any price, but still orders the full tree.
        found = np.where((smaller >= self.least_leaf) | is_excused, found, found / (1 + found))
        evidence = np.zeros(tree.size)
        evidence[splits] = found
        return evidence


def least_leaf(target: Target, rows: int) -> int:
    """Return the rows that a leaf needs, unless the evidence for it is overwhelming."""
    shared_by = target.outcome.engine.least_leaf_divisor(target)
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
    """A node's deviance is its squared error, or weight times entropy before priors and costs."""
    return tree.outcome.engine.plain_deviance(tree)


def drops(tree: Tree, by_node: Floats) -> Floats:
    """How much less each split's branches have than it has. Leaves have 0."""
    below = np.bincount(tree.parent[1:], by_node[1:], tree.size)
    return np.asarray(np.maximum(by_node - below, 0) * ~tree.is_leaf)


def second_largest_branch(tree: Tree) -> Ints:
    """Count the rows in each node's second largest branch.

    A split with a branch for each value needs only two branches that are large.
    """
    first, children = tree.child_table
    ordered = np.sort(tree.parent[children] << 32 | tree.rows[children]) & 0xFFFFFFFF
    sizes = np.zeros(tree.size, np.int64)
    sizes[~tree.is_leaf] = ordered[(first + tree.nodes["branch_count"] - 2)[~tree.is_leaf]]
    return sizes


def _extra_freedom(values: NDArray[Any], rows: NDArray[Any] | int) -> Floats:
    """Give what choosing two groups of a category's values adds to the degrees of freedom."""
    extra = np.maximum(np.minimum(values, np.sqrt(rows)) - FREE_VALUES, 0)
    return np.asarray(_FREEDOM_OF_A_VALUE * extra)
