"""The outcome is a number, and a node predicts its mean."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.mean_value import (
    LEVELS,
    MOMENTS,
    MeanValue,
    can_be_moments,
    quantiles_by_node,
)
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.measure import Measure, mean_amount
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges, mean_changes
from cartstudio.tree.drift.training_rows import with_remaining_sums
from cartstudio.tree.engines.regression import RegressionEngine
from cartstudio.tree.evaluation.number_scores import NumberScore, Residuals
from cartstudio.tree.explain.cells import Cells
from cartstudio.tree.outcomes.base import Headings, Outcome

_MOST_EXTREME = 10  # This counts rows.
_EXTREME_DEVIATIONS = 4
_STEERING_SHARE = 0.25
_FEWEST_LIKE_NUMBERS = 10
_FOR_CLASSES_ONLY = {
    "method": "settings.method_needs_classes",
    "priors": "settings.priors_need_classes",
    "costs": "settings.costs_need_classes",
    "criterion": "settings.entropy_needs_classes",
}


class NumberOutcome(Outcome):
    kind = "number"
    engine = RegressionEngine()
    score_type = NumberScore
    unseen_type = Residuals
    # Not translated: these are headings.
    headings = Headings("mean", "average", "total so far")
    nothing_to_split = message("editing.one_value")
    saved_names = (*MOMENTS, *(f"quantile_{each * 100:.0f}" for each in LEVELS))

    @property
    def column(self) -> Column:
        assert self.target.column is not None
        return self.target.column

    def numbers(self, responses: Floats) -> Floats:
        return np.asarray(responses[0])

    def as_column(self, class_names: tuple[str, ...]) -> Column:
        return self.column

    def check_settings(self, settings: Settings) -> None:
        if setting := settings.needs_classes:
            kind = _FOR_CLASSES_ONLY[setting]
            raise CartStudioError(message(kind, target=self.target.name, method=settings.method))

    def why_no_cut_off(self, wanted: int | None) -> Message:
        return message("settings.cut_off_for_a_number", target=self.target.name)

    def class_wanted(self, label: object) -> int:
        raise CartStudioError(message("targets.nothing_to_look_for", target=self.target.name))

    def node_value(self, tree: Tree) -> NodeValue:
        return tree.mean_value

    def value_of_cells(self, tree: Tree, data: Dataset, cells: Cells) -> NodeValue:
        distances = data.numbers[cells.rows] - data.centre
        weighed = distances if data.weights is None else distances * data.weights[cells.rows]
        sums = cells.summed(weighed)
        means = sums / np.where(cells.totals > 0, cells.totals, 1)
        squares = np.maximum(cells.summed(weighed * distances) - sums * means, 0)
        moments = np.hstack([cells.totals, data.centre + means, squares])
        return MeanValue(self.column, cells.parent, cells.counts[:, 0], moments, None)

    def summarised(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        by_row = tree.outcomes_by_leaf(data, rows)
        quantiles = quantiles_by_node(tree.parent, *by_row, tree.mean_value.weight)
        return replace(tree, quantiles=quantiles)

    def rounded(self, tree: Tree) -> Tree:
        assert tree.quantiles is not None
        return replace(tree, quantiles=tree.mean_value.rounded(tree.quantiles))

    def warnings(self, root: Tree, data: Dataset, rows: Ints) -> list[Notice[Settings]]:
        """A few extreme values can steer the whole tree."""
        outcomes = data.numbers[rows]
        squares = (outcomes - outcomes.mean()) ** 2
        few = min(_MOST_EXTREME, len(outcomes) // 50 + 1)
        rows = np.argpartition(squares, -few)[-few:]
        rows = rows[squares[rows] > _EXTREME_DEVIATIONS**2 * squares.mean()]
        if squares[rows].sum() <= _STEERING_SHARE * squares.sum():
            return []
        name = root.schema.target.name
        facts = {"share": squares[rows].sum() / squares.sum(), "target": name, "count": len(rows)}
        furthest = root.mean_value.amount(outcomes[squares.argmax()])
        return [Notice("growing.extreme_outcomes", name, facts, cells={"furthest": furthest})]

    def why_pure(self, tree: Tree, leaf: int) -> Message:
        value = tree.mean_value
        return message("growing.one_value", value=value.amount(value.prediction[leaf]))

    def why_no_split(self, settings: Settings) -> Message:
        if settings.sizes_by_evidence:
            return message("growing.alike_or_extreme")
        return super().why_no_split(settings)

    def answers(self, tree: Tree) -> Floats:
        return tree.mean_value.prediction

    def chances(self, tree: Tree) -> Floats:
        raise CartStudioError(message("targets.no_chances", target=self.target.name))

    # Not translated: these are headings.
    def scored_columns(self, tree: Tree, leaves: Ints) -> Iterator[tuple[str, Any]]:
        low, high = tree.mean_value.spread(leaves)
        yield "prediction", tree.node_value.measure(leaves)
        yield "typically from", low
        yield "typically to", high

    def changes(
        self, tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, wanted: int | None
    ) -> OutcomeChanges:
        return mean_changes(tree, training, newer, leaves)

    def measure(self, tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
        return mean_amount(tree)

    def expects_others(self, tree: Tree, reached: Ints, only: float) -> bool:
        means = tree.mean_value
        varies = means.variance[reached].any() or (means.prediction[reached] != only).any()
        return bool(varies and len(reached) >= _FEWEST_LIKE_NUMBERS)

    def remainder(self, tree: Tree, newer: Sample, reached: Ints, is_left: Flags) -> Sample | None:
        return with_remaining_sums(tree, newer, reached, is_left)

    def saved(self, tree: Tree) -> Floats:
        """The trees of folds have no quantiles, and need none."""
        quantiles = np.zeros((tree.size, len(LEVELS))) if tree.quantiles is None else tree.quantiles
        return np.hstack([tree.mean_value.moments, quantiles])

    def restored(self, tree: Tree, saved: Floats) -> Tree | None:
        moments, quantiles = np.hsplit(saved, [len(MOMENTS)])
        if not (can_be_moments(moments, tree.rows) and (np.diff(quantiles) >= 0).all()):
            return None
        return replace(tree, moments=moments, quantiles=quantiles)

    @property
    def is_sound(self) -> bool:
        return self.column.kind == self.column.reading.kind == "number" and not self.target.labels
