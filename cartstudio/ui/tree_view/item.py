"""The whole tree as one graphics item, which draws only what can be seen."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from cartstudio.diagram.painting import frame_of, paint
from cartstudio.diagram.shapes import Box, Group, Shape
from cartstudio.diagram.theme import blend
from cartstudio.diagram.tree.overview import overview
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.wording.catalogue import ngettext

DETAILED_FROM = 0.34  # Below this zoom text cannot be read, and nodes are plain blocks.
_MOST_LINKS = 400


class TreeItem(QGraphicsItem):
    def __init__(self, diagram: TreeDiagram) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.diagram = diagram
        self.selected: int | None = None
        self.hovered: int | None = None
        self.picked_rows: Ints | None = None  # This counts the picked rows in each node.
        self._drawn: dict[int, Shape] = {}

    def show_diagram(self, diagram: TreeDiagram) -> None:
        if diagram.layout is not self.diagram.layout:
            self.prepareGeometryChange()
        self.diagram = diagram
        self._drawn = {}

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, *self.diagram.layout.size).adjusted(-40, -40, 40, 40)

    def rect_of(self, node: int | None) -> QRectF | None:
        layout = self.diagram.layout
        if node is None or (slot := layout.slot_of(node)) is None:
            return None
        return QRectF(*layout.frame(slot))

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        zoom = painter.transform().m11()
        area = option.exposedRect
        theme = self.diagram.look.theme
        shapes: list[Shape] = []
        for node, strength in ((self.hovered, 0.3), (self.selected, 0.5)):
            if rect := self.rect_of(node):
                reach = max(4, 3 / zoom)
                halo = rect.adjusted(-reach, -reach, reach, reach)
                fill = blend(theme.paper, theme.accent, strength)
                shapes.append(Box(*frame_of(halo), fill, radius=7 + reach))
        if zoom < DETAILED_FROM:
            shapes.append(Group(overview(self.diagram, frame_of(area), zoom, zoom), scale=1 / zoom))
        else:
            shapes += self._in_detail(area)
        paint(painter, shapes)

    def _in_detail(self, area: QRectF) -> list[Shape]:
        diagram = self.diagram
        layout = self.diagram.layout
        left, top, width, height = frame_of(area.adjusted(-20, -20, 20, 20))
        right = left + width
        bottom = top + height
        x0, x1, y0, y1 = layout.link_bounds
        near = np.flatnonzero((x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top))
        x0, x1, y0, y1 = (side[near] for side in layout.bounds)
        inside = near[(x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top)]
        linked = np.union1d(inside, near[:: len(near) // _MOST_LINKS + 1]).tolist()
        links = [slot for slot in linked if slot]
        links.sort(key=lambda slot: layout.nodes[slot] in diagram.lit)
        shapes = [self._shape(-slot) for slot in links] + [
            self._shape(slot) for slot in inside.tolist()
        ]
        if self.picked_rows is not None:
            for slot in inside.tolist():
                node = layout.nodes[slot]
                if self.picked_rows[node] and layout.is_end[slot]:
                    x, y, width, height = layout.frame(slot)
                    y = layout.figure_y(slot) if layout.sideways else y + height + 4
                    count = int(self.picked_rows[node])
                    text = ngettext("{count} picked", "{count} picked", count)
                    shapes += diagram.badge(x + width + 2, y, text)
        return shapes

    def _shape(self, key: int) -> Shape:
        """Return a slot's node or, for a negative key, its link."""
        if key not in self._drawn:
            self._drawn[key] = self.diagram.link(-key) if key < 0 else self.diagram.node(key)
        return self._drawn[key]
