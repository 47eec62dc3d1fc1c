"""One suggested change to the record, in a sentence with a link that makes it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from cartstudio.tree.explain.counterfactuals import Counterfactual
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import Grow, row
from cartstudio.wording.catalogue import _
from cartstudio.wording.records import brief_what_if, cause_caution, no_change_sentence, what_if

_ARRIVALS = (QEvent.Type.Enter, QEvent.Type.FocusIn)
_DEPARTURES = (QEvent.Type.Leave, QEvent.Type.FocusOut)


class WhatIfLine(QWidget):
    """Pointing at the link, or giving it the focus, shows where the change would lead."""

    def __init__(self, state: ViewState, rank: int = 0) -> None:
        super().__init__()
        self._state = state
        self._rank = rank
        self.text = label(role="muted", wraps=True)
        self.link = button(_("Try it"), self._apply, "link")
        self.link.installEventFilter(self)
        layout = row(Grow(self.text), self.link, gap=4)
        layout.setAlignment(self.link, Qt.AlignmentFlag.AlignVCenter)
        self.setMinimumHeight(24)
        self.setLayout(layout)

    @property
    def _change(self) -> Counterfactual | None:
        changes = self._state.changes or []
        return changes[self._rank] if self._rank < len(changes) else None

    def refresh(self) -> None:
        state = self._state
        hint = ""
        if (change := self._change) is not None:
            self.text.setText(brief_what_if(state.project, change))
            hint = f"{what_if(state.project, change)}\n{cause_caution()}"
        elif state.changes is None:
            self.text.setText(_("Working out what would change it…"))
        else:
            self.text.setText(no_change_sentence(bool(state.view.locked)))
        self.link.setVisible(change is not None)
        self.setToolTip(tip(hint))
        self.link.setAccessibleDescription(hint)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ARRIVALS:
            self._state.preview(self._change)
        elif event.type() in _DEPARTURES and self._state.previewed is not None:
            self._state.preview(None)
        return False

    def _apply(self) -> None:
        if (change := self._change) is not None:
            self._state.place(change.entries)
