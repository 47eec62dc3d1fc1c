"""The score of a test at a two-way split whose branches stay as they are.

Only a row that just one branch classifies correctly matters: it is a target of that branch. So

    score = weight of branch 0's targets sent to branch 0 - weight of branch 1's sent there,

and the test with the highest score has the least loss.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.search.kernels.row_sets import (
    BLANK_BIN,
    NONE,
    ONE,
    BitsetData,
    Words,
    count_bits,
    lowest_bit,
)
from cartstudio.tree.search.kernels.search_tree import SearchTree, random_below

NEVER = -(1 << 30)  # the estimate for a column that is not to be tried
_ROWS_SCREENED = 100


class RefitTargets(NamedTuple):
    rows: Words  # by (branch, word): its targets
    binned: NDArray[np.int32]  # by (bin, column): the score, estimated from the rows screened
    running: NDArray[np.int32]  # by column: the sum over its bins
    highest: NDArray[np.int32]  # of that sum on the way
    lowest: NDArray[np.int32]
    estimates: NDArray[np.int32]  # by column: of its best test's score


@helper
def find_targets(state: Record, current: SearchTree, targets: RefitTargets, at: int) -> None:
    """Find the targets of a split's two branches."""
    first = current.nodes[at]["first_child"]
    rows = current.reached[at]
    for side in range(2):
        own = current.correct[first + side]
        other = current.correct[first + 1 - side]
        only = targets.rows[side]
        for word in range(len(rows)):
            only[word] = rows[word] & own[word] & ~other[word]
    state["effort"] += 3 * len(rows)


@helper
def _weigh(bitsets: BitsetData, targets: RefitTargets, rows: Words) -> tuple[int, int]:
    """The weight of each branch's targets among these rows."""
    left = targets.rows[0]
    right = targets.rows[1]
    weights = bitsets.weights
    to_left = 0
    to_right = 0
    for word in range(len(rows)):
        weight = int(weights[word])
        to_left += weight * count_bits(left[word] & rows[word])
        to_right += weight * count_bits(right[word] & rows[word])
    return to_left, to_right


@helper
def score_of(state: Record, bitsets: BitsetData, targets: RefitTargets, rows: Words) -> int:
    state["effort"] += 2 * len(rows) + 20
    to_left, to_right = _weigh(bitsets, targets, rows)
    return to_left - to_right


@helper
def _add_to_bins(state: Record, bitsets: BitsetData, targets: RefitTargets) -> None:
    """Sample the targets, the heavier more often, and add up their signed weights by bin."""
    binned = targets.binned.reshape(-1)
    width = len(bitsets.blanks)
    starts = bitsets.class_starts
    for at in range(len(binned)):
        binned[at] = 0
    to_left, to_right = _weigh(bitsets, targets, bitsets.all_rows)
    for k in range(len(starts) - 1):
        for side in range(2 if starts[k] < starts[k + 1] else 0):
            weight = bitsets.weights[starts[k]]
            rows = targets.rows[side]
            bits = min(1 + 64 * _ROWS_SCREENED * weight // max(to_left + to_right, 1), 64)
            window = ~NONE >> np.uint64(64 - bits) << np.uint64(random_below(state, 65 - bits))
            signed_weight = np.int32((1 - 2 * side) * weight * 64 // bits)
            for word in range(starts[k], starts[k + 1]):
                drawn = rows[np.uint64(word)] & window
                while drawn:
                    bins = bitsets.bins[np.uint64(64 * word + lowest_bit(drawn))]
                    for column in range(np.uint64(width)):
                        binned[np.uint64(bins[column]) * np.uint64(width) + column] += signed_weight
                    drawn &= drawn - ONE
                    state["effort"] += 40 + 2 * width
    state["effort"] += 4 * len(bitsets.all_rows) + 30 * len(starts)


@helper
def screen(state: Record, bitsets: BitsetData, targets: RefitTargets) -> None:
    """Estimate the score of each column's best test."""
    _add_to_bins(state, bitsets, targets)
    _, binned, running, highest, lowest, estimates = targets
    for column in range(len(estimates)):
        running[column] = highest[column] = lowest[column] = estimates[column] = 0
    for place in range(BLANK_BIN):
        by_column = binned[place]
        for column in range(len(estimates)):
            total = running[column] = np.int32(running[column] + by_column[column])
            highest[column] = max(highest[column], total)
            lowest[column] = min(lowest[column], total)
            estimates[column] += max(by_column[column], np.int32(0))
    for column in range(len(estimates)):
        if not bitsets.is_category[column]:
            estimates[column] = max(highest[column], running[column] - lowest[column])
        estimates[column] += max(binned[BLANK_BIN, column], 0)
        if bitsets.is_per_value[column] or bitsets.bin_counts[column] == 0:
            estimates[column] = NEVER
    state["effort"] += 70 * len(estimates)
