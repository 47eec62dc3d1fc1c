"""The scored rows with their search, the card of one of them, and saving the list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QToolButton

from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.writing import write_rows
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.pages.score.grid import ScoredGrid
from cartstudio.ui.pages.score.keep_box import KeepBox
from cartstudio.ui.pages.score.remarks import Remarks
from cartstudio.ui.pages.score.scored import Scored
from cartstudio.ui.pages.score.then_and_now import ThenAndNow
from cartstudio.ui.pages.tree.record_card import RecordCard
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Line, button, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, divider, framed, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import quoted
from cartstudio.wording.names import row_words

_SIDE_WIDTH = 440


class Results(QStackedWidget):
    def __init__(
        self,
        state: ViewState,
        exports: ExportCommands,
        read_again: Callable[[ImportOptions], None],
    ) -> None:
        super().__init__()
        self._state = state
        self._exports = exports
        self._runner = state.runner(self)
        self.scored: Scored | None = None
        self._chosen: int | None = None  # This is the row whose card is open.
        self.search = named(QLineEdit(clearButtonEnabled=True), _("Find a row"))
        for cross in self.search.findChildren(QToolButton):
            cross.setProperty("role", "inset")
        self.search.setPlaceholderText(_("Find by identifier, or any value"))
        self.search.setFixedWidth(280)
        self.about = Line(role="muted")
        self.grid = ScoredGrid(state)
        self.then_and_now = ThenAndNow(state.document, exports, self.show_grid)
        self.card = RecordCard(state)
        self.trace = button(_("Trace it on the tree"), self._trace, "link")
        sending = (
            button(_("Copy as picture"), exports.copy_card, "link"),
            button(
                _("Save as page…"), exports.save_card, "link", _("Save this card as a web page")
            ),
        )
        self.card.foot.addLayout(row(self.trace, STRETCH, *sending, gap=4))
        self.card.hide()
        self.remarks = Remarks(exports, self._show_then_and_now, read_again)
        self.keep = KeepBox(self._save)

        finder = row(self.search, Grow(self.about), margins=(4, 0, 16, 0), gap=12)
        left = stack(finder, Grow(self.grid), margins=(14, 10, 0, 0), gap=6)
        # The card takes up to three parts in four of the room, and scrolls if it needs more.
        parts = Grow(self.card, 3), Grow(self.remarks), self.keep
        side = framed(stack(*parts, margins=(16, 14, 16, 16), gap=14))
        side.setFixedWidth(_SIDE_WIDTH)
        self._listing = framed(row(Grow(left), divider(), side, gap=0))
        self.addWidget(self._listing)
        self.addWidget(self.then_and_now)

        self.search.textChanged.connect(lambda: self.arrange())
        self.search.returnPressed.connect(partial(self.arrange, chooses_first=True))
        self.keep.changed.connect(self._keep_others)
        self.grid.line_chosen.connect(lambda line: self._choose(int(self.grid.rows[line])))
        self.card.closed.connect(self._dismiss)
        self.card.turned.connect(self._fit_card)

    def show_scored(self, scored: Scored) -> None:
        self.scored = scored
        self.keep.offer(scored.project)
        self.remarks.show_for(scored)
        self.arrange()

    def show_checked(self, scored: Scored) -> None:
        """Show the same rows, now with their verdict and the rest of their values."""
        self.scored = scored
        self.remarks.show_for(scored)
        # A record loses its title when the user changes one of its values.
        if self._chosen is not None and self._state.record_title:
            self._place(self._chosen)

    def empty(self) -> None:
        """Let go of the rows, whose answers are no longer those of the tree."""
        self._runner.cancel()
        self.scored = None
        self._close_card()
        self.grid.empty()
        self.show_grid()

    def show_grid(self) -> None:
        self.setCurrentWidget(self._listing)

    def arrange(self, chooses_first: bool = False) -> None:
        """List the rows that are kept or, during a search, all those that are found."""
        if (scored := self.scored) is None:
            return
        keeping = self.keep.keeping
        sought = self.search.text().strip()

        def work(_job: Job) -> tuple[Ints, int, str]:
            kept = CallList.of(scored.project, scored.classified, *keeping)
            rows = np.arange(len(scored.row_numbers)) if kept.rows is None else kept.rows
            return scored.rows_holding(sought) if sought else rows, len(rows), kept.account

        def show(found: tuple[Ints, int, str]) -> None:
            rows, count, account = found
            self.keep.show_kept(scored.project, count, account)
            self._list(scored, rows, sought)
            if chooses_first and len(rows):
                self.grid.setCurrentIndex(self.grid.cells.index(0, 0))

        def refused(error: CartStudioError) -> None:
            self.keep.complain(str(error))
            self.grid.show_rows(scored, np.zeros(0, np.int64))
            self.about.clear()

        self._runner.start(work, show, refused)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Another page may trace another record.
            self._close_card()

    def _list(self, scored: Scored, rows: Ints, sought: str) -> None:
        self.grid.show_rows(scored, rows)
        about = _("Click a row to see why it got its answer.")
        if sought:
            found = row_words(scored.project).counted(len(rows))
            about = _("Found {rows} with {text}.", rows=found, text=quoted(sought))
        self.about.setText(about)

    def _keep_others(self) -> None:
        self.search.clear()
        self.arrange()

    def _show_then_and_now(self) -> None:
        assert self.scored is not None
        self.then_and_now.show_for(self.scored)
        self.setCurrentWidget(self.then_and_now)
        self.then_and_now.back.setFocus()

    def _choose(self, row: int) -> None:
        self._chosen = row
        self._place(row)
        self.card.show()
        self._fit_card()

    def _place(self, row: int) -> None:
        assert self.scored is not None
        if self.scored.file is None:
            self._state.trace_row(row, self.scored.title(row))
        else:
            self._state.place(self.scored.entries(row), self.scored.title(row))

    def _fit_card(self) -> None:
        wanted = self.card.height_at(_SIDE_WIDTH - 32)
        self.card.setMaximumHeight(wanted)

    def _trace(self) -> None:
        self._state.show_record()
        self._state.open_page(PageName.TREE)

    def _dismiss(self) -> None:
        self._close_card()
        self._state.set(is_traced=False)

    def _close_card(self) -> None:
        self._chosen = None
        self.card.hide()
        self.grid.clearSelection()

    def _save(self) -> None:
        assert self.scored is not None
        project = self.scored.project
        classified = self.scored.classified
        keeping = self.keep.keeping

        def write(path: Path, job: Job) -> None:
            kept = CallList.of(project, classified, *keeping)
            write_rows(kept.frame, path, classified.inputs, job, kept.summary)

        stem = Path(classified.name).stem
        name = _("{file} call list", file=stem) if keeping.top else _("{file} scored", file=stem)
        self._exports.save_rows(_("Save the scored rows"), name, write)
