"""The record that stands for a region of the plot, at given values of the plotted columns."""

import math
from collections.abc import Sequence

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.column_profiles import ColumnProfile
from cartstudio.tree.explain.counterfactuals import NO_GOAL, Counterfactuals
from cartstudio.tree.explain.trace import Entries, Trace, entry_of, value_of


class TypicalRecord:
    """A region holds rows of several leaves, and a click in it must not land in an odd one."""

    def __init__(self, tree: Tree, data: Dataset, rows: Ints, agrees: Flags) -> None:
        """`rows` lie in the region. `agrees` flags the nodes that answer as the region does."""
        self._tree = tree
        self._agrees = agrees
        used = set(tree.used_columns)
        unread = np.zeros(len(rows))
        self._values = [
            np.asarray(values.take(rows), np.float64) if at in used else unread
            for at, values in enumerate(data.values)
        ]
        self._leaves = tree.route(self._values)
        self._sizes = np.bincount(self._leaves, data.weights_of(rows), tree.size)
        self._usual: dict[int, Entries] = {}

    def entries(self, fixed: Entries, profiles: Sequence[ColumnProfile]) -> Entries:
        """Return the fixed entries, and others from the commonest leaf that these allow.

        Leaves that agree with the region come first. Only where the fixed entries rule out every
        one of them does the record get another answer."""
        tree = self._tree
        values = list(self._values)
        for at, column in enumerate(tree.schema.columns):
            if column.name in fixed:
                values[at] = np.full(len(self._leaves), value_of(column, fixed[column.name]))
        reached = tree.route(values)
        allowed = np.unique(reached)
        ranking = np.lexsort((tree.rows[allowed], self._sizes[allowed], self._agrees[allowed]))
        leaf = int(allowed[ranking[-1]])
        entries = {**self._usual_in(leaf), **fixed}
        # Where blanks lead to the leaf, or none of its own rows is here, one row lends its values.
        if not self._sizes[leaf] or Trace.of(tree, entries).leaf != leaf:
            entries = {**self._middle_of(np.flatnonzero(reached == leaf)[:1]), **fixed}
        if self._agrees[leaf]:
            return entries
        goals = np.where(self._agrees & tree.is_leaf, 0, NO_GOAL)
        for change in Counterfactuals(tree, profiles, entries, fixed).smallest(goals):
            entries |= change.entries
        return entries

    def _usual_in(self, leaf: int) -> Entries:
        """These are kept, so that the other values hold still while a drag stays in one leaf."""
        if leaf not in self._usual:
            self._usual[leaf] = self._middle_of(np.flatnonzero(self._leaves == leaf))
        return self._usual[leaf]

    def _middle_of(self, rows: Ints) -> Entries:
        entries = {}
        for at in self._tree.used_columns:
            column = self._tree.schema.columns[at]
            values = self._values[at][rows]
            is_known = np.isfinite(values).any()
            typical = ColumnProfile.of(column, values).typical if is_known else math.nan
            entries[column.name] = entry_of(column, typical)
        return entries
