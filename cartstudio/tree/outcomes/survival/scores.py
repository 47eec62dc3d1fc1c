"""How well a tree tells which of two unseen rows has the event first."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95, Z_95_ONE_SIDED, wilson_interval
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Basis, EvaluationSet, Outcomes, Score, basis_of
from cartstudio.tree.evaluation.unseen import Figure, Lead, Unseen
from cartstudio.tree.outcomes.survival.concordance import Pairs
from cartstudio.tree.outcomes.survival.kaplan_meier import FollowUp

_FEWEST_EVENTS = 5  # With fewer, no order can be told from luck.


@dataclass(frozen=True, eq=False)
class RankedRows(Unseen):
    """A row's risk is its leaf's mean rank score, which goes by the whole curve and no horizon."""

    basis: Basis
    data: Dataset
    table_rows: Ints
    risks: Floats
    folds: Ints | int = 0  # Only rows that one and the same tree answered are compared.

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> Self:
        risks = tree.mean_value.prediction[tree.route(unseen.data.values, unseen.rows)]
        return cls(unseen.basis, unseen.data, unseen.rows, risks)

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> Self:
        assert model.validation is not None
        risks = np.zeros(len(model.training))
        for tree, places, leaves in model.unseen_leaves(size_index):
            risks[places] = tree.mean_value.prediction.take(leaves)
        folds = model.validation.folds
        own = model.training[folds.scored], risks[folds.scored], folds.fold_of_row[folds.scored]
        return cls(basis_of(folds), model.data, *own)

    @property
    def rows(self) -> Ints:
        return self.table_rows

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(FollowUp.of(self.data, self.rows), self.risks, self.folds)

    @cached_property
    def events(self) -> int:
        return int(self.data.responses[0].take(self.rows).sum())

    def thirds(self) -> Ints:
        """Give each row 0, 1 or 2, by where its risk ranks in its fold. Ties stay together."""
        by_fold = pd.Series(self.risks).groupby(np.broadcast_to(self.folds, len(self.risks)))
        shares = (by_fold.rank() - 0.5) / by_fold.transform("size")
        return np.asarray(3 * shares, np.int64)

    def error(self, influence: Floats) -> float:
        """Return the standard error that follows. The rows of a group stand or fall together."""
        groups = self.data.groups
        together = influence if groups is None else np.bincount(groups[self.rows], influence)
        return math.sqrt(max(influence @ influence, together @ together))

    @cached_property
    def concordance(self) -> Figure:
        """The interval is Wilson's, for as many rows as would give the same standard error."""
        value = self.pairs.concordance
        error = self.error(self.pairs.influence)
        if np.ptp(self.risks) == 0:
            return Figure("concordance", value, value, value)
        worth = np.array(value * (1 - value) / error**2 if error > 1e-12 else self.events)
        low, high = wilson_interval(value * worth, worth)
        return Figure("concordance", value, float(low), float(high))

    def beats_chance(self, needed: float = Z_95_ONE_SIDED) -> bool:
        lead = self.pairs.concordance - 0.5
        margin = max(needed * self.error(self.pairs.influence), 1e-9)
        return self.events >= _FEWEST_EVENTS and lead > margin

    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        return [self.concordance]

    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        was, now = (replace(each, data=data).pairs for each in (pinned, self))
        gain = round(now.concordance - was.concordance, 9)
        is_clear = abs(gain) > Z_95 * self.error(now.influence - was.influence)
        return Lead(gain, len(self.rows), is_clear, (was.concordance, now.concordance))


@dataclass(frozen=True)
class SurvivalScore(Score):
    basis: Basis
    rows: int
    events: int
    concordance: float
    low: float
    high: float
    is_chance: bool
    is_weighted: bool

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> Self:
        return cls._of(RankedRows.of_set(tree, unseen))

    @classmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> Self:
        return cls._of(RankedRows.of_folds(model, size_index))

    @classmethod
    def _of(cls, unseen: RankedRows) -> Self:
        figure = unseen.concordance
        return cls(
            basis=unseen.basis,
            rows=len(unseen.rows),
            events=unseen.events,
            concordance=figure.value,
            low=figure.low,
            high=figure.high,
            is_chance=not unseen.beats_chance(),
            is_weighted=unseen.data.weights is not None,
        )

    @classmethod
    def beside_boosted(
        cls, model: Model, size_index: int, boosted: Floats, wanted: int | None
    ) -> tuple[float, float]:
        assert model.validation is not None
        own = RankedRows.of_folds(model, size_index)
        other = replace(own, risks=boosted[model.validation.folds.scored])
        return other.pairs.concordance, own.pairs.concordance

    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        return {
            "concordance": self.concordance,
            "interval": [self.low, self.high],
            "baseline": 0.5,
            "events": self.events,
        }

    def is_sound(self, target: Target) -> bool:
        return all(0 <= each <= 1 for each in (self.low, self.concordance, self.high))
