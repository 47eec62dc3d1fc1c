"""Many points as one picture of their density and their mix."""

import math

import numpy as np
from numpy.typing import NDArray

from cartstudio.compiling.jit import kernel
from cartstudio.tree.core.kernels.records import Floats, Ints

Sums = NDArray[np.float32]

# What a point adds to its pixel. The colours are times its say, and the say is in the mix.
RED, GREEN, BLUE, SAY, INK = range(5)
_BESIDE = 0.5  # the share of a point that the next pixel gets
_LONE = 0.5  # the opacity of a point on its own
_FULL = 0.96


@kernel
def add_points(x: Floats, y: Floats, style: Ints, inks: Sums, scale: float, sums: Sums) -> None:
    """`sums` is by (row, column, part), with a border of one pixel."""
    for at in range(len(x)):
        row = min(int(y[at] * scale), sums.shape[0] - 3) + 1
        column = min(int(x[at] * scale), sums.shape[1] - 3) + 1
        for part in range(INK + 1):
            sums[row, column, part] += inks[style[at], part]


@kernel
def spread(source: Sums, step: int, target: Sums) -> None:
    """Blur flat arrays along the direction in which neighbours are `step` apart."""
    before = source[: -2 * step]
    middle = source[step:-step]
    after = source[2 * step :]
    inner = target[step:-step]
    for at in range(len(inner)):
        inner[at] = middle[at] + np.float32(_BESIDE) * (before[at] + after[at])


@kernel
def colour_pixels(sums: Sums, densest: float, pixels: NDArray[np.uint32]) -> None:
    """Opacity goes by the logarithm of the density, so thin and thick parts both show."""
    slope = (_FULL - _LONE) / math.log(densest)
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            own = sums[row + 1, column + 1]
            ink = own[INK]
            if ink > 0:
                alpha = _LONE * ink if ink <= 1 else min(_LONE + slope * math.log(ink), _FULL)
                pixel = int(alpha * 255)
                for part in range(SAY):
                    pixel = pixel << 8 | min(int(own[part] / own[SAY] + 0.5), 255)
                pixels[row, column] = pixel
