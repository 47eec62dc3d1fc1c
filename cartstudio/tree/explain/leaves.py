"""A leaf's number, what it predicts, and whether it has enough rows to be believed."""

from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.tree import Tree

FEW_ROWS = 5  # A leaf with fewer rows is marked, as its share says little.


class Estimate(NamedTuple):
    prediction: str | float  # a class as the data has it, or a mean
    share: float | None  # the share of the class that is predicted; None for a mean
    interval: tuple[float, float]  # of that share, or the typical range about the mean


def estimate_at(tree: Tree, node: int) -> Estimate:
    value = tree.node_value
    if isinstance(value, MeanValue):
        low, *_, high = value.quantiles[node].tolist()
        return Estimate(float(value.prediction[node]), None, (low, high))
    (low,), (high,) = (end.tolist() for end in value.interval(np.array([node])))
    share = float(value.share[node]) if tree.rows[node] else 0.0
    return Estimate(value.label(node), share, (low, high))


def measures_at(tree: Tree, nodes: Ints, wanted: int) -> Floats:
    """The nodes' means or, in a tree of classes, their counted shares of the wanted class."""
    value = tree.node_value
    if isinstance(value, MeanValue):
        return value.prediction[nodes]
    return value.shares(nodes)[:, wanted]


def leaf_number(tree: Tree, leaf: int) -> int:
    """Users count the leaves from 1, from left to right."""
    return int(np.searchsorted(tree.leaves, leaf)) + 1


def rests_on_few_rows(tree: Tree) -> Flags:
    return tree.is_leaf & (tree.rows < FEW_ROWS)
