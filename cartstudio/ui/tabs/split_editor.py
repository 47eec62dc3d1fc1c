"""Setting a node's split on one column: take its best, type, drag, or choose the values."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.dialogs.values import ValuesDialog
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tabs.split_chart import Histogram, SplitChart
from cartstudio.ui.widgets.controls import Line, button, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.wording.values import short_name


class SplitEditor(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._document = state.document
        self._runner = state.runner(self)
        self._node = Node(state.project.tree)
        self._rows: Ints | None = None
        self._grabbed: tuple[Node, Drag | None] = self._node, None  # as the last drag began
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
        self.chart.dragged_to.connect(lambda threshold: self._cut_at(threshold, *self._grabbed))
        controls = row(self.name, self.threshold, self.values, STRETCH, self.use, gap=6)
        self.setLayout(stack(controls, self.chart, self.hint, gap=2))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self.setMinimumWidth(250)

    def show_column(self, rows: Ints | None, best: Split | None) -> None:
        """Show the column of `best` within these rows."""
        self._rows = rows
        self.best = best
        self.histogram = None
        self._runner.cancel()
        if best is None:
            self.hide()
        self._refresh()

    def show_node(self, node: Node) -> None:
        self._node = node
        self._refresh()

    def _refresh(self) -> None:
        rows = self._rows
        best = self.best
        schema = self._node.tree.schema
        if rows is None or best is None:
            return
        if self.histogram is None or (split := self._shown_split()) is None:
            model = self._state.project.grown.model
            self._runner.start(lambda _: Histogram.of(model, schema, rows, best.column), self._show)
            return
        column = schema.columns[split.column]
        has_threshold = column.kind != "category"
        self.name.setText(short_name(column) + " ≤" * has_threshold)
        self.threshold.setVisible(has_threshold)
        self.threshold.setText(_typed(column, split.threshold))
        self.values.setVisible(not has_threshold)
        is_same = split.threshold == best.threshold and split.branches == best.branches
        is_in_use = split is not best and is_same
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
        self.chart.show_histogram(histogram, self._look)
        self._refresh()
        self.show()

    def _shown_split(self) -> Split | None:
        """The node's own, if it is on this column; None until the column's chart is ready."""
        if self.best is None or self.histogram is None:
            return None
        tree = self._node.tree
        at = self._node.number
        return Split.at(tree, at) if tree.column_at[at] == self.best.column else self.best

    def _apply(self, title: str, split: Split, node: Node, drag: Drag | None = None) -> None:
        if self._state.replayed is None:
            self._document.edit(title, node, lambda editor, at: editor.use_split(at, split), drag)

    def _use_best(self) -> None:
        if self.best is not None:
            self._apply("Use another split", self.best, self._node)

    def _begin_drag(self) -> None:
        self._grabbed = self._node, Drag(self._document.project)

    def _cut_at(self, threshold: float, node: Node, drag: Drag | None = None) -> None:
        if (split := self._shown_split()) is not None:
            self._apply("Move a threshold", replace(split, threshold=threshold), node, drag)

    def _type(self) -> None:
        if (split := self._shown_split()) is not None:
            column = self._node.tree.schema.columns[split.column]
            try:
                if self.threshold.text() == _typed(column, split.threshold) != "":
                    self._cut_at(split.threshold, self._node)
                else:
                    self._cut_at(column.read_strictly(self.threshold.text()), self._node)
            except CartStudioError as error:
                self._document.refused.emit(str(error))

    def _choose_values(self) -> None:
        if (split := self._shown_split()) is not None and self.histogram is not None:
            column = self._node.tree.schema.columns[split.column]
            node = self._node  # another tree may arrive while the dialog is open
            dialog = ValuesDialog(self, column, self.histogram.present, split.branches)
            if dialog.ask():
                self._apply(
                    "Choose the values", Split(split.column, branches=dialog.branches), node
                )


def _typed(column: Column, threshold: float) -> str:
    """Halfway between whole numbers, it reads as in the tree's boxes."""
    if not math.isfinite(threshold):
        return ""
    return column.as_typed(threshold - 0.5 * (column.is_whole and threshold % 1 == 0.5))
