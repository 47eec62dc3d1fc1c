"""The column to predict: its classes, or a number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
import pandas as pd
from pandas.api import types

from cartstudio.data.limits import FEW_VALUES, MOST_CLASSES
from cartstudio.data.table import Reading
from cartstudio.data.values.category_lookup import CategoryLookup
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.tree.core.columns import (
    Column,
    as_text,
    distinct_values,
    is_ordered,
    number_text,
    places_and_codes,
)
from cartstudio.tree.core.few_numbers import (
    are_even_numbering,
    fall_away,
    may_be_score,
    rows_by_value,
    seldom_repeat,
)
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.settings import Aim, Settings

if TYPE_CHECKING:
    from cartstudio.tree.outcomes.base import Outcome

NO_CLASS = -1
LARGEST_OUTCOME = 1e50  # Its fourth power, summed over the rows, must stay finite.

ClassLabel = str | int | float | bool
Kind = Literal["classes", "number", "ordered", "survival", "effect"]


@dataclass(frozen=True)
class Target:
    name: str
    labels: tuple[ClassLabel, ...]  # These are the classes as `predict` returns them.
    cuts: tuple[float, ...] = ()  # These are set when the classes are ranges of a number.
    # This is set when the regression engine grows the tree, and there are then no labels.
    column: Column | None = None
    event: str | None = None  # If it is set, this value of `column` counts as 1, and others as 0.
    duration: Column | None = None  # These are the follow-up times of the event.
    horizon: float | None = None  # The chance of the event is given by this time,
    times: tuple[float, ...] = ()  # which is one of these, at which the nodes keep their curves.
    event_labels: tuple[ClassLabel, ...] = ()  # These head the chances of no event and of one.
    treatment: Column | None = None  # This gives the arm of a trial,
    control: str | None = None  # and this is its value in the control arm.
    is_ordered: bool = False  # The labels are then the steps of a scale, lowest first,
    off_scale: tuple[str, ...] = ()  # and rows with these answers are left out.
    is_made: bool = field(default=False, compare=False)  # A step worded the labels.
    aim: Aim | None = None
    confounder: str | None = None  # This column shows that the arms were not drawn at random.

    @classmethod
    def of_numbers(
        cls, name: str, series: "pd.Series[Any]", reading: Reading | None = None
    ) -> "Target":
        column = Column.of(name, series)
        if column.kind != "number":
            raise CartStudioError(message("targets.no_average", target=name))
        values = column.encode_own(series)
        values = values[np.isfinite(values)]
        if len(values) == 0 or values.min() == values.max():
            raise CartStudioError(message("targets.constant", target=name))
        if np.abs(values).max() > LARGEST_OUTCOME:
            raise CartStudioError(message("targets.too_large", target=name))
        return cls(name, (), column=replace(column, reading=reading or column.reading))

    @classmethod
    def asked_for(
        cls,
        name: str,
        series: "pd.Series[Any]",
        kind: Kind,
        ranges: int | Sequence[float] | None,
        reading: Reading | None = None,
    ) -> "Target":
        """Return the target of the kind that `kind_asked_for` gave."""
        if kind == "number":
            return cls.of_numbers(name, series, reading)
        return cls.of(name, series, ranges)

    @cached_property
    def outcome(self) -> "Outcome":
        """The outcome holds all that differs by kind of target, so no other code tests the kind."""
        return outcome_type(self.kind)(self)

    @property
    def kind(self) -> Kind:
        if self.duration is not None:
            return "survival"
        if self.treatment is not None:
            return "effect"
        if self.is_number:
            return "number"
        return "ordered" if self.is_ordered else "classes"

    @property
    def names(self) -> tuple[str, ...]:
        """Return the columns that hold a row's true answer, with the target's own first."""
        return self.name, *(each.name for each in (self.duration, self.treatment) if each)

    def asked_in(self, settings: Settings) -> Settings:
        """Change the settings so that they ask for this target."""
        return replace(
            settings,
            outcome="ordered" if self.is_ordered else "number" if self.is_number else "classes",
            scale=self.classes if self.is_ordered and not self.cuts else None,
            ranges=self.cuts or None,
            duration=self.duration.name if self.duration else None,
            horizon=self.horizon,
            treatment=self.treatment.name if self.treatment else None,
            control=self.control,
            event=self.event,
            aim=self.aim or "auto",
        )

    def places_in(self, other: "Target") -> Ints | None:
        """Return each class's number in another target, if that has the same classes of this
        column.
        """
        if self.names != other.names or sorted(self.classes) != sorted(other.classes):
            return None
        return np.array([other.classes.index(name) for name in self.classes], np.int64)

    def read_as(self, readings: Mapping[str, Reading]) -> "Target":
        """Give the target's columns other readings. Classes keep no reading."""
        column, duration, treatment = (
            each and replace(each, reading=readings[each.name])
            for each in (self.column, self.duration, self.treatment)
        )
        return replace(self, column=column, duration=duration, treatment=treatment)

    def responses(self, truth: Sequence["pd.Series[Any]"]) -> Floats:
        """Encode the series of `names` as numbers, by (series, row). Plain classes need none."""
        if self.kind == "ordered":
            return self._steps(truth[0])[None]
        if self.column is None:
            return np.zeros((0, len(truth[0])))
        own = self.column.encode(truth[0])
        if self.event is not None:
            own = _indicator(own, self.column.read(self.event))
        if self.duration is not None:
            return np.stack([own, self.duration.encode(truth[1])])
        if self.treatment is not None and self.control is not None:
            arms = self.treatment.encode(truth[1])
            return np.stack([own, 1 - _indicator(arms, self.treatment.read(self.control))])
        return own[None]

    def _steps(self, series: "pd.Series[Any]") -> Floats:
        """Give each row's step. An answer off the scale has NO_CLASS, and a blank has NaN."""
        steps = self.encode(series)
        return np.where(steps != NO_CLASS, steps, np.where(self.is_off(series), NO_CLASS, np.nan))

    def is_off(self, series: "pd.Series[Any]") -> Flags:
        """Marks the answers that are off the scale."""
        if not self.off_scale:
            return np.zeros(len(series), bool)
        places, codes = places_and_codes(series, CategoryLookup(self.off_scale))
        return np.asarray(~np.isnan(codes).take(places))

    @property
    def is_number(self) -> bool:
        return self.column is not None

    @property
    def class_count(self) -> int:
        """To the engine, all the rows of a regression tree are of one class."""
        return len(self.labels) or 1

    @classmethod
    def of(
        cls, name: str, series: "pd.Series[Any]", ranges: int | Sequence[float] | None = None
    ) -> "Target":
        if ranges is not None:
            return cls._of_ranges(name, series, ranges)
        if types.is_float_dtype(series):
            series = series[np.isfinite(series)]
        values = distinct_values(series)
        if not values:
            raise CartStudioError(message("targets.no_values", target=name))
        if len(values) == 1:
            raise CartStudioError(
                message("targets.one_value", target=name, value=as_text(values[0]))
            )
        is_number = types.is_any_real_numeric_dtype(series.dtype)
        if is_number and len(values) > FEW_VALUES and not _could_be_codes(values, len(series)):
            raise CartStudioError(message("targets.many_numbers", target=name, count=len(values)))
        if series.dtype.kind == "m" and len(values) > max(FEW_VALUES, len(series) / 3):
            raise CartStudioError(message("targets.many_times", target=name, count=len(values)))
        if len(values) > MOST_CLASSES:
            raise CartStudioError(
                message("targets.many_values", target=name, count=len(values), most=MOST_CLASSES)
            )
        labels = list({as_text(value): _label(value) for value in values}.values())
        if not is_ordered(series):
            labels.sort(key=None if all(isinstance(v, Real) for v in labels) else as_text)
        return cls(name, tuple(labels))

    @classmethod
    def _of_ranges(
        cls, name: str, series: "pd.Series[Any]", ranges: int | Sequence[float]
    ) -> "Target":
        if Column.of(name, series).kind != "number":
            raise CartStudioError(message("targets.no_ranges", target=name))
        values = _numbers(name, series)
        values = values[np.isfinite(values)]
        cuts = _even_cuts(values, int(ranges)) if isinstance(ranges, Integral | int) else ranges
        cuts = sorted(set(map(float, cuts)))
        if not 0 < len(cuts) < MOST_CLASSES:
            raise CartStudioError(
                message("targets.number_of_ranges", target=name, most=MOST_CLASSES)
            )
        labels = _range_labels(cuts)
        rows = np.bincount(np.searchsorted(cuts, values), minlength=len(labels))
        if not rows.all():
            raise CartStudioError(_empty_range(name, cuts, int(rows.argmin())))
        return cls(name, labels, tuple(cuts))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(map(as_text, self.labels))

    @cached_property
    def has_numbered_classes(self) -> bool:
        return all(type(label) in (int, float) for label in self.labels)

    def encode(self, series: "pd.Series[Any]") -> Ints:
        """Return each row's class number; NO_CLASS where it is blank or not one of the classes."""
        if self.column is not None:
            return np.where(np.isfinite(self.column.encode(series)), 0, NO_CLASS)
        if self.cuts:
            values = _numbers(self.name, series)
            return np.where(np.isfinite(values), np.searchsorted(self.cuts, values), NO_CLASS)
        places, codes = places_and_codes(series, CategoryLookup(self.classes))
        classes: Ints = np.where(np.isnan(codes), NO_CLASS, codes).astype(np.int64).take(places)
        return classes

    def number_of(self, label: object) -> int:
        if self.is_number:
            raise CartStudioError(message("targets.no_classes", target=self.name))
        code = CategoryLookup(self.classes).find(as_text(label))
        if np.isnan(code):
            raise CartStudioError(
                message("targets.no_such_class", target=self.name, name=as_text(label))
            )
        return int(code)


def outcome_type(kind: Kind) -> type["Outcome"]:
    # The outcomes stand on the whole package, so they are imported only when first needed.
    from cartstudio.tree.outcomes.classes import ClassOutcome
    from cartstudio.tree.outcomes.effect.outcome import EffectOutcome
    from cartstudio.tree.outcomes.number import NumberOutcome
    from cartstudio.tree.outcomes.ordered import OrderedOutcome
    from cartstudio.tree.outcomes.survival.outcome import SurvivalOutcome

    types: dict[Kind, type[Outcome]] = {
        "classes": ClassOutcome,
        "number": NumberOutcome,
        "survival": SurvivalOutcome,
        "ordered": OrderedOutcome,
        "effect": EffectOutcome,
    }
    return types[kind]


def _indicator(values: Floats, value: float) -> Floats:
    return np.where(np.isnan(values), np.nan, values == value)


def suits_classes(series: "pd.Series[Any]") -> bool:
    """Return whether a number column's values could each be a class."""
    if series.iloc[:1000].nunique() > MOST_CLASSES:
        return False
    values = series[np.isfinite(series)].unique()
    return len(values) <= FEW_VALUES or _could_be_codes(
        values[: MOST_CLASSES + 1].tolist(), len(series)
    )


def kind_asked_for(series: "pd.Series[Any]", settings: Settings) -> Kind:
    """Return the kind of outcome that the settings, or else the values, call for."""
    return "number" if is_regression(series, settings) else "classes"


def is_regression(series: "pd.Series[Any]", settings: Settings) -> bool:
    """Return whether the settings, or else the values, say to predict the number itself."""
    if settings.outcome != "auto":
        return settings.outcome == "number"
    if settings.ranges is not None or not types.is_any_real_numeric_dtype(series.dtype):
        return False
    if not suits_classes(series):
        return True
    rows = rows_by_value(series)
    is_amount = fall_away(rows) if len(rows) <= FEW_VALUES else not are_even_numbering(rows)
    return (is_amount or seldom_repeat(rows)) and not settings.needs_classes


def is_in_doubt(series: "pd.Series[Any]") -> bool:
    """Return whether the values could as well be classes as a number, as a score from 0 to 10
    could.
    """
    if not types.is_any_real_numeric_dtype(series.dtype) or not suits_classes(series):
        return False
    rows = rows_by_value(series)
    if not 2 < len(rows) <= FEW_VALUES or seldom_repeat(rows):
        return False
    return may_be_score(rows) or not (fall_away(rows) or are_even_numbering(rows))


# Not translated: these are class labels, which `predict` returns and projects save.
def _range_labels(cuts: Sequence[float]) -> tuple[str, ...]:
    texts = [number_text(cut) for cut in cuts]
    middle = (f"over {low} to {high}" for low, high in pairwise(texts))
    return f"up to {texts[0]}", *middle, f"over {texts[-1]}"


def _empty_range(name: str, cuts: Sequence[float], at: int) -> Message:
    if at == 0:
        return message("targets.empty_first_range", target=name, high=cuts[0])
    if at == len(cuts):
        return message("targets.empty_last_range", target=name, low=cuts[-1])
    return message("targets.empty_range", target=name, low=cuts[at - 1], high=cuts[at])


def _could_be_codes(values: list[Any], rows: int) -> bool:
    return len(values) <= min(MOST_CLASSES, rows / 3) and all(v == int(v) for v in values)


def _label(value: object) -> ClassLabel:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    # A project file holds no dates as labels. Other objects come only from Python, and go back.
    return as_text(value) if isinstance(value, pd.Timestamp) else cast(ClassLabel, value)


def _numbers(name: str, series: "pd.Series[Any]") -> Floats:
    return Column(name, "number", reading=Reading("number")).encode(series)


def _even_cuts(values: Floats, ranges: int) -> list[float]:
    """Cuts at the column's own values that give each range about as many rows."""
    if len(values) == 0:
        return []
    shares = np.linspace(0, 1, min(ranges, MOST_CLASSES + 1) + 1)[1:-1]
    cuts = np.quantile(values, shares, method="inverted_cdf")
    below_top = values[values < values.max()]
    if len(below_top) == 0:
        return []
    cuts = np.unique(np.minimum(cuts, below_top.max()))
    rounded = np.array([float(f"{cut:.4g}") for cut in cuts])
    keeps_ranges = np.bincount(np.searchsorted(rounded, values), minlength=len(cuts) + 1)
    exact = np.bincount(np.searchsorted(cuts, values))
    close = (np.abs(keeps_ranges - exact) <= 0.02 * exact).all()
    return list((rounded if close else cuts).tolist())
