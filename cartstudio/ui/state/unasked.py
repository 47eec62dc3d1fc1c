"""A table that is open, before the user has said what to predict."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from cartstudio.data.checks.proposed_target import propose_targets
from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.source import Origin
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import roles_in

NO_TARGET = ""  # This is the target of a recipe that has none yet.
MOST_PROPOSED = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Unasked(Origin):
    """The source of a project that has a table and no tree of its own.

    Being a project lets steps, roles and undo work as they do later. Its tree is a stand-in that
    knows nothing of the table, and the window keeps whatever would show or save it out of reach.
    """

    recipe: Recipe
    proposed: tuple[str, ...]  # These are the likeliest targets.


def unasked_project(recipe: Recipe, progress: Progress) -> Project:
    progress.report(message("growing.checking_columns"))
    table = recipe.table
    roles = roles_in(table, None, recipe.settings, recipe.ticks, recipe.chosen_roles)
    unlikely = {name for name, each in roles.columns.items() if each.role != "predictor"}
    source = Unasked(
        name=table.name,
        readings=table.readings,
        roles=roles,
        steps=table.steps,
        recipe=recipe,
        proposed=tuple(propose_targets(table.frame, unlikely)[:MOST_PROPOSED]),
    )
    return Project(_stand_in(), source).prepared()


@cache
def _stand_in() -> Tree:
    """Grow a tree of one box, to stand in until there is a target."""
    data = Dataset.of(pd.DataFrame({"x": [0.0, 1.0], "y": ["a", "b"]}), "y", ["x"])
    return fit(data, Settings(prune="none"), Progress()).sequence.tree(0)
