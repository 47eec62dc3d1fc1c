"""A new file is read in the light of the one that the tree was grown on."""

import pandas as pd
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.export.rows.classifying import classify_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.export.code.answers import ANSWERS, READING, classes, classified, typed_in, unpruned
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook, raw_rows
from tests.project.projects import project_from


def grown_on(name, target):
    return project_from(ANSWERS / f"{name}_train.csv", target)


@pytest.mark.parametrize(("name", "target"), [("decimal", "size"), ("date", "half")])
def test_a_new_files_own_evidence_beats_trainings_habit(name, target):
    project, path = grown_on(name, target), ANSWERS / f"{name}_new.csv"
    expected = project.tree.predict(read_table(path).frame).tolist()
    assert classified(project, path) == expected
    assert len(set(expected)) == 2


def test_trainings_habit_settles_a_doubt_in_a_file_written_the_same_way(tmp_path):
    (tmp_path / "new.csv").write_text("signed\n11/3/2024\n2/10/2024\n")
    assert classified(grown_on("date", "half"), tmp_path / "new.csv") == ["late", "early"]


def test_a_lost_percent_sign_is_resolved_and_said(tmp_path):
    project, path = grown_on("percent", "risk"), ANSWERS / "percent_new.csv"
    expected = read_table(ANSWERS / "percent_train.csv").frame["risk"].tolist()
    save_project(tmp_path / "tree.cart", project, View(), tree_only=True)
    for each in (project, open_project(tmp_path / "tree.cart")[0]):
        result = classify_file(each, path)
        assert result.frame["prediction"].tolist() == expected
        assert "“rate” has no percent sign" in str(result.notices[-1])
    assert project.tree.predict(pd.read_csv(path)).tolist() == expected
    assert project.tree.predict(pd.read_csv(path).eval("rate = rate / 100")).tolist() == expected


def weights(folder, name, pattern, factor=1):
    sizes = [40 + at for at in range(60)]
    rows = {
        "weight": [pattern.format(size * factor) for size in sizes],
        "y": ["a"] * 30 + ["b"] * 30,
    }
    pd.DataFrame(rows).to_csv(folder / name, index=False)
    return folder / name


@pytest.mark.parametrize(
    ("trained", "new", "factor"),
    [
        ("{} kg", "{} lb", 2),
        ("${}", "€{}", 1),
        ("{} kg", "{}", 1000),
        ("{}", "{} g", 1000),
        ("{}", "{}", 0.01),
    ],
)
def test_another_unit_or_scale_is_refused_by_name(trained, new, factor, tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", trained))
    path = weights(tmp_path, "new.csv", new, factor)
    for attempt in (
        lambda: classify_file(project, path),
        lambda: project.tree.predict(read_table(path).frame),
        lambda: project_from(tmp_path / "train.csv", "y", test=path, ticks={"weight": True}),
    ):
        with pytest.raises(CartStudioError, match="“weight” is"):
            attempt()


@pytest.mark.parametrize(
    ("trained", "new"), [("{} kg", "{}"), ("{}", "{}%"), ("{}", "${}"), ("{} h", "{} hours")]
)
def test_the_same_scale_under_another_sign_is_taken(trained, new, tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", trained))
    assert classified(project, weights(tmp_path, "new.csv", new)) == ["a"] * 30 + ["b"] * 30


def test_a_column_that_its_owner_has_converted_is_taken(tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", "{} kg"))
    frame = read_table(weights(tmp_path, "new.csv", "{} g", 1000)).frame
    frame["weight"] /= 1000
    assert project.tree.predict(frame).tolist() == frame["y"].tolist()


def test_yes_and_no_have_one_answer():
    project, path = grown_on("yes_no", "risk"), ANSWERS / "yes_no_new.csv"
    rows, expected = raw_rows(path), ["high", "low", "high"]
    assert classified(project, path) == typed_in(project.tree, rows) == expected
    assert project.tree.predict(read_table(path).frame).tolist() == expected
    for engine in (in_sqlite, in_duckdb, in_workbook):
        assert classes(engine(project, rows)) == expected


def test_a_file_is_decoded_so_that_the_tree_knows_its_values():
    project, path = grown_on("code_page", "y"), ANSWERS / "code_page_new.csv"
    frame = classify_file(project, path).frame
    assert set(zip(frame["país"], frame["prediction"], strict=True)) == {
        ("España", "a"),
        ("Perú", "b"),
    }
    assert project.tree.predict(read_table(path).frame).tolist() == frame["prediction"].tolist()


def test_a_final_full_stop_does_not_hide_the_true_class():
    test = ANSWERS / "full_stop_test.csv"
    assert (
        project_from(ANSWERS / "full_stop_train.csv", "pay", test=test).assessment.score.rows == 20
    )


@pytest.mark.parametrize(
    ("name", "target"),
    [("qualtrics.csv", "Q3"), ("surveymonkey.csv", "Age"), ("orange_tab.tab", "thrives")],
)
def test_further_headings_are_not_classified(name, target):
    project = unpruned(READING / name, target)
    assert (
        classified(project, READING / name)
        == project.tree.predict(project.source.table.frame).tolist()
    )
