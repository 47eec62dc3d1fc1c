"""A page of an export, shown whole on a quiet ground."""

from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from cartstudio.ui.base.style import theme

_MARGIN = 12
_RADIUS = 10


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.note = ""  # This stands in the middle while there is no image.

    def show_page(self, image: QImage, note: str = "") -> None:
        self.image = image
        self.note = note
        self.update()

    def edge_colour(self) -> str:
        return theme().line

    def paintEvent(self, _event: QPaintEvent) -> None:
        whole = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        room = whole - QMarginsF(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            painter.setPen(QPen(QColor(self.edge_colour())))
            painter.setBrush(QColor(theme().panel))
            painter.drawRoundedRect(whole, _RADIUS, _RADIUS)
            if self.image.isNull():
                painter.setPen(QColor(theme().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, self.note)
                return
            size = QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(room.topLeft(), size)
            place.moveCenter(room.center())
            # A painter skips pixels when it shrinks an image much, which breaks up small type.
            pixels = (size * self.devicePixelRatio()).toSize()
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(place.toRect(), self.image.scaled(pixels, mode=smooth))
            painter.setPen(QColor(theme().line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(place.toRect()).adjusted(-0.5, -0.5, 0.5, 0.5))
