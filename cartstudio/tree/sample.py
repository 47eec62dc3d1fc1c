"""The part of the training rows that the search works on: all of them, unless they are many."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.drafting import row_numbers
from cartstudio.tree.growing import Report
from cartstudio.tree.kernels.keys import (
    BLANK,
    CLASS_MASK,
    RANK_SHIFT,
    ROW_MASK,
    ROW_SHIFT,
    keep_rows,
)
from cartstudio.tree.kernels.records import Flags, Floats, Ints
from cartstudio.tree.kernels.refitting import BINS
from cartstudio.tree.sorting import SortedRows

_MOST_COLUMNS = 250
_MOST_ROWS = 40_000
_MOST_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Its rows are numbered afresh. Their ranks stay those of the whole table."""

    columns: Ints  # of the table
    is_category: Flags
    keys: Ints  # by (column, place)
    values: Floats  # ranks by (column, row); NaN for blanks
    bins: NDArray[np.uint8]  # by (row, column)
    classes: Ints
    stands_for: Floats  # by class: how many of the table's rows one row here stands for
    share: float  # of the table's rows

    @classmethod
    def of(cls, rows: SortedRows, importance: Floats, seed: int, report: Report) -> "Sample":
        """Of very many columns it takes the most important. Rare classes get extra rows."""
        columns = np.sort(np.argsort(-importance, kind="stable")[:_MOST_COLUMNS])
        size = min(_MOST_ROWS, _MOST_CELLS // len(columns))
        share = min(size / rows.keys.shape[1], 1)
        least = size // (4 * len(rows.counts)) + 1
        quotas = np.clip((rows.counts * share).astype(np.int64), least, rows.counts)
        wanted = _drawn(rows, quotas, seed, report)
        keys = np.empty((len(columns), quotas.sum()), np.int64)
        renumbered = (np.cumsum(wanted) - 1) << ROW_SHIFT
        for kept, column in zip(keys, columns, strict=True):
            report(0)
            keep_rows(rows.keys[column], wanted, kept)
            kept[:] = kept & ~(ROW_MASK << ROW_SHIFT) | renumbered[row_numbers(kept)]
        is_category = np.array([rows.data.columns[at].kind == "category" for at in columns])
        classes = rows.data.classes[rows.rows[wanted]]
        stands_for = np.maximum(rows.counts, 1) / np.maximum(quotas, 1)
        values, bins = np.empty(keys.shape), np.empty(keys.shape[::-1], np.uint8)
        for at, kept in enumerate(keys):
            report(0)
            ranks, numbers = kept >> RANK_SHIFT, row_numbers(kept)
            values[at, numbers] = np.where(ranks == BLANK, np.nan, ranks)
            bins[numbers, at] = _bins(ranks, is_category[at])
        return cls(columns, is_category, keys, values, bins, classes, stands_for, share)


def _drawn(rows: SortedRows, quotas: Ints, seed: int, report: Report) -> Flags:
    """So many rows of each class, from those that have keys."""
    class_of_row = np.full(len(rows.rows), -1, np.int16)
    class_of_row[row_numbers(rows.keys[0])] = rows.keys[0] & CLASS_MASK
    wanted, random = np.zeros(len(rows.rows), dtype=bool), np.random.default_rng(seed)
    for number, quota in enumerate(quotas):
        report(0)
        wanted[random.choice(np.flatnonzero(class_of_row == number), quota, replace=False)] = True
    return wanted


def _bins(ranks: Ints, is_category: bool) -> Ints:
    """For sorted ranks. The bins are a compromise between equal rows and equal distinct values."""
    nth = np.cumsum(np.diff(ranks, prepend=ranks[0]) > 0)
    bins = nth % (BINS - 1)
    if not is_category and nth[-1] >= BINS - 1:
        shares = np.searchsorted(ranks, ranks) / len(ranks) + nth / (nth[-1] + 1)
        bins = (shares / 2 * (BINS - 1)).astype(np.int64)
    return np.where(ranks == BLANK, BINS - 1, bins)
