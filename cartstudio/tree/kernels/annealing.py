"""The search's walk: change one of the best trees at random, mend it, and go on if it is near."""

import math
from typing import NamedTuple

from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.losses import Bench, add_up, chance, settle
from cartstudio.tree.kernels.moves import MOST_ADDED, change
from cartstudio.tree.kernels.pulls import Pulls
from cartstudio.tree.kernels.records import Ints, Record, Records
from cartstudio.tree.kernels.refitting import mend
from cartstudio.tree.kernels.row_sets import Board

_STEPS_A_WALK = 50
_WANTED_SHARE = 0.85
_SAME_LOSS = 1e-11  # of the root's


class Shelf(NamedTuple):
    best: Records  # by (leaves, knot); from two leaves up, the total loss is infinite until found
    saved: Records  # the bench's knots before the last change
    order: Ints  # room for a list of knots


@helper
def _copy_tree(source: Records, copy: Records) -> int:
    """Copy the knots in use, level by level, and return how many they are."""
    copy[0], done, count = source[0], 0, 1
    while done < count:
        knot, done = copy[done], done + 1
        first, knot["first_child"] = knot["first_child"], count
        for branch in range(knot["branch_count"]):
            copy[count], count = source[first + branch], count + 1
    return count


@helper
def _shelve(shelf: Shelf, knots: Records) -> float:
    """Keep the tree if it is the best of its size. Return how far it is behind the best."""
    leaves = knots[0]["leaves"]
    if not 1 < leaves < len(shelf.best):
        return math.inf
    behind = knots[0]["total_loss"] - shelf.best[leaves, 0]["total_loss"]
    if behind < -_SAME_LOSS * knots[0]["loss"]:
        _copy_tree(knots, shelf.best[leaves])
    return float(max(behind, 0.0))


@helper
def _load(state: Record, shelf: Shelf, knots: Records) -> None:
    """One of the best trees: mostly the wanted one, or else the larger ones more often."""
    largest = len(shelf.best) - 1
    while shelf.best[largest, 0]["total_loss"] == math.inf:
        largest -= 1
    leaves = 1 + int(largest * chance(state) ** 0.8)
    if state["wanted"] and chance(state) < _WANTED_SHARE:
        leaves = min(state["wanted"], largest)
    while shelf.best[leaves, 0]["total_loss"] == math.inf:
        leaves += 1
    state["knots"] = _copy_tree(shelf.best[leaves], knots)


@kernel
def walk(
    state: Record, board: Board, bench: Bench, pulls: Pulls, shelf: Shelf, heat: float, until: int
) -> None:
    """Work until so much effort is spent. A step may fall behind by about `heat`."""
    knots, saved, root = bench.knots, shelf.saved, 0
    steps, behind, unsettled = 0, 0.0, root
    while state["effort"] < until:
        if steps == 0 or state["knots"] + MOST_ADDED >= len(knots):
            _load(state, shelf, knots)
            steps, behind, unsettled = _STEPS_A_WALK, 0.0, root
        if unsettled >= 0:
            settle(state, board, bench, unsettled)
        steps, used, state["effort"] = steps - 1, state["knots"], state["effort"] + 1000
        for at in range(used):
            saved[at] = knots[at]
        top, allowed = change(state, board, bench, pulls), behind - heat * math.log(chance(state))
        mend(state, board, bench, pulls, shelf.order, top)
        after = _shelve(shelf, knots)
        while after > allowed and knots[0]["leaves"] > saved[0]["leaves"]:
            knots[add_up(state, knots, bench.queue)]["branch_count"], top = 0, root
            add_up(state, knots, bench.queue)
            after = _shelve(shelf, knots)
        if after > allowed:
            for at in range(used):
                knots[at] = saved[at]
            state["knots"], unsettled = used, top
            continue
        if knots[0]["total_loss"] != saved[0]["total_loss"]:
            mend(state, board, bench, pulls, shelf.order, root)
        behind, unsettled = _shelve(shelf, knots), -1
        if behind == math.inf:
            steps = 0
