"""Does it still hold: choose a newer file, match its columns if need be, see the verdict."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.errors import CartStudioError
from cartstudio.export.rows.checking import figures_of_check
from cartstudio.export.rows.writing import write_rows
from cartstudio.project.checking import Checked, check_file
from cartstudio.project.classifying import MissingColumns
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.classify import MatchDialog
from cartstudio.ui.dialogs.drift import DriftDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.status import ProblemBar

_FORMATS = {"Excel workbook": ".xlsx", "CSV": ".csv"}


class CheckCommand(QObject):
    def __init__(
        self, parent: QWidget, document: Document, output: Output, problem: ProblemBar
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._document = document
        self._output = output
        self._problem = problem

    def begin(self) -> None:
        if path := prompts.file_to_open(self._parent, "Check the tree on a newer file"):
            self._check(path, {})

    def _check(self, path: Path, renames: Mapping[str, str]) -> None:
        project = self._document.project

        def refused(error: CartStudioError) -> None:
            if not isinstance(error, MissingColumns):
                self._problem.tell(str(error))
                return
            dialog = MatchDialog(self._parent, path.name, error.missing, error.present)
            dialog.buttons["ok"].setText("Check")
            if dialog.ask():
                self._check(path, {**renames, **dialog.renames})

        def show(checked: Checked) -> None:
            can_test = project.has_rows and checked.drift.outcomes is not None and not renames
            dialog = DriftDialog(self._parent, path.name, project, checked, can_test)
            if not dialog.ask():
                return
            if dialog.action == "test":
                self._document.test_on(path)
            else:
                self._save(path, checked)

        def work(job: Job) -> Checked:
            return check_file(project, path, renames=renames, progress=job)

        self._output.write("", work, show, refused)

    def _save(self, source: Path, checked: Checked) -> None:
        def refused(error: CartStudioError) -> None:
            self._problem.tell(str(error), "Save elsewhere…", partial(self._save, source, checked))

        name = f"{source.stem} checked"
        if path := prompts.file_to_write(self._parent, "Save the figures", name, _FORMATS):
            self._output.write(
                f"Saved {path.name}",
                lambda job: write_rows(figures_of_check(checked.drift), path, checked.inputs, job),
                refused=refused,
            )
