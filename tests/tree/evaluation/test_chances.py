"""The default tree: its chances shrunk, and wary of columns with many values."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from cartstudio import Settings, grow, read_table, segments
from cartstudio.batch import main
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.wording.scores import summary_line
from tests.project.projects import project_from, project_of
from tests.tables import fitted, grown, mixed_tables, penguins
from tests.tree import problems

SCORES = Path(__file__).parents[2] / "faults" / "scores"


def churn(rows=6000, seed=0):
    return problems.churn(rows, np.random.default_rng(seed))


def with_noise(frame, seed=0):
    random = np.random.default_rng(seed)
    names = {f"code{n}": random.integers(0, n, len(frame)).astype(str) for n in (50, 300, 2000)}
    return frame.assign(**{name: pd.Categorical(values) for name, values in names.items()})


@pytest.fixture(scope="module")
def two_class(shared):
    def scores(change=lambda frame: frame):
        lines = []
        for path in sorted((shared / "tables" / "two-class").glob("*.csv")):
            frame = change(read_table(path).frame)
            folds = frame.pop("fold")
            for fold in range(3):
                tree, unseen = grow(frame[folds != fold], "y"), frame[folds == fold]
                chances, truth = tree.predict_proba(unseen)["yes"], unseen["y"] == "yes"
                right = (tree.predict(unseen) == unseen["y"]).mean()
                gap = chances.mean() - truth.mean()
                lines.append((roc_auc_score(truth, chances), right, np.log(tree.leaf_count), gap))
        assert len(lines) == 33
        return np.mean(lines, axis=0)

    return scores


def test_real_tables_are_ranked_as_well_as_ctree_ranks_them_whatever_the_noise(two_class):
    auc, right, log_leaves, gap = two_class()
    assert auc >= 0.785
    assert right >= 0.829  # This is what ctree gets.
    assert np.exp(log_leaves) <= 14
    assert abs(gap) < 0.005
    assert two_class(with_noise)[0] == pytest.approx(auc, abs=0.005)


def test_surnames_do_not_take_the_root(shared):
    assert (
        project_from(shared / "tables/as-published/bank_churn.csv", "Exited").assessment.score.right
        >= 0.85
    )


def test_many_names_do_not_erase_the_tree():
    project = project_from(SCORES / "many_names.csv", "left")
    assert {name for name, _ in project.tree.important_columns()} == {"age", "active"}
    assert project.assessment.score.right == pytest.approx(0.84, abs=0.02)


@pytest.mark.parametrize("splits", ["two-way", "per-value"])
def test_many_values_win_by_a_real_effect_and_not_by_luck(splits):
    frame = with_noise(churn())
    used = grow(frame, "y", Settings(category_splits=splits)).important_columns()
    assert {name for name, _ in used} <= {"months", "contract", "spend"}
    plain = grow(frame, "y", Settings(many_values="plain", prune="none", max_depth=1))
    assert plain.important_columns()[0][0] == "code2000"
    random = np.random.default_rng(1)
    shop = random.integers(0, 200, len(frame))
    real = frame.assign(shop=shop.astype(str), y=random.random(len(frame)) < 0.1 + shop % 2 * 0.3)
    assert grow(real, "y", Settings(category_splits=splits)).important_columns()[0][0] == "shop"


@given(mixed_tables, st.sampled_from([None, {("class 0", "class 1"): 3}]))
def test_chances_are_shrunk_but_never_contradict_the_answer(frame, costs):
    tree = fitted(frame, prune="none", costs=costs).sequence.with_shrinkage(30).tree(-1)
    nodes = np.arange(tree.size)
    shares, chances = tree.class_value.shares(nodes), tree.class_value.probabilities(nodes)
    assert chances.sum(axis=1) == pytest.approx(1)
    expected_costs = chances @ tree.schema.loss.costs
    assert (
        tree.class_value.of_prediction(expected_costs) <= expected_costs.min(axis=1) + 1e-9
    ).all()
    assert tree.size == 1 or not np.allclose(shares[1:], chances[1:]) or (shares == shares[0]).all()


def test_shrinking_follows_its_equation():
    frame = pd.DataFrame({"x": [0] * 10 + [1] * 20, "y": list("a" * 10 + "b" * 19 + "a")})
    tree = fitted(frame, prune="none").sequence.with_shrinkage(10).tree(-1)
    expected = 11 / 30 + (1 - 11 / 30) / (1 + 10 / 30) / (1 + 1 / 10)
    chances = tree.predict_proba(frame.iloc[[0]].set_axis(["first"]))
    assert chances.to_dict("index") == {"first": pytest.approx({"a": expected, "b": 1 - expected})}
    assert tree.class_value.share[1] == 1


def test_one_lucky_row_is_never_the_first_segment(shared):
    frame = read_table(shared / "tables/as-published/biopsy.csv").frame
    assert segments(grow(frame, "class"), "malignant")["rows"].iloc[0] > 100


def test_a_leaf_of_one_row_is_less_sure_than_a_large_one_that_is_nearly_pure():
    frame = pd.DataFrame({"x": [0] + [1] * 300 + [2] * 100, "y": list("b" + "a" * 301 + "b" * 99)})
    for strength in (1, 10, 50):
        tree = fitted(frame, prune="none").sequence.with_shrinkage(strength).tree(-1)
        lucky, _, large = tree.predict_proba(pd.DataFrame({"x": [0, 1, 2]}))["b"]
        assert lucky < 0.6 < 0.8 < large


def test_repeating_each_person_does_not_narrow_a_likely_range(tmp_path):
    people = churn(400).assign(person=np.arange(400))
    visits = people.loc[people.index.repeat(9)].reset_index(drop=True)
    once, often = (
        project_of(frame, tmp_path, max_depth=1, leaves=2, groups="person")
        for frame in (people, visits)
    )
    assert often.tree.rows[0] == 9 * once.tree.rows[0]
    assert np.array(often.segments.ranges) == pytest.approx(np.array(once.segments.ranges))
    save_project(tmp_path / "visits.cart", often, View())
    reopened, _ = open_project(tmp_path / "visits.cart")
    assert np.array_equal(reopened.segments.ranges, often.segments.ranges)


@pytest.mark.parametrize(
    ("labels", "second", "wanted"),
    [(("No", "Yes"), 11, 1), ((0, 1), 11, 1), (("No", "Yes"), 17, 0), (("bad", "good"), 11, 0)],
)
def test_yes_is_looked_for_unless_it_is_much_the_commoner(labels, second, wanted):
    frame = pd.DataFrame({"x": range(20), "y": np.repeat(labels, [20 - second, second])})
    assert grown(frame).class_value.usually_wanted == wanted


def test_the_headline_says_how_much_the_likeliest_rows_hold(tmp_path):
    churn(3000, 1).to_csv(tmp_path / "new.csv", index=False)
    project_of(churn(), tmp_path)
    project = project_from(tmp_path / "source.csv", "y", test=tmp_path / "new.csv")
    new = churn(3000, 1)
    chances, truth = project.tree.predict_proba(new)["churn"], new["y"] == "churn"
    assert project.assessment.score.auc == pytest.approx(roc_auc_score(truth, chances))
    shuffles = (np.random.default_rng(seed).permutation(3000) for seed in range(40))
    tops = (
        order[np.argsort(-chances.to_numpy()[order], kind="stable")[:600]] for order in shuffles
    )
    held = np.mean([truth[top].sum() / truth.sum() for top in tops])
    assert project.assessment.score.top_recall == pytest.approx(held, abs=0.01)
    assert "the likeliest 20% hold" in summary_line(project)
    assert "of all stay" in summary_line(project.with_looking_for("stay"))
    assert "likeliest" not in summary_line(project.with_looking_for(""))


def test_noise_is_said_to_be_no_better_than_chance(tmp_path):
    frame = churn(1500).assign(y=lambda each: np.random.default_rng(0).permutation(each["y"]))
    assert project_of(frame, tmp_path).tree.leaf_count == 1
    for settings in ({}, {"leaves": 30}):
        assert "no better than chance" in summary_line(project_of(frame, tmp_path, **settings))
    assert "chance" not in summary_line(project_of(penguins(), tmp_path, "species"))


@pytest.mark.parametrize("tree_only", [False, True])
def test_chances_and_the_class_looked_for_are_saved(tree_only, tmp_path):
    frame = churn(1500)
    project = project_of(frame, tmp_path, leaves=12).with_looking_for("stay")
    assert project.tree.shrinkage > 0
    save_project(tmp_path / "a.cart", project, View(), tree_only=tree_only)
    opened, _ = open_project(tmp_path / "a.cart")
    assert opened.tree.predict_proba(frame).equals(project.tree.predict_proba(frame))
    assert (summary_line(opened), opened.looking_for) == (summary_line(project), 1)


def test_the_batch_command_writes_json(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SCORES / "many_names.csv", "t.csv")
    grow_it = ["grow", "t.csv", "--target", "left", "-o", "t.json"]
    assert main(grow_it) == 0
    found = json.loads(Path("t.json").read_text())
    assert found["leaves"] == len(found["segments"]) == 3
    assert found["predictors"] == ["Surname", "age", "active"]
    assert found["score"]["baseline"] < found["score"]["accuracy"] < 1
    assert 0.7 < found["score"]["auc"] < 1
    shares = [segment["share"] for segment in found["segments"]]
    assert shares == sorted(shares, reverse=True)
    assert sum(segment["rows"] for segment in found["segments"]) == 400
    assert main([*grow_it, "--looking-for", "0"]) == 0
    assert json.loads(Path("t.json").read_text())["segments"][0]["share"] == pytest.approx(
        1 - shares[-1]
    )
    assert main([*grow_it, "--looking-for", "maybe"]) == 1
    assert "no class called maybe" in capsys.readouterr().err
