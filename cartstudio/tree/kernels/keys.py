"""Sorted columns. One int64 key holds a row's rank in the column, its number and its class.

A scan then reads memory in order and touches nothing else.
"""

import math

import numpy as np

from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.records import Flags, Floats, Ints

ROW_SHIFT = 8
RANK_SHIFT = 36
CLASS_MASK = (1 << ROW_SHIFT) - 1
ROW_MASK = (1 << (RANK_SHIFT - ROW_SHIFT)) - 1
BLANK = (1 << (63 - RANK_SHIFT)) - 1  # the rank of a blank, so blanks sort last
_LARGEST = (1 << 63) - 1


@helper
def row_of(key: int) -> int:
    return (key >> ROW_SHIFT) & ROW_MASK


@helper
def is_constant(keys: Ints) -> bool:
    return bool(keys[0] >> RANK_SHIFT == keys[len(keys) - 1] >> RANK_SHIFT)


@helper
def count_valued(keys: Ints) -> int:
    """How many of the keys come before the blanks."""
    low, high = 0, len(keys)
    if keys[high - 1] >> RANK_SHIFT != BLANK:
        return high
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] >> RANK_SHIFT == BLANK:
            high = middle
        else:
            low = middle + 1
    return low


@helper
def sort_by_value(keys: Ints, values: Floats) -> None:
    """Shell sort by the value of each key's row; numba's own sorts allocate and compile slowly."""
    gap = 1
    while gap < len(keys) // 4:
        gap = gap * 9 // 4 + 1
    while gap > 0:
        for end in range(gap, len(keys)):
            key, at = keys[end], end
            value = values[row_of(key)]
            while at >= gap and values[row_of(keys[at - gap])] > value:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key
        gap = gap * 4 // 9 if gap != 2 else 1


@kernel
def pack(values: Floats, bits: Ints, classes: Ints, low_bits: int, keys: Ints) -> bool:
    """Put each value's leading bits above its row and class; False if any bit did not fit.

    Sorting such keys outright is several times as fast as an argsort.
    """
    lost = 0
    low = (1 << low_bits) - 1
    for row in range(len(values)):
        size = bits[row] & _LARGEST
        image = -size if bits[row] < 0 else size  # in the floats' own order, and -0 equals 0
        image = image if math.isfinite(values[row]) else _LARGEST & ~low
        lost |= image & low
        keys[row] = (image & ~low) | (row << ROW_SHIFT) | classes[row]
    return lost == 0


@kernel
def rank(values: Floats, low_bits: int, whole: bool, is_category: bool, keys: Ints) -> None:
    """Turn sorted packed keys into ranked ones. A category's rank is its code."""
    low = (1 << low_bits) - 1
    start = 0
    while start < len(keys):
        leading = keys[start] >> low_bits
        stop = start + 1
        while stop < len(keys) and keys[stop] >> low_bits == leading:
            stop += 1
        place = start
        if leading == _LARGEST >> low_bits:
            place = BLANK
        elif is_category:
            place = int(values[row_of(keys[start] & low)])
        mixed = False
        for at in range(start, stop):
            keys[at] = (keys[at] & low) | (place << RANK_SHIFT)
        if stop - start > 1 and not whole and place != BLANK:
            first = values[row_of(keys[start])]
            for at in range(start + 1, stop):
                mixed |= values[row_of(keys[at])] != first
        if mixed:
            sort_by_value(keys[start:stop], values)
            for at in range(start + 1, stop):
                if values[row_of(keys[at])] != values[row_of(keys[at - 1])]:
                    place = at
                keys[at] = (keys[at] & low) | (place << RANK_SHIFT)
        start = stop


@kernel
def keep_rows(keys: Ints, wanted: Flags, kept: Ints) -> None:
    """Copy the keys of the wanted rows, still sorted, until `kept` is full."""
    count = np.uint64(0)
    for key in keys:
        if count == len(kept):
            break
        kept[count] = key
        count += np.uint64(wanted[row_of(key)])
