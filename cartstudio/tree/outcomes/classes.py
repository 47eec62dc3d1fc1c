"""The outcome is one of a few classes."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.limits import MOST_CLASSES
from cartstudio.messages import Message, message
from cartstudio.tree.core.columns import Column, texts_at
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import NO_CLASS, Kind
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.measure import Measure, class_share
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges, outcome_changes
from cartstudio.tree.engines.classification import ClassificationEngine
from cartstudio.tree.evaluation.class_scores import ClassScore
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.explain.cells import Cells
from cartstudio.tree.outcomes.base import FEWEST_SURPRISES, Headings, Outcome


class ClassOutcome(Outcome):
    kind: ClassVar[Kind] = "classes"
    engine = ClassificationEngine()
    score_type = ClassScore
    unseen_type = ScoredRows
    # Not translated: these are headings.
    headings = Headings("share", "share", "found so far")
    is_right_or_wrong = True
    nothing_to_split = message("editing.one_class")

    def is_unknown(self, truth: "pd.Series[Any]", classes: Ints) -> Flags:
        return np.asarray(truth.notna().to_numpy() & (classes == NO_CLASS))

    def as_column(self, class_names: tuple[str, ...]) -> Column:
        return Column(self.target.name, "category", class_names)

    def check_settings(self, settings: Settings) -> None:
        """Every setting has a meaning for classes."""

    def why_no_cut_off(self, wanted: int | None) -> Message | None:
        if wanted is None:
            return message("settings.cut_off_without_class", target=self.target.name)
        return None

    def class_wanted(self, label: object) -> int:
        return self.target.number_of(label)

    def node_value(self, tree: Tree) -> NodeValue:
        return tree.class_value

    def value_of_cells(self, tree: Tree, data: Dataset, cells: Cells) -> NodeValue:
        rows = cells.counts.sum(axis=1)
        return self.class_value_type(
            self.classes,
            tree.schema.loss,
            cells.parent,
            rows,
            cells.totals,
            0.0,
            sought=self.sought,
        )

    def why_pure(self, tree: Tree, leaf: int) -> Message:
        return message("growing.one_class", name=self.classes[tree.counts[leaf].argmax()])

    def answers(self, tree: Tree) -> NDArray[Any]:
        labels = self.target.labels
        one_type = set(map(type, labels)) in ({int}, {float}, {bool})
        by_class = np.array(labels) if one_type else np.fromiter(labels, object)
        return by_class.take(tree.class_value.prediction)

    def chances(self, tree: Tree) -> Floats:
        return tree.class_value.probabilities(np.arange(tree.size))

    # Not translated: these are headings.
    def scored_columns(self, tree: Tree, leaves: Ints) -> Iterator[tuple[str, Any]]:
        predictions = tree.class_value.prediction[leaves]
        if self.target.has_numbered_classes:
            yield "prediction", np.array(self.target.labels)[predictions]
        else:
            yield "prediction", texts_at(self.classes, predictions)
        for name, chances in zip(self.classes, self.chances(tree).T, strict=True):
            yield f"chance of {name}", chances[leaves]

    def lookup_columns(self, tree: Tree) -> dict[str, list[Any]]:
        """Only the chance of the predicted class is given, as there may be hundreds."""
        labels = [each if type(each) in (int, float) else str(each) for each in self.target.labels]
        predictions = tree.class_value.prediction[tree.leaves]
        chances = tree.class_value.probabilities(tree.leaves)[
            np.arange(tree.leaf_count), predictions
        ]
        return {"prediction": [labels[at] for at in predictions], "chance": chances.tolist()}

    def changes(
        self, tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, wanted: int | None
    ) -> OutcomeChanges:
        return outcome_changes(tree, training, newer, leaves, wanted)

    def measure(self, tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
        return class_share(tree, newer, wanted)

    def expects_others(self, tree: Tree, reached: Ints, only: float) -> bool:
        if only == NO_CLASS:
            return False
        chances = tree.class_value.shares(np.arange(tree.size))[reached, int(only)]
        return bool((1 - chances).sum() >= FEWEST_SURPRISES)

    @property
    def is_sound(self) -> bool:
        return 2 <= len(set(self.classes)) == len(self.classes) <= MOST_CLASSES
