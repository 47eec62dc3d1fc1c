"""The search when it aims at chances or values, and what it says that a readable tree costs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cartstudio.export.rules import rules_text
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.fitting import fit, grow
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search import boosting
from cartstudio.tree.search.boosting import boosted
from cartstudio.wording.scores import readability_note
from tests.project.projects import edited, project_of


def graded(seed, rows, number=False):
    """Four of eight columns each add a little to a rare class's odds, or to a number."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 8)).round(3)
    signal = values[:, :4] @ [1, 0.7, 0.5, 0.5] + random.logistic(size=rows)
    y = signal.round(3) if number else np.where(signal > 3, "yes", "no")
    return pd.DataFrame(values).add_prefix("x").assign(y=y)


def trees_by(method, number=False):
    chosen = Settings(method=method, leaves=12)
    return [grow(graded(seed, 1000, number), "y", chosen) for seed in range(3)]


def test_it_ranks_a_rare_class_better_than_greedy_growing():
    unseen = graded(99, 20_000)
    found, greedy = (
        [roc_auc_score(unseen["y"], tree.predict_proba(unseen)["yes"]) for tree in trees_by(name)]
        for name in ("search", "cart")
    )
    assert np.mean(found) > np.mean(greedy) + 0.02


def test_it_misses_a_number_by_less_than_greedy_growing():
    unseen = graded(99, 20_000, number=True)
    found, greedy = (
        [np.mean((tree.predict(unseen) - unseen["y"]) ** 2) for tree in trees_by(name, True)]
        for name in ("search", "cart")
    )
    assert np.mean(found) < 0.98 * np.mean(greedy)


def test_a_leaf_shows_the_mean_of_its_real_rows():
    frame = graded(0, 400, number=True)
    tree = grow(frame, "y", Settings(method="search", leaves=7))
    predictions = tree.predict(frame)
    assert tree.leaf_count == 7
    assert predictions == pytest.approx(frame["y"].groupby(predictions).transform("mean"))


@pytest.mark.parametrize("classes", [2, 3])
def test_a_column_of_names_does_not_win_by_luck(classes):
    frame = graded(0, 1000, number=True)
    frame["y"] = pd.qcut(frame["y"], classes, labels=list("abc")[:classes])
    frame["name"] = np.random.default_rng(1).integers(0, 300, 1000).astype(str)
    tree = grow(frame, "y", Settings(method="search", leaves=8), list(frame.columns.drop("y")))
    assert "name" not in dict(tree.important_columns())


@pytest.mark.parametrize("number", [False, True])
def test_the_boosted_model_learns_nothing_from_the_rows_left_out(number):
    frame, is_seen = graded(0, 300, number), np.arange(300) < 200
    other = frame.copy()
    other.loc[~is_seen, "y"] = frame["y"][~is_seen].to_numpy()[::-1]
    answers = []
    for each in (frame, other):
        data = Dataset.of(each, "y", ["x0", "x1", "x2"], kind="number" if number else "classes")
        rows = SortedRows.of(data, data.labelled, Progress()).subset(is_seen)
        answers.append(boosted(rows, Settings(), lambda _: None, 1))
    assert answers[0].std() > 0.01
    assert answers[0].tolist() == answers[1].tolist()


@pytest.mark.parametrize("number", [False, True])
def test_a_large_table_is_learnt_from_a_draw_and_every_row_is_answered(number, monkeypatch):
    frame = graded(0, 900, number).assign(w=np.arange(900) % 3 + 1.0)
    frame["x1"] = pd.qcut(frame["x1"], 5, labels=list("abcde"))
    frame.loc[::7, "x0"] = np.nan
    kind = "number" if number else "classes"
    data = Dataset.of(frame, "y", ["x0", "x1", "x2"], kind=kind)
    data = replace(data, weights=frame["w"].to_numpy() / 2)
    rows = SortedRows.of(data, data.labelled[::-1], Progress()).subset(np.arange(900) > 99)
    monkeypatch.setattr(boosting, "_MOST_ROWS", 500)
    monkeypatch.setattr(boosting, "_TREES", 20)
    renumbered = boosted(rows, Settings(), lambda _: None, 1)
    monkeypatch.setattr(boosting, "_as_own_table", lambda drawn: drawn)
    assert renumbered.tolist() == boosted(rows, Settings(), lambda _: None, 1).tolist()
    assert np.corrcoef(renumbered, data.truth)[0, 1] > 0.2


def test_every_size_has_the_quantiles_of_its_own_rows():
    data = Dataset.of(graded(0, 400, number=True), "y", ["x0", "x1", "x2"], kind="number")
    model = fit(data, Settings(method="search"), Progress(), needs_score=False)
    trees = model.sequence.trees
    assert 1 < len({id(tree.tests) for tree in trees}) < len(trees)
    for tree in trees:
        afresh = tree.counted(model.data, model.training)
        assert tree.counts.tolist() == afresh.counts.tolist()
        assert tree.quantiles.tolist() == afresh.quantiles.tolist()


def test_it_says_what_the_readable_tree_costs_and_a_project_keeps_that(tmp_path):
    frame = graded(0, 4000)
    project = project_of(frame, tmp_path, method="search", leaves=3, folds=3)
    likeliest = np.argsort(-project.growth.model.validation.boosted)[:800]
    theirs = (frame["y"][likeliest] == "yes").sum() / (frame["y"] == "yes").sum()
    assert readability_note(project) == (
        f"A model that cannot be drawn would find {theirs:.0%} in its likeliest 20%; "
        f"this tree finds {project.assessment.score.top_recall:.0%}."
    )
    assert readability_note(project) in rules_text(project, Progress())
    assert not readability_note(edited(project))
    assert not readability_note(Project.of(project.growth, 0))
    save_project(tmp_path / "p.cart", project, View(), progress=Progress())
    opened, _ = open_project(tmp_path / "p.cart")
    assert readability_note(opened) == readability_note(project)
    assert opened.tree.predict_proba(frame).equals(project.tree.predict_proba(frame))


def test_a_tree_that_is_right_already_costs_nothing(tmp_path):
    frame = graded(0, 300).assign(y=lambda rows: np.where(rows["x0"].round() > 0, "yes", "no"))
    project = project_of(frame.round(), tmp_path, method="search", folds=3).with_looking_for("")
    assert project.tree.leaf_count == 2
    assert readability_note(project).endswith("would do no better than this tree.")
    assert not readability_note(project_of(frame, tmp_path, folds=3))


def test_the_cost_for_a_number_is_in_variation_explained(tmp_path):
    frame = graded(0, 1000, number=True)
    project = project_of(frame, tmp_path, method="search", leaves=3, folds=3)
    misses = project.growth.model.validation.boosted - frame["y"]
    theirs = 1 - np.mean(misses**2) / np.var(frame["y"])
    assert readability_note(project) == (
        f"A model that cannot be drawn would explain {theirs:.0%} of the variation; "
        f"this tree explains {project.assessment.score.explained:.0%}."
    )
    save_project(tmp_path / "p.cart", project, View(), progress=Progress())
    assert readability_note(open_project(tmp_path / "p.cart")[0]) == readability_note(project)
