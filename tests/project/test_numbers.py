"""A regression tree through projects, classifying, exports and the batch command."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, r2_score

from cartstudio import CartStudioError
from cartstudio.batch import main
from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.rules import rules_text
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.project.what_if import changes_that_matter
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.figures import figure_lines
from cartstudio.wording.scores import summary_line
from cartstudio.wording.traces import trace_step
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook, raw_rows
from tests.project.projects import edited, project_from, project_of


def houses(rows=400, seed=0):
    random = np.random.default_rng(seed)
    area = random.integers(40, 200, rows).astype(float)
    town = random.choice(["North", "South", "Coast"], rows)
    price = 1500 * area + 90_000 * (town == "Coast") + random.normal(0, 20_000, rows)
    area[::17] = np.nan
    return pd.DataFrame({"area": area, "town": town, "price": (price + 50_000).round()})


def written(frame, path):
    frame.assign(price=frame["price"].map("${:,.0f}".format)).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_from(written(houses(), tmp_path_factory.mktemp("n") / "houses.csv"), "price")


def test_the_headline_is_the_typical_miss_in_the_columns_unit(project):
    unseen = project.assessment.unseen()
    score = project.assessment.score
    assert score.miss == pytest.approx(mean_absolute_error(unseen.actual, unseen.predicted))
    assert score.explained == pytest.approx(r2_score(unseen.actual, unseen.predicted))
    assert f"Typically ${round(score.miss, -2):,.0f} off on rows it had not seen" in summary_line(
        project
    )
    assert f"the average would be ${round(score.baseline_miss, -2):,.0f} off" in summary_line(
        project
    )
    assert "(average of " in rules_text(project)


def test_noise_is_no_better_than_chance(tmp_path):
    frame = houses().assign(price=houses(seed=1)["price"])
    noise = project_from(written(frame, tmp_path / "noise.csv"), "price", leaves=6)
    assert "no better than chance" in summary_line(noise)


def test_a_few_extreme_values_are_pointed_out(project, tmp_path):
    frame = houses()
    frame.loc[[3, 90], "price"] = 9_000_000
    remarks = project_from(written(frame, tmp_path / "odd.csv"), "price").source.remarks
    assert "comes from 2 rows, as far out as $9,000,000" in str(remarks[0])
    assert project.source.remarks == []


def test_a_record_gets_a_range_and_a_way_up_and_down(project):
    entries = {"area": 120.0, "town": "North"}
    trace = Trace.of(project.tree, entries)
    assert "typically $" in trace_step(trace, len(trace.path) - 1)
    means = project.tree.mean_value.prediction
    changes = changes_that_matter(project, entries)
    moved = [means[Trace.of(project.tree, entries | each.entries).leaf] for each in changes]
    assert sorted(np.sign(moved - means[trace.leaf])) == [-1, 1]


@pytest.mark.parametrize("tree_only", [False, True])
@pytest.mark.parametrize("change", [lambda project: project, edited])
def test_a_saved_project_opens_whole(project, change, tree_only, tmp_path):
    project = change(project)
    save_project(tmp_path / "p.cart", project, View(), tree_only=tree_only)
    opened, _ = open_project(tmp_path / "p.cart")
    assert opened.assessment.score == project.assessment.score
    assert rules_text(opened) == rules_text(project)


def test_every_interface_gives_one_value(project, tmp_path):
    path = written(houses(60, seed=2), tmp_path / "new.csv")
    expected = project.tree.predict(pd.read_csv(path))
    classified = classify_file(project, path)
    frame = classified.frame
    assert frame["prediction"].tolist() == expected.tolist()
    assert ((frame["typically from"] < expected) & (expected < frame["typically to"])).all()
    assert classified.score.miss == pytest.approx((houses(60, 2)["price"] - expected).abs().mean())
    for engine in (in_sqlite, in_duckdb, in_workbook):
        values = [float(answer[0]) for answer in engine(project, raw_rows(path))]
        assert values == pytest.approx(expected, rel=1e-14)


def test_the_batch_command_predicts_a_number(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    written(houses(), "h.csv")
    assert main(["grow", "h.csv", "--target", "price", "-o", "h.json"]) == 0
    found = json.loads((tmp_path / "h.json").read_text())
    assert found["score"]["typical_miss"] < found["score"]["baseline"] / 2
    assert found["segments"][0]["mean"] == max(each["mean"] for each in found["segments"])
    for flags in (["--method", "c4.5"], ["--looking-for", "5"]):
        assert main(["grow", "h.csv", "--target", "price", *flags]) == 1
        assert "price is a number" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(4))
def test_a_root_explains_a_plain_nothing(tmp_path, seed):
    grown = project_of(houses(seed=seed), tmp_path, "price", folds=2)
    assert figure_lines(Review.of(Project.of(grown.growth, 0)))[-1].endswith(": 0%, 0% to 0%")


def test_times_that_hardly_repeat_are_not_taken_for_classes(tmp_path):
    times = [f"{at // 60}:{at % 60:02}:00" for at in range(100)]
    with pytest.raises(CartStudioError, match="100 different times; give it as a number"):
        project_of(pd.DataFrame({"x": np.arange(100), "y": times}), tmp_path)
    shifts = pd.DataFrame({"x": np.arange(100) % 2, "y": ["06:00", "14:00"] * 50})
    assert project_of(shifts, tmp_path).assessment.score.right == 1
