"""The grid's headings, each with its column's name, its type or role, and a small chart."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip, QWidget

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Box, Group, Label, Lines, Shape
from cartstudio.diagram.text import elide, width_of, wrap
from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import theme
from cartstudio.ui.pages.data.listing import PREDICTION, Listing
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.catalogue import _

PADDING = 12
MOST_LINES = 3
_LINE = 17
_TOP = 10
_UNDER_NAME = 52  # The caption and the chart take this height.
_CAPTION = 22


class Headings(QHeaderView):
    """A click on the caption asks for the column's menu, and any other click chooses the column."""

    chosen = Signal(int)
    menu_wanted = Signal(int, QPoint)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setAccessibleName(_("Headings"))
        self.setMinimumSectionSize(3 * PADDING)
        self.listing: Listing | None = None
        self.lines = 1  # The longest name takes this many.
        self._pressed = (-1, 0)

    def sizeHint(self) -> QSize:
        return QSize(0, self._caption_top + _UNDER_NAME)

    def caption_at(self, at: int) -> QPoint:
        return QPoint(self.sectionViewportPosition(at) + PADDING, self._caption_top + _CAPTION // 2)

    def ask_for_menu(self, at: int) -> None:
        below = self.caption_at(at) + QPoint(-PADDING // 2, _CAPTION // 2)
        self.menu_wanted.emit(at, self.viewport().mapToGlobal(below))

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        if self.listing is not None:
            shapes = self._draw(self.listing, at, rect.width(), rect.height())
            paint(painter, [Group(shapes, rect.x(), rect.y())])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = self.logicalIndexAt(event.position().toPoint())
        is_on_edge = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        is_click = event.button() == Qt.MouseButton.LeftButton and not is_on_edge
        self._pressed = (at if is_click else -1, self.length())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        at = self.logicalIndexAt(point)
        # A press that has resized a column is no click.
        if self.listing is None or at < 0 or self._pressed != (at, self.length()):
            return
        is_on_caption = 0 <= point.y() - self._caption_top < _CAPTION
        if is_on_caption and isinstance(self.listing.keys[at], str):
            self.ask_for_menu(at)
        else:
            self.chosen.emit(at)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (at := self.logicalIndexAt(event.pos())) >= 0:
            self.menu_wanted.emit(at, event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.listing is not None:
            at = self.logicalIndexAt(event.pos())
            if at >= 0 and isinstance(name := self.listing.keys[at], str):
                QToolTip.showText(event.globalPos(), tip(self.listing.columns.hint(name)), self)
                return True
        return super().viewportEvent(event)

    @property
    def _caption_top(self) -> int:
        return _TOP + self.lines * _LINE

    def _draw(self, listing: Listing, at: int, width: int, height: int) -> list[Shape]:
        colours = theme()
        columns = listing.columns
        key = listing.keys[at]
        room = width - 2 * PADDING
        is_unused = isinstance(key, str) and columns.is_unused(key)
        shapes: list[Shape] = [
            Box(0, 0, width, height, colours.line),
            Box(0, 0, width - 1, height - 1, colours.panel if is_unused else colours.paper),
        ]
        ink = colours.ink if at else colours.muted
        for line, text in enumerate(wrap(listing.titles[at], room + 2, 13, True, self.lines)):
            y = _TOP + (line + 0.5) * _LINE
            shapes.append(Label(PADDING, y, text, 13, ink, bold=True, anchor="start"))
        middle = self._caption_top + _CAPTION / 2 - 1
        if listing.sorting.by == key and (at or listing.sorting.descends):
            arrow = "↓" if listing.sorting.descends else "↑"
            shapes.append(Label(width - 7, middle, arrow, 13, colours.accent, anchor="end"))
        if not isinstance(key, str):
            if (
                key == PREDICTION
                and columns.target
                and listing.project.tree.outcome.is_right_or_wrong
            ):
                note = elide(_("✗ is wrong"), room, 12)
                shapes.append(Label(PADDING, middle, note, 12, colours.muted, anchor="start"))
            return shapes
        caption = elide(columns.caption(key), room - 16, 12)
        ink = colours.muted if columns.is_plain(key) else colours.accent
        left = PADDING + width_of(caption, 12) + 7
        xs = left + np.array([0, 4, 4, 8])
        ys = middle + np.array([-2, 2, 2, -2])
        shapes.append(Label(PADDING, middle, caption, 12, ink, anchor="start"))
        shapes.append(Lines(np.array([(*xs[:2], *ys[:2]), (*xs[2:], *ys[2:])]), ink, width=1.2))
        if columns.roles.of(key).role != "identifier":
            grey = blend(colours.paper, colours.muted, 0.45)
            fill = colours.accent if key == columns.target else grey
            top = self._caption_top + _CAPTION + 1
            shapes += columns.sketch(key).chart(PADDING, top, min(room, 130), 20, fill)
        return shapes
