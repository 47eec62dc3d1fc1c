"""Two things that numpy has no quick call for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Ints, Records


def index_ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> Ints:
    """The ranges with these starts and lengths, one after another."""
    offsets = starts - (np.cumsum(lengths) - lengths)
    return np.asarray(np.repeat(offsets, lengths) + np.arange(lengths.sum()), dtype=np.int64)


def stacked(arrays: Sequence[Records]) -> Records:
    """A writable copy, end to end. numpy copies records field by field, and bytes much faster."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)
