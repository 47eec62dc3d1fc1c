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
_REST = 140  # milliseconds
_BRIEF_REST = 80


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
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._redraw)

    def set_layers(self, layers: Sequence[Layer], is_heavy: bool) -> None:
        """Heavy ones are stretched while the view moves, and redrawn when it rests."""
        self._layers = layers
        self._is_heavy = is_heavy
        kept = self._images if self._drawn == self.frame else {}
        self._images = {layer: kept[layer] for layer in layers if layer in kept}
        self.update()

    def replace_soon(self, old: Layer, new: Layer) -> None:
        """Let one layer's image stand for another's, until the changes pause."""
        if old in self._images:
            self._images[new] = self._images[old]
            self._rest.start(_BRIEF_REST)

    def set_frame(self, frame: Frame) -> None:
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
            if self._is_heavy:
                self._rest.start(_REST)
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
        (left, right), (bottom, top) = frame.x(np.array(drawn.across)), frame.y(np.array(drawn.up))
        for layer in self._layers:
            if layer not in self._images:
                picture = Picture(drawn.width, drawn.height, layer(drawn))
                self._images[layer] = render(picture, painter.device().devicePixelRatioF())
            painter.drawImage(QRectF(left, top, right - left, bottom - top), self._images[layer])
        paint(painter, self._marks(frame))
