"""Columns that say how much each row counts."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.data.checks.roles import Roles
from cartstudio.data.checks.row_keys import disagreement, repeats, row_keys
from cartstudio.data.checks.screening import FEWEST_ROWS_TO_TELL, SAMPLE_ROWS, comparable
from cartstudio.data.limits import FEW_VALUES, MOST_ROWS
from cartstudio.data.table import reading_of
from cartstudio.data.values import headings
from cartstudio.errors import CartStudioError
from cartstudio.messages import message

_NEARLY_FULL = 0.8  # A frequency table may leave out the combinations that nobody has.
_SPREAD_OF_COUNTS = 3  # The largest count is at least this many times the smallest.


def is_declared_weight(column: pd.Series) -> bool:
    reading = reading_of(column)
    return reading is not None and reading.is_weight


def count_column(
    frame: pd.DataFrame, target: str | None, candidates: Sequence[str], levels: Mapping[str, int]
) -> str | None:
    """Return the column that counts the rows, if the table lists each combination of the rest once.

    `levels` gives the columns that make up a combination, with the fewest values of each.
    """
    combinations = math.prod(max(count, 1) for count in levels.values())

    @cache
    def values_of(name: str) -> Floats:
        return comparable(frame[name])

    @cache
    def repeats_in(name: str) -> int:
        return repeats(row_keys([values_of(name)]))

    for name in reversed(candidates):
        column = frame[name]
        # A file's own weights may be counts whatever they are called, as SPSS has no other kind.
        is_hinted = headings.hints_at_count(name) or is_declared_weight(column)
        # Without a hint, the table must list most combinations, which rules out nearly all tables.
        is_too_sparse = combinations // max(levels.get(name, 1), 1) > len(frame) / _NEARLY_FULL
        if not is_hinted and (is_too_sparse or headings.hints_at_measurement(name)):
            continue
        rest = [each for each in levels if each != name]
        if not rest or column.dtype.kind not in "iuf" or not _may_be_counts(column, is_hinted):
            continue
        if repeats_in(max(rest, key=levels.__getitem__)) < _fewest_shared(len(frame)):
            continue
        columns = [values_of(each) for each in [*rest, *filter(None, [target])]]
        if _lists_each_combination_once(columns, is_hinted, ends_in_class=target is not None):
            return name
    return None


def _may_be_counts(column: pd.Series, is_hinted: bool) -> bool:
    counts = _with_zeros(column)
    is_whole = (counts >= 0) & (counts == np.floor(counts))
    if not (is_whole.all() and 1 < counts.max(initial=0) < np.inf):
        return False
    is_spread = counts.max() >= _SPREAD_OF_COUNTS * counts.min()
    return bool(is_hinted or (is_spread and FEWEST_ROWS_TO_TELL <= counts.sum() <= MOST_ROWS))


def _fewest_shared(lines: int) -> float:
    """In a frequency table, at least so many lines differ from another in just one column."""
    return max(0.1 * lines, 2)


def _lists_each_combination_once(
    columns: Sequence[Floats], is_hinted: bool, ends_in_class: bool
) -> bool:
    lines = len(columns[0])
    first = [values[:SAMPLE_ROWS] for values in columns]
    if len(columns) < 2 or repeats(row_keys(first)) or repeats(row_keys(columns)):
        return False
    sizes = sorted(len(np.unique(values)) for values in columns)
    if sizes[-2] > 1 and math.prod(sizes) <= lines / _NEARLY_FULL:
        return is_hinted or sizes[-1] <= FEW_VALUES
    if not (is_hinted and ends_in_class):
        return False
    # Many combinations may be missing, if lines that agree in the rest never agree in class.
    shared = repeats(row_keys(columns[:-1]))
    return shared >= _fewest_shared(lines) and disagreement(columns[-1]) ** shared < 0.01


def is_likely_weight(name: str, column: pd.Series) -> bool:
    """Weights are never negative, and are usually scaled to average 1. A body's weight is not."""
    if column.dtype.kind not in "iuf":
        return False
    values = comparable(column)
    values = values[~np.isnan(values)]
    if not (len(values) and 0 <= values.min() < values.max() < np.inf):
        return False
    hint = headings.hints_at_weight(name)
    if hint is not None:
        return hint == "surely" or bool(abs(values.mean() - 1) < 0.1)
    # Even a ratio that centres on 1 comes this close to it in under one table in a hundred.
    is_scaled = abs(values.mean() - 1) < 0.01 * values.std() / np.sqrt(len(values))
    if not is_scaled or len(values) < FEWEST_ROWS_TO_TELL:
        return False
    gaps = np.diff(np.unique(values))  # Planned doses around 1 are few, or evenly spaced.
    return len(gaps) > FEW_VALUES and not np.allclose(gaps, gaps[0])


def amounts_in(frame: pd.DataFrame, roles: Roles) -> tuple[NDArray[np.int64] | None, Floats | None]:
    """Return the counts and the weights, from those of the two columns that the frame has."""
    counts = weights = None
    if roles.counts and roles.counts in frame:
        counts = _counts_in(roles.counts, frame[roles.counts])
    if roles.weights and roles.weights in frame:
        weights = _amounts(roles.weights, frame[roles.weights], are_counts=False)
        weights = weights / weights.max()  # Then no sum overflows.
    return counts, weights


def written_out(frame: pd.DataFrame, roles: Roles) -> Indices | None:
    """Return each row as often as it counts, or None if that is simply every row."""
    times, weights = amounts_in(frame, roles)
    if weights is not None and not weights.all():
        times = (weights > 0) * (1 if times is None else times)
    return None if times is None else np.repeat(np.arange(len(frame)), times)


def _counts_in(name: str, column: pd.Series) -> NDArray[np.int64]:
    values = _amounts(name, column, are_counts=True)
    if (values != np.floor(values)).any():
        raise CartStudioError(message("checkup.counts_with_fractions", column=name))
    if values.max() > MOST_ROWS or values.sum() > MOST_ROWS:
        raise CartStudioError(message("checkup.too_many_counted", column=name, most=MOST_ROWS))
    return values.astype(np.int64)


def _amounts(name: str, column: pd.Series, are_counts: bool) -> Floats:
    def refusal(of_counts: str, of_weights: str, rows: Mask | None = None) -> CartStudioError:
        count = None if rows is None else np.count_nonzero(rows)
        return CartStudioError(
            message(of_counts if are_counts else of_weights, column=name, count=count)
        )

    column = column.infer_objects()
    if column.dtype.kind not in "iufb":
        raise refusal("checkup.counts_not_numbers", "checkup.weights_not_numbers")
    values = _with_zeros(column)
    if np.isinf(values).any():
        raise refusal("checkup.counts_infinite", "checkup.weights_infinite", np.isinf(values))
    if (values < 0).any():
        raise refusal("checkup.counts_negative", "checkup.weights_negative", values < 0)
    if not values.any():
        raise refusal("checkup.counts_all_zero", "checkup.weights_all_zero")
    return values


def lacks_amount(column: pd.Series) -> Mask:
    """As in SPSS, a weight that the file declares is also missing where it is negative."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    return ~(values >= 0) if is_declared_weight(column) else np.isnan(values)


def _with_zeros(column: pd.Series) -> Floats:
    """A row without a count or weight is left out, just like one whose amount is 0."""
    return np.where(lacks_amount(column), 0, column.to_numpy(np.float64, na_value=np.nan))
