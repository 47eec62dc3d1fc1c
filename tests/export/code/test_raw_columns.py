"""Each kind of raw column is read everywhere as training read it."""

import duckdb
import pandas as pd
import pyreadstat
import pytest

from cartstudio import Settings, read_table
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from tests.export.code.answers import ANSWERS, READING, classes, classified, typed_in, unpruned
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook
from tests.project.projects import project_from


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y/%m/%d",
        "%Y年%m月%d日",
        "%d%b%Y",
        "%Y%m%d",
        "%dth of %B %Y",
        "%b %Y",
        "%m/%Y",
        "%d. %m. %Y",
    ],
)
def test_other_ways_to_write_a_date(engine, pattern, tmp_path):
    days = pd.date_range("1999-01-14", periods=30, freq="37D")
    rows = pd.DataFrame({"date": days.strftime(pattern), "y": list("ab") * 15})
    rows.to_csv(tmp_path / "days.csv", index=False)
    project = unpruned(tmp_path / "days.csv")
    assert project.tree.schema.columns[0].kind == "date"
    assert classes(engine(project, rows)) == rows["y"].tolist()


def test_strays_that_training_read_as_blanks_are_blanks(engine, tmp_path):
    rows = pd.DataFrame(
        {"x": [*map(str, range(30)), "pending"], "y": list("a" * 15 + "b" * 15 + "c")}
    )
    rows.to_csv(tmp_path / "x.csv", index=False)
    assert classes(engine(unpruned(tmp_path / "x.csv"), rows)) == rows["y"].tolist()


def test_the_formula_knows_a_sheets_own_times():
    path = ANSWERS / "time_slots.xlsx"
    project, rows = project_from(path, "y"), pd.read_excel(path, engine="openpyxl")
    assert classes(in_workbook(project, rows)) == classified(project, path)
    assert set(classified(project, path)) == {"busy", "quiet"}


def test_sql_runs_on_a_heading_with_a_stray_space():
    path = ANSWERS / "heading_with_space.csv"
    project = project_from(path, "size")
    expected = classified(project, path)
    assert classes(in_sqlite(project, pd.read_csv(path))) == expected
    assert classes(in_duckdb(project, pd.read_csv(path))) == expected
    assert classes(in_duckdb(project, duckdb.read_csv(str(path)).df())) == expected


TOOLS = ["Email", "App", "Émail shop", "Post, first class"]
RAW_COLUMNS = {
    "limits": ["<0.5", ">9.0", "0.5", "9.0", *(f"{n / 2}" for n in range(2, 16))],
    "blank codes": ["999", *map(str, range(20, 35))],
    "odd-unit": ["9 months", *map(str, range(1, 16))],
    "ticks": [";".join(t for at, t in enumerate(TOOLS) if n >> at & 1) for n in range(16)],
    "clock": [f"{hour}:05 {half}" for hour in (12, 1, 9, 11) for half in ("AM", "p.m.")],
    "lengths": [
        "-0:05",
        "0:00:01.5",
        "26:10",
        "1 day, 3:00:00",
        "1 h 20 min",
        "45 min",
        "1:23.4",
        "-1 days +23:55:00",
    ],
    "races": ["48:00", "59:30", "1:00:10", "1:05:00", "51:15"],
    "polish": [f"{day}.02.2024{ending}" for day, ending in enumerate([" r.", "r."] * 4, 11)],
    "polish months": [f"{day} października 2024 r." for day in range(1, 9)],
    "forms": [f"2024/05/01 {hour}:42:07 PM GMT+1" for hour in range(1, 13)],
    "case": ["BB", "Bb", "bb"],
}


@pytest.mark.parametrize("kind", RAW_COLUMNS)
def test_a_raw_column_is_read_as_training_read_it(engine, kind, tmp_path):
    cells = RAW_COLUMNS[kind]
    rows = pd.DataFrame({"x": cells, "y": [f"c{at}" for at in range(len(cells))]})
    pd.concat([rows] * 8).to_csv(tmp_path / "train.csv", index=False)
    options = ImportOptions(
        columns={"x": ColumnChoice(blank_codes=(999,))} if "codes" in kind else {}
    )
    table = read_table(tmp_path / "train.csv", options=options)
    plain = Settings(prune="none", many_values="plain", folds=2)
    project = grow_project(Recipe(table, "y", plain, dict.fromkeys(table.frame, True)), Progress())
    column = project.tree.schema.columns[0]
    assert column.has_categories == (kind in ("ticks", "case"))
    expected = [
        project.tree.class_value.label(leaf) for leaf in project.assessment.leaf_of_row[: len(rows)]
    ]
    assert len(set(expected)) >= len(cells) - 1
    assert classes(engine(project, rows[["x"]])) == expected
    if engine is not in_sqlite:  # the rest needs no engine, so once is enough
        return
    rows.to_csv(tmp_path / "new.csv", index=False)
    for tree_only in (False, True):
        save_project(tmp_path / "p.cart", project, View(), tree_only=tree_only)
        assert classified(open_project(tmp_path / "p.cart")[0], tmp_path / "new.csv") == expected
    assert project.tree.predict(rows).tolist() == expected
    assert project.tree.predict(read_table(tmp_path / "train.csv").frame).tolist() == expected * 8
    if kind != "ticks":  # the form asks about each option
        assert typed_in(project.tree, rows) == expected


def test_labels_and_codes_are_the_same_values(engine, tmp_path):
    codes = pd.DataFrame({"q1": [0.0, 1, 2, 3] * 3, "q2": [1.0] * 4 + [2.0] * 4 + [3.0] * 4})
    codes["y"] = [f"c{at}" for at in range(12)]
    labels = {"q1": {0: "None"}, "q2": {1: "Red", 2: "Blue", 3: "Green"}}
    titles = ["Children", "Colour", None]
    pyreadstat.write_sav(
        codes, tmp_path / "a.sav", column_labels=titles, variable_value_labels=labels
    )
    project = unpruned(tmp_path / "a.sav")
    expected = codes["y"].tolist()
    assert list(project.source.table.frame) == ["Children", "Colour", "y"]
    assert project_from(tmp_path / "a.sav", "q2").tree.schema.target.name == "Colour"
    assert classified(project, tmp_path / "a.sav") == expected
    for rows in (codes, codes.replace(labels).astype(str)):
        titled = rows.rename(columns={"q1": "Children", "q2": "Colour"})
        assert classes(engine(project, titled if engine is in_workbook else rows)) == expected
        for each in (rows, titled):
            each.to_csv(tmp_path / "new.csv", index=False)
            assert classified(project, tmp_path / "new.csv") == expected
            assert project.tree.predict(each).tolist() == expected


def test_the_formula_reads_a_sheets_own_lengths_of_time():
    project = project_from(READING / "durations.xlsx", "y")
    rows = pd.read_excel(READING / "durations.xlsx", engine="openpyxl", dtype=object)[:40]
    assert project.tree.schema.columns[project.tree.used_columns[0]].kind == "duration"
    assert (
        classes(in_workbook(project, rows)) == classified(project, READING / "durations.xlsx")[:40]
    )
