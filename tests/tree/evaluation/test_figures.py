"""Figures, their intervals and their charts, against R and scikit-learn."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from cartstudio.export.summary import summary_json
from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.tree.bootstrap import Recurrence
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.evaluation.scores import Outcomes
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording import charts
from cartstudio.wording.bootstrap import recurrence_lines
from cartstudio.wording.cut_off import cut_off_text
from cartstudio.wording.figures import figure_cells
from tests.project.projects import project_of
from tests.tables import fitted

CHANCES = np.array([0.05, 0.2, 0.45, 0.8])
TOTALS = np.array([[200, 12], [80, 20], [50, 40], [10, 50]])
# From R: prop.test(correct = FALSE), and DeLong's variance over every pair of rows.
FROM_R = {
    "sensitivity": (0.40983607, 0.32661775, 0.4985591),
    "specificity": (0.97058824, 0.94671434, 0.98394714),
    "ppv": (0.83333333, 0.71968387, 0.90686823),
    "npv": (0.82089552, 0.78042966, 0.85528656),
    "accuracy": (0.82251082, 0.78505302, 0.85464959),
    "auc": (0.84257473, 0.79731788, 0.87925653),
}


def scored(totals=TOTALS, weights=None):
    leaves, truth = np.divmod(np.repeat(np.arange(totals.size), totals.ravel()), 2)
    weights = np.ones(len(truth)) if weights is None else weights
    weighed = np.bincount(leaves * 2 + truth, weights, totals.size).reshape(-1, 2)
    tally = Tally(np.array([0, 0, 0, 1]), np.c_[1 - CHANCES, CHANCES], weighed, np.ones(2))
    return ScoredRows(Outcomes(np.arange(len(truth)), truth, leaves, tally), weights, None)


def by_key(figures):
    return {each.key: (each.value, each.low, each.high) for each in figures}


def patients(rows=600):
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=["a", "b", "noise"])
    risk = 3 * (frame["a"] > 0) + 2 * (frame["a"] > 0) * (frame["b"] > 0) - 3.5
    return frame.assign(y=np.where(random.logistic(risk) > 0, "ill", "well"))


def test_figures_and_intervals_match_r():
    found = by_key(scored().figures(1))
    assert found == {key: pytest.approx(each, abs=1e-7) for key, each in FROM_R.items()}


def test_rows_repeated_in_groups_prove_no_more_than_once():
    rows = scored(TOTALS * 5)
    grouped = by_key(replace(rows, groups=rows.outcomes.rows // 5).figures(1))
    assert grouped == {key: pytest.approx(each, abs=5e-4) for key, each in FROM_R.items()}


def test_weighted_figures_match_scikit_learn_and_are_less_sure():
    weights = np.random.default_rng(0).exponential(size=TOTALS.sum())
    rows = scored(weights=weights)
    truth = rows.outcomes.truth
    pair = truth, rows.outcomes.predictions
    expected = {
        "sensitivity": metrics.recall_score(*pair, sample_weight=weights),
        "specificity": metrics.recall_score(*pair, pos_label=0, sample_weight=weights),
        "ppv": metrics.precision_score(*pair, sample_weight=weights),
        "npv": metrics.precision_score(*pair, pos_label=0, sample_weight=weights),
        "accuracy": metrics.accuracy_score(*pair, sample_weight=weights),
        "auc": metrics.roc_auc_score(truth, CHANCES[rows.outcomes.leaves], sample_weight=weights),
    }
    for key, (value, low, high) in by_key(rows.figures(1)).items():
        assert value == pytest.approx(expected[key])
        assert high - low > FROM_R[key][2] - FROM_R[key][1]


def test_a_perfect_ranking_is_not_certain_and_no_flag_gives_no_value():
    rows = scored(np.array([[30, 0], [0, 0], [0, 10], [0, 0]]))
    figures = rows.figures(1)
    assert by_key(figures)["auc"] == pytest.approx((1, 0.7225, 1), abs=1e-4)
    assert np.isnan(by_key(figures)["ppv"]).all()


def test_the_roc_and_calibration_charts_match_scikit_learn():
    outcomes = scored().outcomes
    chances = CHANCES[outcomes.leaves]
    roc = charts.roc_chart(outcomes.tally, 1, "ill")
    assert np.allclose([roc.x, roc.y], metrics.roc_curve(outcomes.truth, chances)[:2])
    chart = charts.calibration_chart(outcomes.tally, 1, "ill", len(chances))
    assert np.allclose([chart.y, chart.x], calibration_curve(outcomes.truth, chances, n_bins=10))
    assert chart.readout(3) == "Given 80%, 83% were ill (72% to 91%)."


@pytest.mark.parametrize("settings", [{}, {"holdout": 0.3}, {"priors": "equal"}])
def test_figures_agree_with_the_headline_and_follow_the_cut_off(tmp_path, settings):
    project = project_of(patients(), tmp_path, **settings)
    found = by_key(Review.of(project).figures)
    assert found["accuracy"][0] == pytest.approx(project.assessment.score.right)
    assert found["auc"][0] == pytest.approx(project.assessment.score.auc)
    project = project.with_cut_off(CutOff("recall", 0.9))
    catch = project.assessment.flagging.catch
    found = json.loads(summary_json(project, Progress()))["figures"]
    assert found["sensitivity"]["value"] == pytest.approx(catch.recall)
    assert found["ppv"]["value"] == pytest.approx(catch.hits / (catch.hits + catch.false_alarms))
    assert found["sensitivity"]["low"] < catch.recall >= 0.9
    for cells in list(figure_cells(Review.of(project)).values())[:3]:
        assert "{} ({})".format(*cells[2:]) in cut_off_text(project)


@pytest.mark.parametrize("role", ["weights", "groups"])
def test_the_cut_off_has_the_figures_intervals_with_weights_or_groups(tmp_path, role):
    frame = patients().sort_values("a")
    frame["w"] = np.arange(len(frame)) // 10 + 1
    project = project_of(frame, tmp_path, **{role: "w"}).with_cut_off(CutOff("share", 0.4))
    figures = Review.of(project).figures
    assert figures[0].value == pytest.approx(project.assessment.flagging.catch.recall)
    for cells in list(figure_cells(Review.of(project)).values())[:3]:
        assert "{} ({})".format(*cells[2:]) in cut_off_text(project)


def test_the_figures_of_a_number_match_scikit_learn(tmp_path):
    frame = patients()
    project = project_of(
        frame.assign(y=frame["a"] * 9 + frame["b"] ** 3), tmp_path, outcome="number"
    )
    pair = project.assessment.unseen().actual, project.assessment.unseen().predicted
    found = by_key(Review.of(project).figures)
    assert found["mae"][0] == pytest.approx(metrics.mean_absolute_error(*pair))
    assert found["rmse"][0] == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert found["r2"][0] == pytest.approx(metrics.r2_score(*pair))
    draws = np.random.default_rng(0).integers(600, size=(400, 600))
    spread = np.std([metrics.r2_score(pair[0][each], pair[1][each]) for each in draws])
    assert found["r2"][2] - found["r2"][0] == pytest.approx(1.96 * spread, rel=0.15)


def test_real_splits_recur_and_chance_ones_do_not(tmp_path):
    project = project_of(patients(), tmp_path, leaves=3)
    lines = recurrence_lines(
        Recurrence.of(project.growth.model, project.tree, Progress()), project.tree
    )
    assert [line[0].split(",")[0] for line in lines] == [
        "First split on a",
        "Then on b",
        "Uses a",
        "Uses b",
    ]
    assert all(int(line[1].split()[0]) >= 45 for line in lines)
    frame = patients().assign(y=np.random.default_rng(1).choice(["ill", "well"], 600))
    project = project_of(frame, tmp_path, leaves=8)
    assert len(Recurrence.of(project.growth.model, project.tree, Progress()).splits[0]) < 35


def test_folds_that_agree_on_a_split_rank_as_that_split_does():
    random = np.random.default_rng(0)
    flag = random.integers(0, 2, 2000)
    frame = pd.DataFrame({"flag": flag, "y": random.random(2000) < 0.05 + 0.08 * flag})
    gaps = []
    for seed in range(10):
        model = fitted(frame, needs_score=True, leaves=2, seed=seed)
        gaps.append(model.tally(model.chosen).auc(1) - metrics.roc_auc_score(frame["y"], flag))
    assert abs(np.mean(gaps)) < 0.01
