"""The field in which one of the record's values is typed or chosen."""

import math
from datetime import date

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.explain.trace import Entry, entry_of
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Choice, named, tip
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import column_name
from cartstudio.wording.numbers import in_region, long_date
from cartstudio.wording.own_words import value_titles
from cartstudio.wording.typed import (
    AmbiguousNumber,
    as_typed,
    read_value,
)
from cartstudio.wording.values import value_text

_MOST_LISTED = 500  # Any further values can be typed.


class ValueField(QObject):
    """Every keystroke that makes a value changes the record. `widget` is what a layout holds."""

    echoed = Signal(str)  # This says how the text was read, or why it was not.

    def __init__(self, state: ViewState, column: Column) -> None:
        super().__init__()
        self._state = state
        self._column = column
        self._shown: tuple[Entry] | None = None
        self._echo = ""
        name = column_name(state.project.tree, column.name)
        self.line = named(QLineEdit(placeholderText=value_text(column, math.nan)), name)
        self.widget: QLineEdit | Choice = self._choice(name) if column.has_categories else self.line
        self.setParent(self.widget)
        self.line.textEdited.connect(self._enter)
        self.line.editingFinished.connect(self._finish)

    def refresh(self) -> None:
        """Show the record's value. What the user is typing stays as typed."""
        entry = self._state.record[self._column.name]
        is_other = self._shown != (entry,)
        self._shown = (entry,)
        if not is_other or self.line.isModified():
            return
        text = "" if entry is None else entry
        text = text if isinstance(text, str) else as_typed(self._column, text)
        text = value_titles(self._column, [text])[0] if self._column.has_categories else text
        # A list that disagreed with its field would enter the value on losing the focus.
        if isinstance(self.widget, Choice):
            self.widget.setCurrentIndex(self.widget.findText(text))
        self.line.setText(text)
        self.line.setCursorPosition(0)
        self._mark()

    def _choice(self, name: str) -> Choice:
        values = [*value_titles(self._column, self._column.categories[:_MOST_LISTED]), ""]
        choice = Choice(name, [(value, value) for value in values])
        choice.setLineEdit(self.line)
        choice.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if completer := choice.completer():  # Finishing a word would change what was typed.
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        choice.activated.connect(lambda: self._enter(choice.chosen))
        return choice

    def _finish(self) -> None:
        self.line.setModified(False)

    def _enter(self, text: str) -> None:
        column = self._column
        try:
            value = read_value(column, text)
        except AmbiguousNumber as error:
            self._mark(str(error), is_invalid=True)
            return
        except CartStudioError:
            self._mark(_("Type it in {unit}.", unit=column.reading.units[0]), is_invalid=True)
            return
        if not math.isnan(value):
            self._mark(_how_read(column, text, value))
            self._state.place({column.name: entry_of(column, value)})
        elif column.is_blank(text):
            self._mark(_("This is read as blank.") if text.strip() else "")
            self._state.place({column.name: None})
        elif column.has_categories:
            self._mark()
            self._state.place({column.name: text})
        else:
            self._mark(_not_a_value(column), is_invalid=True)

    def _mark(self, echo: str = "", is_invalid: bool = False) -> None:
        if echo != self._echo:
            self._echo = echo
            self.echoed.emit(echo)
        if bool(self.line.property("invalid")) != is_invalid:
            self.line.setToolTip(tip(_("The last value still counts.") if is_invalid else ""))
            self.line.setProperty("invalid", is_invalid)
            self.line.style().polish(self.line)


def _not_a_value(column: Column) -> str:
    if column.kind == "number":
        return _("This is not a number.")
    if column.kind == "duration":
        return _("This is not a time, such as 15:00.")
    return _("This is not a date, such as {example}.", example=in_region("2024-12-31"))


def _how_read(column: Column, text: str, value: float) -> str:
    """Return the value in the words of the tree's own questions, unless that is just what was
    typed.
    """
    shown = value_text(column, value)
    if shown == text.strip():
        return ""
    if column.kind in ("date", "time"):
        day, _space, clock = column.show(value).partition(" ")
        shown = f"{long_date(date.fromisoformat(day))} {in_region(clock)}".strip()
    return _("This is read as {value}.", value=shown)
