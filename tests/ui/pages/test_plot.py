"""The plot on the Tree page: clicks, drags, its two views and its menu."""

import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest

from cartstudio.diagram.plot import layers
from cartstudio.diagram.plot.cell_labels import is_under_record
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.project.file.saving import save_project
from cartstudio.ui.state.node import Node
from tests.tables import mixed_table, penguins
from tests.ui.user import LEFT, RIGHT, SHIFT, Key, wait_until


def test_a_click_takes_the_other_columns_from_its_regions_commonest_leaf(birds):
    birds.move(birds.plot.viewport(), birds.at_place(212, 59.5))
    assert birds.tree_view.item.hovered == 5
    assert re.match(r"9\d% Gentoo, of 1\d\d\nShade: common", birds.plot.about_region((212, 59.5)))
    birds.click_place(212, 59.5)
    record = birds.state.record
    assert (birds.prediction, record["island"]) == ("This record is Gentoo", "Biscoe")
    birds.click_node(6)
    assert birds.state.record == record
    assert len(birds.plot.diagram.boxes_of(6))


def test_a_click_keeps_a_locked_value(birds):
    birds.state.place({"island": "Dream"})
    birds.state.set(locked=frozenset({"island"}))
    birds.settle()
    birds.click_place(212, 59.5)
    assert birds.prediction == "This record is Chinstrap"


def test_the_plot_holds_still_in_a_drag_and_then_glides_to_make_room(birds):
    surface, before, seen = birds.plot.viewport(), birds.plot.frame, []

    def note():
        seen.append((birds.prediction, birds.plot.frame, birds.record_card.isVisible()))

    places = birds.at_place(177, 52), birds.at_place(177, 35), birds.at_place(225, 35)
    birds.drag(surface, *places, on_the_way=note)
    assert seen == [(f"This record is {name}", before, False) for name in ("Adelie", "Gentoo")]
    assert birds.record_card.isVisible()
    assert birds.plot.frame.height < before.height
    assert not birds.project.is_edited

    birds.press("Close this card")
    assert (birds.plot.frame, birds.prediction) == (before, "")
    QTest.mouseClick(surface, LEFT, pos=places[0])
    assert birds.plot_side.slot.height() == 0
    wait_until(lambda: birds.plot_side.slot.height() > birds.record_card.height())


def test_a_shorter_path_does_not_move_the_plot(user):
    user.press("Iris")
    tree = user.tree
    leaves = user.project.assessment.leaf_of_row
    frames = []
    for row in (tree.depth[leaves].argmax(), tree.depth[leaves].argmin()):
        user.state.trace_row(int(row))
        user.settle()
        frames.append((len(user.record_card.path.rows), user.plot.frame))
    assert frames[0][0] > frames[1][0]
    assert frames[0][1] == frames[1][1]


def test_the_arrow_keys_move_the_record(birds):
    birds.click_place(205, 34)
    for _ in range(3):
        birds.key(Key.Key_Right, on=birds.plot)
    assert birds.prediction == "This record is Gentoo"


@pytest.mark.parametrize(
    "corners", [[(200, 60), (214, 33)], [(200, 60), (214, 60), (214, 33), (200, 33)]]
)
def test_a_box_or_a_lasso_shows_which_leaves_its_rows_reach(birds, corners):
    points = [birds.at_place(x + 0.5, y) for x, y in corners]
    birds.drag(birds.plot.viewport(), *points, modifier=SHIFT)
    inside = penguins().query("200.5 < flipper_length_mm < 214.5")
    assert birds.state.picked.rows.tolist() == inside.index.tolist()
    is_right = inside["flipper_length_mm"] > birds.tree.tests_of(0)[0]["threshold"]
    assert birds.tree_view.item.picked_rows[4] == is_right.sum()
    assert f"You have picked {len(inside)} rows" in birds.texts()
    birds.key(Key.Key_Escape)
    assert birds.state.picked is None


def test_wrong_rows_can_be_marked(birds):
    birds.plot_menu("Mark wrongly")
    plot = birds.plot
    _, rings = layers.points(plot.diagram, plot.frame, None, birds.state.view.marks_wrong_rows)
    drawn = penguins().dropna(subset="bill_length_mm")
    assert len(rings.x) == (birds.tree.predict(drawn) != drawn["species"]).sum()


def test_the_view_is_saved_and_a_tree_without_rows_has_only_the_slice(birds, tmp_path):
    pane = birds.plot_side.plot_pane
    save_project(tmp_path / "tree.cart", birds.project, birds.state.view, tree_only=True)
    birds.plot_menu("This record")
    assert birds.plot.diagram.is_hollow.any()
    save_project(tmp_path / "all.cart", birds.project, birds.state.view)
    birds.plot_menu("This record")
    assert birds.plot.diagram.is_hollow is None
    birds.open(tmp_path / "all.cart")
    assert pane.this_record.isChecked()
    assert pane.remarks.text().startswith("Regions for Island")
    birds.open(tmp_path / "tree.cart")
    assert not pane.this_record.isEnabled()
    birds.click(birds.plot.viewport(), birds.plot.viewport().rect().center())
    assert birds.record_card.what_if.text.text().startswith("If ")


def test_the_tree_and_the_slice_are_linked_both_ways(birds):
    birds.plot_menu("This record")
    birds.move(birds.plot.viewport(), birds.at_place(225, 34))
    assert birds.tree_view.item.hovered == 5
    birds.click_node(3)
    assert birds.plot.diagram.points_under(3).sum() == 60
    assert not birds.plot.diagram.shows(6)
    birds.click_node(6)
    assert birds.plot.diagram.shows(6)


@pytest.mark.parametrize(
    ("pair", "blanks"),
    [
        (("Real", "Whole"), "Take"),
        (("Colour", "Day"), "Follow"),
        (("Day", "Colour"), "Take"),
        (("Real", "(y)"), "Follow"),
    ],
)
def test_the_colour_under_the_pointer_is_the_class_a_click_gives(user, tmp_path, pair, blanks):
    user.open_frame(mixed_table(5, rows=80, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    user.choose(user.options()["blanks"], blanks)
    user.choose(user.plot_side.plot_pane.across, pair[0])
    user.choose(user.plot_side.plot_pane.up, pair[1])
    user.plot_menu("This record")
    plot, random, checked = user.plot, np.random.default_rng(0), 0
    tints = user.state.look.region_tints
    for _ in range(20):
        image = plot.viewport().grab().toImage()
        point = user.at_place(*(random.uniform(*at) for at in (plot.frame.across, plot.frame.up)))
        around = {
            image.pixelColor(point + QPoint(a, b)).name() for a in (-3, 0, 3) for b in (-3, 0, 3)
        }
        if len(around) == 1 and (tint := around.pop()) in tints:
            user.click(plot.viewport(), point)
            assert user.prediction.endswith(f"“{user.state.look.names[tints.index(tint)]}”")
            checked += 1
    assert checked >= 8


def test_the_classic_picture_names_the_class_of_each_region(user):
    user.press("Circles and triangles")
    names = [each.text for each in layers.labels(user.plot.diagram, user.plot.frame)]
    assert sorted(names) == ["circle", "circle", "triangle", "triangle"]
    assert not user.plot_side.plot_pane.remarks.isVisible()


def test_the_plot_zooms_pans_and_swaps_its_columns(birds):
    plot, whole, pane = birds.plot, birds.plot.frame, birds.plot_side.plot_pane
    birds.wheel(plot.viewport(), birds.at_place(190, 40), 3)
    zoomed = plot.frame
    assert np.ptp(zoomed.across) < np.ptp(whole.across)
    birds.drag(plot.viewport(), birds.at_place(190, 40), birds.at_place(185, 40), button=RIGHT)
    assert plot.frame.across[0] == pytest.approx(zoomed.across[0] + 5, abs=0.3)
    birds.press("Show all")
    assert not plot.is_zoomed
    birds.choose(pane.across, "Bill length")
    assert pane.up.chosen == "flipper_length_mm"
    birds.plot_menu("Best pair")
    assert pane.across.chosen == "flipper_length_mm"


def test_the_plot_zooms_to_a_node_and_grows_a_tree_on_its_pair(birds):
    birds.page("Check")
    diagram = birds.plot.diagram
    birds.state.zoom_to(Node(birds.tree, 4))
    assert birds.plot.diagram is diagram  # It does no work while it is out of sight.
    birds.page("Tree")
    pane = birds.plot_side.plot_pane
    assert (pane.across.chosen, pane.up.chosen) == ("island", "flipper_length_mm")
    assert birds.plot.frame.up[0] > 200
    birds.plot_menu("Grow a tree on the plotted")
    assert [column.name for column in birds.tree.schema.columns] == ["island", "flipper_length_mm"]


def test_the_exported_plot_has_the_cells_labels(birds, tmp_path):
    export(birds.project, birds.state.view, tmp_path / "a.svg", ExportOptions("plot"))
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert re.search(r">9\d% Chinstrap<.*of \d\d<", text, re.DOTALL)


def test_a_worker_draws_very_many_rows_as_the_window_would(user, monkeypatch):
    def picture():
        user.press("Customer churn")
        user.plot.grab()
        wait_until(lambda: not any(t.isActive() for t in user.plot.item.findChildren(QTimer)))
        user.plot.grab()
        user.settle()
        return user.plot.grab().toImage()

    def points(*arguments, **options):
        threads.add(threading.current_thread().name)
        return usual_points(*arguments, **options)

    usual = picture()
    threads = set()
    usual_points = layers.points
    monkeypatch.setattr(layers, "points", points)
    monkeypatch.setattr("cartstudio.ui.plot_view.region_plot._SLOW", 1000)
    user.window.pages.setCurrentWidget(user.window.start)
    assert picture() == usual
    assert threads == {"job"}


def test_many_rows_are_redrawn_once_the_changes_pause(user):
    def picture():
        wait_until(lambda: not any(t.isActive() for t in user.plot.item.findChildren(QTimer)))
        return user.plot.grab().toImage()

    user.press("Customer churn")
    user.plot_side.slot.keep_still(True)  # Otherwise the box's card would resize the plot.
    plain = picture()
    user.state.select(Node(user.tree, 1))
    early = user.plot.grab().toImage()
    assert picture() not in (plain, early)
    user.state.select(None)
    assert picture() == plain


def test_a_hint_invites_a_click_until_a_card_takes_its_place(birds):
    hint = birds.plot_side.hint
    assert hint.isVisible() and hint.text().startswith("Click in the plot")
    birds.click_node(0)
    assert not hint.isVisible()
    birds.state.dismiss()
    birds.settle()
    assert hint.isVisible()


def test_a_regions_label_steps_aside_for_the_clicked_point(user):
    user.press("Circles and triangles")
    plot = user.plot
    plot.grab()
    before = plot.words
    user.click(plot.viewport(), plot.mapFromScene(plot.box.mapToScene(before[0].x, before[0].y)))
    plot.grab()
    assert is_under_record(before, plot.frame, plot.record_place())
    assert not is_under_record(plot.words, plot.frame, plot.record_place())
    assert [each.text for each in plot.words] == [each.text for each in before]
