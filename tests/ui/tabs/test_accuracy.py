"""The Accuracy tab's figures, charts and resampling."""

import threading

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from cartstudio.tree import bootstrap
from cartstudio.wording.outcomes import words_for
from tests.tree.evaluation.test_figures import patients
from tests.ui.user import LEFT, Key, cells_of


@pytest.fixture
def panel(user, tmp_path):
    return user.open_frame(patients(), tmp_path).tab("Accuracy")


def at(view, x, y):
    return QPointF(view.diagram.across(x), view.diagram.up(y))


@pytest.mark.parametrize("kind", ["ROC", "Gains"])
def test_the_cut_off_is_dragged_along_a_curve_and_the_figures_follow(user, panel, kind):
    before = cells_of(panel.tables.figures)
    assert before[0][:2] == ["Found, of all ill", "Sensitivity"]
    view = panel.charts.view
    user.choose(panel.charts.kind, kind)
    user.drag(view, at(view, 0.15, 0.5), at(view, 0.3, 0.8), at(view, 0.5, 0.95))
    recall = user.project.assessment.flagging.catch.recall
    assert recall > 0.9
    assert view.diagram.chart.mark[1] == pytest.approx(recall)
    assert cells_of(panel.tables.figures)[0][2] == f"{recall:.0%}"
    assert "at your cut-off" in panel.tables.note.text()
    user.undo()
    assert cells_of(panel.tables.figures) == before


def test_a_chart_is_read_out_by_mouse_or_keys(user, panel):
    view = panel.charts.view
    user.move(view, at(view, 2, 0.2))
    assert panel.charts.caption.text().startswith("2 leaves")
    user.key(Key.Key_Left, on=view)
    assert panel.charts.caption.text().startswith("1 leaf: ")
    user.key(Key.Key_Return, on=view)
    assert user.tree.leaf_count == 1


def test_a_chart_is_enlarged_saved_and_copied(user, panel, tmp_path):
    user.choose(panel.charts.kind, "Calibration")
    for name, part in [("a.svg", b">Really ill<"), ("a.pdf", b"%PDF"), ("a.png", b"PNG")]:
        user.press("Enlarge or export…", "Save…", tmp_path / name)
        assert part in (tmp_path / name).read_bytes()
    user.press("Enlarge or export…", "Copy")
    assert QGuiApplication.clipboard().image().width() > 1500


def test_the_cut_off_is_dragged_on_the_enlarged_chart(user, panel):
    def drag(dialog):
        QTest.mouseClick(dialog.view, LEFT, pos=at(dialog.view, 0.2, 0.5).toPoint())
        user.settle(panel)
        marks.append(dialog.view.chart.mark)
        user.move(dialog.view, at(dialog.view, 0.7, 0.98), LEFT)
        user.settle(panel)
        marks.append(dialog.view.chart.mark)
        dialog.reject()

    marks = []
    user.choose(panel.charts.kind, "Gains")
    user.press("Enlarge or export…", drag)
    assert marks[0][1] < marks[1][1] == pytest.approx(user.project.assessment.flagging.catch.recall)


def test_resampling_can_be_cancelled_and_started_again(user, panel, monkeypatch):
    tables = panel.tables
    may_grow = threading.Event()
    grow = bootstrap.grow_sequence
    monkeypatch.setattr(bootstrap, "grow_sequence", lambda *all: may_grow.wait() and grow(*all))
    user.choose(tables.kind, "How steady", waits=False)
    user.click(tables.stop, tables.stop.rect().center())
    may_grow.set()
    assert tables.note.text().startswith("Cancelled")
    assert cells_of(tables.recurrence) == []
    user.choose(tables.kind, "How steady")
    assert cells_of(tables.recurrence)[0][:2] == ["First split on a", "50 of 50"]


def test_a_number_has_its_own_figures_and_charts(user, tmp_path):
    frame = patients()
    user.open_frame(frame.assign(y=frame["a"] * 9 + frame["b"]), tmp_path)
    panel = user.tab("Accuracy")
    score = user.project.assessment.score
    misses = [line[2] for line in cells_of(panel.tables.figures)[:2]]
    assert misses == list(
        map(words_for(panel.review.project.tree).measure, (score.miss, score.baseline_miss))
    )
    assert len(panel.charts.view.diagram.chart.x) == 600
    user.choose(panel.charts.kind, "Mistakes by size")
    assert panel.charts.view.diagram.chart.mark[1] == pytest.approx(1 - score.explained)
    user.choose(panel.tables.kind, "How steady")
    assert cells_of(panel.tables.recurrence)[0][:2] == ["First split on a", "50 of 50"]
