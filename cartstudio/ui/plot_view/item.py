"""What the plot draws: cached layers of regions and rows, and the marks that move over it."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from cartstudio.diagram.painting import paint, render
from cartstudio.diagram.plot.scatter import Frame
from cartstudio.diagram.shapes import Picture, Shape
from cartstudio.ui.base.jobs import Runner

Layer = Callable[[Frame], list[Shape]]


class PlotItem(QGraphicsObject):
    """Draws in the pixels of its view box, so that dashes and markers keep their size."""

    def __init__(self, marks: Layer, runner: Runner) -> None:
        super().__init__()
        self.frame = Frame((0, 1), (0, 1), 1, 1)
        self._marks = marks
        self._layers: Sequence[Layer] = ()
        self._is_heavy = False
        self._drawn = self.frame  # This is the frame that the images show.
        self._images: dict[Layer, QImage] = {}
        self._rest = QTimer(self, singleShot=True, interval=140)
        self._rest.timeout.connect(self._redraw)
        self._slow: Layer | None = None
        self._needs_worker = False
        # This is the latest image of a slow layer.
        self._latest: tuple[Layer | None, Frame, QImage] | None = None
        self._resume = QTimer(self, singleShot=True, interval=80)
        self._resume.timeout.connect(self.update)
        self._runner = runner

    def set_layers(self, layers: Sequence[Layer], is_heavy: bool) -> None:
        """Heavy ones are stretched while the view moves, and redrawn when it rests."""
        self._layers = layers
        self._is_heavy = is_heavy
        kept = self._images if self._drawn == self.frame else {}
        self._images = {layer: kept[layer] for layer in layers if layer in kept}
        self.update()

    def postpone(self, layer: Layer, stand_in: Layer | None, needs_worker: bool) -> None:
        """Leave a slow layer until the changes pause, and show an earlier one meanwhile."""
        if stand_in is None or stand_in is not self._slow:
            image = self._images.get(stand_in) if stand_in else None
            self._latest = None if image is None else (stand_in, self._drawn, image)
        self._slow = layer
        self._needs_worker = needs_worker
        self._runner.cancel()
        self._resume.start()

    def set_frame(self, frame: Frame) -> None:
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame = frame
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
        if not self._images:
            self._drawn = self.frame
        drawn = self._drawn
        sharpness = painter.device().devicePixelRatioF() * painter.transform().m11()
        for layer in self._layers:
            if layer is self._slow:
                self._draw_slow(layer, drawn, sharpness)
                if self._latest is not None:
                    self._stretch(painter, *self._latest[1:])
                continue
            if layer not in self._images:
                self._images[layer] = _image(layer, drawn, sharpness)
            self._stretch(painter, drawn, self._images[layer])
        paint(painter, self._marks(self.frame))

    def _stretch(self, painter: QPainter, drawn: Frame, image: QImage) -> None:
        left, right = self.frame.x(np.array(drawn.across))
        bottom, top = self.frame.y(np.array(drawn.up))
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)

    def _draw_slow(self, layer: Layer, frame: Frame, sharpness: float) -> None:
        def show(image: QImage) -> None:
            self._latest = layer, frame, image
            self.update()

        is_drawn = self._latest is not None and self._latest[:2] == (layer, frame)
        if is_drawn or self._runner.job or self._resume.isActive():
            return
        if self._needs_worker:
            self._runner.start(lambda _job: _image(layer, frame, sharpness), show)
        else:
            self._latest = layer, frame, _image(layer, frame, sharpness)


def _image(layer: Layer, frame: Frame, sharpness: float) -> QImage:
    return render(Picture(frame.width, frame.height, layer(frame)), sharpness)
