"""Beside the segments: where a cut-off is typed, and what it flags, finds and misses."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cartstudio.errors import CartStudioError
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.dialogs.segments import ProfitDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import TypedChoice, button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, row, stack

_NONE = "no cut-off"
_PROFIT = "most profitable…"
_OFFERED = (_NONE, "10% of rows", "20% of rows", "500 rows", "find at least 90%", _PROFIT)
_HINT = (
    "Whom to act on? Type a share such as 15%, a number such as 500 rows, or “find 90%”; "
    "or drag the handle down the table."
)
_TERMS = (
    "The share found is the sensitivity; that of the flagged rows is the positive predictive "
    "value; that left alone is the specificity. Brackets hold 95% Wilson intervals."
)


class CutOffBox(QWidget):
    def __init__(self, document: Document, call_list: Callable[[], None]) -> None:
        super().__init__()
        self._document = document
        self.setFixedWidth(280)
        self.field = TypedChoice("Cut-off", _OFFERED, _NONE)
        self.field.entered.connect(self._enter)
        self.complaint = label(role="warning", wraps=True)
        self.headline = label(role="strong", wraps=True)
        self.figures = label(role="note", wraps=True)
        self.figures.setToolTip(tip(_TERMS))
        hint = "Classify a file, likeliest rows first, and keep the top"
        top = row(
            label("Flag", "muted"),
            Grow(self.field),
            button("Call list…", call_list, "compact", hint),
            gap=6,
        )
        told = Scroller(stack(self.complaint, self.headline, self.figures, STRETCH, gap=3))
        self.setLayout(stack(top, Grow(told), margins=(0, 4, 0, 0)))

    def show_project(self, project: Project) -> None:
        flagging = project.flagging
        self.complaint.hide()
        self.field.show_text(str(flagging.cut_off) if flagging else "")
        self.headline.setVisible(flagging is not None)
        self.headline.setText(flagging.headline if flagging else "")
        self.figures.setText("\n".join(flagging.sentences) if flagging else _HINT)

    def _enter(self, text: str) -> None:
        document = self._document
        old = document.project.cut_off
        prices = (old.value, old.cost) if old else (None, None)
        try:
            if text in ("", _NONE):
                document.set_cut_off(None)
            elif "profit" in text.lower():
                dialog = ProfitDialog(self, document.project.segments.subject, *prices)
                if dialog.ask():
                    document.set_cut_off(dialog.cut_off)
            elif text != str(old):  # which is rounded
                document.set_cut_off(CutOff.parse(text, *prices))
        except CartStudioError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
        else:
            self.show_project(document.project)
