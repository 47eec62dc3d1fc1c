"""What each kind of outcome must provide, as rpart's table of functions does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.notices import Notice
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.sought import alone
from cartstudio.tree.core.target import NO_CLASS, Kind, Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.measure import Measure
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges
from cartstudio.tree.engines.base import Engine
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Unseen
from cartstudio.tree.explain.cells import Cells
from cartstudio.tree.explain.cut_off import Flagging

FEWEST_SURPRISES = 3  # If as many are expected, none turn up once in 20 times.


class Headings(NamedTuple):
    """The names of a segment's figures in data. They are the same in every language."""

    key: str  # This is the key of the measure, in JSON.
    measure: str
    so_far: str


class Outcome(ABC):
    """The class attributes name the parts that a kind is made of, and the methods do the rest."""

    kind: ClassVar[Kind]
    engine: ClassVar[Engine]
    score_type: ClassVar[type[Score]]
    unseen_type: ClassVar[type[Unseen]]
    class_value_type: ClassVar[type[ClassValue]] = ClassValue
    flagging_type: ClassVar[type[Flagging]] = Flagging
    headings: ClassVar[Headings]
    nothing_to_split: ClassVar[Message]  # This refuses to split a node whose rows all agree.
    is_right_or_wrong: ClassVar[bool] = False  # An answer can be marked with a tick or a cross.
    has_curves: ClassVar[bool] = False  # A leaf's box has a curve in place of a bar.
    saved_names: tuple[str, ...] = ()  # These name the columns of `saved`.

    def __init__(self, target: Target) -> None:
        self.target = target

    @property
    def classes(self) -> tuple[str, ...]:
        """This is empty if no class is predicted, so a loop over it then does nothing."""
        return self.target.classes

    @staticmethod
    def sought(wanted: int | Ints, count: int) -> Flags:
        """Marks the classes that count when one is looked for. See `Sought`."""
        return alone(wanted, count)

    def usual_costs(self) -> Floats:
        """What each mistake costs unless the user says, by (true class, answer)."""
        return 1 - np.eye(self.target.class_count)

    # Reading the target

    def numbers(self, responses: Floats) -> Floats | None:
        """What the regression engine is grown on, for each row of `Target.responses`."""
        return None

    def prepared(self, data: Dataset, training: Ints, settings: Settings) -> Dataset:
        """The data with whatever must be estimated from the training rows, before any growing."""
        return self.estimated_on(data, training)

    def estimated_on(self, data: Dataset, rows: Ints) -> Dataset:
        """Do the part of `prepared` that each fold must repeat on its own training rows."""
        return data

    def is_unknown(self, truth: "pd.Series[Any]", classes: Ints) -> Flags:
        """Marks the rows whose answer is no blank, but one that the tree can never give."""
        return np.zeros(len(classes), bool)

    @abstractmethod
    def as_column(self, class_names: tuple[str, ...]) -> Column:
        """Return the target as a column that an axis can show."""

    def shown(self, data: Dataset, rows: Ints) -> NDArray[Any]:
        """What a plot shows of each of these rows, in the terms of `as_column`."""
        return data.truth.take(rows)

    # What the user may ask for

    @abstractmethod
    def check_settings(self, settings: Settings) -> None:
        """Refuses a setting that has no meaning for this kind."""

    def allows(self, settings: Settings) -> bool:
        try:
            self.check_settings(settings)
        except CartStudioError:
            return False
        return True

    def check_edited(self, tree: Tree) -> None:
        """Refuses a tree that an edit has left with a leaf that can say nothing."""
        return

    @abstractmethod
    def why_no_cut_off(self, wanted: int | None) -> Message | None:
        """Says why a cut-off has nothing to flag, if so. One that is already set then rests."""

    @abstractmethod
    def class_wanted(self, label: object) -> int:
        """Return the number of the class that the user looks for."""

    # Nodes

    @abstractmethod
    def node_value(self, tree: Tree) -> NodeValue:
        """What the tree's nodes predict. `Tree.node_value` keeps it."""

    @abstractmethod
    def value_of_cells(self, tree: Tree, data: Dataset, cells: Cells) -> NodeValue:
        """Do the same for the boxes of a plot, as if each were a node."""

    def summarised(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """Return the tree with any figures that are shown, but that growing and its folds do not
        need.
        """
        return tree

    def rounded(self, tree: Tree) -> Tree:
        """Return the tree with no figure so exact that it gives away one row's own value."""
        return tree

    def without_rows(self, tree: Tree) -> Tree:
        """Return the tree as it is saved without its rows."""
        return self.rounded(tree)

    # Remarks on the growing

    def errors_by_size(self, model: Model) -> tuple[Floats, Floats]:
        """Return the error of each size on unseen rows and on training rows, as a share of the
        most.
        """
        assert model.validation is not None
        whole = model.validation.root.node_value.whole_error or 1
        return model.validation.errors / whole, model.training_errors / whole

    def blank_rows(self, data: Dataset) -> Ints:
        """Return the rows that are left out for want of an outcome."""
        return np.flatnonzero(data.classes == NO_CLASS)

    def warnings(self, root: Tree, data: Dataset, rows: Ints) -> list[Notice[Settings]]:
        """What the user should know about the outcomes of the training rows."""
        return []

    @abstractmethod
    def why_pure(self, tree: Tree, leaf: int) -> Message:
        """Says which outcome all the rows of a leaf have."""

    def why_no_split(self, settings: Settings) -> Message:
        """Says why a mixed leaf has no split, when no limit stopped it."""
        return message("growing.rows_alike")

    # Scoring rows

    @abstractmethod
    def answers(self, tree: Tree) -> NDArray[Any]:
        """What `Tree.predict` gives at each node."""

    @abstractmethod
    def chances(self, tree: Tree) -> Floats:
        """What `Tree.predict_proba` gives, by (node, label)."""

    @abstractmethod
    def scored_columns(self, tree: Tree, leaves: Ints) -> Iterator[tuple[str, Any]]:
        """Yield the heading and values of each column that is added to rows that reach these
        leaves.
        """

    def caveats(self, tree: Tree) -> dict[str, Flags]:
        """By their headings, the marks of each node without which its prediction would mislead."""
        return {}

    def summary(self) -> dict[str, object]:
        """What a prediction is of, under keys in JSON, if the target's name does not say it all."""
        return {}

    def lookup_columns(self, tree: Tree) -> dict[str, list[Any]]:
        """Return the few of those that a spreadsheet looks up, with a value for each leaf."""
        return {name: each.tolist() for name, each in self.scored_columns(tree, tree.leaves)}

    # Newer rows

    @abstractmethod
    def changes(
        self, tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, wanted: int | None
    ) -> OutcomeChanges:
        """Return each node's measure then and now, and whether it has changed."""

    @abstractmethod
    def measure(self, tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
        """Return the figure whose move is explained.

        None if the two files' figures do not compare.
        """

    @abstractmethod
    def expects_others(self, tree: Tree, reached: Ints, only: float) -> bool:
        """Return whether it is past belief that rows in these leaves all have this one outcome."""

    def remainder(self, tree: Tree, newer: Sample, reached: Ints, is_left: Flags) -> Sample | None:
        """Return the rows that are left once training's are taken off.

        None if they cannot be there.
        """
        return replace(newer, rows=newer.rows[is_left])

    # The project file

    def saved(self, tree: Tree) -> Floats:
        """Return the figures to save beside the counts, by (node, one of `saved_names`)."""
        return np.zeros((tree.size, 0))

    def restored(self, tree: Tree, saved: Floats) -> Tree | None:
        """Return the tree with its saved figures, or None if they cannot be right."""
        return tree

    @property
    @abstractmethod
    def is_sound(self) -> bool:
        """Return whether a target that was read from a file is a possible one of this kind."""
