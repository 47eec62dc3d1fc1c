"""The card of a box: why it split there, its rivals, and editing by hand with undo."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from cartstudio.tree.core.fans import cuts_of
from cartstudio.tree.explain.trace import entries_of_row
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from tests.tables import mixed_table, penguins
from tests.ui.user import CONTROL, SHIFT, Key, cells_of


def on_chart(chart, *values):
    return [chart.mapFromScene(chart.box.mapViewToScene(QPointF(x, 0.5))) for x in values]


def threshold(user, node):
    return Split.at(user.tree, node).threshold


@pytest.fixture
def editor(birds):
    birds.click_node(0)
    return birds.box_card("Edit").editor


def test_a_box_says_who_is_in_it_and_why_it_split_with_the_rest_a_step_away(birds):
    birds.click_node(1)
    card = birds.box_card()
    assert card.title.text() == "214 rows, 70% Adelie"
    assert card.story.rule.text().startswith("Flipper length (mm) ≤ 205")
    assert "It splits on Bill length (mm), which separates the answers best" in birds.texts(card)
    assert "Gain =" not in birds.texts(card)
    birds.click_node(0)
    birds.box_card("Working")
    sum_ = "Gain = 0.636 − 214/344 × 0.425 − 130/344 × 0.117 = 0.327"
    assert sum_ in birds.texts(card)
    birds.press("Copy", within=card)
    assert sum_ in QApplication.clipboard().text()
    birds.box_card("Rivals")
    assert cells_of(card.rivals.sheet)[0] == ["Flipper length (mm) ≤ 205", "in use", "0.327"]
    birds.press("How steady is this split?")
    assert "of 50 resamples. Its cut was mostly at" in birds.texts(card)
    birds.press("See its rows")
    assert birds.state.page is PageName.DATA


def test_a_leaf_says_why_it_stopped_and_can_be_named(birds):
    birds.click_node(3)
    card = birds.box_card()
    assert "could be split" in birds.texts(card) and "Its best split would be" in birds.texts(card)
    birds.click_node(5)
    assert "All its rows are Gentoo." in birds.texts(card)
    birds.type(card.story.name, "<b>Big</b> birds", enter=True)
    assert list(birds.project.segments.names.values()) == ["<b>Big</b> birds"]
    assert card.title.text().startswith("<b>Big</b> birds: ")
    birds.undo()
    assert card.story.name.text() == ""
    birds.press("Close this card")
    assert not card.isVisible()


def test_two_identical_columns_show_their_tie(user, tmp_path):
    frame = penguins()[["flipper_length_mm", "species"]]
    user.open_frame(frame.assign(twin=frame["flipper_length_mm"]), tmp_path, "species")
    user.click_node(0)
    assert "A split on Twin would do just as well." in user.texts(user.box_card())
    assert [line[1] for line in cells_of(user.box_card("Rivals").rivals.sheet)] == ["in use", "tie"]


def test_a_rival_with_a_larger_gain_says_why_it_lost(user, tmp_path):
    at = np.arange(400)
    frame = pd.DataFrame({"half": at % 2, "rare": (at < 12).astype(int)})
    is_yes = (at < 10) | (at // 2 % 10 < 3) | ((at % 2 == 1) & (at // 2 % 10 == 3))
    user.open_frame(frame.assign(y=np.where(is_yes, "yes", "no")), tmp_path)
    user.space.document.resize(1)
    user.click_node(0)
    assert "too few rows in a branch" in user.texts(user.box_card())
    sheet = user.box_card("Rivals").rivals.sheet
    assert [line[1] for line in cells_of(sheet)] == ["in use", "passed over"]


def test_a_rival_can_be_used_and_the_score_owns_up(birds):
    birds.click_node(0)
    birds.click_cell(birds.box_card("Rivals").rivals.sheet, 1)
    birds.press("Use this split")
    assert birds.tree.schema.columns[birds.tree.column_at[0]].name == "bill_length_mm"
    assert "You split it on Bill length (mm) by hand." in birds.texts(birds.box_card())
    assert "since you edited it" in birds.texts()
    assert birds.space.edits.undo.text() == "&Undo Use another split"
    birds.undo()
    assert birds.tree.leaf_count == 4
    birds.key(Key.Key_Z, CONTROL | SHIFT)
    assert birds.tree.leaf_count == 2


def test_a_typed_cut_is_used_and_an_impossible_one_refused(birds, editor):
    assert editor.cuts.text() == "205"
    birds.key(Key.Key_Return, on=editor.cuts)
    assert threshold(birds, 0) == 205.5
    birds.type(editor.cuts, "210", enter=True)
    assert birds.tree.rows[4] == (penguins()["flipper_length_mm"] > 210).sum()
    before = birds.project
    for text, reason in (("500", "runs from 172 to 231"), ("200, big", "not a value")):
        birds.type(editor.cuts, text, enter=True)
        assert reason in birds.texts()
        assert birds.project is before


def test_several_cuts_are_one_split_and_one_step(birds, editor):
    start = birds.project
    birds.type(editor.cuts, "215, 190", enter=True)
    assert editor.cuts.text() == "190, 215"
    assert birds.tree_view.shown.parent.tolist() == [0, 0, 0, 0]
    birds.undo()
    assert birds.project is start
    birds.key(Key.Key_Z, CONTROL | SHIFT)
    birds.drag(editor.chart.viewport(), *on_chart(editor.chart, 214, 208))
    assert cuts_of(birds.tree, 0) == [190, pytest.approx(208, abs=1)]
    birds.click_node(4)
    birds.key(Key.Key_Up)
    assert birds.state.view.selected == 0
    birds.press("Use its best split")
    assert (cuts_of(birds.tree, 0), birds.tree.leaf_count) == ([205.5], 2)


def test_categories_can_be_chosen(birds, editor):
    def tick_torgersen(dialog):
        dialog.values.setCurrentRow(2)
        birds.click_cell(dialog.values, 2, x=12, within=dialog)
        birds.press("Split", within=dialog)

    birds.choose(editor.column, "Island")
    birds.press("Choose values…", tick_torgersen)
    assert birds.tree.rows.tolist() == [344, 220, 124]


def test_dragging_on_the_histogram_is_live_and_one_step(birds, editor):
    chart, seen = editor.chart, []
    points = on_chart(chart, 206, 200, 195)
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
    assert "You pruned" in birds.texts(birds.box_card())
    birds.box_card("Edit")
    birds.press("Split once")
    assert birds.tree.leaf_count == 4
    birds.option("Start from the root")
    assert birds.tree.leaf_count == 1
    birds.press("Grow on from here")
    model = birds.project.growth.model
    assert birds.tree.leaf_count == model.sequence.leaves[model.recommended]


def test_edits_are_never_discarded_unasked(birds):
    birds.option("Start from the root")
    edited, slider = birds.project, birds.page("Tree").foot.sizes.slider
    birds.predict("island", answers=["Cancel"])
    birds.key(Key.Key_Right, on=slider, answers=["Cancel"])
    assert birds.project is edited
    assert slider.value() == edited.size_index
    birds.predict("island", answers=["Replace my edits"])
    assert not birds.project.is_edited
    birds.undo()
    assert birds.project is edited


def test_held_out_rows_score_the_edited_tree_itself(birds):
    birds.choose(birds.page("Check").check, "Hold out 50%")
    birds.option("Start from the root")
    assert "44%" in birds.texts(birds.page("Check").headline)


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

        @rule(at=number, column=st.sampled_from([0, 2, 3, 4]), row=st.integers(0, 146))
        def cut_by_hand(self, at, column, row):
            cuts = np.nan_to_num(data.values[column][row : row + 3]).tolist()
            self.edit(at, lambda editor, node: editor.use_cuts(node, Split(column), cuts))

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
            assert name in user.prediction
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

    run_state_machine_as_test(Edits, settings=settings(max_examples=4, stateful_step_count=20))


def test_an_edited_tree_shows_no_figure_or_chart_of_the_tree_before_it(birds):
    assert birds.page("Check").figures.isVisible()
    birds.option("Start from the root")
    check = birds.page("Check")
    assert "no score, because you edited it" in birds.texts(check)
    assert "it was grown on, which can flatter it" in birds.texts(check)
    assert (check.figures.isVisible(), check.check.isVisible()) == (False, True)
    birds.undo()
    assert check.figures.isVisible()


def test_the_key_that_prunes_does_nothing_on_another_page(user):
    user.press("Iris")
    whole = user.tree
    user.click_node(0)
    user.page("Check")
    user.key(Key.Key_Backspace, CONTROL, on=user.window)
    assert user.tree is whole
    user.page("Tree")
    user.key(Key.Key_Backspace, CONTROL, on=user.window)
    assert user.tree.leaf_count == 1


def test_a_tree_built_by_hand_splits_on_the_column_and_cut_in_sight(birds):
    birds.option("Start from the root")
    editor = birds.plot_side.box_card.editor
    assert editor.isVisible()
    birds.choose(editor.column, "Body mass (g)")
    editor.cuts.setText("4000")
    birds.press("Split once")
    assert birds.tree.schema.columns[birds.tree.column_at[0]].name == "body_mass_g"
    assert int(threshold(birds, 0)) == 4000
    birds.click_node(1)
    birds.choose(editor.column, "Sex")
    birds.press("Split once")
    assert birds.tree.schema.columns[birds.tree.column_at[1]].name == "sex"
