"""How the outcome differs across the values of each of the tree's most important columns."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.cells import value_of_groups
from cartstudio.tree.explain.conditions import Allowed, Conditions, conditions_at, narrowed

_MOST_GROUPS = 4
_ENOUGH_RANGES = 3  # These can show that an outcome rises and then falls.
_SLIVER = 0.05  # This is a share of the rows.
_LEAST_ROWS = 5  # The figure of a smaller group would come close to a single row's own value.


@dataclass(frozen=True, eq=False)
class Driver:
    """A column's values in a few groups. `value` knows each group by its number in `nodes`."""

    column: int
    groups: list[Allowed]
    value: NodeValue
    nodes: Ints
    among: Conditions  # The groups hold only the rows that meet these.

    @classmethod
    def of_rows(
        cls, tree: Tree, column: int, data: Dataset, rows: Ints, wanted: int | None = None
    ) -> "Driver":
        """Return the column taken by itself, unless that would say the opposite of its best
        split.
        """
        split = cls.of_split(tree, column)
        if split.among and tree.node_value.ranking(tree.leaves[:1], wanted) is not None:
            groups = [replace(group, blank=not group.has_values) for group in split.groups]
            overall = cls._of_groups(tree, column, data, rows, groups)
            if split._is_reversed_in(overall, wanted):
                return split
        groups = _groups(tree, column, data.values[column][rows])
        return cls._of_groups(tree, column, data, rows, groups)

    def _is_reversed_in(self, other: "Driver", wanted: int | None) -> bool:
        """Return whether the highest of these groups is below the lowest in the other's rows."""
        if not 1 < len(self.nodes) == len(other.nodes):
            return False
        own = self.value.measure(self.nodes, wanted)
        others = other.value.measure(other.nodes, wanted)
        return bool(others[own.argmax()] < others[own.argmin()])

    @classmethod
    def _of_groups(
        cls, tree: Tree, column: int, data: Dataset, rows: Ints, groups: list[Allowed]
    ) -> "Driver":
        values = data.values[column][rows]
        group_of_row = np.full(len(rows), len(groups))  # This last group gets no bar.
        for number, group in enumerate(groups):
            group_of_row[_is_in(group, values)] = number
        value = value_of_groups(tree, data, rows, group_of_row, len(groups) + 1)
        nodes = _largest(value, np.arange(len(groups)))
        return cls(column, [groups[at] for at in nodes], value, nodes, {})

    @classmethod
    def of_split(cls, tree: Tree, column: int) -> "Driver":
        """Return the branches of the column's best split, which is all that a tree without rows
        knows.
        """
        split = _splits_on(tree, column)[0]
        nodes = _largest(tree.node_value, np.array(tree.children(split)))
        groups = [conditions_at(tree, node, column)[column] for node in nodes.tolist()]
        among = {at: each for at, each in conditions_at(tree, split).items() if at != column}
        return cls(column, groups, tree.node_value, nodes, among)


def driving_columns(tree: Tree) -> list[int]:
    """Return the columns that the tree splits on, the most important first.

    Surrogates do not count.
    """
    return [at for at in tree.ranked_columns if at in tree.column_at]


def _splits_on(tree: Tree, column: int) -> list[int]:
    """Return the nodes that split on a column, with the largest gain first."""
    nodes = np.flatnonzero(tree.column_at == column)
    gains = tree.tests["gain"][tree.nodes["first_test"][nodes]]
    return list(nodes[np.argsort(-gains, kind="stable")].tolist())


def _groups(tree: Tree, at: int, values: Floats) -> list[Allowed]:
    """Give each of a few categories, or else the parts that the best splits make.

    Blanks come last.
    """
    column = tree.schema.columns[at]
    count = len(column.categories)
    blanks = Allowed(math.inf, categories=np.zeros(count, bool) if column.has_categories else None)
    if column.has_categories and count <= _MOST_GROUPS:
        return [
            *(Allowed(categories=own, blank=False) for own in np.eye(count, dtype=bool)),
            blanks,
        ]
    groups = [Allowed.anything(column)]
    # A second split of unordered categories would leave lists that nobody can take in.
    enough = 2 if column.kind == "category" else _ENOUGH_RANGES
    best, *others = _splits_on(tree, at)
    for node in (best, *others):
        if len(groups) >= enough:
            break
        test = tree.tests_of(node)[0]
        ways = [[branch] for branch in range(tree.nodes["branch_count"][node])]
        ways[tree.nodes["blank_branch"][node]].append(UNDECIDED)
        parts = (narrowed(tree, test, {at: group}, *way) for group in groups for way in ways)
        finer = [replace(part, blank=False) for part in parts if part.has_values]
        # Two branches often cut at nearly one place, and the sliver between is no segment.
        is_nested = max(best, node) < tree.end[min(best, node)]
        between = (each for each in finer if math.isfinite(each.high - each.low))
        if is_nested or all(_is_in(each, values).mean() >= _SLIVER for each in between):
            groups = finer
    return [*sorted(groups, key=lambda group: group.low), blanks]


def _is_in(group: Allowed, values: Floats) -> Flags:
    is_blank = np.isnan(values)
    if group.blank:
        return np.asarray(is_blank)
    if group.categories is None:
        return np.asarray((group.low < values) & (values <= group.high))
    return np.asarray(group.categories[np.where(is_blank, 0, values).astype(np.int64)] & ~is_blank)


def _largest(value: NodeValue, nodes: Ints) -> Ints:
    """Return the few nodes that have the most rows, in the order given."""
    nodes = nodes[value.rows[nodes] >= _LEAST_ROWS]
    return nodes[np.sort(np.argsort(-value.rows[nodes], kind="stable")[:_MOST_GROUPS])]
