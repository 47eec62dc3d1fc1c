"""The best way to divide one category column of one node."""

import math

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.growing.kernels.keys import (
    BLANK,
    RANK_SHIFT,
    ROW_SHIFT,
    add_rows,
    count_up_to,
    row_of,
    sort_by_value,
)
from cartstudio.tree.growing.kernels.scoring import Criterion, Scratch, purity, tie_margin

MOST_VALUES_TRIED_IN_FULL = 15
_POWER_ITERATIONS = 6


@helper
def tabulate(
    keys: Ints, row_weights: Floats | None, scratch: Scratch, residuals: Floats | None
) -> int:
    """Count the classes of each category present into a slot of its own; return how many."""
    size = 0
    start = 0
    while start < len(keys):
        code = keys[start] >> RANK_SHIFT
        counts = scratch.table[size]
        for k in range(len(counts)):
            counts[k] = 0
        stop = start + count_up_to(keys[start:], code)
        add_rows(row_weights, residuals, counts, keys[start:stop])
        slot = scratch.slots[size]
        slot["code"] = code
        slot["rows"] = stop - start
        slot["branch"] = size
        size = size + 1
        start = stop
    return size


@helper
def _order_along_main_axis(weights: Floats, size: int, steps: int, scratch: Scratch) -> None:
    """Sort the slots by where their class shares lie on the first principal component.

    With two classes that is the order of their shares, and the best subset is one of its cuts.
    """
    totals = scratch.right
    axis = scratch.axis[0]
    pull = scratch.axis[1]
    commonest = 0
    whole = 0.0
    for k in range(len(totals)):
        whole += totals[k] * weights[k]
        if totals[k] > totals[commonest]:
            commonest = k
    for k in range(len(totals)):
        axis[k] = 1.0 if k == commonest else 0.0
    for _ in range(steps):  # power iteration
        centre = 0.0
        for k in range(len(totals)):
            centre += axis[k] * totals[k] * weights[k] / whole
            pull[k] = 0.0
        for slot in range(size):
            counts = scratch.table[slot]
            along = weight = 0.0
            for k in range(len(counts)):
                along += counts[k] * weights[k] * axis[k]
                weight += counts[k] * weights[k]
            scratch.order[slot] = slot << ROW_SHIFT
            scratch.position[slot] = along / weight
            offset = along / weight - centre
            for k in range(len(counts)):
                pull[k] += counts[k] * weights[k] * offset
        length = 1e-300
        for k in range(len(totals)):
            length += abs(pull[k])
        for k in range(len(totals)):
            axis[k] = pull[k] / length
    sort_by_value(scratch.order[:size], scratch.position)


@helper
def _order_by_mean(size: int, scratch: Scratch) -> None:
    """The best subset for least squares is one of this order's cuts (Fisher, 1958)."""
    for slot in range(size):
        scratch.order[slot] = slot << ROW_SHIFT
        scratch.position[slot] = scratch.table[slot, 1] / scratch.table[slot, 0]
    sort_by_value(scratch.order[:size], scratch.position)


@helper
def _move(counts: Totals, source: Totals, target: Totals) -> None:
    for k in range(len(counts)):
        source[k] -= counts[k]
        target[k] += counts[k]


@helper
def _best_subset(
    criterion: Criterion, size: int, rows: int, whole: float, bar: float, scratch: Scratch
) -> float:
    """Of all subsets, the best gain above `bar`, with its branches; -inf and no change if none.

    Slots are placed one by one. Joining never adds purity, so once the two sides and the slots
    still apart do not reach `bar`, no way of placing the rest can. The ends of the order come
    first, as a wrong side costs them most.
    """
    sides = (scratch.left, scratch.right)
    still_apart = scratch.position
    order = scratch.order
    for place in range(size):
        order[size + place] = row_of(order[size - 1 - place // 2 if place & 1 else place // 2])
    order = order[size:]
    rest = 0.0
    for place in range(size - 1, -1, -1):
        still_apart[place] = rest - whole
        rest += purity(criterion, scratch.table[order[place]])
    for k in range(len(scratch.left)):
        scratch.left[k] = scratch.right[k] = 0

    best = -math.inf
    place = 0
    subset = 0
    rows_right = 0
    while True:
        slot = order[place]
        side = (subset >> place) & 1
        for k in range(len(scratch.left)):
            sides[side][k] += scratch.table[slot, k]
        rows_right += side * scratch.slots[slot]["rows"]
        bound = (
            purity(criterion, scratch.left) + purity(criterion, scratch.right) + still_apart[place]
        )
        if bound > bar and place < size - 1:
            place += 1
            continue
        if bound > bar and min(rows_right, rows - rows_right) >= criterion.min_leaf:
            best = bound
            bar = bound + tie_margin(bound, rows)
            for each in range(size):
                scratch.slots[order[each]]["branch"] = (subset >> each) & 1
        while place > 0:  # take slots back, as far as one that has not yet been on the right
            slot = order[place]
            side = (subset >> place) & 1
            for k in range(len(scratch.left)):
                sides[side][k] -= scratch.table[slot, k]
            rows_right -= side * scratch.slots[slot]["rows"]
            subset ^= 1 << place
            if side == 0:
                break
            place -= 1
        if place == 0:
            return best


@helper
def best_division(
    criterion: Criterion, size: int, per_value: bool, bar: float, scratch: Scratch
) -> float:
    """Give each tabulated slot its branch and return the gain, or -inf if none is above `bar`."""
    slots = scratch.slots
    left = scratch.left
    right = scratch.right
    for k in range(len(left)):
        left[k] = right[k] = 0
    rows = 0
    smallest = slots[0]["rows"]
    apart = 0.0
    for slot in range(size):
        for k in range(len(right)):
            right[k] += scratch.table[slot, k]
        rows = rows + slots[slot]["rows"]
        smallest = min(smallest, slots[slot]["rows"])
        apart += purity(criterion, scratch.table[slot])
    whole = purity(criterion, right)
    if size < 2 or apart - whole <= bar:  # no grouping gains more than keeping all values apart
        return -math.inf
    if per_value or size == 2:
        return apart - whole if smallest >= criterion.min_leaf else -math.inf

    classes = 0
    for count in right:
        classes += count > 0
    values = size - (slots[size - 1]["code"] == BLANK)
    needs_all = classes > 2 or (len(right) > 2 and criterion.min_leaf > 1)
    if criterion.residuals is None:
        steps = _POWER_ITERATIONS if classes > 2 else 1
        _order_along_main_axis(criterion.weights, size, steps, scratch)
    else:
        _order_by_mean(size, scratch)
    best = -math.inf
    cut = 0
    moved = 0
    for place in range(size):
        slot = row_of(scratch.order[place])
        _move(scratch.table[slot], right, left)
        moved += slots[slot]["rows"]
        if min(moved, rows - moved) >= criterion.min_leaf:
            gain = purity(criterion, left) + purity(criterion, right) - whole
            if gain > bar:
                best = gain
                cut = place + 1
                bar = gain + tie_margin(gain, rows)
    for place in range(size):
        slots[row_of(scratch.order[place])]["branch"] = place < cut
    if needs_all and values <= criterion.most_in_full:
        best = max(best, _best_subset(criterion, size, rows, whole, bar, scratch))
    first = slots[0]["branch"]  # branch 0 holds the first value
    for slot in range(size):
        slots[slot]["branch"] ^= first
    return best
