"""A project whose rows the user draws, one point at a time."""

from collections.abc import Sequence
from dataclasses import replace

from cartstudio.data.drawing import SHAPE, SHAPES, SIDE, DrawnPoint, is_drawing, points_in, table_of
from cartstudio.data.preparing.planning import prepare
from cartstudio.progress import Progress
from cartstudio.project.growth import Growth, Recipe
from cartstudio.project.source import Origin
from cartstudio.project.state import Project
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data

_FULL_TREE = Settings(prune="none")


def empty_drawing(name: str, settings: Settings = _FULL_TREE) -> Project:
    """Start a drawing. A hidden stand-in tree of one box gives the plot its columns."""
    table = table_of([DrawnPoint(SIDE / 4, SIDE / 4, shape) for shape in SHAPES], name)
    tree = _grown(Recipe(table, SHAPE, _FULL_TREE), is_checked=False).tree
    source = Origin(name, settings, table.readings, looking_for="", is_empty_drawing=True)
    return Project(tree, source)


def can_be_drawn_on(project: Project) -> bool:
    source = project.source
    if not is_drawing(source.readings) or project.tree.schema.target.name != SHAPE:
        return False
    return project.has_rows or source.is_empty_drawing


def points_of(project: Project) -> list[DrawnPoint]:
    return [] if project.growth is None else list(points_in(project.growth.table))


def redrawn(project: Project, points: Sequence[DrawnPoint], is_checked: bool = True) -> Project:
    """Return the project with these points for its rows.

    Checking is most of the work, and can wait.
    """
    source = project.source
    if not points:
        return empty_drawing(source.name, source.settings)
    table = prepare(table_of(points, source.name), source.steps, Progress())
    if project.growth is None:
        recipe = Recipe(table, SHAPE, source.settings, looking_for=source.looking_for)
    else:
        recipe = replace(project.growth.recipe, table=table)
    return _grown(recipe, is_checked).marked_like(project)


def _grown(recipe: Recipe, is_checked: bool) -> Project:
    data, findings = training_data(
        recipe.table, recipe.target, recipe.settings, recipe.ticks, recipe.chosen_roles
    )
    model = fit(data, recipe.settings, Progress(), needs_score=is_checked)
    return Project.of(Growth(recipe, findings, model))
