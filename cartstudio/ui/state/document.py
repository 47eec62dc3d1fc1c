"""The open project, and the one gate that every change to it goes through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from cartstudio.data.checks.roles import Role
from cartstudio.data.checks.row_nouns import RowNoun
from cartstudio.data.drawing import DrawnPoint
from cartstudio.data.matching import read_like
from cartstudio.data.steps import Step
from cartstudio.data.table import ImportOptions, Table
from cartstudio.errors import CartStudioError
from cartstudio.project.drawing import redrawn
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project, grow_project
from cartstudio.tree.core.settings import Aim, Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.edits import Editor
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.state.history import History
from cartstudio.ui.state.loading import grow_showing_first
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.pending_change import PendingChange
from cartstudio.ui.state.unasked import Unasked
from cartstudio.wording.catalogue import _


@dataclass(frozen=True, eq=False)
class Drag:
    """One gesture's edits all start from the same project, and are one step to undo."""

    start: Project


class Document(QObject):
    changed = Signal()
    pending_changed = Signal()  # The project has changed, or what is being grown to replace it.
    # This is emitted with `pending_changed`, but never for a tree without rows.
    recipe_changed = Signal(Recipe)
    checked = Signal()  # A first look has given way to the checked tree.
    refused = Signal(str)  # This says why an edit is impossible.

    def __init__(
        self, project: Project, grower: Runner, may_drop_edits: Callable[[], bool]
    ) -> None:
        super().__init__(grower.parent())
        self.project = project
        self.history = History(self, self._show)
        self.editing = Runner(self)
        self._grower = grower
        self._may_drop_edits = may_drop_edits
        self._pending_change: PendingChange | None = None
        self._revised: Callable[[Project], Project] | None = None
        self._next_edit: Callable[[], None] | None = None
        grower.busy_changed.connect(self._drop_pending_if_idle)
        self.editing.busy_changed.connect(self._start_next_edit)

    def begin(self, project: Project) -> None:
        self._pending_change = self._next_edit = self._revised = None
        self.editing.cancel()
        self.project = project
        self.history.restart(len(self.table.frame) if self.table else 1)
        self._show(project)

    @property
    def recipe(self) -> Recipe:
        """Return the latest asked for, which may be ahead of the project. It needs a `table`."""
        return (self._pending_change or self.unasked or self.project.grown).recipe

    @property
    def unasked(self) -> Unasked | None:
        """Return the open table, for as long as the user has not said what to predict."""
        source = self.project.source
        return source if isinstance(source, Unasked) else None

    @property
    def table(self) -> Table | None:
        """Return the rows that are open, even before there is a tree. A tree-only file has none."""
        return self.unasked.recipe.table if self.unasked else self.project.source.table

    @property
    def import_options(self) -> ImportOptions:
        if self._pending_change is not None and self._pending_change.options is not None:
            return self._pending_change.options
        return self.recipe.table.options

    @property
    def steps(self) -> tuple[Step, ...]:
        if self._pending_change is not None and self._pending_change.steps is not None:
            return self._pending_change.steps
        return self.project.source.steps

    @property
    def is_waiting(self) -> bool:
        return self._pending_change is not None

    @property
    def is_checking(self) -> bool:
        return self.project.source.is_unchecked and self._grower.job is not None

    # Growing

    def regrow(
        self,
        title: str,
        recipe: Recipe | None = None,
        options: ImportOptions | None = None,
        reloads: bool = False,
        steps: tuple[Step, ...] | None = None,
    ) -> None:
        recipe = recipe or self.recipe
        pending = self._pending_change
        if not (pending or self._may_replace_tree()):
            self._tell_controls()
            return
        pending_change = PendingChange(
            recipe,
            options or (pending.options if pending else None),
            reloads or bool(pending and pending.reloads),
            pending.steps if pending and steps is None else steps,
        )

        def show(project: Project) -> None:
            self._pending_change = None
            # The first answer is part of opening the file, and is no work that needs saving.
            is_first_answer = self.unasked and project.has_rows and self.history.isClean()
            self.history.record(title, self.project, project.marked_like(self.project))
            if is_first_answer:
                self.history.setClean()

        def work(job: Job, hand_over: Callable[[Project], None]) -> Project:
            return grow_showing_first(pending_change.with_table_read(job), job, hand_over)

        self._pending_change = pending_change
        self._grower.start_with_first_look(work, show, self.finish_checking)
        self._tell_controls()

    def change_settings(self, title: str, settings: Settings) -> None:
        if settings != self.recipe.settings:
            self.regrow(title, replace(self.recipe, settings=settings))

    def tick(self, title: str, ticks: dict[str, bool]) -> None:
        self.regrow(title, replace(self.recipe, ticks={**self.recipe.ticks, **ticks}))

    def set_role(self, title: str, name: str, role: Role | None) -> None:
        """See `Recipe.with_role`. `project.source.roles.of(name)` tells a column's role."""
        self.regrow(title, self.recipe.with_role(name, role))

    def draw(
        self,
        title: str,
        points: Sequence[DrawnPoint],
        drag: Drag | None = None,
        is_checked: bool = True,
    ) -> None:
        """Give a drawing these points. Its tree is so small that it is grown here and now."""
        if self.is_waiting or not self._may_replace_tree():
            return
        self.editing.cancel()
        try:
            self.history.record(
                title, self.project, redrawn(self.project, points, is_checked), drag
            )
        except CartStudioError as error:
            self._refuse(error)

    def check_again(self) -> None:
        """Finish a check that was cancelled."""
        recipe = self.project.grown.recipe
        grow = partial(grow_project, recipe)
        self._grower.start(grow, partial(self.finish_checking, self.project))

    def finish_checking(self, unchecked: Project, checked: Project) -> None:
        """Put the checked tree in place of the first look, keeping what the user did meanwhile."""
        revised = self._revised = cache(lambda project: project.once_checked(unchecked, checked))
        self.history.revise(revised)
        self._show(revised(self.project))
        self.checked.emit()

    def _up_to_date(self, project: Project) -> Project:
        """A gesture or a job may have started from a first look that has been checked since."""
        return self._revised(project) if project.source.is_unchecked and self._revised else project

    def stop_growing(self) -> None:
        self._grower.cancel()

    # Changing the tree that is there

    def resize(self, size_index: int, drag: Drag | None = None) -> None:
        project = self.project
        is_change = size_index != project.size_index or project.is_edited
        if is_change and not self.is_waiting and self._may_replace_tree():
            resized = Project.of(project.grown, size_index).marked_like(project)
            self.history.record(_("Change the tree's size"), project, resized, drag)
        else:
            self._tell_controls()

    def move_horizon(self, horizon: float, drag: Drag | None = None) -> None:
        """The tree holds its shares at round times, so only another time needs the rows."""
        title = _("Move the time")
        target = self.project.tree.schema.target
        if self.is_waiting or horizon == target.horizon:
            self._tell_controls()
        elif horizon in target.times:
            self.history.record(title, self.project, self.project.with_horizon(horizon), drag)
        elif self.project.has_rows:
            self._move_to_new_horizon(title, horizon)
        else:
            self.refused.emit(_("Without its rows, the tree knows only the slider's times."))

    def _move_to_new_horizon(self, title: str, horizon: float) -> None:
        start = self.project
        if start.source.is_unchecked and not start.is_edited:
            self.change_settings(title, replace(self.recipe.settings, horizon=horizon))
            return

        def show(moved: Project) -> None:
            if self.project is start:
                self.history.record(title, start, moved)

        self.editing.start(
            lambda _job: start.with_new_horizon(horizon).prepared(), show, self._refuse
        )

    def edit(
        self,
        title: str,
        node: Node,
        change: Callable[[Editor, int], Tree],
        drag: Drag | None = None,
    ) -> None:
        start = drag.start if drag else self.project
        if self.is_waiting:
            return
        if node.tree is not start.tree:
            self.refused.emit(_("The tree changed meanwhile, so that edit was not made."))
            return
        model = start.grown.model

        def work(job: Job) -> Project:
            editor = Editor(model, start.tree, start.assessment.leaf_of_row, job)
            return start.with_tree(change(editor, node.number)).prepared()

        def show(edited: Project) -> None:
            is_dragged_on = drag is not None and self.history.is_in(drag)
            if is_dragged_on or self.project is self._up_to_date(start):
                self.history.record(title, self.project, self._up_to_date(edited), drag)

        # While one edit runs, only the latest of those that follow is kept.
        self._next_edit = partial(self.editing.start, work, show, self._refuse)
        self._start_next_edit()

    def test_on(self, path: Path | None) -> None:
        """Score the tree on another file's rows, or stop doing so."""
        start = self.project

        def work(job: Job) -> Project:
            readings = start.grown.recipe.table.raw.readings
            test = read_like(path, readings, progress=job)[0] if path else None
            tested = start.with_test(test)
            if path and tested.grown.test_rows.evaluation_set is None:
                raise CartStudioError(
                    _(
                        "{file} cannot test a tree that was grown on these rows, so the score "
                        "stays as it was.",
                        file=path.name,
                    )
                )
            return tested.prepared()

        def show(tested: Project) -> None:
            title = _("Test on another file") if path else _("Stop testing on another file")
            if self._pending_change is not None:
                self.regrow(
                    title, replace(self._pending_change.recipe, test=tested.grown.recipe.test)
                )
            elif self.project is start:
                self.history.record(title, start, tested)
            else:  # The tree has changed meanwhile.
                self.test_on(path)

        self.editing.start(work, show, self._refuse)

    def look_for(self, name: str) -> None:
        """Show and rank by this class, or by none if it is empty."""
        start = self.project
        title = _("Look for another class")

        def show(changed: Project) -> None:
            if self._pending_change is not None:
                self.regrow(title, replace(self.recipe, looking_for=name))
            elif self.project is start:
                self.history.record(title, start, changed)
            else:  # The tree has changed meanwhile.
                self.look_for(name)

        self.editing.start(lambda _job: start.with_looking_for(name).prepared(), show, self._refuse)

    def aim_at(self, aim: Aim) -> None:
        """Say whether a treatment should raise the target or lower it. The tree stays."""
        start = self.project
        title = _("Change what is looked for")

        def show(changed: Project) -> None:
            if self._pending_change is not None:
                self.change_settings(title, replace(self.recipe.settings, aim=aim))
            elif self.project is not start:  # The tree has changed meanwhile.
                self.aim_at(aim)
            elif aim != start.tree.schema.target.aim:
                self.history.record(title, start, changed)

        if start.source.is_unchecked and not start.is_edited:
            self.change_settings(title, replace(self.recipe.settings, aim=aim))
        elif start.has_rows and start.tree.schema.target.aim:
            self.editing.start(lambda _job: start.with_aim(aim).prepared(), show, self._refuse)

    def set_cut_off(self, cut_off: CutOff | None, drag: Drag | None = None) -> None:
        """Set or remove the cut-off. All the changes of one drag are one step to undo."""
        title = _("Set the cut-off") if cut_off else _("Remove the cut-off")
        try:
            self._mark(title, self.project.with_cut_off(cut_off), drag)
        except CartStudioError as error:
            self._refuse(error)

    def flag_share(self, share: float, drag: Drag | None = None) -> None:
        """Move the cut-off to the end of the segment nearest to this share of the rows."""
        ends = [0.0, *self.project.segments.rows_so_far.tolist()]
        end = min(ends, key=lambda each: abs(each - share))
        old = self.project.cut_off
        place = old.placed if old else CutOff
        self.set_cut_off(place("share", end) if end else None, drag)

    def name_segment(self, key: str, name: str) -> None:
        self._mark(_("Name a segment"), self.project.with_segment_name(key, name))

    def call_rows(self, noun: RowNoun | None) -> None:
        """Set what a row is called. With None, the noun comes from the identifier's heading."""
        self._mark(_("Change what a row is called"), self.project.with_row_noun(noun))

    def _mark(self, title: str, marked: Project, drag: Drag | None = None) -> None:
        if marked is not self.project:
            self.history.record(title, self.project, marked, drag)

    def undo(self) -> None:
        """A change that is still being worked out is the first to be undone."""
        if self._pending_change is not None:
            self.stop_growing()
        elif self.editing.job is not None:
            self._next_edit = None
            self.editing.cancel()
        else:
            self.history.undo()

    def redo(self) -> None:
        if self._pending_change is not None:
            self.stop_growing()
        self.history.redo()

    def _may_replace_tree(self) -> bool:
        return not self.project.is_edited or self._may_drop_edits()

    def _show(self, project: Project) -> None:
        self.project = project
        self.changed.emit()
        self._tell_controls()

    def _tell_controls(self) -> None:
        self.pending_changed.emit()
        if self.project.has_rows:
            self.recipe_changed.emit(self.recipe)

    def _refuse(self, error: CartStudioError) -> None:
        self.refused.emit(str(error))

    def _drop_pending_if_idle(self) -> None:
        if self._grower.job is None:
            self._pending_change = None
            self._tell_controls()

    def _start_next_edit(self) -> None:
        if self.editing.job is None and (start := self._next_edit):
            self._next_edit = None
            start()
