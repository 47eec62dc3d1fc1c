"""Which rows choose the segments, and which measure them (Athey and Imbens, 2016)."""

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Ints

Keys = NDArray[np.uint64]


def drawn_halves(data: Dataset, rows: Ints, seed: int) -> tuple[Ints, Flags]:
    """The rows in a random order that the file's own cannot change, and which of them measure.

    Equal rows draw their own lots, or a table of few values would fall into halves that differ.
    The rows of a group share one lot.
    """
    keys = _keys(data)[rows]
    if data.groups is None:
        rows = rows[np.argsort(keys)]
        rows = rows[np.argsort(_lots(len(rows), seed))]
        is_treated = data.responses[1][rows] == 1
        # Each arm is dealt out in turn, so that both halves have as much of it.
        turn = np.where(is_treated, is_treated.cumsum(), (~is_treated).cumsum())
        return rows, turn % 2 == 1
    groups = np.unique(data.groups[rows], return_inverse=True)[1]
    group_keys = _summed(keys, groups)
    turn = np.empty(len(group_keys), np.int64)
    turn[np.argsort(group_keys)[np.argsort(_lots(len(turn), seed))]] = np.arange(len(turn))
    order = np.lexsort((keys, turn[groups]))
    return rows[order], turn[groups[order]] % 2 == 0


def _keys(data: Dataset) -> Keys:
    """A hash of each line's own values. Outcomes only order the lines, before the lots do."""
    # Weights are scaled by a mean whose last digits depend on the order of the rows.
    weights = [] if data.weights is None else [np.unique(data.weights, return_inverse=True)[1]]
    counts = [] if data.frequencies is None else [data.frequencies]
    described = data.descriptions or tuple(zip(data.columns, data.values, strict=True))
    numbers = [values for column, values in described if not column.has_categories]
    keys = np.zeros(len(data.classes), np.uint64)
    for values in (*numbers, *data.responses, *weights, *counts):
        each = np.asarray(values[:], np.float64)
        keys = _mixed(keys + np.where(np.isnan(each), np.inf, each + 0.0).view(np.uint64))
    # A category's code follows its name, so it is known instead by the keys of its lines.
    for column, values in described:
        if column.has_categories:
            codes = np.unique(values[:], return_inverse=True)[1]
            keys = _mixed(keys + _summed(_mixed(keys + np.uint64(1)), codes)[codes])
    return keys


def _summed(keys: Keys, sets: Ints) -> Keys:
    sums = np.zeros(sets.max() + 1, np.uint64)
    np.add.at(sums, sets, keys)
    return sums


def _lots(count: int, seed: int) -> Keys:
    """These are SplitMix64's, as a saved project must draw the same under any version of numpy."""
    start = _mixed(np.array([seed % 2**64], np.uint64))
    return _mixed(start + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15))


def _mixed(keys: Keys) -> Keys:
    keys = (keys ^ keys >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return keys ^ keys >> np.uint64(31)
