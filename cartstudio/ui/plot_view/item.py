"""What the plot draws: a cached ground of regions and rows, and the marks that move over it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from cartstudio.diagram.painting import paint, render
from cartstudio.diagram.plot.scatter import Frame
from cartstudio.diagram.shapes import Picture, Shape

Layer = Callable[[Frame], list[Shape]]


class PlotItem(QGraphicsObject):
    """Draws in the pixels of its view box, so that dashes and markers keep their size."""

    def __init__(self, marks: Layer) -> None:
        super().__init__()
        self.frame = Frame((0, 1), (0, 1), 1, 1)
        self._marks = marks
        self._ground: Layer = lambda _: []
        self._is_heavy = False
        self._image: tuple[Frame, QImage] | None = None
        self._rest = QTimer(self, singleShot=True, interval=140)
        self._rest.timeout.connect(self._redraw)

    def set_ground(self, ground: Layer, is_heavy: bool) -> None:
        """A heavy ground is stretched while the view moves, and redrawn when it rests."""
        self._ground = ground
        self._is_heavy = is_heavy
        self._redraw()

    def set_frame(self, frame: Frame) -> None:
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
            if self._is_heavy:
                self._rest.start()
            else:
                self._redraw()

    def _redraw(self) -> None:
        self._image = None
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        frame = self.frame
        if self._image is None:
            picture = Picture(frame.width, frame.height, self._ground(frame))
            self._image = frame, render(picture, painter.device().devicePixelRatioF())
        drawn, image = self._image
        (left, right), (bottom, top) = frame.x(np.array(drawn.across)), frame.y(np.array(drawn.up))
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
        paint(painter, self._marks(frame))
