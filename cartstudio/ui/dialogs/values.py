"""Dialogs about a category's values: their order, and which branch each takes."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cartstudio.diagram.text import one_line
from cartstudio.tree.core.columns import Column
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.widgets.controls import button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.names import readable
from cartstudio.wording.values import value_text

_VALUE = Qt.ItemDataRole.UserRole


def with_its_rows(value: str, count: int) -> str:
    return ngettext("{value}  ({count} row)", "{value}  ({count} rows)", count, value=value)


def _listed(name: str, texts: Mapping[str, str] | Mapping[int, str]) -> QListWidget:
    result = named(QListWidget(), name)
    result.setUniformItemSizes(True)
    result.setSpacing(2)
    for value, text in texts.items():
        QListWidgetItem(one_line(text), result).setData(_VALUE, value)
    result.setCurrentRow(0)
    return result


def move_current(values: QListWidget, by: int) -> None:
    at = values.currentRow()
    if 0 <= at + by < values.count():
        values.insertItem(at + by, values.takeItem(at))
        values.setCurrentRow(at + by)


class OrderDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, values: Sequence[str]) -> None:
        super().__init__(parent, _("Order of the values"))
        self.values = _listed(_("Values, lowest first"), {value: value for value in values})
        self.values.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.up = button(_("Move up"), partial(move_current, self.values, -1))
        self.down = button(_("Move down"), partial(move_current, self.values, 1))
        about = label(
            _(
                "Put the values of {column} in order, lowest first. Splits will then keep "
                "neighbours together.",
                column=readable(name),
            ),
            wraps=True,
        )
        self.hold(
            stack(about, row(self.values, stack(self.up, self.down, STRETCH)), gap=10),
            {"none": _("No order"), "ok": _("Use this order")},
        )

    @property
    def order(self) -> tuple[str, ...]:
        count = self.values.count() if self.action == "ok" else 0
        return tuple(self.values.item(at).data(_VALUE) for at in range(count))


class ValuesDialog(Dialog):
    def __init__(
        self, parent: QWidget, column: Column, rows: Mapping[int, int], branches: Mapping[int, int]
    ) -> None:
        super().__init__(parent, _("Choose the values"))
        texts = {
            code: with_its_rows(value_text(column, code), count) for code, count in rows.items()
        }
        self.values = _listed(_("Values of the first branch"), texts)
        self._items = {code: self.values.item(at) for at, code in enumerate(rows)}
        for code, item in self._items.items():
            item.setCheckState(
                Qt.CheckState.Checked if branches.get(code) == 0 else Qt.CheckState.Unchecked
            )
        self.values.itemChanged.connect(self._check)
        about = label(
            _(
                "Tick the values of {column} that take the first branch.",
                column=readable(column.name),
            ),
            wraps=True,
        )
        self.hold(
            stack(about, self.values, gap=10), {"ok": pgettext("a verb, on a button", "Split")}
        )
        self._check()

    @property
    def branches(self) -> dict[int, int]:
        return {
            code: int(item.checkState() != Qt.CheckState.Checked)
            for code, item in self._items.items()
        }

    def _check(self) -> None:
        self.complain(
            "" if len(set(self.branches.values())) == 2 else _("Each branch needs a value.")
        )
