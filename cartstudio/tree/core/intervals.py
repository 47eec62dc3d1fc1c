"""How sure a share is."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Floats

Z_95 = 1.959964
Z_95_ONE_SIDED = 1.644854


def wilson_interval(hits: NDArray[Any], rows: NDArray[Any]) -> tuple[Floats, Floats]:
    """Return the 95% confidence interval of the share hits / rows (Wilson, 1927)."""
    centre = (hits + Z_95**2 / 2) / (rows + Z_95**2)
    root = np.sqrt(hits * np.maximum(rows - hits, 0) / np.maximum(rows, 1e-300) + Z_95**2 / 4)
    half = Z_95 * root / (rows + Z_95**2)
    return np.where(hits > 0, centre - half, 0.0), np.where(hits < rows, centre + half, 1.0)


def ratio_of_shares(
    share: float, rows: float, other: float, other_rows: float
) -> tuple[float, float, float]:
    """Return one share over another, and its 95% interval on the log scale (Simel and others,
    1991).

    If either share is none or all of its rows, half a row is added to each cell for the interval.
    """
    if not (share or other):
        return math.nan, math.nan, math.nan
    ratio = share / other if other else math.inf
    half = 0.0 if 0 < share < 1 and 0 < other < 1 else 0.5
    hits = np.array([share * rows, other * other_rows]) + half
    sizes = np.array([rows, other_rows]) + 2 * half
    centre = float(np.divide(*(hits / sizes)))
    reach = math.exp(Z_95 * math.sqrt((1 / hits - 1 / sizes).sum()))
    return ratio, min(centre / reach, ratio), max(centre * reach, ratio)


def design_effect(weights: Floats | None) -> float:
    """Unequal weights leave this many times fewer rows' worth of evidence (Kish, 1965)."""
    return 1.0 if weights is None else float(np.mean(weights**2) / weights.mean() ** 2)


def cluster_effect(terms: Floats, groups: NDArray[Any]) -> float:
    """How many times groups raise the variance of a sum of terms whose mean is 0; at least 1.

    This is the cluster-robust variance over the plain one (Liang and Zeger, 1986).
    """
    plain = float(terms @ terms)
    return variance_of_sum(terms, groups) / plain if plain > 1e-12 else 1.0


def variance_of_sum(terms: Floats, groups: NDArray[Any] | None) -> float:
    """Give the cluster-robust variance of a sum of terms, or the plain one if that is larger."""
    sums = terms if groups is None else np.bincount(groups, terms)
    return float(max(terms @ terms, sums @ sums))


def auc_error(auc: float, hits: float, misses: float) -> float:
    """Return the standard error of an area under the ROC curve (Hanley and McNeil, 1982)."""
    variance = auc * (1 - auc)
    variance += (hits - 1) * (auc / (2 - auc) - auc**2)
    variance += (misses - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    return float(np.sqrt(max(variance, 0) / (hits * misses)))
