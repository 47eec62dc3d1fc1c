"""Rows that are copies of one another, as opposed to different people who happen to be alike."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.threads import in_parallel

Keys = NDArray[np.uint64]

_FEWEST_PATTERNS = 25
_FEWEST_COPIES = 5
_LEAST_SHARE = 0.01  # fewer copies cannot move a score by more than this
_GLIMPSE_ROWS = 2000
_PAIRS_EXPECTED = 40
_PAIRS_SEEN = 5  # where 40 are expected, fewer turn up once in a million million samples
_ROWS_IN_CACHE = 32_768
_MOST_STACKED = 20
_TIMES_CHANCE = 3
_MOST_DISAGREEMENT = 0.1  # of that between any two rows
_MOST_NEAR_MATCHES = 0.3  # for each exact one


class ByRow(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, rows: Indices | slice, /) -> Any: ...


def _bits(values: Floats) -> Keys:
    """All blanks are alike, and so are 0 and -0."""
    tidied = np.fmin(values, np.inf, dtype=float)
    tidied += 0.0
    return np.asarray(tidied.view(np.uint64))


def _hashed(values: Floats, place: int) -> Keys:
    """SplitMix64's finaliser, salted by the column's place, so that columns can be added up."""
    bits = _bits(values)
    bits += np.uint64((place + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


def row_keys(columns: Sequence[ByRow]) -> Keys:
    """A number for each row, the same for rows that are equal in these columns."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for start in range(0, len(keys), _ROWS_IN_CACHE):
        rows = slice(start, start + _ROWS_IN_CACHE)
        some = keys[rows]
        for column in columns:
            some += _bits(column[rows])
            some ^= some >> np.uint64(32)
            some *= np.uint64(0xBF58476D1CE4E5B9)
    return keys


def repeats(keys: NDArray[Any]) -> int:
    """How many rows equal an earlier one."""
    ranked = np.sort(keys)
    return int(np.count_nonzero(ranked[1:] == ranked[:-1]))


def disagreement(values: NDArray[Any]) -> float:
    """The chance that two rows, taken at random, differ."""
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(1 - shares @ shares)


def has_copies(
    columns: Sequence[ByRow], classes: Indices, rows: Indices, groups: Indices | None
) -> bool:
    """Whether far more of these rows match than chance explains.

    One person's visits may well be alike, so matches within one of the `groups` do not count.
    """
    least = max(_FEWEST_COPIES, _LEAST_SHARE * len(rows))
    glimpse = rows[:: len(rows) // _GLIMPSE_ROWS + 1]
    most_varied_first = np.argsort([repeats(column[glimpse]) for column in columns], kind="stable")
    # Of `least` pairs, a sample of this share of the rows holds `_PAIRS_EXPECTED` whole.
    share = np.sqrt(_PAIRS_EXPECTED / least)
    if share < 0.25:
        drawn = np.random.default_rng(0).geometric(share, round(2 * share * len(rows))).cumsum()
        some = rows[drawn[drawn <= len(rows)] - 1]
        if _keys_if_repeated(columns, most_varied_first, some, _PAIRS_SEEN) is None:
            return False
    keys = _keys_if_repeated(columns, most_varied_first, rows, least)
    if keys is None:
        return False
    matches = repeats(keys)
    if len(rows) - matches < _FEWEST_PATTERNS:
        return False

    if (
        groups is not None
        and repeats(keys + _hashed(groups[rows].astype(float), len(columns))) == matches
    ):
        return False

    classes = classes[rows]
    patterns = pd.factorize(keys)[0]
    if _is_stacked(np.bincount(patterns)):
        return True
    one_row = np.empty(len(rows) - matches, np.intp)
    one_row[patterns] = np.arange(len(rows))
    disagreeing = np.count_nonzero(classes != classes[one_row][patterns])
    if disagreeing > _MOST_DISAGREEMENT * disagreement(classes) * matches:
        return False

    # Where people are alike by nature, many also differ in just one column, and those that match
    # exactly agree in class no better than these do.
    for place, column in enumerate(columns if len(columns) > 2 else ()):
        rest = keys[one_row] - _hashed(column[rows[one_row]], place)
        order = np.argsort(rest)
        is_near = np.diff(rest[order]) == 0
        if groups is not None:
            is_near &= np.diff(groups[rows[one_row]][order]) != 0
        if np.count_nonzero(is_near) > _MOST_NEAR_MATCHES * matches:
            expected = np.mean(np.diff(classes[one_row][order])[is_near] != 0) * matches
            if disagreeing + 2 > _MOST_DISAGREEMENT * expected:
                return False
    random = np.random.default_rng(0)
    by_class = [rows[classes == number] for number in np.unique(classes)]
    shuffled = [
        np.concatenate([random.permutation(column[members]) for members in by_class])
        for column in columns
    ]
    return matches > _TIMES_CHANCE * repeats(row_keys(shuffled))


def _keys_if_repeated(
    columns: Sequence[ByRow], order: Indices, rows: Indices, least: float
) -> Keys | None:
    """None as soon as the columns so far show that fewer than `least` rows repeat."""
    keys = np.zeros(len(rows), np.uint64)
    for done, place in enumerate(order.tolist(), start=1):
        keys += _hashed(columns[place][rows], place)
        may_stop = done.bit_count() == 1 and repeats(keys[:_GLIMPSE_ROWS]) == 0
        if (may_stop or done == len(order)) and repeats(keys) < least:
            return None
    return keys


def _is_stacked(sizes: Indices) -> bool:
    """Whether a table of mostly different rows is there several times over."""
    times = int(np.gcd.reduce(sizes))
    # If all are of one size, it may be a designed experiment, whose replicates are no copies.
    once = int(np.count_nonzero(sizes == times))
    return 1 < times <= _MOST_STACKED and len(sizes) / 2 < once < len(sizes)


def seen_in(training: Sequence[ByRow], test: Sequence[ByRow], training_has_copies: bool) -> Mask:
    """The test rows that are also training rows; none, if chance explains those that match."""
    own, keys = in_parallel(row_keys, (training, test))
    if repeats(np.concatenate([own, keys])) == repeats(own) + repeats(keys):  # quicker than hashing
        return np.zeros(len(keys), bool)
    is_seen = _among(keys, own)
    if len(own) == len(keys) and (np.sort(own) == np.sort(keys)).all():
        return is_seen
    random = np.random.default_rng(0)
    rate = _among(row_keys([random.permutation(column[:]) for column in training]), own).mean()
    if not training_has_copies:  # a new row then finds its like as often as a training row does
        rate = max(rate, pd.Series(own).duplicated(keep=False).mean())
    spread = np.sqrt(rate * (1 - rate) * (1 / len(keys) + 2 / len(own)))
    if is_seen.mean() <= rate + 3 * spread or rate > 1 - 1 / _FEWEST_PATTERNS:
        is_seen[:] = False
    return is_seen


def _among(keys: Keys, others: Keys) -> Mask:
    return np.array(pd.Series(keys).isin(others))


def joined_groups(one: Indices, other: Indices) -> Indices:
    """Groups of the rows that are linked, at any remove, by either of two numberings from 0."""
    parent = np.arange(one.max() + 1)
    while True:
        groups = parent[one]
        least = np.full(other.max() + 1, len(parent))
        np.minimum.at(least, other, groups)
        if (least[other] == groups).all():
            return groups
        np.minimum.at(parent, groups, least[other])
        while (parent[parent] != parent).any():
            parent = parent[parent]
