"""Why this split, what if, the links, large trees and comparing."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.project.view import View
from cartstudio.ui.state.node import Node
from cartstudio.ui.tree_view.item import DETAILED_FROM
from cartstudio.wording.scores import readability_note
from tests.tables import mixed_table, penguins
from tests.ui.user import CONTROL, LEFT, Key, cells_of, wait_until


@pytest.fixture
def large(user, tmp_path):
    user.open_frame(mixed_table(1, rows=3000, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    return user


def test_the_node_tab_shows_the_working_and_the_runners_up(birds):
    panel = birds.tab("Node")
    assert "Click a box" in birds.texts(panel)
    birds.click_node(0)
    assert "Gain = 0.636 − 214/344 × 0.425 − 130/344 × 0.117 = 0.327" in panel.working.text()
    assert cells_of(panel.ranking)[:2] == [
        ["flipper_length_mm ≤ 206", "0.330"],
        ["bill_length_mm ≤ 42.35", "0.308"],
    ]
    birds.press("How steady is this split?")
    assert "of 50 resamples. Its cut was mostly at" in panel.steadiness.text()
    birds.click_node(5)
    assert "All its rows are Gentoo." in panel.working.text()
    birds.click_node(3)
    assert "could be split" in panel.working.text()


def test_two_identical_columns_show_their_tie(user, tmp_path):
    frame = penguins()[["flipper_length_mm", "species"]]
    user.open_frame(frame.assign(twin=frame["flipper_length_mm"]), tmp_path, "species")
    user.click_node(0)
    assert [line[1][:3] for line in cells_of(user.tab("Node").ranking)] == ["tie", "tie"]


def test_a_replay_adds_one_split_at_a_time_to_tree_and_plot(birds):
    birds.menu("Tree", "Replay")
    seen = []
    for _ in range(3):
        seen.append((len(birds.tree_view.shown.nodes), len(birds.plot.diagram.tree.leaves)))
        birds.press("One more split")
    assert seen == [(1, 1), (3, 2), (5, 3)]
    birds.press("Play")
    assert birds.state.replayed == 0
    birds.press("Done")
    assert birds.tree is birds.project.tree
    assert not birds.space.files.is_unsaved


def test_a_large_tree_opens_folded_and_unfolds_by_mouse(large):
    view = large.tree_view
    assert large.tree.size > 1000
    assert view.zoom >= 10 / 12
    assert view.seen.contains(view.extent)
    node, shown = min(view.folds), len(view.shown.nodes)
    left, top, width, height = view.shown.fold_frame(view.shown.slot_of(node))
    large.click(view.viewport(), view.mapFromScene(left + width / 2, top + height / 2))
    assert len(view.shown.nodes) == shown + 2
    QTest.mouseDClick(view.viewport(), LEFT, pos=large.at_node(node))
    assert len(view.shown.nodes) == shown


def test_a_trace_unfolds_its_own_path(large):
    large.click(large.plot.viewport(), large.plot.viewport().rect().center())
    assert set(large.state.trace.path) <= set(large.tree_view.shown.nodes.tolist())
    assert large.tree_view.zoom >= DETAILED_FROM
    wait_until(lambda: large.state.changes)


def test_a_branch_can_be_focused_on_and_left_by_the_breadcrumb(large):
    large.click_node(2)
    large.menu("Tree", "Focus on this branch")
    assert large.tree_view.shown.nodes[0] == 2
    QTest.mouseClick(large.space.tree_pane.breadcrumb.up, LEFT)
    assert large.tree_view.shown.nodes[0] == 1
    large.press("Whole tree")
    assert large.tree_view.shown.nodes[0] == 0


def test_search_steps_through_its_matches(large):
    large.key(Key.Key_F, CONTROL)
    search = large.space.tree_pane.search
    large.type(search.field, "CLASS 2", enter=True)
    node = large.state.view.selected
    assert large.tree.is_leaf[node]
    assert large.tree.class_value.prediction[node] == 2
    assert (
        search.found.text()
        == f"2 of {(large.tree.class_value.prediction[large.tree.leaves] == 2).sum()}"
    )
    assert large.tree_view.seen.contains(large.tree_view.item.rect_of(node))


def test_unfolding_all_gives_an_overview_and_the_minimap_moves_in_it(large):
    view, minimap = large.tree_view, large.space.tree_pane.minimap
    large.menu("View", "Unfold all")
    assert len(view.shown.nodes) == large.tree.size
    assert view.zoom < DETAILED_FROM
    assert not minimap.isVisible()
    large.wheel(view.viewport(), QPoint(300, 200), 20)
    large.click(minimap, QPoint(15, 42))
    assert view.seen.center().x() == pytest.approx(view.extent.width() / 10, rel=0.02)


@pytest.mark.parametrize("sideways", [False, True])
def test_the_arrow_keys_walk_the_tree(birds, sideways):
    down, across, up = Key.Key_Down, Key.Key_Right, Key.Key_Up
    if sideways:
        birds.menu("View", "Left to right")
        down, across, up = Key.Key_Right, Key.Key_Down, Key.Key_Left
        assert birds.at_node(1).x() > birds.at_node(0).x()
    walked = []
    for key in (down, down, across, down, across, up):
        birds.key(key)
        walked.append(birds.state.view.selected)
    assert walked == [0, 1, 4, 5, 6, 4]
    birds.key(Key.Key_Space)
    assert birds.tree_view.folds == {4}


@pytest.mark.parametrize(("steps", "verdict"), [(1, "within noise"), (2, "more than luck")])
def test_a_pinned_tree_is_compared_on_the_same_folds(birds, steps, verdict):
    birds.menu("Tree", "Pin")
    pinned = birds.tree
    for _ in range(steps):
        birds.key(Key.Key_Left, on=birds.space.toolbar.slider)
    birds.menu("Tree", "Compare")
    window = birds.space.edits.comparison
    assert verdict in window.verdict.text()
    assert (
        len(cells_of(window.sheet))
        == (pinned.predict(penguins()) != birds.tree.predict(penguins())).sum()
    )
    birds.type(birds.options()["seed"], "5", enter=True)
    assert "different rows" in window.verdict.text()


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_the_search_says_what_a_readable_tree_costs(user, tmp_path, target):
    user.open_frame(penguins().dropna(), tmp_path, target)
    assert "cannot be drawn" not in user.tab("Accuracy").details.text()
    user.menu("Tree", "Find a better tree")
    assert "cannot be drawn" in user.tab("Accuracy").details.text()
    user.menu("Tree", "Compare")
    assert "cannot be drawn" in user.space.edits.comparison.verdict.text()
    export(user.project, View(), tmp_path / "report.html", ExportOptions(subject="report"))
    assert readability_note(user.project) in (tmp_path / "report.html").read_text("utf-8")


def test_the_other_methods_are_one_choice_and_every_view_works_on_them(user, tmp_path):
    user.open_frame(mixed_table(1, rows=300, classes=3), tmp_path)
    user.menu("Tree", "Find a better tree")
    assert user.options()["method"].chosen == "search"
    assert user.space.edits.comparison.pinned.settings.method == "cart"
    for method in ("Find", "C4.5"):
        user.choose(user.options()["method"], method)
        assert "right on rows it had not seen" in user.summary
        user.click(user.plot.viewport(), user.plot.viewport().rect().center())
        user.state.select(Node(user.tree))
        for name in ("Node", "Accuracy", "Rows", "Try a record"):
            user.tab(name)
        assert len(cells_of(user.tab("Segments").sheet)) == user.tree.leaf_count
        user.menu("Tree", "Prune here")
        user.undo()
    assert user.options()["confidence"].isVisible()


def test_a_replay_unfolds_the_split_that_it_announces(large):
    large.menu("Tree", "Replay")
    large.space.tree_pane.replay.slider.setValue(60)
    node = large.state.view.selected
    assert large.tree.depth[node] > 4
    assert set(large.tree.children(node)) <= set(large.tree_view.shown.nodes.tolist())


def test_the_menu_key_opens_the_selected_nodes_menu(birds):
    birds.click_node(1)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(1, 1), QPoint(1, 1))
    QApplication.sendEvent(birds.tree_view, event)
    birds.pick_from_popup("Prune here")
    assert birds.tree.is_leaf[1]
