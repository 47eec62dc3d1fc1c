"""A small map of the tree, shown while part of it is out of sight."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.painting import paint, render
from cartstudio.diagram.shapes import Box, Picture
from cartstudio.diagram.tree.overview import overview
from cartstudio.ui.tree_view.view import TreeView
from cartstudio.wording.catalogue import _

_WIDTH = 150
_HEIGHT = 84
_INSET = 10


class Minimap(QWidget):
    def __init__(self, view: TreeView) -> None:
        super().__init__(view)
        self.setAccessibleName(_("Map of the tree"))
        self.setFixedSize(_WIDTH, _HEIGHT)
        self._view = view
        self._drawn_for: tuple[object, ...] = ()
        view.moved.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        view = self._view
        self.setVisible(not view.seen.adjusted(-8, -8, 8, 8).contains(view.extent))
        self.move(view.width() - _WIDTH - _INSET, view.height() - _HEIGHT - _INSET)
        self.update()

    def _zooms(self) -> tuple[float, float]:
        return _WIDTH / self._view.extent.width(), _HEIGHT / self._view.extent.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram = self._view.item.diagram
        across, down = self._zooms()
        theme = diagram.look.theme
        ratio = self.devicePixelRatioF()
        if self._drawn_for != (diagram.layout, diagram.look):
            self._drawn_for = diagram.layout, diagram.look
            card = Box(
                0.5, 0.5, _WIDTH - 1, _HEIGHT - 1, fill=theme.panel, stroke=theme.branch, radius=4
            )
            shapes = overview(replace(diagram, lit=()), (0, 0, *diagram.layout.size), across, down)
            self._image = render(Picture(_WIDTH, _HEIGHT, [card, *shapes]), ratio)
        seen = self._view.seen.intersected(self._view.extent)
        width, height = max(seen.width() * across - 2, 3), max(seen.height() * down - 2, 3)
        x, y = seen.x() * across + 1, seen.y() * down + 1
        box = Box(x, y, width, height, fill=None, stroke=theme.accent, stroke_width=1.6, radius=2)
        with QPainter(self) as painter:
            painter.drawImage(QRectF(self.rect()), self._image)
            paint(painter, [box])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        across, down = self._zooms()
        self._view.look_at(QPointF(event.position().x() / across, event.position().y() / down))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
