"""Giving a two-way split the test that suits the branches below it best."""

import numpy as np

from cartstudio.tree.kernels.drafts import list_branch
from cartstudio.tree.kernels.jit import helper, inlined
from cartstudio.tree.kernels.keys import RANK_SHIFT, row_of
from cartstudio.tree.kernels.losses import Bench, mark_branch, mark_right, settle
from cartstudio.tree.kernels.pulls import NEVER, Pulls, measure, screen, worth_of
from cartstudio.tree.kernels.records import Ints, Record
from cartstudio.tree.kernels.row_sets import NONE, Board, Word, bit, word_of

_COLUMNS_TRIED = 2
_ROUNDS = 3


@helper
def _best_edge(state: Record, board: Board, pulls: Pulls, column: int) -> tuple[int, int, int]:
    """(worth, an edge between bins, 1 if the rows below it take branch 0 or else -1)."""
    count, below = board.bin_counts[column], board.below[column]
    sign = 1 if pulls.highest[column] >= pulls.running[column] - pulls.lowest[column] else -1
    edge, running, best = 1, 0, NEVER
    for place in range(count):
        running += sign * pulls.binned[place, column]
        if running > best:
            edge, best = place + 1, running
    best = sign * worth_of(state, board, pulls, below[edge])
    for stride in (2, 1):
        for other in (edge - stride, edge + stride):
            if 0 < other <= count:
                worth = sign * worth_of(state, board, pulls, below[other])
                if worth > best:
                    edge, best = other, worth
    if sign < 0:
        best += worth_of(state, board, pulls, below[count])
    return best, edge, sign


@helper
def _best_cut(
    state: Record, board: Board, pulls: Pulls, column: int, edge: int, sign: int
) -> tuple[int, int]:
    """Go row by row through the bins beside an edge. Return (what that gains, the best place)."""
    starts, keys = board.bin_starts[column], board.keys[column]
    left, right, strengths = pulls.rows[0], pulls.rows[1], pulls.strengths
    best, cut = 0, starts[edge]
    for way in (-1, 1):
        if edge + way > board.bin_counts[column]:
            break
        first, last = starts[edge] - (way < 0), starts[edge + way] - (way > 0)
        if keys[first] >> RANK_SHIFT == keys[last] >> RANK_SHIFT:
            continue
        gain = 0
        for place in range(first, last, way):
            key = keys[np.uint64(place)]
            word, row = word_of(key), bit(row_of(key))
            pull = strengths[0] * (left[word] & row != 0) - strengths[1] * (right[word] & row != 0)
            gain += way * sign * board.weights[word] * pull
            if gain > best and key >> RANK_SHIFT != keys[np.uint64(place + way)] >> RANK_SHIFT:
                best, cut = gain, place + (way > 0)
        state["effort"] += 8 * abs(last - first)
    return best, cut


@helper
def _best_bins(state: Record, board: Board, pulls: Pulls, column: int) -> tuple[int, Word]:
    """(worth, the set of bins that pull to branch 0)."""
    worth, bins, before = 0, NONE, 0
    for place in range(board.bin_counts[column]):
        after = worth_of(state, board, pulls, board.below[column, place + 1])
        if after > before:
            worth, bins = worth + after - before, bins | bit(place)
        before = after
    return worth, bins


@helper
def give_test(
    state: Record, board: Board, bench: Bench, pulls: Pulls, at: int, to_beat: int
) -> bool:
    """Give a split the best test on the most promising columns, if it is worth more than that.

    Its rows must then be sent down again.
    """
    promise, best, chosen = pulls.promise, NEVER, (0, 0, 0, NONE, 0)
    for _ in range(_COLUMNS_TRIED):
        column, edge, sign, bins, blanks = 0, 0, 1, NONE, 0
        for other in range(len(promise)):
            if promise[other] > promise[column]:
                column = other
        if promise[column] == NEVER:
            break
        promise[column] = NEVER
        if board.is_category[column]:
            worth, bins = _best_bins(state, board, pulls, column)
        else:
            worth, edge, sign = _best_edge(state, board, pulls, column)
        if board.bin_starts[column, board.bin_counts[column]] < board.keys.shape[1]:
            blanks = worth_of(state, board, pulls, board.blanks[column])
        if worth + max(blanks, 0) > best:
            best, chosen = worth + max(blanks, 0), (column, edge, sign, bins, blanks)
    column, edge, sign, bins, blanks = chosen
    gain, cut = _best_cut(state, board, pulls, column, edge, sign) if edge else (0, 0)
    if best + gain <= to_beat:
        return False
    state["serial"] += 1
    knots, knot = bench.knots, bench.knots[at]
    knot["column"], knot["cut"], knot["bins"], knot["serial"] = column, cut, bins, state["serial"]
    knot["blank_branch"] = (blanks <= 0) != (sign < 0)
    if sign < 0:
        first = knot["first_child"]
        knots[-1] = knots[first]
        knots[first] = knots[first + 1]
        knots[first + 1] = knots[-1]
    return True


@inlined
def _refit(state: Record, board: Board, bench: Bench, pulls: Pulls, at: int) -> bool:
    knot = bench.knots[at]
    # A change in its rows or below it nearly always shows in a knot's total.
    is_settled = knot["settled"] == knot["total_loss"]
    if is_settled or knot["branch_count"] == 0 or board.is_per_value[knot["column"]]:
        return False
    knot["settled"] = knot["total_loss"]
    measure(state, bench, pulls, at)
    screen(state, board, pulls)
    pulls.promise[knot["column"]] = -NEVER
    to_beat = worth_of(state, board, pulls, bench.admitted[knot["first_child"]])
    return give_test(state, board, bench, pulls, at, to_beat)


@inlined
def mend(state: Record, board: Board, bench: Bench, pulls: Pulls, order: Ints, top: int) -> None:
    """Refit the splits of a branch from the bottom up, a few times if they keep changing."""
    for _ in range(_ROUNDS):
        has_changed = False
        for place in range(list_branch(bench.knots, top, order) - 1, -1, -1):
            if _refit(state, board, bench, pulls, order[place]):
                settle(state, board, bench, order[place])
                mark_branch(state, board, bench, order[place])
                has_changed = True
            else:
                mark_right(state, board, bench, order[place])
        if not has_changed:
            return
