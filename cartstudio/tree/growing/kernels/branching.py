"""Handing a split node's rows to its children."""

import math

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Records, Totals
from cartstudio.tree.core.kernels.routing import UNDECIDED, branch_of
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers, counts_only, keys_of
from cartstudio.tree.growing.kernels.early_stopping import MOST_WEAK_SPLITS
from cartstudio.tree.growing.kernels.keys import (
    BLANK,
    CLASS_MASK,
    RANK_SHIFT,
    add_rows,
    count_up_to,
    is_constant,
    row_of,
)
from cartstudio.tree.growing.kernels.scoring import Scratch
from cartstudio.tree.growing.kernels.surrogates import Sides


@helper
def _add_weight(row_weights: Floats | None, totals: Totals, side: int, key: int) -> None:
    if row_weights is not None:
        totals[side, key & CLASS_MASK] += row_weights[row_of(key)]


@helper
def first_run(test: Record, listed: Records, keys: Ints) -> tuple[int, Ints]:
    """The branch of the first key, and the keys from there on that are sure to take it too."""
    last = keys[0] >> RANK_SHIFT
    side = branch_of_rank(test, listed, last)
    if test["value_count"] == 0 and last != BLANK:
        last = BLANK - 1 if side else int(min(test["threshold"], BLANK - 1))
    return side, keys[: count_up_to(keys, last)]


@helper
def _send_sorted(context: GrowContext, buffers: TreeBuffers, at: int, children: slice) -> None:
    """Count each branch's classes, and note each row's branch for `partition`."""
    node = buffers.nodes[at]
    test = buffers.tests[node["first_test"]]
    counts = buffers.counts[children]
    totals = buffers.totals[children]
    keys = keys_of(context, buffers, at, test["column"])
    while len(keys):
        side, run = first_run(test, buffers.listed, keys)
        if side == UNDECIDED and context.surrogates:
            side = context.sides[row_of(keys[0])]
            run = keys[:1]
        # The search, which looks for no surrogates, may not have placed the blanks yet.
        side = max(node["blank_branch"], 0) if side == UNDECIDED else side
        add_rows(None, None, counts[side], run)
        for key in run:
            _add_weight(context.row_weights, totals, side, key)
        if len(counts) == 2:
            _mark(buffers.goes_right, run, side)
        else:
            for key in run:
                context.sides[row_of(key)] = side
        keys = keys[len(run) :]


@helper
def _mark(goes_right: Ints, keys: Ints, side: int) -> None:
    for key in keys:
        row = row_of(key)
        bit = 1 << (row & 63)
        goes_right[row >> 6] = goes_right[row >> 6] | bit if side else goes_right[row >> 6] & ~bit


@helper
def _send_coded(
    context: GrowContext, buffers: TreeBuffers, at: int, children: slice, branch_of_code: Ints
) -> None:
    """As `_send_sorted`. The rows come in order, so each word of bits is built in a register."""
    node = buffers.nodes[at]
    test = buffers.tests[node["first_test"]]
    counts = buffers.counts[children]
    totals = buffers.totals[children]
    place = context.code_place[test["column"]]
    blank = context.first_bins[place + 1] - context.first_bins[place] - 1
    for code in range(blank):
        branch_of_code[code] = branch_of_rank(test, buffers.listed, code)
    branch_of_code[blank] = node["blank_branch"]
    codes = context.codes[place]
    word = 0
    bits = 0
    for key in keys_of(context, buffers, at, test["column"]):
        row = row_of(key)
        side = branch_of_code[codes[row]]
        counts[np.uint64(side), key & CLASS_MASK] += 1
        _add_weight(context.row_weights, totals, side, key)
        if len(counts) == 2:
            bits = bits * (row >> 6 == word) | side << (row & 63)
            word = row >> 6
            buffers.goes_right[word] = bits
        else:
            context.sides[row] = side


@helper
def branch_of_rank(test: Record, listed: Records, place: int) -> int:
    return branch_of(test, listed, math.nan if place == BLANK else place)


@helper
def count_branches(context: GrowContext, buffers: TreeBuffers, scratch: Scratch, at: int) -> None:
    """Send the node's rows down its split, and count them where its children will stand."""
    node = buffers.nodes[at]
    children = slice(buffers.fill[0]["nodes"], buffers.fill[0]["nodes"] + node["branch_count"])
    if context.code_place[buffers.tests[node["first_test"]]["column"]] >= 0:
        _send_coded(context, buffers, at, children, scratch.order)
    else:
        _send_sorted(context, buffers, at, children)


@helper
def add_children(context: GrowContext, buffers: TreeBuffers, at: int) -> bool:
    """Make the counted branches nodes, and stack those that may be split; False if none may."""
    node = buffers.nodes[at]
    fill = buffers.fill[0]
    first = fill["nodes"]
    branches = node["branch_count"]
    fill["nodes"] += branches
    counts = buffers.counts[first : first + branches]
    start = buffers.spans[at]["start"]
    most = -1
    was_waiting = fill["waiting"]
    has_blank_branch = node["blank_branch"] >= 0
    for branch in range(branches):
        rows = classes = 0
        for count in counts[branch]:
            rows = rows + count
            classes = classes + (count > 0)
        if rows > most and not has_blank_branch:
            most = rows
            node["blank_branch"] = branch
        buffers.nodes[first + branch]["parent"] = at
        span = buffers.spans[first + branch]
        span["start"] = start
        span["stop"] = start + rows
        span["depth"] = buffers.spans[at]["depth"] + 1
        span["weak_splits"] = buffers.spans[at]["weak_splits"]
        span["histogram"] = buffers.spans[at]["histogram"]
        span["has_histogram"] = False
        start += rows
        is_mixed = classes > 1 or context.outcomes is not None  # `standardise` will tell
        may_deepen = span["depth"] < context.max_depth and span["weak_splits"] < MOST_WEAK_SPLITS
        if is_mixed and may_deepen and rows >= context.min_split:
            span["below"] = fill["waiting"]
            fill["waiting"] = first + branch
    if branches == 2 and len(context.first_bins) > 1 and counts_only(context):
        _plan_subtraction(buffers, first, was_waiting)
    return bool(fill["waiting"] != was_waiting)


@helper
def smaller_child(buffers: TreeBuffers) -> int:
    """Of the newest two."""
    right = buffers.fill[0]["nodes"] - 1
    spans = buffers.spans
    left_rows = spans[right - 1]["stop"] - spans[right - 1]["start"]
    return int(right - (left_rows < spans[right]["stop"] - spans[right]["start"]))


@helper
def _plan_subtraction(buffers: TreeBuffers, first: int, was_waiting: int) -> None:
    """The larger child keeps its parent's histogram, from which the smaller's will be subtracted.

    The smaller goes first, so a branch never needs more histograms than log2 of its rows.
    """
    fill = buffers.fill[0]
    smaller = smaller_child(buffers)
    larger = 2 * first + 1 - smaller
    both_wait = fill["waiting"] == first + 1 and buffers.spans[first + 1]["below"] == first
    if both_wait:
        buffers.spans[larger]["below"] = was_waiting
        buffers.spans[smaller]["below"] = larger
        fill["waiting"] = smaller
    if both_wait or fill["waiting"] == larger:
        buffers.spans[larger]["has_histogram"] = True
        buffers.spans[smaller]["has_histogram"] = True
        buffers.spans[smaller]["histogram"] += 1


@helper
def partition(
    context: GrowContext, buffers: TreeBuffers, scratch: Scratch, at: int, columns: range
) -> None:
    """Gather the keys of each of the node's new children in its span, still sorted."""
    newest = buffers.fill[0]["nodes"]
    branches = buffers.nodes[at]["branch_count"]
    for column in columns:
        keys = context.keys[column][buffers.spans[at]["start"] : buffers.spans[at]["stop"]]
        if is_constant(keys):
            continue  # no split below can use this column, so its rows are never looked at again
        if branches == 2:
            _partition_in_two(keys, buffers.goes_right, scratch.spare)
        else:
            children = buffers.spans[newest - branches : newest]
            partition_in_many(keys, context.sides, children, scratch.spare, scratch.order)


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
