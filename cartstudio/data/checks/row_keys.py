"""Telling quickly which rows are equal, within a table or between two."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.threads import in_parallel

Keys = NDArray[np.uint64]

_FEWEST_PATTERNS = 25
_ROWS_IN_CACHE = 32_768


class ByRow(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, rows: Indices | slice, /) -> Any: ...


def _bits(values: Floats) -> Keys:
    """All blanks are alike, and so are 0 and -0."""
    tidied = np.fmin(values, np.inf, dtype=float)
    tidied += 0.0
    return np.asarray(tidied.view(np.uint64))


def row_keys(columns: Sequence[ByRow]) -> Keys:
    """Return a number for each row, the same for rows that are equal in these columns."""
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
    """Work out how many rows equal an earlier one."""
    ranked = np.sort(keys)
    return int(np.count_nonzero(ranked[1:] == ranked[:-1]))


def disagreement(values: NDArray[Any]) -> float:
    """Return the chance that two rows, taken at random, differ."""
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(1 - shares @ shares)


def seen_in(training: Sequence[ByRow], test: Sequence[ByRow], training_has_copies: bool) -> Mask:
    """Return the test rows that are also training rows; none, if chance explains those that
    match.
    """
    own, keys = in_parallel(row_keys, (training, test))
    # This is quicker than hashing.
    if repeats(np.concatenate([own, keys])) == repeats(own) + repeats(keys):
        return np.zeros(len(keys), bool)
    is_seen = _among(keys, own)
    if len(own) == len(keys) and (np.sort(own) == np.sort(keys)).all():
        return is_seen
    random = np.random.default_rng(0)
    rate = _among(row_keys([random.permutation(column[:]) for column in training]), own).mean()
    if not training_has_copies:  # A new row then finds its like as often as a training row does.
        rate = max(rate, pd.Series(own).duplicated(keep=False).mean())
    spread = np.sqrt(rate * (1 - rate) * (1 / len(keys) + 2 / len(own)))
    if is_seen.mean() <= rate + 3 * spread or rate > 1 - 1 / _FEWEST_PATTERNS:
        is_seen[:] = False
    return is_seen


def _among(keys: Keys, others: Keys) -> Mask:
    return np.array(pd.Series(keys).isin(others))
