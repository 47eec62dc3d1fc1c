"""Sweeps over a tree whose parents come before their children. Nothing here recurses."""

import math

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints


@kernel
def arrange(parent: Ints, sizes: Ints, depth: Ints, place: Ints, free: Ints) -> None:
    """Fill in each branch's size, and each node's depth and place in preorder. Sizes start at 1."""
    for node in range(len(parent) - 1, 0, -1):
        sizes[parent[node]] += sizes[node]
    depth[0] = 0
    place[0] = 0
    free[0] = 1
    for node in range(1, len(parent)):
        depth[node] = depth[parent[node]] + 1
        place[node] = free[parent[node]]
        free[parent[node]] += sizes[node]
        free[node] = place[node] + 1


@kernel
def sum_upwards(parent: Ints, values: Floats) -> None:
    """Add to each node's values those of all the nodes below it."""
    for node in range(len(parent) - 1, 0, -1):
        for k in range(values.shape[1]):
            values[parent[node], k] += values[node, k]


@kernel
def shrink(parent: Ints, rows: Ints, shares: Floats, strength: float, shrunk: Floats) -> None:
    """Hierarchical shrinkage (Agarwal and others, 2022), where `strength` is lambda:

    q[child] = q[parent] + (p[child] - p[parent]) / (1 + lambda / rows[parent])

    That alone would trust one row under a large parent, so a child of n rows takes n / (n + 1)
    of the step.
    """
    for k in range(shares.shape[1]):
        shrunk[0, k] = shares[0, k]
    for node in range(1, len(parent)):
        above = parent[node]
        kept = rows[above] / (rows[above] + strength)
        kept *= rows[node] / (rows[node] + 1)
        for k in range(shares.shape[1]):
            change = (shares[node, k] - shares[above, k]) * kept
            shrunk[node, k] = min(max(shrunk[above, k] + change, 0.0), 1.0)


@helper
def _merge(alpha: Floats, below: Ints, first: int, second: int) -> int:
    """Merge two skew heaps of nodes, largest alpha on top; -1 is the empty heap."""
    top = last = -1
    while first >= 0 or second >= 0:
        if first < 0 or (second >= 0 and alpha[second] > alpha[first]):
            first, second = second, first
        if last < 0:
            top = first
        else:
            below[last, 0] = first
        if second < 0:
            break
        last, first = first, below[first, 1]
        below[last, 1] = below[last, 0]
    return top


@kernel
def weakest_links(
    parent: Ints, risk: Floats, alpha: Floats, saved: Floats, added: Ints, heap: Ints, below: Ints
) -> None:
    """Fill `alpha` with the price per leaf at which each split stops paying; -inf in leaves.

    A split saves some risk for some added leaves. It is cut together with those splits below it
    that would outlast it, so they are pooled with it, strongest first.
    `saved` starts as `risk`, `added` and the heaps as -1.
    """
    for node in range(len(parent) - 1, -1, -1):
        alpha[node] = -math.inf
        if added[node] > 0:
            top = heap[node]
            while top >= 0 and alpha[top] * added[node] > saved[node]:
                saved[node] += saved[top]
                added[node] += added[top]
                top = _merge(alpha, below, below[top, 0], below[top, 1])
            alpha[node] = saved[node] / added[node]
            below[node, 0] = top
            heap[node] = node
        if node:
            above = parent[node]
            saved[above] -= risk[node]
            added[above] += 1
            heap[above] = _merge(alpha, below, heap[above], heap[node])
    for node in range(1, len(parent)):
        alpha[node] = min(alpha[node], alpha[parent[node]])
