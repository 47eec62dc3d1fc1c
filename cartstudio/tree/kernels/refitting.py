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
from cartstudio.tree.kernels.keys import CLASS_MASK, RANK_SHIFT, count_valued, row_of
from cartstudio.tree.kernels.losses import Losses, draw, settle
from cartstudio.tree.kernels.records import Flags, Floats, Ints, Record, Records

BINS = 32  # the last is for blanks
_ROWS_SCREENED = 600
_COLUMNS_TRIED = 2  # besides the split's own


class Columns(NamedTuple):
    keys: Ints  # by (column, place), sorted
    is_category: Flags
    bins: NDArray[np.uint8]  # by (row, column)
    pulls: Floats  # by row; 0 outside the split that is being refitted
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
def _pull_of(keys: Ints, pulls: Floats) -> float:
    pull = 0.0
    for key in keys:
        pull += pulls[np.uint64(row_of(key))]
    return pull


@helper
def _best_threshold(keys: Ints, pulls: Floats, may_take_all: bool) -> tuple[float, float, bool]:
    """(worth, the last rank on the low side, whether the high side goes left)."""
    running, highest, lowest, high_at, low_at = 0.0, -math.inf, math.inf, 0, 0
    for at in range(len(keys) - 1):
        running += pulls[np.uint64(row_of(keys[at]))]
        is_gap = keys[at] >> RANK_SHIFT != keys[at + 1] >> RANK_SHIFT
        if is_gap & ((running > highest) | (running < lowest)):
            if running > highest:
                highest, high_at = running, at
            if running < lowest:
                lowest, low_at = running, at
    running += pulls[row_of(keys[len(keys) - 1])]
    if may_take_all and max(running, 0.0) > max(highest, running - lowest):
        return max(running, 0.0), math.inf, running < 0
    if running - lowest > highest:
        return running - lowest, float(keys[low_at] >> RANK_SHIFT), True
    return highest, float(keys[high_at] >> RANK_SHIFT), False


@helper
def _best_values(keys: Ints, pulls: Floats, listed: Records) -> tuple[float, int]:
    """List the side of each category that pulls at all. Return (worth, how many they are)."""
    worth, pull, size = 0.0, 0.0, 0
    for at in range(len(keys)):
        pull += pulls[np.uint64(row_of(keys[at]))]
        if at + 1 == len(keys) or keys[at] >> RANK_SHIFT != keys[at + 1] >> RANK_SHIFT:
            listed[size]["code"], listed[size]["branch"] = keys[at] >> RANK_SHIFT, pull < 0
            worth, size, pull = worth + max(pull, 0.0), size + (pull != 0), 0.0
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
        promise[column], keys = -math.inf, columns.keys[column]
        valued, threshold, flips, size = count_valued(keys), math.inf, False, 0
        if valued == 0:
            continue
        if columns.is_category[column]:
            worth, size = _best_values(keys[:valued], pulls, draft.listed[state["listed"] :])
        else:
            worth, threshold, flips = _best_threshold(keys[:valued], pulls, not state["surrogates"])
        blanks = _pull_of(keys[valued:], pulls)
        state["effort"] += len(keys) * 3 // 2
        if worth + max(blanks, 0.0) > to_beat:
            to_beat, is_better, swaps = worth + max(blanks, 0.0), True, flips
            test["column"], test["threshold"], test["flipped"] = column, threshold, False
            test["first_value"], test["value_count"] = state["listed"], size
            state["listed"] += size
            knot["blank_branch"] = (blanks < 0) != flips
    for key in rows:
        pulls[np.uint64(row_of(key))] = 0.0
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
