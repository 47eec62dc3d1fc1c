"""Giving a growing node a split that was found elsewhere."""

import math

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Ints, Record, Records
from cartstudio.tree.core.kernels.routing import UNDECIDED, branch_of
from cartstudio.tree.growing.kernels.branching import first_run
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.choosing import add_split
from cartstudio.tree.growing.kernels.keys import (
    add_rows,
    count_up_to,
    count_valued,
    is_constant,
)
from cartstudio.tree.growing.kernels.scoring import Criterion, Scratch, purity
from cartstudio.tree.growing.kernels.subsets import tabulate


@helper
def _gain(
    criterion: Criterion, buffers: TreeBuffers, keys: Ints, node: Record, scratch: Scratch
) -> float:
    """Of the node's new split; -inf if a branch has too few rows."""
    table = scratch.table[: node["branch_count"]]
    whole = scratch.left
    for k in range(len(whole)):
        whole[k] = 0
        for branch in range(len(table)):
            table[branch, k] = 0
    rows = scratch.order[: len(table)]
    for branch in range(len(table)):
        rows[branch] = 0
    while len(keys):
        side, run = first_run(buffers.tests[node["first_test"]], buffers.listed, keys)
        side = node["blank_branch"] if side == UNDECIDED else side
        add_rows(criterion.row_weights, None, table[side], run)
        rows[side] += len(run)
        keys = keys[len(run) :]
    gain = 0.0
    for branch in range(len(table)):
        for k in range(len(whole)):
            whole[k] += table[branch, k]
        gain += (
            purity(criterion, table[branch]) if rows[branch] >= criterion.min_leaf else -math.inf
        )
    return gain - purity(criterion, whole)


@kernel
def force_split(
    context: GrowContext,
    criterion: Criterion,
    buffers: TreeBuffers,
    scratch: Scratch,
    at: int,
    test: Record,
    listed: Records,
    blank_branch: int,
    planned: Ints,
) -> bool:
    """Split node `at` as the test does, in the form that growing gives, if the limits allow it.

    `planned` receives the test's own branch, or UNDECIDED, for each new branch.
    """
    column = int(test["column"])
    node = buffers.nodes[at]
    slots = scratch.slots
    keys = context.keys[column][buffers.spans[at]["start"] : buffers.spans[at]["stop"]]
    if is_constant(keys):
        return False
    found = buffers.found[column]
    valued = count_valued(keys)
    size = 0
    swap = 0
    places_blanks = valued < len(keys) and not context.surrogates
    per_value = context.per_value and context.is_category[column]
    found["cut"] = found["discount"] = 0
    found["flipped"] = False
    if context.is_category[column]:
        size = tabulate(keys[:valued], context.row_weights, scratch, context.residuals)
        for slot in range(size):
            branch = planned[slot] = branch_of(test, listed, float(slots[slot]["code"]))
            if not per_value:
                branch = blank_branch if branch == UNDECIDED else branch
                swap = branch if slot == 0 else swap  # branch 0 holds the first value
                slots[slot]["branch"] = branch ^ swap
    else:
        found["cut"] = count_up_to(keys[:valued], int(test["threshold"]))
        if found["cut"] == 0:  # blanks that are on their own come last
            found["cut"] = valued
            swap = 1
    if per_value:
        planned[size] = blank_branch
        found["blank_branch"] = size if places_blanks else -1
    else:
        planned[0] = swap
        planned[1] = 1 - swap
        found["blank_branch"] = blank_branch ^ swap if places_blanks else -1
    add_split(context, buffers, at, column, slots[:size])
    gain = _gain(criterion, buffers, keys if places_blanks else keys[:valued], node, scratch)
    buffers.tests[node["first_test"]]["gain"] = gain
    if gain == -math.inf or node["branch_count"] < 2:
        node["branch_count"] = node["test_count"] = 0
    return bool(node["branch_count"])
