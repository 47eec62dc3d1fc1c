"""Adding, moving, changing and removing the points of a drawing, by pointer or by key."""

import math

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent

from cartstudio.data.drawing import ACROSS, SHAPES, SIDE, STEP, UP, DrawnPoint
from cartstudio.diagram.shapes import Point
from cartstudio.project.drawing import can_be_drawn_on, points_of
from cartstudio.ui.plot_view.gestures import ARROWS, LEAST_DRAG
from cartstudio.ui.plot_view.region_plot import RegionPlot
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Choice, label, tip
from cartstudio.ui.widgets.layouts import framed, row
from cartstudio.wording.catalogue import _

_REACH = 9.0  # A point is caught from this many pixels away.
_KEY_STEP = 5 * STEP
_TOOL_KEYS = (Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3)
_JUMPS = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}


class Pen(QObject):
    """It sees the plot's events before the usual gestures do, and leaves them what it can't use."""

    def __init__(self, plot: RegionPlot, state: ViewState) -> None:
        super().__init__(plot)
        self._plot = plot
        self._state = state
        self._document = state.document
        self._cursor = (SIDE / 2, SIDE / 2)  # The keys act here.
        self._held: int | None = None
        self._pressed_at: Point | None = None  # It is None again once the point has moved.
        self._drag: Drag | None = None
        # A mouse reports more often than a tree can be drawn, so only its latest place is used.
        self._catch_up = QTimer(self, singleShot=True, interval=0)
        self._catch_up.timeout.connect(self._move_held)
        texts = _("adds a circle"), _("adds a triangle"), _("tries a record")
        self.tool = Choice(_("What a click does"), zip(texts, (*SHAPES, None), strict=True))
        self.tool.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        keys = _(
            "In the plot, 1, 2 and 3 choose from this list. The arrow keys move a ring, Space adds "
            "or changes a point there, and Delete removes it. Page Down goes to the next point, "
            "and Shift with an arrow key moves it."
        )
        self.tool.setToolTip(tip(keys))
        self.tool.setAccessibleDescription(keys)
        self.tool.activated.connect(self._take_tool)
        self.controls = framed(row(12, label(_("A click"), "muted"), self.tool, gap=6))
        self.controls.hide()
        plot.viewport().installEventFilter(self)
        plot.installEventFilter(self)
        Follower(state, plot, self._refresh, Aspect.PROJECT | Aspect.PLOT)

    @property
    def is_offered(self) -> bool:
        """Return whether this is a drawing, with its own two columns in the plot."""
        is_steady = self._state.replayed is None
        plotted = set(self._plotted_names())
        return is_steady and can_be_drawn_on(self._document.project) and plotted == {ACROSS, UP}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Hide, QEvent.Type.WindowDeactivate):  # No release will come.
            self._let_go()
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self.is_offered and self._key(event)
        if not isinstance(event, QMouseEvent) or watched is self._plot:
            return False
        if self.tool.chosen is None or not self.is_offered:
            return False
        pixel = self._plot.pixel_of(event.position())
        if kind == QEvent.Type.MouseButtonRelease:
            return self._release()
        if kind == QEvent.Type.MouseMove:
            return self._follow_pointer(pixel, event)
        return self._press(pixel, event)

    def _refresh(self, _changed: Aspect) -> None:
        self.controls.setVisible(self.is_offered)
        if not self.is_offered:
            self._plot.show_ring(None)
        elif self._document.project.source.is_empty_drawing and self.tool.chosen is None:
            self.tool.choose(SHAPES[0])  # There is no tree to try a record on.

    def _take_tool(self) -> None:
        self._refresh(Aspect.PLOT)
        self._plot.show_ring(None)
        if self.tool.chosen is not None:
            self._state.set(is_traced=False)

    # The pointer

    def _press(self, pixel: Point, event: QMouseEvent) -> bool:
        frame = self._plot.frame
        is_inside = 0 <= pixel[0] <= frame.width and 0 <= pixel[1] <= frame.height
        is_lasso = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not is_inside or (is_lasso and self._document.project.has_rows):
            return False
        self._let_go()
        self._point_at(pixel)
        at = self._caught()
        if event.button() != Qt.MouseButton.LeftButton:
            self._remove(at)
            return at is not None
        self._drag = Drag(self._document.project)
        self._held = self._add() if at is None else at
        self._pressed_at = pixel
        return True

    def _follow_pointer(self, pixel: Point, event: QMouseEvent) -> bool:
        if event.buttons() == Qt.MouseButton.NoButton:
            self._let_go()
            self._point_at(pixel)
            at = self._caught()
            self._plot.show_ring(None if at is None else self._placed(self._points[at][:2]))
            shape = Qt.CursorShape.CrossCursor if at is None else Qt.CursorShape.SizeAllCursor
            self._plot.viewport().setCursor(shape)
            return True
        if self._held is None:
            return False
        if self._pressed_at is None or math.dist(pixel, self._pressed_at) >= LEAST_DRAG:
            self._pressed_at = None
            self._point_at(pixel)
            self._catch_up.start()
        return True

    def _move_held(self) -> None:
        if self._held is not None and self._held < len(self._points):
            self._move(self._held, is_checked=False)

    def _release(self) -> bool:
        if self._held is None:
            return False
        if self._pressed_at is not None and self._held < len(self._points):
            self._change(self._held)
        self._let_go()
        return True

    def _let_go(self) -> None:
        """A point that was dragged comes to rest, and its tree is checked."""
        self._catch_up.stop()
        held = self._held
        self._held = None
        if held is not None and self._pressed_at is None and held < len(self._points):
            self._move(held)
        self._drag = None

    # The keys

    def _key(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        if key in _TOOL_KEYS:
            self.tool.setCurrentIndex(_TOOL_KEYS.index(key))
            self._take_tool()
            return True
        if self.tool.chosen is None:
            return False
        self._let_go()
        points = self._points
        at = self._caught()
        if key in ARROWS:
            is_carried = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._step(ARROWS[key], at if is_carried else None)
        elif key in _JUMPS and points:
            self._cursor = points[0 if at is None else (at + _JUMPS[key]) % len(points)][:2]
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(at)
        elif key not in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif at is None:
            self._add()
        else:
            self._change(at)
        self._plot.show_ring(self._placed(self._cursor))
        return True

    def _step(self, direction: tuple[int, int], carried: int | None) -> None:
        x, y = self._placed(self._cursor if carried is None else self._points[carried][:2])
        moved = self._placed((x + direction[0] * _KEY_STEP, y - direction[1] * _KEY_STEP))
        self._cursor = DrawnPoint.near(*moved, "")[:2]
        if carried is not None:
            self._move(carried)

    # The points

    @property
    def _points(self) -> list[DrawnPoint]:
        return points_of(self._document.project)

    def _add(self) -> int | None:
        """Return the new point's number, unless the user would rather keep an edited tree."""
        points = [*self._points, DrawnPoint.near(*self._cursor, self.tool.chosen)]
        self._document.draw(_("Add a point"), points, self._drag)
        return len(points) - 1 if self._points == points else None

    def _change(self, at: int) -> None:
        point = self._points[at]._replace(shape=self.tool.chosen)
        self._put(_("Change a point"), at, point)

    def _move(self, at: int, is_checked: bool = True) -> None:
        point = DrawnPoint.near(*self._cursor, self._points[at].shape)
        self._plot.show_ring(self._placed(point[:2]))
        self._put(_("Move a point"), at, point, is_checked)

    def _put(self, title: str, at: int, point: DrawnPoint, is_checked: bool = True) -> None:
        points = self._points
        needs_check = is_checked and self._document.project.source.is_unchecked
        if points[at] != point or needs_check:
            points[at] = point
            self._document.draw(title, points, self._drag, is_checked)

    def _remove(self, at: int | None) -> None:
        if at is not None:
            points = self._points
            del points[at]
            self._plot.show_ring(None)
            self._document.draw(_("Remove a point"), points)

    # Places

    def _plotted_names(self) -> list[str]:
        columns = self._state.project.tree.schema.columns
        return [columns[at].name for at in self._state.plotted]

    def _placed(self, values: Point) -> Point:
        """Turn a point's values into its place in the plot, or back, as the axes may be swapped."""
        return values if self._plotted_names()[0] == ACROSS else (values[1], values[0])

    def _point_at(self, pixel: Point) -> None:
        frame = self._plot.frame
        across, up = frame.pixel
        place = frame.across[0] + pixel[0] * across, frame.up[1] - pixel[1] * up
        self._cursor = self._placed(place)

    def _caught(self) -> int | None:
        """Return the point at the cursor. Of several, it is the nearest and then the latest."""
        across, up = self._placed(self._plot.frame.pixel)
        x, y = self._cursor
        distances = {
            at: math.hypot((point.across - x) / across, (point.up - y) / up)
            for at, point in enumerate(self._points)
        }
        near = [at for at in reversed(distances) if distances[at] <= _REACH]
        return min(near, key=distances.__getitem__, default=None)
