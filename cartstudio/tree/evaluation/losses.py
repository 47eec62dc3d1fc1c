"""What each node of a fold's tree loses on the fold's own rows."""

import numpy as np

from cartstudio.tree.core.by_class import StoredTotals, in_blocks
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.tree import Tree

ERRORS, RISK, SQUARED_RISK = range(3)  # These are the figures of each node.


def node_losses(tree: Tree, data: Dataset, unseen: StoredTotals, first: int) -> Floats:
    """By (node, figure), were each node a leaf. The tree's root is at `first` in `unseen`."""
    if data.outcomes is not None:
        means = tree.mean_value.prediction - data.centre
        return _squared_errors(means, unseen[first : first + tree.size])
    loss = tree.schema.loss
    predictions = tree.class_value.prediction
    return in_blocks(
        lambda at: _class_losses(loss, predictions[at], unseen[first + at.start : first + at.stop]),
        tree.counts,
    )


def _squared_errors(means: Floats, unseen: Totals) -> Floats:
    """For a number, the errors and the risk are both the squared error."""
    s0, s1, s2, s3, s4 = unseen.T  # See `Dataset.totals_by`.
    m = means
    squares = s2 - m * (2 * s1 - m * s0)
    fourths = s4 - m * (4 * s3 - m * (6 * s2 - m * (4 * s1 - m * s0)))
    return np.column_stack([squares, squares, fourths])


def _class_losses(loss: ClassLoss, predictions: Ints, unseen: Totals) -> Floats:
    errors = loss.errors(unseen, predictions)
    if loss.is_plain:
        return np.column_stack([errors] * 3)
    costs = (loss.costs.T * loss.weights)[predictions]
    return np.column_stack([errors, (unseen * costs).sum(axis=1), (unseen * costs**2).sum(axis=1)])
