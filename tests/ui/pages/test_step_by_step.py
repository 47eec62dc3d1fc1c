"""Watching a tree grow, one split at a time."""

import threading
from dataclasses import replace

import pandas as pd
from PySide6.QtCore import QPointF

from cartstudio.tree import ranking
from cartstudio.ui.state.page_name import PageName
from cartstudio.wording.nodes import split_text
from tests.tables import mixed_table
from tests.ui.user import CONTROL, Key


def test_each_step_adds_one_split_to_tree_and_plot_and_the_last_has_the_whole_tree(birds):
    birds.press("Step by step")
    seen = []
    for _ in range(4):
        seen.append((len(birds.tree_view.shown.nodes), len(birds.plot.diagram.tree.leaves)))
        assert birds.plot_side.slot.card is None
        birds.press("Next")
    assert seen == [(1, 1), (3, 2), (5, 3), (7, 4)]
    assert "The whole tree, with 4 segments" in birds.texts()
    assert (birds.tree.leaf_count, birds.state.selected) == (4, None)
    birds.press("Play")
    assert birds.tree.size == 1
    birds.press("Done")
    assert birds.tree is birds.project.tree
    assert not birds.space.files.is_unsaved


def test_the_keys_step_through_the_splits_with_their_rivals(birds, monkeypatch):
    def spy(*arguments):
        threads.append(threading.current_thread())
        return rank(*arguments)

    threads = []
    rank = ranking.best_of_each_column
    monkeypatch.setattr(ranking, "best_of_each_column", spy)
    board = birds.space.modes.board
    birds.menu("View", "Step by step")
    birds.key(Key.Key_PageDown)
    working = board.own.working.text()
    assert "Gini here = 1 − (152/344)² − (68/344)² − (124/344)² = 0.63" in working
    assert working.endswith("= 0.327")
    assert "Bill length (mm)" in board.rival.title.text()
    assert board.rival.remark.text() == "The rival gains less."
    assert 0.3 < float(board.rival.working.text().split()[-1]) < 0.327
    for key, leaves in ((Key.Key_Right, 3), (Key.Key_PageDown, 4), (Key.Key_Left, 3)):
        birds.key(key)
        assert birds.tree.leaf_count == leaves
    assert threads
    assert threading.main_thread() not in threads
    birds.key(Key.Key_3, CONTROL)
    assert (birds.state.page, birds.state.project) == (PageName.SEGMENTS, birds.project)
    assert not board.isVisible()


def test_the_full_screen_magnifies_the_plot_and_esc_puts_all_back(birds, monkeypatch):
    monkeypatch.setattr("cartstudio.ui.app.modes._UNMAGNIFIED", (400, 400))
    birds.key(Key.Key_F11)
    assert birds.window.isFullScreen()
    assert not birds.window.menuBar().isVisible()
    assert birds.plot.transform().m11() > 1.4
    birds.key(Key.Key_PageDown)
    (left, right), (bottom, top) = birds.plot.box.viewRange()
    place = QPointF(left + (right - left) * 0.97, bottom + (top - bottom) * 0.03)
    birds.click_place(place.x(), place.y())
    assert abs(birds.plot.record_place()[0] - place.x()) < (right - left) / 50
    assert birds.record_card.title.font().pixelSize() > 22
    birds.key(Key.Key_Escape)
    assert not birds.window.isFullScreen()
    assert birds.window.menuBar().isVisible()
    assert (birds.plot.transform().m11(), birds.state.project) == (1, birds.project)


def test_simple_fractions_are_shown_as_such(user, tmp_path):
    user.open_frame(pd.DataFrame({"x": [1.5] * 4 + [2.5] * 4, "y": list("aaababbb")}), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    user.option("Step by step")
    user.press("Next")
    assert "Gain = 1/2 − 4/8 × 3/8 − 4/8 × 3/8 = 1/8 = 0.125" in user.texts()
    assert "No rival" in user.texts()


def test_a_step_unfolds_the_split_that_it_announces(user, tmp_path):
    user.open_frame(mixed_table(1, rows=3000, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    user.option("Step by step")
    user.space.modes.board.slider.setValue(60)
    node = user.state.view.selected
    assert user.tree.depth[node] > 4
    assert set(user.tree.children(node)) <= set(user.tree_view.shown.nodes.tolist())


def test_a_split_has_one_name_in_its_box_on_the_board_and_among_the_rivals(user, tmp_path):
    came = ["rarely", "sometimes", "often"] * 4
    slept = ["no"] * 5 + ["yes"] * 7
    passed = ["fail", "fail", "pass"] * 4
    user.open_frame(pd.DataFrame({"Came": came, "Slept": slept, "y": passed}), tmp_path)
    assert user.tree_view.shown.wording._question(0).text == "Came is often?"
    user.click_node(0)
    assert [split_text(each, user.tree.schema) for each in user.box_card().ranking.splits] == [
        "Came is often",
        "Slept is yes",
    ]
    user.option("Step by step")
    user.press("Next")
    assert "The tree's split: Came is often" in user.texts()
    assert "Its best rival: Slept is yes" in user.texts()


def test_a_split_with_many_branches_is_named_by_its_column_and_its_gain_is_in_sight(user, tmp_path):
    user.open_frame(pd.DataFrame({"Shop": list("vwxyz") * 4, "y": list("abcde") * 4}), tmp_path)
    settings = replace(user.project.settings, category_splits="per-value")
    user.space.document.change_settings("", settings)
    user.settle()
    user.option("Step by step")
    user.press("Next")
    own = user.space.modes.board.own
    assert own.title.text() == "The tree's split: Shop"
    assert own.working.visibleRegion().boundingRect().height() == own.working.height()
