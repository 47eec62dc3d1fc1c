"""One node's possible splits, and the working behind their gains."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import NODE, TEST, VALUE, Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import grow_tree
from cartstudio.tree.growing.pruning_path import PruningPath
from cartstudio.tree.growing.sizing import unclipped
from cartstudio.tree.growing.sorting import SortedRows


@dataclass(frozen=True)
class Split:
    """A test on one column: a threshold, or a branch for each listed category code."""

    column: int
    threshold: float = math.inf
    branches: Mapping[int, int] = field(default_factory=dict)
    blank_branch: int | None = None  # None leaves it to the usual rule.
    gain: float = 0.0  # It is multiplied by the rows, as in a tree's tests.
    # This is the penalty for its column's many values. Splits rank by the gain less this.
    discount: float = 0.0
    # This counts the rows of each code.
    value_rows: Mapping[int, int] = field(default_factory=dict, compare=False)
    # This counts the rows in the smaller of its largest two branches.
    fewest_rows: int = field(default=0, compare=False)

    @classmethod
    def at(cls, tree: Tree, node: int) -> "Split":
        own = tree.tests_of(node)[0]
        blank = int(tree.nodes["blank_branch"][node]) if tree.nodes["saw_blank"][node] else None
        branches = dict(tree.values_of(own)[["code", "branch"]].tolist())
        gains = float(own["gain"]), float(own["discount"])
        rows = dict(tree.values_of(own)[["code", "rows"]].tolist())
        fewest = int(np.sort(tree.rows[tree.children(node)])[-2])
        column = int(own["column"])
        return cls(column, float(own["threshold"]), branches, blank, *gains, rows, fewest)

    @property
    def branch_count(self) -> int:
        return max(1, self.blank_branch or 0, *self.branches.values()) + 1

    def as_tree(self, schema: Schema, spare_branch: bool = False) -> Tree:
        """Return a root and its leaves, without counts.

        A spare last branch takes the undecided rows.
        """
        count = self.branch_count + spare_branch
        nodes = np.zeros(count + 1, NODE)
        blank = count - 1 if spare_branch else self.blank_branch or 0
        nodes[0] = (-1, count, 0, 1, blank, self.blank_branch is not None, False)
        test = (self.threshold, self.gain, self.discount, self.column, 0, len(self.branches), False)
        listed = np.array([(*pair, 0) for pair in sorted(self.branches.items())], VALUE)
        counts = np.zeros((len(nodes), schema.target.class_count), np.int32)
        return Tree(schema, nodes, counts, np.array([test], TEST), listed)


def impurity(weighed: NDArray[Any], entropy: bool) -> Floats:
    """Measure each set of weighed class counts along the last axis. Entropy is in nats."""
    shares = weighed / np.maximum(weighed.sum(axis=-1, keepdims=True), 1e-300)
    parts = -np.log(np.where(shares > 0, shares, 1)) if entropy else 1 - shares
    return np.asarray((shares * parts).sum(axis=-1))


def weighted_impurity(counts: NDArray[Any], schema: Schema, settings: Settings) -> Floats:
    """Impurity times weight: a split gains the whole's mass less that of its parts."""
    return schema.target.outcome.engine.weighted_impurity(counts, schema, settings)


def best_of_each_column(
    data: Dataset,
    rows: Ints,
    schema: Schema,
    settings: Settings,
    progress: Progress,
    rule: EvidenceRule | None = None,
) -> list[Split]:
    """The largest gain comes first. A column that cannot divide these rows is left out."""
    splits = []
    for at in range(len(data.columns)):
        progress.report(message("growing.ranking"), at / len(data.columns))
        if split := best_of_column(data, rows, at, schema, settings, progress, rule):
            splits.append(split)
    return sorted(splits, key=lambda split: -float(f"{split.gain - split.discount:.9g}"))


def best_of_column(
    data: Dataset,
    rows: Ints,
    at: int,
    schema: Schema,
    settings: Settings,
    progress: Progress,
    rule: EvidenceRule | None = None,
) -> Split | None:
    alone = _with_one_column(data, at)
    if rule is not None:
        rule = replace(
            rule, data=_with_one_column(rule.data, at), group_effects=rule.group_effects[[at]]
        )
    stump = best_stump(
        alone, rows, replace(schema, columns=alone.columns), settings, progress, rule
    )
    return replace(Split.at(stump, 0), column=at) if stump.size > 1 else None


def _with_one_column(data: Dataset, at: int) -> Dataset:
    return replace(data, columns=(data.columns[at],), values=(data.values[at],))


def are_tied(one: Split, other: Split) -> bool:
    return math.isclose(one.gain - one.discount, other.gain - other.discount, rel_tol=1e-9)


def best_stump(
    data: Dataset,
    rows: Ints,
    schema: Schema,
    settings: Settings,
    progress: Progress,
    rule: EvidenceRule | None = None,
) -> Tree:
    """Grow the best tree of one split.

    Given the default tree's rule, it passes over a small leaf and rounds its cut as that tree does.
    """
    limits = settings.for_one_split()
    if rule is None:
        sorted_rows = SortedRows.of(data, rows, progress)
    else:
        sorted_rows = SortedRows.of(rule.data, rows, progress, limits)
    stump = grow_tree(sorted_rows, schema, limits, lambda _: progress.check(), rule=rule)
    if rule is None or not rule.is_clipped:
        return stump
    return unclipped(PruningPath(stump), rule, data, rows).grown
