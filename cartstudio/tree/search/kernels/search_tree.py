"""The tree that the search is working on: where its rows go, and what it loses on them."""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.growing.kernels.mutable_tree import list_branch
from cartstudio.tree.search.kernels.row_sets import (
    BINS,
    NONE,
    ONE,
    BitsetData,
    Words,
    bins_among,
    copy_rows,
    count_bits,
    count_rows,
    rows_before,
    rows_in,
    toggle_rows,
)

_MULTIPLIER = np.uint64(6364136223846793005)  # Knuth's, for MMIX

SEARCH_NODE = np.dtype(
    [
        ("first_child", "i8"),  # siblings lie side by side, so copying a node moves its branch
        ("branch_count", "i8"),
        ("column", "i8"),
        ("cut", "i8"),  # a number's test: the rows before this place take branch 0
        ("bins", "u8"),  # a category's: those that take branch 0, or that have a branch each
        ("blank_branch", "i8"),
        ("serial", "i8"),  # differs whenever the test does
        ("prediction", "i8"),  # this and the next are as if it were a leaf
        ("loss", "f8"),
        ("leaves", "i8"),  # this and the next are totals over the leaves under it
        ("total_loss", "f8"),
        ("loss_at_refit", "f8"),  # the total loss when no better test could last be found
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("effort", "i8"),  # spent so far; a unit is about one word read, by rough timings
        ("random", "u8"),
        ("node_count", "i8"),  # in use or abandoned
        ("serial", "i8"),
        ("target_leaves", "i8"),  # the number of leaves that matters most, or 0
        ("min_leaf", "i8"),  # this and the next are in parts of a row; see WHOLE_ROW
        ("min_split", "i8"),
        ("max_depth", "i8"),
        ("equal_costs", "?"),
    ],
    align=True,
)


class SearchTree(NamedTuple):
    """Each array is by node. The root is the first, and the last is spare."""

    nodes: Records
    depths: Ints
    admitted: Words  # the rows that its parent's test would send to it, of all rows
    admitted_by: Ints  # which test and branch that was worked out for
    reached: Words
    correct: Words  # the rows that its branch would classify rightly, of all rows
    counts: Ints  # by (node, class)
    queue: Ints


@helper
def random_below(state: Record, limit: int) -> int:
    """A random number from 0 up to but excluding `limit`, by a linear congruential generator."""
    state["random"] = state["random"] * _MULTIPLIER + ONE
    return int(np.int64(state["random"] >> np.uint64(33)) * limit >> 31)


@helper
def uniform(state: Record) -> float:
    """A random number between 0 and 1."""
    return (random_below(state, 1 << 30) + 0.5) / (1 << 30)


@helper
def _admit(state: Record, bitsets: BitsetData, current: SearchTree, record: Record) -> None:
    """Work out the rows that a test sends to each child. The last takes all that are left."""
    first = record["first_child"]
    last = first + record["branch_count"] - 1
    column = record["column"]
    bins = record["bins"]
    rest = current.admitted[last]
    copy_rows(bitsets.all_rows, rest)
    for child in range(first, last):
        rows = current.admitted[child]
        if bitsets.is_category[column]:
            later = bins & (bins - ONE) if bitsets.is_per_value[column] else NONE
            rows_in(bitsets, column, bins ^ later, rows)
            state["effort"] += count_bits(bins ^ later) * len(rest) // 2
            bins = later
        else:
            rows_before(bitsets, column, record["cut"], rows)
        if child == first + record["blank_branch"]:
            toggle_rows(bitsets.blanks[column], rows)
        toggle_rows(rows, rest)
    state["effort"] += 3 * len(rest) * record["branch_count"]


@helper
def _divide(state: Record, bitsets: BitsetData, current: SearchTree, at: int) -> int:
    """Hand a split's rows to its children. Return the fullest if it breaks a limit, or else -1."""
    record = current.nodes[at]
    rows = current.reached[at]
    first = record["first_child"]
    branches = record["branch_count"]
    is_known = True
    for branch in range(branches):
        is_known &= current.admitted_by[first + branch] == record["serial"] * BINS + branch
        current.admitted_by[first + branch] = record["serial"] * BINS + branch
    if not is_known:
        _admit(state, bitsets, current, record)
    row_parts = bitsets.row_parts
    counted = bitsets.counted[record["column"]]
    fullest = first
    most = 0
    total = 0
    is_allowed = current.depths[at] < state["max_depth"]
    for child in range(first, first + branches):
        admitted = current.admitted[child]
        reached = current.reached[child]
        for word in range(len(rows)):
            reached[word] = rows[word] & admitted[word]
        count = 0
        current.depths[child] = current.depths[at] + 1
        for word in range(len(row_parts)):
            count += row_parts[word] * count_bits(reached[word] & counted[word])
        if count > most:
            fullest = child
            most = count
        total = total + count
        is_allowed = is_allowed and count >= state["min_leaf"]
    state["effort"] += branches * (len(rows) + 60)
    if bitsets.is_per_value[record["column"]]:
        is_allowed &= bins_among(bitsets, record["column"], rows) == record["bins"]
        state["effort"] += 4 * len(row_parts) * bitsets.bin_counts[record["column"]]
    return -1 if is_allowed and total >= state["min_split"] else int(fullest)


@helper
def _set_prediction(state: Record, bitsets: BitsetData, record: Record, counts: Ints) -> None:
    costs = bitsets.costs
    classes = len(costs)
    least = math.inf
    for prediction in range(classes):
        cost = 0.0
        if state["equal_costs"]:
            cost = -counts[prediction] * costs[prediction, int(prediction == 0)]
        else:
            for truth in range(classes):
                cost += counts[truth] * costs[truth, prediction]
        if cost < least:
            record["prediction"] = prediction
            least = cost
    record["loss"] = 0
    for truth in range(classes):
        record["loss"] += counts[truth] * costs[truth, record["prediction"]]
    state["effort"] += classes * (20 if state["equal_costs"] else 20 + 5 * classes)


@helper
def route_rows(state: Record, bitsets: BitsetData, current: SearchTree, top: int) -> None:
    """Send a node's rows down its branch. A split that breaks a limit yields to a child."""
    nodes = current.nodes
    queue = current.queue
    starts = bitsets.class_starts
    queue[0] = top
    done = 0
    count = 1
    while done < count:
        at = queue[done]
        done = done + 1
        while nodes[at]["branch_count"]:
            heir = _divide(state, bitsets, current, at)
            if heir < 0:
                break
            nodes[at] = nodes[heir]
        for branch in range(nodes[at]["branch_count"]):
            queue[count] = nodes[at]["first_child"] + branch
            count = count + 1
    for place in range(count - 1, -1, -1):
        at = queue[place]
        record = nodes[at]
        counts = current.counts[at]
        rows = current.reached[at]
        for k in range(len(counts)):
            total = 0
            for branch in range(record["branch_count"]):
                total += current.counts[record["first_child"] + branch, k]
            if record["branch_count"] == 0:
                total = count_rows(rows[starts[k] : starts[k + 1]])
            counts[k] = total
        state["effort"] += len(rows) // 2 + 15 * len(counts)
        _set_prediction(state, bitsets, record, counts)
    _update_totals(state, nodes, queue)


@helper
def _update_totals(state: Record, nodes: Records, queue: Ints) -> None:
    count = list_branch(nodes, 0, queue)
    for place in range(count - 1, -1, -1):
        record = nodes[queue[place]]
        record["total_loss"] = 0.0 if record["branch_count"] else record["loss"]
        record["leaves"] = 0 if record["branch_count"] else 1
        for child in range(record["first_child"], record["first_child"] + record["branch_count"]):
            record["total_loss"] += nodes[child]["total_loss"]
            record["leaves"] += nodes[child]["leaves"]
    state["effort"] += 25 * count


@helper
def mark_correct(state: Record, bitsets: BitsetData, current: SearchTree, at: int) -> None:
    """Renew the rows that a node's branch gets right, from those of its children."""
    record = current.nodes[at]
    correct = current.correct[at]
    if record["branch_count"] == 0:
        copy_rows(bitsets.of_class[record["prediction"]], correct)
    for child in range(record["first_child"], record["first_child"] + record["branch_count"]):
        admitted = current.admitted[child]
        theirs = current.correct[child]
        for word in range(len(correct)):
            correct[word] = correct[word] & ~admitted[word] | theirs[word] & admitted[word]
    state["effort"] += len(correct) * (1 + 2 * record["branch_count"]) // 2 + 30


@helper
def mark_branch(state: Record, bitsets: BitsetData, current: SearchTree, top: int) -> None:
    for place in range(list_branch(current.nodes, top, current.queue) - 1, -1, -1):
        mark_correct(state, bitsets, current, current.queue[place])
