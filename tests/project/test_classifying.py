from functools import partial
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from cartstudio.data import matching
from cartstudio.export.rows.classifying import classify_file, rows_with_answers
from cartstudio.project.classifying import MissingColumns
from cartstudio.project.csv_style import UNTYPED
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.rules import condition_text
from cartstudio.wording.traces import trace_step
from tests.project.projects import project_of
from tests.tables import awkward_rows, mixed_table


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    frame = pd.DataFrame(
        {
            "Code": ["007", "007", "012", "012"] * 5,
            "sex": ["male", "female"] * 10,
            "unused": 1,
            "y": list("abcc") * 5,
        }
    )
    return project_of(frame, tmp_path_factory.mktemp("training"))


def classified(project, folder, text, **how):
    (folder / "new.csv").write_text(text, encoding="utf-8")
    return classify_file(project, folder / "new.csv", **how)


def test_columns_are_matched_and_read_as_in_training_and_kept_as_they_are(project, tmp_path):
    result = classified(project, tmp_path, "id,SEX,code\n01,male ,007\n02,Female,7\n03,male,012\n")
    assert result.frame.iloc[:, :4].to_numpy().tolist() == [
        ["01", "male ", "007", "a"],
        ["02", "Female", "7", "b"],
        ["03", "male", "012", "c"],
    ]
    added = ["prediction", "chance of a", "chance of b", "chance of c", "leaf", "rule", "note"]
    assert list(result.frame) == ["id", "SEX", "code", *added]
    assert (result.score, result.summary) == (None, "Classified 3 rows.")
    assert result.frame.attrs[UNTYPED]


def test_a_file_with_true_classes_is_opened_once_and_all_its_columns_tell_new_rows(
    tmp_path, monkeypatch
):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": np.arange(200) % 2, "unused": random.normal(size=200).round(6)})
    frame["y"] = np.where(frame["x"], "a", "b")
    grown = project_of(frame[:150], tmp_path)
    assert len(grown.tree.used_columns) == 1
    opened = Mock(wraps=matching.open_grid)
    monkeypatch.setattr(matching, "open_grid", opened)
    result = classified(grown, tmp_path, frame[100:].to_csv(index=False))
    assert (opened.call_count, result.score.rows, len(result.frame)) == (1, 50, 100)


def test_added_columns_never_take_an_original_name(project, tmp_path):
    text = "Code,sex,Prediction,prediction 2,note\n007,male,x,y,z\n012,male,x,y,z\n"
    row = classified(project, tmp_path, text).frame.iloc[0]
    assert row[["Prediction", "prediction 2", "note", "prediction 3"]].tolist() == list("xyza")


def test_a_missing_column_is_named_and_can_be_matched(project, tmp_path):
    text = "Code,gender\n007,female\n007,male\n"
    with pytest.raises(MissingColumns, match="no column called sex") as raised:
        classified(project, tmp_path, text)
    assert (raised.value.missing, raised.value.present) == (("sex",), ("Code", "gender"))
    result = classified(project, tmp_path, text, renames={"sex": "gender"})
    assert result.frame["prediction"].tolist() == ["b", "a"]


def test_notes_name_only_what_steered_the_row(project, tmp_path):
    result = classified(project, tmp_path, "Code,sex\n007,\n007,n/a\n007,x\n012,\n007,male\n")
    assert result.frame["note"].tolist()[:3] == [
        "sex is blank",
        "sex was read as blank",
        "sex has a value that the tree has never seen",
    ]
    assert result.frame["note"][3:].isna().all()
    assert "3 of them were steered" in result.summary


def test_true_classes_give_a_score(project, tmp_path):
    text = "Code,sex,Y\n007,male,a\n012,male,C\n012,male,a\n012,male,new\n012,male,\n"
    result = classified(project, tmp_path, text)
    assert (result.score.rows, result.score.right) == (4, 0.5)
    assert "50% right on the 4 with a true class" in result.summary
    assert "counts as wrong 1 row" in str(result.notices[-1])
    result = classified(project, tmp_path, "Code,sex,y\n007,male,p\n012,male,q\n")
    assert result.score is None
    assert "no score" in str(result.notices[-1])
    assert "flatters" in str(classify_file(project, project.source.inputs[0]).notices[-1])


@pytest.mark.parametrize("settings", [{"blanks": "surrogates"}, {"category_splits": "per-value"}])
def test_each_row_gets_what_its_trace_says(settings, tmp_path):
    table = mixed_table(5, 400, 3)
    table["level"] = table["level"].cat.rename_categories(["p", "q", "r"])  # no scale that is known
    project = project_of(table, tmp_path, prune="none", folds=2, **settings)
    tree, rows = project.tree, awkward_rows(project.tree, 1, 120)
    rows.to_parquet(tmp_path / "new.parquet")
    frame = classify_file(project, tmp_path / "new.parquet").frame
    assert frame["prediction"].tolist() == tree.predict(rows).tolist()
    for at, row in frame.iterrows():
        entries = {name: None if pd.isna(v) else str(v) for name, v in rows.iloc[at].items()}
        trace = Trace.of(tree, entries)
        assert row["leaf"] == leaf_number(tree, trace.leaf)
        assert row["rule"] == condition_text(tree, conditions_at(tree, trace.leaf), style="real")
        assert (
            row.filter(like="chance of").tolist()
            == tree.class_value.probabilities(trace.leaf).tolist()
        )
        steps = map(partial(trace_step, trace), range(len(trace.path) - 1))
        noted = [] if pd.isna(row["note"]) else row["note"].split("; ")
        told = {step.split()[0].lower() for step in steps if ", so " in step}
        assert {note.split()[0] for note in noted} == told
    assert frame["note"].str.contains("no row in this branch").any()


def test_the_rows_of_a_node(project):
    node = project.tree.children(0)[0]
    rows = rows_with_answers(project, project.assessment.rows_at(node))
    assert len(rows) == project.tree.rows[node] == 10
    assert set(rows["Code"]) == {"007"}
    assert rows["row in file"].tolist()[:4] == [2, 3, 6, 7]
    assert np.array_equal(rows["prediction"], rows["y"])


def test_a_ranked_tree_adds_the_number_that_its_box_shows(tmp_path):
    frame = pd.DataFrame({"x": range(60), "y": ["no"] * 40 + ["yes"] * 20})
    result = classified(project_of(frame, tmp_path), tmp_path, "x,z\n1,a\n59,b\n")
    assert result.frame[["leaf", "segment"]].to_numpy().tolist() == [[1, 2], [2, 1]]
