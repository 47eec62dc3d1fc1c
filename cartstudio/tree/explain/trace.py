"""One record's way from the root to its leaf."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.kernels.routing import decide
from cartstudio.tree.core.tree import Tree

# A record is kept by column name, so that it outlives a regrowing. In it, a category is its text
# and a blank is None.
Entry = float | str | None
Entries = Mapping[str, Entry]


def entry_of(column: Column, value: float) -> Entry:
    if not math.isfinite(value):
        return None
    return column.categories[int(value)] if column.has_categories else float(value)


def entries_of_row(data: Dataset, row: int) -> Entries:
    pairs = zip(data.columns, data.values, strict=True)
    return {column.name: entry_of(column, values[row]) for column, values in pairs}


def value_of(column: Column, entry: Entry) -> float:
    if isinstance(entry, str):
        return column.read(entry)
    return math.nan if entry is None or column.has_categories else entry


def values_of(tree: Tree, entries: Entries) -> Floats:
    values = [value_of(column, entries.get(column.name)) for column in tree.schema.columns]
    return np.array(values, np.float64)


def carried_over(entries: Entries, old: Tree, new: Tree) -> Entries:
    """Return the same record for another tree, whose columns may be read as other kinds."""
    before = {column.name: column for column in old.schema.columns}
    carried = {}
    for column in new.schema.columns:
        if column.name in entries and column.name in before:
            entry = entries[column.name]
            if entry is not None and column.kind != before[column.name].kind:
                text = entry if isinstance(entry, str) else before[column.name].show(entry)
                entry = None
                with suppress(CartStudioError):
                    entry = entry_of(column, column.read(text))
            carried[column.name] = entry
    return carried


@dataclass(frozen=True, eq=False)
class Trace:
    tree: Tree
    entries: Entries
    path: list[int]

    @classmethod
    def of(cls, tree: Tree, entries: Entries) -> "Trace":
        (leaf,) = tree.route(list(values_of(tree, entries)[:, None]))
        return cls(tree, entries, tree.path(leaf))

    @property
    def leaf(self) -> int:
        return self.path[-1]

    @property
    def prediction(self) -> str | float:
        """Return a class as the data has it, or a mean."""
        return self.tree.node_value.estimate(self.leaf).prediction

    def decider(self, node: int) -> int:
        """Find which of a split's tests sent the record on: 0, a surrogate's number, or
        UNDECIDED.
        """
        tree = self.tree
        values = values_of(tree, self.entries)[:, None]
        return int(decide(tree.nodes[node], tree.tests, tree.listed, values, 0)[1])
