"""A tree laid out for sending many rows through it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.kernels import routing
from cartstudio.tree.core.kernels.records import Ints, Records

if TYPE_CHECKING:
    from cartstudio.tree.core.tree import Tree

_CELLS_AT_ONCE = 1 << 19


class Router:
    """Its tests number their columns among the used ones, as only those are gathered."""

    def __init__(self, tree: "Tree") -> None:
        self._used = tree.used_columns
        slots = np.zeros(len(tree.schema.columns), np.int32)
        slots[self._used] = np.arange(len(self._used))
        tests = stacked([tree.tests])
        tests["column"] = slots[tests["column"]]
        self._arrays = (tree.nodes, tests, tree.listed, *tree.child_table, _shortcuts(tree, tests))

    def route(self, values: Sequence[Values], rows: Ints | None) -> Ints:
        reached = np.zeros(len(values[0]) if rows is None else len(rows), np.int64)
        if not self._used:
            return reached
        chunk = max(_CELLS_AT_ONCE // len(self._used), 2048)

        def route_chunk(start: int) -> None:
            part = slice(start, start + chunk)
            block = np.empty((len(self._used), len(reached[part])))
            for slot, column in enumerate(self._used):
                block[slot] = values[column][part if rows is None else rows[part]]
            moving = np.empty(block.shape[1], np.int64)
            routing.route(*self._arrays, block, reached[part], moving)

        in_parallel(route_chunk, range(0, len(reached), chunk))
        return reached


def _shortcuts(tree: "Tree", tests: Records) -> Records:
    splits = np.flatnonzero(~tree.is_leaf)
    nodes = tree.nodes.take(splits)
    own = tests.take(nodes["first_test"])
    shortcuts = np.zeros(tree.size, routing.SHORTCUT)
    shortcuts["column"] = routing.LEAF
    shortcuts["column"][splits] = own["column"]
    is_cut = (own["value_count"] == 0) & ~own["flipped"]
    shortcuts["threshold"][splits] = np.where(is_cut, own["threshold"], np.inf)

    has_few = np.array([len(each.categories) <= routing.MOST_CODES for each in tree.schema.columns])
    is_bits = (nodes["branch_count"] == 2) & (nodes["test_count"] == 1)
    is_bits &= (own["value_count"] > 0) & has_few[tree.column_at[splits]]
    high_codes = _high_codes(nodes.compress(is_bits), own.compress(is_bits), tree.listed)
    shortcuts["high_codes"][splits[is_bits]] = high_codes
    high_child = np.where(is_cut | is_bits, tree.end[splits + 1], routing.NO_SHORTCUT)
    shortcuts["high_child"][splits] = high_child
    return shortcuts


def _high_codes(nodes: Records, tests: Records, listed: Records) -> Ints:
    """A bit for each code that takes branch 1. One that is not listed goes as blanks do."""
    lengths = tests["value_count"]
    listed = listed.take(index_ranges(tests["first_value"], lengths))
    blank_branch = nodes["blank_branch"].astype(np.int64)
    differs = listed["branch"] != np.repeat(blank_branch, lengths)
    bits = differs.astype(np.int64) << listed["code"]
    return np.asarray(np.add.reduceat(bits, np.cumsum(lengths) - lengths) ^ -blank_branch)
