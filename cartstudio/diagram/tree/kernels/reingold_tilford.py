"""Reingold and Tilford's tidy layout, for nodes of unequal breadth."""

from cartstudio.compiling.jit import kernel
from cartstudio.tree.core.kernels.records import Floats, Ints

_LEFT = 0
_RIGHT = 1


@kernel
def tidy(
    parent: Ints, end: Ints, breadth: Floats, place: Floats, onward: Ints, step: Floats
) -> None:
    """Fill `place` so that branches are packed tight and each parent is centred on its children.

    The nodes are in preorder. `onward[node, side]`, which starts as -1, is the next node down the
    left or right outline of a branch, and `step` is how far across that one lies.
    """
    for node in range(len(parent) - 1, -1, -1):
        first = last = node + 1
        if first == end[node]:
            continue
        place[first] = 0.0
        while end[last] < end[node]:
            child = end[last]
            # Walk down both outlines of the children so far (a, b) and of the new one (c, d).
            a = first
            b = last
            c = child
            d = child
            at_a = 0.0
            at_b = place[last]
            at_c = 0.0
            at_d = 0.0
            shift = at_b + (breadth[b] + breadth[c]) / 2
            while onward[b, _RIGHT] >= 0 and onward[c, _LEFT] >= 0:
                at_a = at_a + step[a, _LEFT]
                a = onward[a, _LEFT]
                at_b = at_b + step[b, _RIGHT]
                b = onward[b, _RIGHT]
                at_c = at_c + step[c, _LEFT]
                c = onward[c, _LEFT]
                at_d = at_d + step[d, _RIGHT]
                d = onward[d, _RIGHT]
                shift = max(shift, at_b - at_c + (breadth[b] + breadth[c]) / 2)
            if onward[b, _RIGHT] >= 0:
                onward[d, _RIGHT] = onward[b, _RIGHT]
                step[d, _RIGHT] = at_b + step[b, _RIGHT] - shift - at_d
            elif onward[c, _LEFT] >= 0:
                onward[a, _LEFT] = onward[c, _LEFT]
                step[a, _LEFT] = shift + at_c + step[c, _LEFT] - at_a
            place[child] = shift
            last = child
        middle = place[last] / 2
        onward[node, _LEFT] = first
        step[node, _LEFT] = -middle
        onward[node, _RIGHT] = last
        step[node, _RIGHT] = middle
    place[0] = 0.0
    for node in range(1, len(parent)):
        place[node] += place[parent[node]] + step[parent[node], _LEFT]
