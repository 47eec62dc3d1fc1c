"""The Check page: the verdict, the figures and charts, steadiness, and comparing two trees."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication

from cartstudio.project.source import Origin
from cartstudio.tree import bootstrap
from cartstudio.tree.edits import Editor
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from cartstudio.wording.outcomes import words_for
from tests.tables import SAMPLES, penguins
from tests.tree import problems
from tests.tree.evaluation.test_figures import patients
from tests.ui.user import CONTROL, Key, cells_of


@pytest.fixture
def page(user, tmp_path):
    return user.open_frame(patients(), tmp_path).page("Check")


def at(view, x, y):
    return QPointF(view.diagram.across(x), view.diagram.up(y))


def part(user, name):
    """Click one of the Check page's parts, and return the page."""
    page = user.page("Check")
    names = [page.tabs.tabText(at) for at in range(page.tabs.count())]
    user.click(page.tabs, page.tabs.tabRect(names.index(name)).center())
    return page


def test_the_verdict_is_from_unseen_rows_and_a_count_lists_its_rows(birds):
    page = birds.page("Check")
    assert "96% right on the 344 rows it was grown on" in birds.texts(page)
    cells = cells_of(part(birds, "Right and wrong").matrix.sheet)
    right = sum(int(cells[at][at + 1]) for at in range(3))
    assert page.headline.title.text() == (
        f"The tree is {right / 344:.0%} right on rows it had not seen, against 44% for always "
        "answering Adelie"
    )
    assert page.matrix.title.text().startswith(f"{344 - right} of 344")
    birds.click_cell(page.matrix.sheet, 0, 2)
    assert birds.state.page is PageName.DATA
    assert list(penguins()["species"][birds.state.picked.rows]) == ["Adelie"] * int(cells[0][2])


def test_a_rare_class_noise_and_a_small_table_get_verdicts_of_their_own(user, tmp_path):
    def verdict(frame):
        return user.open_frame(frame, tmp_path).page("Check").headline.title.text()

    random = np.random.default_rng(1)
    rare = verdict(problems.churn(3000, random))
    assert rare.startswith("The likeliest 20% hold") and "right" not in rare
    assert "too small" in verdict(pd.DataFrame({"x": range(12), "y": list("aaaaaabbbbbb")}))
    noise = pd.DataFrame({"x": np.sort(random.random(200)), "y": ["a", "b"] * 100})
    assert "only guessing" in verdict(noise)
    user.space.document.resize(len(user.project.grown.model.sequence.leaves) - 1)
    assert "no better than chance" in user.page("Check").headline.title.text()


def test_a_rare_class_opens_on_its_gains_and_says_why_few_are_found(user, tmp_path):
    at = np.arange(1200)
    frame = pd.DataFrame({"x": at % 4, "y": np.where(at % 20 == 0, "yes", "no")})
    figures = user.open_frame(frame, tmp_path).page("Check").figures
    assert cells_of(figures.sheet)[0][2] == "0%"
    assert figures.charts.view.chart.title == "Gains"
    assert "choose whom to act on" in user.texts(figures)
    user.choose(figures.charts.kind, "Lift")
    user.space.document.flag_share(0.25, None)
    user.settle()
    assert figures.charts.view.chart.title == "Lift"
    assert not figures.advice.isVisible()
    assert "cut-off" not in user.texts(user.page("Tree").headline)


def test_an_edited_tree_has_no_score_until_another_file_tests_it(birds, tmp_path):
    page = birds.page("Check")
    birds.space.document.edit("Prune", Node(birds.tree, 4), Editor.prune)
    birds.settle()
    assert "no score" in page.headline.title.text() and not page.figures.isVisible()
    penguins().to_csv(tmp_path / "same.csv", index=False)
    birds.press("Test on another file…", tmp_path / "same.csv")
    assert "grown on these rows" in birds.problem
    other = penguins().head(40).rename(columns=str.upper)
    other["BODY_MASS_G"] += 1  # Training rows would not be scored.
    other.loc[:9, "SPECIES"] = "Emperor"
    other.to_csv(tmp_path / "other.csv", index=False, sep=";")
    birds.choose(page.check, "Test on another", tmp_path / "other.csv")
    assert "on the test file" in birds.texts(page.headline)
    birds.click_cell(part(birds, "Right and wrong").matrix.sheet, 0, 1)
    assert birds.state.picked.in_test_file


def test_rows_are_held_out_at_random_or_by_time(birds):
    page = birds.page("Check")
    birds.choose(page.check, "Hold out 25%")
    assert birds.tree.rows[0] == 258
    assert "86 rows that had no part" in page.headline.detail.text()
    birds.choose(page.check, "Hold out the latest rows by", waits=False)
    birds.pick_from_popup("Year")
    assert page.check.currentText() == "Hold out the latest 25% by Year"
    assert "the latest by Year" in page.headline.detail.text()


@pytest.mark.parametrize("kind", ["ROC", "Gains"])
def test_the_cut_off_is_dragged_along_a_curve_and_the_figures_follow(user, page, kind):
    figures = page.figures
    before = cells_of(figures.sheet)
    assert before[0][:2] == ["Found, of all ill", "Sensitivity"]
    view = figures.charts.view
    user.choose(figures.charts.kind, kind)
    user.drag(view, at(view, 0.15, 0.5), at(view, 0.3, 0.8), at(view, 0.5, 0.95))
    recall = user.project.assessment.flagging.catch.recall
    assert recall > 0.9
    assert view.diagram.chart.mark[1] == pytest.approx(recall)
    assert cells_of(figures.sheet)[0][2] == f"{recall:.0%}"
    assert "at your cut-off" in figures.basis.text()
    user.undo()
    assert cells_of(figures.sheet) == before


def test_a_chart_is_read_out_and_a_size_chosen_by_mouse_or_keys(birds):
    figures = birds.page("Check").figures
    charts = figures.charts
    birds.click(charts.view, at(charts.view, 2, 0.2))
    assert birds.tree.leaf_count == 2
    birds.move(charts.view, at(charts.view, 2, 0.2))
    assert charts.caption.text().startswith("2 segments")
    birds.key(Key.Key_Left, on=charts.view)
    birds.key(Key.Key_Return, on=charts.view)
    assert birds.tree.leaf_count == 1
    birds.undo()
    birds.choose(figures.wanted, "Gentoo")
    birds.choose(charts.kind, "Lift")
    assert "Gentoo is 2." in charts.caption.text()


def test_a_chart_is_saved_and_copied(user, page, tmp_path):
    user.choose(page.figures.charts.kind, "Calibration")
    for name, content in [("a.svg", b">Really ill<"), ("a.pdf", b"%PDF"), ("a.png", b"PNG")]:
        user.press("Save the chart…", tmp_path / name)
        assert content in (tmp_path / name).read_bytes()
    user.press("Copy the chart")
    assert QGuiApplication.clipboard().image().width() > 1500


def test_resampling_can_be_cancelled_and_started_again(user, page, monkeypatch):
    steadiness = page.steadiness
    may_grow = threading.Event()
    grow = bootstrap.grow_sequence
    monkeypatch.setattr(bootstrap, "grow_sequence", lambda *all: may_grow.wait() and grow(*all))
    page.tabs.setCurrentIndex(2)  # A click would wait for the trees.
    user.click(steadiness.stop, steadiness.stop.rect().center())
    may_grow.set()
    assert (steadiness.title.text(), cells_of(steadiness.sheet)) == ("Cancelled", [])
    user.press("Start again")
    assert cells_of(steadiness.sheet)[0][:2] == ["First split on a", "50 of 50"]


def test_a_pinned_tree_is_compared_on_the_same_folds(birds):
    comparing = part(birds, "Compare two trees").comparing
    birds.press("Pin this tree")
    pinned = birds.tree
    for verdict in ("within noise", "more than luck"):
        birds.key(Key.Key_Left, on=comparing.sizes.slider)
        assert verdict in comparing.verdict.text()
    apart = np.flatnonzero(pinned.predict(penguins()) != birds.tree.predict(penguins()))
    birds.press(f"They disagree on {len(apart)} rows")
    birds.click_cell(comparing.sheet, 1)
    assert (birds.state.page, birds.state.view.traced_row) == (PageName.TREE, apart[1])
    birds.type(birds.options()["seed"], "5", enter=True)
    birds.option("Compare")
    assert comparing.isVisible() and "different rows" in comparing.verdict.text()
    birds.press("Unpin")
    assert birds.button("Pin this tree").isEnabled()


def test_a_number_has_its_own_figures_and_charts_and_is_compared_by_its_misses(user):
    page = user.open(SAMPLES / "penguins.csv", "body_mass_g").page("Check")
    measure = words_for(user.tree).measure
    score = user.project.assessment.score
    misses = [line[2] for line in cells_of(page.figures.sheet)[:2]]
    assert misses == [measure(score.miss), measure(score.baseline_miss)]
    assert all(miss in page.headline.title.text() for miss in misses)
    assert not page.tabs.isTabVisible(1)
    charts = page.figures.charts
    assert len(charts.view.chart.x) == 342
    user.choose(charts.kind, "Mistakes by size")
    assert charts.view.chart.mark[1] == pytest.approx(1 - score.explained)
    user.option("Pin this tree")
    user.option("Compare")
    user.key(Key.Key_Home, on=page.comparing.sizes.slider)
    after = measure(user.project.assessment.score.miss)
    assert f"({misses[0]} off, against {after})" in page.comparing.verdict.text()


def test_a_table_with_a_clock_is_scored_on_later_rows(user, tmp_path):
    random = np.random.default_rng(0)
    heat = random.random(400)
    days = pd.date_range("2020-01-01", periods=400)
    frame = pd.DataFrame({"date": days, "heat": heat, "y": heat * 50 + random.random(400)})
    page = user.open_frame(frame, tmp_path).page("Check")
    assert "later rows than it was grown on, going by Date" in page.headline.detail.text()


def test_a_tree_without_its_rows_keeps_its_verdict_and_segments(birds):
    verdict = birds.page("Check").headline.title.text()
    project = birds.project
    origin = Origin(settings=project.settings, saved_score=project.assessment.score)
    birds.space.document.begin(replace(project, source=origin))
    page = birds.page("Check")
    assert page.headline.title.text() == verdict
    assert "saved without its rows" in birds.texts(page)
    birds.click_cell(birds.page("Segments").listing.sheet, 0)
    birds.press("Show it in the tree")
    assert birds.state.page is PageName.TREE


def test_a_tiny_edited_tree_points_to_no_figures(user):
    user.press("Weather")
    user.click_node(0)
    user.key(Key.Key_Backspace, CONTROL)
    assert user.project.is_edited
    page = user.page("Check")
    assert "too small to check" in page.headline.title.text() and not page.figures.isVisible()
    assert "below" not in user.texts(page.headline)
