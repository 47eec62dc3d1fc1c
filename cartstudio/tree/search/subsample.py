"""The part of the training rows that the search works on: all of them, unless they are many."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.core.arrays import index_ranges
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.keys import ROW_SHIFT, keep_rows
from cartstudio.tree.growing.pruning_path import PruningPath
from cartstudio.tree.growing.sorting import Layout, SortedRows, row_numbers

_MOST_CELLS = 1_500_000
_MOST_COLUMNS = 250
_MOST_ROWS = 40_000


@dataclass(frozen=True, eq=False)
class Subsample:
    """Its rows and columns are numbered afresh. Its keys keep the table's ranks."""

    rows: SortedRows
    schema: Schema
    columns: Ints  # These are places among the table's columns.
    classes: Ints
    sampling_weights: Floats  # For each class, one row here stands for so many of the table's.

    @classmethod
    def of(
        cls, rows: SortedRows, greedy: PruningPath, settings: Settings, report: OnProgress
    ) -> "Subsample":
        """Of very many columns it takes the most important. Rare classes get extra rows."""
        schema = greedy.grown.schema
        importance = greedy.grown.importance
        columns = np.sort(np.argsort(-importance, kind="stable")[:_MOST_COLUMNS])
        size = min(_MOST_ROWS, _MOST_CELLS // len(columns))
        share = min(size / rows.keys.shape[1], 1)
        least = size // (4 * len(rows.counts)) + 1
        quotas = np.clip((rows.counts * share).astype(np.int64), least, rows.counts)
        draws = _stratified_draw(rows, quotas, settings.seed, report)
        keys = np.empty((len(columns), quotas.sum()), np.int64)
        first_number = np.cumsum(draws) - draws
        distinct = np.empty(np.count_nonzero(draws), np.int64)
        for column, kept in zip(columns, keys, strict=True):
            report(0)
            keep_rows(rows.keys[column], draws > 0, distinct)
            old = row_numbers(distinct)
            new = index_ranges(first_number[old], draws[old])
            kept[:] = np.repeat(distinct - (old << ROW_SHIFT), draws[old]) | new << ROW_SHIFT
        drawn = np.repeat(rows.rows, draws)
        data = replace(
            rows.data,
            weights=None,
            columns=tuple(schema.columns[at] for at in columns),
            values=tuple(rows.data.values[at] for at in columns),
        )
        return cls(
            SortedRows(data, drawn, keys, quotas, Layout.all_sorted(len(keys))),
            replace(schema, columns=data.columns),
            columns,
            data.classes[drawn],
            np.where(rows.counts, rows.totals, 1) / np.maximum(quotas, 1),
        )


def _stratified_draw(rows: SortedRows, quotas: Ints, seed: int, report: OnProgress) -> Ints:
    """How often each row is drawn. Bits hold no weights, so heavy rows are drawn more often."""
    class_of_row = np.where(
        True if rows.wanted is None else rows.wanted, rows.data.classes[rows.rows], -1
    )
    draws = np.zeros(len(rows.rows), np.int64)
    random = np.random.default_rng(seed)
    for number in np.flatnonzero(quotas):
        report(0)
        members = np.flatnonzero(class_of_row == number)
        if rows.weights is None:
            draws[random.choice(members, quotas[number], replace=False)] = 1
        else:  # In systematic sampling, each row's draws are within one of its due.
            members = random.permutation(members)
            due = np.cumsum(rows.weights[members])
            marks = (np.arange(quotas[number]) + random.random()) / quotas[number] * due[-1]
            np.add.at(draws, members[np.searchsorted(due, marks)], 1)
    return draws
