"""The "Segments" tab: the leaves in order of rank, and the cut-off among them."""

from functools import cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.tree.explain.segments import Segments
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.dialogs.segments import NameDialog
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.cut_off_box import CutOffBox
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.tabs.segment_sheet import SegmentSheet
from cartstudio.ui.widgets.controls import Line, button, tip
from cartstudio.ui.widgets.layouts import Grow, framed, row
from cartstudio.wording.segments import (
    segment_brief,
    segment_cells,
    segment_figures,
    segment_headings,
    segment_rule,
)

_MOST_VALUES = 40


class SegmentsPanel(Panel):
    follows = Aspect.PROJECT | Aspect.SELECTION | Aspect.LOOK

    def __init__(self, state: ViewState, exports: ExportCommands) -> None:
        super().__init__(state)
        self._tree = state.project.tree  # the one that is listed
        self._leaves = np.zeros(0, np.int64)  # by line
        self._listed: object = None
        self._drag: Drag | None = None
        self.about = Line(role="small")
        self.menu = QMenu(self)
        self.name = self.menu.addAction("Name the segment…", self._name)
        self.menu.addAction("Copy the table", exports.copy_segments)
        self.menu.addAction("Export the table…", exports.segments.trigger)
        hint = "Name the selected segment, or copy or export the table"
        more = button("Table…", lambda: self._offer(more), "link", hint)
        self.sheet = SegmentSheet(framed(row(Grow(self.about), more)))
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.sheet.addActions(self.menu.actions())
        self.sheet.sort_with(lambda: self.refresh(Aspect.ALL))
        self.sheet.line_chosen.connect(self._select)
        self.sheet.doubleClicked.connect(lambda: self._name())
        self.sheet.cut_grabbed.connect(self._grab)
        self.sheet.cut_moved.connect(self._move_cut)
        QShortcut(Qt.Key.Key_F2, self.sheet, self._name, context=Qt.ShortcutContext.WidgetShortcut)
        self.cut_off = CutOffBox(state, exports.call_list.trigger)
        self.hold(row(Grow(self.sheet), self.cut_off, margins=(10, 2, 12, 2), gap=10))

    def _offer(self, under: QWidget) -> None:
        self.menu.popup(under.mapToGlobal(under.rect().bottomLeft()))

    def refresh(self, changed: Aspect) -> None:
        project = self.state.project
        if changed & (Aspect.PROJECT | Aspect.LOOK):
            segments = project.segments
            listed = segments.tree, segments.wanted, segments.names, self.sheet.sorting
            if listed != self._listed:
                self._listed = listed
                self._list(segments)
            can_cut = segments.wanted is not None
            count = project.assessment.flagging.count if project.assessment.flagging else 0
            look = self.state.look
            self.sheet.bar_colour = look.theme.branch
            if segments.wanted is not None:
                self.sheet.bar_colour = look.colours[segments.wanted]
            self.sheet.show_cut(count if can_cut and self.sheet.sorting == (0, False) else None)
            self.cut_off.setVisible(can_cut)
            self.cut_off.show_project(project)
        lines = np.flatnonzero(self._leaves == self.state.view.selected)
        self.name.setEnabled(len(lines) > 0)
        if len(lines) == 0:
            self.sheet.clearSelection()
        elif (
            self.sheet.currentIndex().row() != lines[0]
            or not self.sheet.selectionModel().hasSelection()
        ):
            self.sheet.select_line(int(lines[0]))

    def _list(self, segments: Segments) -> None:
        column, descends = self.sheet.sorting
        keys = _sort_keys(segments, column)
        order = np.argsort(-keys if descends else keys, kind="stable")
        self._tree = segments.tree
        self._leaves = segments.leaves[order]
        cells = cache(lambda line: segment_cells(segments, int(order[line]), _MOST_VALUES))
        figures = cache(lambda line: segment_figures(segments, int(order[line])))
        briefs = cache(lambda line: segment_brief(segments, int(order[line]), _MOST_VALUES))
        bars = segments.values[order] / segments.values.max() if segments.has_total else None
        self.sheet.show_lines(len(order), segment_headings(segments), cells, figures, briefs, bars)
        notes = self._notes(segments)
        self.about.setText(notes[0])
        self.about.setToolTip(tip(" ".join(notes)))

    def _notes(self, segments: Segments) -> list[str]:
        """There is room for the first, so it is the one that matters most."""
        weighing = segments.tree.node_value.weighing
        notes = [
            {
                None: "Of the training rows.",
                "weights": "Of the training rows, by weight.",
                "priors": "Of the training rows, by your class shares.",
            }[weighing]
        ]
        if segments.tree.schema.target.is_number:
            return [*notes, "Eight rows in ten lie in the typical range."]
        roles = self.state.project.source.roles
        if roles.groups or roles.copies:
            notes.append("The ranges are widened, as rows come in groups.")
        if not segments.is_ranked:
            notes.insert(bool(weighing), "To rank, choose under Looking for.")
        elif (np.diff(segments.values) > 0).any():
            notes.append("Ranks trust a small segment's share less.")
        return notes

    def _select(self, line: int) -> None:
        self.state.select(Node(self._tree, int(self._leaves[line])))

    def _name(self) -> None:
        leaf = self.state.settled_view().selected
        segments = self.state.project.segments
        if leaf is None or not segments.ranks[leaf]:
            return
        at = int(segments.ranks[leaf]) - 1
        dialog = NameDialog(
            self, segment_rule(segments, at, _MOST_VALUES), segments.names.get(at, "")
        )
        if dialog.ask():
            self.state.document.name_segment(segments.key(at), dialog.field.text())

    def _grab(self) -> None:
        self._drag = Drag(self.state.document.project)

    def _move_cut(self, count: int) -> None:
        share = self.state.project.segments.rows_so_far[count - 1] if count else 0.0
        self.state.document.flag_share(float(share), self._drag)


def _sort_keys(segments: Segments, column: int) -> np.ndarray:
    heading = segment_headings(segments)[column : column + 1]
    if heading == ("Predicts",):
        return segments.tree.class_value.prediction[segments.leaves]
    if heading == ("Share of total",):
        return segments.values * segments.weights
    keys = {
        1: segments.tree.depth[segments.leaves],
        2: segments.rows,
        3: segments.values,
        4: segments.ranges[0],
    }
    if heading == ("Lift",):
        return segments.values
    return keys.get(column, np.arange(len(segments)))
