"""Columns that name or number the rows, or whose values are too rare to learn from."""

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats
from cartstudio.data.checks.screening import comparable, is_quantity
from cartstudio.data.values import headings

_FEWEST_ROWS = 5
_ENOUGH_ROWS = 20  # In fewer, an ordinary category may well have many values that are seen once.
_NEARLY_ALL = 0.8
_TOO_MANY_TO_LIST = 100
_WORDS_IN_A_TEXT = 4
# Where chance would repeat this many values, it repeats none once in 22,000 columns.
_TELLING_REPEATS = 10


def identifier_reason(name: str, column: pd.Series) -> str | None:
    """Say why the column tells rows apart rather than describing them, if it does."""
    if column.dtype.kind in "mMb":
        return None
    values = comparable(column)
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_ROWS:
        return None
    if is_quantity(column):
        return _numbering(name, column, values)
    if isinstance(column.array, pd.Categorical) and column.array.ordered:
        return None
    sizes = np.bincount(values.astype(np.intp))
    once = np.count_nonzero(sizes == 1)
    distinct = np.count_nonzero(sizes)
    if once >= (_NEARLY_ALL if len(values) >= _ENOUGH_ROWS else 1) * len(values):
        return "checkup.free_text" if _is_wordy(column) else "checkup.names_rows"
    if once >= _TOO_MANY_TO_LIST and 2 * once > distinct:
        return "checkup.rare_values"
    return None


def _is_wordy(column: pd.Series) -> bool:
    values = column.array
    texts = values.categories if isinstance(values, pd.Categorical) else column.dropna()
    some = texts[:: len(texts) // 1000 + 1]
    return bool(np.mean([len(str(text).split()) for text in some]) >= _WORDS_IN_A_TEXT)


def _numbering(name: str, column: pd.Series, values: Floats) -> str | None:
    """Whole numbers number the rows if none repeats, where a measurement's surely would."""
    hint = headings.hints_at_identifier(name)
    places = np.ptp(values) + 1
    repeats_by_chance = len(values) ** 2 / (2 * places)
    if not hint and (places < len(values) or repeats_by_chance < _TELLING_REPEATS):
        return None
    if (values != np.floor(values)).any():
        return None
    # Floats cannot tell very long numbers apart.
    gaps = np.diff(np.sort(column.to_numpy() if column.dtype == np.int64 else values))
    if hint:
        least = 0.5 if hint == "surely" and len(values) >= 2 * _ENOUGH_ROWS else 0.95
        is_varied = 1 + np.count_nonzero(gaps) >= least * len(values)
        return "checkup.numbers_rows" if is_varied else None
    # Values at planned steps of more than one, such as doses, do not repeat either.
    if gaps.min() != 1:
        return None
    is_measured = headings.hints_at_measurement(name)
    return "checkup.may_number_rows" if is_measured else "checkup.numbers_rows"
