"""The left of the Segments page: the list, and all that can be done with its lines."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.menus import add_groups, command, toggle
from cartstudio.ui.pages.segments.dialogs import NameDialog
from cartstudio.ui.pages.segments.foot import Foot
from cartstudio.ui.pages.segments.lines import MOST_VALUES, RANK, SegmentLines
from cartstudio.ui.pages.segments.sheet import SegmentSheet
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, Picked, ViewState
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.segments import segment_rule, segment_title

_ENTER = "Return Enter"  # Not translated: these are the names of two keys in Qt.


class Listing(QWidget):
    def __init__(self, state: ViewState, exports: ExportCommands) -> None:
        super().__init__()
        self._state = state
        self._listed: object = None
        self._drag: Drag | None = None
        sheet = self.sheet = SegmentSheet(SegmentLines(state.project, RANK, False), state.look)
        self._rows = command(self, _("Show its rows"), self._open_rows)
        self._for_segment = [
            command(self, _("Name it…"), self._name, "F2"),
            command(self, _("Show it in the tree"), self._open_tree, _ENTER),
            self._rows,
        ]
        self._for_cut = [
            command(self, _("Move the cut-off up"), partial(self._step_cut, -1), "Ctrl+Up"),
            command(self, _("Move the cut-off down"), partial(self._step_cut, 1), "Ctrl+Down"),
        ]
        for action in (*self._for_segment, *self._for_cut):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        for_table = [
            toggle(self, _("Show all the figures"), sheet.show_all_figures),
            command(self, _("Copy the table"), exports.copy_segments),
            command(self, _("Save the table…"), exports.segments.trigger),
        ]
        self.menu = QMenu(self)
        add_groups(self.menu, for_table, self._for_cut)
        sheet.addActions([*self._for_segment, *self.menu.actions()])
        sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        sheet.sort_with(lambda: self._refresh(Aspect.ALL))
        sheet.line_chosen.connect(self._select)
        sheet.doubleClicked.connect(lambda: self._name())
        sheet.cut_grabbed.connect(self._grab)
        sheet.cut_moved.connect(self._move_cut)
        self._foot = Foot(sheet, self._for_segment)
        self.setLayout(stack(Grow(sheet), self._foot, gap=0))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.SELECTION | Aspect.LOOK)

    def begin(self) -> None:
        self.sheet.horizontalHeader().setSortIndicator(RANK, Qt.SortOrder.AscendingOrder)

    def _refresh(self, changed: Aspect) -> None:
        project = self._state.project
        segments = project.segments
        sheet = self.sheet
        sheet.look = self._state.look
        listed = segments.tree, segments.wanted, segments.names_by_key, sheet.sorting
        if listed != self._listed:
            self._listed = listed
            sheet.show_lines(SegmentLines(project, *sheet.sorting))
        top = project.assessment.top_segments
        cut = top.count if top and sheet.lines.is_by_rank else None
        sheet.show_cut(cut, project.cut_off is not None)
        for action in self._for_cut:
            action.setEnabled(cut is not None)
        self._show_selection()

    def _show_selection(self) -> None:
        sheet = self.sheet
        lines = np.flatnonzero(sheet.lines.leaves == self._state.view.selected).tolist()
        for action in self._for_segment:
            action.setEnabled(bool(lines))
        self._rows.setEnabled(bool(lines) and self._state.project.has_rows)
        self._foot.show_links(bool(lines))
        if not lines:
            sheet.clearSelection()
        elif sheet.currentIndex().row() != lines[0] or not sheet.selectionModel().hasSelection():
            sheet.select_line(lines[0])

    def _select(self, line: int) -> None:
        lines = self.sheet.lines
        self._state.select(Node(lines.segments.tree, int(lines.leaves[line])))

    def _open_tree(self) -> None:
        self._state.open_page(PageName.TREE)

    def _open_rows(self) -> None:
        project = self._state.project
        if (leaf := self._state.view.selected) is not None:
            about = _("in {segment}", segment=segment_title(project.segments, leaf))
            self._state.pick(Picked(project.assessment.rows_at(leaf), about, follows_tree=True))
            self._state.open_page(PageName.DATA)

    def _name(self) -> None:
        leaf = self._state.settled_view().selected
        segments = self._state.project.segments
        if leaf is None or not segments.ranks[leaf]:
            return
        at = int(segments.ranks[leaf]) - 1
        rule = segment_rule(segments, at, MOST_VALUES)
        dialog = NameDialog(self, rule, segments.names.get(at, ""))
        if dialog.ask():
            self._state.document.name_segment(segments.key(at), dialog.field.text())

    def _grab(self) -> None:
        self._drag = Drag(self._state.document.project)
        if self._state.project.cut_off is None:  # A click takes up the suggestion.
            self._move_cut(self.sheet.cut or 0)

    def _step_cut(self, step: int) -> None:
        """A segment that has no rows is stepped over, as no cut-off ends on one."""
        segments = self._state.project.segments
        counts = np.append(0, np.flatnonzero(segments.rows) + 1)
        at = np.clip(np.searchsorted(counts, self.sheet.cut or 0) + step, 0, len(counts) - 1)
        self._drag = None
        self._move_cut(int(counts[at]))
        self.sheet.scrollTo(self.sheet.cells.index(max(int(counts[at]) - 1, 0), RANK))

    def _move_cut(self, count: int) -> None:
        share = self._state.project.segments.rows_so_far[count - 1] if count else 0.0
        self._state.document.flag_share(float(share), self._drag)
