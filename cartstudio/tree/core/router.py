"""A tree laid out for sending many rows through it."""

from collections.abc import Sequence

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels import routing
from cartstudio.tree.core.kernels.records import Flags, Ints, Records

_CELLS_AT_ONCE = 1 << 19


class Router:
    """Its tests number their columns among the used ones, as only those are gathered."""

    def __init__(
        self,
        columns: Sequence[Column],
        used: Sequence[int],
        nodes: Records,
        tests: Records,
        listed: Records,
        child_table: tuple[Ints, Ints],
        end: Ints,
    ) -> None:
        """The arguments are the columns, the used columns and the like-named arrays of a `Tree`."""
        self._used = used
        slots = np.zeros(len(columns), np.int32)
        slots[used] = np.arange(len(used))
        tests = stacked([tests])
        tests["column"] = slots[tests["column"]]
        has_few = np.array([len(columns[at].categories) <= routing.MOST_CODES for at in used], bool)
        shortcuts = _shortcuts(nodes, tests, listed, end, has_few)
        self._arrays = (nodes, tests, listed, *child_table, shortcuts)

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


def _shortcuts(
    every_node: Records, tests: Records, listed: Records, end: Ints, has_few: Flags
) -> Records:
    """A quick test for each simple split. `has_few` marks columns whose codes fit in a word."""
    splits = np.flatnonzero(every_node["branch_count"])
    nodes = every_node.take(splits)
    own = tests.take(nodes["first_test"])
    shortcuts = np.zeros(len(every_node), routing.SHORTCUT)
    shortcuts["column"] = routing.LEAF
    shortcuts["column"][splits] = own["column"]
    is_cut = (own["value_count"] == 0) & ~own["flipped"]
    shortcuts["threshold"][splits] = np.where(is_cut, own["threshold"], np.inf)

    is_bits = (nodes["branch_count"] == 2) & (nodes["test_count"] == 1)
    is_bits &= (own["value_count"] > 0) & has_few[own["column"]]
    high_codes = _high_codes(nodes.compress(is_bits), own.compress(is_bits), listed)
    shortcuts["high_codes"][splits[is_bits]] = high_codes
    high_child = np.where(is_cut | is_bits, end[splits + 1], routing.NO_SHORTCUT)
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
