"""What a test is worth to a two-way split whose branches stay as they are.

A row that only one branch gets right pulls towards it. A test is worth the pull of the rows that
it sends to branch 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.kernels.jit import helper
from cartstudio.tree.kernels.losses import Bench, draw
from cartstudio.tree.kernels.records import Ints, Record
from cartstudio.tree.kernels.row_sets import (
    BLANK_BIN,
    NONE,
    ONE,
    Board,
    Words,
    count_bits,
    lowest_bit,
)

EVEN = 4  # the strength of both sides, unless one is to be favoured
NEVER = -(1 << 30)  # the promise of a column that is not to be tried
_ROWS_SCREENED = 100


class Pulls(NamedTuple):
    rows: Words  # by (branch, word)
    strengths: Ints  # by branch
    binned: NDArray[np.int32]  # by (bin, column), estimated from the rows screened
    running: NDArray[np.int32]  # by column: the sum over its bins
    highest: NDArray[np.int32]  # of that sum on the way
    lowest: NDArray[np.int32]
    promise: NDArray[np.int32]


@helper
def measure(state: Record, bench: Bench, pulls: Pulls, at: int) -> None:
    """Find the rows that pull at a split."""
    first, rows = bench.knots[at]["first_child"], bench.reached[at]
    for side in range(2):
        own, other, only = (
            bench.right[first + side],
            bench.right[first + 1 - side],
            pulls.rows[side],
        )
        for word in range(len(rows)):
            only[word] = rows[word] & own[word] & ~other[word]
        pulls.strengths[side] = EVEN
    state["effort"] += 3 * len(rows)


@helper
def weigh(board: Board, pulls: Pulls, rows: Words) -> tuple[int, int]:
    """How hard these rows pull to each branch."""
    left, right, weights, to_left, to_right = pulls.rows[0], pulls.rows[1], board.weights, 0, 0
    for word in range(len(rows)):
        weight = int(weights[word])
        to_left += weight * count_bits(left[word] & rows[word])
        to_right += weight * count_bits(right[word] & rows[word])
    return to_left * pulls.strengths[0], to_right * pulls.strengths[1]


@helper
def worth_of(state: Record, board: Board, pulls: Pulls, rows: Words) -> int:
    state["effort"] += 2 * len(rows) + 20
    to_left, to_right = weigh(board, pulls, rows)
    return to_left - to_right


@helper
def _add_to_bins(state: Record, board: Board, pulls: Pulls) -> None:
    """Draw some of the rows that pull, the heavier more often, and add up their pulls by bin."""
    binned, width, starts = pulls.binned.reshape(-1), len(board.blanks), board.group_starts
    for at in range(len(binned)):
        binned[at] = 0
    to_left, to_right = weigh(board, pulls, board.everyone)
    for group in range(len(starts) - 1):
        for side in range(2 if starts[group] < starts[group + 1] else 0):
            weight, rows = board.weights[starts[group]] * pulls.strengths[side], pulls.rows[side]
            bits = min(1 + 64 * _ROWS_SCREENED * weight // max(to_left + to_right, 1), 64)
            window = ~NONE >> np.uint64(64 - bits) << np.uint64(draw(state, 65 - bits))
            pull = np.int32((1 - 2 * side) * weight * 64 // bits)
            for word in range(starts[group], starts[group + 1]):
                drawn = rows[np.uint64(word)] & window
                while drawn:
                    bins = board.bins[np.uint64(64 * word + lowest_bit(drawn))]
                    for column in range(np.uint64(width)):
                        binned[np.uint64(bins[column]) * np.uint64(width) + column] += pull
                    drawn &= drawn - ONE
                    state["effort"] += 40 + 2 * width
    state["effort"] += 4 * len(board.everyone) + 30 * len(starts)


@helper
def screen(state: Record, board: Board, pulls: Pulls) -> None:
    """Guess what each column's best test is worth."""
    _add_to_bins(state, board, pulls)
    _, _, binned, running, highest, lowest, promise = pulls
    for column in range(len(promise)):
        running[column] = highest[column] = lowest[column] = promise[column] = 0
    for place in range(BLANK_BIN):
        by_column = binned[place]
        for column in range(len(promise)):
            total = running[column] = np.int32(running[column] + by_column[column])
            highest[column], lowest[column] = (
                max(highest[column], total),
                min(lowest[column], total),
            )
            promise[column] += max(by_column[column], np.int32(0))
    for column in range(len(promise)):
        if not board.is_category[column]:
            promise[column] = max(highest[column], running[column] - lowest[column])
        promise[column] += max(binned[BLANK_BIN, column], 0)
        if board.is_per_value[column] or board.bin_counts[column] == 0:
            promise[column] = NEVER
    state["effort"] += 70 * len(promise)
