"""Moving a threshold to a rounder number, where the rows cannot tell the difference.

The grower sees only ranks. So a round cut is one whole number, which holds the rank of the last
value at or below it and, in the lowest bits, its length: the lower, the rounder it is.
"""

import numpy as np

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers, counts_only, keys_of
from cartstudio.tree.growing.kernels.histograms import tabulate_histogram
from cartstudio.tree.growing.kernels.keys import (
    BLANK,
    RANK_SHIFT,
    add_rows,
    count_up_to,
    count_valued,
    row_of,
)
from cartstudio.tree.growing.kernels.scoring import (
    Criterion,
    Scratch,
    gain_by_chance,
    greatest_gain,
    purity,
    tie_margin,
)

_LENGTH_BITS = 3
_LENGTH_MASK = (1 << _LENGTH_BITS) - 1
MOST_LOST = 0.01  # This is a share of the split's gain.
_CANNOT_TELL = 7.35  # This is the 95% point of a threshold's likelihood ratio (Hansen, 2000).


@kernel
def rank_cuts(values: Floats, keys: Ints, numbers: Floats, lengths: Ints, cuts: Ints) -> int:
    """Fill `cuts` with the roundest of the sorted `numbers` in each gap, and return how many."""
    valued = count_valued(keys)
    count = below = 0
    for at in range(len(numbers)):
        number = numbers[at]
        high = valued if below < valued and values[row_of(keys[below])] <= number else below
        while below < high:
            middle = (below + high) >> 1
            if values[row_of(keys[middle])] > number:
                high = middle
            else:
                below = middle + 1
        if below == 0 or below == valued:
            continue
        if values[row_of(keys[below - 1])] == number and np.float32(number) != number:
            continue  # See `rounding.threshold_between`.
        cut = keys[below - 1] >> RANK_SHIFT << _LENGTH_BITS | lengths[at]
        if count and cuts[count - 1] >> _LENGTH_BITS == cut >> _LENGTH_BITS:
            cuts[count - 1] = min(cuts[count - 1], cut)
        else:
            cuts[count] = cut
            count += 1
    return count


@helper
def round_off(
    context: GrowContext,
    criterion: Criterion,
    buffers: TreeBuffers,
    scratch: Scratch,
    at: int,
    column: int,
) -> None:
    """Replace the column's best threshold with the roundest that gains nearly as much."""
    cuts = context.round_cuts[context.first_round_cut[column] : context.first_round_cut[column + 1]]
    keys = keys_of(context, buffers, at, column)
    if len(cuts) == 0 or len(keys) < 2 * context.least_leaf:
        return
    found = buffers.found[column]
    totals = buffers.totals[at]
    left = scratch.left
    right = scratch.right
    slots = scratch.slots
    place = context.code_place[column]
    # The parts are the slots of a coded column, or else the keys. Blanks come last.
    parts = len(keys)
    valued = count_valued(keys)
    if place >= 0:
        histogram = buffers.histograms[buffers.spans[at]["histogram"]]
        first = context.first_bins[place]
        last = context.first_bins[place + 1]
        parts = tabulate_histogram(histogram, first, last, counts_only(context), scratch)
        valued = parts - (slots[parts - 1]["code"] == BLANK)
    if found["above"] == BLANK if place >= 0 else found["cut"] == valued:
        return  # The split only sets the blanks apart.

    for k in range(len(left)):
        left[k] = 0
    blanks = _add_parts(criterion, keys, scratch, place >= 0, valued, parts)
    placed = scratch.placed
    for k in range(len(left)):
        placed[k] = totals[k] - left[k] * context.surrogates
        left[k] *= found["blank_branch"] == 0
    rows = len(keys) - blanks * context.surrogates
    low = blanks * (found["blank_branch"] == 0)
    whole = purity(criterion, placed)
    # What luck can do depends on the impurity that the split leaves, so a perfect one stays put.
    luck = gain_by_chance(criterion, totals) * (
        1 - found["gain"] / greatest_gain(criterion, totals)
    )
    bar = found["gain"] - min(MOST_LOST * found["gain"], _CANNOT_TELL * luck)
    bar -= tie_margin(bar, len(keys))
    shortest = _LENGTH_MASK
    done = 0
    for cut in cuts:
        if cut & _LENGTH_MASK > shortest:
            continue
        start = done
        if place < 0:
            done += count_up_to(keys[done:valued], cut >> _LENGTH_BITS)
        while place >= 0 and done < valued and slots[done]["code"] <= cut >> _LENGTH_BITS:
            done += 1
        if done == valued:
            break
        low += _add_parts(criterion, keys, scratch, place >= 0, start, done)
        if done == 0 or min(low, rows - low) < criterion.min_leaf:
            continue
        for k in range(len(left)):
            right[k] = placed[k] - left[k]
        gain = purity(criterion, left) + purity(criterion, right) - whole
        is_better = gain > found["gain"] + tie_margin(gain, len(keys))
        if gain > bar and (cut & _LENGTH_MASK < shortest or is_better):
            shortest = cut & _LENGTH_MASK
            found["gain"] = gain
            found["cut"] = done
            if place >= 0:
                found["below"] = slots[done - 1]["code"]
                found["above"] = slots[done]["code"]


@helper
def _add_parts(
    criterion: Criterion, keys: Ints, scratch: Scratch, is_coded: bool, start: int, stop: int
) -> int:
    """Add a run of slots, or of keys, to the left side. Return how many rows they hold."""
    if not is_coded:
        add_rows(criterion.row_weights, criterion.residuals, scratch.left, keys[start:stop])
        return stop - start
    rows = 0
    for slot in range(start, stop):
        rows += scratch.slots[slot]["rows"]
        for k in range(len(scratch.left)):
            scratch.left[k] += scratch.table[slot, k]
    return rows
