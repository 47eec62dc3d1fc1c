"""Error-based pruning (Quinlan, 1993, chapter 4).

From the bottom up, a split stays, becomes a leaf, or is replaced by its fullest branch (subtree
raising), whichever has the fewest estimated errors.
"""

import math
from typing import NamedTuple

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.c45.kernels.gain_ratio import SAME
from cartstudio.tree.core.kernels.records import Floats, Totals
from cartstudio.tree.growing.kernels.mutable_tree import (
    MutableTree,
    RowFlow,
    add_classes,
    divide,
    fullest_child,
    rows_at,
    try_raising,
)

_LEEWAY = 0.1 + SAME  # a simpler branch wins unless it is estimated to make this many more errors


class ErrorBound(NamedTuple):
    confidence: float
    z: float  # how many standard deviations leave `confidence` in the upper tail
    weights: Floats  # by class
    row_weights: Floats | None


@helper
def estimated_errors(bound: ErrorBound, counts: Totals) -> float:
    """N × U_CF(E, N): a leaf's N rows times the upper confidence limit of its error rate.

    With no errors U = 1 - CF^(1/N). From one error up it is Wilson's limit with a continuity
    correction, and between the two it is interpolated.
    """
    weight = majority = 0.0
    for k in range(len(counts)):
        weight += counts[k] * bound.weights[k]
        majority = max(majority, counts[k] * bound.weights[k])
    if weight == 0:
        return 0.0
    errors = weight - majority
    z = bound.z
    if_none = weight * (1 - math.pow(bound.confidence, 1 / weight))
    rate = (max(errors, 1.0) + 0.5) / weight
    upper = 1.0
    if rate < 1:
        deviation = math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        upper = (rate + z * z / (2 * weight) + z * deviation) / (1 + z * z / weight)
    return if_none + min(errors, 1.0) * (weight * upper - if_none)


@kernel
def prune(
    tree: MutableTree,
    flow: RowFlow,
    trial: RowFlow,
    bound: ErrorBound,
    counts: Totals,
    height: int,
    budget: int,
) -> int:
    """Work through the stack in `flow.queue` for about `budget` steps, and return its height.

    It holds a node that awaits its rows as itself, and one whose children are done as `~node`.
    `counts` is by node, with one spare row at the end.
    """
    nodes = tree.nodes
    stack = flow.queue
    merged = counts[len(counts) - 1]
    while height > 0 and budget > 0:
        at = stack[height - 1]
        height = height - 1
        if at >= 0:
            record = nodes[at]
            for k in range(len(merged)):
                counts[at, k] = 0
            add_classes(flow.keys, flow.spans[at], bound.row_weights, counts[at])
            record["loss"] = record["total"] = estimated_errors(bound, counts[at])
            budget -= rows_at(flow.spans[at]) + 8
            if record["branch_count"]:
                record["saw_blank"] = divide(tree, flow, at) > 0
                stack[height] = ~at
                height = height + 1
                for branch in range(record["branch_count"]):
                    stack[height] = record["first_child"] + branch
                    height = height + 1
            continue
        at = ~at
        unpruned = 0.0
        record = nodes[at]
        child = fullest_child(nodes, flow, at)
        for branch in range(record["branch_count"]):
            unpruned += nodes[record["first_child"] + branch]["total"]
        count, steps = try_raising(tree, flow, trial, at, child)
        raised = nodes[child]["total"]
        budget = budget - steps
        for leaf in trial.queue[:count]:
            if nodes[leaf]["branch_count"] == 0:
                for k in range(len(merged)):
                    merged[k] = counts[leaf, k]
                add_classes(trial.keys, trial.spans[leaf], bound.row_weights, merged)
                raised += estimated_errors(bound, merged) - nodes[leaf]["loss"]
        if record["loss"] <= min(unpruned, raised) + _LEEWAY:
            record["branch_count"] = record["test_count"] = 0
        elif raised <= unpruned + _LEEWAY:
            nodes[at] = nodes[child]
            stack[height] = at
            height = height + 1
        else:
            record["total"] = unpruned
    return height
