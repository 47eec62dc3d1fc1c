"""C4.5's pruning, from the bottom up: a split stays, becomes a leaf or yields to a child."""

import math
from typing import NamedTuple

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.c45.kernels.gain_ratio import SAME
from cartstudio.tree.c45.kernels.mutable_tree import (
    MutableTree,
    RowFlow,
    add_classes,
    divide,
    fullest_child,
    rows_at,
    try_elsewhere,
)
from cartstudio.tree.core.kernels.records import Floats, Ints

_LEEWAY = 0.1 + SAME  # a simpler branch wins unless it is charged this many more errors


class Caution(NamedTuple):
    confidence: float
    deviations: float  # how many standard deviations leave `confidence` in the upper tail
    weights: Floats  # by class


@helper
def charge(caution: Caution, counts: Ints) -> float:
    """The errors that a leaf with these rows is expected to make, at the worst."""
    weight = right = 0.0
    for k in range(len(counts)):
        weight += counts[k] * caution.weights[k]
        right = max(right, counts[k] * caution.weights[k])
    if weight == 0:
        return 0.0
    errors = weight - right
    z = caution.deviations
    if_none = weight * (1 - math.pow(caution.confidence, 1 / weight))
    rate = (max(errors, 1.0) + 0.5) / weight
    upper = 1.0
    if rate < 1:  # Wilson's limit
        index_ranges = math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        upper = (rate + z * z / (2 * weight) + z * index_ranges) / (1 + z * z / weight)
    return if_none + min(errors, 1.0) * (weight * upper - if_none)


@kernel
def prune(
    tree: MutableTree,
    flow: RowFlow,
    trial: RowFlow,
    caution: Caution,
    counts: Ints,
    height: int,
    budget: int,
) -> int:
    """Work through the stack in `flow.queue` for about `budget` steps, and return its height.

    It holds a knot that awaits its rows as itself, and one whose children are done as `~knot`.
    `counts` is by knot, with one spare row at the end.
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
            add_classes(flow.keys, flow.spans[at], counts[at])
            record["loss"] = record["total"] = charge(caution, counts[at])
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
        as_it_is = 0.0
        record = nodes[at]
        child = fullest_child(nodes, flow, at)
        for branch in range(record["branch_count"]):
            as_it_is += nodes[record["first_child"] + branch]["total"]
        count, steps = try_elsewhere(tree, flow, trial, at, child)
        raised = nodes[child]["total"]
        budget = budget - steps
        for leaf in trial.queue[:count]:
            if nodes[leaf]["branch_count"] == 0:
                for k in range(len(merged)):
                    merged[k] = counts[leaf, k]
                add_classes(trial.keys, trial.spans[leaf], merged)
                raised += charge(caution, merged) - nodes[leaf]["loss"]
        if record["loss"] <= min(as_it_is, raised) + _LEEWAY:
            record["branch_count"] = record["test_count"] = 0
        elif raised <= as_it_is + _LEEWAY:
            nodes[at] = nodes[child]
            stack[height] = at
            height = height + 1
        else:
            record["total"] = as_it_is
    return height
