"""Two trees on the same unseen rows."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.messages import Message, message
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.evaluation.unseen import Lead, LeadWeighing


@dataclass(frozen=True, eq=False)
class Comparison:
    lead: Lead | Message  # a message says why the scores cannot be compared
    # These are rows of the table, or None if the trees are of different tables.
    disagreeing: Ints | None
    predictions: tuple[Ints | Floats, Ints | Floats] | None

    @classmethod
    def of(cls, pinned: Project, current: Project) -> "Comparison":
        pinned = pinned.with_horizon_of(current)
        one, other = pinned.growth, current.growth
        if (
            one is None
            or other is None
            or not (
                pinned.tree.schema.target == current.tree.schema.target
                and np.array_equal(one.data.classes, other.data.classes)
                and np.array_equal(one.data.responses, other.data.responses, equal_nan=True)
            )
        ):
            return cls(message("scoring.unlike_trees"), None, None)
        predictions = (
            pinned.tree.node_value.prediction[pinned.assessment.leaf_of_row],
            current.tree.node_value.prediction[current.assessment.leaf_of_row],
        )
        rows = current.tree.node_value.disagreeing(*predictions)
        lead = _lead(pinned, current)
        # The folds grow trees of their own, which may differ where these two do not.
        if isinstance(lead, Lead) and lead.gain and not len(rows) and not other.evaluation_set:
            lead = message("scoring.same_answers")
        return cls(lead, rows, predictions)


def _lead(pinned: Project, current: Project) -> Lead | Message:
    if any(each.is_edited and each.assessment.score is None for each in (pinned, current)):
        return message("scoring.edited_tree_has_no_score")
    first, second = (each.assessment.unseen() for each in (pinned, current))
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
