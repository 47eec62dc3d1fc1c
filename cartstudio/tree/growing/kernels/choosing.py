"""Choosing a node's split and its surrogates. Threads may each scan a share of the columns."""

import math

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.growing.kernels.branching import branch_of_rank
from cartstudio.tree.growing.kernels.buffers import (
    MOST_BRANCHES,
    MOST_SURROGATES,
    GrowContext,
    TreeBuffers,
    counts_only,
    keys_of,
)
from cartstudio.tree.growing.kernels.histograms import best_tabulated_threshold, tabulate_histogram
from cartstudio.tree.growing.kernels.keys import (
    BLANK,
    RANK_SHIFT,
    count_valued,
    is_constant,
    row_of,
)
from cartstudio.tree.growing.kernels.scoring import (
    FREE_VALUES,
    Criterion,
    Scratch,
    greatest_gain,
    many_values_discount,
    tie_margin,
)
from cartstudio.tree.growing.kernels.subsets import best_division, tabulate
from cartstudio.tree.growing.kernels.surrogates import Sides, agreeing_threshold, agreeing_values
from cartstudio.tree.growing.kernels.thresholds import best_threshold


@helper
def scan(
    context: GrowContext,
    criterion: Criterion,
    buffers: TreeBuffers,
    scratch: Scratch,
    at: int,
    columns: range,
) -> int:
    """Find each column's best split. Return how many slots hold the last column's division."""
    totals = buffers.totals[at]
    bar = -math.inf
    size = 0
    greatest = greatest_gain(criterion, totals)
    is_settled = False  # by a perfect split, as is common in the smallest nodes
    histogram = buffers.histograms[buffers.spans[at]["histogram"]]
    for column in columns:
        keys = keys_of(context, buffers, at, column)
        found = buffers.found[column]
        found["gain"] = -math.inf
        found["discount"] = 0
        found["cut"] = 0
        found["blank_branch"] = -1
        found["flipped"] = False
        place = context.code_place[column]
        if is_settled:
            continue
        if place >= 0:
            first = context.first_bins[place]
            last = context.first_bins[place + 1]
            size = tabulate_histogram(histogram, first, last, counts_only(context), scratch)
            if size < 2:
                continue
        elif is_constant(keys):
            continue
        elif context.is_category[column]:
            placed = keys[: count_valued(keys) if context.surrogates else len(keys)]
            size = tabulate(placed, context.row_weights, scratch, context.residuals)
        if context.is_category[column]:
            discount = many_values_discount(criterion, totals, size, context.per_value)
            found["discount"] = discount
            if size <= MOST_BRANCHES or not context.per_value:
                gain = best_division(criterion, size, context.per_value, bar + discount, scratch)
                found["gain"] = gain - discount
            if scratch.slots[size - 1]["code"] == BLANK:
                size -= 1
                found["blank_branch"] = scratch.slots[size]["branch"]
        elif place >= 0:
            best_tabulated_threshold(criterion, size, len(keys), totals, bar, scratch, found)
        else:
            left = scratch.left
            right = scratch.right
            best_threshold(criterion, keys, totals, not context.surrogates, bar, left, right, found)
        # Later columns need not report what cannot come near to a tie.
        bar = max(bar, found["gain"] - 4 * tie_margin(found["gain"], len(keys)))
        is_settled = found["gain"] > greatest - tie_margin(greatest, len(keys)) / 2
    return size


@helper
def scan_surrogates(
    context: GrowContext, buffers: TreeBuffers, scratch: Scratch, at: int, columns: range
) -> int:
    """As `scan`, but a column's gain is the number of rows that it sends the split's way."""
    start, stop = buffers.spans[at]["start"], buffers.spans[at]["stop"]
    size = 0
    for column in columns:
        keys = context.keys[column][start:stop]
        found = buffers.found[column]
        found["gain"] = found["discount"] = 0
        if is_constant(keys):
            continue
        valued = keys[: count_valued(keys)]
        if context.is_category[column]:
            size, found["gain"] = agreeing_values(valued, context.sides, scratch.slots)
            # Each value agrees with the split on one row at least, whatever it is.
            found["gain"] -= max(size - FREE_VALUES, 0) * context.discounts
        else:
            agreeing_threshold(valued, context.sides, found)
    return size


@helper
def best_column(found: Records, rows: int) -> int:
    """The earliest column with the largest gain, or -1."""
    best = -math.inf
    for column in range(len(found)):
        best = max(best, found[column]["gain"])
    for column in range(len(found)):
        if found[column]["gain"] > best - tie_margin(best, rows):
            return column
    return -1


@helper
def _add_test(
    context: GrowContext, buffers: TreeBuffers, at: int, column: int, slots: Records
) -> None:
    node = buffers.nodes[at]
    fill = buffers.fill[0]
    found = buffers.found[column]
    test = buffers.tests[fill["tests"]]
    gap = buffers.gaps[fill["tests"]]
    fill["tests"] += 1
    node["test_count"] += 1
    test["column"] = column
    test["gain"] = found["gain"] + found["discount"]
    test["discount"] = found["discount"]
    test["flipped"] = found["flipped"]
    test["first_value"] = fill["listed"]
    test["value_count"] = len(slots)
    test["threshold"] = math.inf
    gap[0] = -1
    gap[1] = -1
    for slot in range(len(slots)):
        entry = buffers.listed[fill["listed"] + slot]
        entry["code"] = slots[slot]["code"]
        entry["branch"] = slots[slot]["branch"]
        entry["rows"] = slots[slot]["rows"]
    fill["listed"] += len(slots)
    keys = keys_of(context, buffers, at, column)
    cut = found["cut"]
    if len(slots):
        return
    if context.code_place[column] >= 0:
        if found["above"] != BLANK:
            test["threshold"] = gap[0] = found["below"]
            gap[1] = found["above"]
    elif cut < count_valued(keys):
        test["threshold"] = keys[cut - 1] >> RANK_SHIFT
        gap[0] = row_of(keys[cut - 1])
        gap[1] = row_of(keys[cut])


@helper
def _send(test: Record, listed: Records, keys: Ints, sides: Sides) -> None:
    """Let a test route the rows that are still undecided."""
    for key in keys:
        if sides[row_of(key)] == UNDECIDED:
            sides[row_of(key)] = branch_of_rank(test, listed, key >> RANK_SHIFT)


@helper
def add_split(
    context: GrowContext, buffers: TreeBuffers, at: int, column: int, slots: Records
) -> None:
    """Give the node the split found for `column`; `slots` holds a category's division."""
    node = buffers.nodes[at]
    keys = keys_of(context, buffers, at, column)
    node["first_test"] = buffers.fill[0]["tests"]
    node["blank_branch"] = buffers.found[column]["blank_branch"]
    node["saw_blank"] = node["blank_branch"] >= 0 or keys[len(keys) - 1] >> RANK_SHIFT == BLANK
    per_value = context.per_value and len(slots) > 0
    node["branch_count"] = len(slots) + (node["blank_branch"] >= 0) if per_value else 2
    _add_test(context, buffers, at, column, slots)
    if context.surrogates:  # they are chosen by the sides that this test gives
        test = buffers.tests[node["first_test"]]
        for key in keys:
            context.sides[row_of(key)] = branch_of_rank(test, buffers.listed, key >> RANK_SHIFT)


@helper
def add_surrogates(context: GrowContext, buffers: TreeBuffers, scratch: Scratch, at: int) -> None:
    """Add the surrogates that do better than following the majority, which comes last."""
    node = buffers.nodes[at]
    start = buffers.spans[at]["start"]
    stop = buffers.spans[at]["stop"]
    own = buffers.tests[node["first_test"]]
    tally = scratch.order[: node["branch_count"]]
    for branch in range(len(tally)):
        tally[branch] = 0
    keys = context.keys[own["column"]][start:stop]
    for key in keys[: count_valued(keys)]:
        tally[context.sides[row_of(key)]] += 1
    majority = 0
    for branch in range(len(tally)):
        if tally[branch] > majority:
            majority = tally[branch]
            node["blank_branch"] = branch
    if len(tally) > 2:
        return
    minority = tally[0] + tally[1] - majority
    buffers.found[own["column"]]["gain"] = 0
    # All are chosen before any is used, as the rows that they send must not vote.
    first = node["first_test"] + 1
    for _ in range(MOST_SURROGATES):
        column = best_column(buffers.found, stop - start)
        found = buffers.found[column]
        if found["gain"] <= majority:
            break
        size = 0
        if context.is_category[column]:
            size = scan_surrogates(context, buffers, scratch, at, range(column, column + 1, 1))
        found["gain"] = own["gain"] * (found["gain"] - majority) / minority
        _add_test(context, buffers, at, column, scratch.slots[:size])
        found["gain"] = 0
    for test in range(first, buffers.fill[0]["tests"] if node["saw_blank"] else first):
        keys = context.keys[buffers.tests[test]["column"]][start:stop]
        _send(buffers.tests[test], buffers.listed, keys, context.sides)
