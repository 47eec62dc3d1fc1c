"""The points of each chart of accuracy. `wording/charts.py` gives them their words."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.tally import Tally

_MOST_POINTS = 400
_MOST_DOTS = 2000
_MOST_GROUPS = 20
_LEAST_IN_A_GROUP = 20
_CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Calibration:
    """The chance that was given and the share that was observed, in bins of chance."""

    promised: Floats
    observed: Floats
    interval: tuple[Floats, Floats]
    top: float  # No bin goes above this chance.


@dataclass(frozen=True, eq=False)
class Averages:
    """The mean prediction and outcome in groups of rows that were predicted alike."""

    predicted: Floats
    actual: Floats
    span: tuple[Floats, Floats]  # The middle 80% of a group's outcomes lie between these.
    fewest_rows: int


def ranking_curve(tally: Tally, wanted: int) -> tuple[Floats, Floats, Floats]:
    """Return the shares taken of all rows, of the class and of the others, thinned along the
    curve.
    """
    hits, misses = tally.ranking(wanted)
    found = hits / hits[-1]
    mistaken = misses / misses[-1]
    flagged = (hits + misses) / (hits[-1] + misses[-1])
    if len(hits) <= _MOST_POINTS:
        return flagged, found, mistaken
    after = np.searchsorted(found + mistaken, np.linspace(0, 2, _MOST_POINTS // 2))
    kept = np.union1d(after, np.maximum(after - 1, 0))
    return flagged[kept], found[kept], mistaken[kept]


def calibration(tally: Tally, wanted: int, independent_rows: float) -> Calibration:
    """The bins are of equal width. They end at 100% or, for a rare class, at a round chance."""
    is_reached = tally.totals.any(axis=1)
    totals = tally.totals[is_reached]
    chances = tally.chances(wanted)[is_reached]
    top = next(each for each in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if chances.max() <= each)
    edges = np.linspace(0, top, _CALIBRATION_BINS + 1)[1:-1]
    bins = np.unique(np.searchsorted(edges, chances), return_inverse=True)[1]
    by_leaf = totals @ tally.class_weights
    weights = np.bincount(bins, by_leaf)
    promised = np.bincount(bins, by_leaf * chances) / weights
    observed = np.bincount(bins, tally.sides(wanted)[0][is_reached]) / weights
    # Priors weigh rows unequally too, which leaves fewer rows' worth (Kish, 1965).
    rows = weights**2 / np.bincount(bins, totals @ tally.class_weights**2)
    rows *= independent_rows / totals.sum()
    low, high = wilson_interval(observed * rows, rows)
    return Calibration(promised, observed, (low, high), top)


def sampled_predictions(unseen: Residuals) -> tuple[Floats, Floats]:
    """Return the prediction and the outcome of each row, or of a random sample of many."""
    count = len(unseen.rows)
    drawn = np.random.default_rng(0).choice(count, min(count, _MOST_DOTS), replace=False)
    return unseen.predicted[drawn], unseen.actual[drawn]


def averages(unseen: Residuals, tree: Tree) -> Averages:
    """These are safe for others to see, as no point stands for a single row."""
    groups = _predicted_alike(unseen.predicted)
    figures = []
    for rows in groups:
        weights = None if unseen.weights is None else unseen.weights[rows]
        means = (np.average(of[rows], weights=weights) for of in (unseen.predicted, unseen.actual))
        ends = np.quantile(unseen.actual[rows], (0.1, 0.9), weights=weights, method="inverted_cdf")
        figures.append([*means, *ends])
    predicted, actual, low, high = tree.mean_value.rounded(np.array(figures)).T
    return Averages(predicted, actual, (low, high), min(map(len, groups)))


def _predicted_alike(predicted: Floats) -> list[Ints]:
    """Groups of rows, none of them small. Rows with the same prediction stay together."""
    order = np.argsort(predicted)
    ranked = predicted[order]
    least = max(_LEAST_IN_A_GROUP, len(order) // _MOST_GROUPS)
    starts = [0]
    while starts[-1] + least <= len(order):
        starts.append(int(np.searchsorted(ranked, ranked[starts[-1] + least - 1], "right")))
    return np.split(order, starts[1:-1])  # Any rows left over join the last group.
