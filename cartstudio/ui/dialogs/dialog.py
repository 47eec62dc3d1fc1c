"""What our dialogs have in common."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QWidget

from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.dialogs.prompts import answered
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import Grow, row, stack
from cartstudio.wording.catalogue import _


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.action = ""
        self.buttons: dict[str, QPushButton] = {}
        self.complaint = label(role="warning", wraps=True)
        self._runner = Runner(self)  # It works out the previews.
        self._runner.failed.connect(self.complain)

    def hold(
        self, content: QLayout, actions: Mapping[str, str] | None = None, leave: str = ""
    ) -> None:
        """`actions` leads from names to the words on their buttons. Enter takes the last."""
        for name, text in ({"ok": _("OK")} if actions is None else actions).items():
            self.buttons[name] = button(text, partial(self._take, name))
        foot = row(
            Grow(self.complaint), button(leave or _("Cancel"), self.reject), *self.buttons.values()
        )
        self.setLayout(stack(Grow(content), foot, margins=(18, 16, 18, 14), gap=14))
        for last in list(self.buttons.values())[-1:]:
            last.setDefault(True)
            # Otherwise its width would not allow for bold type.
            last.setProperty("role", "primary")

    def complain(self, text: str = "") -> None:
        """While there is a complaint, the dialog cannot be accepted."""
        self.complaint.setText(text)
        for each in self.buttons.values():
            each.setEnabled(not text)

    def ask(self) -> bool:
        is_accepted = answered(self)
        self._runner.cancel()
        return is_accepted

    def _take(self, name: str) -> None:
        self.action = name
        self.accept()


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=10, verticalSpacing=7)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        layout.addRow(label(name, "muted", wraps=len(name) > 30), field)
    return layout
