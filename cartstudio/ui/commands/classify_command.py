"""Classify a file: choose it, match its columns if need be, see the result, save it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.call_list import CallList, check_call_list
from cartstudio.export.rows.classifying import Classified, classify_file
from cartstudio.export.rows.writing import TooManyRows, write_rows
from cartstudio.project.classifying import MissingColumns
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.classify import MatchDialog, ResultDialog
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.status import ProblemBar

ROW_FORMATS = {"Excel workbook": ".xlsx", "CSV": ".csv", "Parquet": ".parquet"}


class ClassifyCommand(QObject):
    def __init__(
        self, parent: QWidget, state: ViewState, output: Output, problem: ProblemBar
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._document = state.document
        self._output = output
        self._problem = problem

    def begin(self, as_call_list: bool = False) -> None:
        try:
            if as_call_list:
                check_call_list(self._document.project, "")
        except CartStudioError as error:
            self._problem.tell(str(error))
            return
        title = "Make a call list from a file" if as_call_list else "Classify a file"
        if path := prompts.file_to_open(self._parent, title):
            self._classify(path, {}, None, as_call_list)

    def _classify(
        self,
        path: Path,
        renames: Mapping[str, str],
        options: ImportOptions | None,
        as_call_list: bool,
    ) -> None:
        project = self._document.project

        def refused(error: CartStudioError) -> None:
            if not isinstance(error, MissingColumns):
                self._problem.tell(str(error))
                return
            dialog = MatchDialog(self._parent, path.name, error.missing, error.present)
            if dialog.ask():
                self._classify(path, {**renames, **dialog.renames}, options, as_call_list)

        def show(result: Classified) -> None:
            dialog = ResultDialog(self._parent, path.name, project, result, as_call_list)
            if not dialog.ask():
                return
            if dialog.remedy is not None:
                self._classify(path, renames, dialog.remedy, as_call_list)
            else:
                self._save(path, dialog.call_list, ROW_FORMATS)

        def work(job: Job) -> Classified:
            return classify_file(project, path, renames=renames, options=options, progress=job)

        self._output.write("", work, show, refused)

    def _save(self, source: Path, result: CallList, formats: Mapping[str, str]) -> None:
        def refused(error: CartStudioError) -> None:
            if not isinstance(error, TooManyRows):
                self._problem.tell(
                    str(error), "Save elsewhere…", partial(self._save, source, result, formats)
                )
            elif prompts.ask(self._parent, str(error), "Save as CSV"):
                self._save(source, result, {"CSV": ".csv"})

        name = f"{source.stem} {'classified' if result.rows is None else 'call list'}"
        if path := prompts.file_to_write(self._parent, "Save the classified rows", name, formats):

            def write(job: Job) -> None:
                write_rows(result.frame, path, result.classified.inputs, job, result.summary)

            self._output.write(f"Saved {path.name}", write, refused=refused)
