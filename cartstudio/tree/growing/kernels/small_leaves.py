"""The default tree passes over a split with a small branch, unless its evidence is overwhelming.

A node is first scanned with no least leaf. If the winner is refused, it is scanned again with one.
If that finds nothing, the first winner stands after all, so that the tree is still grown in full.
"""

import math

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Totals
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.scoring import Criterion

FIRST_SCAN, WITH_LEAST_LEAF, LAST_SCAN = range(3)
FEWEST_ROWS = 3  # No evidence is enough for a leaf with fewer.


@helper
def for_this_scan(
    context: GrowContext, criterion: Criterion, buffers: TreeBuffers, at: int
) -> Criterion:
    """The criterion, with the least leaf that the node's present scan must obey."""
    least = context.least_leaf if buffers.spans[at]["scan"] == WITH_LEAST_LEAF else 0
    return Criterion(
        criterion.entropy,
        criterion.unweighted,
        max(criterion.min_leaf, least),
        criterion.most_in_full,
        criterion.weights,
        criterion.n_log_n,
        criterion.row_weights,
        criterion.residuals,
        criterion.discount,
    )


@helper
def _deviance(totals: Totals) -> tuple[float, float]:
    """The weight times the entropy of these class totals, and the weight."""
    weight = terms = 0.0
    for total in totals:
        if total > 0:
            weight += total
            terms += total * math.log(total)
    return (weight * math.log(weight) - terms if weight > 0 else 0.0), weight


@helper
def is_refused(context: GrowContext, buffers: TreeBuffers, at: int) -> bool:
    """Whether to look for another split. The node's branches must have been counted."""
    span = buffers.spans[at]
    rows = span["stop"] - span["start"]
    if context.least_leaf == 0 or rows < 2 * context.least_leaf or span["scan"] != FIRST_SCAN:
        return False
    node = buffers.nodes[at]
    first = buffers.fill[0]["nodes"]
    largest = second = 0
    for child in range(first, first + node["branch_count"]):
        size = 0
        for count in buffers.counts[child]:
            size += count
        second = max(second, min(size, largest))
        largest = max(largest, size)
    if second >= context.least_leaf:
        return False
    test = buffers.tests[node["first_test"]]
    if context.outcomes is None:
        drop, weight = _deviance(buffers.totals[at])
        for child in range(first, first + node["branch_count"]):
            drop -= _deviance(buffers.totals[child])[0]
    else:  # The gain is in units of the node's variance.
        drop = test["gain"] / 2
        weight = float(buffers.totals[at][0])
    return bool(second < FEWEST_ROWS or drop * rows < context.overwhelming[test["column"]] * weight)


@helper
def take_back(buffers: TreeBuffers, at: int) -> None:
    """Undo the node's split, and ask for a scan with the least leaf."""
    node = buffers.nodes[at]
    fill = buffers.fill[0]
    for child in range(fill["nodes"], fill["nodes"] + node["branch_count"]):
        for k in range(buffers.counts.shape[1]):
            buffers.counts[child, k] = 0
        for k in range(buffers.totals.shape[1]):
            buffers.totals[child, k] = 0
    fill["listed"] = buffers.tests[node["first_test"]]["first_value"]
    fill["tests"] = node["first_test"]
    node["test_count"] = 0
    node["branch_count"] = 0
    buffers.spans[at]["scan"] = WITH_LEAST_LEAF
