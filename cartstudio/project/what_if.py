"""The changes to a record that are worth suggesting."""

from collections.abc import Callable, Collection

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.explain.counterfactuals import Counterfactual, Counterfactuals
from cartstudio.tree.explain.goals import goals_for
from cartstudio.tree.explain.trace import Entries, Trace


def changes_that_matter(
    project: Project,
    entries: Entries,
    locked: Collection[str] = (),
    check: Callable[[], None] = lambda: None,
) -> list[Counterfactual]:
    """Return the smallest change for each really different answer, with the smallest first."""
    tree = project.tree
    assessment = project.assessment
    leaf = Trace.of(tree, entries).leaf
    goals = goals_for(tree, leaf, project.looking_for, assessment.flagging, assessment.top_segments)
    search = Counterfactuals(tree, assessment.profiles, entries, locked)
    changes = search.smallest(goals, check)
    if project.segments.is_ranked:  # The answer is then a figure, which holds for one leaf only.
        return [search.widened(each, np.arange(tree.size) == each.node) for each in changes]
    predictions = tree.node_value.prediction
    return [search.widened(each, predictions == predictions[each.node]) for each in changes]
