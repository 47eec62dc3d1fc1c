"""Dialogs of the Segments tab: a segment's name, and what a hit and a contact are worth."""

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from cartstudio import words
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import label, named
from cartstudio.ui.widgets.layouts import resize_to_fit, stack


class NameDialog(Dialog):
    def __init__(self, parent: QWidget, rule: str, name: str) -> None:
        super().__init__(parent, "Name the segment")
        self.field = named(QLineEdit(name, maxLength=80), "Name")
        self.hold(stack(label(words.shorten(rule, 400), "muted", wraps=True), self.field))
        self.field.setFocus()
        resize_to_fit(self, 440, 150)


class ProfitDialog(Dialog):
    def __init__(
        self, parent: QWidget, subject: str, value: float | None, cost: float | None
    ) -> None:
        super().__init__(parent, "The most profitable cut-off")
        self.value = named(QDoubleSpinBox(minimum=0.01, maximum=1e12), "Value of a hit")
        self.cost = named(QDoubleSpinBox(maximum=1e12), "Cost of a contact")
        self.value.setValue(100 if value is None else value)
        self.cost.setValue(10 if cost is None else cost)
        about = label(
            f"A hit is a flagged row that really is {words.shorten(subject, 40)}. Give what one "
            "earns on average: if one call in five saves 500, that is 100. Every flagged row "
            "costs a contact.",
            wraps=True,
        )
        fields = form({"Value of a hit": self.value, "Cost of a contact": self.cost})
        self.hold(stack(about, fields, gap=12))
        self.value.setFocus()
        self.value.selectAll()
        resize_to_fit(self, 420, 210)

    @property
    def cut_off(self) -> CutOff:
        return CutOff("profit", value=self.value.value(), cost=self.cost.value())
