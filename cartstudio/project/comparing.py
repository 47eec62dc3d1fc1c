"""Two trees on the same unseen rows."""

import math
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.project.state import Project
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation.scores import BY_PRIORS


@dataclass(frozen=True, eq=False)
class Comparison:
    verdict: str
    disagreeing: Ints | None  # rows of the table; None if the trees are of different tables
    predictions: tuple[Ints, Ints] | None

    @classmethod
    def of(cls, pinned: Project, current: Project) -> "Comparison":
        one, other = pinned.growth, current.growth
        if (
            one is None
            or other is None
            or not (
                pinned.tree.schema.target == current.tree.schema.target
                and np.array_equal(one.model.data.classes, other.model.data.classes)
            )
        ):
            return cls("These trees do not predict the same classes of the same rows.", None, None)
        predictions = (
            pinned.tree.value.prediction[pinned.leaf_of_row],
            current.tree.value.prediction[current.leaf_of_row],
        )
        return cls(
            _verdict(pinned, current), np.flatnonzero(predictions[0] != predictions[1]), predictions
        )


def _verdict(pinned: Project, current: Project) -> str:
    if any(each.score and each.score.before_edits for each in (pinned, current)):
        return (
            "An edited tree has no score of its own from the folds; hold out rows or test on "
            "another file to compare it."
        )
    first, second = pinned.outcomes(), current.outcomes()
    if first is None or second is None:
        return "The scores can be compared once both trees have been checked."
    if _check_of(pinned) != _check_of(current) or not np.array_equal(first.rows, second.rows):
        return (
            "The trees were checked on different rows, so their scores cannot be compared; "
            "check both in the same way."
        )
    # McNemar's test: only the rows that just one of them gets right tell them apart.
    weights = (second if current.tree.schema.loss.has_priors else first).tally.class_weights
    is_right = second.predictions == second.truth
    differs = is_right != (first.predictions == first.truth)
    unseen = current.grown.evaluation_set
    data = unseen.data if unseen else current.grown.model.data
    gains = np.where(is_right, 1, -1) * weights[second.truth] * differs
    whose = _whose_priors(pinned, current)
    if data.weights is not None:  # both trees are judged by the current one's weights
        gains *= data.weights[second.rows] / data.weights[second.rows].mean()
        whose = whose or "by weight, "
    elif pinned.roles.weights and not whose:
        whose = "without weights, "
    # The rows of a group stand or fall together.
    together = gains if data.groups is None else np.bincount(data.groups[second.rows], gains)
    variance = max(gains @ gains, together @ together)
    gains = gains[differs]
    gain = float(gains.sum())
    if abs(gain) < 1e-9:
        return words.sentence(f"{whose}both get as many of the same unseen rows right.")
    rows = len(first.rows)
    more = (
        f"{words.percent(abs(gain) / rows)} more"
        if whose
        else words.count(round(abs(gain)), "more row")
    )
    lead = words.sentence(
        f"{whose}the {'current' if gain > 0 else 'pinned'} tree gets {more} right of the same "
        f"{rows:,} unseen {'rows' if whose else 'ones'}"
    )
    if abs(gain) - np.abs(gains).mean() > Z_95 * math.sqrt(variance):
        return f"{lead}, which is more than luck would explain."
    return f"{lead}. That is within noise: neither is clearly better."


def _whose_priors(pinned: Project, current: Project) -> str:
    """Both trees are judged by one set of priors: the current tree's, if it has any."""
    was, now = (each.tree.schema.loss.has_priors for each in (pinned, current))
    if was and now and np.allclose(pinned.tree.value.shares(0), current.tree.value.shares(0)):
        return f"{BY_PRIORS}, "
    return f"by the {'current' if now else 'pinned'} tree's class shares, " if was or now else ""


def _check_of(project: Project) -> tuple[object, ...]:
    """What decides which rows go unseen."""
    assert project.growth is not None
    test = project.growth.recipe.test
    settings = project.settings
    if test is not None:
        return test.path, len(test.frame)
    roles = project.roles
    folds = 0 if settings.holdout else settings.folds
    return settings.seed, settings.holdout, folds, roles.groups, bool(roles.copies), roles.latest
