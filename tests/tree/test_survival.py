"""Trees of the time to an event."""

import json
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, grow, read_table, segments
from cartstudio.batch import main
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import export
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.drift.checking import drift_on
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.fitting import fit
from cartstudio.tree.outcomes.survival.concordance import Pairs
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves, FollowUp
from cartstudio.tree.training_data import training_data
from cartstudio.ui.base.style import RESOURCES
from cartstudio.wording.outcomes import words_for
from tests.accuracy.follow_up import MONTHS, TIME, members, simulated

# These are from survival 3.5.3 in R, on the rows of `_rows`:
#   f <- survfit(Surv(time, event) ~ 1, weights = w, conf.type = "log-log")
#   s <- summary(f, times = c(5, 12, 20)); c(1 - s$surv, 1 - s$upper, 1 - s$lower)
#   summary(f)$table[7:9]
#   k <- concordance(Surv(time, event) ~ risk, weights = w, reverse = TRUE)
#   c(k$concordance, sqrt(k$var))
FROM_R = {
    "ties": (
        [0.2, 0.484375, 0.76012548],
        [[0.11889337, 0.36686483, 0.63243154], [0.32522949, 0.61706761, 0.86950651]],
        [13, 9, 17],
        [0.38606771, 0.03474255],
    ),
    "weights": (
        [0.21538462, 0.50288931, 0.7737486],
        [[0.12120259, 0.37110082, 0.63225911], [0.36579627, 0.65122768, 0.89004531]],
        [12, 8, 17],
        [0.3891306, 0.03905151],
    ),
    "censored": (
        [0.03510972, 0.07901478, 0.28249561],
        [[0.00889431, 0.03015294, 0.13416085], [0.13322982, 0.1985141, 0.5346831]],
        [np.inf, 20, np.inf],
        [0.5202952, 0.10883138],
    ),
}


def _rows(case):
    i = np.arange(1, 61)
    time, risk = i * 37 % 23 + 1, i * 7 % 5
    event = (
        i % 7 == 0 if case == "censored" else ((time + 2 * risk + i) % 3 > 0) | (time < 2 * risk)
    )
    weights = 0.5 + i % 4 * 0.75 if case == "weights" else None
    return FollowUp(event * 1.0, time * 1.0, weights), risk * 1.0


@pytest.mark.parametrize("case", FROM_R)
def test_curves_medians_and_concordance_are_those_of_r(case):
    shares, band, medians, concordance = FROM_R[case]
    rows, risks = _rows(case)
    curves = Curves.of(rows)
    assert np.allclose(curves.at((5, 12, 20))[0], shares)
    assert np.allclose(np.array(curves.band())[:, [4, 11, 19]], band)
    assert curves.medians()[:, 0].tolist() == medians
    pairs = Pairs.of(rows, risks)
    assert np.allclose([pairs.concordance, np.linalg.norm(pairs.influence)], concordance)


def test_concordance_pairs_rows_only_within_a_stratum():
    rows, risks = _rows("weights")
    strata = np.arange(60) % 3
    events, times, weights = (each[:, None] for each in rows)
    is_first = (events > 0) & ((times < times.T) | ((times == times.T) & (events.T == 0)))
    pairs = is_first * weights * weights.T * (strata[:, None] == strata)
    right = (np.sign(risks[:, None] - risks) + 1) / 2
    assert np.isclose(Pairs.of(rows, risks, strata).concordance, np.average(right, weights=pairs))


def test_every_node_has_the_curve_of_its_own_rows():
    frame = simulated(400, 0.8, 0)[0]
    tree = grow(frame, "y", Settings(duration="time", leaves=9))
    leaves = tree.route(tree.encode(frame))
    for node in range(tree.size):
        own = frame[tree.holds(node, leaves)].sort_values("time")
        left = np.append(1, np.cumprod(1 - own["y"] / np.arange(len(own), 0, -1)))
        at = np.searchsorted(own["time"], tree.schema.target.times, "right")
        assert np.allclose(tree.node_value.shares[node], 1 - left[at])


def test_merging_very_many_times_barely_moves_a_share():
    frame = simulated(30_000, 0.5, 0)[0]
    rows = FollowUp(frame["y"].to_numpy(float), frame["time"].to_numpy(), None)
    merged = Curves.of(rows, kept=(0.5, 1.0))
    assert len(merged.times) < 1010
    assert np.allclose(merged.at((0.5, 1.0))[0], Curves.of(rows).at((0.5, 1.0))[0], atol=5e-4)


def test_the_sample_is_the_invented_table_and_its_causes_are_found():
    frame = pd.read_csv(RESOURCES / "samples" / "subscriptions.csv")
    assert frame.equals(members())
    tree = grow(frame, "Cancelled", MONTHS)
    assert tree.schema.target.horizon == 12
    used = {name for name, _share in tree.important_columns()}
    assert used == {"Plan", "Visits in first month", "Distance (km)"}
    table = segments(tree)
    assert table["median time"].dropna().is_monotonic_increasing
    assert tree.predict_proba(frame)["Yes"].max() == table["share"][0]


def test_noise_gives_one_box():
    assert [grow(simulated(300, 0, seed)[0], "y", TIME).leaf_count for seed in range(5)] == [1] * 5


@pytest.mark.parametrize(
    "labels", [(1, 2), (False, True), ("alive", "dead"), ("no", "yes"), ("Active", "Cancelled")]
)
def test_the_event_is_told_though_it_is_the_commoner(labels):
    frame = simulated(120, 0.8, 0, watched=6)[0]
    plain = grow(frame, "y", TIME).predict(frame)
    chances = grow(frame.assign(y=np.array(labels)[frame["y"]]), "y", TIME).predict_proba(frame)
    assert tuple(chances.columns) == labels
    assert np.allclose(chances.iloc[:, 1], plain)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"time": lambda frame: frame["time"] - 0.2}, "a time below 0"),
        (
            {"time": lambda frame: np.where(frame["a"] > 0, "long", "short")},
            "does not hold numbers",
        ),
        ({"time": pd.date_range("2020-01-01", periods=60)}, "holds dates"),
        ({"time": 0}, "all 0"),
        ({"y": 0}, "with two values, but it has 1"),
        ({"y": np.arange(60) % 3}, "with two values, but it has 3"),
        ({"time": lambda frame: frame["time"].where(frame["y"] == 0)}, "no event to learn from"),
    ],
)
def test_bad_input_is_named(change, said):
    with pytest.raises(CartStudioError, match=said):
        grow(simulated(60, 0.8, 0)[0].assign(**change), "y", TIME)


def test_blank_times_are_left_out_with_a_warning():
    frame = simulated(100, 0.8, 0)[0]
    frame.loc[:4, "time"] = np.nan
    tree = grow(frame, "y", TIME)
    assert tree.rows[0] == 95
    (blanks,) = (str(each) for each in tree.notices if "5 rows" in str(each))
    assert blanks.startswith("5 rows have a blank in “time”")


def test_counts_are_rows_written_out():
    frame = simulated(150, 0.9, 1)[0].assign(n=np.arange(150) % 3 + 1)
    counted = grow(frame, "y", Settings(duration="time", counts="n", groups=None))
    long = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    written = grow(long, "y", Settings(duration="time", groups=None))
    assert counted.leaf_count > 1
    assert np.allclose(counted.predict(frame), written.predict(frame))


def test_a_fold_learns_nothing_from_its_own_rows():
    frame = simulated(200, 0.9, 0)[0]
    settings = Settings(duration="time", folds=2, groups=None)

    def checked(frame):
        return fit(training_data(frame, "y", settings, {})[0], settings, Progress()).validation

    check = checked(frame)
    changed = checked(frame.assign(time=frame["time"].mask(check.folds.pair(0)[1], 9.0)))
    one, other = (next(each.fits[0].trees()).moments for each in (check, changed))
    assert np.array_equal(one, other)


def _one_half_watched_briefly():
    """The late rows have many early events, but none of them is watched beyond 3 months."""
    random = np.random.default_rng(0)
    is_late = np.arange(300) % 2 == 0
    ends = random.exponential(np.where(is_late, 3, 40))
    leaves = np.where(is_late, 3.0, 24.0)
    columns = {"late": is_late, "months": np.minimum(ends, leaves), "y": ends <= leaves}
    return pd.DataFrame(columns)


def test_a_share_after_the_last_row_has_left_is_only_a_lower_bound():
    tree = grow(_one_half_watched_briefly(), "y", Settings(duration="months", horizon=12))
    table = segments(tree)
    assert table["watched that long"].tolist() == [0, 1]
    assert table["likely to"][0] == 1
    assert "lift" not in table
    answers = [words_for(tree).answer(leaf) for leaf in tree.leaves]
    assert sorted(each.startswith("≥ ") for each in answers) == [False, True]


def test_exports_say_the_horizon_and_keep_no_time_of_a_row(tmp_path):
    frame = _one_half_watched_briefly()
    frame.to_csv(tmp_path / "rows.csv", index=False)
    asked = ["grow", str(tmp_path / "rows.csv"), "--target", "y", "--duration", "months"]
    for name, *more in (["t.sql"], ["t.json"], ["t.cart", "--tree-only"]):
        assert main([*asked, "--horizon", "12", "-o", str(tmp_path / name), *more]) == 0
    summary = json.loads((tmp_path / "t.json").read_text(), parse_constant=pytest.fail)
    assert (summary["horizon"], summary["segments"][1]["median_time"]) == (12, None)

    project = open_project(tmp_path / "t.cart")[0]
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("data", database)
        scored = pd.read_sql((tmp_path / "t.sql").read_text(), database)
    assert np.allclose(scored["prediction"], project.tree.predict(frame))
    assert (scored["watched_that_long"] == ~frame["late"]).all()

    at_two = grow(frame, "y", Settings(duration="months", horizon=2))
    assert np.allclose(project.with_horizon(2).tree.predict(frame), at_two.predict(frame))
    own = frame["months"][frame["y"]].to_numpy()
    assert not np.isin(project.tree.statistics, own).any()
    assert project.tree.node_value.medians[0, 2] == 2.5
    assert not np.isin(project.tree.schema.target.times, own).any()
    assert not any("table" in name for name in zipfile.ZipFile(tmp_path / "t.cart").namelist())


def _project(frame, folder, settings):
    frame.to_csv(folder / "rows.csv", index=False)
    return grow_project(Recipe(read_table(folder / "rows.csv"), "y", settings), Progress())


def test_a_median_is_exact_only_in_a_crowd_whose_rows_are_at_hand(tmp_path):
    frame = pd.DataFrame({"few": np.arange(45) < 6, "time": 1001 + 31 * np.arange(45), "y": 1})
    frame.loc[44, "y"] = 0
    project = _project(frame, tmp_path, Settings(duration="time", leaves=2))
    assert sorted(project.tree.node_value.medians[0]) == [1100, 1683, 1776]
    save_project(tmp_path / "t.cart", project, View(), tree_only=True)
    shared = open_project(tmp_path / "t.cart")[0]
    assert sorted(shared.tree.node_value.medians[0]) == [1100, 1700, 1800]


@pytest.mark.parametrize("holdout", [Settings().holdout, 0.5])
def test_a_cut_off_expects_what_full_follow_up_would_show(tmp_path, holdout):
    random = np.random.default_rng(0)
    kind = random.integers(0, 3, 3000)
    ends, leaves = random.exponential(np.array([5, 15, 60])[kind]), random.uniform(0, 20, 3000)
    frame = pd.DataFrame({"kind": kind, "time": np.minimum(ends, leaves), "y": ends <= leaves})
    settings = Settings(duration="time", horizon=12, holdout=holdout, folds=3, groups=None)
    project = _project(frame, tmp_path, settings).with_cut_off(CutOff("share", 0.33, 10, 4))
    for horizon in (12, 4):
        top = project.with_horizon(horizon).assessment.flagging
        hits = (ends <= horizon) & (kind == 0)
        assert top.count == 1
        assert top.expected.recall == pytest.approx(hits.sum() / (ends <= horizon).sum(), abs=0.04)
        assert top.profit == pytest.approx(1000 * (10 * hits - 4 * (kind == 0)).mean(), abs=200)


def test_the_web_page_draws_the_curves(qapp, tmp_path):
    _one_half_watched_briefly().to_csv(tmp_path / "rows.csv", index=False)
    asked = ["grow", str(tmp_path / "rows.csv"), "--target", "y", "--duration", "months"]
    assert main([*asked, "--subject", "page", "-o", str(tmp_path / "t.html")]) == 0
    figure = (tmp_path / "t.html").read_text().partition("<figure>")[2]
    assert "<svg" in figure and "Each line is a segment" in figure


def test_the_legend_of_a_tree_keys_no_dots(qapp, tmp_path):
    project = _project(_one_half_watched_briefly(), tmp_path, Settings(duration="months"))
    export(project, View(), tmp_path / "t.svg")
    drawn = (tmp_path / "t.svg").read_text()
    assert "Curves: the share over time" in drawn and "Watched less long" not in drawn


def test_a_newer_file_is_judged_at_the_horizon():
    tree = grow(members(1000, 1), "Cancelled", MONTHS)
    newer = members(1000, 2)
    months = newer["Months subscribed"]
    assert drift_on(tree, newer).status == "holds"
    assert drift_on(tree, newer.assign(**{months.name: (months + 1) // 2})).status == "fails"
    brief = {months.name: months.clip(0, 6), "Cancelled": newer["Cancelled"].mask(months > 6, "No")}
    assert "no new row has been watched" in str(drift_on(tree, newer.assign(**brief)).doubt)


@pytest.mark.parametrize(("column", "span"), [("time", "time units"), ("stay_yrs", "years")])
def test_a_call_list_says_that_its_chance_counts_from_the_start(tmp_path, column, span):
    random = np.random.default_rng(0)
    kind = random.integers(0, 2, 300)
    frame = pd.DataFrame({"kind": kind, column: random.exponential(5 + 30 * kind)})
    frame["y"] = random.random(300) < 0.8
    project = _project(frame, tmp_path, Settings(duration=column, horizon=12, groups=None))
    frame.to_csv(tmp_path / "new.csv", index=False)
    calls = CallList.of(project, classify_file(project, tmp_path / "new.csv"), top="5").frame
    highest = 100 * project.tree.predict(frame).max()
    assert list(calls[f"chance within 12 {span} of start (%)"]) == [round(highest)] * 5


def test_a_full_tree_of_many_rows_has_no_curve_of_a_few_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((2500, 3)), columns=["a", "b", "time"])
    frame["event"] = random.integers(2, size=len(frame))
    tree = grow(frame, "event", Settings(duration="time", prune="none"))
    assert tree.leaf_count > 20
    assert tree.rows[tree.leaves].min() == 50
