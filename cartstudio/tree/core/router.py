"""A tree laid out for sending many rows through it."""

from collections.abc import Callable, Sequence

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels import routing
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Records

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
        # A pruned tree still holds all the tests of the tree as grown, which may be millions.
        tests = tests.take(index_ranges(nodes["first_test"], nodes["test_count"]))
        nodes = stacked([nodes])
        nodes["first_test"] = np.cumsum(nodes["test_count"]) - nodes["test_count"]
        tests["column"] = slots[tests["column"]]
        has_few = np.array([len(columns[at].categories) <= routing.MOST_CODES for at in used], bool)
        shortcuts = _shortcuts(nodes, tests, listed, end, has_few)
        self._arrays = (nodes, tests, listed, *child_table, shortcuts)

    def route(self, values: Sequence[Values], rows: Ints | None) -> Ints:
        reached = np.zeros(len(values[0]) if rows is None else len(rows), np.int64)

        def route_block(part: slice, block: Floats) -> None:
            self.descend(block, reached[part])

        for_each_block(route_block, [values[column] for column in self._used], rows)
        return reached

    def descend(self, block: Floats, reached: Ints) -> None:
        """Move the rows of a block, which is by (used column, row), down from `reached`."""
        routing.route(*self._arrays, block, reached, np.empty(len(reached), np.int64))


def for_each_block(
    work: Callable[[slice, Floats], None], values: Sequence[Values], rows: Ints | None = None
) -> None:
    """Hand over the rows a part at a time, with their values by (column, row), on all cores."""
    if not values:
        return
    count = len(values[0]) if rows is None else len(rows)
    chunk = max(_CELLS_AT_ONCE // len(values), 2048)

    def gather(start: int) -> None:
        part = slice(start, min(start + chunk, count))
        block = np.empty((len(values), part.stop - start))
        for slot, column in enumerate(values):
            block[slot] = column[part if rows is None else rows[part]]
        work(part, block)

    in_parallel(gather, range(0, count, chunk))


def _shortcuts(
    every_node: Records, tests: Records, listed: Records, end: Ints, has_few: Flags
) -> Records:
    """Return a quick test for each simple split.

    `has_few` marks columns whose codes fit in a word.
    """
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
    """Return a bit for each code that takes branch 1. One that is not listed goes as blanks do."""
    lengths = tests["value_count"]
    listed = listed.take(index_ranges(tests["first_value"], lengths))
    blank_branch = nodes["blank_branch"].astype(np.int64)
    differs = listed["branch"] != np.repeat(blank_branch, lengths)
    bits = differs.astype(np.int64) << listed["code"]
    return np.asarray(np.add.reduceat(bits, np.cumsum(lengths) - lengths) ^ -blank_branch)
