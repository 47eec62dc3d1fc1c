"""Two trees on the same unseen rows."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.messages import Message, message
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.unseen import Lead, LeadWeighing, Unseen


@dataclass(frozen=True, eq=False)
class Comparison:
    lead: Lead | Message  # A message says why the scores cannot be compared.
    # These are rows of the table, or None if the trees are of different tables.
    disagreeing: Ints | None
    predictions: tuple[Ints | Floats, Ints | Floats] | None
    # This is the lead by the pinned tree's own measure, if that is not the current tree's.
    second_lead: tuple[Tree, Lead] | None = None

    @classmethod
    def of(cls, pinned: Project, current: Project) -> "Comparison":
        pinned = pinned.with_horizon_of(current)
        predictions = _predictions(pinned, current)
        if predictions is None:
            return cls(message("scoring.unlike_trees"), None, None)
        rows = current.tree.node_value.disagreeing(*predictions)
        lead = _lead(pinned, current, judge=current)
        # The folds grow trees of their own, which may differ where these two do not.
        if isinstance(lead, Lead) and lead.gain and not (len(rows) or current.grown.evaluation_set):
            return cls(message("scoring.same_answers"), rows, predictions)
        if pinned.tree.outcome.unseen_type is not current.tree.outcome.unseen_type:
            second = _lead(pinned, current, judge=pinned)
            if isinstance(second, Lead):
                return cls(lead, rows, predictions, (pinned.tree, second))
        return cls(lead, rows, predictions)


def _predictions(pinned: Project, current: Project) -> tuple[Ints | Floats, Ints | Floats] | None:
    """Give both trees' answers in the current one's terms, or None if their questions differ."""
    if pinned.growth is None or current.growth is None:
        return None
    one, other = pinned.growth.data, current.growth.data
    was, now = (
        each.tree.node_value.prediction[each.assessment.leaf_of_row] for each in (pinned, current)
    )
    if pinned.tree.schema.target == current.tree.schema.target:
        is_same = np.array_equal(one.responses, other.responses, equal_nan=True)
        return (was, now) if is_same and np.array_equal(one.classes, other.classes) else None
    places = pinned.tree.schema.target.places_in(current.tree.schema.target)
    # Steps off cannot be judged by class shares.
    if places is None or not len(places) or _whose_priors(pinned, current):
        return None
    truth = np.where(one.classes == NO_CLASS, NO_CLASS, places[one.classes])
    return (places[was], now) if np.array_equal(truth, other.classes) else None


def _as_judged(project: Project, judge: Project) -> Unseen | None:
    unseen = project.assessment.unseen()
    if project.tree.schema.target == judge.tree.schema.target:
        return unseen
    model = judge.assessment.unseen()
    if unseen is None or model is None:
        return None
    places = project.tree.schema.target.places_in(judge.tree.schema.target)
    assert places is not None
    return model.alike(unseen, places)


def _lead(pinned: Project, current: Project, judge: Project) -> Lead | Message:
    """Return the current tree's lead, by the measure of the `judge`, which is one of the two."""
    if any(each.is_edited and each.assessment.score is None for each in (pinned, current)):
        return message("scoring.edited_tree_has_no_score")
    first, second = (_as_judged(each, judge) for each in (pinned, current))
    if first is None or second is None:
        return message("scoring.not_both_checked")
    if _check_of(pinned) != _check_of(current) or not np.array_equal(first.rows, second.rows):
        return message("scoring.checked_differently")
    unseen = current.grown.evaluation_set
    data = unseen.data if unseen else current.grown.model.data
    weighing = _whose_priors(pinned, current)
    if weighing is None and data.weights is not None:
        weighing = "weights"
    elif weighing is None and pinned.source.roles.weights:
        weighing = "unweighted"
    return replace(second.lead_over(first, data), weighing=weighing)


def _whose_priors(pinned: Project, current: Project) -> LeadWeighing | None:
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
    """Gather whatever decides which rows are unseen, so that two projects can be compared."""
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
