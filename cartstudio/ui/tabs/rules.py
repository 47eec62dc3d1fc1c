"""The "Rules" tab: one sentence for each leaf."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView

from cartstudio.tree.explain.rules import RULE_HEADINGS, rule_of
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.ui.widgets.lists import Sheet

_WIDTHS = (64, 0, 150, 96, 76, 124)


class RulesPanel(Panel):
    follows = Aspect.PROJECT | Aspect.SELECTION

    def __init__(self, state: ViewState, copy: Callable[[], None]) -> None:
        super().__init__(state)
        self.sheet = Sheet("Rules")
        self.sheet.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # rules differ at their ends
        self._leaves = np.zeros(0, np.int64)
        self._is_following = False
        self.sheet.sort_with(lambda: self.refresh(Aspect.ALL))
        self.sheet.selectionModel().currentRowChanged.connect(self._select)
        self.sheet.clicked.connect(self._select)
        self.about = label(role="small")
        caveat = "It does not allow for the tree having chosen these rows."
        self.about.setToolTip(tip(f"The 95% Wilson confidence interval. {caveat}"))
        self.copy = button("Copy all rules", copy, "link")
        foot = row(self.about, STRETCH, self.copy, margins=(6, 0, 0, 0))
        self.hold(stack(self.sheet, foot, margins=(10, 2, 12, 2), gap=0))

    def refresh(self, changed: Aspect) -> None:
        selected = self.state.view.selected
        if Aspect.PROJECT in changed:
            self._list()
        lines = np.flatnonzero(self._leaves == selected)
        if len(lines) == 0:
            self.sheet.clearSelection()
        elif (
            self.sheet.currentIndex().row() != lines[0]
            or not self.sheet.selectionModel().hasSelection()
        ):
            self._is_following = True
            self.sheet.selectRow(int(lines[0]))
            self._is_following = False

    def _list(self) -> None:
        tree = self.state.project.tree
        column, descends = self.sheet.sorting
        leaves = tree.leaves
        basis = tree.value.basis or "of the leaf's own training rows"
        roles = self.state.project.roles
        if roles.groups or roles.copies:
            caveat = "rows come in groups, so the true range is wider than shown"
        else:
            caveat = "with other rows it would likely fall in the range"
        self.about.setText(f"Share is {basis}; {caveat}.")
        rows = tree.rows[leaves]
        keys = (
            leaves,
            tree.depth[leaves],
            tree.value.prediction[leaves],
            rows,
            tree.value.share[leaves] * (rows > 0),
            tree.value.interval(leaves)[0],
        )
        leaves = self._leaves = leaves[
            np.argsort(keys[column] * (-1 if descends else 1), kind="stable")
        ]

        @cache
        def cells(line: int) -> tuple[str, ...]:
            return rule_of(tree, int(leaves[line]), most_values=40).cells()

        self.sheet.cells.show(
            len(leaves), RULE_HEADINGS, lambda line, at: cells(line)[at], (3, 4, 5)
        )
        for at, width in enumerate(_WIDTHS):
            self.sheet.setColumnWidth(at, width)
        self.sheet.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self.state.select(int(self._leaves[index.row()]))
