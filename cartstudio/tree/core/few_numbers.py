"""Whether an outcome of few numbers is a count, or stands for classes."""

from typing import Any

import numpy as np
import pandas as pd

FEWEST_COUNTS = 4  # Three classes are often numbered 0, 1 and 2, the commonest first.
_FEWEST_WITHOUT_ZERO = 8  # Type codes from 1 to 7 may be numbered in that way too.
_THIN_TAIL = 0.05  # The highest count has at most this share of the commonest one's rows.
_EVEN_SHARE = 0.25
_SCORES = ((0, 10), (1, 10), (1, 5))


def rows_by_value(series: "pd.Series[Any]") -> "pd.Series[int]":
    rows: pd.Series[int] = series[np.isfinite(series)].value_counts()
    return rows.sort_index()


def fall_away(rows: "pd.Series[int]") -> bool:
    """Return whether the values are whole, and grow ever rarer after an early peak, as counts
    do.
    """
    values = rows.index.to_numpy(np.float64)
    uses = rows.to_numpy()
    fewest = FEWEST_COUNTS if 0 in values else _FEWEST_WITHOUT_ZERO
    if len(values) < fewest or values[0] < 0 or (values != np.floor(values)).any():
        return False
    peak = int(uses.argmax())
    has_tail = uses[-1] <= max(1, _THIN_TAIL * uses[peak]) and 3 * uses[-2] <= uses[peak]
    # A rise on the way down is put down to chance if it is within three standard errors.
    slopes = (uses[peak:], uses[peak::-1])
    is_steady = all(
        (each - np.minimum.accumulate(each) <= 3 * np.sqrt(2 * each) + 0.01 * uses.sum()).all()
        for each in slopes
    )
    return bool(has_tail and is_steady and 2 * peak <= len(values) and uses[peak] >= 10)


def are_even_numbering(rows: "pd.Series[int]") -> bool:
    """Return whether the values run on from 0 or 1 and none is rare, as with digits."""
    low, high = rows.index[[0, -1]]
    is_numbering = low in (0, 1) and high - low == len(rows) - 1
    return bool(is_numbering and rows.min() >= _EVEN_SHARE * rows.max())


def seldom_repeat(rows: "pd.Series[int]") -> bool:
    """Return whether there are several values with under two rows each, too few for classes."""
    return bool(len(rows) > FEWEST_COUNTS and rows.sum() < 2 * len(rows))


def may_be_score(rows: "pd.Series[int]") -> bool:
    """Return whether the values span a usual rating scale, and do not start with the commonest."""
    return tuple(rows.index[[0, -1]]) in _SCORES and not (fall_away(rows) and rows.argmax() == 0)
