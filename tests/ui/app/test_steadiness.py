"""A hurried user, and things going wrong."""

import gc
import os
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from cartstudio.progress import Progress
from cartstudio.project.state import Project, grow_project
from cartstudio.tree.edits import Editor
from cartstudio.ui.app.crash_handler import CrashHandler
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.dialogs.step import StepDialog
from cartstudio.ui.state import loading
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from tests.accuracy.trials import trial
from tests.tables import SAMPLES, mixed_table
from tests.test_features_together import OUTCOMES, customers
from tests.tree import problems
from tests.ui.monkey import Monkey
from tests.ui.user import CONTROL, Key, wait_until


class Gate:
    """Holds every job at the stage that starts with `stage`, so a test can act mid-job."""

    def __init__(self, monkeypatch):
        self.stage, self.is_holding = None, False
        report = Progress.report

        def report_and_wait(progress, stage, fraction=None):
            report(progress, stage, fraction)
            while self.stage and str(stage).startswith(self.stage):
                self.is_holding = True
                progress.check()
                threading.Event().wait(0.002)

        monkeypatch.setattr(Progress, "report", report_and_wait)

    def reached(self):
        wait_until(lambda: self.is_holding)
        self.is_holding = False


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.stage = None


def no_workers():
    return not any(thread.name == "job" for thread in threading.enumerate())


@pytest.mark.parametrize(
    "stage", ["Reading", "Checking the columns", "Sorting", "Growing", "Checking on rows"]
)
def test_cancel_at_any_stage_leaves_the_work_as_it_was(birds, gate, stage):
    before, gate.stage = birds.project, stage
    birds.window.open(SAMPLES / "iris.csv", "species")
    gate.reached()
    wait_until(birds.window.status.cancel.isVisible)
    wait_until(lambda: birds.window.status.stage.text().startswith(stage))
    birds.press("Cancel")
    wait_until(no_workers)
    birds.settle()
    assert birds.project is before


def test_only_the_last_of_many_quick_changes_counts(birds):
    for name in ["island", "sex", "year"] * 3 + ["sex"]:
        birds.space.question.targets.chosen.emit(name)
    birds.settle()
    assert birds.tree.schema.target.name == "sex"


def test_a_file_can_be_opened_while_another_loads(birds, gate):
    gate.stage = "Growing"
    birds.window.open(SAMPLES / "weather.csv", "play")
    gate.reached()
    birds.window.open(SAMPLES / "iris.csv", "species")
    gate.stage = None
    birds.settle()
    assert birds.project.source.name == "iris.csv"


def test_undo_during_a_job_takes_back_the_change_that_started_it(birds, gate):
    before, gate.stage = birds.project, "Growing"
    birds.space.question.targets.chosen.emit("island")
    gate.reached()
    birds.undo()
    assert birds.project is before
    assert birds.space.question.target.text() == "Species"


def test_closing_mid_job_stops_the_job(birds, gate):
    gate.stage = "Growing"
    birds.space.question.targets.chosen.emit("island")
    gate.reached()
    assert birds.window.close()
    wait_until(no_workers)


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_first_tree_shows_unchecked_while_the_folds_run(user, gate, monkeypatch, is_cancelled):
    monkeypatch.setattr(loading, "_QUICK_CELLS", 0)
    gate.stage = "Checking on rows"
    user.window.open(SAMPLES / "penguins.csv", "species")
    wait_until(lambda: "Not yet checked" in user.texts())
    assert "still being checked" in user.texts()
    QTest.keyClick(user.space.pages.tree.foot.sizes.slider, Key.Key_Home)
    if is_cancelled:
        wait_until(user.window.status.cancel.isVisible)
        user.press("Cancel")
    gate.stage = None
    if is_cancelled:
        user.press("Check it now")
    user.settle()
    assert user.summary == "1 segment"
    assert user.project.assessment.score.right == pytest.approx(0.44, abs=0.01)
    user.undo()
    assert user.project.size_index == user.project.growth.model.recommended


def test_200000_noisy_rows_unpruned_open_folded_and_readable(user, tmp_path):
    problems.noise(200_000, np.random.default_rng(0)).to_parquet(tmp_path / "noise.parquet")
    user.press("Iris")
    frame = loading.read_table(tmp_path / "noise.parquet")
    settings = loading.Settings(prune="none", folds=2, max_depth=40)
    user.space.document.regrow("Grow", loading.Recipe(frame, "y", settings))
    user.settle()
    assert user.tree.size > 10_000
    assert len(user.tree_view.shown.nodes) < 40
    assert user.tree_view.zoom >= 0.7


def test_running_out_of_memory_is_a_sentence(birds, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    before = birds.project
    monkeypatch.setattr(loading, "grow_project", exhaust)
    birds.predict("island")
    assert "not enough memory" in birds.problem
    assert birds.project is before


@pytest.mark.qt_no_exception_capture
def test_an_unforeseen_error_is_told_plainly_logged_and_harmless(birds, monkeypatch, own_folder):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    CrashHandler(birds.window)
    monkeypatch.setattr(loading, "grow_project", lambda *_: 1 / 0)
    before, told = birds.project, []

    def read(box):
        told.append(box.text())
        birds.press("Copy details", within=box)

    birds.predict("island", answers=[read])
    wait_until(lambda: told)
    assert "Traceback" not in told[0]
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text()
    assert "ZeroDivisionError" in (own_folder / "errors.log").read_text()
    assert birds.project is before


def test_opening_again_and_again_keeps_no_old_project_or_thread(birds):
    for _ in range(8):
        birds.open(SAMPLES / "iris.csv", "species")
        birds.click(birds.plot.viewport(), birds.plot.viewport().rect().center())
    wait_until(no_workers)
    gc.collect()
    names = [each.source.name for each in gc.get_objects() if type(each) is Project]
    assert names.count("iris.csv") <= 2


@pytest.mark.timeout(0)
@pytest.mark.qt_log_ignore("not accepted by receiving|outside target window", extend=True)
@pytest.mark.parametrize("target", ["species", "sex", "body_mass_g"])
def test_random_clicks_never_raise(birds, tmp_path, short_searches, target):
    """CARTSTUDIO_MONKEY=actions,seed makes a longer run."""
    actions, seed = map(int, os.environ.get("CARTSTUDIO_MONKEY", "180,0").split(","))
    mixed_table(0, rows=200, classes=3).to_csv(tmp_path / "mixed.csv", index=False)
    pd.DataFrame({"x": [1, 2, None, None], "y": list("aabb")}).to_csv(
        tmp_path / "tiny.csv", index=False
    )
    (tmp_path / "empty.csv").touch()
    newer = pd.read_csv(SAMPLES / "penguins.csv")  # which a tree of the sample can be checked on
    newer.assign(bill_length_mm=newer["bill_length_mm"] + 2.05).to_csv(
        tmp_path / "newer.csv", index=False
    )
    tables = [*sorted(tmp_path.glob("*.csv")), SAMPLES / "penguins.csv"]
    monkey = Monkey(birds, seed, tables, tmp_path)
    birds.predict(target)
    if target == "species":
        for page in PageName:
            monkey.go_deep(page)
            birds.answers[:] = [monkey.answer] * 8
            birds.window.open(SAMPLES / "penguins.csv", target)
            birds.settle()
        monkey.run(actions)
    else:
        for _ in range(actions // 60):  # as it soon wanders off to another target
            monkey.run(30)
            birds.answers[:] = [monkey.answer] * 8
            birds.window.open(SAMPLES / "penguins.csv", target)
            birds.settle()
    if target == "species":
        assert [page for page in PageName if not monkey.reached[page]] == []
    if target == "species" and actions >= 5000:
        kinds = {*Dialog.__subclasses__(), *StepDialog.__subclasses__()} - {StepDialog}
        assert kinds <= monkey.reached.keys()


@pytest.mark.timeout(0)
@pytest.mark.qt_log_ignore("not accepted by receiving|outside target window", extend=True)
@pytest.mark.parametrize("outcome", ["ordered classes", "a time", "an effect", "a weighted effect"])
def test_random_clicks_never_raise_on_the_other_kinds(user, tmp_path, short_searches, outcome):
    actions, seed = map(int, os.environ.get("CARTSTUDIO_MONKEY", "15,0").split(","))
    for at, name in enumerate(("table.csv", "newer.csv")):
        random = np.random.default_rng([seed, at])
        if outcome in OUTCOMES:
            frame, asked = customers(random, 600, outcome), OUTCOMES[outcome]
        else:
            frame = trial(600, seed + at, "number", uneven=2.5)[0]
            frame["share"] = random.integers(2, 9, len(frame)) / 4
            asked = {"treatment": "arm", "weights": "share"}
        frame.to_csv(tmp_path / name, index=False)
    table = loading.read_table(tmp_path / "table.csv")
    project = grow_project(loading.Recipe(table, "y", loading.Settings(**asked)), Progress())
    monkey = Monkey(user, seed, [tmp_path / "table.csv"], tmp_path)
    user.press("Iris")
    for _ in range(actions // 15):  # as it soon wanders off to another target
        user.space.document.begin(project)
        user.settle()
        monkey.go_deep(monkey.random.choice(list(PageName)))
        monkey.run(15)


def test_work_that_is_being_replaced_cannot_be_changed_or_saved(birds, gate):
    before, gate.stage = birds.project, "Growing"
    birds.click_node(1)
    birds.window.open(SAMPLES / "iris.csv", "species")
    gate.reached()
    for key in (Key.Key_Backspace, Key.Key_S):
        QTest.keyClick(birds.window, key, CONTROL)
    wait_until(birds.window.status.cancel.isVisible)
    birds.press("Cancel")
    assert birds.project is before
    birds.key(Key.Key_Backspace, CONTROL)
    assert birds.project.is_edited


def test_a_save_or_a_drag_during_the_first_look_is_not_misplaced(user, gate, monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "_QUICK_CELLS", 0)
    gate.stage = "Checking on rows"
    user.window.open(SAMPLES / "penguins.csv", "species")
    wait_until(lambda: "Not yet checked" in user.texts())
    user.answers.append(tmp_path / "early.cart")
    user.space.files.save()
    wait_until(lambda: user.space.files.path)
    drag, gate.stage = Drag(user.project), None
    user.settle()
    assert user.window.isWindowModified()
    user.space.document.edit("Prune", Node(drag.start.tree, 1), Editor.prune, drag)
    user.settle()
    assert user.project.is_edited
    assert not user.project.source.is_unchecked


@pytest.mark.parametrize("values", [[0, 1e-320, 2e-320], [-1.7e308, 1, 1.7e308], [np.nan, 5, 5]])
def test_extreme_numbers_can_be_plotted_and_studied(user, tmp_path, values):
    frame = pd.DataFrame({"x": values * 50, "z": [1e-320, 0, 2e-320] * 50, "y": list("abc") * 50})
    frame.to_parquet(tmp_path / "odd.parquet")
    user.open(tmp_path / "odd.parquet", "y")
    user.menu("View", "Fit")
    user.click(user.plot.viewport(), user.plot.viewport().rect().center())
    user.state.zoom_to(Node(user.tree))
    user.click_node(0)
    user.box_card("Edit")
    user.click(user.plot.viewport(), user.plot.viewport().rect().center())
    assert not user.window.grab().isNull()
    assert user.prediction
