"""The slider of tree sizes."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Dots, DotStyle
from cartstudio.ui.base.style import theme
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.catalogue import _

_HANDLE = 16
_WIDTH = 116
_HEIGHT = 30
_EVEN_STEPS = 15
_TAPER = 5


class SizeSlider(QSlider):
    """Jumps to a click. The small sizes are evenly spaced, and the rest ever closer."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(_("Tree size"))
        self.setPageStep(5)
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setToolTip(
            tip(_("Fewer or more segments, without regrowing (cost-complexity pruning)"))
        )
        self._marked: int | None = None

    def mark(self, size_index: int | None) -> None:
        """Point at the recommended size."""
        self._marked = size_index
        self.update()

    def x_of(self, size_index: int) -> float:
        share = _distance(size_index) / (_distance(self.maximum()) or 1)
        return _HANDLE / 2 + share * (self.width() - _HANDLE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.isSliderDown():
            return
        share = (event.position().x() - _HANDLE / 2) / (self.width() - _HANDLE)
        self.setValue(_size_index(min(share, 1) * _distance(self.maximum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        option.subControls = QStyle.SubControl.SC_SliderGroove | QStyle.SubControl.SC_SliderHandle
        option.maximum = self.width() - _HANDLE
        option.sliderPosition = round(self.x_of(self.value()) - _HANDLE / 2)
        pointer = DotStyle("triangle", theme().muted, theme().muted, 2.4)
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_Slider, option, painter, self)
            if self._marked is not None:
                paint(painter, [Dots.one(self.x_of(self._marked), _HEIGHT - 3, pointer)])


def _distance(size_index: int) -> float:
    beyond = max(size_index - _EVEN_STEPS, 0)
    return size_index - beyond + _TAPER * math.log1p(beyond / _TAPER)


def _size_index(distance: float) -> int:
    beyond = max(distance - _EVEN_STEPS, 0)
    return round(distance - beyond + _TAPER * math.expm1(beyond / _TAPER))
