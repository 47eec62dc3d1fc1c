"""One record's way from the root to its leaf."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import FLAG_NAMES, Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Record
from cartstudio.tree.core.kernels.routing import UNDECIDED, decide
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.rules import answer_at

# By column name, so that it outlives a regrowing. A category is its text, a blank is None.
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
    return np.array([value_of(column, entries.get(column.name)) for column in tree.schema.columns])


def entry_text(column: Column, entry: Entry) -> str:
    return entry if isinstance(entry, str) else column.show(value_of(column, entry))


def brief_text(column: Column, entry: Entry) -> str:
    """As `entry_text`, without a number's long tail of decimals."""
    text = entry_text(column, entry)
    is_long = (
        column.kind == "number" and isinstance(entry, float) and len(text.partition(".")[2]) > 6
    )
    return f"about {column.show(float(f'{entry:.6g}'))}" if is_long else text


def carried_over(entries: Entries, old: Tree, new: Tree) -> Entries:
    """The same record for another tree, whose columns may be read as other kinds."""
    before = {column.name: column for column in old.schema.columns}
    carried = {}
    for column in new.schema.columns:
        if column.name in entries and column.name in before:
            entry = entries[column.name]
            if entry is not None and column.kind != before[column.name].kind:
                text = entry_text(before[column.name], entry)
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
    def prediction(self) -> str:
        return self.tree.node_value.label(self.leaf)

    @property
    def answer(self) -> str:
        """The prediction as people read it."""
        return answer_at(self.tree, self.leaf)

    def step_text(self, step: int) -> str:
        """What happened at the path's node number `step`."""
        tree = self.tree
        node = self.path[step]
        if node == self.leaf:
            return self._leaf_text()
        tests = tree.tests_of(node)
        values = values_of(tree, self.entries)[:, None]
        _, decider = decide(tree.nodes[node], tree.tests, tree.listed, values, 0)
        if decider == 0:
            return self._passed(tests[0])
        opening = self._why_undecided(tests[0])
        if decider != UNDECIDED:
            return f"{opening}, so a stand-in decides: {self._passed(tests[decider])}"
        if tree.nodes["saw_blank"][node] and len(tests) == 1:
            return f"{opening}, so it goes with the blank rows"
        if tree.rows[self.path[step + 1]] < tree.rows[tree.children(node)].max():
            return f"{opening}, so it takes the branch kept for such values"
        return f"{opening}, so it takes the larger branch"

    def _passed(self, test: Record) -> str:
        column = self.tree.schema.columns[test["column"]]
        entry = self.entries[column.name]
        fact = f"{column.short_name} is {brief_text(column, entry)}"
        if column.has_categories:
            return fact
        if math.isinf(test["threshold"]):
            return f"{fact}, which is not blank"
        value = value_of(column, entry)
        is_high = bool(value > test["threshold"])
        if column.is_flag and value in (0, 1):
            return f"{column.short_name} is {FLAG_NAMES[int(value)]}"
        if column.is_flag or not float(value).is_integer():  # the branch's words are not for it
            return f"{fact}, which is {'>' if is_high else '≤'} {column.show(test['threshold'])}"
        return f"{fact}, which is {column.side(test['threshold'], is_high)}"

    def _why_undecided(self, test: Record) -> str:
        column = self.tree.schema.columns[test["column"]]
        entry = self.entries.get(column.name)
        if not isinstance(entry, str):
            return f"{column.short_name} is blank"
        if math.isnan(value_of(column, entry)):
            return f"{column.short_name} is {entry}, which the tree has never seen"
        return f"{column.short_name} is {entry}, which no row here had"

    def _leaf_text(self) -> str:
        rows = int(self.tree.rows[self.leaf])
        if rows == 0:
            return f"Leaf: no row came this way, so it answers {self.answer} as the node above"
        if self.tree.schema.target.is_number:
            means = self.tree.mean_value
            typical = means.typical_range(self.leaf)
            return f"Leaf: {self.answer} is the {means.support(self.leaf)}, typically {typical}"
        value = self.tree.class_value
        right = self.tree.counts[self.leaf, value.prediction[self.leaf]]
        verb = "is" if right == 1 else "are"
        text = f"Leaf: {right:,} of its {words.count(rows, 'row')} {verb} {self.answer}"
        if value.basis:
            text += f", which is {words.percent(value.share[self.leaf])} {value.basis}"
        return text
