"""What a split on one column would gain at each threshold."""

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.growing.splits import weighted_impurity

_CURVE_POINTS = 2000


def gain_curve(model: Model, schema: Schema, rows: Ints, column: int) -> tuple[Floats, Floats]:
    """Return the thresholds and the gain per row at each. Very many are thinned evenly."""
    values = model.data.values[column][rows]
    is_blank = ~np.isfinite(values)
    distinct = np.unique(values[~is_blank])
    gaps = np.arange(0, len(distinct) - 1, len(distinct) // _CURVE_POINTS + 1)
    thresholds = distinct[gaps] / 2 + distinct[gaps + 1] / 2
    bins = np.searchsorted(distinct[gaps], values[~is_blank])
    running = model.data.totals_by(rows[~is_blank], bins, len(gaps) + 1).cumsum(axis=0)
    low, high = running[:-1], running[-1] - running[:-1]
    blanks = model.data.totals(rows[is_blank])
    if model.settings.blanks == "surrogates":
        blanks[:] = 0

    def weigh(counts: Ints) -> Floats:
        return weighted_impurity(counts, schema, model.settings)

    parts = np.minimum(weigh(low + blanks) + weigh(high), weigh(low) + weigh(high + blanks))
    weight = model.data.totals(rows)[: schema.target.class_count] @ schema.loss.split_weights
    return thresholds, (weigh(running[-1] + blanks) - parts) / weight
