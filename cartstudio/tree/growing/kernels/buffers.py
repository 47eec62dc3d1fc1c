"""The arrays that a tree grows in."""

from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Records, Totals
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
    ]
)
FILL = np.dtype([("nodes", "i8"), ("tests", "i8"), ("listed", "i8"), ("waiting", "i8")])


class GrowContext(NamedTuple):
    """What every thread that grows one tree shares."""

    keys: Ints  # by (column, place); a node is the same range of places in every column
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


class TreeBuffers(NamedTuple):
    """A growing branch. Until it is finished, its thresholds are ranks."""

    nodes: Records
    counts: Ints  # rows by (node, class)
    totals: Totals  # their weight; without weights, the same array
    spans: Records  # `below` chains the nodes that wait to be split into a stack
    tests: Records
    gaps: Ints  # by test: the rows just below and just above its threshold; -1 for none
    listed: Records
    goes_right: Ints  # a bit for each row, as ten million of those still fit the cache
    found: Records  # by column, for the node being split
    fill: Records  # how much of each array is used, and the top of the stack
