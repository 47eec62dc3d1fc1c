"""Nothing that a view worked out from one tree is applied to another."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from cartstudio.tree.edits import Editor
from cartstudio.ui.state.node import Node
from tests.ui.user import LEFT, Key, cells_of, wait_until


def staircase():
    """Thirty steps that each earn a leaf. The last is the likeliest, so it has a high number."""
    random = np.random.default_rng(0)
    step = np.arange(6000) % 30
    chance = np.where(step == 29, 1, np.where(step % 2, 0.85, 0.05))
    answers = np.where(random.random(len(step)) < chance, "yes", "no")
    return pd.DataFrame({"step": step, "noise": random.random(len(step)), "y": answers})


def test_holding_out_shrinking_and_opening_the_segments(user, tmp_path):
    user.open_frame(staircase(), tmp_path)
    first = user.project.segments.leaves[0]
    user.choose(user.page("Check").check, "Hold out 20%")
    slider = user.page("Tree").foot.sizes.slider
    user.click(slider, QPoint(round(slider.x_of(1)), 15))
    assert first >= user.tree.size
    sheet = user.page("Segments").listing.sheet
    user.window.grab()
    assert user.state.view.selected is None
    assert len(cells_of(sheet)) == user.tree.leaf_count
    user.click_cell(sheet, 0, 2)
    assert user.state.view.selected == user.project.segments.leaves[0]


@pytest.mark.parametrize("name", ["Segments", "Data"])
def test_a_table_chooses_no_line_just_because_it_gets_the_focus(birds, name):
    page = birds.page(name)
    sheet = page.grid if name == "Data" else page.listing.sheet
    before = birds.state.view
    sheet.setFocus()
    assert sheet.hasFocus()
    assert birds.state.view == before
    birds.key(Key.Key_Down, on=sheet)
    birds.key(Key.Key_Return, on=sheet)
    assert birds.state.view != before


def test_a_node_of_an_earlier_tree_changes_nothing(birds):
    state, earlier = birds.state, birds.tree
    birds.key(Key.Key_Left, on=birds.space.pages.tree.foot.sizes.slider)
    project, view = birds.project, state.view
    for number in (1, earlier.size - 1):  # a number that this tree has too, and one that it lacks
        node = Node(earlier, number)
        for act in (state.select, state.hover, state.focus_on, state.fold_or_unfold, state.zoom_to):
            act(node)
        birds.space.document.edit("Prune", node, Editor.prune)
        birds.settle()
    assert (birds.project, state.view, state.hovered) == (project, view, None)
    assert "The tree changed meanwhile" in birds.texts()


def test_values_chosen_for_one_tree_are_not_put_into_the_next(birds):
    def choose_while_the_tree_changes(dialog):
        birds.space.document.resize(birds.project.size_index + 1)
        QTest.mouseClick(dialog.buttons["ok"], LEFT)

    birds.click_node(4)
    birds.box_card("Edit")
    birds.press("Choose values…", choose_while_the_tree_changes)
    assert not birds.project.is_edited
    assert "The tree changed meanwhile" in birds.texts()


def test_a_job_for_a_tree_is_dropped_with_it(birds):
    may_finish, shown = threading.Event(), []
    runner = birds.state.runner(birds.window)
    runner.start(lambda _: may_finish.wait(), shown.append)
    QTest.keyClick(birds.space.pages.tree.foot.sizes.slider, Key.Key_Left)
    may_finish.set()
    wait_until(lambda: runner.job is None)
    assert not shown
