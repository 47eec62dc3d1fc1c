"""Finding a table's clock: a date or number that counts regular steps, with one row at each."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats, Indices
from cartstudio.data.checks.row_keys import repeats, row_keys
from cartstudio.data.checks.screening import FEWEST_ROWS_TO_TELL, comparable, is_quantity
from cartstudio.data.values.spelling import heading_words

_FEWEST_DATES = 6
_YEARS = range(1800, 2101)
_MOST_KEYS = 8
_LONG_MOVE = 16  # Over this many steps, a random walk varies as many times more than over one.
_GLIMPSE_ROWS = 1000
# Not translated: these hints, for where the values cannot tell, are matched in every language.
_HINTS = {
    "time": "day week month quarter period dzień dnia tydzień tygodnia miesiąc okres",
    "calendar": "month year miesiąc rok",
    "person": (
        "birth birthdate birthday born dob signup signed sign joined join registered registration "
        "enrolled hired hire urodzenia rejestracji zapisu zatrudnienia"
    ),
}


def clock_among(frame: pd.DataFrame, target: str | None, names: Sequence[str]) -> str | None:
    """Return the first of these columns that is the table's clock. Dates come before numbers."""
    if len(frame) < FEWEST_ROWS_TO_TELL:
        return None
    dates = [name for name in names if frame[name].dtype.kind == "M"]
    numbers = [name for name in names if frame[name].dtype.kind in "iuf"]
    return next((name for name in (*dates, *numbers) if _is_clock(frame, name, target)), None)


def _is_clock(frame: pd.DataFrame, name: str, target: str | None) -> bool:
    column = frame[name]
    if _hints_at("person", name):
        return False
    some = slice(None, None, len(frame) // _GLIMPSE_ROWS + 1)
    is_dated = column.dtype.kind == "M"
    if not is_dated:
        glimpse = comparable(column, some)
        filled = glimpse[~np.isnan(glimpse)]
        if not len(filled) or (filled != np.floor(filled)).any():
            return False
        is_dated = _YEARS.start <= filled.min() and filled.max() < _YEARS.stop
    outcomes = None
    # Beside a month or a year, a day's number starts again and again.
    is_headed = _hints_at("time", name) and not any(
        _hints_at("calendar", other) for other in frame.columns if other != name
    )
    if not (is_dated or is_headed):
        # It may only number the rows, or be a dose. Just the outcome can tell that it is time.
        if target is None or not is_quantity(frame[target]):
            return False
        if not _lag_correlation(comparable(frame[target], some)[np.argsort(glimpse)]) > 0.3:
            return False
        outcomes = comparable(frame[target])
    steps = _regular_steps(column, _FEWEST_DATES if is_dated else FEWEST_ROWS_TO_TELL)
    if steps is None or (outcomes is not None and not _wanders(outcomes, steps)):
        return False
    others = [frame[other] for other in frame.columns if other not in (name, target)]
    return _has_one_row_at_each(steps, others)


def _hints_at(meaning: str, name: str) -> bool:
    return not set(_HINTS[meaning].split()).isdisjoint(heading_words(name).split())


def _regular_steps(column: pd.Series, fewest: int) -> Indices | None:
    """Return each row's step from 0, or -1 for a blank, if the steps are mostly of one length."""
    if column.dtype.kind == "M":
        column = (column - column.min()) / pd.Timedelta(days=1)
    values = comparable(column)
    lengths = np.diff(np.sort(values))
    lengths = lengths[lengths > 0]
    if len(lengths) + 1 < fewest or np.isnan(values).mean() > 0.05:
        return None
    # Months differ by a tenth, and one step in five may be a weekend.
    is_usual = np.abs(lengths / np.median(lengths) - 1) < 0.15
    return pd.factorize(values, sort=True)[0] if is_usual.mean() >= 0.75 else None


def _wanders(outcomes: Floats, steps: Indices) -> bool:
    """Return whether each outcome starts from the last and moves at random, as a stock or a
    price does.

    A curve moves steadily, noise around a curve takes each move back, and a sorted
    column only goes one way.
    """
    by_step = pd.Series(outcomes[steps >= 0]).groupby(steps[steps >= 0])
    levels = np.asarray(by_step.mean().dropna(), np.float64)
    moves = np.diff(levels)
    if len(levels) < FEWEST_ROWS_TO_TELL or min((moves > 0).mean(), (moves < 0).mean()) < 0.2:
        return False
    is_steady = np.var(levels[_LONG_MOVE:] - levels[:-_LONG_MOVE]) > 2 * _LONG_MOVE * np.var(moves)
    return _lag_correlation(levels) > 0.8 and _lag_correlation(moves) > -0.25 and not is_steady


def _lag_correlation(values: Floats) -> float:
    """Work out how well each value follows the one before it."""
    values = values[np.isfinite(values)]
    if len(values) < 2 or not (spread := np.ptp(values)):
        return 0.0
    values = (values - values.mean()) / spread
    return float(values[1:] @ values[:-1] / (values @ values))


def _has_one_row_at_each(steps: Indices, others: Sequence[pd.Series]) -> bool:
    """Tell whether each time step has one row, or one for each group.

    A group is told by one or two other columns, such as store and product.
    """
    rows = np.flatnonzero(steps >= 0)
    count = steps.max() + 1
    slack = 0.02 * len(rows)  # An hour comes twice when the clocks go back.
    if len(rows) - count <= slack:
        return True
    # With more groups than this, most would be absent from any one step.
    most = 2 * len(rows) / count
    at_one_step = np.flatnonzero(steps == np.bincount(steps[rows]).argmax())
    varying = (each for each in others if each.iloc[at_one_step].nunique() > 1)
    few = (each for each in varying if each.iloc[: int(4 * most)].nunique() <= most)
    keys = sorted(few, key=lambda each: -each.iloc[at_one_step].nunique())[:_MOST_KEYS]
    for columns in (*combinations(keys, 1), *combinations(keys, 2)):
        if repeats(row_keys([comparable(each, at_one_step) for each in columns])) > slack / count:
            continue
        groups = pd.factorize(row_keys([comparable(each, rows) for each in columns]))[0]
        if groups.max() < most and repeats(groups * count + steps[rows]) <= slack:
            return True
    return False
