"""The line that says whom to act on: a way to choose them, and an amount."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.pages.segments.dialogs import ProfitDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Choice, icon_button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.ui.widgets.number_box import NumberBox
from cartstudio.wording.catalogue import _

_USUAL_RECALL = 0.9
_LEAST_SHARE = 1e-5
_MOST_ROWS = 1e9


class Amount(NumberBox):
    """Enter confirms the number even if it was not changed."""

    def __init__(self) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        self.setFixedWidth(78)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_amount(self, cut_off: CutOff) -> None:
        is_share = cut_off.by != "rows"
        with QSignalBlocker(self):
            self.setDecimals(3 if is_share else 0)
            self.setRange(*((_LEAST_SHARE * 100, 100) if is_share else (1, _MOST_ROWS)))
            self.setSuffix("%" if is_share else "")
            self.setValue(float(f"{cut_off.amount * 100:.3g}") if is_share else cut_off.amount)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.value()
        is_number = not self.complaint
        super().keyPressEvent(event)
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and is_number and self.value() == before:
            self.valueChanged.emit(before)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class CutOffFields(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        # Translators: each of these follows "Act on", and all but the last have an amount after.
        self._ways = [
            (_("the likeliest"), "share"),
            (_("this many"), "rows"),
            (_("enough to find"), "recall"),
            (_("a chance of at least"), "chance"),
            (_("those that pay"), "profit"),
        ]
        self.way = Choice(_("Whom to act on"), self._ways, least=14)
        self.way.activated.connect(self._choose_way)
        self.amount = named(Amount(), _("Amount of the cut-off"))
        self.amount.valueChanged.connect(self._enter)
        self.amount.refused.connect(self._complain)
        self.complaint = label(role="warning", wraps=True)
        remove = _("Remove the cut-off")
        self._remove = icon_button("x", remove, lambda: document.set_cut_off(None), "bare")
        fields = row(label(_("Act on")), self.way, self.amount, self._remove, STRETCH, gap=6)
        self.setLayout(stack(fields, self.complaint))
        self._complain("")

    def show_project(self, project: Project) -> None:
        cut_off = _shown_cut_off(project)
        allowed = project.tree.outcome.flagging_type.ways
        ways = [(text, way) for text, way in self._ways if way in allowed]
        if project.segments.wanted is None:  # Without a class, no row is likelier than another.
            ways[0] = _("the best"), "share"
        self.way.offer(ways)
        self._complain("")
        self.way.choose(cut_off.by)
        self.amount.setVisible(cut_off.by != "profit")
        self.amount.show_amount(cut_off)
        self._remove.setVisible(project.cut_off is not None)

    def ask_prices(self) -> None:
        project = self._document.project
        if (top := project.assessment.top_segments) is None:
            return
        dialog = ProfitDialog(self, project, top)
        if dialog.ask():
            self._document.set_cut_off(dialog.cut_off)

    def _choose_way(self) -> None:
        """A share or a number of rows starts where the line stands."""
        project = self._document.project
        old = _shown_cut_off(project)
        top = project.assessment.top_segments
        way = self.way.chosen
        if way == "profit":
            self.ask_prices()
        elif top is not None and (way != old.by or project.cut_off is None):
            first = project.segments.rows_so_far[0]
            amounts = {"share": top.share or first, "rows": top.rows or 1, "recall": _USUAL_RECALL}
            # The chance is rounded down, so that the last segment above the line stays there.
            last = project.segments.chances[max(top.count, 1) - 1]
            amounts["chance"] = max(math.floor(last * 100) / 100 or last, _LEAST_SHARE)
            self._document.set_cut_off(old.placed(way, float(amounts[way])))
        self.show_project(self._document.project)

    def _complain(self, text: str) -> None:
        self.complaint.setText(text)
        self.complaint.setVisible(bool(text))

    def _enter(self, amount: float) -> None:
        self._complain("")
        project = self._document.project
        old = _shown_cut_off(project)
        if old.by != "profit":
            cut_off = replace(old, amount=amount if old.by == "rows" else amount / 100)
            if cut_off != project.cut_off:
                self._document.set_cut_off(cut_off)


def _shown_cut_off(project: Project) -> CutOff:
    """Return the project's cut-off, or else the one that the list suggests."""
    top = project.assessment.top_segments
    return project.cut_off or CutOff("share", top.share if top and top.share else 1.0)
