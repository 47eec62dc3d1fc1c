"""What a readable tree gives up beside the boosted model, on the same unseen rows of the folds."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import TOP_SHARE
from cartstudio.tree.evaluation.tally import Tally

_LEVELS = 10_000  # of chance; counting rows by these spares sorting them


@dataclass(frozen=True)
class Readability:
    """R squared, the recall of the likeliest rows if a class is wanted, or else the accuracy."""

    boosted: float
    own: float


def cost_of_readability(model: Model, size_index: int, wanted: int | None) -> Readability | None:
    """Both models' figures, or None unless the folds had a boosted model."""
    check = model.validation
    if check is None or check.boosted is None or size_index == 0:
        return None
    data = model.data
    rows = model.training
    answers = check.boosted
    if data.outcomes is not None:
        weights = 1 if data.weights is None else data.weights[rows]
        missed = (weights * (data.outcomes[rows] - answers) ** 2).sum()
        theirs, own = 1 - np.array([missed, check.errors[size_index]]) / check.errors[0]
    else:
        levels = np.rint(answers * _LEVELS).astype(np.int64)
        tally = model.tally(size_index)
        tallies = _by_level(model, data.totals_by(rows, levels, _LEVELS + 1), tally), tally
        if wanted is None:
            theirs, own = (each.confusion().trace() / each.confusion().sum() for each in tallies)
        else:
            theirs, own = (each.recall_at(wanted, TOP_SHARE) for each in tallies)
    return Readability(max(float(theirs), 0), max(float(own), 0))


def _by_level(model: Model, totals: Floats, like: Tally) -> Tally:
    loss = model.sequence.trees[0].schema.loss
    chances = np.linspace([1, 0], [0, 1], _LEVELS + 1)
    return Tally(loss.best_predictions(chances)[0], chances, totals, like.class_weights)
