"""A tree that C4.5's pruning reshapes in place, and rows that are sent down it.

Siblings lie side by side, so copying one record moves a whole branch.
"""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Records, Totals
from cartstudio.tree.core.kernels.routing import UNDECIDED, branch_of, decide
from cartstudio.tree.growing.kernels.branching import partition_in_many
from cartstudio.tree.growing.kernels.keys import CLASS_MASK, row_of, weight_of
from cartstudio.tree.growing.kernels.surrogates import Sides

MUTABLE_NODE = np.dtype(
    [
        ("first_child", "i8"),
        ("branch_count", "i8"),  # this and the next four are as in a tree's nodes
        ("first_test", "i4"),
        ("test_count", "i4"),
        ("blank_branch", "i4"),
        ("saw_blank", "?"),
        ("loss", "f8"),  # its estimated errors, were it a leaf
        ("total", "f8"),  # the loss of the leaves under it
    ],
    align=True,
)


class MutableTree(NamedTuple):
    nodes: Records
    tests: Records
    listed: Records
    values: Floats  # by (column, row)
    sides: Sides
    spare: Ints


class RowFlow(NamedTuple):
    """Where some rows are in a mutable tree."""

    keys: Ints  # as in a sorted column, but in no order
    spans: Records  # by node: its range of `keys`
    queue: Ints  # room for a list of nodes


@helper
def divide(tree: MutableTree, flow: RowFlow, at: int) -> int:
    """Hand a node's rows to its children, and return how many of them are blank."""
    record = tree.nodes[at]
    start = flow.spans[at]["start"]
    keys = flow.keys[start : flow.spans[at]["stop"]]
    test = tree.tests[record["first_test"]]
    children = flow.spans[record["first_child"] : record["first_child"] + record["branch_count"]]
    values = tree.values[test["column"]]
    sides = tree.sides
    listed = tree.listed
    blanks = 0
    low = high = np.uint64(0)
    is_two_way = len(children) == 2
    spare = tree.spare
    for branch in range(len(children)):
        children[branch]["stop"] = 0
    for key in keys:
        row = np.uint64(row_of(key))
        side = branch_of(test, listed, values[row])
        if side == UNDECIDED:
            side = decide(record, tree.tests, listed, tree.values, row_of(key))[0]
            blanks += not math.isfinite(values[row])
        if is_two_way:  # the usual case, so it moves the keys in the same pass
            keys[low] = spare[high] = key
            low += np.uint64(1 - side)
            high += np.uint64(side)
        else:
            sides[row] = side
            children[side]["stop"] += 1
    if is_two_way:
        children[0]["stop"] = low
        children[1]["stop"] = high
        moved = keys[int(low) :]
        for place in range(len(moved)):
            moved[place] = spare[place]
    for branch in range(len(children)):
        child = children[branch]
        child["start"] = start
        child["depth"] = flow.spans[at]["depth"] + 1
        child["stop"] = start = start + child["stop"]
    if len(keys) and not is_two_way:
        cursors = tree.spare[len(keys) + 1 :]
        partition_in_many(keys, sides, children, tree.spare, cursors)
    return blanks


@helper
def rows_at(span: Record) -> int:
    return int(span["stop"] - span["start"])


@helper
def try_raising(
    tree: MutableTree, flow: RowFlow, trial: RowFlow, at: int, child: int
) -> tuple[int, int]:
    """Send the rows of a node's other children down this child's branch, in `trial`.

    Return how many nodes they reach, which are listed in its queue, and how many steps they take.
    """
    whole = flow.spans[at]
    own = flow.spans[child]
    size = 0
    for start, stop in ((whole["start"], own["start"]), (own["stop"], whole["stop"])):
        keys = flow.keys[start:stop]
        copy = trial.keys[size:]
        for place in range(len(keys)):
            copy[place] = keys[place]
        size += len(keys)
    trial.spans[child]["start"] = 0
    trial.spans[child]["stop"] = size
    trial.queue[0] = child
    done = 0
    count = 1
    steps = 0
    while done < count:
        reached = trial.queue[done]
        done = done + 1
        first = tree.nodes[reached]["first_child"]
        branches = tree.nodes[reached]["branch_count"]
        steps += rows_at(trial.spans[reached]) + branches + 8
        if branches:
            divide(tree, trial, reached)
        for below in range(first, first + branches):
            trial.queue[count] = below
            count += rows_at(trial.spans[below]) > 0
    return count, steps


@helper
def add_classes(keys: Ints, span: Record, row_weights: Floats | None, counts: Totals) -> None:
    for key in keys[span["start"] : span["stop"]]:
        counts[key & CLASS_MASK] += weight_of(row_weights, key)


@helper
def fullest_child(nodes: Records, flow: RowFlow, at: int) -> int:
    """The last of them, if several are as full."""
    first = fullest = int(nodes[at]["first_child"])
    for child in range(first, first + nodes[at]["branch_count"]):
        if rows_at(flow.spans[child]) >= rows_at(flow.spans[fullest]):
            fullest = child
    return fullest


@kernel
def list_branch(nodes: Records, top: int, queue: Ints) -> int:
    """List a node and all below it, level by level, and return how many they are."""
    queue[0] = top
    done = 0
    count = 1
    while done < count:
        record = nodes[queue[done]]
        done = done + 1
        for branch in range(record["branch_count"]):
            queue[count] = record["first_child"] + branch
            count = count + 1
    return count
