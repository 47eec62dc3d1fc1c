"""Counting money when a column gives each row's own value."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio.batch import main
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Rename
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.checks import plain_checks
from tests.project.projects import project_from

MONEY = CutOff("profit", cost=20, value_column="worth", success=0.25)


def accounts(seed, rows=900):
    random = np.random.default_rng(seed)
    plan = random.choice(["a", "b", "c"], rows)
    leaves = random.random(rows) < pd.Series(plan).map({"a": 0.6, "b": 0.25, "c": 0.04})
    worth = random.lognormal(5.5, 1, rows).round(2)
    names = [f"N{seed}-{at}" for at in range(rows)]
    return pd.DataFrame(
        {"id": names, "plan": plan, "worth": worth, "y": np.where(leaves, "yes", "no")}
    )


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return written(accounts(0), tmp_path_factory.mktemp("money") / "accounts.csv")


@pytest.fixture(scope="module")
def project(path):
    return project_from(path, "y").with_cut_off(MONEY)


def test_the_curve_is_what_the_list_earns_on_a_test_file(path, tmp_path):
    test = written(accounts(1).sort_values("y"), tmp_path / "test.csv")
    project = project_from(path, "y", test).with_cut_off(MONEY)
    calls = CallList.of(project, classify_file(project, test), top="profitable").frame
    earned = ((calls.y == "yes") * calls.worth.astype(float) * 0.25 - 20).sum()
    curve = project.assessment.profit_curve
    assert curve.stop_share == pytest.approx(len(calls) / 900)
    assert curve.stop_profit == pytest.approx(earned / 900 * 1000)
    assert curve.stop_profit < curve.profits.max()


def test_a_tree_that_learnt_noise_shows_no_profit_from_it(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((600, 3)), columns=["p", "q", "worth"])
    frame = frame.assign(worth=frame.worth + 100, y=random.choice(["yes", "no"], 600, p=[0.3, 0.7]))
    project = project_from(written(frame, tmp_path / "noise.csv"), "y", prune="none")
    curve = project.with_cut_off(replace(MONEY, success=1, cost=50)).assessment.profit_curve
    assert curve.stop_share > 0.1 and curve.stop_profit < 0
    project = project.with_cut_off(replace(MONEY, success=1, cost=50).placed("share", 0.3))
    calls = CallList.of(project, classify_file(project, tmp_path / "noise.csv"), top="profitable")
    assert "should earn" not in calls.account


@pytest.mark.parametrize("cut_off", [MONEY, CutOff("profit", value=400, cost=20, success=0.25)])
def test_a_call_list_says_what_it_should_earn(project, tmp_path, cut_off):
    project = project.with_cut_off(cut_off)
    classified = classify_file(project, written(accounts(1), tmp_path / "new.csv"))
    calls = CallList.of(project, classified, top="200")
    worth = cut_off.value or calls.frame.worth.astype(float)
    total = (calls.frame["chance of yes"] * worth * 0.25 - 20).sum()
    assert f"should earn {total:,.0f} after costs" in calls.account
    assert ("The cut-off flags" in classified.summary) == (cut_off is not MONEY)


@pytest.mark.parametrize("tree_only", [False, True])
def test_it_survives_renaming_and_saving_and_ranks_a_new_file(project, tmp_path, tree_only):
    recipe = project.grown.recipe
    table = prepare(recipe.table.raw, (Rename("worth", "Yearly fee"),), Progress())
    renamed = grow_project(replace(recipe, table=table), Progress()).marked_like(project)
    save_project(tmp_path / "a.cart", renamed, View(), tree_only=tree_only)
    opened = open_project(tmp_path / "a.cart")[0]
    assert opened.cut_off.value_column == "Yearly fee"
    newer = accounts(2).drop(columns="y")
    newer.loc[:2, "worth"] = None
    classified = classify_file(opened, written(newer, tmp_path / "new.csv"))
    listed = CallList.of(opened, classified, top="100%")
    calls = listed.frame
    expected = calls["chance of yes"] * pd.to_numeric(calls.worth) * 0.25 - 20
    np.testing.assert_allclose(calls["expected gain"], expected, atol=0.0051)
    assert expected[:-3].is_monotonic_decreasing and expected[-3:].isna().all()
    assert "3 rows of the file have no number under “Yearly fee”" in listed.account
    assert calls.groupby("plan").flagged.agg(set).to_dict() == {"a": {1}, "b": {1}, "c": {0}}
    assert len(CallList.of(opened, classified, top="profitable").rows) == (expected > 0).sum()


@pytest.mark.parametrize("worth", [None, "", "lots"])
def test_a_file_without_values_is_scored_but_gives_no_call_list(project, tmp_path, worth):
    newer = accounts(3, 60).assign(worth=worth)
    path = written(newer.drop(columns="worth") if worth is None else newer, tmp_path / "new.csv")
    classified = classify_file(project, path)
    assert any("no numbers under “worth”" in str(each) for each in classified.notices)
    with pytest.raises(CartStudioError, match=r"new\.csv has no numbers under “worth”"):
        CallList.of(project, classified, top="10")


def test_a_value_that_is_known_only_afterwards_is_refused(tmp_path):
    frame = accounts(0)
    frame["worth"] = frame.worth.where(frame.y == "yes")
    with pytest.raises(CartStudioError, match="gives away y"):
        project_from(written(frame, tmp_path / "a.csv"), "y").with_cut_off(MONEY)


def test_from_the_command_line(path, tmp_path, capsys):
    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    saved, calls = tmp_path / "a.cart", tmp_path / "calls.csv"
    grow = "grow", path, "--target", "y"
    said = run(*grow, "--value-column", "Worth", "--cost", 20, "--success", "25%", "-o", saved)[1]
    assert "chance × “worth” × a success rate of 25%, less 20" in said and "stop after" in said
    assert "The call list goes row by row, not by whole segments" in said
    assert open_project(saved)[0].cut_off == MONEY
    other = written(accounts(1).rename(columns={"worth": "fee"}), tmp_path / "other.csv")
    run("classify", saved, other, "--match", "worth=fee", "--top", "profitable", "-o", calls)
    assert pd.read_csv(calls)["expected gain"].min() >= 0
    assert "no column called worth" in run("grow", other, "--like", saved)[2]
    for flags, cause in {
        "--value-column plan --cost 1": "holds no amounts",
        "--value-column worth": "a contact's cost",
        "--value-column worth --value 5 --cost 1": "not both",
        "--value 5 --cost 1 --success 20": "at most 100%",
    }.items():
        status, _, error = run(*grow, *flags.split())
        assert status == 1 and cause in error


def test_the_slides_give_the_amounts_behind_their_profit(project):
    assert "“worth” × a success rate of 25%, less 20" in plain_checks(project)["The money"]
    flat = project.with_cut_off(CutOff("profit", value=200, cost=20, success=0.5))
    assert (
        "200, at a success rate of 50%, and a contact costs 20" in plain_checks(flat)["The money"]
    )
    assert "The money" not in plain_checks(project.with_cut_off(CutOff("share", 0.2)))


def test_a_rate_of_success_scales_one_value_for_all(project):
    halved = project.with_cut_off(CutOff("profit", value=200, cost=20, success=0.5))
    plain = project.with_cut_off(CutOff("profit", value=100, cost=20))
    assert halved.assessment.flagging.profit == plain.assessment.flagging.profit > 0
