"""The table of segments: brief rules, a bar for each share, and a line to drag between rows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Box, Shape
from cartstudio.diagram.text import font, one_line, width_of
from cartstudio.diagram.theme import blend
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.ui.base.style import theme
from cartstudio.ui.widgets.lists import Index, Sheet

_WHO = 1
_SHARE = 3
_BAR = 36  # its greatest length
_REACH = 5  # pixels on either side of the line
_LEAST_RULE = 220
_LONGEST = 600  # characters of a rule
_UNBROKEN = 26  # a condition as short as this stays on one line
_MEASURED_LINES = 40
_LINE = 23
_RULE_SIZE = 12


class _BriefDelegate(QStyledItemDelegate):
    """Shows a rule briefly. Its tooltip, and a copy of it, keep the full words."""

    def __init__(self, sheet: "SegmentSheet") -> None:
        super().__init__(sheet)
        self.briefs: Callable[[int], str] = str

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        parts = one_line(self.briefs(index.row())[:_LONGEST]).split(" · ")
        option.font = font(_RULE_SIZE)
        option.text = "\N{NO-BREAK SPACE}· ".join(
            part.replace(" ", "\N{NO-BREAK SPACE}") if len(part) <= _UNBROKEN else part
            for part in parts
        )


class SegmentSheet(Sheet):
    cut_grabbed = Signal()
    cut_moved = Signal(int)  # how many lines lie above it

    def __init__(self, aside: QWidget) -> None:
        """`aside` takes the spare room in the heading of the rules."""
        super().__init__("Segments")
        self._aside = aside
        aside.setParent(self.horizontalHeader().viewport())
        self.setWordWrap(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self._rules = _BriefDelegate(self)
        self.setItemDelegateForColumn(_WHO, self._rules)
        self.cells.extra = self._background
        self.cut: int | None = None  # None hides the line
        self.bar_colour = theme().branch
        self._bars: Floats | None = None
        self._is_dragging = False
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_rows)
        self.verticalScrollBar().valueChanged.connect(lambda: self._fitting.start())
        self.verticalScrollBar().rangeChanged.connect(lambda: self._fitting.start())
        self.horizontalHeader().geometriesChanged.connect(lambda: self._fitting.start())
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_lines(
        self,
        count: int,
        headings: Sequence[str],
        cells: Callable[[int], Sequence[str]],
        measured: Callable[[int], Sequence[str]],
        briefs: Callable[[int], str],
        bars: Floats | None,
    ) -> None:
        """`measured` is `cells` without the rule. `bars` are from 0 to 1."""
        self._bars = bars
        self._rules.briefs = briefs
        figures = [at for at in range(_WHO + 1, len(headings)) if headings[at] != "Predicts"]
        self.cells.show(
            count, headings, lambda line, at: (cells if at == _WHO else measured)(line)[at], figures
        )
        lines = [measured(line) for line in (*range(min(count, _MEASURED_LINES)), count - 1)]
        for at, heading in enumerate(headings):
            if at != _WHO:
                widest = max(width_of(line[at][:30], 13) for line in lines)
                widest += _BAR * (at == _SHARE and bars is not None)
                self.setColumnWidth(
                    at, round(max(widest + 16, width_of(heading, 13) + 14 + 8 * (at == 0)))
                )
        self._fit_rows()

    def show_cut(self, cut: int | None) -> None:
        self.cut = cut
        self.viewport().update()

    @property
    def cut_y(self) -> int:
        if not self.cut:
            return self.rowViewportPosition(0) + 3
        return self.rowViewportPosition(self.cut - 1) + self.rowHeight(self.cut - 1) - 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fitting.start()

    def _fit_rows(self) -> None:
        """Rules take the spare width. Only the rows in sight are measured."""
        others = self.horizontalHeader().length() - self.columnWidth(_WHO)
        self.setColumnWidth(_WHO, max(self.viewport().width() - others, _LEAST_RULE))
        left = self.columnViewportPosition(_WHO) + 42
        height = self.horizontalHeader().height() - 1
        self._aside.setGeometry(left, 0, self.columnWidth(_WHO) - 60, height)
        line = max(self.rowAt(0), 0)
        option = QStyleOptionViewItem()
        self.initViewItemOption(option)
        option.features |= QStyleOptionViewItem.ViewItemFeature.WrapText
        option.rect = QRect(0, 0, self.columnWidth(_WHO), _LINE)
        while line < self.cells.rows and self.rowViewportPosition(line) < self.height():
            rule = self._rules.sizeHint(option, self.cells.index(line, _WHO))
            self.setRowHeight(line, max(rule.height() + 5, _LINE))
            line += 1

    def _background(self, line: int, _: int, role: int) -> QColor | None:
        if role == Qt.ItemDataRole.BackgroundRole and line < (self.cut or 0):
            return QColor(blend(theme().paper, theme().accent, 0.06))
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        shapes: list[Shape] = []
        width = self.viewport().width()
        last = self.rowAt(self.viewport().height())
        left = self.columnViewportPosition(_SHARE) + 4
        for line in range(max(self.rowAt(0), 0), self.cells.rows if last < 0 else last + 1):
            top = self.rowViewportPosition(line)
            height = self.rowHeight(line)
            shapes.append(
                Box(0, top + height - 1, width, 1, blend(theme().paper, theme().ink, 0.07))
            )
            if self._bars is not None:
                length = _BAR * self._bars[line]
                shapes.append(
                    Box(left, top + height / 2 - 5, length, 10, self.bar_colour, radius=2)
                )
        if self.cut is not None:
            shapes.append(Box(0, self.cut_y - 0.5, width * bool(self.cut), 1.5, theme().accent))
            shapes.append(
                Box(
                    self.columnViewportPosition(_WHO) - 32,
                    self.cut_y - 3,
                    30,
                    7,
                    theme().accent,
                    radius=3.5,
                )
            )
        with QPainter(self.viewport()) as painter:
            paint(painter, shapes)

    def _is_on_cut(self, point: QPointF) -> bool:
        return self.cut is not None and abs(point.y() - self.cut_y) <= _REACH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_cut(event.position()):
            self._is_dragging = True
            self.cut_grabbed.emit()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_dragging:
            is_on_cut = self._is_on_cut(event.position())
            shape = Qt.CursorShape.SplitVCursor if is_on_cut else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
            super().mouseMoveEvent(event)
            return
        y = round(event.position().y())
        line = self.rowAt(y)
        if line < 0:
            cut = 0 if y < 0 else self.cells.rows
        else:
            cut = line + (y > self.rowViewportPosition(line) + self.rowHeight(line) / 2)
        if cut != self.cut:
            self.cut_moved.emit(cut)
        bar = self.verticalScrollBar()
        beyond = y - min(max(y, 0), self.viewport().height())
        bar.setValue(bar.value() + min(max(beyond, -8), 8))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._is_dragging = False
        else:
            super().mouseReleaseEvent(event)
