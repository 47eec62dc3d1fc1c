"""Open a table, see the tree and its regions, click a point."""

import numpy as np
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
from tests.tables import SAMPLES, penguins
from tests.ui.user import CONTROL, LEFT, NO_KEYS, Key


def take_the_proposed_target(user):
    card = user.space.pages.current.asking.cards[0]
    user.click(card, card.rect().center())


@pytest.mark.parametrize("sample", ALL_SAMPLES, ids=lambda sample: sample.file)
def test_a_sample_shows_its_whole_tree_in_one_click(user, sample):
    user.press(sample.title)
    view = user.window.findChild(QGraphicsView, "tree_view")
    assert user.summary.startswith(f"{user.tree.leaf_count} segments")
    assert user.tree.leaf_count >= 3
    assert len(view.shown.nodes) == user.tree.size
    assert view.seen.contains(view.extent)
    assert view.zoom >= 1


def test_the_toy_tree_gets_every_row_right_and_weather_has_a_branch_for_each_value(user):
    user.press("Circles and triangles")
    assert not user.tree.class_value.errors()[user.tree.leaves].any()
    user.menu("File", "Open a sample", "Weather")
    assert len(user.tree.children(0)) == 3


def test_a_file_takes_two_actions_and_gives_the_same_tree_as_python(user):
    user.press("Open a file…", SAMPLES / "penguins.csv")
    take_the_proposed_target(user)
    assert np.array_equal(user.tree.counts, grow(penguins(), "species").counts)
    user.predict("island")
    assert user.tree.schema.target.name == "island"


def test_a_file_can_be_dropped_pasted_or_opened_again(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(SAMPLES / "iris.csv"))])
    action = Qt.DropAction.CopyAction
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), action, data, LEFT, NO_KEYS))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), action, data, LEFT, NO_KEYS))
    user.settle()
    take_the_proposed_target(user)
    assert user.project.source.name == "iris.csv"
    QGuiApplication.clipboard().setText(penguins().to_csv(sep="\t", index=False))
    user.key(Key.Key_V, CONTROL)
    take_the_proposed_target(user)
    assert user.tree.rows[0] == 344
    user.menu("File", "Open recent", "iris.csv")
    take_the_proposed_target(user)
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


def test_a_threshold_can_be_typed_with_the_tables_decimal_mark(user, tmp_path):
    lines = (f"{at / 8:.3f};{at % 28 + 1}.03.2024;{'ab'[at > 48]}" for at in range(8, 90))
    text = "\n".join(["x;day;y", *(line.replace(".", ",", 1) for line in lines)])
    (tmp_path / "t.csv").write_text(text)
    user.open(tmp_path / "t.csv", "y")
    user.click_node(0)
    editor = user.box_card("Edit").editor
    user.type(editor.cuts, "4,125", enter=True)
    assert (user.tree.tests_of(0)[0]["threshold"], editor.cuts.text()) == (4.125, "4.125")
    user.type(editor.cuts, "1,5; 2,5", enter=True)
    assert (user.tree.leaf_count, editor.cuts.text()) == (3, "1.5, 2.5")
