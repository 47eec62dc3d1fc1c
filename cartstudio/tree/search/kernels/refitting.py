"""Giving a two-way split the test that suits the branches below it best.

This is the node step of tree alternating optimization (Carreira-Perpiñán and Tavallali, 2018).
"""

import numpy as np

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.core.kernels.records import Ints, Record
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, row_of
from cartstudio.tree.growing.kernels.mutable_tree import list_branch
from cartstudio.tree.search.kernels.refit_targets import (
    NEVER,
    RefitTargets,
    find_targets,
    score_of,
    screen,
)
from cartstudio.tree.search.kernels.row_sets import NONE, BitsetData, Word, bit, word_of
from cartstudio.tree.search.kernels.search_tree import (
    SearchTree,
    mark_branch,
    mark_correct,
    route_rows,
)

_COLUMNS_TRIED = 2
_ROUNDS = 3


@helper
def _best_edge(
    state: Record, bitsets: BitsetData, targets: RefitTargets, column: int
) -> tuple[int, int, int]:
    """(score, an edge between bins, 1 if the rows below it take branch 0 or else -1)."""
    count = bitsets.bin_counts[column]
    below = bitsets.below[column]
    sign = 1 if targets.highest[column] >= targets.running[column] - targets.lowest[column] else -1
    first = last = 1
    running = 0
    best = NEVER
    for place in range(count):
        running += sign * targets.binned[place, column]
        if running > best:
            first = last = place + 1
            best = running
        elif running == best and last == place:
            last += 1
    edge = (first + last) // 2  # the middle of a tie leaves the widest margin for new rows
    best = sign * score_of(state, bitsets, targets, below[edge])
    for stride in (2, 1):
        for other in (edge - stride, edge + stride):
            if 0 < other <= count:
                score = sign * score_of(state, bitsets, targets, below[other])
                if score > best:
                    edge = other
                    best = score
    if sign < 0:
        best += score_of(state, bitsets, targets, below[count])
    return best, edge, sign


@helper
def _best_cut(
    state: Record, bitsets: BitsetData, targets: RefitTargets, column: int, edge: int, sign: int
) -> tuple[int, int]:
    """Go row by row through the bins beside an edge. Return (what that gains, the best place)."""
    starts = bitsets.bin_starts[column]
    keys = bitsets.keys[column]
    left = targets.rows[0]
    right = targets.rows[1]
    best = 0
    cut = starts[edge]
    for way in (-1, 1):
        if edge + way > bitsets.bin_counts[column]:
            break
        first = starts[edge] - (way < 0)
        last = starts[edge + way] - (way > 0)
        if keys[first] >> RANK_SHIFT == keys[last] >> RANK_SHIFT:
            continue
        gain = 0
        for place in range(first, last, way):
            key = keys[np.uint64(place)]
            word = word_of(key)
            row = bit(row_of(key))
            side = int(left[word] & row != 0) - int(right[word] & row != 0)
            gain += way * sign * int(bitsets.weights[word]) * side
            if gain > best and key >> RANK_SHIFT != keys[np.uint64(place + way)] >> RANK_SHIFT:
                best = gain
                cut = place + (way > 0)
        state["effort"] += 8 * abs(last - first)
    return best, cut


@helper
def _best_bins(
    state: Record, bitsets: BitsetData, targets: RefitTargets, column: int
) -> tuple[int, Word]:
    """(score, the set of bins to send to branch 0)."""
    score = 0
    bins = NONE
    before = 0
    for place in range(bitsets.bin_counts[column]):
        after = score_of(state, bitsets, targets, bitsets.below[column, place + 1])
        if after > before:
            score = score + after - before
            bins = bins | bit(place)
        before = after
    return score, bins


@helper
def set_best_test(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    to_beat: int,
) -> bool:
    """Give a split the best test on the most promising columns, if it scores above `to_beat`.

    If so, the caller must call `route_rows`, as the children still hold the old test's rows.
    """
    estimates = targets.estimates
    best = NEVER
    chosen = (0, 0, 0, NONE, 0)
    for _ in range(_COLUMNS_TRIED):
        column = 0
        edge = 0
        sign = 1
        bins = NONE
        blanks = 0
        for other in range(len(estimates)):
            if estimates[other] > estimates[column]:
                column = other
        if estimates[column] == NEVER:
            break
        estimates[column] = NEVER
        if bitsets.is_category[column]:
            score, bins = _best_bins(state, bitsets, targets, column)
        else:
            score, edge, sign = _best_edge(state, bitsets, targets, column)
        if bitsets.bin_starts[column, bitsets.bin_counts[column]] < bitsets.keys.shape[1]:
            blanks = score_of(state, bitsets, targets, bitsets.blanks[column])
        if score + max(blanks, 0) > best:
            best = score + max(blanks, 0)
            chosen = (column, edge, sign, bins, blanks)
    column, edge, sign, bins, blanks = chosen
    gain, cut = _best_cut(state, bitsets, targets, column, edge, sign) if edge else (0, 0)
    if best + gain <= to_beat:
        return False
    state["serial"] += 1
    nodes = current.nodes
    record = current.nodes[at]
    record["column"] = column
    record["cut"] = cut
    record["bins"] = bins
    record["serial"] = state["serial"]
    record["blank_branch"] = (blanks <= 0) != (sign < 0)
    if sign < 0:
        first = record["first_child"]
        nodes[-1] = nodes[first]
        nodes[first] = nodes[first + 1]
        nodes[first + 1] = nodes[-1]
    return True


@inlined
def _refit(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets, at: int
) -> bool:
    record = current.nodes[at]
    # A change in its rows or below it nearly always shows in a node's total.
    is_settled = record["loss_at_refit"] == record["total_loss"]
    if is_settled or record["branch_count"] == 0 or bitsets.is_per_value[record["column"]]:
        return False
    record["loss_at_refit"] = record["total_loss"]
    find_targets(state, current, targets, at)
    screen(state, bitsets, targets)
    targets.estimates[record["column"]] = -NEVER  # its own column is always tried
    to_beat = score_of(state, bitsets, targets, current.admitted[record["first_child"]])
    return set_best_test(state, bitsets, current, targets, at, to_beat)


@inlined
def refit_branch(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    order: Ints,
    top: int,
) -> None:
    """Refit the splits of a branch from the bottom up, a few times if they keep changing."""
    for _ in range(_ROUNDS):
        has_changed = False
        for place in range(list_branch(current.nodes, top, order) - 1, -1, -1):
            if _refit(state, bitsets, current, targets, order[place]):
                route_rows(state, bitsets, current, order[place])
                mark_branch(state, bitsets, current, order[place])
                has_changed = True
            else:
                mark_correct(state, bitsets, current, order[place])
        if not has_changed:
            return
