"""C4.5's pruning, from the bottom up: a split stays, becomes a leaf or yields to a child."""

import math
from typing import NamedTuple

from cartstudio.tree.kernels.drafts import (
    Draft,
    Flow,
    add_classes,
    divide,
    fullest_child,
    rows_at,
    try_elsewhere,
)
from cartstudio.tree.kernels.gain_ratio import SAME
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.records import Floats, Ints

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
    wrong, z = weight - right, caution.deviations
    if_none = weight * (1 - math.pow(caution.confidence, 1 / weight))
    rate, upper = (max(wrong, 1.0) + 0.5) / weight, 1.0
    if rate < 1:  # Wilson's limit
        spread = math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        upper = (rate + z * z / (2 * weight) + z * spread) / (1 + z * z / weight)
    return if_none + min(wrong, 1.0) * (weight * upper - if_none)


@kernel
def prune(
    draft: Draft, flow: Flow, trial: Flow, caution: Caution, counts: Ints, height: int, budget: int
) -> int:
    """Work through the stack in `flow.queue` for about `budget` steps, and return its height.

    It holds a knot that awaits its rows as itself, and one whose children are done as `~knot`.
    `counts` is by knot, with one spare row at the end.
    """
    knots, stack, merged = draft.knots, flow.queue, counts[len(counts) - 1]
    while height > 0 and budget > 0:
        at, height = stack[height - 1], height - 1
        if at >= 0:
            knot = knots[at]
            for k in range(len(merged)):
                counts[at, k] = 0
            add_classes(flow.keys, flow.spans[at], counts[at])
            knot["loss"] = knot["total"] = charge(caution, counts[at])
            budget -= rows_at(flow.spans[at]) + 8
            if knot["branch_count"]:
                knot["saw_blank"] = divide(draft, flow, at) > 0
                stack[height], height = ~at, height + 1
                for branch in range(knot["branch_count"]):
                    stack[height], height = knot["first_child"] + branch, height + 1
            continue
        at, as_it_is = ~at, 0.0
        knot, child = knots[at], fullest_child(knots, flow, at)
        for branch in range(knot["branch_count"]):
            as_it_is += knots[knot["first_child"] + branch]["total"]
        count, steps = try_elsewhere(draft, flow, trial, at, child)
        raised, budget = knots[child]["total"], budget - steps
        for leaf in trial.queue[:count]:
            if knots[leaf]["branch_count"] == 0:
                for k in range(len(merged)):
                    merged[k] = counts[leaf, k]
                add_classes(trial.keys, trial.spans[leaf], merged)
                raised += charge(caution, merged) - knots[leaf]["loss"]
        if knot["loss"] <= min(as_it_is, raised) + _LEEWAY:
            knot["branch_count"] = knot["test_count"] = 0
        elif raised <= as_it_is + _LEEWAY:
            knots[at] = knots[child]
            stack[height], height = at, height + 1
        else:
            knot["total"] = as_it_is
    return height
