"""Choosing a size of tree from the folds. docs/performance.md has the results."""

import numpy as np

from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation.cross_validation import Validation
from cartstudio.tree.evaluation.losses import SHRINKAGES

_LEAD_OVER_ROOT = 1.0  # standard errors; pure noise reaches this about one time in forty
_WEIGHT_OF_RISK = 0.5  # beside the Brier score, which alone overlooks a wrong answer near a tie
_PRICE_OF_A_LEAF = 0.001  # of all that the best size gains, for each class beyond the first
_PRICE_FOR_A_NUMBER = 0.003

# On pure noise, the 1-SE rule alone leaves a tree a third of the time. So the best size must also
# beat the root by two standard errors, and by three if more than a few leaves would be kept.
_FEW_LEAVES = 4
_LEAD_FOR_FEW = 2.0
_CLEAR_LEAD = 3.0


def by_brier(validation: Validation, leaves: Ints) -> int:
    """The size with the least `Brier score + risk / 2 + price × leaves`, or else the root."""
    brier = validation.brier
    gain = brier[0].min() - brier.min(axis=1)
    # Each row's gain on the root is paired, so their sum has this standard error.
    least_shrunk = brier[0, 0] - brier[:, 0]
    variance = validation.squared_gains - least_shrunk**2 / validation.root.rows[0]
    error = np.sqrt(np.maximum(variance, 0) * validation.design_effect)
    if not (gain > _LEAD_OVER_ROOT * error + 1e-12 * brier[0, 0])[1:].any():
        return 0
    target = validation.root.schema.target
    share = _PRICE_FOR_A_NUMBER if target.is_number else _PRICE_OF_A_LEAF / (target.class_count - 1)
    price = share * gain.max()
    merit = gain - _WEIGHT_OF_RISK * validation.risk - price * leaves
    return 1 + int(merit[1:].argmax())


def best_shrinkage(validation: Validation, size_index: int) -> float:
    return SHRINKAGES[int(validation.brier[size_index].round(9).argmin())]


def by_one_error(validation: Validation, leaves: Ints) -> int:
    """The smallest size within one standard error of the least risk, or else the root."""
    size_index = validation.within_one_error
    best = validation.best
    lead = min(validation.risk[0], validation.root.node_value.risk[0]) - validation.risk[best]
    needed = _LEAD_FOR_FEW if leaves[size_index] <= _FEW_LEAVES else _CLEAR_LEAD
    error = max(validation.risk_error[best], 1e-12 * validation.risk[0])
    return size_index if lead >= needed * error else 0
