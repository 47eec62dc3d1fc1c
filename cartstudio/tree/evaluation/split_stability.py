"""Why a node is split as it is: gain over all thresholds, and how steady the choice is."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cartstudio.progress import Progress
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.growing.splits import (
    Split,
    are_tied,
    best_of_column,
    best_stump,
    weighted_impurity,
)

RESAMPLES = 50
_CURVE_POINTS = 2000


def gain_curve(model: Model, schema: Schema, rows: Ints, column: int) -> tuple[Floats, Floats]:
    """(thresholds, gain for each row of the node), thinned evenly when there are very many."""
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


@dataclass(frozen=True)
class SplitStability:
    wins: Counter[int]  # by column, out of RESAMPLES; the column asked about wins its ties
    ties: int
    thresholds: tuple[float, float] | None  # the middle 90% of those won by the column asked about

    @classmethod
    def of(
        cls, model: Model, schema: Schema, rows: Ints, column: int, progress: Progress
    ) -> "SplitStability":
        random = np.random.default_rng(model.settings.seed)
        splits = []
        ties = 0
        for done in range(RESAMPLES):
            progress.report("Resampling the rows", done / RESAMPLES)
            resample = np.sort(random.choice(rows, len(rows)))
            stump = best_stump(model.data, resample, schema, model.settings, progress)
            if stump.size == 1:
                continue
            best = Split.at(stump, 0)
            if best.column != column:
                own = best_of_column(model.data, resample, column, schema, model.settings, progress)
                if own and are_tied(own, best):
                    best = own
                    ties = ties + 1
            splits.append(best)
        won = [s.threshold for s in splits if s.column == column and np.isfinite(s.threshold)]
        span = tuple(np.quantile(won, [0.05, 0.95], method="nearest").tolist()) if won else None
        return cls(Counter(split.column for split in splits), ties, span)

    def text(self, schema: Schema, at: int) -> str:
        column = schema.columns[at]
        text = (
            f"{column.name} won{' or tied' * bool(self.ties)} in {self.wins[at]} of {RESAMPLES} "
            "resamples"
        )
        if self.thresholds is not None:
            low, high = map(column.show, self.thresholds)
            text += f", mostly at {low}" + ("" if low == high else f" to {high}")
        rivals = [
            f"{schema.columns[c].name} in {n}" for c, n in self.wins.most_common(3) if c != at
        ]
        return "; ".join([text, *rivals[:2]]) + "."
