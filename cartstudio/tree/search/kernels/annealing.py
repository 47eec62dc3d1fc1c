"""Simulated annealing over trees (Kirkpatrick, Gelatt and Vecchi, 1983).

A proposal is a random move (`moves`) followed by refitting the splits below it (`refitting`).
A tree's energy E is its excess: its loss less that of the best tree yet found of the same size,
so that trees of all sizes compete. Metropolis's rule accepts a proposal with probability

    min(1, exp(-(E_new - E_old) / T)),  that is, if E_new <= E_old - T ln(u), u uniform on (0, 1).

The temperature T, set in `annealer`, is constant. In place of cooling, the chain is short and
restarts from one of the best trees.
"""

import math
from typing import NamedTuple

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.search.kernels.moves import MOST_ADDED, random_move
from cartstudio.tree.search.kernels.refit_targets import RefitTargets
from cartstudio.tree.search.kernels.refitting import refit_branch
from cartstudio.tree.search.kernels.row_sets import BitsetData
from cartstudio.tree.search.kernels.search_tree import SearchTree, route_rows, uniform

_PROPOSALS_A_CHAIN = 50
_P_RESTART_AT_TARGET = 0.85
_RESTART_SIZE_EXPONENT = 0.8  # below 1, so that larger trees are restarted from more often
_EFFORT_A_PROPOSAL = 1000
_SAME_LOSS = 1e-11  # of the root's


class Archive(NamedTuple):
    best: Records  # by (leaves, node); from two leaves up, the total loss is infinite until found
    saved: Records  # the current tree before the last proposal
    order: Ints  # room for a list of nodes


@helper
def _copy_tree(source: Records, copy: Records) -> int:
    """Copy the nodes in use, level by level, and return how many they are."""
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
def _keep_if_best(archive: Archive, nodes: Records) -> float:
    """Keep the tree if it is the best of its size. Return its excess loss over the best."""
    leaves = nodes[0]["leaves"]
    if not 1 < leaves < len(archive.best):
        return math.inf
    excess = nodes[0]["total_loss"] - archive.best[leaves, 0]["total_loss"]
    if excess < -_SAME_LOSS * nodes[0]["loss"]:
        _copy_tree(nodes, archive.best[leaves])
    return float(max(excess, 0.0))


@helper
def _restart(state: Record, archive: Archive, nodes: Records) -> None:
    """Make one of the best trees the current one: mostly that of the target size."""
    largest = len(archive.best) - 1
    while archive.best[largest, 0]["total_loss"] == math.inf:
        largest -= 1
    leaves = 1 + int(largest * uniform(state) ** _RESTART_SIZE_EXPONENT)
    if state["target_leaves"] and uniform(state) < _P_RESTART_AT_TARGET:
        leaves = min(state["target_leaves"], largest)
    while archive.best[leaves, 0]["total_loss"] == math.inf:
        leaves += 1
    state["node_count"] = _copy_tree(archive.best[leaves], nodes)


@kernel
def anneal(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    archive: Archive,
    temperature: float,
    until: int,
) -> None:
    """Make proposals until the effort spent reaches `until`."""
    nodes = current.nodes
    saved = archive.saved
    root = 0
    proposals_left = 0
    excess = 0.0
    stale = root  # the branch whose rows are out of date, or -1
    while state["effort"] < until:
        if proposals_left == 0 or state["node_count"] + MOST_ADDED >= len(nodes):
            _restart(state, archive, nodes)
            proposals_left = _PROPOSALS_A_CHAIN
            excess = 0.0
            stale = root
        if stale >= 0:
            route_rows(state, bitsets, current, stale)
        proposals_left = proposals_left - 1
        used = state["node_count"]
        state["effort"] += _EFFORT_A_PROPOSAL
        for at in range(used):
            saved[at] = nodes[at]
        top = random_move(state, bitsets, current, targets)
        allowed = excess - temperature * math.log(uniform(state))
        refit_branch(state, bitsets, current, targets, archive.order, top)
        if _keep_if_best(archive, nodes) > allowed:  # rejected
            for at in range(used):
                nodes[at] = saved[at]
            state["node_count"] = used
            stale = top
            continue
        if nodes[0]["total_loss"] != saved[0]["total_loss"]:
            refit_branch(state, bitsets, current, targets, archive.order, root)
        excess = _keep_if_best(archive, nodes)
        stale = -1
        if excess == math.inf:
            proposals_left = 0
