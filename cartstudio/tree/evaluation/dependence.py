"""How much less rows prove when they are weighted, or come in groups."""

from collections.abc import Iterable

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import cluster_effect, design_effect
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.group_effects import outcome_effect


def design_effect_of(data: Dataset, rows: Ints) -> float:
    """By how alike a group's outcomes are, whatever the tree. That errs on the safe side."""
    return design_effect(data.weights_of(rows)) * outcome_effect(data, rows)


def design_effect_on(data: Dataset, rows: Ints, parts: Iterable[tuple[Tree, Ints]]) -> float:
    """Each part is a tree and those of the rows that it is scored on.

    Groups count by how alike their rows are in the covariance of class and predicted chance. So an
    effect that shows within every group loses nothing, and one between groups only counts them.
    """
    if data.groups is None or data.outcomes is not None:
        return design_effect_of(data, rows)
    shares = np.bincount(data.classes[rows], data.weights_of(rows), data.target.class_count)
    shares = shares / shares.sum()
    scored = []
    by_part = []
    for tree, own in parts:
        lift = tree.class_value.shares(np.arange(tree.size)) - tree.class_value.shares(0)
        lift -= (lift @ shares)[:, None]
        scored.append(own)
        by_part.append(lift[tree.route(data.values, own), data.classes[own]])
    rows = np.concatenate(scored)
    terms = np.concatenate(by_part)
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    terms = (terms - np.average(terms, weights=weights)) * weights
    return design_effect(data.weights_of(rows)) * cluster_effect(terms, data.groups[rows])
