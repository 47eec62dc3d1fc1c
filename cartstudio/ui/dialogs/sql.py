"""The tree as SQL, with a preview."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.project.state import Project
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, named
from cartstudio.ui.widgets.layouts import resize_to_fit, stack
from cartstudio.wording.catalogue import _

_PREVIEW = 20_000  # This is in characters.


def usual_sql_options() -> ExportOptions:
    """The database is the one that was chosen last."""
    dialect = str(preferences().value("dialect", ""))
    return ExportOptions(dialect=dialect) if dialect in DIALECTS else ExportOptions()


class SqlDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, _("Share as SQL"))
        self._project = project
        self.dialect = Choice(_("Database"), [(name, key) for key, name in DIALECTS.items()])
        self.dialect.choose(usual_sql_options().dialect)
        self.table = named(QLineEdit(ExportOptions().table), _("Table to classify"))
        self.text = named(
            QPlainTextEdit(readOnly=True, placeholderText=_("Writing the SQL…")), _("The SQL")
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        fields = form({_("Database"): self.dialect, _("Table to classify"): self.table})
        self.hold(stack(fields, self.text, gap=10), {"copy": _("Copy"), "save": _("Save…")})
        resize_to_fit(self, 760, 540)
        self.dialect.activated.connect(self._preview)
        self.table.textEdited.connect(self._preview)
        self._preview()

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(dialect=self.dialect.chosen, table=self.table.text())

    def accept(self) -> None:
        preferences().setValue("dialect", self.dialect.chosen)
        super().accept()

    def _preview(self) -> None:
        options = self.options

        def work(job: Job) -> str:
            from cartstudio.export.code.sql import sql_text

            return sql_text(self._project, options, job)

        self._runner.start(work, self._show)

    def _show(self, sql: str) -> None:
        self.text.setPlainText(sql[:_PREVIEW] + ("\n…" if len(sql) > _PREVIEW else ""))
        self.complain()
