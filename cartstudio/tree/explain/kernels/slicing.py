"""Cutting the plane of two columns into cells, and finding the cell that a row is in."""

import math

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Records
from cartstudio.tree.core.kernels.routing import UNDECIDED, branch_of, decide, is_high

# A cell is (x low, x high, y low, y high, node). It holds `low < value <= high`, or blanks if NaN.
NODE = 4


@helper
def _cut_inside(
    test: Record, listed: Records, codes: Ints, rest: int, low: float, high: float
) -> float:
    """Where the test divides the values, or `low`. Undecided values count as branch `rest`."""
    if test["value_count"] == 0:
        return float(test["threshold"]) if low < test["threshold"] < high else low
    band = high
    previous = -2
    while band > low:
        branch = branch_of(test, listed, _value_at(codes, band))
        branch = rest if branch == UNDECIDED else branch
        if band < high and branch != previous:
            return band
        band = band - 1
        previous = branch
    return low


@helper
def _value_at(codes: Ints, place: float) -> float:
    return float(codes[int(place)]) if len(codes) and place >= 0 else place


@kernel
def slice_plane(
    nodes: Records,
    tests: Records,
    listed: Records,
    first_child: Ints,
    children: Ints,
    axes: Ints,
    across_codes: Ints,
    up_codes: Ints,
    probe: Floats,
    cells: Floats,
    count: int,
    cuts: Floats,
) -> int:
    """Divide the first `count` cells until each lies in one leaf; return how many, or -1 if full.

    `probe[column, 0]` holds the other columns' values. Each new cell brings one cut, a cell
    without width or height whose node is the split that made it. An axis with codes runs over
    bands, each of which is routed as its code is.
    """
    at = 0
    while at < count:
        cell = cells[at]
        node = nodes[int(cell[NODE])]
        if node["branch_count"] == 0:
            at += 1
            continue
        for axis in range(len(axes)):
            probe[axes[axis], 0] = _value_at(up_codes if axis else across_codes, cell[2 * axis + 1])
        branch, decider = decide(node, tests, listed, probe, 0)
        tried = node["test_count"] if decider == UNDECIDED else decider + 1
        is_whole = True
        for number in range(tried):
            test = tests[node["first_test"] + number]
            rest = node["blank_branch"] if number + 1 == node["test_count"] else UNDECIDED
            for axis in range(len(axes)):
                if is_whole and test["column"] == axes[axis]:
                    low = cell[2 * axis]
                    codes = up_codes if axis else across_codes
                    cut = _cut_inside(test, listed, codes, rest, low, cell[2 * axis + 1])
                    if cut > low:
                        if count == len(cells):
                            return -1
                        for field in range(NODE + 1):
                            cells[count, field] = cuts[count, field] = cell[field]
                        cuts[count, 2 * axis] = cuts[count, 2 * axis + 1] = cut
                        cells[count, 2 * axis + 1] = cell[2 * axis] = cut
                        count = count + 1
                        is_whole = False
        if is_whole:
            cell[NODE] = children[first_child[int(cell[NODE])] + branch]
    return count


@kernel
def take_branches(
    nodes: Records, at: int, tests: Records, listed: Records, values: Floats, branches: Ints
) -> None:
    """The branch that each value of a split's own column takes, without the surrogates."""
    test = tests[nodes[at]["first_test"]]
    for row in range(len(values)):
        branch = branch_of(test, listed, values[row])
        branches[row] = nodes[at]["blank_branch"] if branch == UNDECIDED else branch


@kernel
def add_slots(values: Floats, edges: Floats, of_code: Ints, stride: int, slots: Ints) -> None:
    """Add `stride` times the number of edges below each value; a blank is above them all.

    For categories, `of_code` has that number.
    """
    for row in range(len(values)):
        value = values[row]
        slot = 0
        if not math.isfinite(value):
            slot = len(edges)
        elif len(of_code):
            slot = of_code[int(value)]
        else:
            for edge in range(len(edges) - 1):
                slot += is_high(value, edges[edge])
        slots[row] += slot * stride
