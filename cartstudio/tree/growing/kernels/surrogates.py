"""How well another column can stand in for a two-way split. Rows blank in the split do not vote."""

import numpy as np
from numpy.typing import NDArray

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, row_of

Sides = NDArray[np.int16]  # each row's branch in the node being split, or UNDECIDED
_LEAST_ON_A_SIDE = 2


@helper
def _votes(keys: Ints, sides: Sides) -> tuple[int, int]:
    left = right = 0
    for key in keys:
        side = sides[row_of(key)]
        left += side == 0
        right += side == 1
    return left, right


@helper
def agreeing_threshold(keys: Ints, sides: Sides, found: Record) -> None:
    """Fill `found` with the cut that sends most rows the split's way; its gain is their number."""
    # One pass finds how far the left's lead rises and falls; the totals then say which is better.
    first = 0
    voters = 0
    while first < len(keys) and voters < _LEAST_ON_A_SIDE:
        voters += sides[row_of(keys[first])] >= 0
        first += 1
    last = len(keys)
    voters = 0
    while last > 0 and voters < _LEAST_ON_A_SIDE:
        last -= 1
        voters += sides[row_of(keys[last])] >= 0
    if first > last:
        return
    left, right = _votes(keys[: first - 1], sides)
    highest = -len(keys)
    lowest = len(keys)
    high_cut = low_cut = 0
    part = keys[first - 1 : last + 1]
    for at in range(len(part) - 1):
        side = sides[row_of(part[at])]
        left += side == 0
        right += side == 1
        is_gap = part[at] >> RANK_SHIFT != part[at + 1] >> RANK_SHIFT
        if is_gap & (left - right > highest):
            highest = left - right
            high_cut = first + at
        if is_gap & (left - right < lowest):
            lowest = left - right
            low_cut = first + at
    if high_cut:
        more_left, more_right = _votes(keys[last:], sides)
        straight = highest + right + more_right
        crossed = left + more_left - lowest
        flipped = crossed > straight or (crossed == straight and low_cut < high_cut)
        found["gain"] = max(straight, crossed)
        found["flipped"] = flipped
        found["cut"] = low_cut if flipped else high_cut


@helper
def agreeing_values(keys: Ints, sides: Sides, slots: Records) -> tuple[int, int]:
    """Send each category the way most of its rows went; return (slots filled, rows agreeing)."""
    all_left, all_right = _votes(keys, sides)
    size = agreeing = sent_right = start = 0
    while start < len(keys):
        code = keys[start] >> RANK_SHIFT
        stop = start + 1
        while stop < len(keys) and keys[stop] >> RANK_SHIFT == code:
            stop += 1
        left, right = _votes(keys[start:stop], sides)
        if left + right:
            goes_right = right > left if left != right else all_right > all_left
            slots[size]["code"] = code
            slots[size]["branch"] = goes_right
            size = size + 1
            agreeing = agreeing + max(left, right)
            sent_right += (left + right) * goes_right
        start = stop
    enough = min(sent_right, all_left + all_right - sent_right) >= _LEAST_ON_A_SIDE
    return size, agreeing if enough else 0
