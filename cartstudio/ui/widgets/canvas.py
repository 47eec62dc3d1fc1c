"""A graphics view that zooms at the pointer, pans by dragging, and fits until told otherwise."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QGestureEvent,
    QGraphicsItem,
    QGraphicsScene,
    QGraphicsView,
    QPinchGesture,
)

LARGEST_FIT = 1.15
_LARGEST_ZOOM = 4.0
_MARGIN = 8


class Canvas(QGraphicsView):
    moved = Signal()
    clicked = Signal(QPointF)  # It carries the place in the scene of a click without a drag.

    def __init__(self, item: QGraphicsItem) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().addItem(item)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setAcceptDrops(False)  # A dropped file is the window's business.
        self.viewport().setMouseTracking(True)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)
        self.extent = QRectF(0, 0, 1, 1)
        self.stays_fitted = True
        self.largest_fit = LARGEST_FIT
        self._centre = QPointF()
        self._pressed_at: QPointF | None = None
        self._dragged_from: QPointF | None = None

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def room(self) -> tuple[float, float]:
        size = self.viewport().size()
        return max(size.width() - 2 * _MARGIN, 50), max(size.height() - 2 * _MARGIN, 50)

    @property
    def seen(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    @property
    def fitting_zoom(self) -> float:
        width, height = self.room
        return min(width / self.extent.width(), height / self.extent.height(), self.largest_fit)

    def fit(self) -> None:
        self.look_at(self.extent.center(), self.fitting_zoom, stays_fitted=True)

    def look_at(
        self, centre: QPointF, zoom: float | None = None, stays_fitted: bool = False
    ) -> None:
        zoom = zoom or self.zoom
        self.stays_fitted = stays_fitted
        # Some of the drawing always stays in sight.
        reach_x, reach_y = (side * 0.45 / zoom for side in self.room)
        limits = self.extent.adjusted(-reach_x, -reach_y, reach_x, reach_y)
        self._centre = QPointF(
            min(max(centre.x(), limits.left()), limits.right()),
            min(max(centre.y(), limits.top()), limits.bottom()),
        )
        self.setSceneRect(limits.adjusted(-2 * reach_x, -2 * reach_y, 2 * reach_x, 2 * reach_y))
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(self._centre)
        self.moved.emit()

    def pan_by(self, shift: QPointF) -> None:
        """Move the view by a shift that is given in the scene's units."""
        self.look_at(self._centre + shift)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """The scene's point under `at` stays there."""
        offset = QPointF() if at is None else at - QRectF(self.viewport().rect()).center()
        zoom = min(max(self.zoom * factor, self.fitting_zoom / 2), _LARGEST_ZOOM)
        self.look_at(self._centre + offset / self.zoom - offset / zoom, zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0016 ** event.angleDelta().y(), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):  # This comes from a touchpad.
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
            return True
        if isinstance(event, QGestureEvent):  # This comes from a touch screen.
            pinch = event.gesture(Qt.GestureType.PinchGesture)
            if isinstance(pinch, QPinchGesture):
                self.zoom_by(
                    pinch.scaleFactor(), self.viewport().mapFromGlobal(pinch.centerPoint())
                )
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.stays_fitted:
            self.fit()
        else:
            self.look_at(self._centre)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at = event.position()
            self._dragged_from = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        start = self._pressed_at if self._dragged_from is None else self._dragged_from
        distance = (event.position() - start).manhattanLength()
        if self._dragged_from is not None or distance >= QApplication.startDragDistance() / 2:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan_by((start - event.position()) / self.zoom)
            self._dragged_from = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._pressed_at is not None and self._dragged_from is None
        self._pressed_at = None
        self.viewport().unsetCursor()
        if is_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.mapToScene(event.position().toPoint()))
