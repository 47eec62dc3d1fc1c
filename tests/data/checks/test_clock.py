"""A table with a clock is checked on later rows, and other dates stay predictors."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.data.checks.checkup import decide_roles
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.scores import summary_line
from tests.project.projects import project_from


def backlog(times, copies=1, seed=0):
    """The outcome is a random walk, of which the other column knows nothing."""
    random = np.random.default_rng(seed)
    level = 900 + random.normal(0.3, 5, len(times)).cumsum()
    frame = pd.DataFrame({"qq": times, "y": level})
    frame = pd.concat([frame.assign(zz=f"shop {at}") for at in range(copies)], ignore_index=True)
    frame["staff"] = random.integers(4, 10, len(frame))
    return frame.sample(frac=1, random_state=0, ignore_index=True)


def days(count=400, step="D"):
    return pd.date_range("2001-03-01", periods=count, freq=step)


def project_of(frame, folder, **settings):
    frame.to_csv(folder / "table.csv", index=False)
    return project_from(folder / "table.csv", "y", **settings)


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize(
    "times",
    [*(days(200, step) for step in ("h", "D", "B", "W", "MS")), range(1950, 2020), range(1, 300)],
    ids=lambda times: str(times[1]),
)
def test_regular_steps_are_a_clock_under_any_heading(times, copies):
    assert decide_roles(backlog(times, copies), "y").clock == "qq"


def test_two_columns_can_tell_the_groups_apart():
    frame = pd.concat([backlog(days(50), 3).assign(item=item) for item in "abcd"])
    assert decide_roles(frame.reset_index(drop=True), "y").clock == "qq"


@pytest.mark.parametrize("span", [20, 400, 20_000])
def test_the_days_on_which_people_came_are_no_clock(span):
    times = days(span)[np.random.default_rng(0).integers(0, span, 600)]
    assert decide_roles(backlog(times), "y").of("qq").role == "predictor"


@pytest.mark.parametrize("heading", ["Signup date", "data urodzenia"])
def test_a_heading_can_say_that_regular_dates_are_peoples_own(heading):
    assert decide_roles(backlog(days()).rename(columns={"qq": heading}), "y").clock is None


def test_the_day_of_the_month_is_no_clock():
    frame = pd.DataFrame({"Month": days().month, "Day": days().day, "y": np.arange(400) % 7})[:360]
    assert decide_roles(frame, "y").clock is None


@pytest.mark.parametrize("blur", [0, 0.05, 1])
def test_a_dose_or_the_number_of_a_sorted_row_is_no_clock(blur):
    frame = backlog(range(200))
    noise = np.random.default_rng(0).normal(0, blur, 200)
    assert decide_roles(frame.assign(y=np.sin(frame["qq"] / 20) + noise), "y").clock is None
    assert decide_roles(frame.assign(y=np.sort(noise)[frame["qq"]]), "y").clock is None


@pytest.mark.parametrize("as_classes", [False, True])
def test_each_fold_is_scored_on_later_rows_and_says_so(tmp_path, as_classes):
    frame = backlog(days())
    if as_classes:
        frame["y"] = np.where(frame["y"] > frame["y"].median(), "high", "low")
    project = project_of(frame, tmp_path)
    assert "qq" not in [column.name for column in project.tree.schema.columns]
    for is_train, is_test in project.growth.model.validation.folds:
        assert frame["qq"][is_train].max() < frame["qq"][is_test].min()
    score = project.assessment.score
    assert (score.basis, score.rows) == ("later-rows", 200)
    assert "on later rows" in summary_line(project).lower()
    assert "later rows" in methods_paragraph(project)
    save_project(tmp_path / "saved.cart", project, View())
    assert open_project(tmp_path / "saved.cart")[0].assessment.score == score


def test_a_tick_makes_the_clock_a_predictor_again(tmp_path):
    score = project_of(backlog(days()), tmp_path, ticks={"qq": True}).assessment.score
    assert score.basis == "cross-validation"
    assert score.explained > 0.8


def test_a_lone_clock_is_used_but_cannot_flatter(tmp_path):
    frame = backlog(days())[["qq", "y"]]
    frame["y"] = (frame["qq"] - frame["qq"].min()).dt.days.clip(upper=199) / 2 + frame["y"] / 50
    frame.loc[frame["qq"] > days()[300], "y"] += 5
    project = project_of(frame, tmp_path, folds=2)
    assert project.assessment.score.explained < 0
    assert "less than none" in summary_line(project)


def test_a_hold_out_takes_the_latest_rows(tmp_path):
    frame = backlog(days())
    model = project_of(frame, tmp_path, holdout=0.25).growth.model
    assert frame["qq"][model.training].max() < frame["qq"][model.held_out].min()


def test_a_group_is_scored_on_later_rows_by_a_tree_that_never_saw_it(tmp_path):
    frame = backlog(days(20), 12)
    project = project_of(frame, tmp_path, groups="zz")
    save_project(tmp_path / "saved.cart", project, View())
    for each in (project, open_project(tmp_path / "saved.cart")[0]):
        for is_train, is_test in each.growth.model.validation.folds:
            assert frame["qq"][is_train].max() < frame["qq"][is_test].min()
            assert not set(frame["zz"][is_train]) & set(frame["zz"][is_test])
