"""Things that numpy has no quick call for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Ints, Records


def index_ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> Ints:
    """Join the ranges that have these starts and lengths into one array of indices."""
    offsets = starts - (np.cumsum(lengths) - lengths)
    return np.asarray(np.repeat(offsets, lengths) + np.arange(lengths.sum()), dtype=np.int64)


def stacked(arrays: Sequence[Records]) -> Records:
    """Return a writable copy, end to end.

    numpy copies records field by field, and bytes much faster.
    """
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


def taken_from(arrays: Sequence[NDArray[Any]], rows: Ints) -> NDArray[Any]:
    """Different rows of the arrays, numbered as if they lay end to end, without joining them."""
    ends = np.cumsum([len(array) for array in arrays])
    places = np.full(ends[-1], len(rows))  # Rows that are not wanted go to a spare last one.
    places[rows] = np.arange(len(rows))
    taken = np.empty((len(rows) + 1, *arrays[0].shape[1:]), arrays[0].dtype)
    for array, own in zip(arrays, np.split(places, ends[:-1]), strict=True):
        taken[own] = array
    return taken[:-1]
