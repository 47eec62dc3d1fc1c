"""A quick look at a fixed sample of every column, to learn which deserve a full one."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices, Mask

SAMPLE_ROWS = 400
FEWEST_ROWS_TO_TELL = 30  # In fewer, an honest column can follow almost any pattern by chance.


def is_quantity(column: pd.Series) -> bool:
    return column.dtype.kind in "iufmM"


def comparable(
    column: pd.Series, rows: Indices | slice = slice(None), is_sorted: bool = False
) -> Floats:
    """Return any column's values as floats that are equal where they are, with NaN for a blank.

    With `is_sorted`, which takes longer, a text gets the same number in any order of the rows.
    """
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
        return np.asarray(column.to_numpy()[rows], dtype=np.float64)
    values = column.array
    if isinstance(values, pd.Categorical):
        codes = values.codes[rows]
    elif dtype.kind in "iuf":
        return np.asarray(values[rows].to_numpy(dtype=np.float64, na_value=np.nan))
    else:
        try:
            codes = pd.factorize(values[rows], sort=is_sorted or dtype.kind in "mM")[0]
        except TypeError:  # Lists and the like are compared as text.
            codes = pd.factorize(column.iloc[rows].map(str, na_action="ignore"), sort=is_sorted)[0]
    return np.where(codes < 0, np.nan, codes)


def fixed_sample(rows: int, most: int) -> Indices:
    """Return the same rows on every run, in no order, so that a sorted file misleads nobody."""
    random = np.random.default_rng(0)
    return random.permutation(rows) if rows <= most else random.choice(rows, most, replace=False)


class Screen:
    """The sample as `values[column, row]`, sorted as `ranked`, with figures for each column."""

    def __init__(self, columns: list[pd.Series], rows: Indices) -> None:
        self.values = np.array([comparable(column, rows) for column in columns])
        self.order = np.argsort(self.values, axis=1)
        self.ranked = np.take_along_axis(self.values, self.order, axis=1)
        self.filled: NDArray[np.intp] = (~np.isnan(self.values)).sum(axis=1)
        self.steps = self.ranked[:, 1:] > self.ranked[:, :-1]
        self.distinct: NDArray[np.intp] = self.steps.sum(axis=1) + (self.filled > 0)
        self.whole: Mask = np.asarray(~(self.values > np.floor(self.values)).any(axis=1))
