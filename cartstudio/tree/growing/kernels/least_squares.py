"""What a regression tree does differently.

A node's outcomes are standardised before it is scanned. Sums then lose nothing to a large offset,
and the margins for ties hold in any unit. Gains come out in units of the node's variance.
"""

import math

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, is_constant, row_of, weight_of
from cartstudio.tree.growing.kernels.scoring import tie_margin

_BLOCK = 32


@helper
def standardise(context: GrowContext, buffers: TreeBuffers, at: int) -> bool:
    """Fill in the node's residuals and totals. False if there is nothing to split."""
    if context.outcomes is None:
        return True
    span = buffers.spans[at]
    for column in range(len(context.keys)):
        keys = context.keys[column][span["start"] : span["stop"]]
        if not is_constant(keys):  # only such a column is sure to hold the node's own rows
            span["variance"] = _standardise(
                keys, context.row_weights, context.outcomes, context.residuals, buffers.totals[at]
            )
            return bool(span["variance"] > 0)
    return False


@helper
def _standardise(
    keys: Ints,
    row_weights: Floats | None,
    outcomes: Floats | None,
    residuals: Floats | None,
    totals: Totals,
) -> float:
    """Return the variance. numba drops what follows a test for None only if it stands alone."""
    if outcomes is None:
        return 0.0
    if residuals is None:
        return 0.0
    anchor = outcomes[row_of(keys[0])]
    weight = total = squares = 0.0
    for key in keys:
        offset = outcomes[row_of(key)] - anchor
        weight += weight_of(row_weights, key)
        total += weight_of(row_weights, key) * offset
        squares += weight_of(row_weights, key) * offset * offset
    mean = total / weight
    variance = squares / weight - mean * mean
    if not variance > 0:
        return 0.0
    scale = 1 / math.sqrt(variance)
    total = 0.0
    for key in keys:
        residual = (outcomes[row_of(key)] - anchor - mean) * scale
        residuals[row_of(key)] = residual
        total += weight_of(row_weights, key) * residual
    totals[0] = weight
    totals[1] = total
    return variance


@helper
def best_least_squares_cut(
    row_weights: Floats | None,
    residuals: Floats,
    keys: Ints,
    left: Totals,
    right: Totals,
    last: int,
    whole: float,
    bar: float,
) -> tuple[float, int]:
    """As `thresholds._best_cut`. A side's purity is its sum squared over its weight.

    As with two classes, most blocks of keys are ruled out by the most that they could add.
    """
    best = -math.inf
    best_cut = 0
    weight = left[0] + right[0]
    total = left[1] + right[1]
    left_weight = left[0]
    left_total = left[1]
    for start in range(0, last, _BLOCK):
        part = keys[start : min(start + _BLOCK, last) + 1]
        if len(part) > _BLOCK and left_weight > 0:
            added, summed, spread = _block_sums(row_weights, residuals, part)
            furthest = abs(left_total + summed / 2) + spread / 2 + abs(total)
            least = min(
                left_weight * (weight - left_weight),
                (left_weight + added) * (weight - left_weight - added),
            )
            if furthest * furthest * weight <= (bar + whole) * least:
                left_weight += added
                left_total += summed
                continue
        for at in range(len(part) - 1):
            key = part[at]
            left_weight += weight_of(row_weights, key)
            left_total += weight_of(row_weights, key) * residuals[np.uint64(row_of(key))]
            right_weight = weight - left_weight
            right_total = total - left_total
            crossed = left_total**2 * right_weight + right_total**2 * left_weight
            weights = left_weight * right_weight
            is_better = crossed > (bar + whole) * weights
            if is_better and key >> RANK_SHIFT != part[at + 1] >> RANK_SHIFT:
                best = crossed / weights - whole
                best_cut = start + at + 1
                bar = best + tie_margin(best, len(keys))
    return best, best_cut


@helper
def _block_sums(
    row_weights: Floats | None, residuals: Floats, keys: Ints
) -> tuple[float, float, float]:
    """The weight, and the sums of the residuals and of their sizes. Pairs halve the waiting."""
    weight = total = spread = 0.0
    for at in range(0, _BLOCK, 2):
        first = weight_of(row_weights, keys[at])
        second = weight_of(row_weights, keys[at + 1])
        weight += first + second
        one = first * residuals[np.uint64(row_of(keys[at]))]
        other = second * residuals[np.uint64(row_of(keys[at + 1]))]
        total += one + other
        spread += abs(one) + abs(other)
    return weight, total, spread
