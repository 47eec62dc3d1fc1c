"""Shapes on a QPainter: the screen, PNG, PDF and the printer."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QBuffer, QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QImageWriter,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from cartstudio.diagram.shapes import (
    ANCHORS,
    Box,
    Dots,
    DotStyle,
    Group,
    Label,
    Lines,
    Link,
    Patches,
    Picture,
    Raster,
    Shape,
)
from cartstudio.diagram.text import font, width_of

DASHES = (4.0, 3.0)  # These are in line widths.
BASELINE = 0.36  # The baseline lies this many font sizes below a line's middle.
_LEAST_DOTS_TO_STAMP = 50


def paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        match shape:
            case Label():
                _label(painter, shape)
            case Box():
                painter.setPen(_pen(shape.stroke, shape.stroke_width, shape.dashed))
                painter.setBrush(_brush(shape.fill))
                rect = QRectF(shape.x, shape.y, shape.width, shape.height)
                painter.drawRoundedRect(rect, shape.radius, shape.radius)
            case Link():
                path = QPainterPath(QPointF(*shape.start))
                path.cubicTo(*shape.controls[0], *shape.controls[1], *shape.curve_end)
                path.lineTo(*shape.stop)
                painter.strokePath(path, _pen(shape.colour, shape.width))
            case Group():
                painter.save()
                painter.translate(shape.x, shape.y)
                painter.scale(shape.scale, shape.scale)
                paint(painter, shape.shapes)
                painter.restore()
            case Patches():
                _patches(painter, shape)
            case Lines():
                painter.setPen(_pen(shape.colour, shape.width, shape.dashed))
                painter.drawLines([QLineF(a, c, b, d) for a, b, c, d in shape.ends.tolist()])
            case Dots():
                _dots(painter, shape)
            case Raster():
                painter.drawImage(
                    QRectF(shape.x, shape.y, shape.width, shape.height), image_of(shape)
                )


def render(picture: Picture, scale: float) -> QImage:
    size = round(picture.width * scale), round(picture.height * scale)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise MemoryError
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint(painter, [Group(picture.shapes, scale=scale)])
    return image


def frame_of(rect: QRect | QRectF) -> tuple[float, float, float, float]:
    return rect.x(), rect.y(), rect.width(), rect.height()


def image_of(raster: Raster) -> QImage:
    height, width = raster.pixels.shape
    pixels = np.ascontiguousarray(raster.pixels)
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    if not QImageWriter(buffer, b"png").write(image):
        raise MemoryError
    return bytes(buffer.data().data())


def _pen(colour: str | None, width: float = 1.0, dashed: bool = False) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern(list(DASHES))
    return pen


def _brush(colour: str | None) -> QBrush:
    return QBrush() if colour is None else QBrush(QColor(colour))


def _label(painter: QPainter, label: Label) -> None:
    painter.setFont(font(label.size, label.bold))
    painter.setPen(QColor(label.colour))
    before = ANCHORS[label.anchor] * width_of(label.text, label.size, label.bold)
    start = QPointF(-before, BASELINE * label.size)
    if label.upright:
        painter.save()
        painter.translate(label.x, label.y)
        painter.rotate(-90)
        painter.drawText(start, label.text)
        painter.restore()
    else:
        painter.drawText(start + QPointF(label.x, label.y), label.text)
    if label.tail:
        _label(painter, label.tail)


def _patches(painter: QPainter, patches: Patches) -> None:
    # Smoothed edges would leave seams between neighbours.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(_pen(None))
    painter.setBrush(_brush(patches.fill))
    painter.drawRects([QRectF(a, c, b - a, d - c) for a, b, c, d in patches.edges.tolist()])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _dots(painter: QPainter, dots: Dots) -> None:
    engine = painter.paintEngine()
    if engine.type() != engine.Type.Raster or len(dots.x) < _LEAST_DOTS_TO_STAMP:
        for x, y, style in dots.each():
            _dot(painter, x, y, style)
        return
    # Stamping a small image is several times as fast as drawing an outline.
    zoom = painter.transform().m11() * painter.device().devicePixelRatioF()
    reach = round(max(style.radius for style in dots.styles) * 1.6 + 2)
    stamps = {}
    for number in np.unique(dots.style).tolist():
        alone = Picture(2 * reach, 2 * reach, [Dots.one(reach, reach, dots.styles[number])])
        stamps[number] = render(alone, zoom)
        stamps[number].setDevicePixelRatio(zoom)
    for x, y, number in zip(dots.x.tolist(), dots.y.tolist(), dots.style.tolist(), strict=True):
        painter.drawImage(QPointF(x - reach, y - reach), stamps[number])


def _dot(painter: QPainter, x: float, y: float, style: DotStyle) -> None:
    painter.setPen(_pen(style.stroke, style.stroke_width))
    painter.setBrush(_brush(style.fill))
    if corners := style.corners(x, y):
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
    else:
        painter.drawEllipse(QPointF(x, y), style.radius, style.radius)
