"""The part of the training rows that the search works on: all of them, unless they are many."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.keys import CLASS_MASK, ROW_SHIFT, keep_rows
from cartstudio.tree.growing.sorting import SortedRows, row_numbers

MOST_CELLS = 1_500_000
_MOST_COLUMNS = 250
_MOST_ROWS = 40_000


@dataclass(frozen=True, eq=False)
class Subsample:
    """Its rows and columns are numbered afresh. Its keys keep the table's ranks."""

    rows: SortedRows
    schema: Schema
    columns: Ints  # of the table
    classes: Ints
    sampling_weights: Floats  # by class: how many of the table's rows one row here stands for

    @classmethod
    def of(
        cls, rows: SortedRows, schema: Schema, importance: Floats, seed: int, report: OnProgress
    ) -> "Subsample":
        """Of very many columns it takes the most important. Rare classes get extra rows."""
        columns = np.sort(np.argsort(-importance, kind="stable")[:_MOST_COLUMNS])
        size = min(_MOST_ROWS, MOST_CELLS // len(columns))
        share = min(size / rows.keys.shape[1], 1)
        least = size // (4 * len(rows.counts)) + 1
        quotas = np.clip((rows.counts * share).astype(np.int64), least, rows.counts)
        is_drawn = _stratified_draw(rows, quotas, seed, report)
        keys = np.empty((len(columns), quotas.sum()), np.int64)
        left_out_before = np.cumsum(~is_drawn)
        for column, kept in zip(columns, keys, strict=True):
            report(0)
            keep_rows(rows.keys[column], is_drawn, kept)
            kept -= left_out_before[row_numbers(kept)] << ROW_SHIFT
        data = replace(
            rows.data,
            columns=tuple(schema.columns[at] for at in columns),
            values=tuple(rows.data.values[at] for at in columns),
        )
        return cls(
            SortedRows(data, rows.rows[is_drawn], keys, quotas),
            replace(schema, columns=data.columns),
            columns,
            data.classes[rows.rows[is_drawn]],
            np.maximum(rows.counts, 1) / np.maximum(quotas, 1),
        )


def _stratified_draw(rows: SortedRows, quotas: Ints, seed: int, report: OnProgress) -> Flags:
    """So many rows of each class, from those that have keys."""
    class_of_row = np.full(len(rows.rows), -1, np.int16)
    class_of_row[row_numbers(rows.keys[0])] = rows.keys[0] & CLASS_MASK
    is_drawn = np.zeros(len(rows.rows), dtype=bool)
    random = np.random.default_rng(seed)
    for number, quota in enumerate(quotas):
        report(0)
        is_drawn[random.choice(np.flatnonzero(class_of_row == number), quota, replace=False)] = True
    return is_drawn
