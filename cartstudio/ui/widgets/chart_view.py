"""A chart of accuracy whose points can be pointed at, stepped through and chosen."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio.diagram.chart import ChartDiagram
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Shape
from cartstudio.ui.base.style import theme
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart

_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ChartView(QWidget):
    told = Signal(str)  # It carries the readout of the point in hand, or else the caption.
    chose = Signal(int)  # It carries the point that a click or Enter chose.
    dragged = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(150, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.diagram: ChartDiagram | None = None
        self._shapes: list[Shape] = []
        self._point: int | None = None

    def show_chart(self, chart: Chart | None) -> None:
        self.diagram = None
        self._shapes = []
        if chart is not None:
            height = min(self.height(), self.width() * 1.1)
            self.diagram = ChartDiagram(chart, theme(), self.width(), height)
            self._shapes = list(self.diagram.picture().shapes)
        self._point_at(None)

    def resizeEvent(self, _: QResizeEvent) -> None:
        if self.diagram:
            self.show_chart(self.diagram.chart)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self._shapes)
            if self.diagram and (at := self._point) is not None:
                chart = self.diagram.chart
                paint(painter, self.diagram.ring(chart.x[at], chart.y[at], theme().muted))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.diagram and event.button() == Qt.MouseButton.LeftButton:
            self.chose.emit(self.diagram.nearest(event.position().x(), event.position().y()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.diagram:
            at = self.diagram.nearest(event.position().x(), event.position().y())
            is_dragging = bool(event.buttons() & Qt.MouseButton.LeftButton)
            self._point_at(None if is_dragging else at)
            if is_dragging:
                self.dragged.emit(at)

    def leaveEvent(self, _: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.diagram and event.key() in _STEPS:
            at = 0 if self._point is None else self._point + _STEPS[event.key()]
            self._point_at(at % len(self.diagram.chart.x))
        elif self._point is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chose.emit(self._point)
        else:
            super().keyPressEvent(event)

    def _point_at(self, at: int | None) -> None:
        self._point = at
        self.update()
        if self.diagram is None:
            self.told.emit(_("There are no unseen rows to draw this from."))
        else:
            chart = self.diagram.chart
            self.told.emit(chart.caption if at is None else chart.readout(at))
