"""The sizes of a project of version 2, which stored neither their order nor the one recommended.

With `prune="auto"`, it pruned by deviance and let the folds' Brier score choose. Both are worked
out here when the file is opened, and are stored when it is saved again.
"""

from dataclasses import replace

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Totals
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.cross_validation import FoldFit, Validation
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.growing.pruning_path import PruningPath, cut_prices

_SHRINKAGES = (1.0, 10.0, 30.0, 100.0)
_PRICE_FOR_CLASSES = 0.001
_PRICE_FOR_A_NUMBER = 0.003


def path_by_deviance(tree: Tree) -> PruningPath:
    """Each split saves its drop in deviance, less the part that its many values owe to chance."""
    risk = tree.node_value.deviance
    splits = np.flatnonzero(~tree.is_leaf)
    own = tree.tests.take(tree.nodes["first_test"][splits])
    saving = (risk - np.bincount(tree.parent[1:], risk[1:], tree.size))[splits]
    credited = risk.copy()
    credited[splits] -= saving * (
        own["discount"] / np.maximum(own["gain"], own["discount"] + 1e-300)
    )
    return PruningPath(tree, cut_prices(tree, risk, credited))


def as_it_was_checked(model: Model) -> Model:
    """Give the model the design effect and the recommended size that its folds gave."""
    check = model.validation
    assert check is not None
    if not model.settings.sizes_by_evidence and model.data.groups is None:
        return model
    figures = np.maximum(sum(_by_size(fit, model) for fit in check.fits), 0)
    brier = figures[:, 1:]
    best = 1 + int(brier[1:].min(axis=1).argmin()) if len(brier) > 1 else 0
    check = check.measured_at(best, model.data, model.training)
    size_index = None
    if model.settings.sizes_by_evidence:
        size_index = _recommended(model, check, brier, figures[:, 0])
    return replace(model, validation=check, earlier_choice=size_index)


def _recommended(model: Model, check: Validation, brier: Floats, squared_gains: Floats) -> int:
    """Return the size with the least `Brier score + risk / 2 + price × leaves`, or else the
    root.
    """
    gain = brier[0].min() - brier.min(axis=1)
    variance = squared_gains - (brier[0, 0] - brier[:, 0]) ** 2 / check.root.rows[0]
    error = np.sqrt(np.maximum(variance, 0) * check.design_effect)
    if not (gain > error + 1e-12 * brier[0, 0])[1:].any():
        return 0
    target = model.data.target
    share = (
        _PRICE_FOR_A_NUMBER if target.is_number else _PRICE_FOR_CLASSES / (target.class_count - 1)
    )
    merit = gain - check.risk / 2 - share * gain.max() * model.sequence.leaves
    return 1 + int(merit[1:].argmax())


def _by_size(fit: FoldFit, model: Model) -> Floats:
    """Give, for each size, the squared gains on the root and each shrinkage's Brier score."""
    figures = {}
    start = 0
    for outline, tree in zip(fit.outline.trees, fit.trees(), strict=True):
        unseen = fit.unseen[start : start + tree.size]
        start += tree.size
        if tree.schema.target.is_number:
            figures[outline] = _of_means(tree.mean_value.prediction - model.data.centre, unseen)
        else:
            figures[outline] = _of_chances(tree, unseen)
    return fit.outline.totals(figures.__getitem__)[fit.size_indices]


def _of_means(means: Floats, unseen: Totals) -> Floats:
    s0, s1, s2 = unseen.T[:3]  # See `Dataset.totals_by`.
    both = means + means[0]
    squared_gains = (means - means[0]) ** 2 * (4 * s2 - both * (4 * s1 - both * s0))
    return np.column_stack([squared_gains, s2 - means * (2 * s1 - means * s0)])


def _of_chances(tree: Tree, unseen: Totals) -> Floats:
    weights = tree.schema.loss.split_weights
    shares = tree.class_value.evidence * weights
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    figures: list[Floats] = []
    for strength in _SHRINKAGES:
        chances = tree.class_value.shrunk(shares, strength)
        scores = (1 + np.einsum("nk,nk->n", chances, chances)[:, None] - 2 * chances) * weights
        if not figures:
            figures.append(np.einsum("nk,nk->n", unseen, (scores[0] - scores) ** 2))
        figures.append(np.einsum("nk,nk->n", unseen, scores))
    return np.column_stack(figures)
