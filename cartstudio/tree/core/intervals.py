"""How sure a share is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Floats

Z_95 = 1.959964


def wilson_interval(hits: NDArray[Any], rows: NDArray[Any]) -> tuple[Floats, Floats]:
    """The 95% confidence interval of the share hits / rows (Wilson, 1927)."""
    centre = (hits + Z_95**2 / 2) / (rows + Z_95**2)
    root = np.sqrt(hits * np.maximum(rows - hits, 0) / np.maximum(rows, 1) + Z_95**2 / 4)
    half = Z_95 * root / (rows + Z_95**2)
    return np.where(hits > 0, centre - half, 0.0), np.where(hits < rows, centre + half, 1.0)
