"""Sorted columns. One int64 key holds a row's rank in the column, its number and its class.

A scan then reads memory in order and touches nothing else.
"""

import math

import numpy as np

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Totals

ROW_SHIFT = 8
RANK_SHIFT = 36
CLASS_MASK = (1 << ROW_SHIFT) - 1
ROW_MASK = (1 << (RANK_SHIFT - ROW_SHIFT)) - 1
BLANK = (1 << (63 - RANK_SHIFT)) - 1  # the rank of a blank, so blanks sort last
_LARGEST = (1 << 63) - 1
_ONE_EXPONENT = 1 << 52
_INFINITY = 2047 * _ONE_EXPONENT  # as a float's bits; NaN's are above it


@helper
def row_of(key: int) -> int:
    return (key >> ROW_SHIFT) & ROW_MASK


@helper
def weight_of(row_weights: Floats | None, key: int) -> float:
    """numba compiles each kernel apart for None, in which totals stay whole numbers."""
    if row_weights is None:
        return 1
    return row_weights[row_of(key)]  # type: ignore[no-any-return]


@helper
def add_row(
    row_weights: Floats | None, residuals: Floats | None, totals: Totals, key: int, times: int
) -> None:
    """Totals are by class or, with residuals, the weight and the weighted sum of those."""
    weight = times * weight_of(row_weights, key)
    if residuals is None:
        totals[key & CLASS_MASK] += weight
    else:
        totals[0] += weight
        totals[1] += weight * residuals[row_of(key)]


@helper
def add_rows(
    row_weights: Floats | None, residuals: Floats | None, totals: Totals, keys: Ints
) -> None:
    """As `add_row` for each, with two totals kept in registers."""
    if len(totals) != 2:
        for key in keys:
            add_row(row_weights, residuals, totals, key, 1)
        return
    both = second = 0 * totals[0]  # of the type that totals have
    for at in range(len(keys)):
        weight = weight_of(row_weights, keys[at])
        both += weight
        if residuals is None:
            second += weight * (keys[at] & 1)
        else:
            second += weight * residuals[row_of(keys[at])]
    totals[0] += both - second if residuals is None else both
    totals[1] += second


@helper
def is_constant(keys: Ints) -> bool:
    return bool(keys[0] >> RANK_SHIFT == keys[len(keys) - 1] >> RANK_SHIFT)


@helper
def count_up_to(keys: Ints, rank: int) -> int:
    """How many of the keys have this rank or a lower one. It is quickest when they are few."""
    low = 0
    high = 1
    while high <= len(keys) and keys[high - 1] >> RANK_SHIFT <= rank:
        low = high
        high *= 4
    high = min(high - 1, len(keys))
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] >> RANK_SHIFT > rank:
            high = middle
        else:
            low = middle + 1
    return low


@helper
def count_valued(keys: Ints) -> int:
    """How many of the keys come before the blanks."""
    return count_up_to(keys, BLANK - 1) if keys[len(keys) - 1] >> RANK_SHIFT == BLANK else len(keys)


@helper
def sort_by_value(keys: Ints, values: Floats) -> None:
    """Shell sort by the value of each key's row; numba's own sorts allocate and compile slowly."""
    gap = 1
    while gap < len(keys) // 4:
        gap = gap * 9 // 4 + 1
    while gap > 0:
        for end in range(gap, len(keys)):
            key = keys[end]
            at = end
            value = values[row_of(key)]
            while at >= gap and values[row_of(keys[at - gap])] > value:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key
        gap = gap * 4 // 9 if gap != 2 else 1


@kernel
def count_sort(values: Floats, classes: Ints, is_category: bool, bins: Ints, keys: Ints) -> bool:
    """Ranked keys in two passes, if all values are whole and lie near the first one. `bins` starts
    as zeros; its first half counts each value, with blanks last, and its second holds the ranks.
    """
    size = len(bins) // 2
    least = math.floor(values[0]) - size // 2 if abs(values[0]) < 1e15 and not is_category else 0
    for value in values:
        offset = value - least
        if 0 <= offset < size - 1 and int(offset) + least == value:
            bins[np.uint64(offset)] += 1
        elif abs(value) < math.inf:
            return False
    start = 0
    for at in range(size):
        count = bins[at]
        bins[at] = start
        bins[size + at] = (at if is_category else start) << RANK_SHIFT
        start += count
    bins[2 * size - 1] = BLANK << RANK_SHIFT
    for row in range(len(values)):
        own = np.uint64(values[row] - least if abs(values[row]) < math.inf else size - 1)
        keys[np.uint64(bins[own])] = bins[np.uint64(size) + own] | row << ROW_SHIFT | classes[row]
        bins[own] += 1
    return True


@kernel
def pack(bits: Ints, classes: Ints, class_bits: int, low_bits: int, keys: Ints) -> bool:
    """Put the leading bits of each float above its row and class; False if any did not fit.

    Sorting such keys outright is several times as fast as an argsort.
    """
    least, most = _INFINITY, 0
    for row in range(len(bits)):
        size = bits[row] & _LARGEST
        least = min(least, size if size else _INFINITY)
        most = max(most, size if size < _INFINITY else 0)
    # Exponents that the column never uses make room for more of its digits.
    floor = max((least & _INFINITY) - _ONE_EXPONENT, 0)
    shift = 0
    while shift < 10 and (max(most - floor, 0) << shift) < 1 << 61:
        shift += 1
    lost = 0
    low = (1 << low_bits) - 1
    for row in range(len(bits)):
        size = bits[row] & _LARGEST
        image = max(size - floor, 0) << shift
        image = -image if bits[row] < 0 else image  # in the floats' own order, and -0 equals 0
        image = image if size < _INFINITY else _LARGEST & ~low
        lost |= image & low
        keys[row] = (image & ~low) | (row << class_bits) | classes[row]
    return lost == 0


@kernel
def rank(
    values: Floats, class_bits: int, low_bits: int, whole: bool, is_category: bool, keys: Ints
) -> None:
    """Turn sorted packed keys into ranked ones. A category's rank is its code."""
    low = (1 << low_bits) - 1
    class_mask = (1 << class_bits) - 1
    start = 0
    while start < len(keys):
        leading = keys[np.uint64(start)] >> low_bits
        place = start
        if leading == _LARGEST >> low_bits:
            place = BLANK
        elif is_category:
            place = int(values[(keys[start] & low) >> class_bits])
        stop = start
        while stop < len(keys) and keys[np.uint64(stop)] >> low_bits == leading:
            key = keys[np.uint64(stop)] & low
            row_and_class = (key >> class_bits << ROW_SHIFT) | (key & class_mask)
            keys[np.uint64(stop)] = (place << RANK_SHIFT) | row_and_class
            stop += 1
        if stop - start > 1 and not whole and place != BLANK:
            _rank_by_every_digit(keys[start:stop], values)
        start = stop


@helper
def _rank_by_every_digit(keys: Ints, values: Floats) -> None:
    """For keys whose leading bits were equal."""
    first = values[row_of(keys[0])]
    is_mixed = False
    for key in keys:
        is_mixed |= values[row_of(key)] != first
    if is_mixed:
        sort_by_value(keys, values)
        ahead = 0
        for at in range(1, len(keys)):
            ahead += values[row_of(keys[at])] != values[row_of(keys[at - 1])]
            keys[at] += ahead << RANK_SHIFT


@kernel
def keep_rows(keys: Ints, wanted: Flags, kept: Ints) -> None:
    """Copy the keys of the wanted rows, still sorted, until `kept` is full."""
    count = np.uint64(0)
    for key in keys:
        if count == len(kept):
            break
        kept[count] = key
        count += np.uint64(wanted[row_of(key)])
