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
_MOST_COUNTED = 8192  # different whole numbers that are counted into place, not sorted


@dataclass(frozen=True, eq=False)
class SortedRows:
    """Growing rearranges `keys`, so each tree takes a `subset` unless it is the last."""

    data: Dataset
    rows: Ints  # a key's row number is a place in this list of the data's rows
    keys: Ints  # by (column, place)
    counts: Ints  # by class, of the rows in `keys`
    wanted: Flags | None = None  # which of `rows` are in `keys`, if not all

    @classmethod
    def of(cls, data: Dataset, rows: Ints, progress: Progress) -> "SortedRows":
        is_every_row = rows is data.labelled and data.is_whole
        classes = data.classes if is_every_row else data.classes[rows]
        keys = np.empty((len(data.columns), len(rows)), np.int64)
        class_bits = (data.target.class_count - 1).bit_length()
        low_bits = class_bits + len(rows).bit_length()

        def sort_column(column: int) -> None:
            progress.check()
            values = data.values[column]
            values = np.ascontiguousarray(values).view() if is_every_row else values[rows]
            values.flags.writeable = False  # or numba would compile for both kinds of array
            is_category = data.columns[column].kind == "category"
            bins = np.zeros(2 * min(len(rows) + 1, _MOST_COUNTED), np.int64)
            if key_kernels.count_sort(values, classes, is_category, bins, keys[column]):
                return
            whole = key_kernels.pack(
                values.view(np.int64), classes, class_bits, low_bits, keys[column]
            )
            keys[column].sort()
            progress.check()
            key_kernels.rank(values, class_bits, low_bits, whole, is_category, keys[column])

        in_parallel(sort_column, range(len(keys)), threads_for(keys))
        counts = np.bincount(classes, minlength=data.target.class_count)
        return cls(data, rows, keys, counts)

    @property
    def used(self) -> Ints:
        """The data's rows that are in `keys`."""
        return self.rows if self.wanted is None else self.rows[self.wanted]

    @property
    def is_counted(self) -> bool:
        """Whether a node's totals are just its counts."""
        return self.data.weights is None and self.data.outcomes is None

    @cached_property
    def totals(self) -> Totals:
        """Those that the kernels start from; see `keys.add_row`."""
        if self.data.outcomes is not None:
            return np.zeros(2)
        return self.counts if self.is_counted else self.data.totals(self.used)

    @cached_property
    def outcomes(self) -> Floats | None:
        """For each of `rows`."""
        return None if self.data.outcomes is None else self.data.outcomes[self.rows]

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
        return SortedRows(self.data, self.rows, keys, counts, wanted)


def row_numbers(keys: Ints) -> Ints:
    return keys >> key_kernels.ROW_SHIFT & key_kernels.ROW_MASK


def threads_for(keys: Ints) -> int | None:
    """None, meaning all, unless the columns are too short or too few to be worth it."""
    return None if keys.size > SHARED_ABOVE_CELLS and keys.shape[1] > 2000 else 1
