"""A small additive model, in which each column is cut into a few bins that each add an amount."""

import math
from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints

MOST_ROWS = 40_000  # More rows than these would add little to so small a model.
_MOST_BINS = 12
_ROUNDS = 2
_LEAST_F = 2.0  # A column adds nothing unless its bins differ this many times as much as by luck.


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin 0 holds the blanks, and any categories that are too rare for a bin of their own."""

    column: int
    edges: Floats
    of_code: Ints | None = None

    @classmethod
    def of(cls, data: Dataset, column: int, rows: Ints, least_rows: float) -> "Bins":
        values = data.values[column][rows]
        values = values[np.isfinite(values)]
        if data.columns[column].kind == "category":
            codes = len(data.columns[column].categories)
            is_common = np.bincount(values.astype(np.int64), minlength=codes) >= least_rows
            return cls(column, np.zeros(0), np.append(is_common.cumsum() * is_common, 0))
        count = int(np.clip(math.sqrt(len(values) / least_rows), 2, _MOST_BINS))
        edges = np.sort(values)[np.arange(count) * len(values) // count] if len(values) else values
        return cls(column, np.unique(edges))

    @property
    def count(self) -> int:
        return len(self.edges) + 2 if self.of_code is None else int(self.of_code.max()) + 1

    def of_rows(self, data: Dataset, rows: Ints) -> Ints:
        values = data.values[self.column][rows]
        is_known = np.isfinite(values)
        if self.of_code is not None:
            return self.of_code[np.where(is_known, values, -1).astype(np.int64)]
        bins = is_known.astype(np.uint8)
        for edge in self.edges:  # With so few edges, this is quicker than a search.
            bins += values > edge
        return np.asarray(bins * is_known, np.int64)


def predicted(
    data: Dataset, rows: Ints, amounts: Floats, others: Ints, least_rows: float
) -> Floats:
    """Fit the model to these rows' centred amounts, and predict the other rows.

    It is fitted by backfitting, and each column's bins are shrunk by what luck would explain.
    """
    rows = rows[:MOST_ROWS]
    left = amounts[:MOST_ROWS] - amounts[:MOST_ROWS].mean()
    columns = [Bins.of(data, at, rows, least_rows) for at in range(len(data.columns))]
    binned = [bins.of_rows(data, rows).astype(np.int32) for bins in columns]
    added = [np.zeros(bins.count) for bins in columns]
    for _ in range(_ROUNDS):
        for own, amount in zip(binned, added, strict=True):
            left += amount[own]
            sizes = np.bincount(own, minlength=len(amount))
            means = np.bincount(own, left, len(amount)) / np.maximum(sizes, 1)
            between = sizes @ means**2
            by_luck = (np.count_nonzero(sizes) - 1) * left.var()
            amount[:] = means * (1 - by_luck / between) if between > _LEAST_F * by_luck else 0
            left -= amount[own]
    total = np.zeros(len(others))
    for bins, amount in zip(columns, added, strict=True):
        if amount.any():
            total += amount[bins.of_rows(data, others)]
    return total
