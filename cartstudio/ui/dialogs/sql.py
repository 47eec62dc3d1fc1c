"""The tree as SQL, with a preview."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.project.state import Project
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, named
from cartstudio.ui.widgets.layouts import resize_to_fit, stack

_PREVIEW = 20_000  # characters


class SqlDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, "Export as SQL")
        self._project = project
        self.dialect = Choice("Database", [(name, key) for key, name in DIALECTS.items()])
        self.table = named(QLineEdit(ExportOptions().table), "Table to classify")
        self.text = named(
            QPlainTextEdit(readOnly=True, placeholderText="Writing the SQL…"), "The SQL"
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        fields = form({"Database": self.dialect, "Table to classify": self.table})
        self.hold(stack(fields, self.text, gap=10), {"copy": "Copy", "save": "Save…"})
        resize_to_fit(self, 760, 540)
        self.dialect.activated.connect(self._preview)
        self.table.textEdited.connect(self._preview)
        self._preview()

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(dialect=self.dialect.chosen, table=self.table.text())

    def _preview(self) -> None:
        options = self.options

        def work(job: Job) -> str:
            from cartstudio.export.code.sql import sql_text

            return sql_text(self._project, options, job)

        self._runner.start(work, self._show)

    def _show(self, sql: str) -> None:
        self.text.setPlainText(sql[:_PREVIEW] + ("\n…" if len(sql) > _PREVIEW else ""))
        self.complain()
