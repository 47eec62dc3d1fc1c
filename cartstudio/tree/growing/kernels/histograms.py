"""Columns of few values are counted by value, where others are sorted and partitioned.

A histogram is by (total, bin), with a bin for each value of each such column. Its totals are those
of `keys.add_row`, followed by the number of rows if these have weights.
"""

import math

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.compiling.prefetching import prefetch
from cartstudio.tree.core.kernels.records import Codes, Floats, Ints, Record, Totals
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.keys import BLANK, CLASS_MASK, row_of, weight_of
from cartstudio.tree.growing.kernels.scoring import Criterion, Scratch, purity, tie_margin

_ROWS_AHEAD = 24


@helper
def _count_rows(
    keys: Ints,
    codes: Codes,
    first_bins: Ints,
    row_weights: Floats | None,
    residuals: Floats | None,
    histogram: Totals,
    start: int,
    stop: int,
) -> None:
    """Add the rows to the bins of the coded columns from `start` to `stop`."""
    for done, key in enumerate(keys):
        ahead = row_of(keys[min(done + _ROWS_AHEAD, len(keys) - 1)])
        prefetch(codes, ahead * codes.shape[1] + start)
        prefetch(codes, ahead * codes.shape[1] + stop - 1)
        row = np.uint64(row_of(key))
        weight = weight_of(row_weights, key)
        own = np.uint64(key & CLASS_MASK)
        for place in range(np.uint64(start), np.uint64(stop)):
            at = np.uint64(first_bins[place] + codes[row, place])
            histogram[own, at] += weight
            if residuals is not None:
                histogram[1, at] += weight * residuals[row]
            if row_weights is not None:
                histogram[np.uint64(len(histogram) - 1), at] += 1


@helper
def fill_histogram(
    context: GrowContext, buffers: TreeBuffers, scratch: Scratch, at: int, share: int, shares: int
) -> None:
    """Count the node's rows in one share of the coded columns.

    If its sibling waits with their parent's histogram, subtracting makes that the sibling's own.
    """
    span = buffers.spans[at]
    first_bins = context.first_bins
    start = (len(first_bins) - 1) * share // shares
    stop = (len(first_bins) - 1) * (share + 1) // shares
    keys = context.keys[-1][span["start"] : span["stop"]]
    counted = scratch.histogram  # as threads that wrote to one cache line would wait on each other
    _count_rows(
        keys,
        context.codes_by_row,
        first_bins,
        context.row_weights,
        context.residuals,
        counted,
        start,
        stop,
    )
    bins = slice(first_bins[start], first_bins[stop])
    for k in range(len(counted)):
        new = counted[k][bins]
        if span["has_histogram"]:
            siblings = buffers.histograms[span["histogram"] - 1, k][bins]
            for each in range(len(new)):
                siblings[each] -= new[each]
        own = buffers.histograms[span["histogram"], k][bins]
        for each in range(len(new)):
            own[each] = new[each]
            new[each] = 0


@helper
def tabulate_histogram(
    histogram: Totals, start: int, stop: int, counts_classes: bool, scratch: Scratch
) -> int:
    """As `subsets.tabulate`, from a column's bins."""
    table = scratch.table
    classes = table.shape[1]
    rows_at = np.uint64(len(histogram) - 1 if len(histogram) > classes else 0)
    size = np.uint64(0)
    for at in range(np.uint64(start), np.uint64(stop)):
        rows = 0 * histogram[0, at]
        for k in range(np.uint64(classes)):
            table[size, k] = histogram[k, at]
            rows += histogram[k, at]
        rows = rows if counts_classes else histogram[rows_at, at]
        slot = scratch.slots[size]
        slot["code"] = np.int64(at) - start if at < stop - 1 else BLANK
        slot["rows"] = rows
        slot["branch"] = size
        size += np.uint64(rows > 0)
    return int(np.int64(size))


@helper
def best_tabulated_threshold(
    criterion: Criterion,
    size: int,
    rows: int,
    totals: Totals,
    bar: float,
    scratch: Scratch,
    found: Record,
) -> None:
    """As `thresholds.best_threshold`, from the slots of a column's values."""
    slots = scratch.slots
    left = scratch.left
    right = scratch.right
    whole = purity(criterion, totals)
    valued = size - (slots[size - 1]["code"] == BLANK)
    best = -math.inf
    best_cut = 0
    for blank_branch in range(1 + (valued < size)):
        has_blanks = blank_branch == 0 and valued < size
        low = slots[valued]["rows"] if has_blanks else 0
        for k in range(len(left)):
            left[k] = scratch.table[valued, k] if has_blanks else 0
        for cut in range(1, valued + 1):
            low += slots[cut - 1]["rows"]
            for k in range(len(left)):
                left[k] += scratch.table[cut - 1, k]
                right[k] = totals[k] - left[k]
            if min(low, rows - low) < criterion.min_leaf:
                continue
            gain = purity(criterion, left) + purity(criterion, right) - whole
            margin = tie_margin(gain, rows)
            # An equal gain at a lower threshold still wins.
            if gain > bar and gain > best + (-margin if cut < best_cut else margin):
                best = found["gain"] = gain
                best_cut = cut
                found["below"] = slots[cut - 1]["code"]
                found["above"] = slots[cut]["code"]
                found["blank_branch"] = blank_branch if valued < size else -1
