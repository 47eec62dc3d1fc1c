"""The scatter plot of the rows over the tree's regions."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsItem

from cartstudio.diagram.painting import paint
from cartstudio.diagram.plot import layers
from cartstudio.diagram.plot.axis import Axis
from cartstudio.diagram.plot.cell_labels import is_under_record, region_wordings
from cartstudio.diagram.plot.gutters import BOTTOM_GUTTER, axis_labels, left_gutter
from cartstudio.diagram.plot.overlays import border, outline, record_marks
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.plot.scatter import Frame, Scatter
from cartstudio.diagram.shapes import Dots, DotStyle, Group, Label, Lines, Point, Shape
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.plot_view.item import Layer, PlotItem
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.chart import BarePlot
from cartstudio.wording.catalogue import _

_HEAVY = 1500  # This counts points or regions.
_SLOW = 100_000  # More points than these are drawn by a worker, a moment after the rest.
_REGIONS = Aspect.PROJECT | Aspect.PLOT | Aspect.SLICE | Aspect.LOOK  # The regions depend on these.


class RegionPlot(BarePlot):
    redrawn = Signal()  # It has another diagram.
    magnification = 1.0

    def __init__(self, state: ViewState) -> None:
        super().__init__(_("Plot of the rows and the tree's regions"))
        self.setAccessibleDescription(_("The arrow keys move a record through the plot."))
        self.setObjectName("region_plot")
        self.setMinimumSize(260, 140)
        self.box.setMouseEnabled(True, True)
        self.getPlotItem().layout.setContentsMargins(6, 7, 14, 2)
        self._state = state
        self.lasso: list[Point] = []  # Its points are in pixels.
        self.point_under_pointer: int | None = None
        self._ring: Point | None = None  # This is where the keys act on a drawing.
        self.axes: list[Label] = []
        self.words: list[Shape] = []  # These are the regions' labels, as last drawn.
        self._shows_arrows = False
        self._wanted_zoom: int | None = None  # It waits here while the plot is out of sight.
        self._plane: object = None
        self._ticked: object = None
        self._plotted: object = None
        # This pairs what the layer depends on with the layer.
        self._points: tuple[object, Layer] | None = None
        # pyqtgraph's axes draw nothing: they hold the gutters, where the wheel zooms one way.
        for side in ("left", "bottom"):
            self.getPlotItem().getAxis(side).setFlag(
                QGraphicsItem.GraphicsItemFlag.ItemHasNoContents
            )
        self.getPlotItem().getAxis("bottom").setHeight(BOTTOM_GUTTER)
        self._boxes: dict[int, Floats] = {}
        self.item = PlotItem(self._marks, Runner(self))
        self.item.setParentItem(self.box)
        self.refresh(Aspect.ALL)
        self.box.sigRangeChanged.connect(self._follow_view)
        self.box.sigResized.connect(self._follow_view)
        Follower(state, self, self.refresh)
        state.hover_changed.connect(self.item.update)
        state.wants_zoom.connect(self._zoom_when_seen)

    @property
    def frame(self) -> Frame:
        return self.item.frame

    def magnify(self, factor: float) -> None:
        """Draw the dots, the lines and the type this much larger, in the same room."""
        self.magnification = factor
        self.resizeEvent(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.magnification != 1:
            scene = QRectF(QPointF(), self.size().toSizeF() / self.magnification)
            pg.GraphicsView.setRange(self, scene, padding=0, disableAutoPixel=False)
        self.setTransform(QTransform.fromScale(self.magnification, self.magnification))

    def pixel_of(self, position: QPointF) -> Point:
        """Convert the widget's own pixels to those of `frame`."""
        point = self.box.mapFromScene(self.viewportTransform().inverted()[0].map(position))
        return point.x(), point.y()

    def refresh(self, changed: Aspect) -> None:
        state = self._state
        project = state.project
        view = state.view
        if changed & _REGIONS:
            leaves = project.assessment.leaf_of_row if project.has_rows else None
            self.diagram = PlotDiagram.of(
                project.tree,
                state.plotted,
                state.look,
                state.record,
                project.source.data,
                leaves,
                view.is_sliced,
            )
            self.point_under_pointer = None
            self._boxes = {}
            self.redrawn.emit()
        if changed & (_REGIONS | Aspect.SELECTION) or self._hides_a_label():
            self._set_layers()
        axes = self._scatter.across, self._scatter.up
        if self._plane != (plane := [(axis.column, axis.span, axis.bulk) for axis in axes]):
            self._plane = plane
            self._limit_zoom()
            self.show_bulk()
        if Aspect.LOOK in changed:
            self.setBackground(state.look.theme.paper)
        if changed & _REGIONS and self._ticked != (axes, state.look.theme):
            self._ticked = axes, state.look.theme
            self._follow_view()
        if self._wanted_zoom is not None and self._wanted_zoom == view.selected:
            self._zoom_to(self._wanted_zoom)
        self._wanted_zoom = None
        self.item.update()

    def show_arrows(self, is_on: bool) -> None:
        self._shows_arrows = is_on
        self.item.update()

    def show_ring(self, place: Point | None) -> None:
        self._ring = place
        self.item.update()

    def about_region(self, place: Point) -> str:
        """Return all that the label of the region at a place has no room for."""
        is_empty = self._state.project.source.is_empty_drawing
        box = None if is_empty else self.diagram.box_at(*place)
        wordings = [] if box is None else region_wordings(self.diagram, box, with_counts=True)
        return f"{''.join(wordings[0])}\n{self.diagram.shade_note()}".strip() if wordings else ""

    @property
    def _scatter(self) -> Scatter:
        return self.diagram.scatter

    def _set_layers(self) -> None:
        """The rows' layer is the costly one, and most changes to the tree leave it as it is."""
        if self._state.project.source.is_empty_drawing:
            self.item.set_layers([], is_heavy=False)
            return
        diagram = self.diagram
        chosen = self._standing_out()
        rings = self._state.view.marks_wrong_rows
        is_plain = chosen is None and not rings and diagram.is_hollow is None
        key = (diagram.scatter, diagram.look) if is_plain else object()
        is_heavy = len(diagram.scatter.rows) + len(diagram.boxes) > _HEAVY
        if self._points is None or self._points[0] != key:
            plotted = diagram.data, diagram.scatter.columns
            points = partial(layers.points, diagram, stands_out=chosen, rings_wrong=rings)
            is_slow = len(diagram.scatter.rows) > _SLOW
            if is_heavy and self._points and self._plotted == plotted:
                self.item.postpone(points, self._points[1], is_slow)
            elif is_slow:
                self.item.postpone(points, None, is_slow)
            self._points = key, points
            self._plotted = plotted

        square = self._square()

        def words(frame: Frame, on_top: bool) -> list[Shape]:
            if layers.are_labels_on_top(diagram, frame) != on_top:
                return []
            self.words = layers.labels(diagram, frame, record=square)
            return self.words

        def under(frame: Frame) -> list[Shape]:
            return [*layers.ground(diagram, frame), *words(frame, on_top=False)]

        def over(frame: Frame) -> list[Shape]:
            return [*layers.boundaries(diagram, frame), *words(frame, on_top=True)]

        self.item.set_layers([under, self._points[1], over], is_heavy)

    def show_all(self) -> None:
        self._show(self._scatter.across.span, self._scatter.up.span)

    def show_bulk(self) -> None:
        """Show all of the rows, unless a few far ones would squeeze the rest into a corner."""
        self._show(self._scatter.across.opening, self._scatter.up.opening)

    @property
    def is_zoomed(self) -> bool:
        whole = np.array([self._scatter.across.span, self._scatter.up.span])
        apart = np.abs(whole - [self.frame.across, self.frame.up]) / np.ptp(whole, axis=1)[:, None]
        return bool((apart > 1e-3).any())

    def _show(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        self.box.setRange(xRange=across, yRange=up, padding=0)
        self._follow_view()

    def _limit_zoom(self) -> None:
        limits: dict[str, float] = {}
        for name, axis in (("x", self._scatter.across), ("y", self._scatter.up)):
            low, high = axis.span
            reach = 0 if axis.column.has_categories else high - low
            finest = 1.0 if axis.column.has_categories else max(reach * 1e-7, abs(high) * 1e-13)
            # Not translated: these are the names that pyqtgraph gives its limits.
            limits |= {
                f"{name}Min": low - reach,
                f"{name}Max": high + reach,
                f"min{name.upper()}Range": finest,
            }
        self.box.setLimits(**limits)

    def _zoom_when_seen(self, node: int) -> None:
        if self.isVisible():
            self._zoom_to(node)
        else:
            self._wanted_zoom = node

    def _zoom_to(self, node: int) -> None:
        inside = self.diagram.points_under(node)
        spans = []
        for axis, places in (
            (self._scatter.across, self._scatter.x),
            (self._scatter.up, self._scatter.y),
        ):
            known = places[inside & ~np.isnan(places)]
            if len(known) == 0 or axis.column.has_categories:
                spans.append(axis.span)
            else:
                low, high = Axis.of(axis.column, known).bulk or (known.min(), known.max())
                margin = max((high - low) * 0.12, np.ptp(axis.opening) * 0.01)
                spans.append((float(low - margin), float(high + margin)))
        self._show(*spans)

    def _standing_out(self) -> Flags | None:
        state = self._state
        if state.view.selected is not None:
            return self.diagram.points_under(state.view.selected)
        if state.picked is None or state.picked.in_test_file:
            return None
        is_picked = np.zeros(len(state.project.assessment.leaf_of_row), dtype=bool)
        is_picked[state.picked.rows] = True
        return is_picked.take(self._scatter.rows)

    def _follow_view(self) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        across, up = (left, right), (bottom, top)
        frame = Frame(across, up, max(int(self.box.width()), 1), max(int(self.box.height()), 1))
        self.item.set_frame(frame)
        self.getPlotItem().getAxis("left").setWidth(left_gutter(self._scatter, up, frame.height))
        self.axes = axis_labels(self.diagram, frame)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        inside = self.box.sceneBoundingRect()
        # This is skipped while only the marks move.
        if not inside.adjusted(-4, -4, 4, 4).contains(exposed):
            corner = self.box.scenePos()
            paint(painter, [Group(self.axes, x=corner.x(), y=corner.y())])

    def _marks(self, frame: Frame) -> list[Shape]:
        state = self._state
        diagram = self.diagram
        theme = self._state.look.theme
        shapes: list[Shape] = [border(diagram.look, frame)]
        if diagram.tree is not state.project.tree:  # The state's nodes are not this diagram's.
            return shapes
        for node, width in ((state.hovered, 1.2), (state.view.selected, 2.6)):
            if node is not None:
                if node not in self._boxes:
                    self._boxes[node] = diagram.boxes_of(node)
                shapes.append(outline(diagram.look, frame, self._boxes[node], width))
        if (point := self.point_under_pointer) is not None:
            ring = DotStyle("circle", fill=None, stroke=theme.ink, radius=7)
            x, y = float(self._scatter.x[point]), float(self._scatter.y[point])
            shapes.append(Dots.one(frame.x(x), frame.y(y), ring))
        if self._ring is not None:
            ring = DotStyle("circle", fill=None, stroke=theme.accent, radius=11)
            shapes.append(Dots.one(frame.x(self._ring[0]), frame.y(self._ring[1]), ring))
        if len(self.lasso) > 1:
            corners = np.array(self.lasso)
            ends = np.stack([corners, np.roll(corners, -1, axis=0)], axis=2).reshape(-1, 4)
            shapes.append(Lines(ends, theme.accent, width=1.5))
        if state.trace is not None and (place := self.record_place()):
            shapes += self._record(frame, place, state.trace.leaf)
        return shapes

    def _square(self) -> Point | None:
        return None if self._state.trace is None else self.record_place()

    def _hides_a_label(self) -> bool:
        square = self._square()
        return square is not None and is_under_record(self.words, self.frame, square)

    def record_place(self) -> Point | None:
        """A traced row's square lies on its own point, jitter included."""
        row = self._state.view.traced_row
        scatter = self._scatter
        if row is not None:
            for point in np.flatnonzero(scatter.rows == row):
                return float(scatter.x[point]), float(scatter.y[point])
        return self.diagram.place_of(self._state.record)

    def _record(self, frame: Frame, place: Point, leaf: int) -> list[Shape]:
        state = self._state
        plotted = {state.project.tree.schema.columns[at].name for at in state.plotted}
        asked_for = (state.changes or [])[:3] if self._shows_arrows else []
        asked_for = [state.previewed] if state.previewed else asked_for
        changes = [change for change in asked_for if set(change.entries) <= plotted]
        start = self.diagram.place_of(state.record) or place
        goals = []
        for change in changes:
            if goal := self.diagram.place_of({**state.record, **change.entries}):
                x = place[0] if goal[0] == start[0] else goal[0]
                y = place[1] if goal[1] == start[1] else goal[1]
                goals.append((x, y))
        prediction = state.look.colour_number(state.project.tree, leaf)
        return record_marks(state.look, frame, place, prediction, goals=goals)
