"""The plain SQL for databases that cannot be run, which is transpiled and run on DuckDB."""

import datetime
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

from cartstudio import Settings, read_table
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Filter, NewColumn, Recode
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.export.code.sql import sql_text
from cartstudio.export.options import ExportOptions
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.wording.row_notes import outside_note
from tests.export.code.answers import classes, classified, unpruned, with_cut_off
from tests.export.code.engines import transpiled
from tests.export.code.test_prepared_columns import CONDITIONS, PREPARATIONS, raw_table
from tests.project.projects import ODD_NAME, ODD_VALUES, bare_project, odd_project, random_project
from tests.tables import awkward_rows

TYPED = ("sqlserver", "snowflake", "bigquery")
MOST_NAMES = 65_535  # in a query on SQL Server, with each alias written out


@pytest.fixture(params=TYPED)
def run(request):
    return partial(transpiled, request.param)


def saved(frame, folder, **options):
    frame.to_csv(folder / "rows.csv", index=False, **options)
    return folder / "rows.csv"


def grown(table, used):
    settings = Settings(prune="none", many_values="plain", folds=2, groups=None)
    ticks = {name: name == used for name in table.frame}
    return grow_project(Recipe(table, "y", settings, ticks), Progress())


def names_written_out(project):
    """How many names and constants SQL Server counts."""
    query = sqlglot.parse_one(sql_text(project, ExportOptions(dialect="sqlserver")), "tsql")
    sizes = {}

    def size(node):
        return sum(
            sizes.get(each.name, 1) for each in node.find_all(exp.Column, exp.Literal, exp.National)
        )

    for join in query.args["joins"]:
        sizes |= {each.alias: size(each) for each in join.find(exp.Select).selects}
    return sum(map(size, query.selects))


def test_a_date_is_compared_as_a_date(run, tmp_path):
    days = pd.date_range("2023-01-13", periods=40, freq="9D")
    rows = pd.DataFrame({"joined": days, "y": sorted("ab" * 20)})
    project = unpruned(saved(rows, tmp_path, date_format="%d/%m/%Y"))
    assert classes(run(project, rows, {"joined": "DATE"})) == rows["y"].tolist()
    late = rows.assign(joined=days + pd.Timedelta(hours=23))
    assert classes(run(project, late)) == rows["y"].tolist()
    assert "-- * joined: DATE\n" in sql_text(project, ExportOptions(dialect="sqlserver"))
    assert names_written_out(project) < 20


def test_a_decimal_is_not_read_in_the_files_style(run, tmp_path):
    rows = pd.DataFrame({"Gewicht": [6.15, 123.456, 300.5, 1200.25] * 5, "y": list("aabb") * 5})
    project = unpruned(saved(rows, tmp_path, sep=";", decimal=","))
    assert classes(run(project, rows, {"Gewicht": "DECIMAL(38, 9)"})) == rows["y"].tolist()
    query = sqlglot.parse_one(sql_text(project, ExportOptions(dialect="bigquery")), "bigquery")
    casts = {
        column.parent.to.sql("bigquery")
        for column in query.find_all(exp.Column)
        if column.name == "Gewicht"
    }
    assert casts == {"FLOAT64"}  # never text, which JSON would put in quotes


@pytest.mark.parametrize("seed", range(6))
def test_random_trees_answer_as_predict_does(seed):
    project = random_project(seed)
    rows = awkward_rows(project.tree, seed, 200)
    dialect = TYPED[seed % len(TYPED)]
    if dialect == "sqlserver":  # whose FLOAT holds no infinity
        rows = rows.replace([np.inf, -np.inf], np.nan)
    found = transpiled(dialect, project, rows)
    assert classes(found) == project.tree.predict(rows).tolist()


def test_odd_names_case_and_unseen_values(run):
    project = odd_project()
    rows = pd.DataFrame({ODD_NAME: [*ODD_VALUES, " AB ", "ŁÓDŹ", "7.00", "n/a", None, "new"]})
    found = run(project, rows)
    assert classes(found) == project.tree.predict(rows).tolist()
    assert [at for at, (_, note) in enumerate(found) if note] == [len(rows) - 1]
    alike = pd.DataFrame({"x": ["ab", "AB", "07", "007", "Na", "NA"], "y": list("pqrstu")})
    assert classes(run(bare_project(alike), alike)) == alike["y"].tolist()


def test_codes_and_booleans_in_a_databases_own_types(run):
    frame = pd.DataFrame({"code": ["007", "1.5"] * 4, "flag": [0, 0, 1, 1] * 2})
    frame = frame.assign(member=["yes"] * 4 + ["no"] * 4, y=list("abcdefgh"))
    types = {"code": "DECIMAL(12, 2)", "flag": "BOOLEAN", "member": "BOOLEAN"}
    assert run(bare_project(frame), frame, types) == [(each, None) for each in "abcdefgh"]


@pytest.mark.parametrize(
    ("cells", "typed"),
    [
        (
            ["9:05", "9:06", "17:30"],
            [datetime.time(9, 5), datetime.time(9, 6), datetime.time(17, 30)],
        ),
        (["20:10:00", "30:00:00", "50:00:00"], [72_600, 108_000, 180_000]),
        (
            ["2024-05-01 09:00:01", "2024-05-01 09:00:02", "2024-05-02 00:00:00"],
            pd.to_datetime(["2024-05-01 09:00:01", "2024-05-01 09:00:02", "2024-05-02 00:00:00"]),
        ),
        (["5%", "7.5%", "12%"], [0.05, 0.075, 0.12]),
        (
            ["App;Post", "Post;Shop", "App;Shop", "Shop"],
            ["Post; app", "Post;Shop", "App;Shop", "Shop"],
        ),
    ],
)
def test_each_kind_of_column(run, cells, typed, tmp_path):
    answers = list("abcd")[: len(cells)]
    project = unpruned(saved(pd.DataFrame({"x": cells * 10, "y": answers * 10}), tmp_path))
    assert classes(run(project, pd.DataFrame({"x": typed}))) == answers


def test_a_percentage_without_its_sign_gets_no_class(run, tmp_path):
    project = unpruned(saved(pd.DataFrame({"x": ["5%", "9%"] * 9, "y": list("ab") * 9}), tmp_path))
    assert run(project, pd.DataFrame({"x": [19.0]})) == [(None, "x could not be read")]


def test_a_blank_code_is_a_blank(run, tmp_path):
    rows = pd.DataFrame({"x": [1, 5, 999] * 9, "y": list("abc") * 9})
    options = ImportOptions(columns={"x": ColumnChoice(blank_codes=(999,))})
    project = grown(read_table(saved(rows, tmp_path), options=options), "x")
    assert classes(run(project, pd.DataFrame({"x": [1, 5, 999, 998, None]}))) == list("abcbc")


@pytest.mark.parametrize("at", range(len(PREPARATIONS)))
def test_prepared_columns_and_filters(at, tmp_path):
    steps = [Filter((CONDITIONS[at % len(CONDITIONS)],)), *PREPARATIONS[at]]
    project = grown(prepare(read_table(saved(raw_table(at, 120), tmp_path)), steps), "x")
    project = with_cut_off(project, 0.4)
    rows = raw_table(at + 1, 40).drop(columns="y")
    rows.loc[:1, "land"] = ["Narnia", "Iberia"]
    expected = classify_file(project, saved(rows, tmp_path)).frame
    for name in "ab":
        rows[name] = pd.to_numeric(rows[name].str.replace(",", ""))
    rows["from"] = pd.to_datetime(rows["from"])
    rows["to"] = pd.to_datetime(rows["to"], dayfirst=True)
    dialect = TYPED[at % len(TYPED)]
    predictions, notes, flags = zip(*transpiled(dialect, project, rows), strict=True)
    assert list(predictions) == expected["prediction"].tolist()
    assert list(flags) == expected["flagged"].tolist()
    assert [outside_note() in str(n) for n in notes] == [
        outside_note() in str(n) for n in expected["note"]
    ]
    assert names_written_out(project) < MOST_NAMES / 10


@pytest.mark.parametrize(
    ("used", "steps"),
    [
        ("town", []),
        ("town", [Recode(("town",), {"town 1": "town 2"}), Recode(("town",), {"town 3": None})]),
        ("x", [NewColumn("x", "day", ("joined",))]),
    ],
)
def test_large_trees_stay_within_sql_servers_limit(used, steps, tmp_path):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"town": [f"town {at % 200}" for at in range(1000)]})
    rows["joined"] = pd.date_range("2020-01-01", periods=1000)
    path = saved(rows.assign(y=random.choice(list("ab"), 1000)), tmp_path)
    project = grown(prepare(read_table(path), steps), used)
    assert project.tree.leaf_count > 4
    assert names_written_out(project) < MOST_NAMES / 10
    assert classes(transpiled("sqlserver", project, rows)) == classified(project, path)
