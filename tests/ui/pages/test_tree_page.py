"""The Tree page's frame: the room, the size, the options, and taking the tree away."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QSlider

from cartstudio.diagram.text import SMALL
from cartstudio.diagram.tree.fitting import Fitter
from cartstudio.ui.state.node import Node
from cartstudio.wording.finding import headline
from tests.export.pictures.test_pictures import text_of
from tests.project.test_priors import screening
from tests.ui.user import Key

LONG = "as it was recorded in the quarterly survey of all our customers"


@pytest.fixture
def wordy(user, tmp_path):
    """A table with long names and hundreds of sizes of tree."""
    random = np.random.default_rng(0)
    values = random.random((3000, 5)).round(3)
    chance = np.where((values[:, :4] > 0.5) @ [8, 4, 2, 1] % 3 == 0, 0.6, 0.05) + 0.3 * values[:, 0]
    frame = pd.DataFrame(values, columns=[f"Measure {at}, {LONG}" for at in range(5)])
    frame["y"] = np.where(random.random(3000) < chance, f"Left, {LONG}", f"Kept, {LONG}")
    return user.open_frame(frame, tmp_path)


def controls(holder):
    found = [*holder.findChildren(QAbstractButton), *holder.findChildren(QSlider)]
    return [each for each in found if each.isVisible()]


def is_whole_and_readable(user):
    view = user.tree_view
    is_whole = len(view.shown.nodes) == user.tree.size and view.seen.contains(view.extent)
    return is_whole and view.zoom * SMALL >= 12


def test_the_tree_and_the_plot_have_the_room_and_the_foot_has_few_controls(user):
    user.press("Customer churn")
    page = user.page("Tree")
    assert page.headline.title.text() == headline(user.project)
    assert user.summary == f"{user.tree.leaf_count} segments, as recommended"
    assert page.sides.height() >= 0.75 * user.window.height()
    assert is_whole_and_readable(user)
    assert user.tree_view.shown.sideways
    assert not page.tree_pane.legend.isVisible()
    assert len(controls(page.tree_side)) <= 7
    assert all(each.accessibleName() or each.text() for each in controls(page.tree_side))


def test_a_small_tree_runs_down_in_half_of_the_window_and_names_its_classes(user):
    user.press("Circles and triangles")
    page = user.page("Tree")
    layout = user.tree_view.shown
    assert layout.style.is_classic
    assert abs(page.tree_side.width() - page.plot_side.width()) <= 2
    assert {layout.wording.title(leaf) for leaf in user.tree.leaves} == {"circle", "triangle"}
    assert user.button("Step by step", page.foot).isEnabled()
    user.wheel(user.tree_view.viewport(), QPoint(200, 200), 3)
    user.press("Fit")
    assert is_whole_and_readable(user)


def test_each_size_is_a_click_away_and_up_to_sixteen_leaves_are_whole(wordy):
    model = wordy.project.grown.model
    page = wordy.page("Tree")
    slider = page.foot.sizes.slider
    assert slider.maximum() > 100
    for size_index in np.flatnonzero(model.sequence.leaves <= 16).tolist():
        wordy.click(slider, QPoint(round(slider.x_of(size_index)), 15))
        assert wordy.project.size_index == size_index
        assert is_whole_and_readable(wordy), wordy.tree.leaf_count
    wordy.key(Key.Key_End, on=slider)
    assert wordy.summary == f"{wordy.tree.leaf_count} segments"
    assert wordy.tree_view.shown.is_folded.any()
    wordy.press("Back to the recommended size")
    assert wordy.project.size_index == model.recommended

    wordy.options()
    for size in (QSize(1280, 650), QSize(960, 470)):
        wordy.window.resize(size)
        wordy.settle()
        assert wordy.window.size() == size
        assert page.rect().contains(page.growing.geometry())
        for control in controls(page.foot):
            assert control.visibleRegion().boundingRect() == control.rect()
        wordy.space.document.resize(2)
        wordy.settle()
        assert page.foot.sizes.width() >= page.foot.sizes.layout().minimumSize().width()


def test_an_option_regrows_the_tree_in_sight_and_the_usual_ones_come_back(birds):
    page = birds.page("Tree")
    birds.choose(birds.options()["prune"], "Smallest that holds up")
    assert "1-SE" in page.foot.sizes.summary.toolTip()
    birds.type(birds.options()["max_depth"], "1", enter=True)
    assert birds.summary.startswith("2 segments")
    assert page.growing.x() >= page.tree_side.width()
    birds.press("Back to the usual options")
    assert (birds.project.settings.prune, birds.project.settings.max_depth) == ("auto", None)
    birds.key(Key.Key_Escape)
    assert not page.growing.isVisible()


def test_options_turns_the_tree_and_finds_a_column_by_its_readable_name(birds):
    view = birds.tree_view
    birds.option("Left to right")
    assert (birds.state.view.sideways, view.shown.sideways) == (True, True)
    birds.menu("View", "Top to bottom")
    assert (birds.state.view.sideways, view.shown.sideways) == (False, False)
    birds.menu("View", "Top to bottom")
    assert (birds.state.view.sideways, view.shown.sideways) == (None, False)
    birds.option("Find a column")
    birds.type(birds.space.pages.tree.tree_pane.search.field, "Bill length (mm")
    assert birds.state.view.selected == 1


def test_the_boxes_follow_equal_shares_and_the_legend_says_so(user, tmp_path):
    user.open_frame(screening(ill=(40, 10), well=(90, 360)).replace("ill", "=ill"), tmp_path)
    user.treat_classes_equally()
    user.space.document.look_for("=ill")
    user.settle()
    wording = user.tree_view.shown.wording
    boxes = {f"{wording.title(leaf)} {wording.footer(leaf)}" for leaf in user.tree.leaves}
    assert boxes == {"80% =ill from 130 rows", "20% =ill from 370 rows"}
    page = user.page("Tree")
    assert page.tree_pane.legend.isVisible()
    assert "by your class shares" in page.tree_pane.legend.accessibleDescription()
    assert "by your class shares" in page.headline.detail.text()


def test_the_tree_is_copied_and_saved_as_it_looks(birds, tmp_path):
    birds.option("Left to right")
    birds.state.fold_or_unfold(Node(birds.tree, 4))
    birds.press("Copy the tree")
    data = QGuiApplication.clipboard().mimeData()
    assert data.hasImage()
    birds.press("Save the tree as a picture", path := tmp_path / "tree.svg")
    assert path.read_bytes() == data.data("image/svg+xml").data()
    assert headline(birds.project) in " ".join(text_of(path).split())
    assert "+ 2 segments" in text_of(path)
    assert f'height="{birds.tree_view.shown.frame(0)[3]:.4g}"' in path.read_text("utf-8")


def test_the_tree_is_not_laid_out_while_another_page_is_in_sight(birds, monkeypatch):
    laid_out = []
    opening = Fitter.opening
    monkeypatch.setattr(Fitter, "opening", lambda *given: laid_out.append(1) or opening(*given))
    birds.page("Data")
    birds.space.document.resize(1)
    birds.settle()
    assert not laid_out
    birds.page("Tree")
    assert laid_out
    assert (len(birds.tree_view.shown.nodes), birds.summary) == (3, "2 segments")
