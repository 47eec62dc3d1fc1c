"""Finding one's way in a large tree, by mouse and by keyboard."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.ui.tree_view.item import DETAILED_FROM
from tests.tables import mixed_table
from tests.ui.user import CONTROL, LEFT, Key, wait_until


@pytest.fixture
def large(user, tmp_path):
    user.open_frame(mixed_table(1, rows=3000, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    return user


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
    large.space.edits.node_menu.popup(QPoint(300, 300))
    large.pick_from_popup("Focus on this branch")
    assert large.tree_view.shown.nodes[0] == 2
    QTest.mouseClick(large.space.pages.tree.tree_pane.breadcrumb.up, LEFT)
    assert large.tree_view.shown.nodes[0] == 1
    large.press("Whole tree")
    assert large.tree_view.shown.nodes[0] == 0


def test_search_steps_through_its_matches(large):
    large.key(Key.Key_F, CONTROL)
    search = large.space.pages.tree.tree_pane.search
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
    view, minimap = large.tree_view, large.space.pages.tree.tree_pane.minimap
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


def test_the_menu_key_opens_the_selected_nodes_menu(birds):
    birds.click_node(1)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(1, 1), QPoint(1, 1))
    QApplication.sendEvent(birds.tree_view, event)
    birds.pick_from_popup("Prune here")
    assert birds.tree.is_leaf[1]
