"""Setting a node's split on one column: take its best, type, drag, or choose the values."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.dialogs.values import ValuesDialog
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tabs.split_chart import Histogram, SplitChart
from cartstudio.ui.widgets.controls import Line, button, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack


class SplitEditor(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._document = state.document
        self._runner = Runner(self)
        self._drag: Drag | None = None
        self._look = state.look
        self.best: Split | None = None
        self.histogram: Histogram | None = None
        self.name = Line()
        self.hint = Line(role="small")
        self.threshold = named(QLineEdit(), "Threshold")
        self.threshold.setFixedWidth(104)
        self.threshold.returnPressed.connect(self._type)
        self.values = button("Choose values…", self._choose_values, "compact")
        self.use = button("Use its best split", self._use_best, "compact")
        self.chart = SplitChart()
        self.chart.drag_started.connect(self._begin_drag)
        self.chart.dragged_to.connect(lambda threshold: self._cut_at(threshold, self._drag))
        controls = row(self.name, self.threshold, self.values, STRETCH, self.use, gap=6)
        self.setLayout(stack(controls, self.chart, self.hint, gap=2))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self.setMinimumWidth(250)

    def show_column(self, rows: Ints | None, best: Split | None) -> None:
        """Show the column of `best` within these rows."""
        project = self._state.project
        self.best = best
        self.histogram = None
        self._runner.cancel()
        if rows is None or best is None:
            self.hide()
            return
        model = project.grown.model
        schema = project.tree.schema
        self._runner.start(lambda _: Histogram.of(model, schema, rows, best.column), self._show)

    def refresh(self) -> None:
        if self.histogram is None or self.best is None or (split := self._shown_split()) is None:
            return
        column = self._state.project.tree.schema.columns[split.column]
        has_threshold = column.kind != "category"
        self.name.setText(column.short_name + " ≤" * has_threshold)
        self.threshold.setVisible(has_threshold)
        self.threshold.setText(_typed(column, split.threshold))
        self.values.setVisible(not has_threshold)
        is_same = split.threshold == self.best.threshold and split.branches == self.best.branches
        is_in_use = split is not self.best and is_same
        self.use.setEnabled(not is_in_use)
        hint = "The dark line is the gain. Drag to move the threshold." * has_threshold
        if self._state.look.scale:
            hint = (
                "Colour is the average"
                + "; the line is the gain. Drag to cut" * has_threshold
                + "."
            )
        self.hint.setText(hint)
        if self._look != self._state.look:
            self._look = self._state.look
            self.chart.show_histogram(self.histogram, self._look)
        self.chart.show_split(split)

    def _show(self, histogram: Histogram) -> None:
        self.histogram = histogram
        self._look = self._state.look
        if self._shown_split() is not None:
            self.chart.show_histogram(histogram, self._look)
            self.refresh()
            self.show()

    def _shown_split(self) -> Split | None:
        """The node's own, if it is on this column; None if the node is no longer selected."""
        tree = self._state.project.tree
        node = self._state.view.selected
        if (
            node is None
            or self.best is None
            or self.histogram is None
            or self.histogram.schema is not tree.schema
        ):
            return None
        return Split.at(tree, node) if tree.column_at[node] == self.best.column else self.best

    def _apply(self, title: str, split: Split, drag: Drag | None = None) -> None:
        if (node := self._state.view.selected) is not None and self._state.replayed is None:
            self._document.edit(title, lambda editor: editor.use_split(node, split), drag)

    def _use_best(self) -> None:
        if self.best is not None:
            self._apply("Use another split", self.best)

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _cut_at(self, threshold: float, drag: Drag | None = None) -> None:
        if (split := self._shown_split()) is not None:
            self._apply("Move a threshold", replace(split, threshold=threshold), drag)

    def _type(self) -> None:
        if (split := self._shown_split()) is not None:
            column = self._state.project.tree.schema.columns[split.column]
            try:
                if self.threshold.text() == _typed(column, split.threshold) != "":
                    self._cut_at(split.threshold)
                else:
                    self._cut_at(column.read_strictly(self.threshold.text()))
            except CartStudioError as error:
                self._document.refused.emit(str(error))

    def _choose_values(self) -> None:
        if (split := self._shown_split()) is not None and self.histogram is not None:
            column = self._state.project.tree.schema.columns[split.column]
            dialog = ValuesDialog(self, column, self.histogram.present, split.branches)
            if dialog.ask():
                self._apply("Choose the values", Split(split.column, branches=dialog.branches))


def _typed(column: Column, threshold: float) -> str:
    """Halfway between whole numbers, it reads as in the tree's boxes."""
    if not math.isfinite(threshold):
        return ""
    return column.as_typed(threshold - 0.5 * (column.is_whole and threshold % 1 == 0.5))
