"""The form that sets the record by typing."""

import math
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSizePolicy, QToolButton

from cartstudio import words
from cartstudio.data.values.spelling import spelling_key
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.explain.trace import Entry, entry_of
from cartstudio.ui.base.style import icon
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Choice, Line, button, icon_button, named, tip
from cartstudio.ui.widgets.layouts import STRETCH, Scroller, framed, refill, stack
from cartstudio.wording.numbers import long_date
from cartstudio.wording.values import value_text

_MOST_FIELDS = 24  # in each of the two groups; the search box reaches the rest
_MOST_LISTED = 500  # further values can be typed


class RecordForm(Scroller):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.setMinimumWidth(250)
        self._state = state
        self._groups: list[list[Column]] = [[], []]  # the columns in each of the grids
        self._entries: dict[Column, Entry] = {}  # as each field last heard them
        self._shows_rest = False
        self.fields: dict[Column, QLineEdit] = {}
        self.echoes: dict[Column, Line] = {}  # how the text in each field was read
        self.locks: dict[str, QToolButton] = {}
        self.more = button("", self._toggle_rest, "link")
        self.search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.search.textEdited.connect(lambda: self.refresh())
        self._grids = framed(stack()), framed(stack())
        main, rest = self._grids
        self.fill(stack(main, self.more, self.search, rest, STRETCH, margins=(0, 0, 4, 0)))

    def refresh(self, changed: Aspect = Aspect.ALL) -> None:
        state = self._state
        if changed & (Aspect.PROJECT | Aspect.PLOT):
            self._choose_fields()
        for column, field in self.fields.items():
            entry = state.record[column.name]
            text = (
                entry if isinstance(entry, str) else "" if entry is None else column.as_typed(entry)
            )
            is_other = column not in self._entries or self._entries[column] != entry
            self._entries[column] = entry
            # What the user is typing stays as typed.
            if is_other and not field.isModified():
                # A list that disagreed with its field would enter the value on losing the focus.
                if isinstance(choice := field.parent(), Choice):
                    choice.setCurrentIndex(choice.findText(text))
                field.setText(text)
                field.setCursorPosition(0)
                self._mark(column)
            self.locks[column.name].setChecked(column.name in state.view.locked)

    def _choose_fields(self) -> None:
        tree = self._state.project.tree
        used = tree.ranked_columns
        main = list(dict.fromkeys([*self._state.plotted, *used]))[:_MOST_FIELDS]
        rest = [at for at in range(len(tree.schema.columns)) if at not in main]
        are_unused = not set(rest) & set(used)
        self.more.setText(
            words.count(len(rest), "column") + " this tree does not use"
            if are_unused
            else f"{len(rest):,} more columns"
        )
        self.more.setIcon(icon("caret-down" if self._shows_rest else "caret-right"))
        self.more.setVisible(bool(rest))
        self.search.setVisible(self._shows_rest and len(rest) > _MOST_FIELDS)
        sought = spelling_key(self.search.text())
        offered = rest if self._shows_rest else []
        found = [at for at in offered if sought in spelling_key(tree.schema.columns[at].name)]
        groups = [
            [tree.schema.columns[at] for at in group] for group in (main, found[:_MOST_FIELDS])
        ]
        shown = {column for group in groups for column in group}
        self.fields = {column: field for column, field in self.fields.items() if column in shown}
        self.echoes = {column: self.echoes[column] for column in self.fields}
        for holder, columns, before in zip(self._grids, groups, self._groups, strict=True):
            if columns != before:
                refill(holder, self._grid(columns))
        self._groups = groups

    def _grid(self, columns: list[Column]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(5)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        for line, column in enumerate(columns):
            editor = self._editor(column)
            editor.setFixedWidth(146)
            name_of_lock = f"Never suggest changing {column.name}"
            toggle = partial(self._toggle_lock, column.name)
            lock = icon_button("lock-simple-open-light", name_of_lock, toggle, "bare")
            lock.setCheckable(True)
            lock.toggled.connect(partial(_show_lock, lock))
            self.locks[column.name] = lock
            name = Line(column.name)
            name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            for place, part in enumerate((name, editor, lock)):
                grid.addWidget(part, 2 * line, place)
            echo = self.echoes[column] = Line(role="small")
            echo.setAlignment(Qt.AlignmentFlag.AlignRight)
            grid.addWidget(echo, 2 * line + 1, 0, 1, 2)
            echo.hide()
        return grid

    def _editor(self, column: Column) -> QLineEdit | Choice:
        editor: QLineEdit | Choice
        field = editor = named(QLineEdit(), column.name)
        if column.has_categories:
            editor = Choice(
                column.name, [*((v, v) for v in column.categories[:_MOST_LISTED]), ("", "")]
            )
            editor.setLineEdit(field)
            editor.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            if completer := editor.completer():  # finishing a word would change what was typed
                completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
            editor.activated.connect(lambda: self._enter(column, editor.chosen))
        field.setPlaceholderText("blank")
        field.textEdited.connect(partial(self._enter, column))
        field.editingFinished.connect(partial(field.setModified, False))
        self.fields[column] = field
        self._entries.pop(column, None)
        return editor

    def _enter(self, column: Column, text: str) -> None:
        try:
            value = column.read(text)
        except CartStudioError:
            self._mark(column, f"Type it in {column.reading.units[0]}", is_invalid=True)
            return
        if not math.isnan(value):
            self._mark(column, _how_read(column, text, value))
            self._state.place({column.name: entry_of(column, value)})
        elif column.is_blank(text):
            self._mark(column, "read as blank" if text.strip() else "")
            self._state.place({column.name: None})
        elif column.has_categories:
            self._mark(column)
            self._state.place({column.name: text})
        else:
            wanted = {"number": "a number", "duration": "a time, such as 15:00"}.get(
                column.kind, "a date, such as 2024-04-03"
            )
            self._mark(column, f"This is not {wanted}", is_invalid=True)

    def _mark(self, column: Column, echo: str = "", is_invalid: bool = False) -> None:
        self.echoes[column].setText(echo)
        self.echoes[column].setVisible(bool(echo))
        field = self.fields[column]
        field.setToolTip(tip(f"{echo}, so the last value still counts." if is_invalid else ""))
        if bool(field.property("invalid")) != is_invalid:
            field.setProperty("invalid", is_invalid)
            field.style().polish(field)

    def _toggle_rest(self) -> None:
        self._shows_rest = not self._shows_rest
        self.refresh()

    def _toggle_lock(self, name: str) -> None:
        self._state.set(locked=self._state.view.locked ^ {name})


def _show_lock(lock: QToolButton, is_locked: bool) -> None:
    lock.setIcon(icon("lock-simple-fill" if is_locked else "lock-simple-open-light"))


def _how_read(column: Column, text: str, value: float) -> str:
    """In the words of the tree's own questions, unless that is just what was typed."""
    shown = value_text(column, value)
    if shown == text.strip():
        return ""
    if column.kind in ("date", "time"):
        day, _, clock = shown.partition(" ")
        shown = f"{long_date(date.fromisoformat(day))} {clock}".strip()
    return f"read as {shown}"
