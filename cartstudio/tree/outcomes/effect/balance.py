"""Whether the columns predict the arm, as they cannot if it was drawn at random."""

import math
from dataclasses import replace

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import cluster_effect, design_effect
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.growing.evidence import surprise
from cartstudio.tree.outcomes.effect.additive import MOST_ROWS, Bins, predicted

_FALSE_ALARMS = 0.003  # This is for all the tests of single columns together.
_Z_TOGETHER = 3.1  # Luck passes this once in a thousand times.
_FEWEST_EXPECTED = 5  # A bin should expect this many rows of the rarer arm.


def confounder(data: Dataset, rows: Ints, is_measuring: Flags) -> str | None:
    """Return the column that best gives the arm away, if the columns do so beyond doubt.

    Each is tested alone, and then all together, whether or not the tree may ask about it.
    The rows must be in a random order.
    """
    tested, values = zip(*data.background, strict=True)
    data = replace(data, columns=tested, values=values)
    arms = data.responses[1][rows]
    least_rows = _FEWEST_EXPECTED / min(arms.mean(), 1 - arms.mean())
    # The sample is large enough to hold plenty of the rarer arm.
    most = max(MOST_ROWS, round(200 * least_rows))
    rows, is_measuring, arms = rows[:most], is_measuring[:most], arms[:most]
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    weights = weights / weights.mean()
    excess = arms - np.average(arms, weights=weights)
    noise = np.mean(weights * excess**2) * design_effect(weights)
    if data.groups is not None:  # Whole groups may have been drawn together.
        noise *= cluster_effect(excess, data.groups[rows])
    terms = weights * excess / math.sqrt(noise)

    columns = range(len(data.columns))
    evidence = [_evidence(data, at, rows, terms, weights, least_rows) for at in columns]
    name = data.columns[int(np.argmax(evidence))].name
    if max(evidence) > math.log(2 * len(evidence) / _FALSE_ALARMS):
        return name
    if is_measuring.all():
        return None
    scores = predicted(data, rows[~is_measuring], terms[~is_measuring], rows, least_rows)
    together = _z(scores[is_measuring], terms[is_measuring], weights[is_measuring])
    return name if together > _Z_TOGETHER else None


def _evidence(
    data: Dataset, column: int, rows: Ints, terms: Floats, weights: Floats, least_rows: float
) -> float:
    """Return the stronger of a chi-square test of the column's bins, and a test of a trend along
    them.
    """
    bins = Bins.of(data, column, rows, least_rows)
    own = bins.of_rows(data, rows)
    sizes = np.bincount(own, weights)
    is_large = sizes >= least_rows
    if not is_large.any():
        return 0.0
    statistic = (np.bincount(own, terms)[is_large] ** 2 / sizes[is_large]).sum()
    freedom = max(min(is_large.sum(), np.count_nonzero(sizes) - 1), 1)
    is_known = (own > 0) & is_large[own] & (bins.of_code is None)
    trend = _z(own[is_known].astype(np.float64), terms[is_known], weights[is_known])
    return float(surprise(np.array([statistic, trend**2]), np.array([freedom, 1])).max())


def _z(scores: Floats, terms: Floats, weights: Floats) -> float:
    """Say by how many standard errors the scores lean towards the treated rows."""
    if not len(scores) or scores.min() == scores.max():
        return 0.0
    scores = scores - np.average(scores, weights=weights)
    return float(scores @ terms / math.sqrt(weights @ scores**2))
