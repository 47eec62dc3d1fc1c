"""The one number that a threshold is stored, shown, exported and used as."""

import numpy as np

from cartstudio.tree.core.columns import SECONDS_A_DAY, ColumnKind
from cartstudio.tree.core.kernels.records import Floats

_LEAST_DIGITS = 4
_EXACT_POWERS = 22  # 10 ** 22 is the last power of ten that float64 holds exactly


def threshold_between(low: Floats, high: Floats, kind: ColumnKind) -> Floats:
    """The plainest number near each midpoint with `low <= number < high`."""
    middle = low / 2 + high / 2
    chosen = np.where((low <= middle) & (middle < high), middle, low)
    if kind in ("date", "ordered"):
        return np.floor(chosen)
    if kind in ("time", "duration"):
        for unit in (1, 60, 3600, SECONDS_A_DAY):
            rounded = np.floor(middle / unit) * unit
            chosen = np.where(rounded >= low, rounded, chosen)
        return chosen
    pending = np.flatnonzero(middle)
    for digits in range(_LEAST_DIGITS, 17):
        rounded = round_significant(middle[pending], digits)
        separates = (low[pending] < rounded) & (rounded < high[pending])
        chosen[pending[separates]] = rounded[separates]
        pending = pending[~separates]
        if len(pending) == 0:
            break
    return chosen


def round_significant(values: Floats, digits: int) -> Floats:
    """Non-zero values, rounded to this many significant digits."""
    places = digits - 1 - np.floor(np.log10(np.abs(values)))
    scale = 10.0 ** np.minimum(np.abs(places), _EXACT_POWERS)
    with np.errstate(over="ignore"):
        up = np.round(values * scale) / scale
        down = np.round(values / scale) * scale
    rounded: Floats = np.where(places >= 0, up, down)
    for at in np.flatnonzero(np.abs(places) > _EXACT_POWERS):
        rounded[at] = float(f"{values[at]:.{digits}g}")
    return rounded


def seen_value_between(low: Floats, high: Floats, seen: Floats) -> Floats:
    """C4.5's thresholds: the largest of the sorted `seen` values not above each midpoint."""
    # A value that is the midpoint in decimals may lie just above it in binary.
    middle = low / 2 + high / 2 + (high / 2 - low / 2) * 1e-7
    middle = np.clip(middle, low, np.nextafter(high, -np.inf))
    return seen[np.searchsorted(seen, middle, "right") - 1]
