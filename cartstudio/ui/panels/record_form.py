"""The form that sets the record by typing."""

import math
from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSizePolicy, QToolButton

from cartstudio import words
from cartstudio.data.spelling import spelling_key
from cartstudio.tree.columns import Column
from cartstudio.tree.trace import entry_of, entry_text
from cartstudio.ui.changes import Changes
from cartstudio.ui.focus import Focus
from cartstudio.ui.style import icon
from cartstudio.ui.widgets import (
    STRETCH,
    Choice,
    Line,
    Scroller,
    button,
    framed,
    icon_button,
    named,
    refill,
    stack,
    tip,
)

_MOST_FIELDS = 24  # in each of the two groups; the search box reaches the rest
_MOST_LISTED = 500  # further values can be typed


class RecordForm(Scroller):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.setMinimumWidth(230)
        self._focus, self._is_new = focus, Changes().is_new
        self._shows_rest = False
        self.fields: dict[Column, QLineEdit] = {}
        self.locks: dict[str, QToolButton] = {}
        self.more = button("", self._toggle_rest, "link")
        self.search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.search.textEdited.connect(self.refresh)
        self._grids = framed(stack()), framed(stack())
        self.fill(
            stack(
                self._grids[0],
                self.more,
                self.search,
                self._grids[1],
                STRETCH,
                margins=(0, 0, 4, 0),
            )
        )

    def refresh(self) -> None:
        focus, tree = self._focus, self._focus.project.tree
        if self._is_new("tree", tree, focus.plotted, self._shows_rest, self.search.text()):
            self._choose_fields()
        for column, field in self.fields.items():
            entry = focus.record[column.name]
            text = "" if entry is None else entry_text(column, entry)
            # What the user is typing stays as typed.
            if self._is_new(f"entry {column.name}", field, entry) and not field.isModified():
                field.setText(text)
                field.setCursorPosition(0)
                _mark(field, "")
            is_locked = column.name in focus.view.locked
            if self._is_new(f"lock {column.name}", field, is_locked):
                self.locks[column.name].setChecked(is_locked)
                self.locks[column.name].setIcon(
                    icon("lock-simple-fill" if is_locked else "lock-simple-open-light")
                )

    def _choose_fields(self) -> None:
        tree = self._focus.project.tree
        used = tree.ranked_columns
        main = list(dict.fromkeys([*self._focus.plotted, *used]))[:_MOST_FIELDS]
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
        found = (
            [at for at in rest if sought in spelling_key(tree.schema.columns[at].name)]
            if self._shows_rest
            else []
        )
        groups = [
            [tree.schema.columns[at] for at in group] for group in (main, found[:_MOST_FIELDS])
        ]
        shown = {column for group in groups for column in group}
        self.fields = {column: field for column, field in self.fields.items() if column in shown}
        for number, (holder, columns) in enumerate(zip(self._grids, groups, strict=True)):
            if self._is_new(f"group {number}", columns):
                refill(holder, self._grid(columns))

    def _grid(self, columns: list[Column]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(5)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        for line, column in enumerate(columns):
            editor = self._editor(column)
            editor.setFixedWidth(122)
            lock = icon_button(
                "lock-simple-open-light",
                f"Never suggest changing {column.name}",
                partial(self._toggle_lock, column.name),
                "bare",
            )
            lock.setCheckable(True)
            self.locks[column.name] = lock
            name = Line(column.name)
            name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            for place, part in enumerate((name, editor, lock)):
                grid.addWidget(part, line, place)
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
        return editor

    def _enter(self, column: Column, text: str) -> None:
        value = self._read(column, text) if text.strip() else math.nan
        is_known = not math.isnan(value) or not text.strip()
        if is_known or column.has_categories:
            _mark(self.fields[column], "")
            self._focus.place({column.name: entry_of(column, value) if is_known else text})
        else:
            wanted = "a number" if column.kind == "number" else "a date, such as 2024-04-03"
            _mark(self.fields[column], f"This is not {wanted}, so the last value still counts.")

    def _read(self, column: Column, text: str) -> float:
        """With the table's own date order where the text is in doubt."""
        reading = self._focus.project.readings.get(column.name)
        return column.read(text, reading.date_order if reading else None)

    def _toggle_rest(self) -> None:
        self._shows_rest = not self._shows_rest
        self.refresh()

    def _toggle_lock(self, name: str) -> None:
        self._focus.set(locked=self._focus.view.locked ^ {name})


def _mark(field: QLineEdit, complaint: str) -> None:
    if bool(field.property("invalid")) != bool(complaint):
        field.setProperty("invalid", bool(complaint))
        field.setToolTip(tip(complaint))
        field.style().polish(field)
