"""The best test for a two-way split whose branches stay as they are.

Each row then pulls to the side on which it loses less, and a test is worth the pull that it
sends to the left.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.kernels.drafts import Draft, Flow, list_branch, try_elsewhere
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.keys import CLASS_MASK, row_of
from cartstudio.tree.kernels.losses import Losses, draw, settle
from cartstudio.tree.kernels.records import Flags, Floats, Ints, Record, Records

BINS = 32  # the last is for blanks
_ROWS_SCREENED = 600
_COLUMNS_TRIED = 2  # besides the split's own


class Columns(NamedTuple):
    is_category: Flags
    bins: NDArray[np.uint8]  # by (row, column)
    pulls: Floats  # by row
    by_value: Floats  # pulls by value in one column; left at 0
    binned: Floats  # pulls by (column, bin)
    promise: Floats  # by column
    order: Ints  # room for a list of knots


@helper
def _measure_pulls(
    state: Record, draft: Draft, flow: Flow, trial: Flow, losses: Losses, pulls: Floats, at: int
) -> tuple[float, float]:
    """Return what the present test is worth, and the sum of the pulls' sizes."""
    worth = strength = 0.0
    for side in range(2):
        child = draft.knots[at]["first_child"] + side
        count, steps = try_elsewhere(draft, flow, trial, at, child)
        state["effort"] += 3 * steps
        for leaf in trial.queue[:count]:
            if draft.knots[leaf]["branch_count"] == 0:
                prices = losses.prices[leaf]
                for key in trial.keys[trial.spans[leaf]["start"] : trial.spans[leaf]["stop"]]:
                    row = np.uint64(row_of(key))
                    more = prices[np.uint64(key & CLASS_MASK)] - losses.of_row[row]
                    pulls[row] = more * (2 * side - 1)
                    worth, strength = worth + more * side, strength + abs(more)
    return worth, strength


@helper
def _screen(state: Record, columns: Columns, rows: Ints, strength: float) -> None:
    """Guess each column's promise from coarse bins, and some of the rows that pull hardest."""
    binned, width = columns.binned, len(columns.binned)
    for column in range(width):
        for place in range(BINS):
            binned[column, place] = 0.0
    # Every `step` of pull draws one row, so a row's chance is in proportion to its pull.
    step = max(strength / min(_ROWS_SCREENED, 2 * len(rows)), 1e-12)
    owed, drawn = step * draw(state, 100) / 100, 0
    for key in rows:
        pull = columns.pulls[row_of(key)]
        if abs(pull) < step:
            owed += abs(pull)
            if owed < step:
                continue
            owed, pull = owed - step, math.copysign(step, pull)
        bins, drawn = columns.bins[row_of(key)], drawn + 1
        for column in range(width):
            binned[np.uint64(column), bins[np.uint64(column)]] += pull
    for column in range(width):
        blanks = binned[column, BINS - 1]
        running = highest = lowest = apart = 0.0
        for place in range(BINS - 1):
            running += binned[column, place]
            highest, lowest = max(highest, running), min(lowest, running)
            apart += max(binned[column, place], 0.0)
        worth = max(highest, running - lowest)
        if columns.is_category[column]:
            worth = -math.inf if state["per_value"] else apart
        columns.promise[column] = worth + max(blanks, 0.0)
    state["effort"] += width * (drawn // 2 + 2 * BINS) + 3 * len(rows)


@helper
def _pull_by_value(
    rows: Ints, values: Floats, pulls: Floats, by_value: Floats
) -> tuple[int, int, float]:
    """Add up the pulls of each value. Return the range of the values met, and the blanks' pull."""
    low, high, blanks = len(by_value), -1, 0.0
    for key in rows:
        row = np.uint64(row_of(key))
        if math.isnan(values[row]):
            blanks += pulls[row]
        else:
            value = int(values[row])
            by_value[np.uint64(value)] += pulls[row]
            low, high = min(low, value), max(high, value)
    return low, high + 1, blanks


@helper
def _best_threshold(by_value: Floats, may_take_all: bool) -> tuple[float, float, bool]:
    """(worth, the last place on the low side, whether the high side goes left)."""
    running, highest, lowest, high_at, low_at = 0.0, -math.inf, math.inf, 0, 0
    for at in range(len(by_value) - 1):
        running += by_value[at]
        if running > highest:
            highest, high_at = running, at
        if running < lowest:
            lowest, low_at = running, at
    running += by_value[len(by_value) - 1]
    if may_take_all and max(running, 0.0) > max(highest, running - lowest):
        return max(running, 0.0), math.inf, running < 0
    if running - lowest > highest:
        return running - lowest, float(low_at), True
    return highest, float(high_at), False


@helper
def _best_values(by_value: Floats, first_code: int, listed: Records) -> tuple[float, int]:
    """List the side of each category that pulls at all. Return (worth, how many they are)."""
    worth, size = 0.0, 0
    for at in range(len(by_value)):
        if by_value[at]:
            listed[size]["code"], listed[size]["branch"] = first_code + at, by_value[at] < 0
            worth, size = worth + max(by_value[at], 0.0), size + 1
    return worth if size else -math.inf, size


@helper
def _refit(
    state: Record, draft: Draft, flow: Flow, trial: Flow, losses: Losses, columns: Columns, at: int
) -> bool:
    """Give a split a better test, if one is found. Its rows must then be sent down again."""
    knot, pulls, promise = draft.knots[at], columns.pulls, columns.promise
    rows = flow.keys[flow.spans[at]["start"] : flow.spans[at]["stop"]]
    to_beat, strength = _measure_pulls(state, draft, flow, trial, losses, pulls, at)
    _screen(state, columns, rows, strength)
    to_beat += state["margin"]
    own = draft.tests[knot["first_test"]]["column"]
    if promise[own] > -math.inf:
        promise[own] = math.inf
    test, is_better, swaps = draft.tests[state["tests"]], False, False
    for _ in range(1 + _COLUMNS_TRIED):
        column = 0
        for other in range(len(promise)):
            if promise[other] > promise[column]:
                column = other
        if promise[column] == -math.inf:
            break
        promise[column], threshold, flips, size = -math.inf, math.inf, False, 0
        low, high, blanks = _pull_by_value(rows, draft.values[column], pulls, columns.by_value)
        if high <= low:
            continue
        by_value = columns.by_value[low:high]
        if columns.is_category[column]:
            worth, size = _best_values(by_value, low, draft.listed[state["listed"] :])
        else:
            worth, threshold, flips = _best_threshold(by_value, not state["surrogates"])
        for value in range(len(by_value)):
            by_value[value] = 0.0
        state["effort"] += 2 * len(rows) + len(by_value)
        if worth + max(blanks, 0.0) > to_beat:
            to_beat, is_better, swaps = worth + max(blanks, 0.0), True, flips
            test["column"], test["threshold"], test["flipped"] = column, low + threshold, False
            test["first_value"], test["value_count"] = state["listed"], size
            state["listed"] += size
            knot["blank_branch"] = (blanks < 0) != flips
    if is_better:
        knot["first_test"], knot["test_count"] = state["tests"], 1
        state["tests"] += 1
    else:
        knot["settled"] = knot["total"]
    if swaps:
        knots, left, spare = draft.knots, knot["first_child"], len(draft.knots) - 1
        knots[spare] = knots[left]
        knots[left] = knots[left + 1]
        knots[left + 1] = knots[spare]
    return is_better


@kernel
def refit_branch(
    state: Record, draft: Draft, flow: Flow, trial: Flow, losses: Losses, columns: Columns, top: int
) -> bool:
    """Refit the splits of a branch from the bottom up, and say whether any changed."""
    changed = False
    for place in range(list_branch(draft.knots, top, columns.order) - 1, -1, -1):
        at = columns.order[place]
        knot = draft.knots[at]
        # Any change in its rows or below it shows in a knot's total.
        if knot["branch_count"] != 2 or knot["settled"] == knot["total"]:
            continue
        if _refit(state, draft, flow, trial, losses, columns, at):
            settle(state, draft, flow, losses, at)
            changed = True
    return changed
