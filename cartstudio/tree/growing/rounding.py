"""The one number that a threshold is stored, shown, exported and used as."""

import math
from functools import lru_cache

import numpy as np

from cartstudio.tree.core.columns import SECONDS_A_DAY, ColumnKind
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, ROW_SHIFT, count_valued, row_of
from cartstudio.tree.growing.kernels.round_cuts import rank_cuts

NO_CUTS = np.zeros(0, np.int64)
_EXACT_DIGITS = 4  # A threshold keeps at least this many, or the next if it is to be round.
_ROUND_DIGITS = 2
_DECADES = 6  # Round cuts go down this many powers of ten from a column's largest value.
_EXACT_POWERS = 22  # 10 ** 22 is the last power of ten that float64 holds exactly.


def threshold_between(
    low: Floats, high: Floats, kind: ColumnKind, is_round: bool = False, is_whole: bool = False
) -> Floats:
    """Return the plainest number near each midpoint with `low <= number < high`.

    A round one may be `low` itself, if single precision holds that exactly. A database that keeps
    2.4 in single precision would take it to be above a threshold of 2.4.
    """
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
    for digits in range(_ROUND_DIGITS if is_round else _EXACT_DIGITS, 17):
        lows = low[pending]
        rounded = round_significant(middle[pending], digits)
        separates = (lows < rounded) & (rounded < high[pending])
        if is_round:
            with np.errstate(over="ignore"):
                is_low = ~separates & (lows.astype(np.float32) == lows)
            is_low &= (lows == 0) | (round_significant(np.where(lows, lows, 1), digits) == lows)
            if is_whole:  # 15.5 is worded as "15 or less" already.
                is_low &= high[pending] - lows > 1
            rounded[is_low] = lows[is_low]
            separates |= is_low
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


def round_cuts_of(values: Floats, keys: Ints) -> Ints:
    """Return the round numbers that fall among a sorted column's values; see
    kernels/round_cuts.py.
    """
    valued = count_valued(keys)
    if valued < 2:
        return NO_CUTS
    least, most = (float(values[row_of(keys[end])]) for end in (0, valued - 1))
    largest = max(abs(least), abs(most))
    if 1e-9 * largest < most - least < largest / 10 and 1e-9 < largest < 1e15:
        numbers, lengths = _round_steps(least, most)
    else:
        numbers, lengths = _round_numbers(math.floor(math.log10(largest or 1)))
    cuts = np.empty(min(len(numbers), valued), np.int64)
    return cuts[: rank_cuts(values, keys, numbers, lengths, cuts)]


def round_cuts_of_levels(levels: Floats) -> Ints:
    """Find the round cuts of a coded column, whose ranks are its codes."""
    return round_cuts_of(levels, np.arange(len(levels) - 1) * (1 << RANK_SHIFT | 1 << ROW_SHIFT))


def _round_steps(least: float, most: float) -> tuple[Floats, Ints]:
    """Find round numbers among values that share their first digits, as years and latitudes do."""
    power = math.floor(math.log10(most - least)) - 2
    steps = np.arange(math.floor(least / 10.0**power), math.ceil(most / 10.0**power))
    numbers = steps * 10.0**power if power >= 0 else steps / 10.0**-power
    return numbers.astype(np.float64), _lengths(steps)


def _lengths(digits: Ints) -> Ints:
    return np.asarray(1 + sum(np.sign(digits % step) for step in (100, 50, 10, 5)))


@lru_cache(maxsize=32)
def _round_numbers(top_power: int) -> tuple[Floats, Ints]:
    """Return the numbers of up to three digits, in order, and how long each is.

    A last digit of 5 counts as half, so the roundest are 0, then 200, 250, 260, 265 and 264.
    """
    digits = np.arange(100, 1000)
    lengths = np.tile(_lengths(digits), _DECADES)
    powers = range(top_power - _DECADES - 1, top_power - 1)
    numbers = np.array([float(f"{each}e{power}") for power in powers for each in digits.tolist()])
    return np.r_[-numbers[::-1], 0, numbers], np.r_[lengths[::-1], 0, lengths]


def seen_value_between(low: Floats, high: Floats, seen: Floats) -> Floats:
    """C4.5's thresholds: the largest of the sorted `seen` values not above each midpoint."""
    # A value that is the midpoint in decimals may lie just above it in binary.
    middle = low / 2 + high / 2 + (high / 2 - low / 2) * 1e-7
    middle = np.clip(middle, low, np.nextafter(high, -np.inf))
    return seen[np.searchsorted(seen, middle, "right") - 1]
