"""The window's frame: its sizes, the question, and the ways to get room."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.page_name import PageName
from tests.ui.user import Key

SMALLEST = QSize(960, 470)  # 1920x1080 at 200%, less the task bar and the title bar
LONG = "as it was recorded in the quarterly survey of all our customers"


def wordy_table(rows=3000):
    """Long names, a recommended tree too large for a slide, and hundreds of sizes."""
    random = np.random.default_rng(0)
    values = random.random((rows, 5)).round(3)
    chance = np.where((values[:, :4] > 0.5) @ [8, 4, 2, 1] % 3 == 0, 0.6, 0.05) + 0.3 * values[:, 0]
    frame = pd.DataFrame(values, columns=[f"Measure {at}, {LONG}" for at in range(5)])
    leaves = random.random(rows) < chance
    return frame.assign(**{f"Outcome, {LONG}": np.where(leaves, f"Left, {LONG}", f"Kept, {LONG}")})


@pytest.fixture
def wordy(user, tmp_path):
    return user.open_frame(wordy_table(), tmp_path, f"Outcome, {LONG}")


def assert_side_by_side(holder):
    parts = [part for part in holder.children() if isinstance(part, QWidget) and part.isVisible()]
    for at, part in enumerate(parts):
        assert holder.rect().contains(part.geometry())
        assert part.width() >= part.minimumSizeHint().width()
        assert not any(part.geometry().intersects(other.geometry()) for other in parts[:at])


def shown_panes(user):
    page = user.space.pages.tree
    return [name for name in ("tree_side", "plot_side") if getattr(page, name).isVisible()]


def test_the_window_and_its_dialogs_fit_a_small_screen(wordy):
    def measure(dialog):
        assert dialog.minimumSizeHint().expandedTo(SMALLEST) == SMALLEST, dialog.windowTitle()
        assert dialog.width() <= SMALLEST.width()
        dialog.reject()

    wordy.options()
    wordy.click_node(0)
    for size in (QSize(1280, 650), SMALLEST):
        wordy.window.resize(size)
        for name in (*PageName, PageName.TREE):
            wordy.page(name.name)
            assert wordy.window.size() == size, name
        assert_side_by_side(wordy.space.pages.tree.foot)
    wordy.page("Share")
    for name in ("Picture", "SQL"):
        wordy.press(f"{name}: Options…", measure)
    wordy.page("Tree")
    wordy.menu("File", "Import options", answers=[measure])
    wordy.press("Rare classes and costs…", measure)


def test_the_class_to_look_for_is_chosen_and_undone_also_without_rows(birds, tmp_path):
    choice = birds.space.question.looking_for
    assert choice.currentText() == "every class"
    birds.choose(choice, "Gentoo")
    assert birds.project.looking_for == 2
    birds.menu("File", "Save tree only", answers=[tmp_path / "bare.cart"])
    birds.undo()
    assert (birds.project.looking_for, choice.currentText()) == (None, "every class")
    birds.answers.append("Don't save")
    birds.open(tmp_path / "bare.cart")
    assert (birds.project.has_rows, choice.currentText()) == (False, "Gentoo")
    birds.choose(choice, "Adelie")
    assert birds.project.looking_for == 0
    birds.choose(choice, "every class")
    assert birds.project.looking_for is None
    birds.undo()
    assert choice.currentText() == "Adelie"


def test_a_side_takes_the_whole_page_and_gives_it_back(birds):
    page = birds.page("Tree")
    every = shown_panes(birds)
    birds.click_node(1)
    for name, key in (("tree_side", Key.Key_F6), ("plot_side", Key.Key_F7)):
        side = getattr(page, name)
        usual = side.size()
        birds.key(key)
        assert (shown_panes(birds), side.size()) == ([name], page.sides.size())
        birds.key(Key.Key_Escape, on=side)
        assert (shown_panes(birds), side.size(), birds.state.view.selected) == (every, usual, 1)
    birds.menu("View", "Only the plot")
    assert shown_panes(birds) == ["plot_side"]
