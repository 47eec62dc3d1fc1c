"""Two trees on the same unseen rows."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cartstudio.messages import Message, message
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.scores import Outcomes

_SAME_MEAN = 1e-4  # of the standard deviation


# How the rows are weighed for both trees. "unweighted" drops the pinned tree's own weights.
Weighing = Literal["weights", "unweighted", "priors", "current_priors", "pinned_priors"]


@dataclass(frozen=True)
class Lead:
    """How far the current tree is ahead of the pinned one, on the same unseen rows."""

    gain: float  # the drop in the average error for each row; it is 0 for a tie
    rows: int
    weighing: Weighing | None
    is_clear: bool = False  # whether it is more than luck would explain
    misses: tuple[float, ...] = ()  # for a number, each tree's mean absolute error


@dataclass(frozen=True, eq=False)
class Comparison:
    lead: Lead | Message  # a message says why the scores cannot be compared
    disagreeing: Ints | None  # rows of the table; None if the trees are of different tables
    predictions: tuple[Ints | Floats, Ints | Floats] | None

    @classmethod
    def of(cls, pinned: Project, current: Project) -> "Comparison":
        one, other = pinned.growth, current.growth
        if (
            one is None
            or other is None
            or not (
                pinned.tree.schema.target == current.tree.schema.target
                and np.array_equal(_truth(one.model.data), _truth(other.model.data), equal_nan=True)
            )
        ):
            return cls(message("scoring.unlike_trees"), None, None)
        predictions = (
            pinned.tree.node_value.prediction[pinned.assessment.leaf_of_row],
            current.tree.node_value.prediction[current.assessment.leaf_of_row],
        )
        gaps = np.abs(predictions[0] - predictions[1])
        rows = np.flatnonzero(gaps)
        if current.tree.schema.target.is_number:  # the same mean, summed otherwise, is no gap
            rows = rows[gaps[rows] > _SAME_MEAN * math.sqrt(current.tree.mean_value.variance[0])]
            rows = rows[np.argsort(-gaps[rows], kind="stable")]
        return cls(_lead(pinned, current), rows, predictions)


def _truth(data: Dataset) -> Ints | Floats:
    return data.classes if data.outcomes is None else data.outcomes


def _lead(pinned: Project, current: Project) -> Lead | Message:
    if any(each.is_edited and each.assessment.score is None for each in (pinned, current)):
        return message("scoring.edited_tree_has_no_score")
    first, second = (
        each.residuals() or each.outcomes() for each in (pinned.assessment, current.assessment)
    )
    if first is None or second is None:
        return message("scoring.not_both_checked")
    if _check_of(pinned) != _check_of(current) or not np.array_equal(first.rows, second.rows):
        return message("scoring.checked_differently")
    unseen = current.grown.evaluation_set
    data = unseen.data if unseen else current.grown.model.data
    if isinstance(first, Residuals):
        assert isinstance(second, Residuals)
        return _of_misses(pinned, current, first, second, data)
    assert isinstance(second, Outcomes)
    return _of_mistakes(pinned, current, first, second, data)


def _of_misses(
    pinned: Project, current: Project, first: Residuals, second: Residuals, data: Dataset
) -> Lead:
    """A paired test of the absolute errors. Both trees are judged by the current one's weights."""
    was, now = (np.abs(each.actual - each.predicted) for each in (first, second))
    gain = second.mean(was - now)
    weighing: Weighing | None = "unweighted" if pinned.source.roles.weights else None
    terms = was - now - gain
    if second.weights is not None:
        weighing = "weights"
        terms *= second.weights / second.weights.mean()
    misses = second.mean(was), second.mean(now)
    if abs(gain) <= _SAME_MEAN * second.mean(now):
        return Lead(0.0, len(now), weighing, misses=misses)
    # The rows of a group stand or fall together.
    together = terms
    if data.groups is not None:
        together = np.bincount(np.unique(data.groups[second.rows], return_inverse=True)[1], terms)
    variance = max(terms @ terms, together @ together) * len(together) / max(len(together) - 1, 1)
    is_clear = len(together) > 1 and abs(gain) * len(now) > Z_95 * math.sqrt(variance)
    return Lead(gain, len(now), weighing, is_clear, misses)


def _of_mistakes(
    pinned: Project, current: Project, first: Outcomes, second: Outcomes, data: Dataset
) -> Lead:
    """McNemar's test: only the rows that just one of them gets right tell them apart."""
    weights = (second if current.tree.schema.loss.has_priors else first).tally.class_weights
    is_right = second.predictions == second.truth
    differs = is_right != (first.predictions == first.truth)
    gains = np.where(is_right, 1, -1) * weights[second.truth] * differs
    weighing = _whose_priors(pinned, current)
    if data.weights is not None:  # both trees are judged by the current one's weights
        gains *= data.weights[second.rows] / data.weights[second.rows].mean()
        weighing = weighing or "weights"
    elif pinned.source.roles.weights and not weighing:
        weighing = "unweighted"
    # The rows of a group stand or fall together.
    together = gains if data.groups is None else np.bincount(data.groups[second.rows], gains)
    variance = max(gains @ gains, together @ together)
    gains = gains[differs]
    gain = float(gains.sum())
    rows = len(first.rows)
    if abs(gain) < 1e-9:
        return Lead(0.0, rows, weighing)
    is_clear = bool(abs(gain) - np.abs(gains).mean() > Z_95 * math.sqrt(variance))
    return Lead(gain / rows, rows, weighing, is_clear)


def _whose_priors(pinned: Project, current: Project) -> Weighing | None:
    """Both trees are judged by one set of priors: the current tree's, if it has any."""
    was, now = (each.tree.schema.loss.has_priors for each in (pinned, current))
    if (
        was
        and now
        and np.allclose(pinned.tree.class_value.shares(0), current.tree.class_value.shares(0))
    ):
        return "priors"
    if now:
        return "current_priors"
    return "pinned_priors" if was else None


def _check_of(project: Project) -> tuple[object, ...]:
    """What decides which rows go unseen."""
    assert project.growth is not None
    test = project.growth.test
    settings = project.settings
    if test is not None:
        return test.path, len(test.frame)
    roles = project.source.roles
    folds = 0 if settings.holdout else settings.folds
    are_linked = bool(roles.look_alikes or roles.copies)
    times = roles.latest, roles.clock
    return settings.seed, settings.holdout, folds, roles.groups, are_linked, times
