"""The Export menu, printing, and classifying a file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.diagram.text import one_line
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions, Subject
from cartstudio.export.pictures.writing import (
    image_for,
    pictures_of,
    print_pictures,
    settled,
    stacked,
    svg_for,
)
from cartstudio.export.rows.classifying import rows_with_answers
from cartstudio.export.rows.inert import clipboard_text
from cartstudio.export.rows.writing import write_rows
from cartstudio.export.rules import rules_text
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.check_command import CheckCommand
from cartstudio.ui.commands.classify_command import ROW_FORMATS, ClassifyCommand
from cartstudio.ui.commands.menus import Keys, add_groups, command
from cartstudio.ui.commands.output import Output
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.export import ExportDialog
from cartstudio.ui.dialogs.sql import SqlDialog
from cartstudio.ui.state.view_state import ViewState
from cartstudio.wording.catalogue import _
from cartstudio.wording.finding import headline
from cartstudio.wording.segments import (
    segment_cells,
    segment_frame,
    segment_headings,
)
from cartstudio.wording.steps import filter_text, filter_title

_MOST_LEAVES_WHOLE = 60  # of a larger tree, Copy and Print take what is unfolded


def suggested_name(project: Project) -> str:
    return Path(project.source.name).stem or "tree"


class ExportCommands(QObject):
    def __init__(self, parent: QWidget, shell: Shell, state: ViewState) -> None:
        super().__init__(parent)
        self._parent = parent
        self._state = state
        self.output = Output(shell)
        classifier = ClassifyCommand(parent, state, self.output, shell.problem)
        self.classify = command(self, "&Classify a file…", classifier.begin, "Ctrl+K", "tag")
        self.call_list = command(self, "A call l&ist…", partial(classifier.begin, True))
        self.segments = command(self, "The se&gments…", self._export_segments)
        checker = CheckCommand(parent, state.document, self.output, shell.problem)
        self.check = command(self, "Check on a &newer file…", checker.begin)
        self.print = command(self, "&Print…", self._print_as_shown, Keys.Print, "printer")
        self.copy_rules = command(
            self, "Copy the r&ules", partial(self._copy_text, "rules", rules_text)
        )
        self.rows = command(self, "Ro&ws of the selected node…", self.export_rows)
        self.menu = QMenu("&Export", parent)
        tree = partial(self._open_dialog, "tree")
        plot = partial(self._open_dialog, "plot")
        report = partial(self._open_dialog, "report")
        deck = partial(self._open_dialog, "deck")
        figure = partial(self._open_dialog, "figure")
        self.copy_tree = command(self, _("&Copy the tree"), self._copy_tree, "Ctrl+Shift+C", "copy")
        self.save_tree = command(self, _("Save the tree as a picture…"), self._save_tree)
        workbook = partial(self._save, "rules", {"Excel workbook": ".xlsx"})
        add_groups(
            self.menu,
            [
                command(
                    self, "The &tree, as a picture or slides…", tree, "Ctrl+E", "presentation-chart"
                ),
                command(self, "The &plot…", plot),
                command(self, "A &deck of slides…", deck, "Ctrl+Shift+E"),
                command(self, "A &report…", report, picture="article"),
                command(self, "A &figure for a journal…", figure),
            ],
            [
                self.copy_tree,
                command(self, "Copy the p&lot", partial(self._copy_as_shown, "plot")),
                self.copy_rules,
            ],
            [
                command(self, "Rules as te&xt…", partial(self._save, "rules", {"Text": ".txt"})),
                command(self, "&Excel workbook with rules and a live formula…", workbook),
                command(self, "&SQL…", self._export_sql, picture="database"),
                self.segments,
                self.call_list,
                self.rows,
            ],
        )

    def export_rows(self) -> None:
        view = self._state.settled_view()
        project = self._state.project
        picked = self._state.picked
        node = view.selected or 0
        if path := prompts.file_to_write(
            self._parent, "Export rows", f"{suggested_name(project)} rows", ROW_FORMATS
        ):

            def write(job: Job) -> None:
                rows = (
                    picked.rows
                    if picked and not picked.in_test_file
                    else project.assessment.rows_at(node)
                )
                write_rows(rows_with_answers(project, rows, job), path, project.source.inputs, job)

            self.output.write(f"Saved {path.name}", write)

    def copy_segments(self) -> None:
        def text(project: Project, job: Job) -> str:
            segments = project.segments
            lines = [list(segment_headings(segments))]
            for at in range(len(segments)):
                job.report("Copying the segments", at / len(segments))
                lines.append(list(map(one_line, segment_cells(segments, at))))
            if project.source.stated_filter:
                lines.append([one_line(filter_title(project.source.stated_filter))])
            return clipboard_text(lines)

        self._copy_text("segments", text)

    def _export_segments(self) -> None:
        project = self._snapshot()[0]
        if path := prompts.file_to_write(
            self._parent, "Export the segments", f"{suggested_name(project)} segments", ROW_FORMATS
        ):

            def write(job: Job) -> None:
                frame = segment_frame(project.segments)
                if project.assessment.flagging:
                    frame["flagged"] = (frame.index < project.assessment.flagging.count).astype(int)
                if project.source.stated_filter:
                    frame["filter"] = filter_text(project.source.stated_filter)
                write_rows(frame, path, project.source.inputs, job)

            self.output.write(f"Saved {path.name}", write)

    def _snapshot(self) -> tuple[Project, View]:
        view = self._state.settled_view()
        return self._state.project, replace(view, folded=self._state.folds)

    def _as_shown(self, subject: Subject) -> ExportOptions:
        is_huge = self._state.project.tree.leaf_count > _MOST_LEAVES_WHOLE
        return ExportOptions(subject, "unfolded" if is_huge else "whole", with_path=True)

    def _open_dialog(self, subject: Subject) -> None:
        dialog = ExportDialog(self._parent, *self._snapshot(), subject)
        if dialog.ask():
            if dialog.action == "save":
                self._save(dialog.options.subject, dialog.format, dialog.options)
            else:
                (self._copy if dialog.action == "copy" else self._print)(dialog.options)

    def _export_sql(self) -> None:
        from cartstudio.export.code.sql import sql_text

        dialog = SqlDialog(self._parent, self._snapshot()[0])
        if dialog.ask():
            options = dialog.options
            if dialog.action == "save":
                self._save("tree", {"SQL": ".sql"}, options)
            else:
                self._copy_text("SQL", lambda project, job: sql_text(project, options, job))

    def _save(
        self, what: str, formats: Mapping[str, str], options: ExportOptions | None = None
    ) -> None:
        project, view = self._snapshot()
        if path := prompts.file_to_write(
            self._parent, "Export", f"{suggested_name(project)} {what}", formats
        ):
            chosen = options or ExportOptions()
            self.output.write(
                f"Saved {path.name}", lambda job: export(project, view, path, chosen, job)
            )

    def _copy_text(self, what: str, make: Callable[[Project, Job], str]) -> None:
        work = partial(make, self._snapshot()[0])
        self.output.write(f"Copied the {what}", work, QGuiApplication.clipboard().setText)

    def _as_on_screen(self) -> ExportOptions:
        """The Tree page's own headline, boxes, folds and lit path."""
        self._state.settled_view()
        title = headline(self._state.project)
        return ExportOptions(scope="unfolded", with_path=True, title=title, style=self._state.style)

    def _copy_tree(self) -> None:
        self._copy(settled(self._as_on_screen(), ".png"))

    def _save_tree(self) -> None:
        formats = {
            _("Picture"): ".png",
            _("PowerPoint slide"): ".pptx",
            _("Scalable picture"): ".svg",
            _("PDF"): ".pdf",
        }
        self._save("tree", formats, replace(self._as_on_screen(), page="natural"))

    def _copy_as_shown(self, subject: Subject) -> None:
        self._copy(settled(self._as_shown(subject), ".png"))

    def _copy(self, options: ExportOptions) -> None:
        project, view = self._snapshot()

        def draw(job: Job) -> tuple[QImage, str]:
            picture = stacked(pictures_of(project, view, options, job))
            return image_for(picture, options), svg_for(picture, options)

        def put(drawn: tuple[QImage, str]) -> None:
            data = QMimeData()
            data.setImageData(drawn[0])
            data.setData("image/svg+xml", drawn[1].encode())
            QGuiApplication.clipboard().setMimeData(data)

        self.output.write(f"Copied the {options.subject}", draw, put)

    def _print_as_shown(self) -> None:
        self._print(settled(self._as_shown("tree"), ".pdf"))

    def _print(self, options: ExportOptions) -> None:
        project, view = self._snapshot()
        if (printer := prompts.printer(self._parent)) is not None:
            self.output.write(
                "Sent to the printer",
                lambda job: print_pictures(project, view, printer, options, job),
            )
