"""The card of the traced record: its answer, its path, and what would change it."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from cartstudio.export.record_card import SentCard
from cartstudio.ui.pages.tree.path_rows import PathRows
from cartstudio.ui.pages.tree.record_details import RecordDetails
from cartstudio.ui.pages.tree.what_if_line import WhatIfLine
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.card import Card
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.records import record_answer, record_facts
from cartstudio.wording.traces import path_line

_MOST_IN_A_LINE = 6  # A longer path is shown as rows, even for a table of two columns.


class RecordCard(Card):
    """Any page can hold one. `state.place(entries, title="C-1042")` gives the record a name."""

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.shows_details = False
        self.path = PathRows(state, after=self.cross)
        self.line = label(wraps=True)
        self.details = RecordDetails(state)
        self.what_if = WhatIfLine(state)
        self.echo = label(role="small", wraps=True)
        self.echo.hide()
        self.turn = button("", self._turn_over, "link", _("All values, locks and chances"))
        self.heading.insertWidget(1, self.turn)
        self.heading.setAlignment(self.turn, Qt.AlignmentFlag.AlignTop)
        self.hold(stack(self.path, self.line, self.details, STRETCH, gap=0))
        self.foot.addWidget(self.echo)
        self.foot.addWidget(self.what_if)
        for one, following in pairwise((self.turn, self.copy, self.cross, self.what_if.link)):
            self.setTabOrder(one, following)
        for part in (self.path, self.details.form):
            part.echoed.connect(self._show_echo)
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.RECORD | Aspect.LOOK)

    def say_answer(self) -> None:
        """Set the title alone, which is cheap enough to do while the card is hidden."""
        state = self._state
        text = ""
        if (trace := state.trace) is not None:
            row = state.view.traced_row
            text = record_answer(state.project, trace.leaf, row, state.record_title)
        self.title.setText(text)

    def as_text(self) -> str:
        state = self._state
        if (trace := state.trace) is None:
            return ""
        return SentCard.of(
            state.project, state.view, trace, state.record_title, state.changes
        ).text()

    def hideEvent(self, _event: QHideEvent) -> None:
        if self._state.trace is None:  # The next record starts on the front of the card.
            self.shows_details = False
            self._show_echo("")

    def _refresh(self, _changed: Aspect = Aspect.ALL) -> None:
        state = self._state
        self.say_answer()
        if (trace := state.trace) is None:
            return
        is_small = len(trace.tree.schema.columns) <= 2
        is_compact = is_small and int(trace.tree.depth.max()) <= _MOST_IN_A_LINE
        self.turn.setText(_("Back") if self.shows_details else _("Details"))
        self.path.setVisible(not (self.shows_details or is_compact))
        self.line.setVisible(is_compact and not self.shows_details)
        self.details.setVisible(self.shows_details)
        self.what_if.setVisible(self.shows_details or not is_compact)
        facts = " ".join(record_facts(state.project, trace.leaf, state.view.traced_row))
        self.title.setToolTip(tip(facts))
        if self.shows_details:
            self.details.show_trace(trace)
        elif is_compact:
            self.line.setText(f"{path_line(trace)}\n{facts}")
        else:
            self.path.show_trace(trace)
        self.what_if.refresh()

    def _turn_over(self) -> None:
        self.shows_details = not self.shows_details
        self._show_echo("")
        self._refresh()
        self.turned.emit()

    def _show_echo(self, echo: str) -> None:
        self.echo.setText(echo)
        self.echo.setVisible(bool(echo))
