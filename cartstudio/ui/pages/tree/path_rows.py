"""The questions on a record's path, each with its value and a bar for how the answer moved."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from cartstudio.diagram.moves import move_shapes, moves_along, shown_number
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Label, Shape
from cartstudio.diagram.text import SMALL, elide, width_of, wrap
from cartstudio.tree.core.columns import Column
from cartstudio.tree.explain.trace import Trace
from cartstudio.ui.pages.tree.value_field import ValueField
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.traces import trace_step

_TYPE = 13
_ROW = 31
_PLAIN_ROW = 24  # This is the height of a row without a field.
_FIELD_HEIGHT = 28
_LINE = 15
_GAP = 10
_MOST_QUESTIONS = 30  # The last row stands for any further ones.


@dataclass(frozen=True)
class _Row:
    name: str
    step: int | None = None  # This is its question's place on the path.
    column: Column | None = None  # Only the first question about a column has its field.
    branch: str = ""  # This stands in place of the field in any later one.
    note: str = ""  # This says why a blank or unknown value went the way that it did.


class PathRows(QWidget):
    """It paints its rows and places its own fields, as a layout would be too slow in a drag."""

    echoed = Signal(str)

    def __init__(self, state: ViewState, after: QWidget) -> None:
        """The Tab key reaches its fields from the widget `after`."""
        super().__init__()
        self._after = after
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(_("The questions on the record's path"))
        self._state = state
        self.fields: dict[Column, ValueField] = {}
        self.rows: list[_Row] = []
        self._trace: Trace | None = None
        self._tops = [0]
        self._shapes: list[Shape] = []

    def show_trace(self, trace: Trace) -> None:
        old = self._trace
        self._trace = trace
        if old is not None and old.tree.schema is not trace.tree.schema:
            for field in self.fields.values():
                field.widget.hide()
                field.widget.deleteLater()
            self.fields = {}
        rows = self._rows_of(trace)
        is_other = rows != self.rows or not self.fields
        self.rows = rows
        asked = [row.column for row in rows if row.column]
        for column in asked:
            self._field_of(column).refresh()
        if is_other:
            for column, field in self.fields.items():
                field.widget.setVisible(column in asked)
            widgets = [self.fields[column].widget for column in asked]
            for one, following in pairwise([self._after, *widgets]):
                self.setTabOrder(one, following)
        self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(300, self._tops[-1])

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self._trace is not None and self._trace is self._state.trace:
            self._arrange()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self._shapes)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or self._trace is None:
            return super().event(event)
        at = min(int(np.searchsorted(self._tops[1:], event.y())), len(self.rows) - 1)
        steps = [] if (step := self.rows[at].step) is None else [step]
        steps += [len(self._trace.path) - 1] if at == len(self.rows) - 1 else []
        rows = row_words(self._state.project)
        text = "\n".join(trace_step(self._trace, step, rows) for step in steps)
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def _field_of(self, column: Column) -> ValueField:
        if column not in self.fields:
            field = self.fields[column] = ValueField(self._state, column)
            field.widget.setParent(self)
            field.echoed.connect(self.echoed)
        return self.fields[column]

    def _rows_of(self, trace: Trace) -> list[_Row]:
        tree = trace.tree
        shown = shown_number(self._state.look, trace.tree, trace.leaf)
        rows = [
            _Row(row_words(self._state.project).all, branch=words_for(trace.tree).followed(shown))
        ]
        for step, (node, child) in enumerate(pairwise(trace.path[: _MOST_QUESTIONS + 1])):
            column = tree.schema.columns[tree.column_at[node]]
            name = column_name(tree, column.name)
            note = trace_step(trace, step) if trace.decider(node) else ""
            if any(row.column is column for row in rows):
                entry = trace.entries[column.name]
                branch = entry if isinstance(entry, str) else branch_label(tree, child)
                rows.append(_Row(name, step, branch=branch, note=note))
            else:
                rows.append(_Row(name, step, column, note=note))
        if (rest := len(trace.path) - len(rows)) > 0:
            rows.append(_Row(ngettext("{count} more question", "{count} more questions", rest)))
        return rows

    def _arrange(self) -> None:
        """Place the fields, and work out what is painted around them."""
        assert self._trace is not None
        theme = self._state.look.theme
        width = max(self.width() - 6, 280)
        tree = self._trace.tree
        # The names' room suits the whole tree, so that the fields hold still from click to click.
        names = (column_name(tree, tree.schema.columns[at].name) for at in tree.used_columns[:40])
        widest = max(width_of(name[:80], _TYPE) for name in (self.rows[0].name, *names))
        names_width = min(widest + 4, width * 0.36)
        left = names_width + _GAP
        field_width = min(width * 0.31, 190)
        shapes: list[Shape] = []
        tops = [0]
        middles = []
        for row in self.rows:
            lines = wrap(row.name, names_width, _TYPE, most_lines=4 if row.column else 1)
            height = max(_ROW, len(lines) * _LINE + 6) if row.column else _PLAIN_ROW
            middle = tops[-1] + height / 2
            middles.append(middle)
            if row.step is None:
                shapes.append(Label(0, middle, row.name, _TYPE, theme.muted, anchor="start"))
            else:
                shapes += _lines(lines, middle - (len(lines) - 1) * _LINE / 2, _TYPE, theme.ink)
            if row.column:
                place = int(left), int(middle - _FIELD_HEIGHT / 2), int(field_width), _FIELD_HEIGHT
                self.fields[row.column].widget.setGeometry(*place)
            elif row.branch:
                branch = elide(row.branch, field_width - 10, _TYPE)
                shapes.append(Label(left + 10, middle, branch, _TYPE, theme.muted, anchor="start"))
            note = wrap(row.note, width, SMALL) if row.note else []
            shapes += _lines(note, tops[-1] + height + _LINE / 2, SMALL, theme.muted)
            tops.append(tops[-1] + height + len(note) * _LINE)
        self._shapes = [*shapes, *self._bars(middles, left + field_width + _GAP + 4, width)]
        if tops != self._tops:
            self._tops = tops
            self.updateGeometry()
        self.update()

    def _bars(self, middles: list[float], left: float, right: float) -> list[Shape]:
        """Return the bar and the figure of each row, which say how its question moved the
        answer.
        """
        assert self._trace is not None
        look = self._state.look
        nodes = [*self._trace.path[: len(middles) - 1], self._trace.leaf]
        moves = moves_along(look, self._trace.tree, nodes)
        return move_shapes(moves, middles, (left, right), _TYPE, look.theme.ink)


def _lines(lines: list[str], first: float, size: int, colour: str) -> list[Shape]:
    return [
        Label(0, first + _LINE * at, line, size, colour, anchor="start")
        for at, line in enumerate(lines)
    ]
