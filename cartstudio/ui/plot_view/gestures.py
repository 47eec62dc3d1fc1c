"""What the pointer and the arrow keys do in the plot."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QToolTip

from cartstudio.diagram.plot.overlays import RECORD_SIZE
from cartstudio.diagram.shapes import Point
from cartstudio.tree.explain.trace import Entries, Trace
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.plot_view.region_plot import RegionPlot
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import Picked, ViewState
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.catalogue import _

_NEAR_BOUNDARY = 4.0
LEAST_DRAG = 4.0
_KEY_STEP = 8.0
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class PlotGestures(QObject):
    held = Signal(bool)  # A button went down in the plot, or came up again.

    def __init__(self, plot: RegionPlot, state: ViewState) -> None:
        super().__init__(plot)
        self._plot = plot
        self._state = state
        self.lassoes = False  # If it is set, a drag draws a lasso without Shift.
        self._pressed_at: Point | None = None
        self._has_moved = False
        self._on_drag: Callable[[Point], None] = self._place_record
        self._on_release: Callable[[Point], None] | None = None
        plot.viewport().installEventFilter(self)
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._nudge(event)
        if kind == QEvent.Type.Leave:
            self._plot.point_under_pointer = None
            self._state.hover(None)
        if kind in (QEvent.Type.Hide, QEvent.Type.WindowDeactivate):  # No release will come.
            self._let_go()
        if isinstance(event, QHelpEvent) and watched is not self._plot:
            text = self._plot.about_region(self._place(self._plot.pixel_of(QPointF(event.pos()))))
            QToolTip.showText(event.globalPos(), tip(text), self._plot)
            return True
        if not isinstance(event, QMouseEvent) or watched is self._plot:
            return False
        pixel = self._plot.pixel_of(event.position())
        if kind == QEvent.Type.MouseButtonRelease:
            if self._pressed_at is not None and self._on_release is not None:
                self._on_release(pixel)
            self._let_go()
        elif kind != QEvent.Type.MouseMove:
            self._press(pixel, event)
        elif self._pressed_at is None:
            self._hover(pixel)
        elif self._has_moved or math.dist(pixel, self._pressed_at) >= LEAST_DRAG:
            self._has_moved = True
            self._on_drag(pixel)
        return True

    def _let_go(self) -> None:
        if self._pressed_at is not None:
            self._pressed_at = None
            self.held.emit(False)

    def _press(self, pixel: Point, event: QMouseEvent) -> None:
        if not self._is_inside(pixel):
            return
        self._pressed_at = pixel
        self.held.emit(True)
        self._has_moved = False
        self._on_release = None
        self._on_drag = self._place_record
        if event.button() != Qt.MouseButton.LeftButton:
            self._on_drag = self._pan
        elif self.lassoes or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._plot.lasso = [pixel]
            self._on_drag = self._extend_lasso
            self._on_release = self._close_lasso
        elif self._is_on_record(pixel):
            self._state.show_record()
        else:
            if (cut := self._boundary_near(pixel)) is not None:
                drag = Drag(self._state.document.project)
                self._on_drag = lambda to: self._move_boundary(*cut, to, drag)
                self._on_release = lambda _: None if self._has_moved else self._click(pixel)
            else:
                self._click(pixel)

    def _click(self, pixel: Point) -> None:
        if (point := self._point_near(pixel)) is None:
            self._place_record(pixel)
        else:
            self._state.trace_row(int(self._plot.diagram.scatter.rows[point]))

    def _record_at(self, pixel: Point) -> Entries:
        """Among cells, the columns that are not plotted or locked are typical of the cell."""
        diagram = self._plot.diagram
        state = self._state
        place = self._place(pixel)
        entries = diagram.entries_at(*place, self._plot.frame)
        if diagram.projection is None:
            return entries
        locked = {name: entry for name, entry in state.record.items() if name in state.view.locked}
        typical = diagram.typical_of(diagram.box_at(*place))
        return typical.entries(locked | entries, state.project.assessment.profiles)

    def _leaf_at(self, pixel: Point) -> int | None:
        """Return the one that a click would reach."""
        diagram = self._plot.diagram
        if diagram.projection is None:
            return diagram.leaf_at(*self._place(pixel))
        if (point := self._plot.point_under_pointer) is not None:
            return int(self._state.project.assessment.leaf_of_row[diagram.scatter.rows[point]])
        return Trace.of(diagram.tree, {**self._state.record, **self._record_at(pixel)}).leaf

    def _hover(self, pixel: Point) -> None:
        plot = self._plot
        shape = Qt.CursorShape.ArrowCursor
        is_inside = self._is_inside(pixel)
        plot.point_under_pointer = self._point_near(pixel) if is_inside else None
        if is_inside:
            shape = Qt.CursorShape.CrossCursor
            if self._is_on_record(pixel):
                shape = Qt.CursorShape.SizeAllCursor
            elif (cut := self._boundary_near(pixel)) is not None:
                shape = Qt.CursorShape.SplitVCursor if cut[1] else Qt.CursorShape.SplitHCursor
            elif plot.point_under_pointer is not None:
                shape = Qt.CursorShape.PointingHandCursor
        plot.viewport().setCursor(Qt.CursorShape.CrossCursor if self.lassoes else shape)
        leaf = self._leaf_at(pixel) if is_inside else None
        self._state.hover(None if leaf is None else Node(plot.diagram.tree, leaf))
        plot.item.update()

    # The record

    def _place_record(self, pixel: Point) -> None:
        self._plot.point_under_pointer = None
        self._state.hover(None)
        self._state.place(self._record_at(pixel))

    def _record_pixel(self) -> Point | None:
        place = self._plot.record_place()
        frame = self._plot.frame
        return place and (frame.x(place[0]), frame.y(place[1]))

    def _is_on_record(self, pixel: Point) -> bool:
        record = self._record_pixel() if self._state.trace else None
        return record is not None and math.dist(record, pixel) <= RECORD_SIZE * 0.6

    def _nudge(self, event: QKeyEvent) -> bool:
        direction = ARROWS.get(Qt.Key(event.key()))
        frame = self._plot.frame
        if direction is None:
            return False
        x, y = self._record_pixel() or (frame.width / 2, frame.height / 2)
        scatter = self._plot.diagram.scatter
        step_x, step_y = (
            max(_KEY_STEP, (axis.is_stepped or axis.is_whole) / pixel)
            for axis, pixel in zip((scatter.across, scatter.up), frame.pixel, strict=True)
        )
        self._place_record((x + direction[0] * step_x, y + direction[1] * step_y))
        return True

    # Boundaries

    def _boundary_near(self, pixel: Point) -> tuple[Node, int] | None:
        """(node, 0 across or 1 up) of a threshold that can be dragged."""
        diagram = self._plot.diagram
        state = self._state
        if not state.project.has_rows or state.replayed is not None:
            return None
        edges, seen = self._plot.frame.clipped(diagram.cuts)
        outside = np.maximum(edges[:, ::2] - pixel, pixel - edges[:, 1::2]).max(axis=1)
        for at in np.argsort(outside)[:4] if len(edges) < 2000 else []:
            node = int(diagram.cut_nodes[seen][at])
            side = int(edges[at, 0] != edges[at, 1])
            own = diagram.tree.tests_of(node)[0]
            column = diagram.scatter.columns[-1 if side else 0]
            is_threshold = own["value_count"] == 0 and own["column"] == column
            if outside[at] <= _NEAR_BOUNDARY and is_threshold:
                return Node(diagram.tree, node), side
        return None

    def _move_boundary(self, node: Node, side: int, pixel: Point, drag: Drag) -> None:
        scatter = self._plot.diagram.scatter
        frame = self._plot.frame
        axis = scatter.up if side else scatter.across
        threshold = axis.threshold_at(self._place(pixel)[side], frame.pixel[side])
        split = replace(Split.at(node.tree, node.number), threshold=threshold)
        self._state.document.edit(
            _("Move a boundary"), node, lambda editor, at: editor.use_split(at, split), drag
        )

    # Rows

    def _point_near(self, pixel: Point) -> int | None:
        return self._plot.diagram.dot_at(*self._place(pixel), self._plot.frame)

    def _extend_lasso(self, pixel: Point) -> None:
        self._plot.lasso.append(pixel)
        self._plot.item.update()

    def _close_lasso(self, _pixel: Point) -> None:
        plot = self._plot
        frame = self._plot.frame
        scatter = self._plot.diagram.scatter
        corners = plot.lasso
        plot.lasso = []
        if not self._state.project.has_rows or not self._has_moved:
            self._state.pick(None)
            return
        (x0, y0), (x1, y1) = corners[0], corners[-1]
        length = sum(map(math.dist, corners, corners[1:]))
        if length < 1.15 * math.dist(corners[0], corners[-1]):  # A straight drag means a box.
            corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        mask = QImage(int(frame.width) + 1, int(frame.height) + 1, QImage.Format.Format_ARGB32)
        mask.fill(0)
        with QPainter(mask) as painter:
            painter.setBrush(Qt.GlobalColor.black)
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        is_inside = np.frombuffer(mask.constBits(), np.uint32).reshape(mask.height(), -1) > 0
        seen = np.flatnonzero(scatter.within(frame))
        hits = is_inside[frame.y(scatter.y[seen]).astype(int), frame.x(scatter.x[seen]).astype(int)]
        self._state.pick(Picked(np.unique(scatter.rows[seen[hits]]), _("inside the lasso")))

    # The view

    def _pan(self, pixel: Point) -> None:
        assert self._pressed_at is not None
        x0, y0 = self._pressed_at
        self._pressed_at = pixel
        across, up = self._plot.frame.pixel
        self._plot.box.translateBy(x=(x0 - pixel[0]) * across, y=(pixel[1] - y0) * up)

    def _is_inside(self, pixel: Point) -> bool:
        return 0 <= pixel[0] <= self._plot.frame.width and 0 <= pixel[1] <= self._plot.frame.height

    def _place(self, pixel: Point) -> Point:
        """Return the place in the plane, kept inside the frame."""
        frame = self._plot.frame
        x, y = np.clip(pixel, 0.5, (frame.width - 0.5, frame.height - 0.5))
        across, up = frame.pixel
        return float(frame.across[0] + x * across), float(frame.up[1] - y * up)
