"""The slider of tree sizes."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider, QToolTip

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Dots, DotStyle
from cartstudio.ui.base.style import theme
from cartstudio.ui.widgets.controls import tip

_HANDLE = 16
_MARK_STRIP = 9  # pixels along the foot
_EVEN_STEPS = 15
_TAPER = 5


@dataclass(frozen=True)
class Mark:
    size_index: int
    style: DotStyle
    hint: str

    @classmethod
    def of(cls, size_index: int, marker: str, hint: str) -> "Mark":
        return cls(size_index, DotStyle(marker, theme().muted, theme().muted, 2.4), hint)


class SizeSlider(QSlider):
    """Jumps to a click. The small sizes are evenly spaced, and the rest ever closer."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Tree size")
        self.setPageStep(5)
        self.setFixedHeight(30)
        self.setToolTip(tip("Fewer or more leaves, without regrowing (cost-complexity pruning)"))
        self.marks: list[Mark] = []

    def x_of(self, size_index: int) -> float:
        share = _distance(size_index) / (_distance(self.maximum()) or 1)
        return _HANDLE / 2 + share * (self.width() - _HANDLE)

    def _mark_at(self, point: QPointF) -> Mark | None:
        def gap(mark: Mark) -> float:
            return abs(self.x_of(mark.size_index) - point.x())

        is_below = point.y() >= self.height() - _MARK_STRIP
        return min((m for m in self.marks if is_below and gap(m) <= 7), key=gap, default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.isSliderDown():
            return
        if mark := self._mark_at(event.position()):
            self.setValue(mark.size_index)
            return
        share = (event.position().x() - _HANDLE / 2) / (self.width() - _HANDLE)
        self.setValue(_size_index(min(share, 1) * _distance(self.maximum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (mark := self._mark_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(mark.hint), self)
            return True
        return super().event(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        option.subControls = QStyle.SubControl.SC_SliderGroove | QStyle.SubControl.SC_SliderHandle
        option.maximum = self.width() - _HANDLE
        option.sliderPosition = round(self.x_of(self.value()) - _HANDLE / 2)
        dots = [Dots.one(self.x_of(m.size_index), self.height() - 3, m.style) for m in self.marks]
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_Slider, option, painter, self)
            paint(painter, dots)


def _distance(size_index: int) -> float:
    beyond = max(size_index - _EVEN_STEPS, 0)
    return size_index - beyond + _TAPER * math.log1p(beyond / _TAPER)


def _size_index(distance: float) -> int:
    beyond = max(distance - _EVEN_STEPS, 0)
    return round(distance - beyond + _TAPER * math.expm1(beyond / _TAPER))
