"""The scatter plot of the rows over the tree's regions."""

import numpy as np
from PySide6.QtCore import QPointF

from cartstudio import words
from cartstudio.diagram.axis import TICK, Axis
from cartstudio.diagram.plot_diagram import PlotDiagram
from cartstudio.diagram.scatter import Frame, Scatter
from cartstudio.diagram.shapes import Box, Dots, DotStyle, Label, Lines, Point, Shape
from cartstudio.diagram.text import width_of
from cartstudio.tree.kernels.records import Flags, Floats
from cartstudio.ui.changes import Changes
from cartstudio.ui.chart import Chart
from cartstudio.ui.focus import Focus
from cartstudio.ui.plot_item import PlotItem
from cartstudio.ui.preferences import preferences

_HEAVY = 1500  # points or regions
_HINT = "Click anywhere to try a new record"


class RegionPlot(Chart):
    def __init__(self, focus: Focus) -> None:
        super().__init__("Plot of the rows and the tree's regions")
        self.setObjectName("region_plot")
        self.setMinimumSize(260, 180)
        self.box.setMouseEnabled(True, True)
        self.getPlotItem().layout.setContentsMargins(6, 2, 14, 2)
        self._focus = focus
        self.lasso: list[Point] = []  # in pixels
        self.point_under_pointer: int | None = None
        self._shows_hint = not preferences().value("has_traced", False, bool)
        self._is_new = Changes().is_new
        self._boxes: dict[int, Floats] = {}
        self.item = PlotItem(self._marks)
        self.item.setParentItem(self.box)
        self.refresh()
        self.box.sigRangeChanged.connect(self._follow_view)
        self.box.sigResized.connect(self._follow_view)
        focus.changed.connect(self.refresh)
        focus.hover_changed.connect(self.item.update)
        focus.wants_zoom.connect(self._zoom_to)

    @property
    def frame(self) -> Frame:
        return self.item.frame

    def pixel_of(self, position: QPointF) -> Point:
        """From the widget's own pixels to those of `frame`."""
        point = self.box.mapFromScene(self.viewportTransform().inverted()[0].map(position))
        return point.x(), point.y()

    def refresh(self) -> None:
        focus, project, view = self._focus, self._focus.project, self._focus.view
        tree, data = project.tree, project.growth.model.data if project.growth else None
        is_new_plane = False
        if self._is_new("points", data or tree, focus.plotted):
            self._scatter = Scatter.of(tree, data, focus.plotted)
            self.point_under_pointer = None
            is_new_plane = self._is_new("plane", self._scatter.across, self._scatter.up)
        scatter = self._scatter
        columns = tree.schema.columns
        held = [
            focus.record[columns[at].name] for at in tree.used_columns if at not in focus.plotted
        ]
        if self._is_new("slice", tree, scatter, focus.look, held):
            leaves = project.leaf_of_row if data else None
            self.diagram = PlotDiagram(tree, scatter, focus.look, focus.record, leaves)
            self.caption, self._boxes = self.diagram.caption(), {}
        if self._is_new("names", scatter.across.column, scatter.up.column, focus.look.theme):
            self.dress(*(words.shorten(a.column.name, 32) for a in (scatter.across, scatter.up)))
        if self._is_new("ground", self.diagram, view.selected, focus.picked, view.marks_wrong_rows):
            diagram, chosen, rings = self.diagram, self._standing_out(), view.marks_wrong_rows
            self.item.set_ground(
                lambda frame: [*diagram.ground(frame), *diagram.points(frame, chosen, rings)],
                is_heavy=len(scatter.rows) + len(diagram.boxes) > _HEAVY,
            )
        if is_new_plane:
            self._limit_zoom()
            self.show_bulk()
        if self._shows_hint and view.is_traced:
            self._shows_hint = False
            preferences().setValue("has_traced", True)
        self.item.update()

    def show_all(self) -> None:
        self._show(self._scatter.across.span, self._scatter.up.span)

    def show_bulk(self) -> None:
        """All of the rows, unless a few far ones would squeeze the rest into a corner."""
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
            limits |= {
                f"{name}Min": low - reach,
                f"{name}Max": high + reach,
                f"min{name.upper()}Range": finest,
            }
        self.box.setLimits(**limits)

    def _zoom_to(self, node: int) -> None:
        inside, spans = self.diagram.points_under(node), []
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
        focus = self._focus
        if focus.view.selected is not None:
            return self.diagram.points_under(focus.view.selected)
        if focus.picked is None or focus.picked.in_test_file:
            return None
        is_picked = np.zeros(len(focus.project.leaf_of_row), dtype=bool)
        is_picked[focus.picked.rows] = True
        return is_picked.take(self._scatter.rows)

    def _follow_view(self) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        across, up = (left, right), (bottom, top)
        frame = Frame(across, up, max(int(self.box.width()), 1), max(int(self.box.height()), 1))
        self.item.set_frame(frame)
        self.set_ticks("bottom", self._scatter.across.ticks(across, frame.width, is_across=True))
        rises = self._scatter.up.ticks(up, frame.height, is_across=False)
        self.set_ticks("left", rises)
        widest = max((width_of(text, TICK) for _, text in rises), default=0)
        self.getPlotItem().getAxis("left").setWidth(32 + 10 * np.ceil(widest / 10))

    def _marks(self, frame: Frame) -> list[Shape]:
        focus, diagram, theme = self._focus, self.diagram, self._focus.look.theme
        shapes: list[Shape] = [Box(0.5, 0.5, frame.width - 1, frame.height - 1, None, theme.line)]
        for node, width in ((focus.hovered, 1.2), (focus.view.selected, 2.6)):
            if node is not None:
                if node not in self._boxes:
                    self._boxes[node] = diagram.boxes_of(node)
                shapes.append(diagram.outline(frame, self._boxes[node], width))
        if (point := self.point_under_pointer) is not None:
            ring = DotStyle("circle", None, theme.ink, 7)
            shapes.append(
                Dots.one(
                    frame.x(float(self._scatter.x[point])),
                    frame.y(float(self._scatter.y[point])),
                    ring,
                )
            )
        if len(self.lasso) > 1:
            corners = np.array(self.lasso)
            ends = np.stack([corners, np.roll(corners, -1, axis=0)], axis=2).reshape(-1, 4)
            shapes.append(Lines(ends, theme.accent, 1.5))
        if focus.trace is not None and (place := self.record_place()):
            shapes += self._record(frame, place, focus.trace.leaf)
        elif self._shows_hint:
            width = width_of(_HINT, 13, True) + 28
            shapes.append(Box((frame.width - width) / 2, 12, width, 30, theme.accent, radius=15))
            shapes.append(Label(frame.width / 2, 27, _HINT, 13, theme.on_accent, bold=True))
        return shapes

    def record_place(self) -> Point | None:
        """A traced row's square lies on its own point, jitter included."""
        row, scatter = self._focus.view.traced_row, self._scatter
        if row is not None:
            if self._is_new("row", row, scatter):
                self._points_of_row = np.flatnonzero(scatter.rows == row)
            for point in self._points_of_row:
                return float(scatter.x[point]), float(scatter.y[point])
        return self.diagram.place_of(self._focus.record)

    def _record(self, frame: Frame, place: Point, leaf: int) -> list[Shape]:
        focus, row = self._focus, self._focus.view.traced_row
        plotted = {focus.project.tree.schema.columns[at].name for at in focus.plotted}
        changes = [change for change in (focus.changes or [])[:3] if set(change.entries) <= plotted]
        start = self.diagram.place_of(focus.record) or place
        goals = []
        for change in changes:
            if goal := self.diagram.place_of({**focus.record, **change.entries}):
                goals.append(
                    (
                        place[0] if goal[0] == start[0] else goal[0],
                        place[1] if goal[1] == start[1] else goal[1],
                    )
                )
        growth = focus.project.growth
        name = (
            f"row {growth.recipe.table.row_numbers[row]}"
            if growth and row is not None
            else "new record"
        )
        return self.diagram.record(frame, place, int(focus.project.tree.answer[leaf]), name, goals)
