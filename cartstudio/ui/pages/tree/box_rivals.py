"""The rivals of a box's split: each column's best, and how steady the choice between them is."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QWidget

from cartstudio.tree.bootstrap import SplitStability
from cartstudio.tree.ranking import Ranking
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.pages.tree.split_editor import use_split
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.bootstrap import stability_text
from cartstudio.wording.boxes import is_in_use, rival_mark, rival_note
from cartstudio.wording.catalogue import _
from cartstudio.wording.nodes import split_text
from cartstudio.wording.outcomes import words_for

_SPLIT, _MARK, _GAIN = range(3)
_HEIGHT = 128  # Half of a line shows, which tells that the list goes on.


class BoxRivals(QWidget):
    chosen = Signal(int)  # The user looks at the split in this place of the ranking.
    wants_chart = Signal()

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._resampler = Runner(self)
        self._node = Node(state.project.tree)
        self._ranking: Ranking | None = None
        self._place = 0
        self.sheet = Sheet(_("Each column's best split"))
        self.sheet.setObjectName("card")
        self.sheet.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # The cut stays in sight.
        self.sheet.setFixedHeight(_HEIGHT)
        self.sheet.setSelectionMode(Sheet.SelectionMode.SingleSelection)
        self.sheet.line_chosen.connect(self.chosen)
        self.sheet.cells.extra = self._colour
        self.note = label(role="small", wraps=True)
        self.use = button(_("Use this split"), self._use, "compact")
        self.chart = button(_("Gain chart"), self.wants_chart.emit, "link")
        hint = _("Finds the best split again in bootstrap resamples of the box's rows")
        self.steady = button(_("How steady is this split?"), self._resample, "link", hint)
        self._steadiness = ""
        actions = row(self.use, self.chart, self.steady, STRETCH, gap=6)
        self.setLayout(stack(self.sheet, self.note, actions, gap=4))

    def show_box(self, node: Node, ranking: Ranking | None, place: int) -> None:
        is_new = ranking is not self._ranking or not self.sheet.cells.headings
        if is_new or place != self._place:
            self._resampler.cancel()
            self._steadiness = ""
        self._node = node
        self._ranking = ranking
        self._place = place
        splits = ranking.splits if ranking else []
        if is_new:
            self._list(len(splits))
        self.sheet.viewport().update()
        if splits:
            self.sheet.select_line(place)
        self.use.setEnabled(bool(splits) and not is_in_use(node.tree, node.number, splits[place]))
        self.chart.setEnabled(bool(splits))
        self._tell(self._steadiness)

    def _list(self, count: int) -> None:
        headings = [_("Each column's best split"), "", _("Gain")]
        self.sheet.cells.show(count, headings, self._cell, numeric=(_MARK, _GAIN))
        header = self.sheet.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_SPLIT, QHeaderView.ResizeMode.Stretch)

    def _cell(self, place: int, at: int) -> str:
        assert self._ranking is not None
        tree = self._node.tree
        split = self._ranking.splits[place]
        if at == _MARK:
            return rival_mark(tree, self._node.number, self._ranking, place)
        if at == _GAIN:
            return words_for(tree).gain(self._node.number, split.gain)
        return split_text(split, tree.schema)

    def _colour(self, _place: int, at: int, role: int) -> QColor | None:
        is_mark = at == _MARK and role == Qt.ItemDataRole.ForegroundRole
        return QColor(self._state.look.theme.muted) if is_mark else None

    def _tell(self, steadiness: str) -> None:
        self._steadiness = steadiness
        ranking = self._ranking
        if ranking is None:
            note = _("Ranking the columns…")
        elif ranking.splits:
            note = rival_note(self._state.project, self._node.number, ranking, self._place)
        else:
            note = _("No split divides these rows.")
        self.note.setText(steadiness or note)
        self.steady.setEnabled(bool(ranking and ranking.splits) and not steadiness)

    def _use(self) -> None:
        if self._ranking is not None:
            use_split(self._state, self._node, self._ranking.splits[self._place])

    def _resample(self) -> None:
        if (ranking := self._ranking) is None:
            return
        model = self._state.project.grown.model
        schema = self._node.tree.schema
        column = ranking.splits[self._place].column
        work = partial(SplitStability.of, model, schema, ranking.rows, column)
        self._tell(_("Resampling the rows…"))
        self._resampler.start(lambda job: stability_text(work(job), schema), self._show_steadiness)

    def _show_steadiness(self, text: str) -> None:
        """The tree may have changed while this side was out of sight, so only the text is set."""
        self._steadiness = text
        self.note.setText(text)
