"""Which tables are offered the time to an event, or the effect of a treatment."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, grow
from cartstudio.data.checks.questions import questions_about


def follow_up(rows=400):
    random = np.random.default_rng(0)
    nodes = random.integers(0, 10, rows)
    event = random.exponential(3000 / (1 + nodes))
    watched = random.uniform(300, 2000, rows)
    return pd.DataFrame(
        {
            "nodes": nodes,
            "age": random.integers(40, 80, rows),
            "sex": random.choice(["f", "m"], rows),
            "futime": np.minimum(event, watched).round() + 1,
            "status": (event <= watched).astype(int),
        }
    )


def trial(rows=600):
    random = np.random.default_rng(1)
    frame = follow_up(rows)[["nodes", "age", "sex"]]
    frame["given"] = random.choice(["placebo", "drug"], rows)
    chance = 0.2 + 0.3 * (frame.given == "drug") * (frame.age > 60)
    return frame.assign(cured=np.where(random.random(rows) < chance, "yes", "no"))


def asked(frame, target):
    found = questions_about(frame, target, list(frame.columns))
    return [(each.target, each.role, each.column, each.is_sure) for each in found]


@pytest.mark.parametrize(
    ("time", "event", "is_sure"),
    [
        ("futime", "status", True),
        ("czas obserwacji", "zgon", True),
        ("months", "died", True),
        ("tenure", "churn", False),
        ("tenure", "status", False),
        ("v4", "status", False),
    ],
)
def test_a_follow_up_time_is_asked_about_and_a_tenure_only_offered(time, event, is_sure):
    frame = follow_up().rename(columns={"futime": time, "status": event})
    assert asked(frame, event) == [(event, "duration", time, is_sure)]


def test_values_alone_show_a_study_that_ended_on_one_day():
    weeks = np.random.default_rng(0).exponential(60, 300).round() + 1
    frame = pd.DataFrame({"a": np.minimum(weeks, 52), "b": weeks < 52})
    assert asked(frame, "b") == [("b", "duration", "a", True)]


def test_a_heading_alone_is_not_enough():
    frame = follow_up()
    longer = frame.assign(futime=frame.futime.max() - frame.futime + 1)
    assert asked(longer.rename(columns={"futime": "time", "status": "bought"}), "bought") == []
    assert asked(frame.assign(futime=frame.futime - 500), "status") == []


@pytest.mark.parametrize(("target", "other"), [("status", "futime"), ("futime", "status")])
def test_neither_half_of_a_follow_up_predicts_the_other_and_the_setting_is_named(target, other):
    tree = grow(follow_up(), target)
    assert other not in [column.name for column in tree.schema.columns]
    assert any(other in str(each) and "(duration)" in str(each) for each in tree.notices)


def test_a_tenure_stays_a_predictor():
    tree = grow(follow_up().rename(columns={"futime": "tenure"}), "status")
    assert tree.important_columns()[0][0] == "tenure"


def test_a_control_group_is_offered_its_effect_and_sex_is_not():
    frame = trial()
    assert asked(frame, "cured") == [("cured", "treatment", "given", True)]
    assert any("treatment" in str(each) for each in grow(frame, "cured").notices)
    coded = frame.drop(columns="given").assign(treated=(frame.given == "drug").astype(int))
    assert asked(coded, "cured") == [("cured", "treatment", "treated", False)]
    cases = frame.assign(given=frame.given.map({"placebo": "control", "drug": "case"}))
    assert asked(cases, "cured") == []
    by_need = coded.assign(treated=(coded.age + 4 * coded.nodes > 78).astype(int))
    assert asked(by_need, "cured") == []


@pytest.mark.parametrize("settings", [{}, {"duration": "futime"}])
def test_the_time_of_a_later_event_is_set_aside_but_a_small_baseline_value_is_not(settings):
    frame = follow_up()
    transplant = np.random.default_rng(2).uniform(1, 600, len(frame)).round()
    frame["transplant"] = np.where(transplant <= frame.futime, transplant, np.nan)
    frame["platelets"] = transplant
    tree = grow(frame, "status", Settings(**settings))
    assert [column.name for column in tree.schema.columns] == ["nodes", "age", "sex", "platelets"]
    assert any("transplant" in str(each) and "afterwards" in str(each) for each in tree.notices)
