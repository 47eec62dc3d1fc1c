"""Whole numbers that name places or kinds, such as postcodes, and whose size means nothing.

Rows with neighbouring values of a measurement are alike. Rows with neighbouring codes are no more
alike than any others, however much the code matters. Von Neumann's ratio (1941) tells the two
apart: half the mean squared step between neighbours' averages, over the variance of the averages.
It is near 0 for a smooth trend, and near 1 if the order is arbitrary.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats, Indices, evenly_spaced
from cartstudio.data.type_inference.raw_column import TypedColumn
from cartstudio.data.values.headings import hints_at_code, hints_at_measurement

_SAMPLE_ROWS = 10_000
_MOST_WITNESSES = 60
_FEWEST_CODES = 15  # With fewer, the ratio is too unsteady to overrule the numbers.
_FEWEST_ROWS = 100  # On fewer, a free grouping of the codes would fit chance.
_ROWS_A_CODE = 10
_THIN_END = 0.125  # A quarter of the codes would hold twice this share of the rows.
_FULL_RUN = 0.75
_COMMONEST = 3  # A category is looked at through this many of its values.
_YEARS = (1800, 2100)
_SMOOTH = 0.3
_ROUGH = 0.6
_CLEAR = 3  # A difference is clear if it is this many times its standard error.
_LEAST_JUMPS = 0.15  # One special value, such as 0, makes too few clear steps to pass for codes.


def _may_be_codes(column: TypedColumn) -> bool:
    """Return whether it holds bare whole numbers, some of which repeat."""
    reading = column.reading
    if reading.kind != "number" or reading.units or reading.signs or reading.is_weight:
        return False
    values = np.asarray(column.values)
    some = values[evenly_spaced(len(values), _SAMPLE_ROWS)]
    return are_whole_and_repeated(some[~np.isnan(some)])


def are_whole_and_repeated(values: Floats) -> bool:
    is_whole = ((values == np.floor(values)) & (values >= 0)).all()
    return bool(is_whole and 2 < len(pd.unique(values)) < len(values))


class CodeFinder:
    """Judges a table's columns of repeated whole numbers, by their headings and each other."""

    def __init__(self, columns: Sequence[TypedColumn]) -> None:
        self._columns = columns[:_MOST_WITNESSES]

    def holds_codes(self, name: str, column: TypedColumn) -> bool:
        if column.reading.declared.labels or not _may_be_codes(column):
            return False  # A file's labels have already decided.
        if not hints_at_code(name):
            return not hints_at_measurement(name) and self._has_arbitrary_order(column)
        values = np.asarray(column.values)
        filled = values[~np.isnan(values)]
        has_rows_to_group = len(filled) >= max(_FEWEST_ROWS, 2 * len(pd.unique(filled)))
        return has_rows_to_group and not self._is_spelled_out(column)

    @cached_property
    def _rows(self) -> Indices:
        return evenly_spaced(len(self._columns[0].values), _SAMPLE_ROWS)

    @cached_property
    def _levels(self) -> list[Indices]:
        """Rank each sampled row's value among its column's values. A blank has rank -1."""
        return [pd.factorize(each.values[self._rows], sort=True)[0] for each in self._columns]

    @cached_property
    def _witnesses(self) -> tuple[Floats, Indices]:
        """Return the columns as ranks or indicators, by (row, witness), and the column behind
        each.
        """
        found = []
        owners = []
        for at, (column, levels) in enumerate(zip(self._columns, self._levels, strict=True)):
            uses = np.bincount(levels + 1)
            if column.reading.kind == "category":
                own = [levels + 1 == level for level in np.argsort(-uses)[:_COMMONEST]]
            else:
                ranks = np.cumsum(uses[1:]) - uses[1:] / 2
                own = [np.append(ranks, uses[1:].sum() / 2)[levels]]
            found += own
            owners += [at] * len(own)
        return np.array(found, dtype=np.float64).T.copy(), np.array(owners)

    def _is_spelled_out(self, column: TypedColumn) -> bool:
        """Return whether a category has a name for each code, so that a tree has no use for the
        codes.
        """
        own = pd.factorize(column.values[self._rows], use_na_sentinel=False)[0]
        return any(
            other.reading.kind == "category" and _goes_with(levels, own) and _goes_with(own, levels)
            for other, levels in zip(self._columns, self._levels, strict=True)
        )

    def _has_arbitrary_order(self, column: TypedColumn) -> bool:
        values = np.asarray(column.values)[self._rows]
        codes, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
        if not _are_spread_like_codes(codes, sizes):
            return False
        rows = np.argsort(values, kind="stable")[: sizes.sum()]
        witnesses, owners = self._witnesses
        is_other = np.array([each is not column for each in self._columns])
        is_heard = is_other[owners]
        ratios, jumps = _roughness(witnesses[rows][:, is_heard], sizes)
        is_rough = (ratios > _ROUGH) & (jumps > _LEAST_JUMPS)
        if (ratios < _SMOOTH).any() or not is_rough.any():
            return False
        # Where rows are copies or come in clusters, most columns jump about, whatever the groups.
        if len(set(owners[is_heard][~np.isnan(ratios)])) > max(1, is_other.sum() / 2):
            return False
        # A town's population is as arbitrary as the town, and is still a measurement.
        groups = np.repeat(np.arange(len(codes)), sizes)
        others = (each for each, other in zip(self._levels, is_other, strict=True) if other)
        return not any(_goes_with(each[rows], groups) for each in others)


def _are_spread_like_codes(codes: Floats, sizes: Indices) -> bool:
    """Return whether there are many, that repeat well, are no years, and do not thin out at an
    end.
    """
    if len(codes) < _FEWEST_CODES or np.median(sizes) < _ROWS_A_CODE:
        return False
    quarter = len(codes) // 4
    thinner = min(sizes[:quarter].sum(), sizes[-quarter:].sum())
    are_years = _YEARS[0] <= codes[0] and codes[-1] <= _YEARS[1]
    # Things are numbered one by one, or have codes of one length.
    is_run = len(codes) >= _FULL_RUN * (np.ptp(codes) + 1)
    has_one_length = len(f"{codes[0]:.0f}") == len(f"{codes[-1]:.0f}") > 2
    return bool((is_run or has_one_length) and thinner >= _THIN_END * sizes.sum() and not are_years)


def _roughness(witnesses: Floats, sizes: Indices) -> tuple[Floats, Floats]:
    """Give each witness's von Neumann ratio and share of clear steps. The rows are sorted by group.

    The ratio is NaN for one that does not depend on the groups. Each term is weighted by its
    rows, and what chance alone would give is taken off.
    """
    centred = witnesses - witnesses.mean(axis=0)
    means = np.add.reduceat(centred, np.cumsum(sizes) - sizes) / sizes[:, None]
    between = sizes @ means**2
    noise = ((centred**2).sum(axis=0) - between) / (len(centred) - len(sizes))
    freedom = len(sizes) - 1
    excess = between - freedom * noise
    depends = excess > 2 * _CLEAR * np.sqrt(2 * freedom) * noise + 1e-9
    pair_sizes = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    steps = pair_sizes[:, None] * np.diff(means, axis=0) ** 2
    variance = np.where(depends, excess, np.nan) / len(centred)
    ratios = (steps - noise).sum(axis=0) / (2 * pair_sizes.sum() * variance)
    return ratios, (steps > _CLEAR**2 * noise).mean(axis=0)


def _goes_with(levels: Indices, groups: Indices) -> bool:
    """Return whether the levels repeat, and all the rows of each are in one group."""
    count = len(pd.unique(levels))
    pairs = len(pd.unique(levels.astype(np.int64) * (groups.max() + 2) + groups))
    return bool(pairs == count <= len(levels) / 2)
