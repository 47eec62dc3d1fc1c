"""How much less unseen rows prove when they are weighted, or come in groups."""

from collections.abc import Iterable

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import cluster_effect, design_effect
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree


def design_effect_on(data: Dataset, rows: Ints, parts: Iterable[tuple[Tree, Ints]]) -> float:
    """Each part is a tree and those of the rows that it is scored on.

    Groups count by how alike their rows are in the covariance of class and predicted chance. So an
    effect that shows within every group loses nothing, and one between groups only counts them.
    """
    effect = design_effect(data.weights_of(rows))
    if data.groups is None:
        return effect
    if data.outcomes is not None:  # for a number, by how alike the outcomes are, to be safe
        return effect * cluster_effect(
            data.outcomes[rows] - data.outcomes[rows].mean(), data.groups[rows]
        )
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
    return effect * cluster_effect(terms, data.groups[rows])
