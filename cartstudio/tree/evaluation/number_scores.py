"""How far a regression tree can be trusted."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95, Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Basis, EvaluationSet, Outcomes, Score, basis_of
from cartstudio.tree.evaluation.unseen import NO_FIGURE, Figure, Lead, Unseen

_SAME_MISS = 1e-4  # Two trees are tied if their misses differ by less than this share.


@dataclass(frozen=True, eq=False)
class Residuals(Unseen):
    """What happened to each unseen row."""

    basis: Basis
    table_rows: Ints
    actual: Floats
    predicted: Floats
    # This is the training rows' mean or, with a time stamp, that of the earlier rows.
    baseline: Floats | float
    weights: Floats | None
    design_effect: float

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> Self:
        data = unseen.data
        rows = unseen.rows
        predicted = tree.mean_value.prediction[tree.route(data.values, rows)]
        effect = design_effect_on(data, rows, [(tree, rows)])
        actual = data.numbers[rows]
        baseline = tree.mean_value.prediction[0]
        return cls(unseen.basis, rows, actual, predicted, baseline, data.weights_of(rows), effect)

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> Self:
        validation = model.validation
        data = model.data
        rows = model.training
        assert validation is not None
        predicted = np.empty(len(rows))
        folds = validation.folds
        baseline = validation.root.mean_value.prediction[0]
        if size_index == 0 and not folds.go_forward:
            predicted[:] = baseline
        else:
            for tree, places, leaves in model.unseen_leaves(size_index):
                predicted[places] = tree.mean_value.prediction.take(leaves)
        if folds.go_forward:
            by_fold = np.array([fit.at(0)[0].mean_value.prediction[0] for fit in validation.fits])
            baseline = by_fold[folds.fold_of_row[folds.scored]]
        rows = rows[folds.scored]
        return cls(
            basis_of(folds),
            rows,
            data.numbers.take(rows),
            predicted[folds.scored],
            baseline,
            data.weights_of(rows),
            validation.design_effect,
        )

    @property
    def rows(self) -> Ints:
        return self.table_rows

    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        """A regression tree's figures have normal intervals. That of R² is by the delta method."""
        errors = self.actual - self.predicted
        from_average = self.actual - self.baseline

        def mean(by_row: Floats) -> list[float]:
            centre = self.mean(by_row)
            reach = Z_95 * self.standard_error(by_row)
            return [centre, max(centre - reach, 0), centre + reach]

        explained = NO_FIGURE
        if self.actual.min() < self.actual.max():
            squares = (self.actual - self.mean(self.actual)) ** 2
            left = self.mean(errors**2) / self.mean(squares)
            reach = Z_95 * self.standard_error(errors**2 - left * squares) / self.mean(squares)
            explained = 1 - left, 1 - left - reach, min(1 - left + reach, 1)
        return [
            Figure("mae", *mean(np.abs(errors))),
            Figure("baseline_mae", *mean(np.abs(from_average))),
            Figure("rmse", *map(math.sqrt, mean(errors**2))),
            Figure("r2", *explained),
        ]

    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        """Compare this tree with the pinned one by a test of their absolute errors."""
        was, now = (np.abs(each.actual - each.predicted) for each in (pinned, self))
        gain = self.mean(was - now)
        terms = was - now - gain
        if self.weights is not None:
            terms *= self.weights / self.weights.mean()
        misses = self.mean(was), self.mean(now)
        if abs(gain) <= _SAME_MISS * self.mean(now):
            return Lead(0.0, len(now), misses=misses)
        # The rows of a group stand or fall together.
        together = terms
        if data.groups is not None:
            together = np.bincount(np.unique(data.groups[self.rows], return_inverse=True)[1], terms)
        parts = len(together)
        variance = max(terms @ terms, together @ together) * parts / max(parts - 1, 1)
        is_clear = parts > 1 and abs(gain) * len(now) > Z_95 * math.sqrt(variance)
        return Lead(gain, len(now), is_clear, misses)

    def ranks_beyond_chance(self, scores: Floats) -> bool:
        """Return whether higher scores go with larger outcomes, by a one-sided test of the
        latter's ranks.

        A few large amounts can swamp the squared error, but not this.
        """
        ranks, scores = (each - self.mean(each) for each in (_ranks(self.actual), scores))
        products = ranks * scores
        plain = self.variance(ranks) * self.variance(scores) * self.design_effect / len(ranks)
        error = max(math.sqrt(plain), self.standard_error(products))
        return self.mean(products) > Z_95_ONE_SIDED * error > 0

    def mean(self, by_row: Floats) -> float:
        return float(np.average(by_row, weights=self.weights))

    def variance(self, by_row: Floats) -> float:
        deviations = by_row - self.mean(by_row)
        return self.mean(np.square(deviations, out=deviations))

    def standard_error(self, by_row: Floats) -> float:
        """Return the standard error of `mean`, which allows for weights and groups."""
        return float(np.sqrt(self.variance(by_row) * self.design_effect / len(by_row)))


@dataclass(frozen=True)
class NumberScore(Score):
    basis: Basis
    rows: int
    miss: float  # This is the mean absolute error.
    baseline_miss: float  # This is the same error for always answering the training rows' mean.
    explained: float | None  # This is R squared, or None if the unseen rows do not vary.
    is_chance: bool
    is_weighted: bool

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> Self:
        residuals = Residuals.of_set(tree, unseen)
        score = cls._of(residuals)
        if score.is_chance and residuals.ranks_beyond_chance(_ranks(residuals.predicted)):
            return replace(score, is_chance=False)
        return score

    @classmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> Self:
        residuals = Residuals.of_folds(model, size_index)
        score = cls._of(residuals)
        # Along a clock, any two things that drift would pass a test of ranks.
        may_rank = score.is_chance and size_index > 0 and score.basis == "cross-validation"
        if may_rank and residuals.ranks_beyond_chance(_ranks_of_leaves(model, size_index)):
            return replace(score, is_chance=False)
        return score

    @classmethod
    def _of(cls, unseen: Residuals) -> Self:
        errors = unseen.actual - unseen.predicted
        baseline_errors = unseen.actual - unseen.baseline
        # Against these rows' own mean, so that a drift in level cannot flatter the tree.
        variance = unseen.variance(unseen.actual)
        # In place, since this runs at every step of the size slider.
        miss = unseen.mean(np.abs(errors, out=errors))
        baseline_miss = unseen.mean(np.abs(baseline_errors, out=baseline_errors))
        squares = np.square(errors, out=errors)
        gains = np.square(baseline_errors, out=baseline_errors)
        gains -= squares
        does_vary = unseen.actual.min() < unseen.actual.max()
        return cls(
            basis=unseen.basis,
            rows=len(errors),
            miss=miss,
            baseline_miss=baseline_miss,
            explained=1 - unseen.mean(squares) / variance if does_vary else None,
            is_chance=unseen.mean(gains) <= Z_95_ONE_SIDED * unseen.standard_error(gains),
            is_weighted=unseen.weights is not None,
        )

    @classmethod
    def beside_boosted(
        cls, model: Model, size_index: int, boosted: Floats, wanted: int | None
    ) -> tuple[float, float]:
        """Give R squared for the folds' boosted models and for their trees."""
        assert model.validation is not None
        data = model.data
        errors = model.validation.errors
        weights = 1 if data.weights is None else data.weights[model.training]
        missed = (weights * (data.numbers[model.training] - boosted) ** 2).sum()
        return 1 - missed / errors[0], 1 - errors[size_index] / errors[0]

    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        return {
            "typical_miss": self.miss,
            "baseline": self.baseline_miss,
            "explained": self.explained,
        }

    def is_sound(self, target: Target) -> bool:
        return self.miss >= 0 and (self.explained or 0) <= 1


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank(), np.float64)


def _ranks_of_leaves(model: Model, size_index: int) -> Floats:
    """Give each training row the mean rank of the other folds' rows in its leaf.

    Unlike the leaf's average, one extreme amount cannot move it far.
    """
    data = model.data
    ranks = _ranks(data.numbers[model.training])
    ranks = ranks - ranks.mean()
    scores = np.empty(len(ranks))
    for tree, places, leaves in model.unseen_leaves(size_index):
        reached = tree.route(data.values, np.delete(model.training, places))
        sums = np.bincount(reached, np.delete(ranks, places), tree.size)
        scores[places] = (sums / tree.rows.clip(1))[leaves]
    return scores


def training_explained(tree: Tree) -> float:
    """R squared on its own training rows, which flatters a tree."""
    risk = tree.mean_value.risk
    return float(1 - risk[tree.leaves].sum() / risk[0]) if risk[0] else 0.0
