"""From each kind of source to a project. This runs on a worker thread."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from cartstudio.data.drawing import ACROSS, UP
from cartstudio.data.reading import read_pasted, read_table
from cartstudio.data.table import DRAWING, Table
from cartstudio.diagram.plot.scatter import Scatter
from cartstudio.files import fingerprint
from cartstudio.progress import Progress
from cartstudio.project.drawing import empty_drawing
from cartstudio.project.file.opening import open_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.dataset import find_columns
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import is_regression
from cartstudio.tree.explain.projection import Projection
from cartstudio.ui.state.recovery import Leftover
from cartstudio.ui.state.samples import NewDrawing, SampleFile
from cartstudio.ui.state.unasked import NO_TARGET, unasked_project

_QUICK_CELLS = 150_000  # A smaller table is checked before a first tree could be noticed.


@dataclass(frozen=True)
class Loaded:
    project: Project
    view: View = field(default_factory=View)
    saved_as: Path | None = None
    # This is the fingerprint that `saved_as` had when this work was read from it.
    fingerprint: str | None = None
    leftover: Leftover | None = None


Openable = Path | SampleFile | NewDrawing | Leftover | str  # Text is pasted cells.


def load(
    source: Openable | Table,
    target: str | None,
    progress: Progress,
    show_first: Callable[[Loaded], None],
) -> Loaded:
    """A path is that of a project. Any other file comes as the table that was read from it."""
    if isinstance(source, Leftover):
        project, view = open_project(source.path, progress)
        known = source.note.fingerprint or None
        saved_as = Path(source.note.file) if known else None
        return Loaded(_plotted(project.prepared()), view, saved_as, known, source)
    if isinstance(source, NewDrawing):
        return Loaded(empty_drawing(DRAWING).prepared(), View(axes=(ACROSS, UP)))
    if isinstance(source, SampleFile):
        source = source.translated()
        table = read_table(source.path, progress=progress)
        recipe = Recipe(table, source.target, Settings(**source.settings))
        project = grow_project(replace(recipe, looking_for=source.looking_for), progress)
        return Loaded(project, View(axes=source.axes))
    if isinstance(source, str):
        table = read_pasted(source, progress=progress)
    elif isinstance(source, Path):
        # This is taken first, so that a save during the reading counts as a change.
        known = fingerprint(source)
        project, view = open_project(source, progress)
        return Loaded(_plotted(project.prepared()), view, source, known)
    else:
        table = source
    recipe = Recipe(table, find_columns(table.frame, [target])[0] if target else NO_TARGET)
    return Loaded(grow_showing_first(recipe, progress, lambda first: show_first(Loaded(first))))


def with_target(recipe: Recipe, target: str) -> Recipe:
    """Drops the settings that spoke of the old target's classes, or that name the new target."""
    priors = recipe.settings.priors if isinstance(recipe.settings.priors, str) else "auto"
    settings = replace(
        recipe.settings, ranges=None, scale=None, outcome="auto", priors=priors, costs=None
    )
    settings = settings.without_second_column()
    if settings.needs_classes and target != NO_TARGET:
        plain = replace(settings.as_number(), outcome="auto")
        settings = plain if is_regression(recipe.table.frame[target], plain) else settings
    settings = settings.with_columns(
        {name: name for name in recipe.table.frame.columns if name != target}
    )
    return replace(recipe, target=target, settings=settings, looking_for=None)


def grow_showing_first(
    recipe: Recipe, progress: Progress, show_first: Callable[[Project], None]
) -> Project:
    """A recipe that has no target yet gives a project that asks for one."""
    if recipe.target == NO_TARGET:
        return unasked_project(recipe, progress)
    is_slow = recipe.table.frame.size > _QUICK_CELLS or recipe.settings.traits.is_slow
    first = (lambda project: show_first(_plotted(project))) if is_slow else None
    return _plotted(grow_project(recipe, progress, first))


def _plotted(project: Project) -> Project:
    if project.growth is not None:
        data = project.growth.model.data
        pair = project.source.telling_pair(project.tree)
        Scatter.of(project.tree, data, pair, Projection.of(project.tree, data, pair).cuts)
    return project
