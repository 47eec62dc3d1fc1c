"""Handing a split node's rows to its children."""

import numpy as np

from cartstudio.tree.kernels.jit import helper
from cartstudio.tree.kernels.keys import CLASS_MASK, is_constant, row_of
from cartstudio.tree.kernels.records import Ints, Records
from cartstudio.tree.kernels.routing import UNDECIDED
from cartstudio.tree.kernels.surrogates import Sides
from cartstudio.tree.kernels.workspace import Sprout, Work


@helper
def add_children(work: Work, sprout: Sprout, at: int) -> bool:
    """Make the node's children and stack those that may be split; False if none may."""
    node, fill = sprout.nodes[at], sprout.fill[0]
    first, branches = fill["nodes"], node["branch_count"]
    fill["nodes"] += branches
    counts = sprout.counts[first : first + branches]
    column = sprout.tests[node["first_test"]]["column"]
    for key in work.keys[column][sprout.spans[at]["start"] : sprout.spans[at]["stop"]]:
        side = work.sides[row_of(key)]
        if side == UNDECIDED:
            # The search, which looks for no surrogates, may not have placed the blanks yet.
            side = work.sides[row_of(key)] = max(node["blank_branch"], 0)
        counts[side, key & CLASS_MASK] += 1
    start, most, was_waiting = sprout.spans[at]["start"], -1, fill["waiting"]
    has_blank_branch = node["blank_branch"] >= 0
    for branch in range(branches):
        rows = classes = 0
        for count in counts[branch]:
            rows, classes = rows + count, classes + (count > 0)
        if rows > most and not has_blank_branch:
            most, node["blank_branch"] = rows, branch
        sprout.nodes[first + branch]["parent"] = at
        span = sprout.spans[first + branch]
        span["start"], span["stop"] = start, start + rows
        span["depth"] = sprout.spans[at]["depth"] + 1
        start += rows
        if classes > 1 and rows >= work.min_split and span["depth"] < work.max_depth:
            span["below"], fill["waiting"] = fill["waiting"], first + branch
    return bool(fill["waiting"] != was_waiting)


@helper
def partition(keys: Ints, sides: Sides, children: Records, spare: Ints, cursors: Ints) -> None:
    """Gather each child's keys in its span, still sorted."""
    if is_constant(keys):
        return  # no split below can use this column, so its rows are never looked at again
    if len(children) == 2:  # without a branch in the loop, which could not be predicted
        low = high = np.uint64(0)
        for key in keys:
            side = np.uint64(sides[row_of(key)])
            keys[low] = spare[high] = key
            low, high = low + np.uint64(1) - side, high + side
        moved = keys[int(low) :]
    else:
        for branch in range(len(children)):
            cursors[branch] = children[branch]["start"] - children[0]["start"]
        for key in keys:
            spare[cursors[sides[row_of(key)]]] = key
            cursors[sides[row_of(key)]] += 1
        moved = keys
    for at in range(len(moved)):
        moved[at] = spare[at]
