"""Putting a known column's numbers on the scale that training had, or refusing them."""

import math

import numpy as np

from cartstudio.data.cells import Floats
from cartstudio.data.table import ImportOptions, Magnitudes, Reading
from cartstudio.data.values.units import same_unit
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice

_SAMPLE_ROWS = 2000
_ENOUGH_VALUES = 10  # Fewer may all be outliers.
_SCALE_CHANGE = 20  # No drift moves a column's median this many times over.
_USUAL_FACTORS = (1e-6, 1e-3, 1e-2, 1e2, 1e3, 1e6)


def magnitudes_of(values: Floats, *, from_sample: bool = False) -> Magnitudes | None:
    """Return the sizes to one digit, which reveals no row's value, or None if all are blank or
    zero.
    """
    some = _sizes(values)
    if not len(some):
        return None
    high = float(some.max())
    least = np.fmin.reduce(values)
    if not from_sample:
        extremes = np.array([least, np.fmax.reduce(values)])
        high = float(_sizes(extremes).max(initial=high))
    middle = float(np.partition(some, len(some) // 2)[len(some) // 2])
    sizes = _one_digit(some.min(), -1), _one_digit(middle, 0), _one_digit(high, 1)
    return Magnitudes(*sizes, has_negatives=bool(least < 0))


def _sizes(values: Floats) -> Floats:
    """Return the absolute values in an evenly spaced sample, without zeros and blanks."""
    some = np.asarray(values[:: len(values) // _SAMPLE_ROWS + 1], np.float64)
    return np.asarray(np.abs(some[np.isfinite(some) & (some != 0)]))


def _one_digit(size: float, direction: int) -> float:
    """Return the size to one digit, rounded down (-1), to the nearest (0) or up (1)."""
    size = min(max(float(size), 1e-300), 1e300)
    digit, exponent = f"{size:.12e}".split("e")
    rounded = (round, math.ceil, math.floor)[direction](float(digit))
    return float(f"{rounded}e{exponent}")


def largest_fraction(trained: Reading) -> float:
    """In a column of percentages, a bare number above this has lost its sign: 7.5 is 7.5%."""
    high = trained.magnitudes.high if trained.magnitudes else 1.0
    return max(1.5 * high, min(1.0, 10 * high))


def rescaled(
    name: str, values: Floats, own: Reading, trained: Reading
) -> tuple[Floats, Notice[ImportOptions] | None]:
    """Return the values on training's scale, and a notice if they moved.

    `own` is their own reading.
    """
    unit = own.units[0] if own.units else ""
    trained_unit = trained.units[0] if trained.units else ""
    if unit and trained_unit and not any(same_unit(unit, each) for each in trained.units):
        raise CartStudioError(
            message("values.other_unit", column=name, unit=unit, trained=trained_unit)
        )
    sizes = _sizes(values)
    if trained.magnitudes is None or not len(sizes):
        return values, None
    notice: Notice[ImportOptions] | None = None
    if trained_unit == "%" and not unit and (sizes > largest_fraction(trained)).mean() > 0.1:
        values = _shifted(values, -2)
        notice = Notice("values.percent_sign_added", name, cells={"number": sizes[0]})
    elif unit == "%" and not trained_unit and _were_points(sizes, trained.magnitudes):
        values = _shifted(values, 2)
        notice = Notice("values.percent_sign_dropped", name, cells={"number": sizes[0] * 100})
    # Only files are checked for a change of scale; numbers from Python have no heading.
    if own.heading is not None and trained.heading is not None:
        has_other_unit = bool(unit) != bool(trained_unit) and own.file.separator is not None
        if notice or has_other_unit or own.magnitudes != trained.magnitudes:
            _refuse_other_scale(name, values, trained.magnitudes, has_other_unit)
    return values, notice


def _were_points(fractions: Floats, trained: Magnitudes) -> bool:
    """Return whether training's bare numbers were percentage points: 7.5 for 7.5%."""
    middle = float(np.median(fractions))
    return 100 * middle <= 1.5 * trained.high and (trained.high > 1.5 or middle < trained.low)


def _shifted(values: Floats, places: int) -> Floats:
    """Moves the decimal point, since 7.3 / 100 is not the number that 7.3% is read as."""
    distinct, rows = np.unique(values, return_inverse=True)
    moved = [float(f"{value * 10.0**places:.15g}") for value in distinct.tolist()]
    return np.array(moved, dtype=np.float64)[rows]


def _refuse_other_scale(
    name: str, values: Floats, trained: Magnitudes, has_other_unit: bool
) -> None:
    sizes = _sizes(values)
    if len(sizes) < _ENOUGH_VALUES:
        return
    middle = float(np.median(sizes))
    ratio = middle / trained.middle
    outside = ((sizes < trained.low) | (sizes > trained.high)).mean()
    is_far = outside >= 0.75 and (has_other_unit or not 1 / _SCALE_CHANGE < ratio < _SCALE_CHANGE)
    # Ranges near zero overlap at any scale, so see if median and maximum moved by one factor.
    top_ratio = float(sizes.max()) / trained.high
    has_moved = len(sizes) >= 3 * _ENOUGH_VALUES and any(
        0.5 < ratio / factor < 2 and 0.25 < top_ratio / factor < 2 for factor in _USUAL_FACTORS
    )
    if is_far or has_moved:
        raise CartStudioError(
            message("values.other_scale", column=name, middle=middle, trained=trained.middle)
        )
