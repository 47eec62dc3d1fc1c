"""How C4.5 chooses a split: by gain ratio, among the columns of at least average gain.

Gain ratio = information gain / split information (Quinlan, 1993). A number's gain is first reduced
by log2(possible thresholds) / rows (Quinlan, 1996, "Improved use of continuous attributes").
"""

import math
from typing import NamedTuple

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Record, Records
from cartstudio.tree.growing.kernels.buffers import MOST_BRANCHES, GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.keys import (
    BLANK,
    RANK_SHIFT,
    count_valued,
    is_constant,
)
from cartstudio.tree.growing.kernels.scoring import Criterion, Scratch, add_up, purity
from cartstudio.tree.growing.kernels.stages import stepper
from cartstudio.tree.growing.kernels.subsets import tabulate
from cartstudio.tree.growing.kernels.thresholds import best_threshold

SAME = 1e-6  # J48 takes figures closer than this for equal
TOO_CLOSE = 1e-5  # J48 puts no threshold between values this close
_BELOW_AVERAGE = 1e-3  # bits by which a gain may fall short of the average
_SHARE_NEEDED_ON_A_SIDE = 0.1  # of the rows per class
_MOST_NEEDED_ON_A_SIDE = 25


class GainRatio(NamedTuple):
    criterion: Criterion  # entropy; `min_leaf` rows are needed in two branches
    value_counts: Ints  # by column: how many categories it has
    averaged: Flags  # by column: whether its gain counts towards the average
    has_close_values: Flags  # by column: whether some are too close to be separated
    value_of_rank: Floats  # by (column, rank); filled for those columns only


@helper
def _entropy_term(part: int, rows: int) -> float:
    """-p ln p: one branch's term of the split information, in nats."""
    return -part / rows * math.log(part / rows) if part else 0.0


@helper
def _score_values(
    criterion: Criterion, keys: Ints, rows: int, scratch: Scratch, found: Record
) -> float:
    """Fill in the gain of a branch for each value, and return the split information."""
    size = tabulate(keys, criterion.row_weights, scratch, None)
    whole = scratch.left
    for k in range(len(whole)):
        whole[k] = 0
    apart = 0.0
    information = _entropy_term(rows - len(keys), rows)
    large = 0
    for slot in range(size):
        for k in range(len(whole)):
            whole[k] += scratch.table[slot, k]
        apart += purity(criterion, scratch.table[slot])
        information += _entropy_term(scratch.slots[slot]["rows"], rows)
        large += scratch.slots[slot]["rows"] >= criterion.min_leaf
    if large >= 2:
        found["gain"] = apart - purity(criterion, whole)
    return information


@helper
def _merge_close(keys: Ints, valued: int, value_of_rank: Floats, merged: Ints) -> None:
    """Copy the keys, giving neighbours that are too close one rank."""
    rank = 0
    previous = -math.inf
    for at in range(valued):
        value = value_of_rank[keys[at] >> RANK_SHIFT]
        rank = rank + (previous + TOO_CLOSE < value)
        previous = value
        merged[at] = rank << RANK_SHIFT | keys[at] & ((1 << RANK_SHIFT) - 1)
    for at in range(valued, len(keys)):
        merged[at] = keys[at]


@helper
def _allowed_cuts(keys: Ints, least: int) -> int:
    inner = keys[least - 1 : max(len(keys) - least + 1, 0)]
    cuts = 0
    for at in range(len(inner) - 1):
        cuts += inner[at] >> RANK_SHIFT != inner[at + 1] >> RANK_SHIFT
    return cuts


@helper
def scan_ratios(
    context: GrowContext,
    gain_ratio: GainRatio,
    buffers: TreeBuffers,
    scratch: Scratch,
    at: int,
    columns: range,
) -> int:
    """As `choosing.scan`. A category's slots list all its values, present in the node or not."""
    start = buffers.spans[at]["start"]
    stop = buffers.spans[at]["stop"]
    usual = gain_ratio.criterion
    counts = buffers.totals[at]
    rows = stop - start
    size = 0
    row_weight = add_up(usual, counts)[1] / rows
    for column in columns:
        keys = context.keys[column][start:stop]
        found = buffers.found[column]
        found["gain"] = -math.inf
        found["cut"] = found["discount"] = 0
        found["blank_branch"] = -1
        found["flipped"] = False
        found["averaged"] = gain_ratio.averaged[column]
        size = gain_ratio.value_counts[column]
        if is_constant(keys) or size >= MOST_BRANCHES:
            continue
        valued = count_valued(keys)
        penalty = 0.0
        placed = valued if context.surrogates else rows
        if context.is_category[column]:
            information = _score_values(usual, keys[:placed], rows, scratch, found)
            if keys[placed - 1] >> RANK_SHIFT == BLANK:
                found["blank_branch"] = size
            for code in range(size if len(columns) == 1 else 0):
                scratch.slots[code]["code"] = scratch.slots[code]["branch"] = code
        else:
            if gain_ratio.has_close_values[column]:
                _merge_close(keys, valued, gain_ratio.value_of_rank[column], scratch.spare)
                keys = scratch.spare[:rows]
            least = math.ceil(_SHARE_NEEDED_ON_A_SIDE * valued / len(counts) - SAME)
            least = max(min(least, _MOST_NEEDED_ON_A_SIDE), usual.min_leaf)
            penalty = math.log(max(_allowed_cuts(keys[:valued], least), 1)) * row_weight
            least_gain = penalty + SAME * math.log(2) * rows * row_weight
            criterion = Criterion(
                True,
                usual.unweighted,
                least,
                usual.most_in_full,
                usual.weights,
                usual.n_log_n,
                usual.row_weights,
                usual.residuals,
                0.0,
            )
            left = scratch.left
            right = scratch.right
            best_threshold(
                criterion, keys, counts, not context.surrogates, least_gain, left, right, found
            )
            low = found["cut"]
            if found["blank_branch"] == 0:
                low += rows - valued
            information = _entropy_term(low, rows) + _entropy_term(placed - low, rows)
            information += _entropy_term(rows - placed, rows)
        nats = (found["gain"] - penalty) / (rows * row_weight)
        found["merit"] = nats / math.log(2)
        found["ratio"] = nats / information
    return size


@helper
def best_ratio(found: Records, rows: int) -> int:
    """The earliest column with the highest ratio, or -1."""
    total = 0.0
    count = 0
    for column in range(len(found)):
        if found[column]["gain"] > -math.inf and found[column]["averaged"]:
            total = total + found[column]["merit"]
            count = count + 1
    best = -1
    highest = 0.0
    for column in range(len(found) if count else 0):
        split = found[column]
        is_strong = split["gain"] > -math.inf and split["merit"] >= total / count - _BELOW_AVERAGE
        if is_strong and split["ratio"] > highest + SAME:
            best = column
            highest = split["ratio"]
    return best


advance = stepper("c45_advance", scan_ratios, best_ratio, surrogates=False)
advance_with_surrogates = stepper("c45_surrogates", scan_ratios, best_ratio, surrogates=True)
