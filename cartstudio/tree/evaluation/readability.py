"""What a readable tree gives up beside the boosted model, on the same unseen rows of the folds."""

from dataclasses import dataclass

from cartstudio.tree.evaluation.model import Model


@dataclass(frozen=True)
class Readability:
    """R squared, the recall of the likeliest rows if a class is wanted, or else the accuracy."""

    boosted: float
    own: float


def cost_of_readability(model: Model, size_index: int, wanted: int | None) -> Readability | None:
    """Compare the tree with the folds' boosted model, or return None if they had none."""
    check = model.validation
    if check is None or check.boosted is None or size_index == 0:
        return None
    score_type = model.data.target.outcome.score_type
    theirs, own = score_type.beside_boosted(model, size_index, check.boosted, wanted)
    return Readability(max(float(theirs), 0), max(float(own), 0))
