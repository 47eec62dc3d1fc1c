"""What a split gains.

A set's purity is its weight times (a constant less its impurity), so that

    gain = sum of the parts' purities - the whole's purity.
"""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import RELATIVE_TIE, Floats, Ints, Records, Totals

FREE_VALUES = 3  # the best cut of a number gains about as much by chance as this many values
_PER_VALUE_FACTOR = 1.5  # a branch for each value keeps more of the luck than two groups do
ROUNDING_PER_ROW = 1e-13  # differences below this are noise, which matters near zero gain


class Criterion(NamedTuple):
    entropy: bool
    unweighted: bool  # every row of every class weighs 1
    min_leaf: int
    most_in_full: int  # up to this many categories, every subset is tried where that matters
    weights: Floats  # what a row of each class weighs in a split
    n_log_n: Floats  # by n; filled for entropy only
    row_weights: Floats | None
    residuals: Floats | None  # for least squares; see least_squares.py
    discount: float  # scales `many_values_discount`; 0 for textbook CART


class Scratch(NamedTuple):
    """One thread's working memory."""

    left: Totals  # by class
    right: Totals
    placed: Totals  # the rows that a threshold is scored on
    axis: Floats  # two rows, by class
    table: Totals  # by (category present in the node, class)
    slots: Records  # by category present in the node
    order: Ints
    position: Floats
    spare: Ints  # as long as the node
    histogram: Totals  # zeros between uses


SLOT = np.dtype([("code", "i8"), ("rows", "i8"), ("branch", "i8")])

# The best split of one column in one node.
FOUND = np.dtype(
    [
        ("gain", "f8"),  # less the discount; -inf if there is none
        ("discount", "f8"),
        ("cut", "i8"),  # how many of the node's keys are on the low side
        ("below", "i8"),  # in a coded column, the codes on each side of the threshold
        ("above", "i8"),
        ("blank_branch", "i8"),  # -1 when the larger branch takes the blanks
        ("merit", "f8"),  # C4.5 only: bits gained for each row, less the price of the threshold
        ("ratio", "f8"),  # C4.5 only
        ("averaged", "?"),  # C4.5 only: whether it counts towards the average merit
        ("flipped", "?"),
    ],
    align=True,
)


@helper
def _n_log_n(table: Floats, row_weights: Floats | None, total: float) -> float:
    if row_weights is None:
        return float(table[np.uint64(total)])
    return total * math.log(total) if total > 0 else 0.0


@helper
def term(criterion: Criterion, total: float, weight: float) -> float:
    """One class's part in a purity. Entropy leaves out a part that is linear, and cancels."""
    if criterion.entropy:
        return weight * _n_log_n(criterion.n_log_n, criterion.row_weights, total)
    return (total * weight) * (total * weight)


@helper
def combine(criterion: Criterion, terms: float, weight: float) -> float:
    if weight <= 0:
        return 0.0
    if not criterion.entropy:
        return terms / weight
    if criterion.unweighted:
        return float(terms - criterion.n_log_n[np.uint64(np.int64(weight))])
    return terms - weight * math.log(weight)


@helper
def add_up(criterion: Criterion, counts: Totals) -> tuple[float, float]:
    """The terms and the weight of a set with these class counts."""
    if criterion.residuals is not None:
        return float(counts[1] * counts[1]), float(counts[0])
    terms = weight = 0.0
    for k in range(len(counts)):
        terms += term(criterion, counts[k], criterion.weights[k])
        weight += counts[k] * criterion.weights[k]
    return terms, weight


@helper
def purity(criterion: Criterion, counts: Totals) -> float:
    terms, weight = add_up(criterion, counts)
    return combine(criterion, terms, weight)


@helper
def greatest_gain(criterion: Criterion, totals: Totals) -> float:
    """That of a split whose parts are all pure."""
    if criterion.residuals is not None:  # their variance is 1
        return float(totals[0])
    apart = 0.0
    for k in range(len(totals)):
        weight = criterion.weights[k]
        apart += combine(criterion, term(criterion, totals[k], weight), totals[k] * weight)
    return apart - purity(criterion, totals)


@helper
def tie_margin(gain: float, rows: int) -> float:
    """Gains closer than this to `gain` equal it."""
    return abs(gain) * RELATIVE_TIE + rows * ROUNDING_PER_ROW


@helper
def gain_by_chance(criterion: Criterion, totals: Totals) -> float:
    """What one split at random gains, on average.

    That is about sum(n w² |e - p|²) / sum(n w) over the classes, where p holds the class shares
    and e marks the class. With equal weights it is the node's Gini impurity.
    """
    if criterion.residuals is not None:  # their variance
        return 1.0
    weight = squares = 0.0
    for k in range(len(totals)):
        weight += totals[k] * criterion.weights[k]
    for k in range(len(totals)):
        squares += (totals[k] * criterion.weights[k] / weight) ** 2
    gain = 0.0
    for k in range(len(totals)):
        share = totals[k] * criterion.weights[k] / weight
        gain += share * criterion.weights[k] * (1 - 2 * share + squares)
    if criterion.entropy:  # near no gain, entropy's is Gini's over twice the impurity
        gain /= 2 * max(1 - squares, RELATIVE_TIE)
    return gain


@helper
def many_values_discount(
    criterion: Criterion, totals: Totals, values: int, per_value: bool
) -> float:
    """What a category with this many values gains by chance alone, beyond what a number does."""
    if values <= FREE_VALUES or criterion.discount == 0:
        return 0.0
    factor = _PER_VALUE_FACTOR if per_value else 1.0
    return (values - FREE_VALUES) * gain_by_chance(criterion, totals) * factor * criterion.discount
