"""Grouping, renaming, ordering and blanking the values of like columns."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from cartstudio.data.preparing.computing import distinct_texts
from cartstudio.data.steps import Recode
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.ui.dialogs.dialog import form
from cartstudio.ui.dialogs.step import StepDialog, offer_columns, titles_in
from cartstudio.ui.widgets.controls import Choice, button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing, shorten
from cartstudio.wording.numbers import whole
from cartstudio.wording.own_words import value_title

_VALUE = Qt.ItemDataRole.UserRole
_MOST_LISTED = 2000
_CHECKED = Qt.CheckState.Checked


def rows_by_value(table: Table, names: Sequence[str], also: Collection[str]) -> dict[str, int]:
    """Return the commonest values and `also`, in the first column's own order if it has one."""
    rows = Counter[str]()
    for name in names:
        column = table.frame[name]
        if table.readings[name].kind == "number":
            column = _commonest(column, also)
        codes, texts = distinct_texts(column)
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        rows.update(dict(zip(texts, counts.tolist(), strict=True)))
    listed = dict(rows.most_common(_MOST_LISTED)) | {value: rows[value] for value in also}
    if table.readings[names[0]].kind == "number" or table.frame[names[0]].cat.ordered:
        return {value: rows[value] for value in rows if value in listed} | listed
    return listed


def _commonest(numbers: "pd.Series[float]", also: Collection[str]) -> "pd.Series[float]":
    """Return the rows with a value that may be listed, as wording all of a million takes long."""
    listed = numbers.value_counts(sort=False).nlargest(_MOST_LISTED).index
    return numbers[numbers.isin([*listed, *pd.to_numeric(list(also), errors="coerce")])]


class RecodeDialog(StepDialog):
    def __init__(self, parent: QWidget, table: Table, start: Recode | None) -> None:
        super().__init__(parent, _("Change values"), table)
        names = [n for n, each in table.readings.items() if each.kind in ("category", "number")]
        self._changes = dict(start.changes) if start else {}
        self.column = Choice(_("Column"))
        self.column.setPlaceholderText(_("Choose a column"))
        offer_columns(self.column, table, names, start.columns[0] if start else None)
        self.others = named(QListWidget(), _("Also in"))
        self.others.setFixedHeight(70)
        self.values = named(QTreeWidget(), _("Values"))
        self.values.setHeaderLabels([_("Value"), _("Rows"), _("Becomes")])
        self.values.setRootIsDecorated(False)
        self.values.setUniformRowHeights(True)
        self.values.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.values.setColumnWidth(0, 190)
        self.values.setColumnWidth(1, 70)
        self.name = named(QLineEdit(placeholderText=_("New name")), _("New name"))
        self.has_rest = QCheckBox(_("Call all the others"))
        self.has_rest.setChecked(bool(start and start.rest))
        self.rest = named(QLineEdit((start and start.rest) or _("Other")), _("Name for the others"))
        self.is_ordered = QCheckBox(_("In this order, lowest first"))
        self.is_ordered.setChecked(bool(start and start.order))
        self._form = form({_("Column"): self.column, _("Also in"): self.others})
        actions = stack(
            label(_("Select values (Ctrl for several), then:"), "muted"),
            row(Grow(self.name), button(_("Group or rename"), self._group)),
            row(
                button(
                    _("Keep apart"), partial(self._set, str), hint=_("Not among “all the others”")
                ),
                button(_("Mark as blank"), partial(self._set, lambda _old: None)),
                button(_("Reset"), self._reset),
            ),
            row(*(button(t, partial(self._move, by)) for t, by in ((_("Up"), -1), (_("Down"), 1)))),
            self.is_ordered,
            row(self.has_rest, Grow(self.rest)),
            STRETCH,
        )
        self._offer_others(start.columns[1:] if start else ())
        self._list(start)
        self.column.activated.connect(self._change_column)
        self.others.itemChanged.connect(self._change_others)
        self.has_rest.clicked.connect(self._refresh)
        self.rest.textEdited.connect(self._refresh)
        self.is_ordered.clicked.connect(self._refresh)
        controls = stack(self._form, Grow(row(Grow(self.values), actions, gap=12)))
        self.lay_out(controls, _("Change the values"), 620, share=2)

    def step(self) -> Recode:
        if self.column.chosen is None:
            raise CartStudioError(_("Choose a column."))
        step = self._as_asked()
        if not (step.changes or step.rest or step.order):
            raise CartStudioError(_("Select some values, and say what they become."))
        return step

    def _as_asked(self) -> Recode:
        rest = " ".join(self.rest.text().split()) if self.has_rest.isChecked() else ""
        changes = {old: new for old, new in self._changes.items() if rest or old != new}
        step = Recode(self._columns(), changes, rest or None)
        if not self.is_ordered.isChecked():
            return step
        order = dict.fromkeys(step.changed(item.data(0, _VALUE)) for item in self._items())
        return Recode(step.columns, changes, step.rest, tuple(filter(None, order)))

    def _columns(self) -> tuple[str, ...]:
        items = map(self.others.item, range(self.others.count()))
        return (self.column.chosen, *(i.data(_VALUE) for i in items if i.checkState() == _CHECKED))

    def _items(self) -> list[QTreeWidgetItem]:
        return list(
            filter(None, map(self.values.topLevelItem, range(self.values.topLevelItemCount())))
        )

    def _offer_others(self, ticked: Collection[str]) -> None:
        """Offer any other numbers, or categories that share a value."""
        self.others.clear()
        frame = self.table.frame
        readings = self.table.readings
        titles = titles_in(self.table)
        own = self.column.chosen
        for name, reading in readings.items() if own is not None else ():
            if name == own or reading.kind != readings[own].kind:
                continue
            if (
                reading.kind == "number"
                or name in ticked
                or frame[name].cat.categories.isin(frame[own].cat.categories[:_MOST_LISTED]).any()
            ):
                item = QListWidgetItem(shorten(titles[name], 120))
                item.setData(_VALUE, name)
                item.setCheckState(_CHECKED if name in ticked else Qt.CheckState.Unchecked)
                self.others.addItem(item)
        self._form.setRowVisible(self.others, self.others.count() > 0)

    def _list(self, like: Recode | None) -> None:
        self.values.clear()
        if self.column.chosen is None:
            return
        rows = rows_by_value(self.table, self._columns(), self._changes)
        values = list(rows)
        if like and like.order:
            places: dict[str | None, int] = {value: at for at, value in enumerate(like.order)}
            values.sort(key=lambda value: places.get(like.changed(value), len(places)))
        for value in values:
            title = value_title(value, rows, self.table.readings[self.column.chosen])
            item = QTreeWidgetItem(self.values, [shorten(title, 120), whole(rows[value])])
            item.setData(0, _VALUE, value)
        self._say_what_they_become()

    def _say_what_they_become(self) -> None:
        step = self._as_asked()
        for item in self._items():
            old = item.data(0, _VALUE)
            new = step.changed(old)
            item.setText(2, "" if new == old and old not in step.changes else new or _("(blank)"))

    def _refresh(self) -> None:
        self._say_what_they_become()
        self.preview()

    def _change_column(self) -> None:
        self._changes = {}
        self._offer_others(())
        self._change_others()

    def _change_others(self) -> None:
        self._list(self._as_asked())
        self.preview()

    def _set(self, new: Callable[[str], str | None]) -> None:
        for item in self.values.selectedItems():
            self._changes[item.data(0, _VALUE)] = new(item.data(0, _VALUE))
        self._refresh()

    def _group(self) -> None:
        olds = [item.data(0, _VALUE) for item in self.values.selectedItems()]
        name = " ".join(self.name.text().split()) or listing(olds, "or", 4)
        self.name.clear()
        self._set(lambda _old: name)

    def _reset(self) -> None:
        for item in self.values.selectedItems():
            self._changes.pop(item.data(0, _VALUE), None)
        self._refresh()

    def _move(self, by: int) -> None:
        at = self.values.currentIndex().row()
        is_possible = at >= 0 and 0 <= at + by < self.values.topLevelItemCount()
        if is_possible and (item := self.values.takeTopLevelItem(at)):
            self.values.insertTopLevelItem(at + by, item)
            self.values.setCurrentItem(item)
            self.is_ordered.setChecked(True)
            self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after a name gives that name, and must not close the dialog without it."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.focusWidget() is self.name:
            self._group()
        else:
            super().keyPressEvent(event)
