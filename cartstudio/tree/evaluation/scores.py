"""How far a tree can be trusted."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio.data.checks.groups import group_numbers
from cartstudio.data.checks.roles import Roles
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.dataset import Dataset, encode_columns, find_columns
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import Folds
from cartstudio.tree.evaluation.tally import Tally

# Not translated: these are keys in project files and in JSON.
Basis = Literal["cross-validation", "later-rows", "held-out rows", "test file", "measuring-half"]
TOP_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """Rows that the tree was not grown on, with their true classes."""

    basis: Basis
    data: Dataset
    rows: Ints
    # These further rows are of classes that training never saw, so they are always wrong.
    unknown_class_rows: int = 0
    unknown_class_weight: float = 0.0

    @classmethod
    def of_frame(
        cls, frame: pd.DataFrame, tree: Tree, every_column: bool = False, roles: Roles | None = None
    ) -> "EvaluationSet":
        """The frame needs the target and the columns that the tree uses, or that any could."""
        columns = tree.schema.columns
        target = tree.schema.target
        names = find_columns(frame, target.names, "checkup.no_truth_column")
        truth = [frame[name] for name in names]
        needed = range(len(columns)) if every_column else tree.used_columns
        need = "checkup.no_offered_column" if every_column else "checkup.no_needed_column"
        values = encode_columns(frame, columns, needed, need)
        data = Dataset.labelled_by(columns, target, values, truth)
        data = replace(data, roles=roles or Roles()).with_amounts(frame)
        if len(data.labelled) == 0:
            raise CartStudioError(message("growing.no_known_answer", target=target.name))
        if data.roles.groups and data.roles.groups in frame:
            data = replace(data, groups=group_numbers(frame[data.roles.groups]))
        unknown = np.flatnonzero(target.outcome.is_unknown(truth[0], data.classes))
        if data.frequencies is not None:
            unknown = np.repeat(unknown, data.frequencies[unknown])
        weights = data.weights_or_ones(unknown)
        rows = int(np.count_nonzero(weights))
        # Not translated: this is a key.
        return cls("test file", data, data.labelled, rows, float(weights.sum()))

    def tally(self, tree: Tree) -> Tally:
        return Tally.of(tree, [(tree, totals_by_node(tree, self.data, self.rows))])


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What happened to each unseen row."""

    rows: Ints
    truth: Ints
    leaves: Ints  # These are the places of the rows' leaves in the tally.
    tally: Tally

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> "Outcomes":
        leaves = np.searchsorted(tree.leaves, tree.route(unseen.data.values, unseen.rows))
        return cls(unseen.rows, unseen.data.classes[unseen.rows], leaves, unseen.tally(tree))

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> "Outcomes":
        """Classify each training row by the fold's tree that had not seen it."""
        validation = model.validation
        assert validation is not None
        leaves = np.zeros(len(model.training), np.int64)
        first = 0
        if size_index or validation.folds.go_forward:  # A root alone is tallied once.
            for fit, (_, is_test) in zip(validation.fits, validation.folds, strict=True):
                tree = fit.at(size_index)[0]
                reached = tree.route(model.data.values, model.training[is_test])
                leaves[is_test] = first + np.searchsorted(tree.leaves, reached)
                first += tree.leaf_count
        rows = model.training[validation.folds.scored]
        leaves = leaves[validation.folds.scored]
        return cls(rows, model.data.classes[rows], leaves, model.tally(size_index))

    @property
    def predictions(self) -> Ints:
        return self.tally.predictions[self.leaves]

    def renumbered(self, places: Ints) -> "Outcomes":
        """Return the same outcomes, with each class under the number that `places` gives it."""
        order = places.argsort()
        tally = replace(
            self.tally,
            predictions=places[self.tally.predictions],
            probabilities=self.tally.probabilities[:, order],
            totals=self.tally.totals[:, order],
            class_weights=self.tally.class_weights[order],
        )
        return replace(self, truth=places[self.truth], tally=tally)

    def are(self, wanted: int) -> Flags:
        """Marks the rows that really are what is looked for."""
        return self.tally.members(wanted)[self.truth]

    def confusion(self) -> Ints:
        """Return the number of rows for each true class and prediction."""
        classes = len(self.tally.class_weights)
        cells = np.bincount(self.truth * classes + self.predictions, minlength=classes**2)
        return cells.reshape(classes, classes)


class Score(ABC):
    """The headline on how a tree did on unseen rows. A file without rows saves its fields."""

    basis: Basis
    rows: int
    is_chance: bool  # Luck could explain the score.
    is_weighted: bool

    @classmethod
    @abstractmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> "Score":
        """Return the tree's own score on rows that were set apart."""

    @classmethod
    @abstractmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> "Score":
        """Return the score of the folds' trees of one size, each on the rows that it had not
        seen.
        """

    @classmethod
    @abstractmethod
    def beside_boosted(
        cls, model: Model, size_index: int, boosted: Floats, wanted: int | None
    ) -> tuple[float, float]:
        """Score the folds' boosted answers and their trees by one share, where more is better."""

    @property
    def ranked_class(self) -> int | None:
        """This is the class whose ranking the score gives an AUC for, if it gives one."""
        return None

    @abstractmethod
    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        """Return the figures under their keys in JSON. The rows, if known, may fill in some."""

    @abstractmethod
    def is_sound(self, target: Target) -> bool:
        """Return whether a score that was read from a file could be one of this target."""


def basis_of(folds: Folds) -> Basis:
    # Not translated: these are keys.
    return "later-rows" if folds.go_forward else "cross-validation"
