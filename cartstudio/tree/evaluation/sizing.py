"""Choosing a size of tree from the folds, by the one-standard-error rule."""

from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation.cross_validation import Validation

# On pure noise, the 1-SE rule alone leaves a tree a third of the time. So the best size must also
# beat the root by two standard errors, and by three if more than a few leaves would be kept.
_FEW_LEAVES = 4
_LEAD_FOR_FEW = 2.0
_CLEAR_LEAD = 3.0


def by_one_error(validation: Validation, leaves: Ints) -> int:
    """Return the smallest size within one standard error of the least risk, or else the root."""
    size_index = validation.within_one_error
    best = validation.best
    lead = min(validation.risk[0], validation.root.node_value.risk[0]) - validation.risk[best]
    needed = _LEAD_FOR_FEW if leaves[size_index] <= _FEW_LEAVES else _CLEAR_LEAD
    error = max(validation.risk_error[best], 1e-12 * validation.risk[0])
    return size_index if lead >= needed * error else 0
