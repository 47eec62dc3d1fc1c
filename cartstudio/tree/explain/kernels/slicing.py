"""Cutting the plane of two columns into the cells that a tree's leaves take."""

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints, Record, Records
from cartstudio.tree.core.kernels.routing import UNDECIDED, branch_of, decide

# A cell is (x low, x high, y low, y high, node). It holds `low < value <= high`, or blanks if NaN.
NODE = 4


@helper
def _cut_inside(test: Record, listed: Records, rest: int, low: float, high: float) -> float:
    """Where the test divides the values, or `low`. Undecided values count as branch `rest`."""
    if test["value_count"] == 0:
        return float(test["threshold"]) if low < test["threshold"] < high else low
    code = high
    previous = -2
    while code > low:
        branch = branch_of(test, listed, code)
        branch = rest if branch == UNDECIDED else branch
        if code < high and branch != previous:
            return code
        code = code - 1
        previous = branch
    return low


@kernel
def slice_plane(
    nodes: Records,
    tests: Records,
    listed: Records,
    first_child: Ints,
    children: Ints,
    axes: Ints,
    probe: Floats,
    cells: Floats,
    count: int,
    cuts: Floats,
) -> int:
    """Divide the first `count` cells until each lies in one leaf; return how many, or -1 if full.

    `probe[column, 0]` holds the other columns' values. Each new cell brings one cut, a cell
    without width or height whose node is the split that made it.
    """
    at = 0
    while at < count:
        cell = cells[at]
        node = nodes[int(cell[NODE])]
        if node["branch_count"] == 0:
            at += 1
            continue
        for axis in range(len(axes)):
            probe[axes[axis], 0] = cell[2 * axis + 1]
        branch, decider = decide(node, tests, listed, probe, 0)
        tried = node["test_count"] if decider == UNDECIDED else decider + 1
        is_whole = True
        for number in range(tried):
            test = tests[node["first_test"] + number]
            rest = node["blank_branch"] if number + 1 == node["test_count"] else UNDECIDED
            for axis in range(len(axes)):
                if is_whole and test["column"] == axes[axis]:
                    low = cell[2 * axis]
                    cut = _cut_inside(test, listed, rest, low, cell[2 * axis + 1])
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
