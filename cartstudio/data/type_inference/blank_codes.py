"""Which of a column's numbers, such as 999 and -200, are codes that stand for a blank."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cartstudio.data.cells import Floats, Indices

# People pick 99, 998, 777 and 999.9, or the same below zero, or else -1 and -7 to -9.
_USUAL_CODE = re.compile(r"-?(9+[6-9]|88+|77+|99+\.9+)|-[1789]")
_FAR = 2  # A code is this many times further from the other values than they are from each other.
_MANY_VALUES = 10  # With more than these, a gap in the values is no accident.
_MOST_CODES = 4  # A survey has a few at one end: refused, not known, not asked.
_SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class BlankCodes:
    sure: tuple[float, ...] = ()
    doubtful: tuple[float, ...] = ()  # These stand apart, but may still be real values.


def find_blank_codes(values: Floats, elsewhere: Collection[float], is_price: bool) -> BlankCodes:
    """Return the codes at either end of the values.

    `elsewhere` are those of the file's other columns.
    """
    low = float(np.fmin.reduce(values, initial=np.inf))
    high = float(np.fmax.reduce(values, initial=-np.inf))
    if not low < high or not _may_have_codes(values, low, high):
        return BlankCodes()
    distinct, uses = np.unique(values[~np.isnan(values)], return_counts=True)
    first = _count_low_codes(distinct)
    last = len(distinct) - _count_high_codes(distinct[first:])
    if last < len(distinct) and not _gap(distinct[last], distinct[first:last]) > 1:
        last = len(distinct)
    rest = distinct[first:last]
    if len(rest) < 2:
        return BlankCodes()
    sure: list[float] = []
    doubtful: list[float] = []
    for at in (slice(first), slice(last, None)):
        codes = distinct[at].tolist()
        if not codes or not _stand_apart(codes, uses[at], rest):
            continue
        is_sure = set(codes) <= set(elsewhere) or (uses[at].sum() > 1 and _are_sure(codes, rest))
        if codes[0] > 0 and (is_price or _end_in_nine(rest)):
            is_sure = False
        (sure if is_sure else doubtful).extend(codes)
    return BlankCodes(tuple(sure), tuple(doubtful))


def _is_usual(value: float) -> bool:
    return _USUAL_CODE.fullmatch(f"{value:.15g}") is not None


def _may_have_codes(values: Floats, low: float, high: float) -> bool:
    """Rules most columns out by their ends and a sample, since sorting them all would be slow."""
    if low >= 0 and not _is_usual(high):
        return False
    some = values[:: len(values) // _SAMPLE_ROWS + 1]
    some = some[(low < some) & (some <= high - _MOST_CODES)]
    if len(some) < 2:
        return True
    if _is_usual(high) and _gap(high, some) > 1:
        return True
    return (low < 0 and low.is_integer()) or _is_usual(low)


def _count_high_codes(distinct: Floats) -> int:
    """How many of the highest values are usual codes that lie together, as 97, 98 and 99 do."""
    top = distinct[::-1][:_MOST_CODES].tolist()
    are_codes = [each > 0 and _is_usual(each) for each in top]
    return [*are_codes, False].index(False)


def _count_low_codes(distinct: Floats) -> int:
    """How many of the lowest values may be codes. Any whole number may be one if it is alone."""
    bottom = distinct[:_MOST_CODES].tolist()
    count = [*(each < 0 and _is_usual(each) for each in bottom), False].index(False)
    if count > 1 and bottom[count - 1] == -1 and bottom[0] < -9:
        return count - 1  # Beside -99, -1 is more likely a value.
    return count or int(bottom[0] < 0 and bottom[0].is_integer())


def _gap(code: float, rest: Floats) -> float:
    """Return the distance from the code to the other values, as a multiple of their range."""
    if not len(rest) or not np.ptp(rest):
        return 0
    return float(max(code - rest.max(), rest.min() - code) / np.ptp(rest))


def _least_gap(codes: list[float], rest: Floats) -> float:
    return min(_gap(code, rest) for code in codes)


def _are_only_negatives(codes: list[float], rest: Floats) -> bool:
    """Return whether many values stop at zero, and only the codes lie below.

    -1, 0, 1 is a scale.
    """
    return bool(codes[-1] < 0 <= rest[0] and len(rest) > _MANY_VALUES)


def _stand_apart(codes: list[float], uses: Indices, rest: Floats) -> bool:
    if not all(map(_is_usual, codes)) and (uses.sum() == 1 or len(rest) <= _MANY_VALUES):
        return False
    if uses.sum() == 1:  # One outlier must be much further off to be worth a notice.
        return _least_gap(codes, rest) > _FAR**2
    return _least_gap(codes, rest) > 1 or (uses.sum() > 2 and _are_only_negatives(codes, rest))


def _are_sure(codes: list[float], rest: Floats) -> bool:
    if _are_only_negatives(codes, rest) and codes[0] < -1 and all(map(_is_usual, codes)):
        return True
    is_scale = (rest == np.floor(rest)).all() and np.ptp(rest) < 2 * len(rest)
    return _least_gap(codes, rest) > _FAR and bool(is_scale or len(rest) > _MANY_VALUES)


def _end_in_nine(values: Floats) -> bool:
    """Return whether they are mostly prices such as 49 and 19.99, among which 999 is one more."""
    some = values[:: len(values) // 100 + 1].tolist()
    return 2 * sum(f"{each:.15g}".endswith(("9", ".95")) for each in some) > len(some)
