"""What the search minimises: the log loss of two classes, or the squared error of a number."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.pruning_path import PruningPath
from cartstudio.tree.growing.sizing import usual_price
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search.annealer import annealed
from cartstudio.tree.search.skeleton import Skeleton
from cartstudio.tree.search.subsample import Subsample

_ALPHA_FOR_A_PUPIL = 0.2


class SearchLoss(ABC):
    least_depth: ClassVar[int]  # This is the least depth of the boosted trees.

    @abstractmethod
    def score_of(self, mean: float) -> float:
        """Return the link from an answer to the scale on which the boosted trees add up."""

    @abstractmethod
    def answers(self, scores: Floats) -> Floats:
        """Return the inverse of `score_of`."""

    @abstractmethod
    def curvature(self, answers: Floats) -> Floats | float:
        """Return the loss's second derivative, for Newton's step."""

    @abstractmethod
    def pull_variance(self, squares: Floats, curvature: Floats) -> Floats:
        """Return the variance by luck of each leaf's sum of gradients, given the sum of their
        squares.
        """

    @abstractmethod
    def lesson(
        self, boosted: Floats, weights: Floats, used: Ints, schema: Schema
    ) -> tuple[Floats, Floats]:
        """Return the outcome and the weight of each row, for a tree that imitates the boosted
        model.
        """

    @abstractmethod
    def losses(self, truth: Floats, answers: Floats) -> Floats:
        """Give each row's part of the deviance."""

    def pupil_price(self, rule: EvidenceRule) -> float:
        """Return the least evidence that the rows must have for a split that the boosted model
        chose.
        """
        return usual_price(rule)

    @abstractmethod
    def nat(self, deviance: float, weight: float) -> float:
        """Give what one unit of log-likelihood comes to in a tree's deviance."""

    @abstractmethod
    def are_answers(self, boosted: Floats, target: Target) -> bool:
        """Return whether boosting could have given these, which were read from a file."""

    def annealed(
        self,
        rows: SortedRows,
        greedy: PruningPath,
        settings: Settings,
        most_leaves: int,
        effort: float,
        report: OnProgress,
    ) -> list[Skeleton]:
        """Return the trees that annealing finds. It counts mistakes, so it needs classes."""
        return []


class LogLoss(SearchLoss):
    least_depth = 2

    def score_of(self, mean: float) -> float:
        return float(np.log(mean / (1 - mean)))

    def answers(self, scores: Floats) -> Floats:
        return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))

    def curvature(self, answers: Floats) -> Floats:
        return answers * (1 - answers)

    def pull_variance(self, squares: Floats, curvature: Floats) -> Floats:
        return squares

    def lesson(
        self, boosted: Floats, weights: Floats, used: Ints, schema: Schema
    ) -> tuple[Floats, Floats]:
        no, yes = np.maximum([1 - boosted, boosted], 1e-9) * schema.loss.split_weights[:, None]
        # Log-odds tell rare rows apart, and these weights spare the leaves for rows in doubt.
        weights = weights * (no + yes) * (no * yes / (no + yes) ** 2) ** 0.25
        return np.log(yes / no), weights / weights[used].mean()

    def losses(self, truth: Floats, answers: Floats) -> Floats:
        return np.asarray(-truth * np.log(answers) - (1 - truth) * np.log1p(-answers))

    def pupil_price(self, rule: EvidenceRule) -> float:
        """Such a split is not the luckiest of many in its node, so it is tested as the only one."""
        return -math.log(_ALPHA_FOR_A_PUPIL)

    def nat(self, deviance: float, weight: float) -> float:
        return 1.0

    def are_answers(self, boosted: Floats, target: Target) -> bool:
        return target.class_count == 2 and bool(((boosted >= 0) & (boosted <= 1)).all())

    def annealed(
        self,
        rows: SortedRows,
        greedy: PruningPath,
        settings: Settings,
        most_leaves: int,
        effort: float,
        report: OnProgress,
    ) -> list[Skeleton]:
        sample = Subsample.of(rows, greedy, settings, lambda _: report(0))
        return annealed(sample, settings, most_leaves, effort, report)


class SquaredLoss(SearchLoss):
    least_depth = 4

    def score_of(self, mean: float) -> float:
        return mean

    def answers(self, scores: Floats) -> Floats:
        return scores

    def curvature(self, answers: Floats) -> float:
        return 1.0

    def pull_variance(self, squares: Floats, curvature: Floats) -> Floats:
        """All the leaves are pooled, as a leaf's own spread would hide a long tail."""
        return np.asarray(curvature * squares.sum() / curvature.sum())

    def lesson(
        self, boosted: Floats, weights: Floats, used: Ints, schema: Schema
    ) -> tuple[Floats, Floats]:
        return boosted, weights

    def losses(self, truth: Floats, answers: Floats) -> Floats:
        return (truth - answers) ** 2

    def nat(self, deviance: float, weight: float) -> float:
        return 2 * deviance / weight

    def are_answers(self, boosted: Floats, target: Target) -> bool:
        return bool(np.isfinite(boosted).all())
