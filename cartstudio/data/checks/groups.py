"""Repeated identifiers: columns that say which person or machine each row is about.

A column is one if it parts the rows into many small groups within which other columns keep still.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices
from cartstudio.data.checks.row_keys import row_keys
from cartstudio.data.checks.screening import comparable, fixed_sample, is_quantity
from cartstudio.data.values import headings

_GLIMPSE_ROWS = 1000
_ROWS_LOOKED_AT = 1500
_MOST_COLUMNS = 100
_FEWEST_NAMED = 5
_FEWEST_GROUPS = 20
_SMALL_GROUP = 30
_TINY_GROUP = 12
_STILL = 0.1  # A column keeps still if a group's rows differ this share as much as any two do.
_TELLING_DIFFERENCES = 12  # So many must be expected by chance before their absence tells.
_TELLING_TREND = 4  # This is in standard errors.


@dataclass(frozen=True)
class _Evidence:
    still_columns: int = 0
    is_measurement: bool = False


def repeated_identifiers(
    frame: pd.DataFrame, target: str | None, candidates: Sequence[str], usable: Sequence[str]
) -> list[str]:
    """The likeliest comes first. `usable` are the columns that could be grown on."""
    glimpse = fixed_sample(len(frame), _GLIMPSE_ROWS)
    named = [name for name in candidates if headings.hints_at_subject(name)]
    others = [name for name in candidates if name not in named]
    witnesses = {name: frame[name] for name in [*filter(None, [target]), *usable[:_MOST_COLUMNS]]}
    for some in (named, others[:_MOST_COLUMNS]):
        names = [name for name in some if _may_identify(name, frame[name], glimpse)]
        weights = {
            name: _weight_of_evidence(name, frame[name], target, witnesses) for name in names
        }
        if found := sorted(filter(weights.get, names), key=weights.__getitem__, reverse=True):
            return found if some is named else found[:1]
    return []


def group_numbers(column: pd.Series) -> NDArray[np.int64]:
    """A row with a blank is not known to belong with any other, so it is a group of its own."""
    groups = pd.factorize(comparable(column))[0]
    is_blank = groups < 0
    groups[is_blank] = groups.max() + 1 + np.arange(np.count_nonzero(is_blank))
    return groups


def _may_identify(name: str, column: pd.Series, glimpse: Indices) -> bool:
    """Rules most columns out at a glance, by their heading or by a few of their values."""
    if column.dtype.kind in "mMb":
        return False
    values = comparable(column, glimpse)
    if (values > np.floor(values)).any():
        return False
    if headings.hints_at_subject(name):
        return True
    sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    if len(sizes) < _FEWEST_GROUPS / 2:
        return False
    size = len(column) / len(glimpse) * (sizes @ (sizes - 1)) / sizes.sum()
    if size > 4 * _largest_group(len(column)):  # The margin is for the error of a glimpse.
        return False
    return not (headings.hints_at_something_shared(name) or headings.hints_at_measurement(name))


def _largest_group(rows: int) -> float:
    return max(_SMALL_GROUP, float(np.sqrt(rows)))


def _weight_of_evidence(
    name: str, column: pd.Series, target: str | None, witnesses: Mapping[str, pd.Series]
) -> int:
    """This is 0 for a column that is no repeated identifier. A heading lowers what is needed."""
    ids = comparable(column, is_sorted=True)
    values, sizes = np.unique(ids[np.isfinite(ids)], return_counts=True)
    filled = int(sizes.sum())
    if not _FEWEST_NAMED <= len(values) < filled or (values != np.floor(values)).any():
        return 0
    is_number = is_quantity(column)
    gaps = np.diff(values)
    is_serial = is_number and np.ptp(values) < 1.5 * gaps.min() * len(values)
    size = float(sizes @ sizes / filled)  # This is the size of the typical row's group.
    evidence = _Evidence()
    is_fine = len(values) >= _FEWEST_GROUPS and 1.5 <= size <= _largest_group(filled)
    if is_fine and 2 * filled >= len(ids):
        # Whole groups are taken in the order of their values, which the rows' order cannot change.
        enough = max(int(np.searchsorted(sizes.cumsum(), _ROWS_LOOKED_AT)), _FEWEST_GROUPS)
        rows = np.flatnonzero(ids <= values[min(enough, len(values) - 1)])
        others = [each for other, each in witnesses.items() if other != name]
        evidence = _evidence(rows, ids[rows], is_number, others, target is not None, size)

    hint = headings.hints_at_subject(name)
    if hint == "surely":
        return 1 + evidence.still_columns
    if evidence.is_measurement and not is_serial:
        return 0
    if hint is None:
        return evidence.still_columns if evidence.still_columns >= 2 else 0
    if is_number:  # A bare "household" may be its size, whose few values are far from even.
        is_even = size < 1.25 * filled / len(values)
        is_coded = is_serial and (len(values) >= _FEWEST_GROUPS or is_even)
    else:
        texts = column.dropna().unique()[: 2 * _FEWEST_GROUPS]
        has_digits = all(any(map(str.isdigit, str(text))) for text in texts)
        is_coded = has_digits or len(values) >= 2 * _FEWEST_GROUPS
    return int(is_coded) + evidence.still_columns


def _evidence(
    rows: Indices,
    ids: Floats,
    is_number: bool,
    others: Sequence[pd.Series],
    has_target: bool,
    size: float,
) -> _Evidence:
    """Compares how much each other column differs within groups, across neighbours and at large."""
    if not others:
        return _Evidence()
    values = np.array([comparable(each, rows, is_sorted=True) for each in others])
    # Copies of a row agree in every column, which says nothing about any one of them.
    kept = np.unique(row_keys([ids, *values]), return_index=True)[1]
    kept = kept[np.argsort(ids[kept], kind="stable")]
    ids = ids[kept]
    values = np.where(np.isfinite(values), values, np.nan)[:, kept]
    is_pair = ids[1:] == ids[:-1]
    # One common value, such as a balance of 0, must not speak for all the groups.
    is_within = is_pair & (np.arange(len(ids)) - np.searchsorted(ids, ids) < _TINY_GROUP)[1:]
    if np.count_nonzero(is_within) < _FEWEST_GROUPS:
        return _Evidence()

    steps = np.abs(np.diff(values))
    at_large = np.abs(np.diff(values[:, fixed_sample(len(ids), len(ids))]))
    # A difference counts in full from the usual one upwards, and between any two categories.
    usual = np.where(list(map(is_quantity, others)), _means(at_large), 1)
    unit = np.where(usual > 0, usual, 1)[:, None]
    within, across, chance = (
        _means(np.minimum(each / unit, 1))
        for each in (steps[:, is_within], steps[:, ~is_pair], at_large)
    )
    pairs = np.count_nonzero(~np.isnan(steps[:, is_within]), axis=1)
    is_still = (within <= _STILL * chance) & (chance * pairs >= _TELLING_DIFFERENCES)
    # What is worked out from a number, such as its band or its tax, is alike for its neighbours.
    is_smooth = is_number & (across < chance / 2)
    count = int(np.count_nonzero(is_still & ~is_smooth))
    if not has_target or not is_still.any():
        return _Evidence(count)
    # The target comes first. If tiny groups settle it, a tree would learn nothing but their names.
    count += bool(is_still[0] and not is_smooth[0] and size <= _TINY_GROUP)
    has_trend = is_number and _has_trend(np.append(0, np.cumsum(~is_pair)), values[0])
    return _Evidence(count, bool(is_smooth[0] or has_trend))


def _means(values: Floats) -> Floats:
    """Return each line's mean without its blanks, or 0 if it has nothing else."""
    filled = np.count_nonzero(~np.isnan(values), axis=1)
    return np.asarray(np.nansum(values, axis=1) / np.maximum(filled, 1))


def _has_trend(groups: Indices, outcomes: Floats) -> bool:
    """Return whether the outcome rises or falls along the groups, by Spearman's correlation."""
    ranks = pd.Series(outcomes).groupby(groups).mean().dropna().rank().to_numpy()
    if len(np.unique(ranks)) < 2:
        return False
    correlation = np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]
    return bool(abs(correlation) * np.sqrt(len(ranks)) > _TELLING_TREND)
