"""The dialogs of the Segments page: a segment's name, and what a hit and a contact are worth."""

from PySide6.QtWidgets import QLineEdit, QWidget

from cartstudio.project.row_values import value_columns
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import CutOff, Flagging
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, label, named
from cartstudio.ui.widgets.layouts import resize_to_fit, stack
from cartstudio.ui.widgets.number_box import NumberBox
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten
from cartstudio.wording.names import readable_names
from cartstudio.wording.outcomes import words_for


class NameDialog(Dialog):
    def __init__(self, parent: QWidget, rule: str, name: str) -> None:
        super().__init__(parent, _("Name the segment"))
        self.field = named(QLineEdit(name, maxLength=80), _("Name"))
        self.hold(stack(label(shorten(rule, 400), "muted", wraps=True), self.field))
        self.field.setFocus()
        resize_to_fit(self, 440, 150)


class ProfitDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, top: Flagging) -> None:
        super().__init__(parent, _("Count money"))
        old = project.cut_off or CutOff("share", 1.0)
        prices = words_for(project.tree).acting(project, top).prices()
        shown = readable_names(tuple(project.source.readings))
        columns = [
            name
            for name in value_columns(project.source, project.tree.schema.target.name)
            if project.source.roles.of(name).role != "identifier" or name == old.value_column
        ]
        choices = [(_("The same for every row"), None), *((shown[name], name) for name in columns)]
        self.column = Choice(prices.value_name, choices)
        self.column.choose(old.value_column if old.value_column in columns else None)
        self.value = NumberBox(minimum=0.01, maximum=1e12)
        self.value.setValue(prices.usual_value if old.value is None else old.value)
        self.success = NumberBox(minimum=0.01, maximum=100, suffix="%")
        self.success.setValue(old.success * 100)
        self.cost = NumberBox(maximum=1e12)
        self.cost.setValue(10 if old.cost is None else old.cost)
        fields: dict[str, QWidget] = {
            prices.value_name: self.column,
            _("Amount"): self.value,
            _("Rate of success"): self.success,
            _("Cost of a contact"): self.cost,
        }
        self._form = form({name: named(field, name) for name, field in fields.items()})
        self._form.setRowVisible(self.success, prices.has_rate)
        self.hold(stack(label(prices.about, wraps=True), self._form, gap=12))
        self.column.activated.connect(self._show_amount)
        self._show_amount()
        for box in (self.value, self.success, self.cost):
            box.lineEdit().textChanged.connect(self._check)
        (self.value if self.column.chosen is None else self.column).setFocus()
        self.value.selectAll()
        resize_to_fit(self, 440, 280)

    @property
    def cut_off(self) -> CutOff:
        return CutOff(
            "profit",
            value=self.value.value() if self.column.chosen is None else None,
            cost=self.cost.value(),
            value_column=self.column.chosen,
            success=self.success.value() / 100,
        )

    def _check(self) -> None:
        self.complain(self.value.complaint or self.success.complaint or self.cost.complaint)

    def _show_amount(self) -> None:
        self._form.setRowVisible(self.value, self.column.chosen is None)
