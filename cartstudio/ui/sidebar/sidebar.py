"""The left of the window: the columns, the growing options and the check-up."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QToolButton, QWidget

from cartstudio import words
from cartstudio.project.state import Project
from cartstudio.ui.base.style import icon
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.sidebar.checkup import CheckUp
from cartstudio.ui.sidebar.columns import ColumnList
from cartstudio.ui.sidebar.options import GrowingOptions
from cartstudio.ui.sidebar.steps import StepList
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Line, button, label, named, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, framed, row, stack
from cartstudio.wording.steps import filter_title

_WIDTH = 190
_FEW_COLUMNS = 10
_HEADINGS = 166  # the height of all that is not the list or a section's content


class Section(QWidget):
    """A heading that folds its content away. The content is made when it is first shown."""

    def __init__(
        self, title: str, make: Callable[[], Scroller], opened: Callable[["Section"], None]
    ) -> None:
        super().__init__()
        self._make = make
        self._opened = opened
        self.content: Scroller | None = None
        self.heading = button(f" {title}", lambda: self.set_open(not self.is_open), "fold")
        self.heading.setAccessibleName(title)
        self.note = label(role="small")
        self._stack = stack(row(self.heading, STRETCH, self.note, margins=(6, 0, 10, 0)), gap=2)
        self.setLayout(self._stack)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        if is_open and self.content is None:
            self.content = self._make()
            self._stack.addWidget(self.content)
        if self.content is not None:
            self.content.setVisible(is_open)
        self.heading.setIcon(icon("caret-down" if is_open else "caret-right"))
        if is_open:
            self.mark_unread(False)
            self._opened(self)

    def mark_unread(self, is_unread: bool) -> None:
        self.note.setProperty("role", "unread" if is_unread else "small")
        self.note.setStyleSheet("")  # which has Qt read the role again


class Sidebar(QFrame):
    def __init__(
        self, document: Document, import_options: Callable[[], None], preparing: PrepareCommands
    ) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setMinimumSize(_WIDTH, 290)
        self._document = document
        self._told: set[str] = set()
        self.source = Line(role="muted")
        self.columns = ColumnList(document, preparing)
        self.search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.search.setClearButtonEnabled(True)
        for clear in self.search.findChildren(QToolButton):
            clear.setAccessibleName("Show every column")
            clear.setProperty("role", "inset")
        self.search.textChanged.connect(self.columns.search)
        self.no_match = label("No column has that name.", "small", wraps=True)
        self.no_match.hide()
        self.search.textChanged.connect(self._say_if_no_match)
        self.notes = CheckUp(document, import_options)
        self.filter = label(role="note", wraps=True)
        self.filter.setContentsMargins(12, 0, 10, 4)
        self.steps = Section("Steps", lambda: StepList(document, preparing), self._close_others)
        self._listed: tuple[object, ...] = ()
        self.options = Section(
            "Growing options", lambda: GrowingOptions(document), self._close_others
        )
        self.checkup = Section("Check-up", lambda: self.notes, self._close_others)
        self.no_rows = label(
            "This tree was saved without its rows. It can be read, traced, exported and used to "
            "classify a file.",
            "muted",
            wraps=True,
        )
        self.no_rows.setContentsMargins(12, 0, 12, 0)
        rows = row(label("Rows", "strong"), Grow(self.source), margins=(12, 0, 10, 4))
        heading = row(label("Columns", "strong"), STRETCH, margins=(12, 0, 10, 0))
        search = stack(self.search, self.no_match, margins=(8, 0, 8, 0))
        self._listing = framed(stack(heading, search, Grow(self.columns), gap=5))
        self._sections = framed(
            stack(self.steps, self.options, self.checkup, margins=(0, 5, 0, 5), gap=3), "sections"
        )
        parts = rows, self.filter, self.no_rows, Grow(self._listing), self._sections
        layout = stack(*parts, margins=(0, 12, 0, 0), gap=5)
        layout.addStretch(0)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        document.changed.connect(self._refresh)

    def begin(self) -> None:
        """Call this before a new project is shown."""
        self.search.clear()
        self.checkup.set_open(False)
        self._told = set()

    def _close_others(self, opened: Section) -> None:
        for section in (self.steps, self.options, self.checkup):
            if section is not opened:
                section.set_open(False)

    def _say_if_no_match(self) -> None:
        self.no_match.setVisible(bool(self.search.text()) and not self.columns.names)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            # An open section gets the height it needs before the list of columns does.
            spare = self.height() - _HEADINGS - self.columns.minimumSizeHint().height()
            if self.steps.isVisible():
                spare -= self.steps.heading.height()
            if self.filter.isVisible():
                spare -= self.filter.height()
            for section in (self.steps, self.options, self.checkup):
                if section.content is not None:
                    wanted = section.content.sizeHint().height()
                    section.content.setFixedHeight(
                        max(min(wanted, spare, self.height() * 11 // 20), 60)
                    )
            # The options need a wider bar than the columns do, but only while they are open.
            options = self.options.content if self.options.is_open else None
            self.setMinimumWidth(max(_WIDTH, options.least_width if options else 0))
        return super().event(event)

    def _refresh(self) -> None:
        project = self._document.project
        self.source.setText(_rows_text(project))
        self.source.setToolTip(tip(project.source.name))
        kept = filter_title(project.source.stated_filter)
        self.filter.setText(words.shorten(kept, 130))
        self.filter.setToolTip(tip(kept))
        self.filter.setVisible(bool(kept))
        self.steps.setVisible(bool(project.source.steps))
        self.steps.note.setText(words.count(len(project.source.steps), "step"))
        self.no_rows.setVisible(not project.has_rows)
        for part in (self._listing, self._sections):
            part.setVisible(project.has_rows)
        texts = {note.text for note in self.notes.notes}
        self.checkup.note.setText(
            words.count(len(self.notes.cards), "note") if texts else "all clear"
        )
        # A new note opens the list if there is a leak or room, and else colours the count.
        if texts - self._told and not self.options.is_open:
            has_room = len(project.source.readings) <= _FEW_COLUMNS
            if has_room or project.source.roles.leaks:
                self.checkup.set_open(True)
        elif self._told and not texts:
            self.checkup.set_open(False)
        if not texts or texts - self._told:
            self.checkup.mark_unread(bool(texts) and not self.checkup.is_open)
        if project.source.steps and project.source.steps != self._listed:
            self.steps.set_open(True)
        self._listed = project.source.steps
        self._told = texts
        self._say_if_no_match()


def _rows_text(project: Project) -> str:
    if project.source.table is None or project.source.data is None:
        return f"{int(project.tree.rows[0]):,}"
    if project.source.data.frequencies is not None:
        lines = len(project.source.table.frame)
        return f"{project.source.data.frequencies.sum():,} in {words.count(lines, 'line')}"
    every = len(project.source.table.raw.frame)
    used = len(project.source.data.labelled)
    return f"all {used:,}" if used == every else f"{used:,} of {every:,}"
