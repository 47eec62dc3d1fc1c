"""The outcomes in each node of a regression tree, summarised."""

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.core.kernels.records import Floats, Ints

WEIGHT, MEAN, SQUARES = range(3)  # the last is the sum of squared distances from the mean


@helper
def _pool(own: Floats, weight: float, mean: float, squares: float) -> None:
    """Chan, Golub and LeVeque (1983)."""
    distance = mean - own[MEAN]
    share = weight / (own[WEIGHT] + weight)
    own[SQUARES] += squares + distance * distance * own[WEIGHT] * share
    own[MEAN] += distance * share
    own[WEIGHT] += weight


@kernel
def fill_moments(
    parent: Ints, leaves: Ints, outcomes: Floats, weights: Floats, anchors: Floats, moments: Floats
) -> None:
    """Means are kept as distances from one of the node's own outcomes until the end, so that a
    large offset costs no digits. `moments` starts as zeros.
    """
    for row in range(len(leaves)):
        leaf = leaves[row]
        if moments[leaf, WEIGHT] == 0:
            anchors[leaf] = outcomes[row]
        _pool(moments[leaf], weights[row], outcomes[row] - anchors[leaf], 0.0)
    for node in range(len(parent) - 1, 0, -1):
        above = parent[node]
        if moments[node, WEIGHT] > 0:
            if moments[above, WEIGHT] == 0:
                anchors[above] = anchors[node]
            mean = anchors[node] - anchors[above] + moments[node, MEAN]
            _pool(moments[above], moments[node, WEIGHT], mean, moments[node, SQUARES])
    for node in range(len(parent)):
        moments[node, MEAN] += anchors[node]


@kernel
def fill_quantiles(
    parent: Ints,
    leaves: Ints,
    outcomes: Floats,
    weights: Floats,
    levels: Floats,
    progress: Floats,
    quantiles: Floats,
) -> None:
    """The rows come in order of their outcomes. A quantile is the first to reach its level.

    `progress` has, by node, its weight, the weight met so far and the number of levels reached.
    """
    for row in range(len(leaves)):
        node = leaves[row]
        while node >= 0:
            progress[node, 1] += weights[row]
            level = int(progress[node, 2])
            while level < len(levels) and progress[node, 1] >= levels[level] * progress[node, 0]:
                quantiles[node, level] = outcomes[row]
                level += 1
            progress[node, 2] = level
            node = parent[node]
