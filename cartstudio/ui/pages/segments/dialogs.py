"""The dialogs of the Segments page: a segment's name, and what a hit and a contact are worth."""

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import label, named
from cartstudio.ui.widgets.layouts import resize_to_fit, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import quoted, shorten


class NameDialog(Dialog):
    def __init__(self, parent: QWidget, rule: str, name: str) -> None:
        super().__init__(parent, _("Name the segment"))
        self.field = named(QLineEdit(name, maxLength=80), _("Name"))
        self.hold(stack(label(shorten(rule, 400), "muted", wraps=True), self.field))
        self.field.setFocus()
        resize_to_fit(self, 440, 150)


class ProfitDialog(Dialog):
    def __init__(self, parent: QWidget, subject: str, old: CutOff | None) -> None:
        super().__init__(parent, _("The most profitable cut-off"))
        self.value = QDoubleSpinBox(minimum=0.01, maximum=1e12)
        self.cost = QDoubleSpinBox(maximum=1e12)
        self.value.setValue(100 if old is None or old.value is None else old.value)
        self.cost.setValue(10 if old is None or old.cost is None else old.cost)
        about = _(
            "A hit is a row that you act on and that really is {answer}. Give what one earns on "
            "average: if one call in five saves 500, that is 100. Every row that you act on costs "
            "a contact.",
            answer=quoted(subject),
        )
        fields = {_("Value of a hit"): self.value, _("Cost of a contact"): self.cost}
        fields = {name: named(field, name) for name, field in fields.items()}
        self.hold(stack(label(about, wraps=True), form(fields), gap=12))
        self.value.setFocus()
        self.value.selectAll()
        resize_to_fit(self, 420, 210)

    @property
    def cut_off(self) -> CutOff:
        return CutOff("profit", value=self.value.value(), cost=self.cost.value())
