"""What the plot draws: cached layers of regions and rows, and the marks that move over it."""

from collections.abc import Callable, Sequence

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
        self._layers: Sequence[Layer] = ()
        self._is_heavy = False
        self._drawn = self.frame  # the frame that the images show
        self._images: dict[Layer, QImage] = {}
        self._rest = QTimer(self, singleShot=True, interval=140)
        self._rest.timeout.connect(self._redraw)
        self._postponed: Layer | None = None
        self._stand_in: QImage | None = None
        self._resume = QTimer(self, singleShot=True, interval=80)
        self._resume.timeout.connect(self._draw_postponed)

    def set_layers(self, layers: Sequence[Layer], is_heavy: bool) -> None:
        """Heavy ones are stretched while the view moves, and redrawn when it rests."""
        self._layers = layers
        self._is_heavy = is_heavy
        kept = self._images if self._drawn == self.frame else {}
        self._images = {layer: kept[layer] for layer in layers if layer in kept}
        self.update()

    def postpone(self, layer: Layer, stand_in: Layer | None) -> None:
        """Leave a slow layer until the changes pause, and show an earlier one meanwhile."""
        if stand_in is None or stand_in is not self._postponed:
            self._stand_in = self._images.get(stand_in) if stand_in else None
        self._postponed = layer
        self._resume.start()

    def _draw_postponed(self) -> None:
        self._postponed = self._stand_in = None
        self.update()

    def set_frame(self, frame: Frame) -> None:
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
            self._stand_in = None
            if self._is_heavy:
                self._rest.start()
            else:
                self._redraw()

    def _redraw(self) -> None:
        self._images = {}
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        frame = self.frame
        if not self._images:
            self._drawn = frame
        drawn = self._drawn
        sharpness = painter.device().devicePixelRatioF() * painter.transform().m11()
        (left, right), (bottom, top) = frame.x(np.array(drawn.across)), frame.y(np.array(drawn.up))
        for layer in self._layers:
            if layer is not self._postponed and layer not in self._images:
                picture = Picture(drawn.width, drawn.height, layer(drawn))
                self._images[layer] = render(picture, sharpness)
            if (image := self._images.get(layer, self._stand_in)) is not None:
                painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
        paint(painter, self._marks(frame))
