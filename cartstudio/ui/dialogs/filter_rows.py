"""Choosing the training rows by conditions."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from cartstudio.data.steps import Condition, Filter, Scale
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.ui.dialogs.recode import rows_by_value
from cartstudio.ui.dialogs.step import StepDialog, offer_columns
from cartstudio.ui.dialogs.values import with_its_rows
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten
from cartstudio.wording.numbers import in_region
from cartstudio.wording.own_words import value_title
from cartstudio.wording.steps import comparison_labels
from cartstudio.wording.typed import (
    as_typed,
    read_strictly,
)

_VALUE = Qt.ItemDataRole.UserRole
_OF_CATEGORIES = ("in", "not in")
_OF_ANY = ("blank", "filled")


class ConditionRow(QWidget):
    def __init__(
        self,
        table: Table,
        start: Condition | None,
        changed: Callable[[], None],
        remove: Callable[["ConditionRow"], None],
    ) -> None:
        super().__init__()
        self._table = table
        self._changed = changed
        self._read: Column | None = None
        self.column = Choice(_("Column"), least=16)
        self.column.setPlaceholderText(_("Choose a column"))
        offer_columns(self.column, table, table.readings, start.column if start else None)
        self.comparison = Choice(_("Comparison"), least=12)
        self.number = named(QLineEdit(), _("Value"))
        self.values = named(QListWidget(), _("Values"))
        self.values.setFixedHeight(124)
        self.values.setUniformItemSizes(True)
        self.or_blank = QCheckBox(_("or is blank"))
        drop = icon_button("x", _("Remove this condition"), lambda: remove(self))
        line = row(self.column, self.comparison, Grow(self.number), STRETCH, self.or_blank, drop)
        self.setLayout(stack(line, self.values))
        self._offer(start)
        self.column.activated.connect(self._change_column)
        self.comparison.activated.connect(self._change)
        self.number.textEdited.connect(self._change)
        self.values.itemChanged.connect(self._change)
        self.or_blank.clicked.connect(self._change)

    def condition(self) -> Condition:
        column = self._read
        comparison = self.comparison.chosen
        if column is None or comparison is None:
            raise CartStudioError(_("Choose a column."))
        if comparison in _OF_ANY:
            return Condition(column.name, comparison)
        or_blank = self.or_blank.isChecked()
        title = self.column.currentText()
        if column.has_categories:
            items = map(self.values.item, range(self.values.count()))
            ticked = [i.data(_VALUE) for i in items if i.checkState() == Qt.CheckState.Checked]
            if not ticked:
                raise CartStudioError(_("Tick some values of {column}.", column=title))
            return Condition(column.name, comparison, tuple(ticked), or_blank=or_blank)
        if not self.number.text().strip():
            raise CartStudioError(_("Type a value of {column}.", column=title))
        number = read_strictly(column, self.number.text())
        scale: Scale = "category" if column.kind == "ordered" else column.kind
        if scale == "time" and ":" not in self.number.text():  # A date stands for its whole day.
            scale = "date"
            number //= 86_400
        return Condition(column.name, comparison, (), number, scale, or_blank)

    def _change_column(self) -> None:
        self._offer(None)
        self._changed()

    def _change(self) -> None:
        self._show_fields()
        self._changed()

    def _offer(self, start: Condition | None) -> None:
        self.values.clear()
        self.number.clear()
        if (name := self.column.chosen) is not None:
            reading = self._table.readings[name]
            kind = Column.of(name, self._table.frame[name]).kind
            column = self._read = Column(name, kind, reading=reading)
            phrases = comparison_labels(is_date=reading.kind == "date")
            self.comparison.offer(
                (text, each)
                for each, text in phrases.items()
                if each in _OF_ANY or (each in _OF_CATEGORIES) == column.has_categories
            )
            self.comparison.setCurrentIndex(0)
            self.number.setPlaceholderText(
                _("such as {example}", example=in_region("2024-12-31"))
                if reading.kind == "date"
                else ""
            )
            if reading.is_indicator and not column.has_categories:
                self.comparison.choose("=")
                self.number.setPlaceholderText(_("1 or 0"))
            if column.has_categories:
                self._list_values(name, start.values if start else ())
            if start:
                self.comparison.choose(start.comparison)
                self.or_blank.setChecked(start.or_blank)
            if start and start.comparison not in (*_OF_ANY, *_OF_CATEGORIES):
                self.number.setText(as_typed(Column(name, start.scale, (), reading), start.number))
        self._show_fields()

    def _list_values(self, name: str, ticked: Sequence[str]) -> None:
        rows = rows_by_value(self._table, [name], ticked)
        chosen = set(ticked)
        self.values.blockSignals(True)
        for value, count in rows.items():
            title = value_title(value, rows, self._table.readings[name])
            item = QListWidgetItem(with_its_rows(shorten(title, 120), count))
            item.setData(_VALUE, value)
            item.setCheckState(
                Qt.CheckState.Checked if value in chosen else Qt.CheckState.Unchecked
            )
            self.values.addItem(item)
        self.values.blockSignals(False)

    def _show_fields(self) -> None:
        comparison = self.comparison.chosen
        takes_value = comparison not in (None, *_OF_ANY)
        self.comparison.setVisible(self._read is not None)
        self.values.setVisible(comparison in _OF_CATEGORIES)
        self.number.setVisible(takes_value and comparison not in _OF_CATEGORIES)
        self.or_blank.setVisible(takes_value)


class FilterDialog(StepDialog):
    def __init__(self, parent: QWidget, table: Table, start: Filter | None) -> None:
        super().__init__(parent, _("Filter rows"), table)
        self.rows: list[ConditionRow] = []
        self._rows = stack(gap=8)
        for condition in start.conditions if start else [None]:
            self._add(condition)
        more = button(_("Add a condition"), self._add_another, "link")
        about = label(_("Grow the tree only on the rows that meet all of these conditions."))
        listing = Scroller(stack(self._rows, STRETCH))
        self.lay_out(stack(about, Grow(listing), more), _("Keep these rows"), 620, share=2)

    def step(self) -> Filter:
        if not self.rows:
            raise CartStudioError(_("Add a condition."))
        return Filter(tuple(each.condition() for each in self.rows))

    def _add(self, condition: Condition | None) -> None:
        self.rows.append(ConditionRow(self.table, condition, self.preview, self._remove))
        self._rows.addWidget(self.rows[-1])

    def _add_another(self) -> None:
        self._add(None)
        self.preview()

    def _remove(self, gone: ConditionRow) -> None:
        self.rows.remove(gone)
        gone.hide()
        gone.deleteLater()
        self.preview()
