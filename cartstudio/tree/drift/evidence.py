"""Evidence that a tree holds. Finding no change is not enough, as a few rows never show one."""

import numpy as np
import pandas as pd

from cartstudio.tree.core.intervals import Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.sample import Sample

Z_BEYOND_CHANCE = 2.576  # Shuffled outcomes pass once in 200 times.
_MOST_SCALE = 2.0


def tells_classes_apart(chances: Floats, totals: Floats, rows: float) -> bool:
    """Return whether the true classes get higher chances than they would if they were shuffled.

    Both arrays are by (leaf, class), and `rows` is the rows' worth of evidence. The test is
    Hoeffding's, with the mean and variance over all permutations.
    """
    shares = totals / (totals.sum() or 1)
    by_leaf = shares.sum(axis=1)
    by_class = shares.sum(axis=0)
    centred = chances - by_leaf @ chances
    centred -= (centred @ by_class)[:, None]
    variance = by_leaf @ centred**2 @ by_class
    return _is_beyond_chance(float((shares * centred).sum()), float(variance), rows)


def tells_numbers_apart(predicted: Floats, newer: Sample, rows: float) -> bool:
    """Test the predictions by rank correlation, which a few huge amounts do not sway."""
    actual = newer.data.numbers[newer.rows]
    shares = newer.weights / newer.weights.sum()
    one = _ranks(predicted)
    other = actual if newer.has_only_averages else _ranks(actual)
    one, other = one - shares @ one, other - shares @ other
    variance = (shares @ one**2) * (shares @ other**2)
    return _is_beyond_chance(float(shares @ (one * other)), float(variance), rows)


def keeps_scale(predicted: Floats, newer: Sample, variance: float, rows: float) -> bool:
    """Return whether the amounts are surely over half, and under twice, the size that was
    predicted.
    """
    signed = np.sign(predicted) * newer.data.numbers[newer.rows]
    promised = np.average(np.abs(predicted), weights=newer.weights)
    delivered = np.average(signed, weights=newer.weights)
    margin = Z_95_ONE_SIDED * np.sqrt(variance / rows)
    # Amounts that had grown would be spread more widely too.
    return bool(promised / _MOST_SCALE + margin < delivered < (promised - margin) * _MOST_SCALE)


def has_placeholder(tree: Tree, newer: Sample, leaves: Ints) -> bool:
    """Return whether every row has one outcome, though the tree expects them to differ.

    Files to be scored often come so, as some programs need the column to be filled.
    """
    outcomes = newer.data.truth[newer.rows]
    if not len(outcomes) or (outcomes != outcomes[0]).any():
        return False
    return tree.outcome.expects_others(tree, leaves[newer.rows], outcomes[0])


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank(), np.float64)


def _is_beyond_chance(covariance: float, variance: float, rows: float) -> bool:
    return bool(covariance * np.sqrt(max(rows - 1, 0)) > Z_BEYOND_CHANCE * np.sqrt(variance))
