"""The Prepare menu: adding, changing and removing steps."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Filter, NewColumn, Recode, Rename, Step
from cartstudio.data.table import Table
from cartstudio.tree.explain.node_filter import filter_to
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.commands.menus import add_groups, command
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs.filter_rows import FilterDialog
from cartstudio.ui.dialogs.new_column import NewColumnDialog
from cartstudio.ui.dialogs.recode import RecodeDialog
from cartstudio.ui.dialogs.step import RenameDialog, StepDialog
from cartstudio.ui.state.view_state import ViewState
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import ROW_WORDS

_DIALOGS: dict[type, Callable[[QWidget, Table, Any], StepDialog]] = {
    Filter: FilterDialog,
    NewColumn: NewColumnDialog,
    Recode: RecodeDialog,
    Rename: RenameDialog,
}


class PrepareCommands(QObject):
    def __init__(
        self, parent: QWidget, shell: Shell, state: ViewState, import_options: QAction
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._state = state
        self._document = state.document
        self._runner = Runner(self)
        self._runner.failed.connect(shell.problem.tell)
        self.adding = [
            command(self, _("&Filter rows…"), partial(self.add, Filter)),
            command(self, _("&New column…"), partial(self.add, NewColumn)),
            command(self, _("Change &values…"), partial(self.add, Recode)),
            command(self, _("&Rename a column…"), partial(self.add, Rename)),
        ]
        self.only_box = command(self, _("&Only this box's rows…"), self._keep_box)
        nouns = QMenu(_("&Call the rows"), shell.menus.prepare)
        nouns.aboutToShow.connect(self._mark_noun)
        self._nouns = {
            noun: command(self, words.heading, partial(self._document.call_rows, noun))
            for noun, words in ROW_WORDS.items()
        }
        one_noun = QActionGroup(self)
        for action in self._nouns.values():
            action.setCheckable(True)
            nouns.addAction(one_noun.addAction(action))
        others = [nouns.menuAction(), import_options]
        add_groups(shell.menus.prepare, [*self.adding, self.only_box], others)
        state.changed.connect(self._refresh)
        self._document.pending_changed.connect(self._refresh)

    def add(self, kind: type, start: Step | None = None) -> None:
        self._ask(len(self._document.steps), kind, start)

    def change(self, at: int) -> None:
        for step in self._document.steps[at : at + 1]:
            self._ask(at, type(step), step)

    def remove(self, at: int) -> None:
        steps = self._document.steps
        self._document.regrow(_("Remove a step"), steps=(*steps[:at], *steps[at + 1 :]))

    def _ask(self, at: int, kind: type, start: Step | None) -> None:
        steps = self._document.steps
        table = self._document.recipe.table

        def ask(before: Table) -> None:
            if steps != self._document.steps or table.raw is not self._document.recipe.table.raw:
                return  # Other work was opened, or undone, meanwhile.
            dialog = _DIALOGS[kind](self._parent, before, start)
            if dialog.ask() and (step := dialog.step(),) != steps[at : at + 1]:
                self._document.regrow(
                    dialog.windowTitle(), steps=(*steps[:at], step, *steps[at + 1 :])
                )

        if steps[:at] == table.steps:
            ask(table)
        else:
            self._runner.start(partial(prepare, table, steps[:at]), ask)

    def _keep_box(self) -> None:
        project = self._state.project
        frame = project.grown.recipe.table.frame
        used = (project.tree.schema.columns[at].name for at in project.tree.used_columns)
        has_blanks = {name for name in used if frame[name].hasnans}
        self.add(Filter, filter_to(project.tree, self._state.view.selected or 0, has_blanks))

    def _mark_noun(self) -> None:
        self._nouns[self._document.project.row_noun].setChecked(True)

    def _refresh(self) -> None:
        for action in self.adding:
            action.setEnabled(self._document.table is not None)
        is_ready = self._document.project.has_rows and not self._document.is_waiting
        self.only_box.setEnabled(is_ready and bool(self._state.view.selected))
