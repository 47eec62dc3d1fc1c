"""Open a table, see the tree and its regions, click a point."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QNativeGestureEvent,
    QPointingDevice,
)
from PySide6.QtWidgets import QApplication, QGraphicsView

from cartstudio import grow
from cartstudio.ui.state.samples import SAMPLES as ALL_SAMPLES
from cartstudio.wording.traces import trace_step
from tests.tables import SAMPLES, mixed_table, penguins
from tests.ui.user import CONTROL, LEFT, NO_KEYS, RIGHT, Key, cells_of


@pytest.mark.parametrize("sample", ALL_SAMPLES, ids=lambda sample: sample.file)
def test_a_sample_shows_its_whole_tree_in_one_click(user, sample):
    assert user.summary == ""
    user.press(sample.title)
    view = user.window.findChild(QGraphicsView, "tree_view")
    assert user.summary.startswith(f"{user.tree.leaf_count} leaves")
    assert user.tree.leaf_count >= 3
    assert len(view.shown.nodes) == user.tree.size
    assert view.seen.contains(view.extent)
    assert view.zoom >= 0.6


def test_the_toy_tree_gets_every_row_right_and_weather_has_a_branch_for_each_value(user):
    user.press("Circles and triangles")
    assert not user.tree.class_value.errors()[user.tree.leaves].any()
    user.menu("File", "Open a sample", "Weather")
    assert len(user.tree.children(0)) == 3


def test_a_file_takes_two_actions_and_gives_the_same_tree_as_python(user):
    user.press("Open a file…", SAMPLES / "penguins.csv")
    assert user.space.toolbar.target.chosen == "species"
    assert np.array_equal(user.tree.counts, grow(penguins(), "species").counts)
    user.choose(user.space.toolbar.target, "island")
    assert "What predicts island?" in user.texts()


def test_a_file_can_be_dropped_pasted_or_opened_again(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(SAMPLES / "iris.csv"))])
    action = Qt.DropAction.CopyAction
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), action, data, LEFT, NO_KEYS))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), action, data, LEFT, NO_KEYS))
    user.settle()
    assert user.project.source.name == "iris.csv"
    QGuiApplication.clipboard().setText(penguins().to_csv(sep="\t", index=False))
    user.key(Key.Key_V, CONTROL)
    assert user.tree.rows[0] == 344
    user.menu("File", "Open recent", "iris.csv")
    assert user.tree.rows[0] == 150


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"x,y\n1,a\n2,a\n3,a\n", "only one value"),
        (b"y\na\nb\n", "no usable column"),
    ],
)
def test_bad_input_gives_a_sentence_and_leaves_the_work(birds, tmp_path, content, cause):
    before = birds.project
    (tmp_path / "bad.csv").write_bytes(content)
    birds.open(tmp_path / "bad.csv", "y")
    assert cause in birds.problem
    assert birds.project is before


def test_a_setting_regrows_at_once_and_an_impossible_one_is_taken_back(birds):
    birds.type(birds.options()["max_depth"], "1", enter=True)
    assert birds.summary.startswith("2 leaves")
    columns = birds.space.sidebar.columns
    birds.click_cell(columns, columns.names.index("flipper_length_mm"), x=15)
    assert birds.tree.important_columns()[0][0] == "bill_length_mm"
    birds.click_cell(columns, columns.names.index("island"))
    birds.pick_from_popup("Use only this column")
    birds.key(Key.Key_Space, on=columns)
    assert "no usable column" in birds.problem
    assert "used" in cells_of(columns)[columns.names.index("island")][0]
    assert [column.name for column in birds.tree.schema.columns] == ["island"]


def test_the_wheel_and_a_pinch_zoom_at_the_pointer_and_fit_comes_back(birds):
    view, point = birds.tree_view, birds.at_node(3)
    start = view.zoom
    birds.wheel(view.viewport(), point, 3)
    assert view.zoom > start * 1.5
    assert (birds.at_node(3) - point).manhattanLength() <= 4
    zoomed, place = view.zoom, QPointF(point)
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        place,
        place,
        place,
        0.5,
        QPointF(),
    )
    QApplication.sendEvent(view.viewport(), pinch)
    assert view.zoom == pytest.approx(zoomed * 1.5)
    assert (birds.at_node(3) - point).manhattanLength() <= 6
    before = birds.at_node(3)
    birds.drag(view.viewport(), QPoint(50, 50), QPoint(90, 70), QPoint(110, 80))
    assert (birds.at_node(3) - before - QPoint(60, 30)).manhattanLength() <= 2
    assert birds.state.view.selected is None
    birds.press("Fit")
    assert view.zoom == start


def test_a_click_traces_a_record_and_dragging_it_is_live(birds):
    birds.click_place(177, 52)
    panel = birds.tab("Try a record")
    assert birds.prediction == "This record is Chinstrap"
    assert birds.tree_view.item.diagram.lit == {0, 1, 3}
    steps = [line[0] for line in cells_of(panel.path)]
    assert steps[0].startswith("flipper_length_mm is 17")
    assert steps[0].endswith("which is ≤ 205")
    assert steps[2] == "Leaf: 56 of its 60 rows are Chinstrap"
    assert cells_of(panel.probabilities) == [["Adelie: 6%"], ["Chinstrap: 92%"], ["Gentoo: 2%"]]
    seen = []
    places = birds.at_place(177, 52), birds.at_place(177, 35), birds.at_place(225, 35)
    birds.drag(birds.plot.viewport(), *places, on_the_way=lambda: seen.append(birds.prediction))
    assert seen == ["This record is Adelie", "This record is Gentoo"]
    assert not birds.project.is_edited


def test_the_arrow_keys_move_the_record(birds):
    birds.press("This record")
    birds.click_place(205, 34)
    for _ in range(3):
        birds.key(Key.Key_Right, on=birds.plot)
    assert birds.prediction == "This record is Gentoo"


def test_the_form_sets_any_column_blanks_and_new_values_included(birds):
    form = birds.tab("Try a record").form
    fields = {column.name: field for column, field in form.fields.items()}
    birds.type(fields["flipper_length_mm"], "220,5")
    assert birds.prediction == "This record is Gentoo"
    birds.type(fields["island"], "Atlantis")
    assert "never seen" in trace_step(birds.state.trace, 1)
    birds.choose(fields["island"].parent(), "Dream")
    assert birds.prediction == "This record is Chinstrap"
    birds.press("This record")
    assert "island = Dream" in birds.plot.caption
    birds.type(fields["flipper_length_mm"], "long")
    assert fields["flipper_length_mm"].property("invalid")
    assert trace_step(birds.state.trace, 0).startswith("flipper_length_mm is blank")
    birds.press("4 columns this tree does not use")
    assert len(form.fields) == 7


def test_typed_values_follow_the_table_and_the_form_says_how_it_read_them(user, tmp_path):
    lines = (f"{at / 8:.3f};{at % 28 + 1}.03.2024;{'ab'[at > 48]}" for at in range(8, 90))
    text = "\n".join(["x;day;y", *(line.replace(".", ",", 1) for line in lines)])
    (tmp_path / "t.csv").write_text(text)
    form = user.open(tmp_path / "t.csv", "y").tab("Try a record").form
    fields = {column.name: field for column, field in form.fields.items()}
    assert "," in fields["x"].text()
    user.type(fields["x"], "5,125")
    user.type(fields["day"], "03/04/2024")
    assert user.prediction == "This record is a"
    assert {"read as 5.125", "read as 3 April 2024"} <= set(user.texts(form).splitlines())
    user.click_node(0)
    editor = user.tab("Node").editor
    user.type(editor.threshold, "4,125", enter=True)
    assert (user.tree.tests_of(0)[0]["threshold"], editor.threshold.text()) == (4.125, "4,1250")


def test_the_tree_and_the_plot_are_linked_both_ways(birds):
    birds.press("This record")
    birds.move(birds.plot.viewport(), birds.at_place(225, 34))
    assert birds.tree_view.item.hovered == 5
    before = birds.plot.grab().toImage()
    birds.click_node(3)
    assert birds.state.view.selected == 3
    assert birds.plot.diagram.points_under(3).sum() == 60
    assert birds.plot.grab().toImage() != before
    assert not birds.plot.diagram.shows(6)
    birds.click_node(6)
    assert birds.plot.diagram.shows(6)


@pytest.mark.parametrize(
    "pair", [("real", "whole"), ("colour", "day"), ("day", "colour"), ("real", "(the classes)")]
)
@pytest.mark.parametrize("blanks", ["Take", "Follow"])
def test_the_colour_under_the_pointer_is_the_class_a_click_gives(user, tmp_path, pair, blanks):
    user.open_frame(mixed_table(5, rows=80, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    user.choose(user.options()["blanks"], blanks)
    user.choose(user.space.plot_pane.across, pair[0])
    user.choose(user.space.plot_pane.up, pair[1])
    user.press("This record")
    plot, random, checked = user.plot, np.random.default_rng(0), 0
    user.click(plot.viewport(), plot.viewport().rect().center())
    for _ in range(25):
        user.key(Key.Key_Escape)
        image = plot.viewport().grab().toImage()
        x, y = (random.uniform(*span) for span in (plot.frame.across, plot.frame.up))
        point = user.at_place(x, y)
        around = {
            image.pixelColor(point + QPoint(a, b)).name() for a in (-2, 0, 2) for b in (-2, 0, 2)
        }
        if len(around) == 1 and (tint := around.pop()) in user.state.look.tints:
            user.click(plot.viewport(), point)
            name = user.state.look.classes[user.state.look.tints.index(tint)]
            assert user.prediction == f"This record is “{name}”"
            checked += 1
    assert checked >= 10


def test_one_predictor_is_enough(user, tmp_path):
    user.open_frame(pd.DataFrame({"x": range(10), "y": list("aaaaabbbbb")}), tmp_path)
    (field,) = user.tab("Try a record").form.fields.values()
    user.type(field, "4.5")
    assert (user.prediction, user.state.trace.path) == ("This record is a", [0, 1])
    assert user.plot.diagram.leaf_at(4.5, 0) == 1


def test_the_plot_zooms_pans_and_swaps_its_columns(birds):
    plot, whole = birds.plot, birds.plot.frame
    birds.wheel(plot.viewport(), birds.at_place(190, 40), 3)
    zoomed = plot.frame
    assert np.ptp(zoomed.across) < np.ptp(whole.across)
    birds.drag(plot.viewport(), birds.at_place(190, 40), birds.at_place(185, 40), button=RIGHT)
    assert plot.frame.across[0] == pytest.approx(zoomed.across[0] + 5, abs=0.3)
    birds.press("Show all")
    assert not plot.is_zoomed
    birds.choose(birds.space.plot_pane.across, "bill_length_mm")
    assert birds.space.plot_pane.up.chosen == "flipper_length_mm"
    birds.press("Best pair")
    assert birds.space.plot_pane.across.chosen == "flipper_length_mm"
