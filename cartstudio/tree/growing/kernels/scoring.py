"""What a split gains.

A set's purity is its weight times (a constant less its impurity), so that

    gain = sum of the parts' purities - the whole's purity.
"""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import RELATIVE_TIE, Floats, Ints, Records

ROUNDING_PER_ROW = 1e-13  # differences below this are noise, which matters near zero gain


class Criterion(NamedTuple):
    entropy: bool
    unweighted: bool
    min_leaf: int
    most_in_full: int  # up to this many categories, every subset is tried where that matters
    weights: Floats  # what a row of each class weighs in a split
    n_log_n: Floats  # by n; filled for entropy only


class Scratch(NamedTuple):
    """One thread's working memory."""

    left: Ints  # by class
    right: Ints
    axis: Floats  # two rows, by class
    table: Ints  # rows by (category present in the node, class)
    slots: Records  # by category present in the node
    order: Ints
    position: Floats
    spare: Ints  # as long as the node


SLOT = np.dtype([("code", "i8"), ("rows", "i8"), ("branch", "i8")])

# The best split of one column in one node.
FOUND = np.dtype(
    [
        ("gain", "f8"),  # -inf if there is none
        ("cut", "i8"),  # how many of the node's keys are on the low side
        ("blank_branch", "i8"),  # -1 when the larger branch takes the blanks
        ("merit", "f8"),  # C4.5 only: bits gained for each row, less the price of the threshold
        ("ratio", "f8"),  # C4.5 only
        ("averaged", "?"),  # C4.5 only: whether it counts towards the average merit
        ("flipped", "?"),
    ],
    align=True,
)


@helper
def term(criterion: Criterion, rows: int, weight: float) -> float:
    """One class's part in a purity. Entropy leaves out a part that is linear, and cancels."""
    if criterion.entropy:
        return float(weight * criterion.n_log_n[np.uint64(rows)])
    return (rows * weight) * (rows * weight)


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
def add_up(criterion: Criterion, counts: Ints) -> tuple[float, float]:
    """The terms and the weight of a set with these class counts."""
    terms = weight = 0.0
    for k in range(len(counts)):
        terms += term(criterion, counts[k], criterion.weights[k])
        weight += counts[k] * criterion.weights[k]
    return terms, weight


@helper
def purity(criterion: Criterion, counts: Ints) -> float:
    terms, weight = add_up(criterion, counts)
    return combine(criterion, terms, weight)


@helper
def tie_margin(gain: float, rows: int) -> float:
    """Gains closer than this to `gain` equal it."""
    return abs(gain) * RELATIVE_TIE + rows * ROUNDING_PER_ROW
