"""How much less a split proves when rows come in groups that are alike."""

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import cluster_effect
from cartstudio.tree.core.kernels.records import Floats, Ints

_NEGLIGIBLE = 1.05  # An effect below this is not worth a pass over every column.


def outcome_effect(data: Dataset, rows: Ints) -> float:
    """Work out how many times groups raise the variance of the mean, or of the commonest class's
    share.
    """
    if data.groups is None:
        return 1.0
    outcomes = data.engine.as_numbers(data, rows)
    return cluster_effect(outcomes - outcomes.mean(), data.groups[rows])


def group_effects(data: Dataset, rows: Ints) -> Floats:
    """Give, for each column, how many times groups raise the variance of a split on it (Moulton,
    1986).

    A column that keeps still within each group bears the outcome's whole effect, and one that
    varies freely within them bears none.
    """
    effect = outcome_effect(data, rows)
    if data.groups is None or effect < _NEGLIGIBLE:
        return np.full(len(data.columns), effect)
    groups = data.groups[rows]
    has_others = np.bincount(groups)[groups] > 1
    rows = rows[has_others]
    groups = groups[has_others]
    sizes = np.bincount(groups)
    correlations = np.array(
        [_intraclass_correlation(values.take(rows), groups, sizes) for values in data.values]
    )
    return np.asarray(1 + (effect - 1) * correlations)


def _intraclass_correlation(values: Floats, groups: Ints, sizes: Ints) -> float:
    """Estimate the correlation, between two rows of a group, of being above the column's mean."""
    valued = values[np.isfinite(values)]
    highs = np.bincount(groups, values > (valued.mean() if len(valued) else 0))
    pairs = sizes @ (sizes - 1)
    share = (highs * (sizes - 1)).sum() / max(pairs, 1)
    if not 0 < share < 1:
        return 1.0
    both = (highs * (highs - 1)).sum() / pairs
    return float(np.clip((both - share**2) / (share * (1 - share)), 0, 1))
