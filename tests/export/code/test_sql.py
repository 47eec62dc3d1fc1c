import re
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

from cartstudio.errors import CartStudioError
from cartstudio.export.code.dialects import SPOKEN
from cartstudio.export.code.sql import sql_text
from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.export.rows.classifying import classify_file
from cartstudio.tree.core.settings import CHOICES
from tests.export.code.answers import with_cut_off
from tests.export.code.engines import in_sqlite
from tests.project.projects import (
    ODD_CLASSES,
    ODD_NAME,
    ODD_VALUES,
    bare_project,
    chain_project,
    odd_project,
    project_of,
    random_project,
    with_empty_leaf,
)
from tests.tables import awkward_rows, mixed_table

engines = pytest.mark.parametrize("engine", ["sqlite", "duckdb"])


def answers(project, rows, engine, table="data"):
    query = sql_text(project, ExportOptions(dialect=engine, table=table))
    rows = rows.assign(place=range(len(rows)))
    if engine == "sqlite":
        with closing(sqlite3.connect(":memory:")) as database:
            rows.to_sql(table, database, index=False)
            result = pd.read_sql(query, database)
    else:
        with duckdb.connect() as database:
            database.register(table, rows)
            result = database.execute(query).df()
    assert list(result.columns[:-1]) == [*rows.columns, "note"]
    assert result.columns[-1].startswith("prediction")
    return result.sort_values("place").iloc[:, -1].tolist()


@engines
@pytest.mark.parametrize("seed", range(12))
def test_sql_answers_as_predict_does(engine, seed):
    project = random_project(seed)
    rows = awkward_rows(project.tree, seed, 300)
    assert answers(project, rows, engine) == project.tree.predict(rows).tolist()


@engines
def test_every_method_and_leaves_with_no_rows(engine, tmp_path):
    frame = mixed_table(2, 150, 3)
    projects = [bare_project(frame, method=each, max_depth=3) for each in CHOICES["method"]]
    for project in (*projects, with_empty_leaf(project_of(mixed_table(2, blanks=0), tmp_path))):
        rows = awkward_rows(project.tree, 0)
        assert answers(project, rows, engine) == project.tree.predict(rows).tolist()


@engines
def test_a_table_loaded_as_text_gives_the_same_answers(engine):
    project = random_project(1)
    rows = awkward_rows(project.tree, 0, 300)
    text = rows.astype(object).map(str).mask(rows.isna())
    for start, blank in enumerate(["", "n/a", "NaN", " "]):
        text.iloc[start::4] = text.iloc[start::4].fillna(blank)
    assert answers(project, text, engine) == project.tree.predict(rows).tolist()


@engines
def test_infinity_and_nan_are_blanks(engine):
    project = bare_project(pd.DataFrame({"x": [1, 2, 3, None], "y": list("aabc")}))
    rows = pd.DataFrame({"x": [np.inf, -np.inf, np.nan, 9.0]})
    assert answers(project, rows, engine) == list("cccb") == project.tree.predict(rows).tolist()


@engines
@pytest.mark.parametrize("splits", ["two-way", "per-value"])
def test_odd_names_and_other_spellings(engine, splits):
    project = odd_project(category_splits=splits)
    others = ["AB ", "ŁÓDŹ", "łódź", " Two \u00a0 words\t", "twowords", "7", "a", "", None]
    rows = pd.DataFrame({ODD_NAME: ODD_VALUES + others})
    found = answers(project, rows, engine, table="order")
    assert found == project.tree.predict(rows).tolist()
    assert set(found) == set(ODD_CLASSES)


@engines
def test_values_that_differ_only_in_case_stay_apart(engine):
    project = bare_project(pd.DataFrame({"x": ["ab", "AB", "ab ", "c", "c"], "y": list("pqrss")}))
    rows = pd.DataFrame({"x": ["ab", "AB", "ab ", "Ab", "C"]})
    assert answers(project, rows, engine) == project.tree.predict(rows).tolist()


@engines
def test_the_training_files_spellings_and_blank_markers(engine, tmp_path):
    values = ["Inc", "Inc", "inc.", "Null", "NULL", "NULL", "Ltd"]
    project = project_of(pd.DataFrame({"x": values, "y": list("aaabccd")}), tmp_path, prune="none")
    expected = classify_file(project, tmp_path / "source.csv").frame["prediction"].tolist()
    assert answers(project, pd.DataFrame({"x": values}), engine) == expected == list("aaabccd")


@engines
def test_true_and_false_and_classes_that_are_numbers(engine):
    frame = pd.DataFrame({"x": [True, False], "prediction": [0, 0], "y": [3, 4]})
    assert answers(bare_project(frame), frame, engine) == [3, 4]


@engines
def test_a_tree_of_one_leaf(engine):
    frame = pd.DataFrame({"x": [1, 1, 1], "y": list("abb")})
    assert answers(bare_project(frame), frame, engine) == list("bbb")


@engines
def test_a_tree_thousands_of_levels_deep(engine):
    project, rows = chain_project(2400), pd.DataFrame({"x": np.arange(0, 2400, 7.5)})
    assert project.tree.depth.max() > 2000
    assert answers(project, rows, engine) == project.tree.predict(rows).tolist()


def parity_project(bits, **settings):
    """A complete binary tree, the shape that nests most."""
    columns = {f"x{bit}": np.arange(2**bits) >> bit & 1 for bit in range(bits)}
    frame = pd.DataFrame(columns).assign(y=sum(columns.values()) % 2)
    return bare_project(frame, **settings), frame


def test_sqlite_runs_the_deepest_nesting_that_is_let_through():
    project, frame = parity_project(SPOKEN["sqlite"].most_levels)
    assert answers(project, frame, "sqlite") == frame["y"].tolist()


def test_trees_too_large_for_a_database_are_refused():
    with pytest.raises(CartStudioError, match="SQL Server, which allows 10 levels"):
        sql_text(parity_project(11)[0], ExportOptions(dialect="sqlserver"))
    long_classes = pd.DataFrame({"x": range(200), "y": ["a" * 9000, "b" * 9000] * 100})
    with pytest.raises(CartStudioError, match="BigQuery, which allows 1,024,000 characters"):
        sql_text(bare_project(long_classes), ExportOptions(dialect="bigquery"))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_is_one_select_with_names_and_values_intact(dialect):
    options, name = ExportOptions(dialect=dialect, table="shop.my data"), SPOKEN[dialect]
    for project in (random_project(1), random_project(2), odd_project()):
        (query,) = sqlglot.parse(sql_text(project, options), name.sqlglot_name)
        assert query.selects[-1].alias == "prediction"
        assert ("shop", "my data") in {(each.db, each.name) for each in query.find_all(exp.Table)}
    texts = {each.name for each in query.find_all(exp.Literal, exp.National)}
    assert set(ODD_CLASSES) <= texts
    assert {value.lower().lstrip("0") for value in ODD_VALUES} <= texts
    names = {each.name for each in query.find_all(exp.Column)}
    assert {name for name in names if not re.match(r"c(art)?\d_", name)} == {"*", ODD_NAME}


def test_what_sql_cannot_say_is_refused():
    twins = bare_project(pd.DataFrame({"a": [0, 0, 1, 1], "A": [0, 1, 0, 1], "y": list("pqqp")}))
    with pytest.raises(CartStudioError, match="cannot tell the columns a and A apart"):
        sql_text(twins, ExportOptions())
    long = pd.DataFrame({"é" * 32: [0, 0, 1, 1], "é" * 31 + "я": [0, 1, 0, 1], "y": list("pqqp")})
    with pytest.raises(CartStudioError, match="PostgreSQL cannot tell the columns é"):
        sql_text(bare_project(long), ExportOptions(dialect="postgres"))
    with pytest.raises(CartStudioError, match="not oracle"):
        sql_text(twins, ExportOptions(dialect="oracle"))
    with pytest.raises(CartStudioError, match="needs a name"):
        sql_text(odd_project(), ExportOptions(table=" "))


def test_flagged_asks_only_what_decides_the_flag():
    frame = pd.DataFrame({"x": range(80), "y": sorted("abcdefgh" * 10)})
    project = with_cut_off(bare_project(frame), 1 / 8)
    (query,) = sqlglot.parse(sql_text(project, ExportOptions(dialect="sqlserver")), "tsql")
    prediction, flagged = (len(list(each.find_all(exp.If))) for each in query.selects[-2:])
    assert (prediction, flagged) == (7, 1)
    assert [flag for *_, flag in in_sqlite(project, frame)] == [1] * 10 + [0] * 70
