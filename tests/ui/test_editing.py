"""Splits by hand, and undo."""

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from cartstudio.tree.explain.trace import entries_of_row
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.state.node import Node
from tests.tables import mixed_table, penguins
from tests.ui.user import CONTROL, SHIFT, Key


def threshold(user, node):
    return Split.at(user.tree, node).threshold


@pytest.fixture
def node_tab(birds):
    birds.click_node(0)
    return birds.tab("Node")


def test_a_runner_up_can_be_used_and_the_score_owns_up(birds, node_tab):
    birds.click_cell(node_tab.ranking, 1)
    birds.press("Use its best split")
    assert birds.tree.schema.columns[birds.tree.column_at[0]].name == "bill_length_mm"
    assert birds.tree.nodes["edited"][0]
    assert "not checked since you edited it" in birds.summary
    assert birds.space.edits.undo.text() == "&Undo Use another split"
    birds.undo()
    assert birds.summary.startswith("4 leaves  ·  95% right")
    birds.key(Key.Key_Z, CONTROL | SHIFT)
    assert birds.tree.leaf_count == 2


def test_a_typed_threshold_is_used_and_an_impossible_one_refused(birds, node_tab):
    birds.type(node_tab.editor.threshold, "210", enter=True)
    assert birds.tree.rows[4] == (penguins()["flipper_length_mm"] > 210).sum()
    before = birds.project
    for text, reason in (("500", "runs from 172 to 231"), ("big", "not a value")):
        birds.type(node_tab.editor.threshold, text, enter=True)
        assert reason in birds.texts(birds.space.tree_pane)
        assert birds.project is before


def test_categories_can_be_chosen(birds, node_tab):
    def tick_torgersen(dialog):
        dialog.values.setCurrentRow(2)
        birds.click_cell(dialog.values, 2, x=12, within=dialog)
        birds.press("Split", within=dialog)

    birds.click_cell(node_tab.ranking, 4)
    birds.press("Choose values…", tick_torgersen)
    assert birds.tree.rows.tolist() == [344, 220, 124]


def test_dragging_on_the_histogram_is_live_and_one_step(birds, node_tab):
    chart, seen = node_tab.editor.chart, []
    points = [
        chart.mapFromScene(chart.box.mapViewToScene(QPointF(x, 0.5))) for x in (206, 200, 195)
    ]
    birds.drag(chart.viewport(), *points, on_the_way=lambda: seen.append(int(birds.tree.rows[1])))
    assert 214 > seen[0] > seen[1]
    assert threshold(birds, 0) == pytest.approx(195, abs=0.5)
    birds.undo()
    assert threshold(birds, 0) == 205.5


def test_dragging_a_boundary_in_the_plot_is_live_and_one_step(birds):
    seen, points = [], [birds.at_place(172, y) for y in (45, 46, 47)]
    birds.drag(
        birds.plot.viewport(), *points, on_the_way=lambda: seen.append(int(birds.tree.rows[2]))
    )
    assert 154 < seen[0] < seen[1]
    assert threshold(birds, 1) == pytest.approx(47, abs=0.2)
    assert birds.space.document.history.count() == 1
    assert birds.state.trace is None


def test_prune_split_once_grow_on_and_start_again(birds):
    point, viewport = birds.at_node(1), birds.tree_view.viewport()
    QApplication.sendEvent(
        viewport,
        QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point)),
    )
    birds.pick_from_popup("Prune here")
    assert birds.tree.leaf_count == 3
    assert "You pruned" in birds.tab("Node").working.text()
    birds.press("Split once")
    assert birds.tree.leaf_count == 4
    birds.menu("Tree", "Start from the root")
    assert birds.tree.leaf_count == 1
    birds.press("Grow on from here")
    model = birds.project.growth.model
    assert birds.tree.leaf_count == model.sequence.leaves[model.recommended]


def test_edits_are_never_discarded_unasked(birds):
    birds.menu("Tree", "Start from the root")
    edited, toolbar = birds.project, birds.space.toolbar
    birds.choose(toolbar.target, "island", "Cancel")
    birds.key(Key.Key_Right, on=toolbar.slider, answers=["Cancel"])
    assert birds.project is edited
    assert (toolbar.target.chosen, toolbar.slider.value()) == ("species", edited.size_index)
    birds.choose(toolbar.target, "island", "Replace my edits")
    assert not birds.project.is_edited
    birds.undo()
    assert birds.project is edited


def test_held_out_rows_score_the_edited_tree_itself(birds):
    birds.choose(birds.tab("Accuracy").check, "Hold out 50%")
    birds.menu("Tree", "Start from the root")
    assert birds.summary.startswith("1 leaf  ·  44% right on held-out rows")


@pytest.mark.parametrize("blanks", ["Take", "Follow"])
def test_any_edits_keep_everything_in_agreement_and_can_be_undone(user, tmp_path, blanks):
    user.open_frame(mixed_table(3, rows=150, classes=3), tmp_path)
    user.choose(user.options()["blanks"], blanks)
    user.type(user.options()["leaves"], "8", enter=True)
    document, start = user.space.document, user.project
    document.history.clear()
    frame, data, number = (
        start.growth.recipe.table.frame,
        start.growth.model.data,
        st.integers(0, 999),
    )

    class Edits(RuleBasedStateMachine):
        def edit(self, at, change):
            node = Node(user.tree, at % user.tree.size)
            user.state.select(node)
            document.edit("Edit", node, change)
            user.settle()

        @rule(at=number)
        def prune(self, at):
            self.edit(at, lambda editor, node: editor.prune(node))

        @rule(at=number)
        def split_once(self, at):
            self.edit(at, lambda editor, node: editor.split_once(node))

        @rule(at=number)
        def grow_on(self, at):
            self.edit(at, lambda editor, node: editor.grow_on(node, start.size_index))

        @rule(at=number, column=st.integers(0, 4), row=st.integers(0, 149))
        def split_by_hand(self, at, column, row):
            value, count = (
                np.nan_to_num(data.values[column][row]),
                len(data.columns[column].categories),
            )
            branches = {code: (row >> code) & 1 for code in range(count)}
            split = Split(column, branches=branches) if count else Split(column, value)
            self.edit(at, lambda editor, node: editor.use_split(node, split))

        @rule()
        def undo(self):
            user.undo()

        @rule()
        def redo(self):
            user.key(Key.Key_Z, CONTROL | SHIFT)

        @rule(row=st.integers(0, 149))
        def trace(self, row):
            user.state.show_slice(True)
            user.state.place(entries_of_row(data, row))
            (name,) = user.tree.predict(frame.iloc[[row]])
            assert user.prediction == f"This record is “{name}”"
            assert user.plot.diagram.leaf_at(*user.plot.record_place()) == user.state.trace.leaf

        @invariant()
        def counts_add_up(self):
            tree = user.tree
            reached = np.zeros_like(tree.counts)
            np.add.at(reached, (tree.route(tree.encode(frame)), data.classes), 1)
            assert (tree.sum_below(reached) == tree.counts).all()

        def teardown(self):
            while document.history.canUndo():
                document.undo()
            assert user.project is start

    run_state_machine_as_test(Edits, settings=settings(max_examples=8, stateful_step_count=20))


def test_an_edited_tree_shows_no_figure_or_chart_of_the_tree_before_it(birds):
    accuracy = birds.tab("Accuracy")
    assert accuracy.tables.matrix.model().rowCount()
    birds.menu("Tree", "Start from the root")
    assert birds.summary == "1 leaf  ·  not checked since you edited it"
    assert "44% right on its own training rows" in accuracy.details.text()
    assert accuracy.tables.matrix.model().rowCount() == 0
    assert accuracy.tables.figures.model().rowCount() == 0
    assert (accuracy.charts.isVisible(), accuracy.check.isVisible()) == (False, True)
    birds.undo()
    assert accuracy.charts.isVisible()
    assert accuracy.tables.matrix.model().rowCount()
