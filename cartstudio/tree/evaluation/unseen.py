"""What a tree did with each row that it had not seen, and what follows from that."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, Self

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import EvaluationSet, Outcomes

NO_FIGURE = (math.nan, math.nan, math.nan)
# How the rows are weighed for both trees. "unweighted" drops the pinned tree's own weights.
LeadWeighing = Literal["weights", "unweighted", "priors", "current_priors", "pinned_priors"]


@dataclass(frozen=True)
class Figure:
    """An estimate and its interval. They are NaN when no row bears on the figure."""

    key: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Lead:
    """How far the current tree is ahead of the pinned one, on the same unseen rows."""

    gain: float  # This is the drop in the average error for each row; it is 0 for a tie.
    rows: int
    is_clear: bool = False  # The gain is more than luck would explain.
    misses: tuple[float, ...] = ()  # For a number, this has each tree's mean absolute error.
    weighing: LeadWeighing | None = None


class Unseen(ABC):
    """The rows behind a score, one by one."""

    @classmethod
    @abstractmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> Self:
        """Let the tree itself answer the rows that were set apart."""

    @classmethod
    @abstractmethod
    def of_folds(cls, model: Model, size_index: int) -> Self:
        """Answer each training row by the tree of the fold that had not seen it."""

    @property
    @abstractmethod
    def rows(self) -> Ints:
        """These are the unseen rows' numbers in the table."""

    @property
    def by_class(self) -> Outcomes | None:
        """These are the rows' true and predicted classes, if they suit a confusion matrix."""
        return None

    @abstractmethod
    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        """Give what a reviewer asks for. `flagged` is what a cut-off takes; see `Tally.taken`."""

    def alike(self, other: "Unseen", places: Ints) -> Self:
        """Another tree's answers, to be judged as these are. See `Target.places_in`."""
        assert isinstance(other, type(self))
        return other

    @abstractmethod
    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        """Run a paired test against another tree. Both are judged by the weights of `data`."""
