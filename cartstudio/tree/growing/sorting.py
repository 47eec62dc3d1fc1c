"""Training rows with each column sorted, or coded, once for a tree and all its folds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from cartstudio.progress import Progress
from cartstudio.threads import in_parallel
from cartstudio.tree.core.coded import Coded
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Codes, Flags, Floats, Ints, Totals
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.growing.kernels import keys as key_kernels
from cartstudio.tree.growing.rounding import NO_CUTS, round_cuts_of, round_cuts_of_levels

SHARED_ABOVE_CELLS = 60_000  # Below this, starting threads takes longer than the work.
_MOST_COUNTED = 8192  # Up to so many different whole numbers are put in order by a counting sort.
# This limits values times classes, as each node, however small, visits them all.
_MOST_HISTOGRAM_CELLS = 256
_ROWS_IN_CACHE = 32_768


@dataclass(frozen=True, eq=False)
class Layout:
    """Which columns are sorted and which are coded; see `GrowContext` and histograms.py.

    If any is coded, the last keys are those of the row numbers, as if they were a column.
    """

    codes: Codes
    codes_by_row: Codes
    first_bins: Ints
    key_place: Ints
    code_place: Ints

    @classmethod
    def of(cls, bins: Ints, rows: int) -> "Layout":
        """`bins` is by column, and 0 for one that is sorted. The codes are yet to be filled in."""
        is_coded = bins > 0
        return cls(
            codes=np.empty((np.count_nonzero(is_coded), rows), np.uint8),
            codes_by_row=np.empty((rows, np.count_nonzero(is_coded)), np.uint8),
            first_bins=np.append(0, np.cumsum(bins[is_coded])),
            key_place=np.where(is_coded, np.count_nonzero(~is_coded), np.cumsum(~is_coded) - 1),
            code_place=np.where(is_coded, np.cumsum(is_coded) - 1, -1),
        )

    @classmethod
    def all_sorted(cls, columns: int) -> "Layout":
        return cls.of(np.zeros(columns, np.int64), 0)


@dataclass(frozen=True, eq=False)
class SortedRows:
    """Growing rearranges `keys`, so each tree takes a `subset` unless it is the last."""

    data: Dataset
    rows: Ints  # A key's row number is a place in this list of the data's rows.
    keys: Ints  # These are by (sorted column, place).
    counts: Ints  # This counts the rows in `keys` by class.
    layout: Layout
    wanted: Flags | None = None  # This marks which of `rows` are in `keys`, if not all.
    # There is an array for each column; see kernels/round_cuts.py.
    round_cuts: list[Ints] | None = None

    @classmethod
    def of(
        cls, data: Dataset, rows: Ints, progress: Progress, settings: Settings | None = None
    ) -> "SortedRows":
        """Without the settings that it will be grown by, every column is sorted."""
        is_every_row = rows is data.labelled and data.is_whole
        class_count = data.engine.classes_told_apart(data.target)
        classes = data.classes if is_every_row else data.classes[rows]
        if class_count < data.target.class_count:
            classes = np.zeros_like(classes)
        coded = _coded_columns(data) if settings and settings.uses_histograms else {}
        bins = np.zeros(len(data.columns), np.int64)
        bins[list(coded)] = [len(values.levels) for values in coded.values()]
        layout = Layout.of(bins, len(rows))
        keys = np.empty((layout.key_place.max() + 1, len(rows)), np.int64)
        cuts = [NO_CUTS] * len(bins)
        rounds = settings is not None and settings.sizes_by_evidence
        rounded = {
            at for at, column in enumerate(data.columns) if rounds and column.kind == "number"
        }
        for at in rounded.intersection(coded):
            cuts[at] = round_cuts_of_levels(_read_only(coded[at].levels))

        def sort_column(column: int) -> None:
            progress.check()
            values = _read_only(data.values[column][slice(None) if is_every_row else rows])
            is_category = data.columns[column].kind == "category"
            own = keys[layout.key_place[column]]
            _sort(values, classes, class_count, is_category, own, progress)
            if column in rounded:
                cuts[column] = round_cuts_of(values, own)

        def code_rows(start: int) -> None:
            part = slice(start, start + _ROWS_IN_CACHE)
            for place, values in enumerate(coded.values()):
                layout.codes[place, part] = values.codes[part if is_every_row else rows[part]]
                layout.codes_by_row[part, place] = layout.codes[place, part]
            numbers = np.arange(start, start + len(classes[part]))
            numbers *= 1 << key_kernels.RANK_SHIFT | 1 << key_kernels.ROW_SHIFT
            np.bitwise_or(numbers, classes[part], out=keys[-1, part])

        jobs = [partial(sort_column, at) for at in range(len(bins)) if at not in coded]
        if coded:
            jobs += [partial(code_rows, start) for start in range(0, len(rows), _ROWS_IN_CACHE)]
        in_parallel(lambda job: job(), jobs, threads_for(len(bins), len(rows)))
        counts = np.bincount(classes, minlength=class_count)
        return cls(data, rows, keys, counts, layout, round_cuts=cuts)

    @property
    def cells(self) -> int:
        return len(self.data.columns) * int(self.keys.shape[1])

    @cached_property
    def used(self) -> Ints:
        """Return the data's rows that are in `keys`."""
        return self.rows if self.wanted is None else self.rows.compress(self.wanted)

    @property
    def is_counted(self) -> bool:
        """Return whether a node's totals are just its counts."""
        return self.data.weights is None and self.data.outcomes is None

    @property
    def has_class_weights(self) -> bool:
        """Return whether a node's totals are the weights of its classes."""
        return self.data.weights is not None and self.data.outcomes is None

    @property
    def has_one_class(self) -> bool:
        """Return whether the rows are known to be pure.

        Only the kernels can tell that of a number.
        """
        return self.data.outcomes is None and bool(np.count_nonzero(self.counts) < 2)

    def residual_buffer(self) -> Floats | None:
        """The kernels standardise a number's outcomes into this."""
        return None if self.data.outcomes is None else np.empty(len(self.rows))

    @cached_property
    def totals(self) -> Totals:
        """The kernels start from these totals; see `keys.add_row`."""
        if self.data.outcomes is not None:
            return np.zeros(2)
        return self.counts if self.is_counted else self.data.totals(self.used)

    @cached_property
    def outcomes(self) -> Floats | None:
        """There is one outcome for each of `rows`."""
        return None if self.data.outcomes is None else self.data.outcomes[self.rows]

    @cached_property
    def weights(self) -> Floats | None:
        """There is one weight for each of `rows`."""
        return self.data.weights_of(self.rows)

    def subset(
        self,
        wanted: Flags | None = None,
        threads: int | None = None,
        columns: Iterable[int] | None = None,
    ) -> "SortedRows":
        """Return a sorted copy of some of the rows, or all; `wanted` has a flag for each of `rows`.

        If `columns` names some of the keys, the rest look constant, so growing passes over them.
        """
        counts = self.counts
        if wanted is not None:
            counts = self.data.class_counts(self.rows.compress(wanted))
        if len(counts) > len(self.counts):  # The kernels do not tell these classes apart.
            counts = counts.sum(keepdims=True)
        allocate = np.empty if columns is None else np.zeros
        keys = allocate((len(self.keys), counts.sum()), np.int64)

        def copy(column: int) -> None:
            if wanted is None:
                keys[column] = self.keys[column]
            else:
                key_kernels.keep_rows(self.keys[column], wanted, keys[column])

        copied = range(len(keys)) if columns is None else columns
        in_parallel(copy, copied, threads or threads_for(*keys.shape))
        return replace(self, keys=keys, counts=counts, wanted=wanted)


def _coded_columns(data: Dataset) -> dict[int, Coded]:
    most = _MOST_HISTOGRAM_CELLS // max(data.engine.classes_told_apart(data.target), 2)
    return {
        at: values
        for at, values in enumerate(data.values)
        if isinstance(values, Coded) and len(values.levels) <= most
    }


def _read_only(values: Floats) -> Floats:
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False  # Otherwise numba would compile for both kinds of array.
    return values


def _sort(
    values: Floats,
    classes: Ints,
    class_count: int,
    is_category: bool,
    keys: Ints,
    progress: Progress,
) -> None:
    bins = np.zeros(2 * min(len(values) + 1, _MOST_COUNTED), np.int64)
    if key_kernels.count_sort(values, classes, is_category, bins, keys):
        return
    class_bits = (class_count - 1).bit_length()
    low_bits = class_bits + len(values).bit_length()
    whole = key_kernels.pack(values.view(np.int64), classes, class_bits, low_bits, keys)
    keys.sort()
    progress.check()
    key_kernels.rank(values, class_bits, low_bits, whole, is_category, keys)


def row_numbers(keys: Ints) -> Ints:
    return keys >> key_kernels.ROW_SHIFT & key_kernels.ROW_MASK


def threads_for(columns: int, rows: int) -> int | None:
    """Return None, for all threads, unless the columns are too short or too few to share out."""
    return None if columns * rows > SHARED_ABOVE_CELLS and rows > 2000 else 1
