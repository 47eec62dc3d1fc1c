"""Columns that have shifted, or left the range that training saw."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.shares import FALSE_ALARMS, Shift, critical_z

_MOST_ROWS = 50_000  # More rows of each sample would only find gaps that are too small to report.
_MOST_CATEGORIES = 20
_LEAST_SHIFT = 0.1
_LEAST_OUTSIDE = 0.02
_DECILES = np.linspace(0.1, 0.9, 9)
# Two files seldom keep the same digits of a number, so this share of a scale is no difference.
_SLACK = 1e-3


class ValueSet(NamedTuple):
    """Some of a column's values. The bounds are encoded values, so a category is its code."""

    kind: Literal["blank", "filled", "rare", "new", "equal", "up_to", "outside"]
    bounds: tuple[float, ...] = ()


@dataclass(frozen=True)
class ColumnShift:
    """How a column has changed, shown by the set of values whose share of the rows moved most."""

    column: Column
    is_used: bool
    is_outside: bool  # The values lie outside training's range or categories.
    values: ValueSet
    then: float
    now: float


def column_shifts(
    tree: Tree, training: Sample, newer: Sample, values: Mapping[int, Floats]
) -> list[ColumnShift]:
    """`values` has the newer data's columns, where one code past the last is any new category."""
    then = training.at_most(_MOST_ROWS)
    now = newer.at_most(_MOST_ROWS)
    shifts = []
    for at, newer_values in values.items():
        column = tree.schema.columns[at]
        is_used = at in tree.used_columns
        level = FALSE_ALARMS / 2 / (len(tree.used_columns) if is_used else len(values)) / 2
        every = training.data.values[at][training.rows]
        old = training.data.values[at][then.rows]
        new = newer_values[now.rows]
        bins = _category_bins if column.has_categories else _number_bins
        old_bins, new_bins, sets = bins(column, old, new)
        then_rows = len(old) / then.design_effect(old_bins)
        now_rows = len(new) / now.design_effect(new_bins)

        is_outside, expected, beyond = _outside(column, every, new, then_rows)
        share = np.average(is_outside, weights=now.weights)
        # Rows outside may all be of a few groups, though their bins are not.
        evidence = min(now_rows, len(new) / now.design_effect(is_outside))
        outside = Shift(np.array([expected]), np.array([share]), then_rows, evidence)
        if share - expected >= _LEAST_OUTSIDE and outside.share_z()[0] > critical_z(1, level):
            shifts.append(ColumnShift(column, is_used, True, beyond, 0.0, float(share)))
            continue

        members = np.array(list(sets.values()))
        shares = Shift(
            _shares(members, old_bins, then), _shares(members, new_bins, now), then_rows, now_rows
        )
        gaps = np.where(shares.share_z() > critical_z(len(sets), level), shares.gap, 0)
        if gaps.max() >= _LEAST_SHIFT:
            most = int(gaps.round(9).argmax())
            figures = float(shares.then[most]), float(shares.now[most])
            shifts.append(ColumnShift(column, is_used, False, list(sets)[most], *figures))
    return sorted(shifts, key=lambda shift: (not shift.is_used, -abs(shift.now - shift.then)))


def _shares(members: Flags, bins: Ints, sample: Sample) -> Floats:
    totals = np.bincount(bins, sample.weights, members.shape[1])
    return np.asarray(members @ totals / totals.sum()).clip(0, 1)


def _number_bins(
    column: Column, old: Floats, new: Floats
) -> tuple[Ints, Ints, dict[ValueSet, Flags]]:
    """Give each row's bin, and named sets of bins. The last bin is for blanks."""
    known = old[np.isfinite(old)]
    cuts = np.unique(np.quantile(known, _DECILES, method="inverted_cdf")) if len(known) else known
    limits = cuts
    if column.kind == "number" and not column.is_whole and len(cuts):
        cuts, limits = _rounded_up(cuts)
    blank = len(cuts) + 1
    bins = np.arange(blank + 1)
    sets = {ValueSet("blank"): bins == blank}
    for place, cut in enumerate(cuts.tolist()):
        sets[ValueSet("up_to", (cut,))] = bins <= place
    old_bins, new_bins = (
        np.where(np.isfinite(each), np.searchsorted(limits, each), blank) for each in (old, new)
    )
    return old_bins, new_bins, sets


def _rounded_up(cuts: Floats) -> tuple[Floats, Floats]:
    """Give each cut as a short number before the next, and the most that counts as that number."""
    gaps = np.diff(cuts / 2) if len(cuts) > 1 else np.abs(cuts) + (cuts == 0)
    room = np.append(gaps, gaps[-1])[: len(cuts)]
    digits = 1 - np.floor(np.log10(room.clip(1e-300))).astype(int)
    steps = 10.0**-digits
    raised = np.ceil(cuts / steps - _SLACK) * steps
    short = np.array(list(map(round, raised.tolist(), digits.tolist())))
    return short, short + _SLACK * steps


def _category_bins(
    column: Column, old: Floats, new: Floats
) -> tuple[Ints, Ints, dict[ValueSet, Flags]]:
    """Bin as `_number_bins` does, with a bin for each common value and one for the rest."""
    blank_code = len(column.categories) + 1
    old_codes, new_codes = (
        np.nan_to_num(each, nan=blank_code).astype(np.int64) for each in (old, new)
    )
    counts = np.bincount(old_codes, minlength=blank_code + 1)[: len(column.categories)]
    common = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
    rest = len(common)
    bin_of_code = np.full(blank_code + 1, rest)
    bin_of_code[common] = np.arange(rest)
    bin_of_code[blank_code] = rest + 1
    bins = np.arange(rest + 2)
    sets = {ValueSet("blank"): bins == rest + 1, ValueSet("rare"): bins == rest}
    for place, code in enumerate(common.tolist()):
        sets[ValueSet("equal", (code,))] = bins == place
    if column.kind == "ordered":
        for code in np.sort(common)[1:-1].tolist():
            sets[ValueSet("up_to", (code,))] = np.isin(bins, np.flatnonzero(common <= code))
    return bin_of_code[old_codes], bin_of_code[new_codes], sets


def _outside(
    column: Column, old: Floats, new: Floats, rows: float
) -> tuple[Flags, float, ValueSet]:
    """Return the new rows beyond all of training's, the share that chance puts there, and their
    values.
    """
    known = old[np.isfinite(old)]
    if len(known) == 0:
        return np.isfinite(new), 1 / (rows + 1), ValueSet("filled")
    if column.has_categories:
        counts = np.bincount(known.astype(np.int64))
        is_new = np.isfinite(new) & ~np.isin(new, np.flatnonzero(counts))
        seen_once = np.count_nonzero(counts == 1)  # This is Good and Turing's estimate.
        return is_new, seen_once / len(old), ValueSet("new")
    low = float(known.min())
    high = float(known.max())
    first, last = np.quantile(known, _DECILES[[0, -1]], method="inverted_cdf").tolist()
    slack = _SLACK * (last - first or abs(last) * _SLACK**2)
    is_beyond = (new < low - slack) | (new > high + slack)
    return is_beyond, min(2 / (rows + 1), 1), ValueSet("outside", (low, high))
