"""The "Node" tab: why this split, the alternatives, and changing it by hand."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QPushButton

from cartstudio.tree.bootstrap import SplitStability
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.edits import training_rows_at
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.growing.splits import Split, are_tied, best_of_each_column
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.tabs.split_editor import SplitEditor
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, framed, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.bootstrap import stability_text
from cartstudio.wording.nodes import split_text, why_a_leaf, working
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import condition_text


class NodePanel(Panel):
    follows = Aspect.PROJECT | Aspect.SELECTION | Aspect.LOOK

    def __init__(self, state: ViewState, edits: TreeCommands) -> None:
        super().__init__(state)
        self._ranker = state.runner(self)
        self._resampler = Runner(self)
        self.splits: list[Split] | None = None
        self._rows: Ints | None = None
        self._ranked_for: object = None  # the model, the schema and the way to the node
        self.rule = label(role="strong", wraps=True)
        self.working = label(role="note", wraps=True)
        self.working.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.prune, self.split, self.grow_on = map(
            _button_for, (edits.prune, edits.split, edits.grow_on)
        )
        self.ranking = Sheet("Each column's best split")
        self.ranking.setSelectionMode(self.ranking.SelectionMode.SingleSelection)
        self.ranking.selectionModel().currentRowChanged.connect(self._choose)
        hint = "Finds the best split again in bootstrap resamples of the node's rows"
        self.steady = button("How steady is this split?", self._resample, "link", hint)
        self.steadiness = label(role="small", wraps=True)
        self.editor = SplitEditor(state)
        story = Scroller(stack(self.rule, self.working, STRETCH, gap=3))
        buttons = row(self.prune, self.split, self.grow_on, STRETCH, gap=6)
        ranking = stack(self.ranking, self.steady, self.steadiness, gap=0)
        self._alternatives = framed(row(divider(), ranking, divider(), self.editor, gap=10))
        account = stack(story, buttons, gap=4)
        parts = Grow(account, 3), Grow(self._alternatives, 7)
        self.hold(row(*parts, margins=(16, 6, 12, 6), gap=10))

    def refresh(self, changed: Aspect) -> None:
        project = self.state.project
        node = self.state.view.selected
        if node is None:
            self.explain(
                "Click a box in the tree to see why it is split as it is, and to change it."
            )
            return
        tree = project.tree
        self._alternatives.setVisible(project.has_rows)
        self.prune.setVisible(not tree.is_leaf[node])
        self.split.setVisible(bool(tree.is_leaf[node]))
        # Editing this node's own split leaves its rows, and so the ranking, as they are.
        way = [(Split.at(tree, tree.parent[at]), tree.branch_to(at)) for at in tree.path(node)[1:]]
        if project.has_rows:
            if self._ranked_for != (key := (project.grown.model, tree.schema, way)):
                self._rank(node, key)
            self.editor.show_node(Node(tree, node))
        self._tell(node)

    def _tell(self, node: int) -> None:
        project = self.state.project
        tree = project.tree
        model = project.growth.model if project.growth else None
        self.rule.setText(condition_text(tree, conditions_at(tree, node), 6) or "All rows")
        if tree.is_leaf[node]:
            lines = [why_a_leaf(tree, node, model, self.splits != [])]
        else:
            lines = working(tree, node, project.settings, project.is_sized_by_evidence)
        self.working.setText("\n".join([words_for(tree).make_up(node), *lines]))

    def _rank(self, node: int, key: object) -> None:
        project = self.state.project
        model = project.grown.model
        tree = project.tree
        self.splits = self._rows = self._ranked_for = None
        self.ranking.cells.show(0, ["Ranking the columns…"], lambda line, at: "")
        self.editor.show_column(None, None)
        self._resampler.cancel()
        self.steadiness.hide()
        self.steady.setEnabled(False)
        self.steady.show()

        def work(job: Job) -> tuple[Ints, list[Split]]:
            rows = training_rows_at(model, tree, project.assessment.leaf_of_row, node)
            return rows, best_of_each_column(
                model.data, rows, tree.schema, model.settings, job
            ) if len(rows) else []

        def show(found: tuple[Ints, list[Split]]) -> None:
            self._ranked_for = key
            self._rows, splits = found
            self.splits = splits

            def cell(line: int, at: int) -> str:
                split = splits[line]
                neighbours = splits[max(line - 1, 0) : line + 2]
                is_tied = sum(are_tied(each, split) for each in neighbours) > 1
                gain = f"{'tie  ' * is_tied}{words_for(tree).gain(node, split.gain)}"
                text = split_text(split, tree.schema)
                return gain if at else text + " (discounted)" * (split.discount > 0)

            def hint(line: int, _: int, role: int) -> str | None:
                if role != Qt.ItemDataRole.ToolTipRole or not splits[line].discount > 0:
                    return None
                luck = words_for(tree).gain(node, splits[line].discount)
                return tip(
                    f"{split_text(splits[line], tree.schema)}\nWith so many values, it would gain "
                    f"about {luck} by luck alone, so it is ranked by its gain less that."
                )

            heading = "Each column's best split" if splits else "No split divides these rows"
            self.ranking.cells.extra = hint
            self.ranking.cells.show(len(splits), [heading, "Gain"], cell, numeric=(1,))
            self.ranking.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.ranking.setColumnWidth(1, 84)
            columns = [split.column for split in splits]
            self.steady.setEnabled(bool(splits))
            self.ranking.selectRow(
                columns.index(tree.column_at[node]) if tree.column_at[node] in columns else 0
            )
            self._tell(node)

        self._ranker.start(work, show)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and self.splits:
            self._resampler.cancel()
            self.steadiness.hide()
            self.steady.show()
            self.editor.show_column(self._rows, self.splits[index.row()])

    def _resample(self) -> None:
        growth = self.state.project.grown
        rows = self._rows
        best = self.editor.best
        if rows is None or best is None:
            return
        schema = self.state.project.tree.schema
        self.steady.hide()
        self.steadiness.setText("Resampling the rows…")
        self.steadiness.show()
        work = partial(SplitStability.of, growth.model, schema, rows, best.column)
        self._resampler.start(
            lambda job: stability_text(work(job), schema), self.steadiness.setText
        )


def _button_for(action: QAction) -> QPushButton:
    result = button(action.text().replace("&", ""), action.trigger, "compact")
    result.setEnabled(action.isEnabled())
    action.enabledChanged.connect(result.setEnabled)
    return result
