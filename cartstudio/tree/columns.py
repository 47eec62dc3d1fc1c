"""A column as the tree sees it: every value a float64, and a blank NaN."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from cartstudio import words
from cartstudio.data.spelling import spelling_key
from cartstudio.data.table import DateOrder
from cartstudio.data.typed_text import parse_date, parse_number
from cartstudio.tree.kernels.records import Floats

# A date counts days since 1970, a time seconds; a category is its place in `categories`.
ColumnKind = Literal["number", "date", "time", "category", "ordered"]
SECONDS_A_DAY = 86_400
_TRUTHS = (("true", "1"), ("false", "0"))
_MICROSECONDS = 1_000_000


@dataclass(frozen=True)
class Column:
    name: str
    kind: ColumnKind
    categories: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, series: "pd.Series[Any]") -> "Column":
        series = _plain(series)
        if _holds_numbers(series):
            return cls(name, "number")
        if _holds_dates(series):
            has_times = (_microseconds(series) % (SECONDS_A_DAY * _MICROSECONDS) > 0).any()
            return cls(name, "time" if has_times else "date")
        texts = [as_text(value) for value in distinct_values(series)]
        if is_ordered(series):
            return cls(name, "ordered", tuple(dict.fromkeys(texts)))
        return cls(name, "category", tuple(sorted(set(texts))))

    @property
    def short_name(self) -> str:
        """For sentences in which the values matter more than the end of a long name."""
        return words.shorten(self.name, 30)

    @property
    def has_categories(self) -> bool:
        return self.kind in ("category", "ordered")

    def encode(self, series: "pd.Series[Any]") -> Floats:
        """The series' values. Whatever this column cannot hold becomes a blank."""
        series = _plain(series)
        if self.kind == "number" and (_holds_numbers(series) or types.is_bool_dtype(series)):
            if series.dtype == np.float64:
                return series.to_numpy()
            return series.to_numpy(np.float64, na_value=np.nan)
        if self.kind in ("date", "time") and _holds_dates(series):
            return self._from_microseconds(_microseconds(series))
        read = self._codes.find if self.has_categories else self.read
        return map_values(series, lambda value: read(as_text(value)))

    def read(self, text: str, date_order: DateOrder | None = None) -> float:
        """One value as people type it."""
        if self.has_categories:
            return self._codes.find(text)
        if self.kind == "number":
            number = parse_number(text)
            return math.nan if number is None else number
        moment = parse_date(text, date_order)
        if moment is None:
            return math.nan
        return float(self._from_microseconds(_microseconds(pd.Series([moment])))[0])

    def show(self, value: float) -> str:
        if not math.isfinite(value):
            return "blank"
        if self.has_categories:
            return self.categories[int(value)]
        if self.kind == "number":
            return number_text(value)
        if self.kind == "date":
            return str(np.datetime64(math.floor(value), "D"))
        text = str(np.datetime64(round(value * _MICROSECONDS), "us")).replace("T", " ")
        return text.rstrip("0").rstrip(".").removesuffix(":00")

    def _from_microseconds(self, moments: Floats) -> Floats:
        if self.kind == "date":  # the whole of a day is on one side of a split
            return np.floor(moments / (SECONDS_A_DAY * _MICROSECONDS))
        return moments / _MICROSECONDS

    @cached_property
    def _codes(self) -> "Lookup":
        return Lookup(self.categories)


class Lookup:
    """Finds a name as spelled, else whatever its case and spaces, else as the same number."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: code for code, name in enumerate(names)}

    def find(self, text: str) -> float:
        """The name's place, or NaN."""
        code = self._exact.get(text)
        if code is None:
            code = self._loose.get(spelling_key(text))
        return math.nan if code is None else code

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        loose: dict[str, int | None] = {}
        for code, name in enumerate(self._names):
            loose.setdefault(spelling_key(name), code)
        # pandas and spreadsheets turn the code 007 into the number 7.
        numbers: dict[str, int | None] = {}
        for code, name in enumerate(self._names):
            if name.isascii() and name.isdigit():
                bare = name.lstrip("0") or "0"
                numbers[bare] = None if bare in numbers else code
        twins = {a: loose[b] for pair in _TRUTHS for a, b in (pair, pair[::-1]) if b in loose}
        return (twins if len(self._names) <= 2 else {}) | numbers | loose


def number_text(value: float) -> str:
    """The shortest text that gives this very number back."""
    if value == 0 or 1e-9 <= abs(value) < 1e16:
        return np.format_float_positional(value + 0.0, trim="-")
    return repr(float(value))


def as_text(value: object) -> str:
    if type(value) is str:
        return value
    if isinstance(value, float | np.floating):
        return number_text(float(value))
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return str(value)


def is_ordered(series: "pd.Series[Any]") -> bool:
    return isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)


def distinct_values(series: "pd.Series[Any]") -> list[Any]:
    """The values that occur, blanks apart; a categorical's come in its own order."""
    codes, values = _factorize(series)
    occurs = np.zeros(len(values) + 1, dtype=bool)
    occurs[codes.astype(np.intp)] = True
    return list(values[occurs[:-1]].tolist())


def map_values(series: "pd.Series[Any]", convert: Callable[[Any], float]) -> Floats:
    """`convert` applied once for each distinct value. Blanks become NaN."""
    codes, values = _factorize(series)
    converted: Floats = np.array([*map(convert, values.tolist()), math.nan], dtype=np.float64)
    return np.asarray(converted.take(codes))


def _plain(series: "pd.Series[Any]") -> "pd.Series[Any]":
    """A duration as seconds, and a period as its start."""
    series = series.infer_objects()
    if series.dtype.kind == "m":
        return pd.Series(series.dt.total_seconds())
    return pd.Series(series.dt.start_time) if isinstance(series.dtype, pd.PeriodDtype) else series


def _factorize(series: "pd.Series[Any]") -> tuple[Any, "pd.Index[Any]"]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.cat.codes.to_numpy(), series.cat.categories
    try:
        return pd.factorize(series)
    except TypeError:  # cells that hold lists or the like
        return pd.factorize(series.map(str, na_action="ignore"))


def _holds_numbers(series: "pd.Series[Any]") -> bool:
    if series.dtype == object:
        return types.infer_dtype(series) in (
            "decimal",
            "integer",
            "floating",
            "mixed-integer-float",
        )
    return types.is_any_real_numeric_dtype(series.dtype)


def _holds_dates(series: "pd.Series[Any]") -> bool:
    if series.dtype == object:
        return types.infer_dtype(series) in ("date", "datetime")
    return types.is_datetime64_any_dtype(series)


def _microseconds(series: "pd.Series[Any]") -> Floats:
    """Since 1970, by the clock on the wall."""
    if series.dtype == object:  # each value may be in a zone of its own
        series = series.map(lambda value: pd.Timestamp(value).tz_localize(None), na_action="ignore")
    moments = pd.to_datetime(series).dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.where(np.isnat(moments), np.nan, moments.view(np.int64))
