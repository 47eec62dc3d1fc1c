"""Which classes count when one is looked for."""

from collections.abc import Callable

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Ints

# This takes the number of the wanted class and the count of classes, and flags each class.
# Given an array of classes, it gives a line of flags for each.
Sought = Callable[[int | Ints, int], Flags]


def alone(wanted: int | Ints, count: int) -> Flags:
    return np.asarray(np.arange(count) == np.expand_dims(wanted, -1))


def and_beyond(wanted: int | Ints, count: int) -> Flags:
    """A step of a scale stands for those beyond it too, as far as the nearer end.

    So "Agree" takes in "Strongly agree". The middle step counts upwards."""
    wanted = np.expand_dims(wanted, -1)
    steps = np.arange(count)
    return np.asarray(np.where(2 * wanted >= count - 1, steps >= wanted, steps <= wanted))
