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
    """Its rows are numbered afresh, and the ranks of its numbers have no gaps."""

    columns: Ints  # of the table
    is_category: Flags
    keys: Ints  # by (column, place)
    table_ranks: Ints  # by (column, rank here)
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
        classes = rows.data.classes[rows.rows[wanted]]
        is_category = np.array([rows.data.columns[at].kind == "category" for at in columns])
        keys, table_ranks = np.zeros((2, len(columns), len(classes)), np.int64)
        values, bins = np.empty(keys.shape), np.empty(keys.shape[::-1], np.uint8)
        renumbered = np.cumsum(wanted) - 1
        for at, kept in enumerate(keys):
            report(0)
            keep_rows(rows.keys[columns[at]], wanted, kept)
            ranks, numbers = kept >> RANK_SHIFT, renumbered[row_numbers(kept)]
            nth, is_blank = np.cumsum(np.diff(ranks, prepend=ranks[0]) > 0), ranks == BLANK
            table_ranks[at, nth] = ranks
            if not is_category[at]:
                ranks = np.where(is_blank, BLANK, nth)
            kept[:] = ranks << RANK_SHIFT | numbers << ROW_SHIFT | classes[numbers]
            values[at, numbers] = np.where(is_blank, np.nan, ranks)
            bins[numbers, at] = np.where(is_blank, BINS - 1, _bins(nth, is_category[at]))
        stands_for = np.maximum(rows.counts, 1) / np.maximum(quotas, 1)
        return cls(
            columns, is_category, keys, table_ranks, values, bins, classes, stands_for, share
        )


def _drawn(rows: SortedRows, quotas: Ints, seed: int, report: Report) -> Flags:
    """So many rows of each class, from those that have keys."""
    class_of_row = np.full(len(rows.rows), -1, np.int16)
    class_of_row[row_numbers(rows.keys[0])] = rows.keys[0] & CLASS_MASK
    wanted, random = np.zeros(len(rows.rows), dtype=bool), np.random.default_rng(seed)
    for number, quota in enumerate(quotas):
        report(0)
        wanted[random.choice(np.flatnonzero(class_of_row == number), quota, replace=False)] = True
    return wanted


def _bins(nth: Ints, is_category: bool) -> Ints:
    """For sorted distinct-value numbers: a compromise between equal rows and equal values."""
    if is_category or nth[-1] < BINS - 1:
        return nth % (BINS - 1)
    shares = np.searchsorted(nth, nth) / len(nth) + nth / (nth[-1] + 1)
    return np.asarray(shares / 2 * (BINS - 1), np.int64)
