"""Which of the scored rows to keep, and the button that saves them."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.export.rows.call_list import FLAGGED, PROFITABLE, USUAL_SHARE, usual_top
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import number_text
from cartstudio.ui.widgets.controls import Choice, button, label, literal, named, tip
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import in_region
from cartstudio.wording.typed import (
    read_number,
)

_ALL = "all"
_TOP = "top"
_CALL_LIST = "call-list"  # This stands for whichever choice the cut-off asks for.


class Keeping(NamedTuple):
    """These are the arguments of `CallList.of`."""

    sorts: bool
    top: str


class KeepBox(QWidget):
    changed = Signal()

    def __init__(self, save: Callable[[], None]) -> None:
        super().__init__()
        self._wanted = _ALL  # This outlasts a tree that cannot offer it.
        self._is_ranked = False
        self.choice = Choice(_("Rows to keep"), least=13)
        self.amount = named(QLineEdit(USUAL_SHARE), _("How many rows to keep"))
        self.amount.setToolTip(tip(_("Type a share such as 15%, or a number such as 500.")))
        self.amount.setPlaceholderText(USUAL_SHARE)
        self.amount.setFixedWidth(72)
        self.sorts = QCheckBox(_("Highest first"))
        self.sorts.setChecked(True)
        self.sorts.setToolTip(tip(_("Without this, the rows keep the file's order.")))
        self.account = label(role="small", wraps=True)
        self.complaint = label(role="warning", wraps=True)
        self.save = button("", save, "primary")
        self._fields = QWidget()
        name = label(pgettext("before a choice of rows", "Keep"))
        self._fields.setLayout(row(name, self.choice, self.amount, self.sorts, STRETCH))
        parts = self._fields, self.account, self.complaint, row(self.save, STRETCH)
        self.setLayout(stack(*parts, gap=8))
        self.choice.activated.connect(self._choose)
        self.amount.textEdited.connect(self._choose)
        self.sorts.clicked.connect(self.changed)

    @property
    def keeping(self) -> Keeping:
        if not self._is_ranked:
            return Keeping(False, "")
        if self.choice.chosen == _ALL:
            return Keeping(self.sorts.isChecked(), "")
        if self.choice.chosen in (FLAGGED, PROFITABLE):
            return Keeping(True, self.choice.chosen)
        return Keeping(True, _as_top_argument(self.amount.text().strip()) or USUAL_SHARE)

    def want(self, call_list: bool) -> None:
        """A call list follows the cut-off, until the user chooses other rows."""
        self._wanted = _CALL_LIST if call_list else _ALL

    def offer(self, project: Project) -> None:
        self._is_ranked = project.segments.is_ranked
        self._fields.setVisible(self._is_ranked)
        offered = {_ALL: _("them all")}
        if project.assessment.flagging:
            offered[FLAGGED] = _("those flagged")
        if project.assessment.value_column:
            offered[PROFITABLE] = _("those that pay")
        offered[_TOP] = _("the highest")
        self.choice.offer((text, key) for key, text in offered.items())
        wanted = self._wanted
        if wanted == _CALL_LIST and (wanted := usual_top(project)) not in offered:
            self.amount.setText(in_region(wanted))
        self.choice.choose(wanted if wanted in offered else _TOP)
        self._show_fields()

    def show_kept(self, project: Project, count: int, account: str) -> None:
        self.save.setText(literal(_("Save {rows}…", rows=row_words(project).counted(count))))
        self._say(account if self.keeping.top else "", "")

    def complain(self, complaint: str) -> None:
        self.save.setText(_("Save…"))
        self._say("", complaint)

    def _say(self, account: str, complaint: str) -> None:
        for part, text in ((self.account, account), (self.complaint, complaint)):
            part.setText(text)
            part.setVisible(bool(text))
        self.save.setEnabled(not complaint)

    def _choose(self) -> None:
        self._wanted = self.choice.chosen
        self._show_fields()
        self.changed.emit()

    def _show_fields(self) -> None:
        self.amount.setVisible(self.choice.chosen == _TOP)
        self.sorts.setVisible(self.choice.chosen == _ALL)


def _as_top_argument(text: str) -> str:
    """Rewrite a typed amount as `--top` takes it.

    Any other text is left for `CallList` to judge.
    """
    with suppress(CartStudioError):
        number = read_number(text)
        if "%" in text or number.is_integer():
            return f"{number_text(number)}%" if "%" in text else number_text(number)
    return text
