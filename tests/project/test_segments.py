"""Segments, the cut-off and the call list."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from cartstudio import CartStudioError, read_table, segments
from cartstudio.batch import main
from cartstudio.data import reading
from cartstudio.data.finding import rows_holding
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Condition, Filter
from cartstudio.data.values.headings import added_by_classifying
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.checking import check_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.cut_off import (
    cut_off_label,
    cut_off_text,
)
from cartstudio.wording.drift import DriftReport
from cartstudio.wording.segments import (
    segment_cells,
    segment_headings,
    segment_rule,
)
from tests.project.projects import project_from, project_of
from tests.tables import SAMPLES

CHURN = SAMPLES / "churn.csv"


@pytest.fixture(scope="module")
def churn():
    return project_from(CHURN, "Churn")


@pytest.fixture(scope="module")
def held_out():
    return project_from(CHURN, "Churn", holdout=0.4)


def cut(project, text, *prices):
    return project.with_cut_off(CutOff.parse(text, *prices))


def test_the_table_is_what_pandas_and_scipy_count(churn):
    table = segments(churn.tree)
    rows = classify_file(churn, CHURN).frame
    by_leaf = rows.assign(hit=rows["Churn"] == "Yes").groupby("leaf")
    counted = by_leaf["hit"].agg(["size", "sum", "mean"]).loc[table["leaf"]]
    assert by_leaf["chance of Yes"].first().loc[table["leaf"]].is_monotonic_decreasing
    assert table["rows"].tolist() == counted["size"].tolist()
    assert np.allclose(table["share"], counted["mean"])
    assert np.allclose(table["lift"], counted["mean"] / (rows["Churn"] == "Yes").mean())
    assert np.allclose(table["rows so far"], counted["size"].cumsum() / len(rows))
    assert np.allclose(table["found so far"], counted["sum"].cumsum() / counted["sum"].sum())
    pairs = zip(counted["sum"], counted["size"], strict=True)
    ends = [binomtest(hits, size).proportion_ci(method="wilson") for hits, size in pairs]
    # One end is Wilson's, and the other lies further out, by the luck that chose the segment.
    beyond = (table[["likely from", "likely to"]].to_numpy() - ends) * [-1, 1]
    assert np.allclose(beyond.min(axis=1), 0)
    assert beyond[0, 0] > 0


def test_a_number_ranks_by_mean_and_has_no_cut_off(tmp_path):
    frame = pd.DataFrame({"x": list("abc") * 40, "y": [10, 70, 20] * 40 + np.arange(120) / 1e3})
    project = project_of(frame, tmp_path, outcome="number", leaves=3)
    shown = dict(
        zip(segment_headings(project.segments), segment_cells(project.segments, 0), strict=True)
    )
    assert (shown["Who"], shown["Share of total"], shown["Lift"]) == ("x is b", "70%", "2.1×")
    classified = classify_file(project, tmp_path / "source.csv")
    assert "".join(CallList.of(project, classified, top="41").frame["x"]) == "b" * 40 + "c"
    with pytest.raises(CartStudioError, match="y is a number"):
        cut(project, "10%")
    below_zero = project_of(frame.assign(y=frame["y"] - 30), tmp_path, outcome="number")
    assert not {"Lift", "Share of total"} & set(segment_headings(below_zero.segments))


@pytest.mark.parametrize("text", ["15%", "300 rows", "find at least 90%", "profit"])
def test_figures_on_held_out_rows_are_scikit_learns(held_out, text):
    project = cut(held_out, text, 100, 30)
    rows = classify_file(project, CHURN).frame.iloc[project.grown.model.held_out]
    truth = rows["Churn"] == "Yes"
    catch = project.assessment.flagging.catch
    expected = confusion_matrix(truth, rows["flagged"] == 1).ravel().tolist()
    assert [catch.passed, catch.false_alarms, catch.missed, catch.hits] == expected
    profits = (truth * 100 - 30).groupby(rows["segment"]).sum().cumsum() / len(rows) * 1000
    assert project.assessment.flagging.profit == pytest.approx(
        profits[project.assessment.flagging.count]
    )
    if text == "profit":
        assert project.assessment.flagging.profit == pytest.approx(profits.max())
    if text.startswith("find"):
        fewer = rows["segment"] < project.assessment.flagging.count
        in_training = project.segments.found_so_far[project.assessment.flagging.count - 2]
        assert catch.recall >= 0.9 > min(fewer[truth].mean(), in_training)


def test_noise_is_not_flattered(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((600, 3)), columns=list("abc"))
    frame["y"] = np.where(random.random(600) < 0.3, "yes", "no")
    flagging = cut(project_of(frame, tmp_path, prune="none"), "30%").assessment.flagging
    assert flagging.segments.found_so_far[flagging.count - 1] > 0.9
    assert flagging.catch.recall == pytest.approx(0.3, abs=0.1)


def test_a_cut_inside_a_segment_is_said(churn):
    first, second = churn.segments.rows[:2]
    inside = cut(churn, str(first + second // 4))
    assert inside.assessment.flagging.count == 1
    assert "would split segment 2, whose rows tie" in cut_off_text(inside)
    assert "split" not in cut_off_text(cut(churn, str(first)))


@pytest.mark.parametrize(
    "asked",
    [
        ("0%",),
        ("101%",),
        ("0",),
        ("0.15",),
        ("-5",),
        ("find 9",),
        ("",),
        ("9" * 400,),
        ("profit",),
        ("5%", 10),
        ("profit", 0, 1),
        ("profit", float("nan"), 1),
    ],
)
def test_a_bad_cut_off_gets_one_sentence(asked):
    with pytest.raises(CartStudioError, match=r"^[^\n]+\.$"):
        CutOff.parse(*asked)


@pytest.mark.parametrize("text", ["12.5% of rows", "1,500 rows", "find at least 90%"])
def test_a_cut_off_reads_as_it_is_shown(text):
    assert cut_off_label(CutOff.parse(text)) == text


@pytest.mark.parametrize("tree_only", [False, True])
def test_the_cut_off_and_names_are_saved(churn, tmp_path, tree_only):
    project = cut(churn, "find 80%").with_segment_name(churn.segments.key(0), "=New")
    save_project(tmp_path / "a.cart", project, View(), tree_only=tree_only)
    opened, _ = open_project(tmp_path / "a.cart")
    frame = classify_file(opened, CHURN).frame
    assert frame.equals(classify_file(project, CHURN).frame)
    assert set(frame["segment name"][frame["segment"] == 1]) == {"=New"}
    assert opened.assessment.flagging.catch == (
        None if tree_only else project.assessment.flagging.catch
    )
    assert added_by_classifying(frame) == set(frame) - set(pd.read_csv(CHURN))


def test_a_name_follows_its_rule_to_another_size(churn):
    named = churn
    for at in range(len(churn.segments)):
        named = named.with_segment_name(churn.segments.key(at), segment_rule(churn.segments, at))
    smaller = Project.of(churn.grown, churn.size_index - 1).marked_like(named).segments
    assert 0 < len(smaller.names) < len(smaller)
    assert all(name == segment_rule(smaller, at) for at, name in smaller.names.items())


def test_a_check_knows_segments_by_their_ranks_and_names(churn, tmp_path):
    named = churn.with_segment_name(churn.segments.key(1), "Call first")
    frame = pd.read_csv(CHURN)
    is_second = classify_file(churn, CHURN).frame["leaf"] == segments(churn.tree)["leaf"][1]
    frame.loc[is_second, "Churn"] = "No"
    frame.to_csv(tmp_path / "newer.csv", index=False)
    save_project(tmp_path / "a.cart", named, View(), tree_only=True)
    checked = check_file(open_project(tmp_path / "a.cart")[0], tmp_path / "newer.csv")
    drift = DriftReport.of(checked.drift)
    assert "segment 2 (Call first) promised" in drift.verdict
    assert list(map(drift.name, drift.leaves[1:3])) == ["segment 1", "segment 3"]


def test_a_call_list_from_the_command_line(tmp_path, capsys):
    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    saved = tmp_path / "a.cart"
    calls = tmp_path / "calls.xlsx"
    said = run("grow", CHURN, "--target", "Churn", "--cut-off", "15%", "-o", saved)[1]
    assert "Cut-off, 15% of rows: Flags segments 1 to" in said
    assert "[segment 1, flagged]" in said
    run("grow", CHURN, "--target", "Churn", "--cut-off", "1", "-o", tmp_path / "a.json")
    listed = json.loads((tmp_path / "a.json").read_bytes())["segments"]
    assert [each["rank"] for each in listed] == list(range(1, len(listed) + 1))
    assert [each["rank"] for each in listed if each["flagged"]] == [1]
    assert "tie, so the first" in run("classify", saved, CHURN, "--top", "7", "-o", calls)[1]
    assert len(read_table(calls).frame) == 7
    run("classify", saved, CHURN, "--top", "flagged", "--cut-off", "30%", "-o", calls)
    rows = pd.read_excel(calls, engine="openpyxl")
    assert rows["chance of Yes"].is_monotonic_decreasing
    assert set(rows["flagged"]) == {1}
    assert len(rows) == cut(open_project(saved)[0], "30%").assessment.flagging.rows
    summary = list(openpyxl.load_workbook(calls)["Summary"].values)
    assert sum(line[3] for line in summary if isinstance(line[0], int)) == len(rows)
    for bad in (["--top", "find 9%"], ["--cut-off", "lots"], ["--value", "5"]):
        status, _, error = run("classify", saved, CHURN, *bad, "-o", calls)
        assert (status, error.count("\n")) == (1, 1)


def test_rows_are_found_by_any_value_with_whole_cells_first():
    frame = pd.DataFrame(
        {"id": pd.Categorical(["A-17", None, "a.(", "17"]), "n": [1, 17, 170, None]}
    )
    assert rows_holding(frame, " 17").tolist() == [1, 3, 0]
    assert rows_holding(frame, "A.(").tolist() == [2]
    assert rows_holding(frame, "nan").tolist() == []


def by_colour(**rows_and_hits):
    lines = [
        (colour, "yes" if at < hits else "no")
        for colour, (rows, hits) in rows_and_hits.items()
        for at in range(rows)
    ]
    return pd.DataFrame(lines, columns=["colour", "y"])


def test_a_name_stays_when_another_of_its_categories_becomes_the_commonest(tmp_path):
    first = project_of(by_colour(red=(30, 27), blue=(20, 18), grey=(90, 9)), tmp_path, leaves=2)
    later = project_of(by_colour(red=(20, 18), blue=(30, 27), grey=(90, 9)), tmp_path, leaves=2)
    assert segment_rule(first.segments, 0) != segment_rule(later.segments, 0)
    named = first.with_segment_name(first.segments.key(0), "Keen")
    assert later.marked_like(named).segments.names == {0: "Keen"}


def test_what_a_cut_off_finds_in_a_test_file_is_told_with_what_it_flags_there(tmp_path):
    by_colour(red=(20, 18), grey=(80, 8)).to_csv(tmp_path / "train.csv", index=False)
    by_colour(red=(50, 45), grey=(50, 5)).to_csv(tmp_path / "test.csv", index=False)
    project = project_from(tmp_path / "train.csv", "y", tmp_path / "test.csv", leaves=2)
    said = cut_off_text(cut(project, "28%"))
    assert "20 rows (20%). On the test file, that flags 50% of rows, finds 90% (" in said
    assert "segment 2, whose rows tie, and find about 91%" in said


def test_rows_outside_the_filter_do_not_head_a_call_list(tmp_path):
    frame = by_colour(red=(40, 36), grey=(160, 16)).assign(shop=["south", "north"] * 100)
    frame.to_csv(path := tmp_path / "shops.csv", index=False)
    north = Filter((Condition("shop", "in", ("north",)),))
    table = prepare(reading.read_table(path), (north,), Progress())
    project = cut(grow_project(Recipe(table, "y"), Progress()), "20%")
    classified = classify_file(project, path)
    for top, rows in (("flagged", 20), ("10%", 10), ("150", 100)):
        listed = CallList.of(project, classified, top=top)
        assert listed.frame["shop"].tolist() == ["north"] * rows
        assert "outside the tree's filter are left out" in listed.account
    listed = CallList.of(project, classified, sorts=True)
    assert listed.frame["shop"].tolist() == ["north"] * 100 + ["south"] * 100
    assert listed.account.endswith("come last.")
