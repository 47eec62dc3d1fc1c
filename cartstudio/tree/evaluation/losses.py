"""What each node of a fold's tree loses on the fold's own rows."""

import numpy as np

from cartstudio.tree.core.by_class import StoredTotals, blocks
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Totals
from cartstudio.tree.core.tree import Tree

SHRINKAGES = (1.0, 10.0, 30.0, 100.0)
# The figures. Those from BRIER on are one for each of SHRINKAGES, which only classes have.
ERRORS, RISK, SQUARED_RISK, SQUARED_GAIN, BRIER = range(5)


def node_losses(tree: Tree, data: Dataset, unseen: StoredTotals, first: int) -> Floats:
    """By (node, figure), were each node a leaf. The tree's root is at `first` in `unseen`."""
    own = slice(first, first + tree.size)
    if data.outcomes is not None:
        return _squared_errors(tree.mean_value.prediction - data.centre, unseen[own])
    ranges = blocks(*tree.counts.shape)
    if len(ranges) == 1:
        return _class_losses(tree, unseen[own])
    parts = []
    for block in ranges:
        # A node's chances depend on those above it. In preorder, all that a block lacks of those
        # lie on the path to its first node.
        above = np.array(tree.path(block.start)[:-1], np.int64)
        nodes = np.append(above, np.arange(block.start, block.stop))
        parts.append(_class_losses(tree.taking(nodes), unseen[first + nodes])[len(above) :])
    return np.concatenate(parts)


def _squared_errors(means: Floats, unseen: Totals) -> Floats:
    """For a number, the errors, the risk and the Brier score are all the squared error."""
    s0, s1, s2, s3, s4 = unseen.T  # see `Dataset.totals_by`
    m = means
    losses = np.empty((len(means), BRIER + 1))
    losses[:] = (s2 - m * (2 * s1 - m * s0))[:, None]
    losses[:, SQUARED_RISK] = s4 - m * (4 * s3 - m * (6 * s2 - m * (4 * s1 - m * s0)))
    # A row at y gains (y - r)² - (y - m)² = (m - r)(2y - m - r) on the root's mean r.
    both = m + means[0]
    losses[:, SQUARED_GAIN] = (m - means[0]) ** 2 * (4 * s2 - both * (4 * s1 - both * s0))
    return losses


def _class_losses(tree: Tree, unseen: Totals) -> Floats:
    loss = tree.schema.loss
    value = tree.class_value
    losses = np.empty((tree.size, BRIER + len(SHRINKAGES)))
    losses[:, :SQUARED_GAIN] = value.errors(unseen)[:, None]
    if not loss.is_plain:
        costs = (loss.costs.T * loss.weights)[value.prediction]
        losses[:, RISK] = (unseen * costs).sum(axis=1)
        losses[:, SQUARED_RISK] = (unseen * costs**2).sum(axis=1)

    # Costs count here as they do in choosing splits, through the class weights.
    shares = value.evidence * loss.split_weights
    shares /= np.maximum(np.einsum("nk->n", shares), 1e-300)[:, None]
    weighed = unseen * loss.split_weights
    for place, strength in enumerate(SHRINKAGES):
        scores = _brier_scores(value.shrunk(shares, strength))
        losses[:, BRIER + place] = np.einsum("nk,nk->n", weighed, scores)
        if place == 0:
            gains = (scores[0] - scores) * loss.split_weights
            losses[:, SQUARED_GAIN] = np.einsum("nk,nk,nk->n", unseen, gains, gains)
    return losses


def _brier_scores(probabilities: Floats) -> Floats:
    """By (node, true class): |p - e|², where e marks that class."""
    squares = np.einsum("nk,nk->n", probabilities, probabilities)
    return np.asarray((1 + squares)[:, None] - 2 * probabilities)
