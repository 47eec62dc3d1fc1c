"""How much of a node's share or mean is owed to the luck that chose the splits above it."""

import math

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints

_TRIES_FOR_A_COLUMN = 15  # The cuts of one column are worth about this many independent tests.


def optimism(
    parent: Ints, rows: Floats, measures: Floats, variances: Floats, columns: int
) -> Floats:
    """Estimate how far each node's measure lies above that of new rows. It is negative if below.

    The best of m tests on noise has a chi-square of about 2 log m. So that much of the chi-square
    of each step from a parent to its child is put down to luck, as James and Stein's estimator
    would. `rows` is each node's worth of independent rows, and `variances` that of one row.
    """
    above = np.maximum(parent, 0)
    steps = measures - measures[above]
    inverse_rows = np.divide(1, rows, out=np.zeros(len(rows)), where=rows > 0)
    noise = np.maximum(variances, variances[above]) * (inverse_rows - inverse_rows[above]).clip(0)
    by_luck = 2 * math.log(_TRIES_FOR_A_COLUMN * columns) * noise
    squares = steps**2
    total = steps * np.divide(by_luck, squares, out=np.ones(len(steps)), where=squares > by_luck)
    # Each turn doubles the length of the path that has been summed, up to the root.
    while above.any():
        total = total + total[above]
        above = above[above]
    return np.asarray(total)
