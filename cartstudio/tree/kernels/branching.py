"""Handing a split node's rows to its children."""

import math

import numpy as np

from cartstudio.tree.kernels.jit import helper
from cartstudio.tree.kernels.keys import BLANK, CLASS_MASK, RANK_SHIFT, is_constant, row_of
from cartstudio.tree.kernels.records import Ints, Record, Records
from cartstudio.tree.kernels.routing import UNDECIDED, branch_of
from cartstudio.tree.kernels.scoring import Scratch
from cartstudio.tree.kernels.surrogates import Sides
from cartstudio.tree.kernels.workspace import Sprout, Work


@helper
def _send_rows(work: Work, sprout: Sprout, at: int, counts: Ints) -> None:
    """Count each branch's classes, and note each row's branch for `partition`."""
    node, span = sprout.nodes[at], sprout.spans[at]
    test, goes_right = sprout.tests[node["first_test"]], sprout.goes_right
    is_two_way, previous, branch = len(counts) == 2, -1, UNDECIDED
    for key in work.keys[test["column"]][span["start"] : span["stop"]]:
        row, place = row_of(key), key >> RANK_SHIFT
        if place != previous:
            previous, branch = place, branch_of_rank(test, sprout.listed, place)
        side = branch
        if side == UNDECIDED:
            side = work.sides[row] if work.surrogates else UNDECIDED
            # The search, which looks for no surrogates, may not have placed the blanks yet.
            side = max(node["blank_branch"], 0) if side == UNDECIDED else side
        counts[side, key & CLASS_MASK] += 1
        if is_two_way:
            goes_right[row >> 6] = (goes_right[row >> 6] & ~(1 << (row & 63))) | (
                side << (row & 63)
            )
        else:
            work.sides[row] = side


@helper
def branch_of_rank(test: Record, listed: Records, place: int) -> int:
    return branch_of(test, listed, math.nan if place == BLANK else place)


@helper
def add_children(work: Work, sprout: Sprout, at: int) -> bool:
    """Make the node's children and stack those that may be split; False if none may."""
    node, fill = sprout.nodes[at], sprout.fill[0]
    first, branches = fill["nodes"], node["branch_count"]
    fill["nodes"] += branches
    counts = sprout.counts[first : first + branches]
    _send_rows(work, sprout, at, counts)
    start, most, was_waiting = sprout.spans[at]["start"], -1, fill["waiting"]
    has_blank_branch = node["blank_branch"] >= 0
    for branch in range(branches):
        rows = classes = 0
        for count in counts[branch]:
            rows, classes = rows + count, classes + (count > 0)
        if rows > most and not has_blank_branch:
            most, node["blank_branch"] = rows, branch
        sprout.nodes[first + branch]["parent"] = at
        span = sprout.spans[first + branch]
        span["start"], span["stop"] = start, start + rows
        span["depth"] = sprout.spans[at]["depth"] + 1
        start += rows
        if classes > 1 and rows >= work.min_split and span["depth"] < work.max_depth:
            span["below"], fill["waiting"] = fill["waiting"], first + branch
    return bool(fill["waiting"] != was_waiting)


@helper
def partition(work: Work, sprout: Sprout, scratch: Scratch, at: int, columns: range) -> None:
    """Gather the keys of each of the node's new children in its span, still sorted."""
    newest, branches = sprout.fill[0]["nodes"], sprout.nodes[at]["branch_count"]
    for column in columns:
        keys = work.keys[column][sprout.spans[at]["start"] : sprout.spans[at]["stop"]]
        if is_constant(keys):
            continue  # no split below can use this column, so its rows are never looked at again
        if branches == 2:
            _partition_in_two(keys, sprout.goes_right, scratch.spare)
        else:
            children = sprout.spans[newest - branches : newest]
            partition_in_many(keys, work.sides, children, scratch.spare, scratch.order)


@helper
def _partition_in_two(keys: Ints, goes_right: Ints, spare: Ints) -> None:
    """With no jump in the loop, as it could not be predicted."""
    low = high = np.uint64(0)
    for key in keys:
        row = row_of(key)
        side = np.uint64((goes_right[row >> 6] >> (row & 63)) & 1)
        keys[low] = spare[high] = key
        low, high = low + np.uint64(1) - side, high + side
    moved = keys[int(low) :]
    for at in range(len(moved)):
        moved[at] = spare[at]


@helper
def partition_in_many(
    keys: Ints, sides: Sides, children: Records, spare: Ints, cursors: Ints
) -> None:
    for branch in range(len(children)):
        cursors[branch] = children[branch]["start"] - children[0]["start"]
    for key in keys:
        spare[cursors[sides[row_of(key)]]] = key
        cursors[sides[row_of(key)]] += 1
    for at in range(len(keys)):
        keys[at] = spare[at]
