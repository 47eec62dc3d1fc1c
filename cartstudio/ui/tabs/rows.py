"""The "Rows" tab: the table itself, with each row's prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from cartstudio import words
from cartstudio.data.finding import rows_holding
from cartstudio.data.table import Table
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.explain.trace import entries_of_row
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.view_state import Aspect, Picked, ViewState
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.widgets.controls import Line, button, named
from cartstudio.ui.widgets.frames import FrameText, Leading, show_rows
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.outcomes import words_for

_OWN = 2  # columns before the table's: the row's number and its prediction


@dataclass(frozen=True, eq=False)
class _Listing:
    table: Table
    data: Dataset
    order: list[int]  # the table's columns, the target first
    rows: Ints
    leaves: Ints  # for every row of the table
    project: Project

    @classmethod
    def of(
        cls,
        project: Project,
        node: int | None,
        picked: Picked | None,
        sorting: tuple[int, bool],
        sought: str,
    ) -> "_Listing":
        recipe = project.grown.recipe
        evaluation_set = project.grown.evaluation_set
        tree = project.tree
        table = recipe.table
        data = project.grown.model.data
        leaves = project.assessment.leaf_of_row
        if picked and picked.in_test_file and project.grown.test and evaluation_set:
            table = project.grown.test
            data = evaluation_set.data
            leaves = tree.route(evaluation_set.data.values)
        order = sorted(
            range(table.frame.shape[1]), key=lambda at: table.frame.columns[at] != recipe.target
        )
        rows = picked.rows if picked else np.flatnonzero(tree.holds(node or 0, leaves))
        if sought:
            rows = rows_holding(table.frame, sought)
        column, descends = sorting
        if 0 < column < _OWN + len(order):
            if column < _OWN:
                keys = tree.node_value.prediction[leaves]
            else:
                keys = FrameText(table.frame).sort_key(order[column - _OWN])
            rows = rows[np.argsort(-keys[rows] if descends else keys[rows], kind="stable")]
        elif descends:
            rows = rows[::-1]
        return cls(table, data, order, rows, leaves, project)

    def prediction(self, row: int) -> int:
        return int(self.project.tree.class_value.prediction[self.leaves[row]])

    def is_wrong(self, row: int) -> bool:
        if self.data.target.is_number:
            return False
        is_counted = self.data.rows_counted(np.array([row])) > 0
        return is_counted and self.data.classes[row] not in (NO_CLASS, self.prediction(row))

    def prediction_text(self, row: int) -> str:
        return words_for(self.project.tree).label(self.leaves[row]) + "  ✗" * self.is_wrong(row)


class RowsPanel(Panel):
    follows = Aspect.PROJECT | Aspect.SELECTION
    needs_rows = True

    def __init__(self, state: ViewState, export: Callable[[], None]) -> None:
        super().__init__(state)
        self._runner = state.runner(self)
        self.listing: _Listing | None = None
        self.sheet = Sheet("Rows")
        self.sheet.cells.extra = self._colour
        self.sheet.sort_with(lambda: self.refresh(Aspect.ALL))
        self.sheet.line_chosen.connect(self._trace)
        self.about = Line(role="small")
        self.all = button("Show all rows", lambda: state.select(None), "link")
        self.export = button("Export these rows…", export, "link")
        self.search = named(QLineEdit(placeholderText="Find any value"), "Find a row")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(170)
        self.search.textChanged.connect(lambda: self.refresh(Aspect.PROJECT))
        self.search.returnPressed.connect(lambda: self._list(follows_first=True))
        foot = row(self.search, self.about, self.all, STRETCH, self.export, margins=(6, 0, 0, 0))
        self.hold(stack(self.sheet, foot, margins=(10, 2, 12, 2), gap=0))

    def refresh(self, changed: Aspect) -> None:
        if Aspect.SELECTION in changed and (self.state.view.selected or self.state.picked):
            self.search.clear()
        self._list()

    def _list(self, follows_first: bool = False) -> None:
        sought = self.search.text().strip()
        project = self.state.project
        node = self.state.view.selected
        picked = self.state.picked
        sorting = self.sheet.sorting
        about = picked.about if picked else "in the selected node" if node else ""
        self.all.setVisible(bool(about) and not sought)
        if sought:
            about = f"with {words.quoted(sought)}"
        self.export.setEnabled(not (sought or (picked and picked.in_test_file)))

        def show(listing: _Listing) -> None:
            self._show(listing, about)
            if follows_first:
                self.sheet.setCurrentIndex(self.sheet.cells.index(0, 0))

        self._runner.start(lambda _: _Listing.of(project, node, picked, sorting, sought), show)

    def _show(self, listing: _Listing, about: str) -> None:
        old = self.listing
        is_new_table = old is None or (old.table, old.order) != (listing.table, listing.order)
        self.listing = listing
        frame = listing.table.frame.iloc[:, listing.order]
        widths = [
            self.sheet.columnWidth(at) for at in range(min(self.sheet.cells.columnCount(), 80))
        ]
        leading: Leading = {
            "Row": listing.table.row_numbers.item,
            "Predicted": listing.prediction_text,
        }
        show_rows(self.sheet, frame, listing.rows, leading)
        if is_new_table:
            self.sheet.fit_columns()
        for at, width in enumerate([] if is_new_table else widths):
            self.sheet.setColumnWidth(at, width)
        count = words.count(len(listing.rows), "row")
        if listing.data.frequencies is not None:
            count = words.count(len(listing.rows), "line")
            if not self.state.picked:  # a picked line's rows may be only partly meant
                count += f" for {words.count(listing.data.rows_counted(listing.rows), 'row')}"
        advice = "Click one to follow it; a wrong prediction is marked ✗."
        if listing.data.target.is_number:
            advice = "Click one to follow it."
        self.about.setText(f"{count} {about}." if about else f"{count}. {advice}")

    def _colour(self, line: int, column: int, role: int) -> QColor | None:
        is_prediction = role == Qt.ItemDataRole.ForegroundRole and column == 1
        if is_prediction and self.listing and self.listing.is_wrong(self.listing.rows[line]):
            return QColor(theme().warning)
        return None

    def _trace(self, line: int) -> None:
        listing = self.listing
        if listing is not None and listing.project is self.state.project:
            at = int(listing.rows[line])
            if listing.table is listing.project.source.table:
                self.state.trace_row(at)
            else:
                self.state.place(entries_of_row(listing.data, at))
