"""The question that a new file opens with, and cards for its likeliest answers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Box, Label, Shape
from cartstudio.diagram.text import elide, wrap
from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import theme
from cartstudio.ui.pages.data.columns import Columns
from cartstudio.ui.pages.data.sketch import Sketch
from cartstudio.ui.state.unasked import MOST_PROPOSED, Unasked
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.column_picker import ColumnPicker
from cartstudio.ui.widgets.controls import Line, button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _

_PADDING = 16
_LINE = 19
_UNDER_NAME = 68
_MOST_LINES = 3


class TargetCard(QPushButton):
    def __init__(self, predict: Callable[[str], None]) -> None:
        super().__init__()
        self.name = ""
        self.is_marked = False  # It is the likeliest, or the one whose tree is being grown.
        self._sketch: Sketch | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAutoDefault(True)  # Enter presses it, as Space does.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.clicked.connect(lambda: predict(self.name))

    def offer(self, name: str, title: str, sketch: Sketch) -> None:
        self.name = name
        self._sketch = sketch
        self.setAccessibleName(title)
        self.setAccessibleDescription(sketch.as_target)
        self.setToolTip(tip(f"{name}\n{sketch.as_target}"))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        lines = self._lines(self.window().width() // (MOST_PROPOSED + 1) - _PADDING)
        return QSize(160, 12 + len(lines) * _LINE + _UNDER_NAME)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._sketch is None:
            return
        colours = theme()
        width = self.width()
        height = self.height()
        room = width - 2 * _PADDING
        is_lit = self.is_marked or self.underMouse() or self.hasFocus()
        edge = 2 if self.hasFocus() or self.is_marked else 1
        shapes: list[Shape] = [
            Box(0, 0, width, height, colours.accent if is_lit else colours.line, radius=10),
            Box(edge, edge, width - 2 * edge, height - 2 * edge, colours.paper, radius=10 - edge),
        ]
        for at, text in enumerate(self._lines(width)[: (height - _UNDER_NAME) // _LINE]):
            y = 12 + (at + 0.5) * _LINE
            shapes.append(Label(_PADDING, y, text, 15, colours.ink, bold=True, anchor="start"))
        about = elide(self._sketch.as_target, room, 13)
        shapes.append(Label(_PADDING, height - 57, about, 13, colours.muted, anchor="start"))
        fill = colours.accent if self.is_marked else blend(colours.paper, colours.muted, 0.45)
        shapes += self._sketch.chart(_PADDING, height - 41, room, 28, fill)
        with QPainter(self) as painter:
            paint(painter, shapes)

    def _lines(self, width: int) -> list[str]:
        return wrap(self.accessibleName(), max(width - 2 * _PADDING, 60), 15, True, _MOST_LINES)


class Asking(QFrame):
    def __init__(self, state: ViewState, predict: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("asking")
        self._document = state.document
        self._runner = state.runner(self)
        self.cards = [TargetCard(predict) for _ in range(MOST_PROPOSED)]
        self._advice = Line(role="muted")
        self.picker = ColumnPicker(self, _("Column to predict"))
        self.picker.chosen.connect(predict)
        self.picker.chosen.connect(self.picker.hide)
        self._another = button(_("Another column…"), self._list_columns, "another")
        title = row(label(_("What do you want to predict?"), "question"), self._advice, gap=16)
        title.addStretch()
        cards = row(*map(Grow, self.cards), Grow(stack(self._another, STRETCH)), gap=14)
        self.setLayout(stack(title, cards, margins=(24, 14, 24, 20), gap=14))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._document.pending_changed.connect(self._mark)

    def refresh(self, unasked: Unasked) -> None:
        def work() -> Columns:
            columns = Columns(unasked.recipe.table, unasked.roles, None)
            for name in unasked.proposed:
                _ = columns.sketch(name).as_target
            return columns

        if unasked.proposed:
            self._advice.setText(_("Choose one of these, or click any column's heading."))
        else:
            self._advice.setText(_("No column looks like an outcome. Click any column's heading."))
        self._runner.start(lambda _job: work(), partial(self._show, unasked.proposed))

    def clear(self) -> None:
        for card in self.cards:
            card.hide()

    def _show(self, proposed: tuple[str, ...], columns: Columns) -> None:
        is_new = self.cards[0].isHidden()
        for card, name in zip(self.cards, proposed, strict=False):
            card.offer(name, columns.titles[name], columns.sketch(name))
        for at, card in enumerate(self.cards):
            card.setVisible(at < len(proposed))
        self._mark()
        if is_new:
            self.cards[0].setFocus()

    def _mark(self) -> None:
        if self._document.unasked:
            marked = self._document.recipe.target or self.cards[0].name
            for card in self.cards:
                card.is_marked = card.name == marked
                card.update()

    def _list_columns(self) -> None:
        self.picker.offer(self._document.recipe.table.frame.columns.tolist())
        self.picker.open_under(self._another)
