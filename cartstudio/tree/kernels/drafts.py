"""A tree that C4.5's pruning reshapes in place, and rows that are sent down it.

Siblings lie side by side, so copying one record moves a whole branch.
"""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.tree.kernels.branching import partition_in_many
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.keys import CLASS_MASK, row_of
from cartstudio.tree.kernels.records import Floats, Ints, Record, Records
from cartstudio.tree.kernels.routing import UNDECIDED, branch_of, decide
from cartstudio.tree.kernels.surrogates import Sides

KNOT = np.dtype(
    [
        ("first_child", "i8"),
        ("branch_count", "i8"),  # this and the next four are as in a tree's nodes
        ("first_test", "i4"),
        ("test_count", "i4"),
        ("blank_branch", "i4"),
        ("saw_blank", "?"),
        ("loss", "f8"),  # were it a leaf
        ("total", "f8"),  # the loss of the leaves under it
    ],
    align=True,
)


class Draft(NamedTuple):
    knots: Records
    tests: Records
    listed: Records
    values: Floats  # by (column, row)
    sides: Sides
    spare: Ints


class Flow(NamedTuple):
    """Where some rows are in a draft."""

    keys: Ints  # as in a sorted column, but in no order
    spans: Records  # by knot: its range of `keys`
    queue: Ints  # room for a list of knots


@helper
def divide(draft: Draft, flow: Flow, at: int) -> int:
    """Hand a knot's rows to its children, and return how many of them are blank."""
    knot, start = draft.knots[at], flow.spans[at]["start"]
    keys, test = flow.keys[start : flow.spans[at]["stop"]], draft.tests[knot["first_test"]]
    children = flow.spans[knot["first_child"] : knot["first_child"] + knot["branch_count"]]
    values, sides, listed = draft.values[test["column"]], draft.sides, draft.listed
    blanks = 0
    low = high = np.uint64(0)
    is_two_way, spare = len(children) == 2, draft.spare
    for branch in range(len(children)):
        children[branch]["stop"] = 0
    for key in keys:
        row = np.uint64(row_of(key))
        side = branch_of(test, listed, values[row])
        if side == UNDECIDED:
            side = decide(knot, draft.tests, listed, draft.values, row_of(key))[0]
            blanks += not math.isfinite(values[row])
        if is_two_way:  # the usual case, so it moves the keys in the same pass
            keys[low] = spare[high] = key
            low, high = low + np.uint64(1 - side), high + np.uint64(side)
        else:
            sides[row] = side
            children[side]["stop"] += 1
    if is_two_way:
        children[0]["stop"], children[1]["stop"], moved = low, high, keys[int(low) :]
        for place in range(len(moved)):
            moved[place] = spare[place]
    for branch in range(len(children)):
        child = children[branch]
        child["start"], child["depth"] = start, flow.spans[at]["depth"] + 1
        child["stop"] = start = start + child["stop"]
    if len(keys) and not is_two_way:
        cursors = draft.spare[len(keys) + 1 :]
        partition_in_many(keys, sides, children, draft.spare, cursors)
    return blanks


@helper
def rows_at(span: Record) -> int:
    return int(span["stop"] - span["start"])


@helper
def try_elsewhere(draft: Draft, flow: Flow, trial: Flow, at: int, child: int) -> tuple[int, int]:
    """Send the rows of a knot's other children down this child's branch, in `trial`.

    Return how many knots they reach, which are listed in its queue, and how many steps they take.
    """
    whole, own, size = flow.spans[at], flow.spans[child], 0
    for start, stop in ((whole["start"], own["start"]), (own["stop"], whole["stop"])):
        keys, copy = flow.keys[start:stop], trial.keys[size:]
        for place in range(len(keys)):
            copy[place] = keys[place]
        size += len(keys)
    trial.spans[child]["start"], trial.spans[child]["stop"] = 0, size
    trial.queue[0], done, count, steps = child, 0, 1, 0
    while done < count:
        reached, done = trial.queue[done], done + 1
        first, branches = draft.knots[reached]["first_child"], draft.knots[reached]["branch_count"]
        steps += rows_at(trial.spans[reached]) + branches + 8
        if branches:
            divide(draft, trial, reached)
        for below in range(first, first + branches):
            trial.queue[count] = below
            count += rows_at(trial.spans[below]) > 0
    return count, steps


@helper
def add_classes(keys: Ints, span: Record, counts: Ints) -> None:
    for key in keys[span["start"] : span["stop"]]:
        counts[key & CLASS_MASK] += 1


@helper
def fullest_child(knots: Records, flow: Flow, at: int) -> int:
    """The last of them, if several are as full."""
    first = fullest = int(knots[at]["first_child"])
    for child in range(first, first + knots[at]["branch_count"]):
        if rows_at(flow.spans[child]) >= rows_at(flow.spans[fullest]):
            fullest = child
    return fullest


@kernel
def list_branch(knots: Records, top: int, queue: Ints) -> int:
    """List a knot and all below it, level by level, and return how many they are."""
    queue[0], done, count = top, 0, 1
    while done < count:
        knot, done = knots[queue[done]], done + 1
        for branch in range(knot["branch_count"]):
            queue[count], count = knot["first_child"] + branch, count + 1
    return count
