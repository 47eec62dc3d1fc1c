"""Saving, copying and printing what the pages offer, and the File menu's ways to them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.text import one_line
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import export, save_card
from cartstudio.export.options import ExportOptions, Subject
from cartstudio.export.pictures.movement import write_movement_slide
from cartstudio.export.pictures.writing import (
    image_for,
    pictures_of,
    print_pictures,
    settled,
    stacked,
    svg_for,
)
from cartstudio.export.record_card import SentCard
from cartstudio.export.rows.call_list import check_call_list
from cartstudio.export.rows.classifying import rows_with_answers
from cartstudio.export.rows.inert import clipboard_text
from cartstudio.export.rows.writing import TooManyRows, write_rows
from cartstudio.export.rules import rules_text
from cartstudio.project.checking import Checked
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.menus import Keys, command
from cartstudio.ui.commands.output import Output
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.export import ExportDialog, formats_of, usual_options
from cartstudio.ui.dialogs.sql import SqlDialog, usual_sql_options
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.wording.catalogue import _
from cartstudio.wording.finding import headline
from cartstudio.wording.own_words import table_title
from cartstudio.wording.segments import (
    segment_cells,
    segment_frame,
    segment_headings,
)
from cartstudio.wording.steps import filter_text, filter_title


def suggested_name(project: Project) -> str:
    return Path(table_title(project.source.name)).stem or "tree"


class ExportCommands(QObject):
    # The Score page answers these. It is open by the time that either is sent.
    file_wanted = Signal()
    call_list_wanted = Signal()

    def __init__(self, parent: QWidget, shell: Shell, state: ViewState) -> None:
        super().__init__(parent)
        self._parent = parent
        self._state = state
        self._problem = shell.problem
        self.output = Output(shell)
        self.score = command(self, _("S&core a file…"), self._score_a_file, "Ctrl+K", "tag")
        self.call_list = command(self, _("Make a call list…"), self._make_call_list)
        self.segments = command(self, _("Save the segments…"), self._export_segments)
        self.copy_tree = command(self, _("Cop&y the tree"), self._copy_tree, "Ctrl+Shift+C", "copy")
        self.save_tree = command(self, _("Save the tree as a picture…"), self._save_tree)
        slides = partial(self.choose_options, "deck")
        picture = partial(self.choose_options, "tree")
        self.sharing = [
            command(self, _("Share as sli&des…"), slides, "Ctrl+Shift+E", "presentation-chart"),
            command(self, _("Share as a pict&ure…"), picture, "Ctrl+E"),
            self.copy_tree,
            command(self, _("&Print…"), self.print_tree, Keys.Print, "printer"),
        ]

    def save_rows(
        self,
        title: str,
        name: str,
        write: Callable[[Path, Job], object],
        formats: Mapping[str, str] | None = None,
    ) -> None:
        """Ask where to save some rows. If they cannot go there, another way is offered."""
        csv = {_("CSV"): ".csv"}
        # Not translated: Parquet is a format's name.
        offered = formats or {_("Excel workbook"): ".xlsx", **csv, "Parquet": ".parquet"}
        again = partial(self.save_rows, title, name, write)

        def refused(error: CartStudioError) -> None:
            if not isinstance(error, TooManyRows):
                self._problem.tell(str(error), _("Save elsewhere…"), partial(again, formats))
            elif prompts.ask(self._parent, str(error), _("Save as CSV")):
                again(csv)

        if path := prompts.file_to_write(self._parent, title, name, offered):
            news = _("Saved {file}", file=path.name)
            self.output.write(news, partial(write, path), refused=refused)

    def export_rows(self) -> None:
        node = self._state.settled_view().selected or 0
        project = self._state.project
        picked = self._state.picked

        def write(path: Path, job: Job) -> None:
            rows = (
                picked.rows
                if picked and not picked.in_test_file
                else project.assessment.rows_at(node)
            )
            write_rows(rows_with_answers(project, rows, job), path, project.source.inputs, job)

        self.save_rows(_("Save the rows"), _("{file} rows", file=suggested_name(project)), write)

    def copy_segments(self) -> None:
        def text(project: Project, job: Job) -> str:
            segments = project.segments
            lines = [list(segment_headings(segments))]
            for at in range(len(segments)):
                job.report(_("Copying the segments"), at / len(segments))
                lines.append(list(map(one_line, segment_cells(segments, at))))
            if project.source.stated_filter:
                lines.append([one_line(filter_title(project.source.stated_filter))])
            return clipboard_text(lines)

        self._copy_text(_("Copied the segments"), text)

    def snapshot(self) -> tuple[Project, View]:
        """Return the work as an export takes it, with the folds that the Tree page shows."""
        view = self._state.settled_view()
        return self._state.project, replace(view, folded=self._state.folds)

    def usual(self, subject: Subject) -> ExportOptions:
        return usual_options(*self.snapshot(), subject, self._state.fails_on)

    def save_usual(self, subject: Subject) -> None:
        self._save_picture(formats_of(subject), self.usual(subject))

    def copy_usual(self, subject: Subject) -> None:
        self._copy(settled(self.usual(subject), ".png"))

    def choose_options(self, subject: Subject) -> None:
        dialog = ExportDialog(self._parent, *self.snapshot(), subject, self._state.fails_on)
        if dialog.ask():
            if dialog.action == "save":
                self._save_picture(dialog.format, dialog.options)
            else:
                (self._copy if dialog.action == "copy" else self._print)(dialog.options)

    def save_sql(self, options: ExportOptions | None = None) -> None:
        self._save(self._file_names()["tree"], {_("SQL"): ".sql"}, options or usual_sql_options())

    def copy_sql(self, options: ExportOptions | None = None) -> None:
        chosen = options or usual_sql_options()

        def text(project: Project, job: Job) -> str:
            from cartstudio.export.code.sql import sql_text

            return sql_text(project, chosen, job)

        self._copy_text(_("Copied the SQL"), text)

    def choose_sql_options(self) -> None:
        dialog = SqlDialog(self._parent, self.snapshot()[0])
        if dialog.ask():
            (self.save_sql if dialog.action == "save" else self.copy_sql)(dialog.options)

    def save_web_page(self) -> None:
        self._save_picture({_("Web page"): ".html"}, ExportOptions("page"))

    def copy_card(self) -> None:
        """Copy the card of the traced record as a picture."""
        if make := self._card_maker():
            put = QGuiApplication.clipboard().setImage
            self.output.write(_("Copied the card"), lambda _job: image_for(make().picture()), put)

    def save_card(self) -> None:
        """Save the card of the traced record as a web page."""
        project = self._state.project
        name = self._state.record_title or _("{file} record", file=suggested_name(project))
        formats = {_("Web page"): ".html"}
        if (make := self._card_maker()) and (
            path := prompts.file_to_write(self._parent, _("Save the card"), name, formats)
        ):
            news = _("Saved {file}", file=path.name)
            self.output.write(news, lambda _job: save_card(make(), path, project))

    def save_movement_slide(self, project: Project, checked: Checked) -> None:
        template = usual_options(project, View(), "deck").template
        name = _("{file} changes", file=Path(checked.filtered.table.name).stem)
        formats = {"PowerPoint": ".pptx"}  # Not translated: it is a product's name.
        if path := prompts.file_to_write(self._parent, _("Save"), name, formats):
            write = partial(write_movement_slide, project, checked, path, template)
            self.output.write(_("Saved {file}", file=path.name), write)

    def save_workbook(self) -> None:
        self._save(self._file_names()["rules"], {_("Excel workbook"): ".xlsx"}, ExportOptions())

    def save_rules(self) -> None:
        self._save(self._file_names()["rules"], {_("Text"): ".txt"}, ExportOptions())

    def copy_rules(self) -> None:
        self._copy_text(_("Copied the rules"), rules_text)

    def print_tree(self) -> None:
        self._print(settled(self.usual("tree"), ".pdf"))

    def _card_maker(self) -> Callable[[], SentCard] | None:
        """What makes the card of the record as it is now, on a worker."""
        state = self._state
        if (trace := state.trace) is None:
            return None
        title = state.record_title
        return partial(SentCard.of, state.project, state.view, trace, title, state.changes)

    def _score_a_file(self) -> None:
        self._state.settled_view()
        self._state.open_page(PageName.SCORE)
        self.file_wanted.emit()

    def _make_call_list(self) -> None:
        try:
            check_call_list(self._state.project, "")
        except CartStudioError as error:
            self._problem.tell(str(error))
            return
        self._state.open_page(PageName.SCORE)
        self.call_list_wanted.emit()

    def _export_segments(self) -> None:
        project = self.snapshot()[0]

        def write(path: Path, job: Job) -> None:
            frame = segment_frame(project.segments)
            if project.assessment.flagging:
                frame["flagged"] = (frame.index < project.assessment.flagging.count).astype(int)
            if project.source.stated_filter:
                frame["filter"] = filter_text(project.source.stated_filter)
            write_rows(frame, path, project.source.inputs, job)

        name = _("{file} segments", file=suggested_name(project))
        self.save_rows(_("Save the segments"), name, write)

    def _file_names(self) -> dict[str, str]:
        file = suggested_name(self._state.project)
        return {
            "tree": _("{file} tree", file=file),
            "plot": _("{file} plot", file=file),
            "deck": _("{file} slides", file=file),
            "report": _("{file} report", file=file),
            "figure": _("{file} figure", file=file),
            "page": _("{file} web page", file=file),
            "rules": _("{file} rules", file=file),
        }

    def _save_picture(self, formats: Mapping[str, str], options: ExportOptions) -> None:
        self._save(self._file_names()[options.subject], formats, options)

    def _save(self, name: str, formats: Mapping[str, str], options: ExportOptions) -> None:
        project, view = self.snapshot()
        if path := prompts.file_to_write(self._parent, _("Save"), name, formats):
            news = _("Saved {file}", file=path.name)
            self.output.write(news, partial(export, project, view, path, options))

    def _copy_text(self, news: str, make: Callable[[Project, Job], str]) -> None:
        work = partial(make, self.snapshot()[0])
        self.output.write(news, work, QGuiApplication.clipboard().setText)

    def _as_on_screen(self) -> ExportOptions:
        """Return the Tree page's own headline, boxes, folds and lit path."""
        self._state.settled_view()
        title = headline(self._state.project)
        return ExportOptions(scope="unfolded", with_path=True, title=title, style=self._state.style)

    def _copy_tree(self) -> None:
        self._copy(settled(self._as_on_screen(), ".png"))

    def _save_tree(self) -> None:
        self._save_picture(formats_of("tree"), replace(self._as_on_screen(), page="natural"))

    def _copy(self, options: ExportOptions) -> None:
        project, view = self.snapshot()

        def draw(job: Job) -> tuple[QImage, str]:
            picture = stacked(pictures_of(project, view, options, job))
            return image_for(picture, options), svg_for(picture, options)

        def put(drawn: tuple[QImage, str]) -> None:
            data = QMimeData()
            data.setImageData(drawn[0])
            data.setData("image/svg+xml", drawn[1].encode())
            QGuiApplication.clipboard().setMimeData(data)

        news = _("Copied the plot") if options.subject == "plot" else _("Copied the tree")
        self.output.write(news, draw, put)

    def _print(self, options: ExportOptions) -> None:
        project, view = self.snapshot()
        if (printer := prompts.printer(self._parent)) is not None:
            self.output.write(
                _("Sent to the printer"),
                lambda job: print_pictures(project, view, printer, options, job),
            )
