"""The routing rule applied to whole sets of values, for rules, labels and what-ifs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Ints, Record
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree


@dataclass(frozen=True, eq=False)
class Allowed:
    """Some of one column's values: `low < value <= high`, or the flagged categories."""

    low: float = -math.inf
    high: float = math.inf
    categories: Flags | None = None
    blank: bool = True  # A category that training never saw counts as a blank.
    by_surrogate: bool = False  # Whether a blank gets here depends on other columns.
    # This counts each category's rows, at the last split that listed them.
    rows: Ints | None = None

    @classmethod
    def anything(cls, column: Column) -> "Allowed":
        if column.has_categories:
            return cls(categories=np.ones(len(column.categories), dtype=bool))
        return cls()

    @property
    def has_values(self) -> bool:
        return self.low < self.high if self.categories is None else bool(self.categories.any())

    @property
    def is_unbounded(self) -> bool:
        """Return whether it is of a column without categories, and holds every value of it."""
        return self.categories is None and math.isinf(self.low) and math.isinf(self.high)

    def names(self, column: Column) -> list[str]:
        """Return the allowed categories: the commonest first, unless the column has its own
        order.
        """
        if self.categories is None:
            return []
        codes = np.flatnonzero(self.categories)
        if self.rows is not None and column.kind != "ordered":
            codes = codes[np.argsort(-self.rows[codes], kind="stable")]
        return [column.categories[code] for code in codes.tolist()]

    def holds(self, value: float) -> bool:
        if math.isnan(value):
            return self.blank
        if self.categories is None:
            return self.low < value <= self.high
        return bool(self.categories[int(value)])


Conditions = Mapping[int, Allowed]  # They are keyed by column, in the order first tested.


def narrowed(tree: Tree, test: Record, conditions: Conditions, *branches: int) -> Allowed:
    """What is left of the test's column when it must give one of these branches, or UNDECIDED."""
    column = int(test["column"])
    allowed = conditions.get(column) or Allowed.anything(tree.schema.columns[column])
    blank = allowed.blank and UNDECIDED in branches
    threshold = float(test["threshold"])
    low_branch = int(test["flipped"])
    if allowed.categories is not None:
        rows = allowed.rows
        if test["value_count"]:
            goes = np.full(len(allowed.categories), UNDECIDED)
            goes[tree.values_of(test)["code"]] = tree.values_of(test)["branch"]
            rows = np.zeros(len(goes), np.int64)
            rows[tree.values_of(test)["code"]] = tree.values_of(test)["rows"]
        else:
            goes = (np.arange(len(allowed.categories)) > threshold) ^ bool(low_branch)
        taken = np.any([goes == branch for branch in branches], axis=0)
        return replace(allowed, categories=allowed.categories & taken, blank=blank, rows=rows)
    low = allowed.low if low_branch in branches else max(allowed.low, threshold)
    high = allowed.high if 1 - low_branch in branches else min(allowed.high, threshold)
    return Allowed(low, high, None, blank, allowed.by_surrogate)


def after_branch(tree: Tree, node: int, branch: int, conditions: Conditions) -> Conditions:
    """Return the conditions as people read them: on the split's own column, surrogates left
    unsaid.
    """
    own, *surrogates = tree.tests_of(node)
    takes_blanks = bool(surrogates) or branch == tree.nodes["blank_branch"][node]
    allowed = narrowed(tree, own, conditions, branch, *([UNDECIDED] if takes_blanks else []))
    if surrogates:
        sure = narrowed(tree, own, conditions, branch)
        allowed = replace(sure, blank=allowed.blank, by_surrogate=True)
    return {**conditions, int(own["column"]): allowed}


def ways_on(tree: Tree, node: int, conditions: Conditions) -> Iterator[tuple[int, Conditions]]:
    """Yield every exact way through a split, surrogates included, as (branch, conditions)."""
    for test in tree.tests_of(node):
        column = int(test["column"])
        for branch in range(tree.nodes["branch_count"][node]):
            if (allowed := narrowed(tree, test, conditions, branch)).has_values:
                yield branch, {**conditions, column: allowed}
        rest = narrowed(tree, test, conditions, UNDECIDED)
        if not (rest.blank or rest.has_values):
            return
        conditions = {**conditions, column: rest}
    yield int(tree.nodes["blank_branch"][node]), conditions


def conditions_at(tree: Tree, node: int, only_column: int | None = None) -> Conditions:
    conditions: Conditions = {}
    for step in tree.path(node)[1:]:
        if only_column in (None, tree.column_at[tree.parent[step]]):
            conditions = after_branch(tree, tree.parent[step], tree.branch_to(step), conditions)
    return conditions


def conditions_of_leaves(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Give each leaf with its conditions, from left to right."""
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        if tree.is_leaf[node]:
            yield node, conditions
        for branch, child in reversed(list(enumerate(tree.children(node)))):
            waiting.append((child, after_branch(tree, node, branch, conditions)))
