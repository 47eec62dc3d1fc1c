"""The charts of accuracy, with their words. `diagram/chart.py` draws them."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation import curves
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.scores import TOP_SHARE
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.explain.cut_off import Catch
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.names import target_name
from cartstudio.wording.numbers import decimal, percent, with_decimal_mark
from cartstudio.wording.values import mean_text


@dataclass(frozen=True)
class Scale:
    title: str
    high: float = 1.0
    low: float = 0.0
    text: Callable[[float], str] = percent
    is_log: bool = False
    unit: float = 1.0  # The ticks are at round numbers of this.


class Series(NamedTuple):
    """One of several lines, with its name at its end."""

    name: str
    x: Floats
    y: Floats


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
    readout: Callable[[int], str]  # It gives the words for one point.
    _keywords: KW_ONLY
    is_joined: bool = True
    has_dots: bool = False
    intervals: tuple[Floats, Floats] | None = None  # These are the intervals of y.
    mark: tuple[float, float] | None = None  # This is where the tree, or its cut-off, stands.
    notch: float | None = None  # This is a place to point out on the lower axis.
    flagged: Floats | None = None  # This is the share of the rows that each point takes.
    headline: str = ""  # This says what it shows, as the title of a slide.
    series: tuple[Series, ...] = ()  # These are drawn from the highest down.
    band: tuple[Floats, Floats] | None = None  # These are its low and high ends at each point.
    upright: float | None = None  # A line stands at this place on the lower axis.
    footnote: str = ""  # This says which rows it is of, unless they are the unseen ones.


def diagonal(low: float = 0.0, high: float = 1.0) -> tuple[Floats, Floats]:
    return np.array([low, high]), np.array([low, high])


def gains_chart(tally: Tally, wanted: int, name: str, catch: Catch | None = None) -> Chart:
    """The tally needs rows of the class and of others. `catch` is what a cut-off does to them."""
    flagged, found, _mistaken = curves.ranking_curve(tally, wanted)

    def held(share: float, part: float) -> str:
        shares = {"share": percent(share), "part": percent(part)}
        return _(
            "The likeliest {share} of rows hold {part} of all {answer}.", answer=name, **shares
        )

    share = catch.flagged if catch else TOP_SHARE
    part = catch.recall if catch else tally.recall_at(wanted, share)
    return Chart(
        _("Gains"),
        held(share, part),
        Scale(_("Rows taken, likeliest first")),
        Scale(_("{answer} found", answer=name)),
        flagged,
        found,
        diagonal(),
        lambda at: held(flagged[at], found[at]),
        mark=(share, part) if catch else None,
        headline=_(
            "On unseen rows, the likeliest {share} of rows hold {part} of all {answer}",
            share=percent(share),
            part=percent(part),
            answer=name,
        ),
        flagged=flagged,
    )


def roc_chart(tally: Tally, wanted: int, name: str, catch: Catch | None = None) -> Chart:
    flagged, found, mistaken = curves.ranking_curve(tally, wanted)
    mark = None
    if catch:
        mark = catch.false_alarms / (catch.false_alarms + catch.passed), catch.recall
    areas = {"area": decimal(tally.auc(wanted) or 0, 2), "half": decimal(0.5, 2)}
    return Chart(
        _("ROC curve"),
        _("Area under the curve {area}; guessing gets {half}.", **areas),
        Scale(_("Others flagged (1 \N{MINUS SIGN} specificity)")),
        Scale(_("{answer} found (sensitivity)", answer=name)),
        mistaken,
        found,
        diagonal(),
        lambda at: _(
            "Finds {found} of {answer}, and flags {mistaken} of the others.",
            found=percent(found[at]),
            answer=name,
            mistaken=percent(mistaken[at]),
        ),
        mark=mark,
        flagged=flagged,
    )


def lift_chart(tally: Tally, wanted: int, name: str, catch: Catch | None = None) -> Chart:
    flagged, found, _mistaken = curves.ranking_curve(tally, wanted)
    shares = np.linspace(0.01, 1, 100)
    lifts = np.interp(shares, flagged, found) / shares
    cut = catch.flagged if catch else None

    def lift_at(share: float) -> float:
        return (catch.recall if catch and share == cut else tally.recall_at(wanted, share)) / share

    def told(share: float) -> str:
        return _(
            "In the likeliest {share} of rows, {answer} is {lift} times as common.",
            share=percent(share),
            answer=name,
            lift=decimal(lift_at(share), 1),
        )

    return Chart(
        _("Lift"),
        told(cut or TOP_SHARE),
        Scale(_("Rows taken, likeliest first")),
        Scale(_("Lift"), float(lifts.max()) * 1.1, text=lambda x: with_decimal_mark(f"{x:g}×")),
        shares,
        lifts,
        (np.array([0.0, 1.0]), np.ones(2)),
        lambda at: told(shares[at]),
        mark=(cut, lift_at(cut)) if cut and cut >= shares[0] else None,
    )


def calibration_chart(tally: Tally, wanted: int, name: str, independent_rows: float) -> Chart:
    bins = curves.calibration(tally, wanted, independent_rows)
    low, high = bins.interval
    top = min(max(bins.top, float(bins.observed.max()) * 1.1), 1.0)
    return Chart(
        _("Calibration"),
        _("True chances would lie on the dashed line. Bars are 95% intervals."),
        Scale(_("Chance of {answer} given", answer=name), top),
        Scale(_("Really {answer}", answer=name), top),
        bins.promised,
        bins.observed,
        diagonal(0, top),
        lambda at: _(
            "Given {chance}, {share} were {answer} ({low} to {high}).",
            chance=percent(bins.promised[at]),
            share=percent(bins.observed[at]),
            answer=name,
            low=percent(low[at]),
            high=percent(high[at]),
        ),
        is_joined=False,
        has_dots=True,
        intervals=bins.interval,
    )


def actual_chart(unseen: Residuals, tree: Tree) -> Chart:
    """The chart has a dot for each row, or for a random sample of many."""
    predicted, actual = curves.sampled_predictions(unseen)
    dots = _("A dot is an unseen row.")
    if len(actual) < len(unseen.rows):
        dots = ngettext(
            "A dot is {count} random unseen row.",
            "A dot is one of {count} random unseen rows.",
            len(actual),
        )
    caption = " ".join([dots, _("On the dashed line, the tree is exactly right.")])
    return _against_actual(tree, predicted, actual, np.append(predicted, actual), caption)


def averages_chart(unseen: Residuals, tree: Tree) -> Chart:
    """This stands in for `actual_chart` in what others see, as none of its dots is a row."""
    groups = curves.averages(unseen, tree)
    caption = ngettext(
        "A dot is the average of {count} unseen row or more; its bar spans 80% of them.",
        "A dot is the average of {count} unseen rows or more; its bar spans 80% of them.",
        groups.fewest_rows,
    )
    shown = np.array([groups.predicted, groups.actual, *groups.span])
    chart = _against_actual(tree, groups.predicted, groups.actual, shown, caption)
    return replace(chart, intervals=groups.span)


def _against_actual(
    tree: Tree, predicted: Floats, actual: Floats, shown: Floats, caption: str
) -> Chart:
    """Both scales reach a little beyond all that is `shown`."""
    low = float(shown.min())
    high = float(shown.max())
    margin = (high - low) * 0.03 or abs(high) * 0.1 or 1.0
    low -= margin
    high += margin
    name = target_name(tree)
    text = partial(mean_text, tree.mean_value)
    return Chart(
        _("Predicted against actual"),
        caption,
        Scale(_("Predicted {target}", target=name), high, low, text),
        Scale(_("Actual {target}", target=name), high, low, text),
        predicted,
        actual,
        diagonal(low, high),
        lambda at: _(
            "Predicted {predicted}; really {actual}.",
            predicted=text(predicted[at]),
            actual=text(actual[at]),
        ),
        is_joined=False,
        has_dots=True,
    )
