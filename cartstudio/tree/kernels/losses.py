"""The tree that the search is working on: where its rows go, and what it loses on them."""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.tree.kernels.drafts import list_branch
from cartstudio.tree.kernels.jit import helper
from cartstudio.tree.kernels.records import Ints, Record, Records
from cartstudio.tree.kernels.row_sets import (
    BINS,
    NONE,
    ONE,
    Board,
    Words,
    bins_among,
    copy_rows,
    count_bits,
    count_rows,
    rows_before,
    rows_in,
    toggle_rows,
)

KNOT = np.dtype(
    [
        ("first_child", "i8"),  # siblings lie side by side, so copying a knot moves its branch
        ("branch_count", "i8"),
        ("column", "i8"),
        ("cut", "i8"),  # a number's test: the rows before this place take branch 0
        ("bins", "u8"),  # a category's: those that take branch 0, or that have a branch each
        ("blank_branch", "i8"),
        ("serial", "i8"),  # differs whenever the test does
        ("answer", "i8"),  # this and the next are as if it were a leaf
        ("loss", "f8"),
        ("leaves", "i8"),  # this and the next are totals over the leaves under it
        ("total_loss", "f8"),
        ("settled", "f8"),  # the total loss when no better test could last be found
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("effort", "i8"),  # spent so far; a unit is about one word read
        ("random", "u8"),
        ("knots", "i8"),  # in use or abandoned
        ("serial", "i8"),
        ("wanted", "i8"),  # the number of leaves that matters most, or 0
        ("min_leaf", "i8"),
        ("min_split", "i8"),
        ("max_depth", "i8"),
        ("equal_costs", "?"),
    ],
    align=True,
)


class Bench(NamedTuple):
    """Each array is by knot. The root is the first, and the last is spare."""

    knots: Records
    depths: Ints
    admitted: Words  # the rows that its parent's test would send to it, of all rows
    admitted_by: Ints  # which test and branch that was worked out for
    reached: Words
    right: Words  # the rows that its branch would classify rightly, of all rows
    counts: Ints  # by group too
    queue: Ints


@helper
def draw(state: Record, limit: int) -> int:
    """A random number from 0 up to but excluding `limit`."""
    state["random"] = state["random"] * np.uint64(6364136223846793005) + ONE
    return int(np.int64(state["random"] >> np.uint64(33)) * limit >> 31)


@helper
def chance(state: Record) -> float:
    """A random number between 0 and 1."""
    return (draw(state, 1 << 30) + 0.5) / (1 << 30)


@helper
def _admit(state: Record, board: Board, bench: Bench, knot: Record) -> None:
    """Work out the rows that a test sends to each child. The last takes all that are left."""
    first, last = knot["first_child"], knot["first_child"] + knot["branch_count"] - 1
    column, bins, rest = knot["column"], knot["bins"], bench.admitted[last]
    copy_rows(board.everyone, rest)
    for child in range(first, last):
        rows = bench.admitted[child]
        if board.is_category[column]:
            later = bins & (bins - ONE) if board.is_per_value[column] else NONE
            rows_in(board, column, bins ^ later, rows)
            state["effort"] += count_bits(bins ^ later) * len(rest) // 2
            bins = later
        else:
            rows_before(board, column, knot["cut"], rows)
        if child == first + knot["blank_branch"]:
            toggle_rows(board.blanks[column], rows)
        toggle_rows(rows, rest)
    state["effort"] += 3 * len(rest) * knot["branch_count"]


@helper
def _divide(state: Record, board: Board, bench: Bench, at: int) -> int:
    """Hand a split's rows to its children. Return the fullest if it breaks a limit, or else -1."""
    knot, rows = bench.knots[at], bench.reached[at]
    first, branches, is_known = knot["first_child"], knot["branch_count"], True
    for branch in range(branches):
        is_known &= bench.admitted_by[first + branch] == knot["serial"] * BINS + branch
        bench.admitted_by[first + branch] = knot["serial"] * BINS + branch
    if not is_known:
        _admit(state, board, bench, knot)
    stands_for, counted = board.stands_for, board.counted[knot["column"]]
    fullest, most, total, is_allowed = first, 0, 0, bench.depths[at] < state["max_depth"]
    for child in range(first, first + branches):
        admitted, reached = bench.admitted[child], bench.reached[child]
        for word in range(len(rows)):
            reached[word] = rows[word] & admitted[word]
        count, bench.depths[child] = 0, bench.depths[at] + 1
        for word in range(len(stands_for)):
            count += stands_for[word] * count_bits(reached[word] & counted[word])
        if count > most:
            fullest, most = child, count
        total, is_allowed = total + count, is_allowed and count >= state["min_leaf"]
    state["effort"] += branches * (len(rows) + 60)
    if board.is_per_value[knot["column"]]:
        is_allowed &= bins_among(board, knot["column"], rows) == knot["bins"]
        state["effort"] += 4 * len(stands_for) * board.bin_counts[knot["column"]]
    return -1 if is_allowed and total >= state["min_split"] else int(fullest)


@helper
def _price(state: Record, board: Board, knot: Record, counts: Ints) -> None:
    """A knot answers as its training rows call for, as it will in the finished tree."""
    costs, classes, least = board.costs, len(board.costs), math.inf
    for answer in range(classes):
        cost = 0.0
        if state["equal_costs"]:
            cost = -counts[answer] * costs[answer, int(answer == 0)]
        else:
            for truth in range(classes):
                cost += counts[truth] * costs[truth, answer]
        if cost < least:
            knot["answer"], least = answer, cost
    loss = 0.0
    for truth in range(classes):
        rows = counts[truth] * board.shares[0] + counts[classes + truth] * board.shares[1]
        loss += rows * costs[truth, knot["answer"]]
    knot["loss"] = loss
    state["effort"] += classes * (20 if state["equal_costs"] else 20 + 5 * classes)


@helper
def settle(state: Record, board: Board, bench: Bench, top: int) -> None:
    """Send a knot's rows down its branch. A split that breaks a limit yields to a child."""
    knots, queue, starts = bench.knots, bench.queue, board.group_starts
    queue[0], done, count = top, 0, 1
    while done < count:
        at, done = queue[done], done + 1
        while knots[at]["branch_count"]:
            heir = _divide(state, board, bench, at)
            if heir < 0:
                break
            knots[at] = knots[heir]
        for branch in range(knots[at]["branch_count"]):
            queue[count], count = knots[at]["first_child"] + branch, count + 1
    for place in range(count - 1, -1, -1):
        at = queue[place]
        knot, counts, rows = knots[at], bench.counts[at], bench.reached[at]
        for group in range(len(counts)):
            total = 0
            for branch in range(knot["branch_count"]):
                total += bench.counts[knot["first_child"] + branch, group]
            if knot["branch_count"] == 0:
                total = count_rows(rows[starts[group] : starts[group + 1]])
            counts[group] = total
        state["effort"] += len(rows) // 2 + 15 * len(counts)
        _price(state, board, knot, counts)
    add_up(state, knots, queue)


@helper
def add_up(state: Record, knots: Records, queue: Ints) -> int:
    """Renew every knot's totals. Return the weakest split that has only leaves below."""
    weakest, least, count = -1, math.inf, list_branch(knots, 0, queue)
    for place in range(count - 1, -1, -1):
        knot = knots[queue[place]]
        loss, leaves = (0.0, 0) if knot["branch_count"] else (knot["loss"], 1)
        for child in range(knot["first_child"], knot["first_child"] + knot["branch_count"]):
            loss, leaves = loss + knots[child]["total_loss"], leaves + knots[child]["leaves"]
        knot["total_loss"], knot["leaves"] = loss, leaves
        if leaves == knot["branch_count"] and (knot["loss"] - loss) / (leaves - 1) < least:
            weakest, least = queue[place], (knot["loss"] - loss) / (leaves - 1)
    state["effort"] += 25 * count
    return weakest


@helper
def mark_right(state: Record, board: Board, bench: Bench, at: int) -> None:
    """Renew the rows that a knot's branch gets right, from those of its children."""
    knot, right = bench.knots[at], bench.right[at]
    if knot["branch_count"] == 0:
        copy_rows(board.of_class[knot["answer"]], right)
    for child in range(knot["first_child"], knot["first_child"] + knot["branch_count"]):
        admitted, theirs = bench.admitted[child], bench.right[child]
        for word in range(len(right)):
            right[word] = right[word] & ~admitted[word] | theirs[word] & admitted[word]
    state["effort"] += len(right) * (1 + 2 * knot["branch_count"]) // 2 + 30


@helper
def mark_branch(state: Record, board: Board, bench: Bench, top: int) -> None:
    for place in range(list_branch(bench.knots, top, bench.queue) - 1, -1, -1):
        mark_right(state, board, bench, bench.queue[place])
