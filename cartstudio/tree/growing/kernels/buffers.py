"""The arrays that a tree grows in."""

from typing import NamedTuple

import numpy as np

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.core.kernels.records import Codes, Flags, Floats, Ints, Records, Totals
from cartstudio.tree.growing.kernels.surrogates import Sides

MOST_SURROGATES = 5
MOST_BRANCHES = 32_767

# Where a growing node's rows lie in every column of keys.
SPAN = np.dtype(
    [
        ("start", "i8"),
        ("stop", "i8"),
        ("depth", "i8"),
        ("weak_splits", "i8"),  # in a row, just above the node; see early_stopping.py
        ("below", "i8"),
        ("variance", "f8"),  # the unit of a regression node's gains
        ("histogram", "i8"),  # which of the branch's histograms it uses
        ("has_histogram", "i8"),  # whether that is filled before its turn comes
        ("scan", "i8"),  # which of its scans this is; see small_leaves.py
    ]
)
FILL = np.dtype([("nodes", "i8"), ("tests", "i8"), ("listed", "i8"), ("waiting", "i8")])


class GrowContext(NamedTuple):
    """What every thread that grows one tree shares."""

    keys: Ints  # by (sorted column, place); a node is the same range of places in each
    codes: Codes  # by (coded column, row)
    codes_by_row: Codes  # the same transposed, so that counting a row takes one trip to memory
    first_bins: Ints  # by coded column, and last the number of bins
    key_place: Ints  # by column: which of `keys` lists its rows
    code_place: Ints  # by column: which of the coded columns it is, or -1
    sides: Sides
    row_weights: Floats | None
    outcomes: Floats | None  # by row, when a number is predicted
    residuals: Floats | None
    is_category: Flags
    per_value: bool
    surrogates: bool
    discounts: bool  # columns with many values
    min_split: int
    max_depth: int
    stops_early: bool
    least_gain: Floats  # one number, which the root's split sets
    least_leaf: int  # 0 unless the tree is sized by its evidence; see small_leaves.py
    overwhelming: Floats  # by column: the drop in deviance that excuses a smaller leaf
    round_cuts: Ints  # those of all the columns, end to end; see round_cuts.py
    first_round_cut: Ints  # by column, and last their number


class TreeBuffers(NamedTuple):
    """A growing branch. Until it is finished, its thresholds are ranks."""

    nodes: Records
    counts: Ints  # rows by (node, class)
    totals: Totals  # their weight; without weights, the same array
    spans: Records  # `below` chains the nodes that wait to be split into a stack
    tests: Records
    gaps: Ints  # by test: the rows, or codes, on each side of its threshold; -1 for none
    listed: Records
    goes_right: Ints  # a bit for each row, as ten million of those still fit the cache
    histograms: Totals  # of the nodes that wait with one, and of the node being split
    found: Records  # by column, for the node being split
    fill: Records  # how much of each array is used, and the top of the stack


@inlined
def keys_of(context: GrowContext, buffers: TreeBuffers, at: int, column: int) -> Ints:
    """The node's keys in a column. A coded column's are in the order of the rows."""
    span = buffers.spans[at]
    keys: Ints = context.keys[context.key_place[column]][span["start"] : span["stop"]]
    return keys


@helper
def counts_only(context: GrowContext) -> bool:
    """Whether totals are numbers of rows by class."""
    return context.row_weights is None and context.outcomes is None
