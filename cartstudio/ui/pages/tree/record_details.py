"""The back of the record's card: the rows behind its answer, and all of its values."""

import numpy as np
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Group
from cartstudio.diagram.text import width_of
from cartstudio.tree.explain.trace import Trace
from cartstudio.ui.pages.tree.record_form import RecordForm
from cartstudio.ui.pages.tree.what_if_line import WhatIfLine
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import label
from cartstudio.ui.widgets.layouts import stack
from cartstudio.ui.widgets.lists import bar_row
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.records import record_facts

_BAR = 24
_FEW_CLASSES = 6  # Of more classes than this, only those in the segment are listed.
_MOST_CHANGES = 6


class Chances(QWidget):
    """A bar for the share of each class in the record's segment, with the largest first."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: list[tuple[str, float, str]] = []  # Each has a name, a share and a colour.

    def show_bars(self, bars: list[tuple[str, float, str]]) -> None:
        self.bars = bars
        self.setAccessibleName(", ".join(f"{name}: {percent(share)}" for name, share, _ in bars))
        self.setFixedHeight(_BAR * len(bars))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        width = self.width()
        names = min(max(width_of(bar[0][:60], 13) for bar in self.bars) + 4, width * 0.45)
        with QPainter(self) as painter:
            for at, (name, share, colour) in enumerate(self.bars):
                shapes = bar_row(name, share, percent(share), colour, width, names)
                paint(painter, [Group(shapes, y=at * _BAR)])


class RecordDetails(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.facts = label(wraps=True)
        self.chances = Chances()
        self.form = RecordForm(state)
        # The card's own foot has the first of the changes.
        self.changes = [WhatIfLine(state, rank) for rank in range(1, _MOST_CHANGES)]
        parts = self.facts, self.chances, *self.changes, self.form
        self.setLayout(stack(*parts, margins=(0, 0, 4, 0), gap=4))

    def show_trace(self, trace: Trace) -> None:
        state = self._state
        look = state.look
        facts = record_facts(state.project, trace.leaf, state.view.traced_row)
        self.facts.setText(" ".join([*facts, words_for(trace.tree).weighing_note()]).strip())
        self.chances.setVisible(bool(look.names))
        if look.names:
            shares = trace.tree.class_value.shares(trace.leaf)
            order = np.argsort(-shares, kind="stable").tolist()
            listed = [at for at in order if shares[at] or len(order) <= _FEW_CLASSES]
            self.chances.show_bars([(look.names[k], shares[k], look.colours[k]) for k in listed])
        for rank, line in enumerate(self.changes, 1):
            line.setVisible(rank < len(state.changes or []))
            line.refresh()
