"""Two trees on the same unseen rows."""

import math
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.scores import BY_PRIORS, Outcomes

_SAME_MEAN = 1e-4  # of the standard deviation


@dataclass(frozen=True, eq=False)
class Comparison:
    verdict: str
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
            return cls("These trees do not predict the same thing for the same rows.", None, None)
        predictions = (
            pinned.tree.node_value.prediction[pinned.leaf_of_row],
            current.tree.node_value.prediction[current.leaf_of_row],
        )
        gaps = np.abs(predictions[0] - predictions[1])
        rows = np.flatnonzero(gaps)
        if current.tree.schema.target.is_number:  # the same mean, summed otherwise, is no gap
            rows = rows[gaps[rows] > _SAME_MEAN * math.sqrt(current.tree.mean_value.variance[0])]
            rows = rows[np.argsort(-gaps[rows], kind="stable")]
        return cls(_verdict(pinned, current), rows, predictions)


def _truth(data: Dataset) -> Ints | Floats:
    return data.classes if data.outcomes is None else data.outcomes


def _verdict(pinned: Project, current: Project) -> str:
    if any(each.is_edited and each.score is None for each in (pinned, current)):
        return (
            "An edited tree has no score of its own from the folds; hold out rows or test on "
            "another file to compare it."
        )
    first, second = (each.residuals() or each.outcomes() for each in (pinned, current))
    if first is None or second is None:
        return "The scores can be compared once both trees have been checked."
    if _check_of(pinned) != _check_of(current) or not np.array_equal(first.rows, second.rows):
        return (
            "The trees were checked on different rows, so their scores cannot be compared; "
            "check both in the same way."
        )
    unseen = current.grown.evaluation_set
    data = unseen.data if unseen else current.grown.model.data
    if isinstance(first, Residuals):
        assert isinstance(second, Residuals)
        return _of_misses(pinned, current, first, second, data)
    assert isinstance(second, Outcomes)
    return _of_mistakes(pinned, current, first, second, data)


def _of_misses(
    pinned: Project, current: Project, first: Residuals, second: Residuals, data: Dataset
) -> str:
    """A paired test of the absolute errors. Both trees are judged by the current one's weights."""
    value = current.tree.mean_value
    was, now = (np.abs(each.actual - each.predicted) for each in (first, second))
    gain = second.mean(was - now)
    whose = "without weights, " if pinned.roles.weights else ""
    terms = was - now - gain
    if second.weights is not None:
        whose = "by weight, "
        terms *= second.weights / second.weights.mean()
    rows = f"the same {len(now):,} unseen rows"
    if abs(gain) <= _SAME_MEAN * second.mean(now):
        typical = value.text(second.mean(now))
        return words.sentence(f"{whose}both are typically {typical} off on {rows}.")
    # The rows of a group stand or fall together.
    together = terms
    if data.groups is not None:
        together = np.bincount(np.unique(data.groups[second.rows], return_inverse=True)[1], terms)
    variance = max(terms @ terms, together @ together) * len(together) / max(len(together) - 1, 1)
    closer, further = map(value.text, sorted(map(second.mean, (was, now))))
    lead = words.sentence(
        f"{whose}the {'current' if gain > 0 else 'pinned'} tree is typically "
        f"{value.text(abs(gain))} closer on {rows} ({closer} off, against {further})"
    )
    return _judged(lead, len(together) > 1 and abs(gain) * len(now) > Z_95 * math.sqrt(variance))


def _of_mistakes(
    pinned: Project, current: Project, first: Outcomes, second: Outcomes, data: Dataset
) -> str:
    """McNemar's test: only the rows that just one of them gets right tell them apart."""
    weights = (second if current.tree.schema.loss.has_priors else first).tally.class_weights
    is_right = second.predictions == second.truth
    differs = is_right != (first.predictions == first.truth)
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
    return _judged(lead, abs(gain) - np.abs(gains).mean() > Z_95 * math.sqrt(variance))


def _judged(lead: str, is_clear: bool) -> str:
    if is_clear:
        return f"{lead}, which is more than luck would explain."
    return f"{lead}. That is within noise: neither is clearly better."


def _whose_priors(pinned: Project, current: Project) -> str:
    """Both trees are judged by one set of priors: the current tree's, if it has any."""
    was, now = (each.tree.schema.loss.has_priors for each in (pinned, current))
    if (
        was
        and now
        and np.allclose(pinned.tree.class_value.shares(0), current.tree.class_value.shares(0))
    ):
        return f"{BY_PRIORS}, "
    return f"by the {'current' if now else 'pinned'} tree's class shares, " if was or now else ""


def _check_of(project: Project) -> tuple[object, ...]:
    """What decides which rows go unseen."""
    assert project.growth is not None
    test = project.growth.test
    settings = project.settings
    if test is not None:
        return test.path, len(test.frame)
    roles = project.roles
    folds = 0 if settings.holdout else settings.folds
    return settings.seed, settings.holdout, folds, roles.groups, bool(roles.copies), roles.latest
