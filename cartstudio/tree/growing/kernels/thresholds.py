"""The best threshold in one sorted column of one node."""

import math

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Totals
from cartstudio.tree.growing.kernels.keys import (
    CLASS_MASK,
    RANK_SHIFT,
    add_row,
    count_valued,
    weight_of,
)
from cartstudio.tree.growing.kernels.least_squares import best_least_squares_cut
from cartstudio.tree.growing.kernels.scoring import (
    Criterion,
    add_up,
    combine,
    purity,
    term,
    tie_margin,
)

_SUMMED_AFRESH = 2048  # keys; so that rounding cannot pile up in the running sums
_LONG_BLOCK = 64
_SHORT_BLOCK = 24
_TOO_SHORT_TO_BOUND = 6


@helper
def _two_class_purity(criterion: Criterion, zeros: float, ones: float) -> float:
    w0 = criterion.weights[0]
    w1 = criterion.weights[1]
    terms = term(criterion, zeros, w0) + term(criterion, ones, w1)
    return combine(criterion, terms, zeros * w0 + ones * w1)


@helper
def _two_class_purities(
    criterion: Criterion, zeros: float, ones: float, all0: float, all1: float
) -> float:
    """Of both sides, when the left has these of each class."""
    left = _two_class_purity(criterion, zeros, ones)
    return left + _two_class_purity(criterion, all0 - zeros, all1 - ones)


@helper
def _best_two_class_cut(
    criterion: Criterion,
    keys: Ints,
    left: Totals,
    right: Totals,
    last: int,
    whole: float,
    bar: float,
) -> tuple[float, int]:
    """As `_best_cut`. Purity is convex, so no cut inside a block of keys beats all four corners
    of the block's counts. Most blocks are ruled out that way, and the result is still exact.
    """
    best = -math.inf
    best_cut = 0
    block = _LONG_BLOCK if last > _LONG_BLOCK**2 else _SHORT_BLOCK
    below0 = left[0]
    below1 = left[1]
    all0 = left[0] + right[0]
    all1 = left[1] + right[1]
    for start in range(0, last, block):
        part = keys[start : min(start + block, last) + 1]
        size = len(part) - 1
        if size > _TOO_SHORT_TO_BOUND:
            both = ones = 0 * below0  # of the type that totals have
            for at in range(size):
                weight = weight_of(criterion.row_weights, part[at])
                both += weight
                ones += (part[at] & 1) * weight
            bound = -math.inf
            if part[0] >> RANK_SHIFT != part[size] >> RANK_SHIFT:
                for corner in range(4):
                    a = below0 + (both - ones) * (corner & 1)
                    b = below1 + ones * (corner >> 1)
                    bound = max(bound, _two_class_purities(criterion, a, b, all0, all1) - whole)
            if bound <= bar:
                below0 += both - ones
                below1 += ones
                continue
        for at in range(size):
            weight = weight_of(criterion.row_weights, part[at])
            below0 += (1 - (part[at] & 1)) * weight
            below1 += (part[at] & 1) * weight
            if part[at] >> RANK_SHIFT != part[at + 1] >> RANK_SHIFT:
                gain = _two_class_purities(criterion, below0, below1, all0, all1) - whole
                if gain > bar:
                    best = gain
                    best_cut = start + at + 1
                    bar = gain + tie_margin(gain, len(keys))
    return best, best_cut


@helper
def _best_cut(
    criterion: Criterion,
    residuals: Floats | None,
    keys: Ints,
    left: Totals,
    right: Totals,
    last: int,
    whole: float,
    bar: float,
) -> tuple[float, int]:
    """Move keys from `right` to `left`; return the best (gain, cut) above `bar`, up to `last`."""
    if residuals is not None:
        return best_least_squares_cut(
            criterion.row_weights, residuals, keys, left, right, last, whole, bar
        )
    if len(left) == 2:
        return _best_two_class_cut(criterion, keys, left, right, last, whole, bar)
    best = -math.inf
    best_cut = 0
    for start in range(0, last, _SUMMED_AFRESH):
        part = keys[start : min(start + _SUMMED_AFRESH, last) + 1]
        left_terms, left_weight = add_up(criterion, left)
        right_terms, right_weight = add_up(criterion, right)
        for at in range(len(part) - 1):
            k = part[at] & CLASS_MASK
            w = criterion.weights[k]
            moved = weight_of(criterion.row_weights, part[at])
            below = left[k]
            above = right[k]
            left[k] = below + moved
            right[k] = above - moved
            left_terms += term(criterion, below + moved, w) - term(criterion, below, w)
            right_terms += term(criterion, above - moved, w) - term(criterion, above, w)
            left_weight += w * moved
            right_weight -= w * moved
            if part[at] >> RANK_SHIFT == part[at + 1] >> RANK_SHIFT:
                continue
            if not criterion.entropy:  # the same comparison as below, without dividing
                crossed = left_terms * right_weight + right_terms * left_weight
                if crossed <= (bar + whole) * left_weight * right_weight:
                    continue
            gain = combine(criterion, left_terms, left_weight) - whole
            gain += combine(criterion, right_terms, right_weight)
            if gain > bar:
                best = gain
                best_cut = start + at + 1
                bar = gain + tie_margin(gain, len(keys))
    return best, best_cut


@helper
def best_threshold(
    criterion: Criterion,
    keys: Ints,
    counts: Totals,
    place_blanks: bool,
    bar: float,
    left: Totals,
    right: Totals,
    found: Record,
) -> None:
    """Fill `found` with the column's best split if that gains more than `bar`.

    Blanks are tried on each side and on their own or, without `place_blanks`, left out.
    """
    valued = count_valued(keys)
    blanks = len(keys) - valued
    placed = blanks if place_blanks else 0
    least = criterion.min_leaf
    row_weights = criterion.row_weights
    residuals = criterion.residuals
    whole = 0.0
    for attempt in range(3 if placed else 1):  # blanks on the left, on the right, alone
        for k in range(len(counts)):
            left[k] = 0
            right[k] = counts[k]
        if attempt != 1:
            for key in keys[valued:]:
                add_row(row_weights, residuals, left, key, int(placed > 0))
                add_row(row_weights, residuals, right, key, -1)
        if attempt == 0:
            whole = purity(criterion, counts if placed else right)
        gain = -math.inf
        cut = valued
        if attempt < 2:
            skipped = max(least - 1 - (placed if attempt == 0 else 0), 0)
            last = valued - max(least - (placed if attempt == 1 else 0), 1)
            if last <= skipped:
                continue
            for key in keys[:skipped]:
                add_row(row_weights, residuals, left, key, 1)
                add_row(row_weights, residuals, right, key, -1)
            if attempt == 1 and found["cut"] > 0:  # an equal gain at a lower threshold still wins
                bar = found["gain"] - tie_margin(found["gain"], len(keys))
            gain, cut = _best_cut(
                criterion, residuals, keys[skipped:valued], left, right, last - skipped, whole, bar
            )
            cut += skipped
        elif min(valued, blanks) >= least:
            gain = purity(criterion, left) + purity(criterion, right) - whole
        if gain > bar and (
            cut < found["cut"] or gain > found["gain"] + tie_margin(gain, len(keys))
        ):
            found["gain"] = gain
            found["cut"] = cut
            found["blank_branch"] = min(attempt, 1) if placed else -1
            bar = gain + tie_margin(gain, len(keys))
