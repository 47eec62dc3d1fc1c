"""The numbers and words of each chart of accuracy. `diagram/chart.py` draws them."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from cartstudio import words
from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.scores import TOP_SHARE
from cartstudio.tree.evaluation.tally import Tally

_MOST_POINTS = 400
_MOST_DOTS = 2000
_MOST_GROUPS = 20
_LEAST_IN_A_GROUP = 20
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Scale:
    title: str
    high: float = 1.0
    low: float = 0.0
    text: Callable[[float], str] = words.percent
    is_log: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """One series of points, against a dashed line."""

    title: str
    caption: str
    across: Scale
    up: Scale
    x: Floats
    y: Floats
    reference: tuple[Floats, Floats]
    readout: Callable[[int], str]  # what one point says
    _: KW_ONLY
    is_joined: bool = True
    has_dots: bool = False
    intervals: tuple[Floats, Floats] | None = None  # of y
    mark: tuple[float, float] | None = None  # where the tree, or its cut-off, stands
    notch: float | None = None  # a place to point out on the lower axis
    flagged: Floats | None = None  # the share of the rows that each point takes


def diagonal(low: float = 0.0, high: float = 1.0) -> tuple[Floats, Floats]:
    return np.array([low, high]), np.array([low, high])


def gains_chart(tally: Tally, wanted: int, name: str, cut: float | None = None) -> Chart:
    """These need rows of the class and of others. `cut` is the share of the rows flagged."""
    flagged, found, _ = _curves(tally, wanted)

    def held(share: float, part: float) -> str:
        return f"The likeliest {words.percent(share)} of rows hold {words.percent(part)} of {name}."

    share = TOP_SHARE if cut is None else cut
    part = tally.recall_at(wanted, share)
    return Chart(
        "Gains",
        held(share, part),
        Scale("Rows taken, likeliest first"),
        Scale(f"{name} found"),
        flagged,
        found,
        diagonal(),
        lambda at: held(flagged[at], found[at]),
        mark=None if cut is None else (cut, part),
        flagged=flagged,
    )


def roc_chart(tally: Tally, wanted: int, name: str, cut: float | None = None) -> Chart:
    flagged, found, mistaken = _curves(tally, wanted)
    mark = None
    if cut is not None:
        mark = float(np.interp(cut, flagged, mistaken)), float(np.interp(cut, flagged, found))
    return Chart(
        "ROC curve",
        f"Area under the curve {tally.auc(wanted):.2f}; guessing gets 0.50.",
        Scale("Others flagged (1 \N{MINUS SIGN} specificity)"),
        Scale(f"{name} found (sensitivity)"),
        mistaken,
        found,
        diagonal(),
        lambda at: (
            f"Finds {words.percent(found[at])} of {name}, "
            f"and flags {words.percent(mistaken[at])} of the others."
        ),
        mark=mark,
        flagged=flagged,
    )


def lift_chart(tally: Tally, wanted: int, name: str, cut: float | None = None) -> Chart:
    flagged, found, _ = _curves(tally, wanted)
    shares = np.linspace(0.01, 1, 100)
    lifts = np.interp(shares, flagged, found) / shares

    def lift_at(share: float) -> float:
        return tally.recall_at(wanted, share) / share

    def told(share: float) -> str:
        among = f"In the likeliest {words.percent(share)} of rows"
        return f"{among}, {name} is {lift_at(share):.1f} times as common."

    return Chart(
        "Lift",
        told(cut or TOP_SHARE),
        Scale("Rows taken, likeliest first"),
        Scale("Lift", float(lifts.max()) * 1.1, text="{:g}×".format),
        shares,
        lifts,
        (np.array([0.0, 1.0]), np.ones(2)),
        lambda at: told(shares[at]),
        mark=(cut, lift_at(cut)) if cut and cut >= shares[0] else None,
    )


def calibration_chart(tally: Tally, wanted: int, name: str, independent_rows: float) -> Chart:
    """Bins of equal width, from 0 to 100% or, for a rare class, to a round chance below that."""
    is_reached = tally.totals.any(axis=1)
    totals = tally.totals[is_reached]
    chances = tally.probabilities[is_reached, wanted]
    top = next(each for each in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if chances.max() <= each)
    edges = np.linspace(0, top, _CALIBRATION_BINS + 1)[1:-1]
    bins = np.unique(np.searchsorted(edges, chances), return_inverse=True)[1]
    by_leaf = totals @ tally.class_weights
    weights = np.bincount(bins, by_leaf)
    promised = np.bincount(bins, by_leaf * chances) / weights
    observed = np.bincount(bins, totals[:, wanted] * tally.class_weights[wanted]) / weights
    # Priors weigh rows unequally too, which leaves fewer rows' worth (Kish, 1965).
    rows = weights**2 / np.bincount(bins, totals @ tally.class_weights**2)
    rows *= independent_rows / totals.sum()
    low, high = wilson_interval(observed * rows, rows)
    top = min(max(top, float(observed.max()) * 1.1), 1.0)
    return Chart(
        "Calibration",
        "True chances would lie on the dashed line. Bars are 95% intervals.",
        Scale(f"Chance of {name} given", top),
        Scale(f"Really {name}", top),
        promised,
        observed,
        diagonal(0, top),
        lambda at: (
            f"Given {words.percent(promised[at])}, {words.percent(observed[at])} were {name} "
            f"({words.percent(low[at])} to {words.percent(high[at])})."
        ),
        is_joined=False,
        has_dots=True,
        intervals=(low, high),
    )


def size_chart(model: Model, size_index: int) -> Chart:
    """A point for each size of the sequence. It needs the folds."""
    assert model.validation is not None
    leaves = model.sequence.leaves
    is_number = model.data.target.is_number
    whole = model.validation.errors[0] if is_number else model.validation.root.totals[0].sum()
    unseen = model.validation.errors / (whole or 1)
    seen = model.training_errors / (whole or 1)
    wrong = "unexplained" if is_number else "wrong"

    def readout(at: int) -> str:
        size = words.leaves(int(leaves[at])) + " (recommended)" * (at == model.recommended)
        return f"{size}: {unseen[at]:.1%} {wrong} on unseen rows, {seen[at]:.1%} on training rows."

    return Chart(
        "Mistakes by tree size",
        "Solid: unseen rows. Dashed: training rows.",
        Scale("Leaves", max(float(leaves[-1]), 2), 1, "{:,.0f}".format, is_log=True),
        Scale(
            words.sentence(wrong), max(unseen.max(), seen.max(), 0.05) * 1.08, text="{:.0%}".format
        ),
        leaves.astype(np.float64),
        unseen,
        (leaves.astype(np.float64), seen),
        readout,
        has_dots=len(leaves) < 40,
        mark=(leaves[size_index], unseen[size_index]),
        notch=None if model.recommended is None else leaves[model.recommended],
    )


def actual_chart(unseen: Residuals, tree: Tree) -> Chart:
    """A dot for each row, or for a random sample of many."""
    count = len(unseen.rows)
    drawn = np.random.default_rng(0).choice(count, min(count, _MOST_DOTS), replace=False)
    predicted = unseen.predicted[drawn]
    actual = unseen.actual[drawn]
    rows = "an unseen row" if count == len(drawn) else f"one of {len(drawn):,} random unseen rows"
    return replace(
        _against_actual(tree, predicted, actual, np.append(predicted, actual)),
        caption=f"A dot is {rows}. On the dashed line, the tree is exactly right.",
    )


def averages_chart(unseen: Residuals, tree: Tree) -> Chart:
    """As `actual_chart`, for others to see: a dot for each group of rows, and none for a row."""
    value = tree.mean_value
    groups = _predicted_alike(unseen.predicted)
    figures = []
    for rows in groups:
        weights = None if unseen.weights is None else unseen.weights[rows]
        means = (np.average(of[rows], weights=weights) for of in (unseen.predicted, unseen.actual))
        ends = np.quantile(unseen.actual[rows], (0.1, 0.9), weights=weights, method="inverted_cdf")
        figures.append([*means, *ends])
    points = value.rounded(np.array(figures))
    predicted, actual, low, high = points.T
    rows_each = words.count(min(map(len, groups)), "unseen row")
    return replace(
        _against_actual(tree, predicted, actual, points),
        caption=f"A dot is the average of {rows_each} or more; its bar spans 80% of them.",
        intervals=(low, high),
    )


def _predicted_alike(predicted: Floats) -> list[Ints]:
    """Groups of rows, none of them small. Rows with the same prediction stay together."""
    order = np.argsort(predicted)
    ranked = predicted[order]
    least = max(_LEAST_IN_A_GROUP, len(order) // _MOST_GROUPS)
    starts = [0]
    while starts[-1] + least <= len(order):
        starts.append(int(np.searchsorted(ranked, ranked[starts[-1] + least - 1], "right")))
    return np.split(order, starts[1:-1])  # any rows left over join the last group


def _against_actual(tree: Tree, predicted: Floats, actual: Floats, shown: Floats) -> Chart:
    """Both scales reach a little beyond all that is `shown`."""
    low = float(shown.min())
    high = float(shown.max())
    margin = (high - low) * 0.03 or abs(high) * 0.1 or 1.0
    low -= margin
    high += margin
    name = tree.schema.target.name
    text = tree.mean_value.text
    return Chart(
        "Predicted against actual",
        "",
        Scale(f"Predicted {name}", high, low, text),
        Scale(f"Actual {name}", high, low, text),
        predicted,
        actual,
        diagonal(low, high),
        lambda at: f"Predicted {text(predicted[at])}; really {text(actual[at])}.",
        is_joined=False,
        has_dots=True,
    )


def _curves(tally: Tally, wanted: int) -> tuple[Floats, Floats, Floats]:
    """The shares taken of (all rows, the class, the others), thinned evenly along the curve."""
    hits, misses = tally.ranking(wanted)
    found = hits / hits[-1]
    mistaken = misses / misses[-1]
    flagged = (hits + misses) / (hits[-1] + misses[-1])
    if len(hits) <= _MOST_POINTS:
        return flagged, found, mistaken
    after = np.searchsorted(found + mistaken, np.linspace(0, 2, _MOST_POINTS // 2))
    kept = np.union1d(after, np.maximum(after - 1, 0))
    return flagged[kept], found[kept], mistaken[kept]
