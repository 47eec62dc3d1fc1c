"""The tree on screen: selecting, folding, and moving through it by keyboard."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from cartstudio.diagram.tree.fitting import READABLE, layout_of
from cartstudio.diagram.tree.folding import Folds, shown_nodes
from cartstudio.diagram.tree.layout import Style, TreeLayout
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.tree.core.fans import head_of
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tree_view.item import TreeItem
from cartstudio.ui.widgets.canvas import Canvas
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for

_LEAST_READABLE = 0.5
_ZOOM_STEP = 1.3
_MOST_VALUES_TOLD = 500


class TreeView(Canvas):
    menu_wanted = Signal(QPoint)
    _refreshed = Signal()

    def __init__(self, state: ViewState) -> None:
        self.item = TreeItem(
            TreeDiagram(TreeLayout(state.wording, np.zeros(1, np.int64), Style()), state.look)
        )
        super().__init__(self.item)
        self.setObjectName("tree_view")
        self.setAccessibleName(_("Tree"))
        self._state = state
        state.room = self.room
        self._laid_out: tuple[object, ...] = ()
        self._marked: tuple[object, ...] = ()
        self.clicked.connect(self._click)
        self._refreshed.connect(self._flush_scene, Qt.ConnectionType.QueuedConnection)
        state.hover_changed.connect(self._show_hover)

    @property
    def shown(self) -> TreeLayout:
        return self.item.diagram.layout

    @property
    def folds(self) -> Folds:
        return self._state.folds

    def refresh(self) -> None:
        state = self._state
        if self.stays_fitted:
            state.room = self.room
        view = state.view
        tree = state.project.tree
        self.stays_fitted |= self.shown.tree.schema is not tree.schema
        lit = state.trace.path if state.trace else []
        layout = self.shown
        folds = self.folds
        key = (state.wording, view.top, view.sideways, state.style, folds)
        anchor = self.item.rect_of(view.selected)
        if has_new_layout := key != self._laid_out:
            self.stays_fitted |= self._laid_out[1:3] != key[1:3]
            self._laid_out = key
            layout = layout_of(state.wording, shown_nodes(tree, view.top, folds), state.style)
        old = self.item.diagram
        flagged = (
            state.project.assessment.flagging.count if state.project.assessment.flagging else 0
        )
        if has_new_layout or (old.look, old.lit, old.flagged) != (
            state.look,
            frozenset(lit),
            flagged,
        ):
            self.item.show_diagram(TreeDiagram(layout, state.look, frozenset(lit), flagged=flagged))
            self.setBackgroundBrush(QColor(state.look.theme.paper))
        if has_new_layout:
            self.extent = QRectF(0, 0, *layout.size)
            if self.stays_fitted:
                self.fit()
            elif anchor and (moved := self.item.rect_of(view.selected)):
                self.pan_by(moved.center() - anchor.center())
            else:
                self.pan_by(QPointF())
        self._mark(lit[-1] if lit else None, has_new_layout and self.stays_fitted)
        self._show_hover()
        self._refreshed.emit()

    def _flush_scene(self) -> None:
        """The scene would otherwise report its changes after the view is painted, and so twice.

        This can paint the whole window, so it is queued until every view has the new tree.
        """
        for _round in range(2):
            QCoreApplication.sendPostedEvents(self.scene(), QEvent.Type.MetaCall)

    def zoom_in(self) -> None:
        self.zoom_by(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self.zoom_by(1 / _ZOOM_STEP)

    def reveal(self, node: int | None) -> None:
        """Pan, and zoom in if need be, until the node can be read."""
        rect = self.item.rect_of(node)
        if rect and (self.zoom < _LEAST_READABLE or not self.seen.contains(rect)):
            zoom = max(self.zoom, READABLE)
            # The node goes near the far edge, which leaves most room for the path to it.
            x, y = (side / zoom / 2 for side in self.room)
            back = (
                QPointF(x - rect.width(), 0)
                if self.shown.sideways
                else QPointF(0, y - rect.height())
            )
            self.look_at(rect.center() - back, zoom, self.stays_fitted)

    def node_at(self, point: QPointF) -> Node | None:
        slot = self.shown.slot_at(point.x(), point.y())
        return None if slot is None else Node(self.shown.tree, int(self.shown.nodes[slot]))

    def _mark(self, traced_leaf: int | None, is_refitted: bool) -> None:
        state = self._state
        project = self._state.project
        selected = state.view.selected
        picked = state.picked
        before = self._marked
        self._marked = (selected, traced_leaf, picked, project)
        self.item.selected = selected
        if before[2:] != self._marked[2:]:
            self.item.picked_rows = None
            if picked and not picked.in_test_file:
                at_leaves = np.bincount(
                    project.assessment.leaf_of_row[picked.rows], minlength=project.tree.size
                )
                self.item.picked_rows = project.tree.sum_below(at_leaves)
        if before[:1] != (selected,):
            self.reveal(selected)
            self.setAccessibleDescription("" if selected is None else self._describe(selected))
        elif before[1:2] != (traced_leaf,) or is_refitted:
            self.reveal(selected if traced_leaf is None else traced_leaf)

    def _show_hover(self) -> None:
        """A leaf inside a fold lights the fold."""
        node = self._state.hovered
        nodes = self.shown.nodes
        self.item.hovered = None
        if node is not None and nodes[0] <= node < self.shown.tree.end[nodes[0]]:
            self.item.hovered = int(nodes[np.searchsorted(nodes, node, "right") - 1])
        self.viewport().update()

    def _describe(self, node: int) -> str:
        """Return all of a box's words, with nothing cut, and what its rows come to."""
        tree = self.shown.tree
        name = self.shown.wording.name
        lines = [name(node) if tree.is_leaf[node] else _("Split on {column}", column=name(node))]
        if node:
            values = branch_label(tree, node, _MOST_VALUES_TOLD)
            lines.insert(0, _("{column}: {branch}", column=name(tree.parent[node]), branch=values))
        return "\n".join([*lines, words_for(tree, self.shown.wording.rows).make_up(node)])

    def _click(self, point: QPointF) -> None:
        shown = self.shown
        slot = shown.slot_at(point.x(), point.y())
        node = self.node_at(point)
        is_fold = slot is not None and shown.is_folded[slot]
        if is_fold and node is not None and QRectF(*shown.fold_frame(slot or 0)).contains(point):
            self._state.fold_or_unfold(node)
        else:
            self._state.select(node)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() == Qt.MouseButton.NoButton:
            self._state.hover(self.node_at(self.mapToScene(event.position().toPoint())))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self.node_at(self.mapToScene(event.position().toPoint()))) is not None:
            self._state.fold_or_unfold(node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.pos()
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            if rect := self.item.rect_of(self._state.view.selected):
                point = self.mapFromScene(rect.center())
        elif (node := self.node_at(self.mapToScene(point))) is not None:
            self._state.select(node)
        self.menu_wanted.emit(self.viewport().mapToGlobal(point))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._state.hover(None)
        if isinstance(event, QHelpEvent):
            node = self.node_at(self.mapToScene(event.pos()))
            QToolTip.showText(
                event.globalPos(), "" if node is None else tip(self._describe(node.number)), self
            )
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.stays_fitted:
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        view = self._state.view
        tree = self.shown.tree
        arrows = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right]
        up, down, before = (arrows[2:] + arrows[:2] if self.shown.sideways else arrows)[:3]
        node = view.selected
        if key in (Qt.Key.Key_Space, Qt.Key.Key_Return) and node is not None:
            self._state.fold_or_unfold(Node(tree, node))
        elif key not in arrows:
            event.ignore()
        elif node is None:
            self._state.select(Node(tree, view.top))
        elif key == up:
            self._state.select(Node(tree, max(head_of(tree, max(tree.parent[node], 0)), view.top)))
        elif key == down:
            self._state.select(Node(tree, node if tree.is_leaf[node] else node + 1))
        else:
            shown = self.shown
            level = shown.nodes[shown.depth == shown.depth[shown.slot_of(node) or 0]]
            if shown.sideways and node in shown.nodes[shown.is_end]:
                level = shown.nodes[shown.is_end]
            place = int(np.searchsorted(level, node)) + (-1 if key == before else 1)
            self._state.select(Node(tree, int(level[min(max(place, 0), len(level) - 1)])))
