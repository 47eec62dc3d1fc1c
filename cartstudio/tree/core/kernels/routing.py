"""The routing rule: which branch a value takes. Everything else derives from this file."""

import math

import numpy as np

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Records

UNDECIDED = -1
_ROWS_AT_ONCE = 512


# What most steps need, packed so that even a large tree's stay in the processor's cache.
# `high_codes` has a bit for each category that takes the high branch.
SHORTCUT = np.dtype(
    [("threshold", "f8"), ("high_codes", "i8"), ("column", "i4"), ("high_child", "i4")]
)
MOST_CODES = 63
LEAF = NO_SHORTCUT = -1  # as a column, and as a high child


@helper
def is_high(value: float, threshold: float) -> bool:
    return value > threshold


@helper
def branch_of(test: Record, listed: Records, value: float) -> int:
    """The branch that one test gives a value; UNDECIDED for a blank or an unlisted category."""
    if not math.isfinite(value):
        return UNDECIDED
    if test["value_count"] == 0:
        return int(is_high(value, test["threshold"]) != test["flipped"])
    at = int(test["first_value"])
    span = int(test["value_count"])
    while span > 1:
        half = span >> 1
        at += half * int(listed[at + half]["code"] <= value)
        span -= half
    return int(listed[at]["branch"]) if listed[at]["code"] == value else UNDECIDED


@helper
def decide(
    node: Record, tests: Records, listed: Records, values: Floats, row: int
) -> tuple[int, int]:
    """The branch that a row of `values[column, row]` takes, and which of the tests chose it."""
    for tried in range(node["test_count"]):
        test = tests[node["first_test"] + tried]
        branch = branch_of(test, listed, values[test["column"], row])
        if branch != UNDECIDED:
            return branch, tried
    return int(node["blank_branch"]), UNDECIDED


@kernel
def route(
    nodes: Records,
    tests: Records,
    listed: Records,
    first_child: Ints,
    children: Ints,
    shortcuts: Records,
    values: Floats,
    reached: Ints,
    moving: Ints,
) -> None:
    """Move every row from its node in `reached` down to its leaf.

    Many rows take one step each in turn, so that their trips to memory overlap.
    """
    for start in range(0, len(reached), _ROWS_AT_ONCE):
        # An unsigned index skips the check for a negative one.
        count = np.uint64(min(_ROWS_AT_ONCE, len(reached) - start))
        for slot in range(count):
            moving[slot] = start + slot
        while count:
            still = np.uint64(0)
            for slot in range(count):
                row = np.uint64(moving[slot])
                at = reached[row]
                shortcut = shortcuts[np.uint64(at)]
                if shortcut["column"] == LEAF:
                    continue
                value = values[np.uint32(shortcut["column"]), row]
                if shortcut["high_child"] != NO_SHORTCUT and math.isfinite(value):
                    # In preorder the low child comes next. Arithmetic, as a jump would mispredict.
                    further = shortcut["high_child"] - at - 1
                    code = int(min(abs(value), MOST_CODES))
                    is_listed_high = (shortcut["high_codes"] >> code) & 1
                    at += 1 + further * (is_high(value, shortcut["threshold"]) | is_listed_high)
                else:
                    branch, _ = decide(nodes[at], tests, listed, values, int(row))
                    at = children[first_child[at] + branch]
                reached[row] = at
                moving[still] = row
                still += np.uint64(1)
            count = still
