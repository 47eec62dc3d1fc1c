"""Putting the classes to predict in order, and leaving out those that are off the scale."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cartstudio.data.table import Reading
from cartstudio.diagram.text import one_line
from cartstudio.tree.core.ordered_target import FEWEST_STEPS, Scale
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.dialogs.values import move_current, with_its_rows
from cartstudio.ui.widgets.controls import button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import named as in_quotes
from cartstudio.wording.own_words import value_title

_VALUE = Qt.ItemDataRole.UserRole


class ScaleDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, scale: Scale, reading: Reading) -> None:
        super().__init__(parent, _("Ordered classes"))
        self.values = named(QListWidget(), _("Classes, lowest first"))
        self.values.setSpacing(2)
        self.values.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for value in dict.fromkeys([*scale.steps, *scale.rows]):
            text = with_its_rows(value_title(value, scale.rows, reading), scale.rows[value])
            item = QListWidgetItem(one_line(text), self.values)
            item.setData(_VALUE, value)
            is_step = value in scale.steps
            item.setCheckState(Qt.CheckState.Checked if is_step else Qt.CheckState.Unchecked)
        self.values.setCurrentRow(0)
        self.values.itemChanged.connect(self._check)
        if scale.is_known:
            about = _("These are the classes of {column}, lowest first.", column=in_quotes(title))
        else:
            about = _(
                "The classes of {column} have no known order. Put them in order, lowest first.",
                column=in_quotes(title),
            )
        advice = _("Untick any answer that is off the scale. Its rows are left out.")
        moves = stack(
            button(_("Move up"), partial(move_current, self.values, -1)),
            button(_("Move down"), partial(move_current, self.values, 1)),
            button(_("Reverse"), self._reverse),
            STRETCH,
        )
        parts = (
            label(about, wraps=True),
            row(self.values, moves),
            label(advice, "muted", wraps=True),
        )
        self.hold(stack(*parts, gap=10), {"ok": _("Use this order")})
        self.setMinimumWidth(460)
        self._check()

    @property
    def steps(self) -> tuple[str, ...]:
        items = map(self.values.item, range(self.values.count()))
        ticked = (item for item in items if item.checkState() == Qt.CheckState.Checked)
        return tuple(item.data(_VALUE) for item in ticked)

    def _reverse(self) -> None:
        for at in range(self.values.count()):
            self.values.insertItem(at, self.values.takeItem(self.values.count() - 1))

    def _check(self) -> None:
        self.complain("" if len(self.steps) >= FEWEST_STEPS else _("Tick at least three classes."))
