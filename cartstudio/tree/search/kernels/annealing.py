"""The search's walk: change one of the best trees at random, mend it, and go on if it is near."""

import math
from typing import NamedTuple

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.search.kernels.losses import SearchTree, add_up, chance, settle
from cartstudio.tree.search.kernels.moves import MOST_ADDED, change
from cartstudio.tree.search.kernels.refit_targets import RefitTargets
from cartstudio.tree.search.kernels.refitting import mend
from cartstudio.tree.search.kernels.row_sets import BitsetData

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
    copy[0] = source[0]
    done = 0
    count = 1
    while done < count:
        record = copy[done]
        done = done + 1
        first = record["first_child"]
        record["first_child"] = count
        for branch in range(record["branch_count"]):
            copy[count] = source[first + branch]
            count = count + 1
    return count


@helper
def _shelve(shelf: Shelf, nodes: Records) -> float:
    """Keep the tree if it is the best of its size. Return how far it is behind the best."""
    leaves = nodes[0]["leaves"]
    if not 1 < leaves < len(shelf.best):
        return math.inf
    behind = nodes[0]["total_loss"] - shelf.best[leaves, 0]["total_loss"]
    if behind < -_SAME_LOSS * nodes[0]["loss"]:
        _copy_tree(nodes, shelf.best[leaves])
    return float(max(behind, 0.0))


@helper
def _load(state: Record, shelf: Shelf, nodes: Records) -> None:
    """One of the best trees: mostly the wanted one, or else the larger ones more often."""
    largest = len(shelf.best) - 1
    while shelf.best[largest, 0]["total_loss"] == math.inf:
        largest -= 1
    leaves = 1 + int(largest * chance(state) ** 0.8)
    if state["wanted"] and chance(state) < _WANTED_SHARE:
        leaves = min(state["wanted"], largest)
    while shelf.best[leaves, 0]["total_loss"] == math.inf:
        leaves += 1
    state["knots"] = _copy_tree(shelf.best[leaves], nodes)


@kernel
def walk(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    shelf: Shelf,
    heat: float,
    until: int,
) -> None:
    """Work until so much effort is spent. A step may fall behind by about `heat`."""
    nodes = current.nodes
    saved = shelf.saved
    root = 0
    steps = 0
    behind = 0.0
    unsettled = root
    while state["effort"] < until:
        if steps == 0 or state["knots"] + MOST_ADDED >= len(nodes):
            _load(state, shelf, nodes)
            steps = _STEPS_A_WALK
            behind = 0.0
            unsettled = root
        if unsettled >= 0:
            settle(state, bitsets, current, unsettled)
        steps = steps - 1
        used = state["knots"]
        state["effort"] = state["effort"] + 1000
        for at in range(used):
            saved[at] = nodes[at]
        top = change(state, bitsets, current, targets)
        allowed = behind - heat * math.log(chance(state))
        mend(state, bitsets, current, targets, shelf.order, top)
        after = _shelve(shelf, nodes)
        while after > allowed and nodes[0]["leaves"] > saved[0]["leaves"]:
            nodes[add_up(state, nodes, current.queue)]["branch_count"] = 0
            top = root
            add_up(state, nodes, current.queue)
            after = _shelve(shelf, nodes)
        if after > allowed:
            for at in range(used):
                nodes[at] = saved[at]
            state["knots"] = used
            unsettled = top
            continue
        if nodes[0]["total_loss"] != saved[0]["total_loss"]:
            mend(state, bitsets, current, targets, shelf.order, root)
        behind = _shelve(shelf, nodes)
        unsettled = -1
        if behind == math.inf:
            steps = 0
