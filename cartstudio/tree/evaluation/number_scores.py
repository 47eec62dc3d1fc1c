"""How far a regression tree can be trusted."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.intervals import Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Basis, EvaluationSet, basis_of


@dataclass(frozen=True, eq=False)
class Residuals:
    """What happened to each unseen row."""

    basis: Basis
    rows: Ints
    actual: Floats
    predicted: Floats
    weights: Floats | None
    design_effect: float
    averages: Floats | None = None  # With a clock, the mean of the rows that came before each.

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> "Residuals":
        data = unseen.data
        rows = unseen.rows
        assert data.outcomes is not None
        predicted = tree.mean_value.prediction[tree.route(data.values, rows)]
        effect = design_effect_on(data, rows, [(tree, rows)])
        actual = data.outcomes[rows]
        return cls(unseen.basis, rows, actual, predicted, data.weights_of(rows), effect)

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> "Residuals":
        """Each training row as predicted by the fold's tree that had not seen it."""
        validation = model.validation
        data = model.data
        rows = model.training
        assert validation is not None and data.outcomes is not None
        predicted = np.empty(len(rows))
        folds = validation.folds
        if size_index == 0 and not folds.go_forward:
            predicted[:] = validation.root.mean_value.prediction[0]
        else:
            for tree, places, leaves in model.unseen_leaves(size_index):
                predicted[places] = tree.mean_value.prediction.take(leaves)
        averages = None
        if folds.go_forward:
            by_fold = np.array([fit.at(0)[0].mean_value.prediction[0] for fit in validation.fits])
            averages = by_fold[folds.fold_of_row[folds.scored]]
        rows = rows[folds.scored]
        return cls(
            basis_of(folds),
            rows,
            data.outcomes.take(rows),
            predicted[folds.scored],
            data.weights_of(rows),
            validation.design_effect,
            averages,
        )

    def from_average(self, tree: Tree) -> Floats:
        """The errors of always answering the training rows' mean."""
        averages = tree.mean_value.prediction[0] if self.averages is None else self.averages
        return np.asarray(self.actual - averages)

    def mean(self, by_row: Floats) -> float:
        return float(np.average(by_row, weights=self.weights))

    def variance(self, by_row: Floats) -> float:
        deviations = by_row - self.mean(by_row)
        return self.mean(np.square(deviations, out=deviations))

    def standard_error(self, by_row: Floats) -> float:
        """The standard error of `mean`, which allows for weights and groups."""
        return float(np.sqrt(self.variance(by_row) * self.design_effect / len(by_row)))


@dataclass(frozen=True)
class NumberScore:
    basis: Basis
    rows: int
    miss: float  # the mean absolute error
    baseline_miss: float  # that of always answering the training rows' mean
    explained: float | None  # R squared; None if the unseen rows do not vary
    is_chance: bool
    is_weighted: bool

    @classmethod
    def of(cls, tree: Tree, unseen: Residuals) -> "NumberScore":
        errors = unseen.actual - unseen.predicted
        baseline_errors = unseen.from_average(tree)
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


def training_explained(tree: Tree) -> float:
    """R squared on its own training rows, which flatters a tree."""
    risk = tree.mean_value.risk
    return float(1 - risk[tree.leaves].sum() / risk[0]) if risk[0] else 0.0
