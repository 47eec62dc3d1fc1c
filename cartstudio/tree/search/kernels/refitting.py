"""Giving a two-way split the test that suits the branches below it best."""

import numpy as np

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.c45.kernels.mutable_tree import list_branch
from cartstudio.tree.core.kernels.records import Ints, Record
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, row_of
from cartstudio.tree.search.kernels.losses import SearchTree, mark_branch, mark_right, settle
from cartstudio.tree.search.kernels.refit_targets import (
    NEVER,
    RefitTargets,
    measure,
    screen,
    worth_of,
)
from cartstudio.tree.search.kernels.row_sets import NONE, BitsetData, Word, bit, word_of

_COLUMNS_TRIED = 2
_ROUNDS = 3


@helper
def _best_edge(
    state: Record, bitsets: BitsetData, targets: RefitTargets, column: int
) -> tuple[int, int, int]:
    """(worth, an edge between bins, 1 if the rows below it take branch 0 or else -1)."""
    count = bitsets.bin_counts[column]
    below = bitsets.below[column]
    sign = 1 if targets.highest[column] >= targets.running[column] - targets.lowest[column] else -1
    edge = 1
    running = 0
    best = NEVER
    for place in range(count):
        running += sign * targets.binned[place, column]
        if running > best:
            edge = place + 1
            best = running
    best = sign * worth_of(state, bitsets, targets, below[edge])
    for stride in (2, 1):
        for other in (edge - stride, edge + stride):
            if 0 < other <= count:
                worth = sign * worth_of(state, bitsets, targets, below[other])
                if worth > best:
                    edge = other
                    best = worth
    if sign < 0:
        best += worth_of(state, bitsets, targets, below[count])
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
    strengths = targets.strengths
    best = 0
    cut = starts[edge]
    for way in (-1, 1):
        if edge + way > bitsets.bin_counts[column]:
            break
        first, last = starts[edge] - (way < 0), starts[edge + way] - (way > 0)
        if keys[first] >> RANK_SHIFT == keys[last] >> RANK_SHIFT:
            continue
        gain = 0
        for place in range(first, last, way):
            key = keys[np.uint64(place)]
            word = word_of(key)
            row = bit(row_of(key))
            pull = strengths[0] * (left[word] & row != 0) - strengths[1] * (right[word] & row != 0)
            gain += way * sign * bitsets.weights[word] * pull
            if gain > best and key >> RANK_SHIFT != keys[np.uint64(place + way)] >> RANK_SHIFT:
                best = gain
                cut = place + (way > 0)
        state["effort"] += 8 * abs(last - first)
    return best, cut


@helper
def _best_bins(
    state: Record, bitsets: BitsetData, targets: RefitTargets, column: int
) -> tuple[int, Word]:
    """(worth, the set of bins that pull to branch 0)."""
    worth = 0
    bins = NONE
    before = 0
    for place in range(bitsets.bin_counts[column]):
        after = worth_of(state, bitsets, targets, bitsets.below[column, place + 1])
        if after > before:
            worth = worth + after - before
            bins = bins | bit(place)
        before = after
    return worth, bins


@helper
def give_test(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    to_beat: int,
) -> bool:
    """Give a split the best test on the most promising columns, if it is worth more than that.

    Its rows must then be sent down again.
    """
    promise = targets.promise
    best = NEVER
    chosen = (0, 0, 0, NONE, 0)
    for _ in range(_COLUMNS_TRIED):
        column = 0
        edge = 0
        sign = 1
        bins = NONE
        blanks = 0
        for other in range(len(promise)):
            if promise[other] > promise[column]:
                column = other
        if promise[column] == NEVER:
            break
        promise[column] = NEVER
        if bitsets.is_category[column]:
            worth, bins = _best_bins(state, bitsets, targets, column)
        else:
            worth, edge, sign = _best_edge(state, bitsets, targets, column)
        if bitsets.bin_starts[column, bitsets.bin_counts[column]] < bitsets.keys.shape[1]:
            blanks = worth_of(state, bitsets, targets, bitsets.blanks[column])
        if worth + max(blanks, 0) > best:
            best = worth + max(blanks, 0)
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
    # A change in its rows or below it nearly always shows in a knot's total.
    is_settled = record["settled"] == record["total_loss"]
    if is_settled or record["branch_count"] == 0 or bitsets.is_per_value[record["column"]]:
        return False
    record["settled"] = record["total_loss"]
    measure(state, current, targets, at)
    screen(state, bitsets, targets)
    targets.promise[record["column"]] = -NEVER
    to_beat = worth_of(state, bitsets, targets, current.admitted[record["first_child"]])
    return give_test(state, bitsets, current, targets, at, to_beat)


@inlined
def mend(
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
                settle(state, bitsets, current, order[place])
                mark_branch(state, bitsets, current, order[place])
                has_changed = True
            else:
                mark_right(state, bitsets, current, order[place])
        if not has_changed:
            return
