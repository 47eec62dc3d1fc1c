"""Which filters bear on new rows, and that every output agrees."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, read_table
from cartstudio.batch import main
from cartstudio.data.matching import read_like
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.preparing.replaying import prepared_like
from cartstudio.data.steps import Condition, Filter, NewColumn, Rename
from cartstudio.export.code.sql import sql_text
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.checking import check_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.file.tree_only import without_rows
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook, raw_rows
from tests.tree.drift.test_drift import customers

EAST = Condition("region", "in", ("East",))
KNOWN = Condition("y", "filled")
IN_2023 = Condition("Year", "=", number=2023)
BEFORE_2024 = Condition("ordered", "<", number=19_723, scale="date")


def keep(*conditions):
    return Filter(conditions)


def sales(seed, rows, years):
    random = np.random.default_rng([seed, 1])
    year = random.choice(years, rows)
    return customers(seed, rows, high=0.7).assign(
        region=random.choice(["East", "West"], rows),
        Year=year,
        season=[f"{each}/{each - 1999} season" for each in year],
        ordered=[f"{each}-03-15" for each in year],
        born=random.choice(["1950-03-15", "2030-03-15"], rows),
        batch=year - 2020,
    )


def grown_with(folder, steps, target="y", frame=None):
    (sales(0, 1600, [2022, 2023]) if frame is None else frame).to_csv(folder / "a.csv", index=False)
    table = prepare(read_table(folder / "a.csv"), steps)
    assert not table.skipped
    ticks = {name: name == "x" for name in table.frame if name != target}
    recipe = Recipe(table, target, Settings(leaves=2, folds=2), ticks, looking_for="yes")
    return grow_project(recipe, Progress()).with_cut_off(CutOff("share", 0.4))


@pytest.mark.parametrize(
    ("steps", "target", "inside"),
    [
        ([keep(KNOWN)], "y", "x == x"),
        ([keep(KNOWN, EAST), Rename("y", "left")], "left", "region == 'East'"),
        ([keep(IN_2023), keep(EAST)], "y", "region == 'East' and Year > 2022"),
        ([keep(BEFORE_2024)], "y", "x == x"),
        ([keep(Condition("season", "in", ("2023/24 season",)))], "y", "x == x"),
        (
            [NewColumn("when", "year", ("ordered",)), keep(Condition("when", "<=", number=2023))],
            "y",
            "x == x",
        ),
        ([keep(Condition("born", "<", number=0, scale="date"))], "y", "born < '1970'"),
    ],
)
def test_flagged_is_the_same_in_every_output(tmp_path, steps, target, inside):
    project = grown_with(tmp_path, steps, target)
    new = sales(1, 30, [2022, 2024, 2024]).drop(columns="y")
    new.to_csv(path := tmp_path / "new.csv", index=False)
    expected = new.eval(f"x > 0.6 and ({inside})").astype(int).tolist()
    assert 0 < sum(expected) < len(new)
    for each in (project, without_rows(project)):
        classified = classify_file(each, path)
        assert classified.frame["flagged"].tolist() == expected
        listed = CallList.of(each, classified, top="flagged")
        assert sorted(listed.rows) == np.flatnonzero(expected).tolist()
    for engine in (in_sqlite, in_duckdb, in_workbook):
        assert [row[-1] for row in engine(project, raw_rows(path))] == expected


@pytest.mark.parametrize(
    ("condition", "said"),
    [(IN_2023, "later rows are taken too"), (Condition("batch", "=", number=3), "set aside")],
)
def test_next_year_is_listed_and_checked_and_that_is_said(tmp_path, capsys, condition, said):
    save_project(cart := tmp_path / "a.cart", grown_with(tmp_path, [keep(condition, EAST)]), View())
    new = sales(1, 1200, [2024])
    new.to_csv(path := tmp_path / "new.csv", index=False)
    out = tmp_path / "out.csv"
    assert main(["classify", str(cart), str(path), "--top", "flagged", "-o", str(out)]) == 0
    assert said in capsys.readouterr().out
    assert set(pd.read_csv(out).region) == {"East"}
    assert main(["check", str(cart), str(path)]) == 0
    assert said in capsys.readouterr().out


def test_next_year_can_be_the_test_file(tmp_path):
    table = grown_with(tmp_path, [keep(IN_2023)]).source.table
    sales(1, 50, [2024]).to_csv(tmp_path / "new.csv", index=False)
    test, _ = read_like(tmp_path / "new.csv", table.raw.readings)
    assert len(prepared_like(test, table).frame) == 50


def test_an_outcome_that_training_left_out_is_listed_but_not_scored(tmp_path):
    old, new = sales(0, 1600, [2023]), sales(1, 1200, [2024])
    for frame in (old, new):
        frame.loc[:499, "y"] = "pending"
    project = grown_with(tmp_path, [keep(Condition("y", "not in", ("pending",)))], frame=old)
    new.to_csv(path := tmp_path / "new.csv", index=False)
    classified = classify_file(project, path)
    assert classified.frame["flagged"][:500].any()
    assert classified.score.rows == 700
    assert check_file(project, path).drift.status == "holds"


@pytest.mark.parametrize(
    ("steps", "is_said"),
    [
        ([keep(Condition("who", "not in", ("Person 3", "Person 4")))], True),
        ([keep(EAST, Condition("who", "not in", ("Person 3",))), Rename("who", "name")], True),
        ([keep(EAST), Rename("region", "area"), keep(KNOWN)], False),
        ([], False),
    ],
)
def test_it_is_said_that_a_filter_on_names_leaves_nobody_off_a_list(tmp_path, steps, is_said):
    frame = sales(0, 200, [2023]).assign(who=[f"Person {at}" for at in range(200)], region="East")
    project = grown_with(tmp_path, steps, frame=frame)
    frame.drop(columns="y").to_csv(path := tmp_path / "new.csv", index=False)
    save_project(cart := tmp_path / "a.cart", project, View(), tree_only=True)
    for each in (project, open_project(cart)[0]):
        classified = classify_file(each, path)
        listed = CallList.of(each, classified, top="200")
        assert "Person 3" in listed.frame["who"].tolist()
        for text in (classified.summary, str(listed.summary), sql_text(each)):
            assert ("anyone whom they left out of training is included" in text) == is_said
            assert "Person" not in text


def test_an_empty_call_list_is_an_error(tmp_path, capsys):
    save_project(cart := tmp_path / "a.cart", grown_with(tmp_path, []), View())
    sales(1, 50, [2024]).assign(x=0.1).to_csv(path := tmp_path / "new.csv", index=False)
    out = tmp_path / "out.csv"
    assert main(["classify", str(cart), str(path), "--top", "flagged", "-o", str(out)]) == 1
    assert "would be empty" in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize(
    ("name", "file"), [("known", "known_new"), ("y2023", "y2024"), ("east", "east_new")]
)
def test_projects_that_2_0_0_saved_with_filters(shared, name, file):
    project, _ = open_project(shared / f"faults-2.0/work/{name}.cart")
    classified = classify_file(project, path := shared / f"faults-2.0/work/{file}.csv")
    flags = classified.frame["flagged"].tolist()
    assert len(CallList.of(project, classified, top="flagged").rows) == sum(flags) > 0
    assert name != "east" or sum(flags) == 38
    rows = raw_rows(path).drop(columns="Churn", errors="ignore")
    assert [row[-1] for row in in_sqlite(project, rows)] == flags
