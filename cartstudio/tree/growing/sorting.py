"""Training rows with every column sorted once, for a tree and all its folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.progress import Progress
from cartstudio.threads import in_parallel
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Totals
from cartstudio.tree.growing.kernels import keys as key_kernels

SHARED_ABOVE_CELLS = 60_000  # below this, starting threads takes longer than the work


@dataclass(frozen=True, eq=False)
class SortedRows:
    """Growing rearranges `keys`, so each tree takes a `subset` unless it is the last."""

    data: Dataset
    rows: Ints  # a key's row number is a place in this list of the data's rows
    keys: Ints  # by (column, place)
    counts: Ints  # by class, of the rows in `keys`
    totals: Totals  # their weight

    @classmethod
    def of(cls, data: Dataset, rows: Ints, progress: Progress) -> "SortedRows":
        is_every_row = rows is data.labelled and data.is_whole
        classes = data.classes if is_every_row else data.classes[rows]
        keys = np.empty((len(data.columns), len(rows)), np.int64)
        class_bits = (len(data.target.classes) - 1).bit_length()
        low_bits = class_bits + len(rows).bit_length()

        def sort_column(column: int) -> None:
            progress.check()
            values = data.values[column]
            values = np.ascontiguousarray(values).view() if is_every_row else values[rows]
            values.flags.writeable = False  # or numba would compile for both kinds of array
            whole = key_kernels.pack(
                values.view(np.int64), classes, class_bits, low_bits, keys[column]
            )
            keys[column].sort()
            progress.check()
            is_category = data.columns[column].kind == "category"
            key_kernels.rank(values, class_bits, low_bits, whole, is_category, keys[column])

        in_parallel(sort_column, range(len(keys)), threads_for(keys))
        counts = np.bincount(classes, minlength=len(data.target.classes))
        totals = counts if data.weights is None else data.class_totals(rows)
        return cls(data, rows, keys, counts, totals)

    @cached_property
    def weights(self) -> Floats | None:
        """For each of `rows`."""
        return self.data.weights_of(self.rows)

    def subset(self, wanted: Flags | None = None, threads: int | None = None) -> "SortedRows":
        """A sorted copy of some of the rows, or all; `wanted` has a flag for each of `rows`."""
        flags = np.ones(len(self.rows), dtype=bool) if wanted is None else wanted
        counts = self.data.class_counts(self.rows[flags])
        keys = np.empty((len(self.keys), counts.sum()), np.int64)
        in_parallel(
            lambda column: key_kernels.keep_rows(self.keys[column], flags, keys[column]),
            range(len(keys)),
            threads or threads_for(keys),
        )
        totals = counts if self.data.weights is None else self.data.class_totals(self.rows[flags])
        return SortedRows(self.data, self.rows, keys, counts, totals)


def row_numbers(keys: Ints) -> Ints:
    return keys >> key_kernels.ROW_SHIFT & key_kernels.ROW_MASK


def threads_for(keys: Ints) -> int | None:
    """None, meaning all, unless the columns are too short or too few to be worth it."""
    return None if keys.size > SHARED_ABOVE_CELLS and keys.shape[1] > 2000 else 1
