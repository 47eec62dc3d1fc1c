"""A column as the tree sees it: every value a float64, and a blank NaN."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from cartstudio.data.known_values import (
    as_numbers,
    current_reading,
    holds_dates,
    holds_numbers,
    plain_numbers,
    read_known,
    read_ticks,
)
from cartstudio.data.table import Reading, reading_of
from cartstudio.data.values.blank_markers import is_blank_quantity
from cartstudio.data.values.category_lookup import CategoryLookup, misreadings
from cartstudio.data.values.duration_text import MINUTES_FIRST, duration_text
from cartstudio.data.values.typed_text import parse_number
from cartstudio.tree.core.coded import MOST_LEVELS, Coded, Values, narrowed
from cartstudio.tree.core.kernels.records import Floats, Ints

# A date counts days since 1970, a time seconds; a category is its place in `categories`.
# A duration is a length of time or a time of day, in seconds.
ColumnKind = Literal["number", "date", "time", "duration", "category", "ordered"]
SECONDS_A_DAY = 86_400
_MICROSECONDS = 1_000_000
_GLIMPSE_ROWS = 10_000
_LARGEST_WHOLE = 1e15  # Beyond this, the next whole number may not be a float.


@dataclass(frozen=True)
class Column:
    name: str
    kind: ColumnKind
    categories: tuple[str, ...] = ()
    # How training's values were written, by which raw values are read.
    reading: Reading = field(default=Reading("category"), compare=False, repr=False)
    # These change only how a threshold is worded.
    is_whole: bool = field(default=False, compare=False, repr=False)
    is_flag: bool = field(default=False, compare=False, repr=False)  # It holds just 0 and 1.

    @classmethod
    def of(cls, name: str, series: "pd.Series[Any]") -> "Column":
        series = _plain(series)
        if series.dtype.kind == "m":
            return cls(name, "duration", reading=current_reading(series, "duration"))
        if holds_numbers(series):
            numbers = plain_numbers(series)
            is_whole = _are_whole(numbers[:100]) and _are_whole(numbers)
            is_flag = is_whole and _are_flags(numbers[:100]) and _are_flags(numbers)
            return cls(name, "number", (), current_reading(series, "number"), is_whole, is_flag)
        if holds_dates(series):
            has_times = (_microseconds(series) % (SECONDS_A_DAY * _MICROSECONDS) > 0).any()
            return cls(name, "time" if has_times else "date", (), current_reading(series, "date"))
        texts = [as_text(value) for value in distinct_values(series)]
        reading = current_reading(series, "category")
        if is_ordered(series):
            return cls(name, "ordered", tuple(dict.fromkeys(texts)), reading)
        return cls(name, "category", tuple(sorted(set(texts))), reading)

    @property
    def has_categories(self) -> bool:
        return self.kind in ("category", "ordered")

    def encode(self, series: "pd.Series[Any]") -> Floats:
        """Turn a series into this column's numbers. Whatever it cannot hold becomes a blank."""
        return encode_together([self], [series])[0]

    def encode_own(self, series: "pd.Series[Any]") -> Floats:
        """Encode a series that already has the type that this column had in training."""
        series = _plain(series)
        if self.has_categories:
            places, codes = places_and_codes(series, self.lookup)
            return np.asarray(codes.take(places))
        if self.kind == "number":
            return np.asarray(as_numbers(series))
        if self.kind == "duration":
            return np.asarray(series.dt.total_seconds(), dtype=np.float64)
        moments = _microseconds(series)
        if self.kind == "date":  # The whole of a day is on one side of a split.
            return np.floor(moments / (SECONDS_A_DAY * _MICROSECONDS))
        return moments / _MICROSECONDS

    def encode_narrowly(self, series: "pd.Series[Any]") -> Values:
        """Encode as `encode_own` does, but in a byte a row where that is possible."""
        series = _plain(series)
        if self.has_categories and len(self.categories) <= MOST_LEVELS:
            return Coded.of_places(*places_and_codes(series, self.lookup), len(self.categories))
        return narrowed(plain_numbers(series) if self.kind == "number" else self.encode_own(series))

    def read(self, text: str) -> float:
        """Read one value as a file might hold it. A value in another unit raises an error."""
        if self.has_categories:
            return self.lookup.find(text)
        if text not in self._read_before:
            self._read_before[text] = float(self.encode(pd.Series([text], dtype=object))[0])
        return self._read_before[text]

    def is_blank(self, text: str) -> bool:
        """Return whether a text that `read` makes nothing of says that there is no value."""
        if self.has_categories:
            return self.lookup.is_blank(text)
        if parse_number(text) in self.reading.blank_codes:
            return True
        return is_blank_quantity(text.strip()) or text.strip() in self.reading.strays

    def show(self, value: float) -> str:
        """Return the value as exact text, the same in every language. A blank is empty."""
        if not math.isfinite(value):
            return ""
        if self.has_categories:
            return self.categories[int(value)]
        if self.kind == "number":
            return number_text(value)
        if self.kind == "duration":
            return duration_text(value, with_seconds=MINUTES_FIRST in self.reading.signs)
        if self.kind == "date":
            return str(np.datetime64(math.floor(value), "D"))
        text = str(np.datetime64(round(value * _MICROSECONDS), "us")).replace("T", " ")
        return text.rstrip("0").rstrip(".").removesuffix(":00")

    @cached_property
    def lookup(self) -> CategoryLookup:
        return CategoryLookup(self.categories, self.reading)

    @cached_property
    def _read_before(self) -> dict[str, float]:
        """Each step of a record's explanation asks for its values, and each takes a millisecond."""
        return {}


def encode_together(columns: Sequence[Column], series: Sequence["pd.Series[Any]"]) -> list[Floats]:
    """Encodes a table's columns at once, as each can show how the others are written."""
    raw = {column.name: _plain(each) for column, each in zip(columns, series, strict=True)}
    for column in columns:
        if column.reading.tick:
            raw[column.name] = read_ticks(raw[column.name], column.reading.tick)
    trained = {column.name: column.reading for column in columns if not column.has_categories}
    known = raw | read_known({name: raw[name] for name in trained}, trained)
    return [column.encode_own(known[column.name]) for column in columns]


def places_and_codes(series: "pd.Series[Any]", lookup: CategoryLookup) -> tuple[Any, Floats]:
    """Give each row's place among the series' own values, and the category of each, or NaN."""
    reading = reading_of(series)
    encoding = reading.file.encoding if reading else None

    def find(value: object) -> float:
        text = as_text(value)
        code = lookup.find(text)
        for other in misreadings(text, encoding) if math.isnan(code) else ():
            code = lookup.find(other) if math.isnan(code) else code
        return code

    places, values = _factorize(series)
    return places, np.array([*map(find, values.tolist()), math.nan], dtype=np.float64)


def number_text(value: float) -> str:
    """Return the shortest text that gives this very number back."""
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
    if isinstance(value, timedelta):
        return duration_text(value.total_seconds())
    return str(value)


def is_ordered(series: "pd.Series[Any]") -> bool:
    return isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)


def distinct_values(series: "pd.Series[Any]") -> list[Any]:
    """Return the values that occur, blanks apart; a categorical's come in its own order."""
    codes, values = _factorize(series)
    occurs = np.zeros(len(values) + 1, dtype=bool)
    occurs[codes[:: len(codes) // _GLIMPSE_ROWS + 1]] = True
    if not occurs[:-1].all():
        occurs[codes.astype(np.intp)] = True
    return list(values[occurs[:-1]].tolist())


def _are_flags(numbers: Any) -> bool:
    return not ((numbers < 0) | (numbers > 1)).any()


def _are_whole(numbers: Any) -> bool:
    """Return whether all the numbers that are not blank are whole."""
    if numbers.dtype.kind != "f":
        return max(-int(numbers.min(initial=0)), int(numbers.max(initial=0))) <= _LARGEST_WHOLE
    return not ((np.floor(numbers) < numbers) | (np.abs(numbers) > _LARGEST_WHOLE)).any()


def _plain(series: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return the series with its objects given a type, and any period replaced by its start."""
    series = series.infer_objects() if series.dtype == object else series
    return pd.Series(series.dt.start_time) if isinstance(series.dtype, pd.PeriodDtype) else series


def _factorize(series: "pd.Series[Any]") -> tuple[Any, "pd.Index[Any]"]:
    """Give each row's place in a list of values, or -1 for a blank. Some values may not occur."""
    if isinstance(series.array, pd.Categorical):
        return series.array.codes, series.array.categories
    if series.dtype == np.int64 and isinstance(coded := narrowed(series.to_numpy()), Coded):
        return coded.codes, pd.Index(coded.levels[:-1].astype(np.int64))
    try:
        return pd.factorize(series)
    except TypeError:  # Some cells hold lists or the like.
        return pd.factorize(series.map(str, na_action="ignore"))


def _microseconds(series: "pd.Series[Any]") -> Floats:
    """Give each moment in microseconds since 1970, by its local clock."""
    if series.dtype == object:  # Each value may be in a zone of its own.
        series = series.map(lambda value: pd.Timestamp(value).tz_localize(None), na_action="ignore")
    moments = pd.to_datetime(series).dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.where(np.isnat(moments), np.nan, moments.view(np.int64))


def texts_at(texts: Any, places: Ints) -> "pd.Categorical[str]":
    """Return a column with the text at each of these places. An empty text becomes a blank."""
    codes, distinct = pd.factorize(pd.Series([text or None for text in texts], dtype="str"))
    return pd.Categorical.from_codes(codes[places], distinct)
