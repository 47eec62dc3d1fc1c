"""Running an exported tree on raw rows, in the programs that it is exported for."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

import duckdb
import ironcalc
import openpyxl
import pandas as pd
import sqlglot
from sqlglot import exp

from cartstudio.export.code import formula_workbook
from cartstudio.export.code.dialects import SPOKEN
from cartstudio.export.code.sql import sql_text
from cartstudio.export.options import ExportOptions

_ADDED = ("prediction", "note", "flagged")


def raw_rows(path, separator=",", encoding="utf-8"):
    """Every cell as the file has it."""
    return pd.read_csv(path, sep=separator, encoding=encoding, dtype=str, keep_default_na=False)


def _query(project, dialect):
    return sql_text(project, ExportOptions(dialect=dialect))


def _answers(result):
    """(prediction, note) for each row, with None for nothing; then its flag, if any."""
    added = result.sort_values("place").filter(_ADDED).astype(object)
    return [tuple(row) for row in added.where(added.notna(), None).to_numpy()]


def in_sqlite(project, rows, types=None):
    with closing(sqlite3.connect(":memory:")) as database:
        rows.assign(place=range(len(rows))).to_sql("data", database, index=False, dtype=types)
        return _answers(pd.read_sql(_query(project, "sqlite"), database))


def in_duckdb(project, rows, types=None):
    return _run_in_duckdb(_query(project, "duckdb"), rows, types)


def transpiled(dialect, project, rows, types=None):
    """For a database that cannot be run. It checks the logic, and not the database's own ways."""
    query = sqlglot.parse_one(_query(project, dialect), SPOKEN[dialect].sqlglot_name)
    for node in reversed(list(query.walk())):
        if isinstance(node, exp.Collate):  # DuckDB tells case anyway
            node.replace(node.this)
        elif isinstance(node, exp.Lateral) and node.args.get("cross_apply"):
            node.set("cross_apply", None)
            node.parent.set("kind", "CROSS")
        elif isinstance(node, exp.Add) and _is_text(node.expression):
            node.replace(exp.DPipe(this=node.this, expression=node.expression))
    return _run_in_duckdb(query.sql("duckdb"), rows, types)


def _is_text(node):
    """SQL Server joins texts with a plus."""
    last = node.args.get("default", node) if isinstance(node, exp.Case) else node
    return last is not None and (last.is_string or bool(last.find(exp.National)))


@cache
def _duckdb():
    """Starting DuckDB takes longer than a query. Each cursor has temporary tables of its own."""
    return duckdb.connect(config={"threads": 1})


def _run_in_duckdb(query, rows, types):
    with _duckdb().cursor() as database:
        database.register("frame", rows.assign(place=range(len(rows))))
        database.execute("CREATE TEMPORARY TABLE data AS FROM frame")
        for name, kind in (types or {}).items():
            database.execute(f'ALTER TABLE data ALTER "{name}" TYPE {kind}')
        return _answers(database.execute(query).df())


def in_workbook(project, rows):
    """Types the rows into the Classify sheet, and has IronCalc work it out."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tree.xlsx")
        headings = filled_workbook(project, rows, path)
        book = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
    book.evaluate()
    places = [headings.index(name) + 1 for name in _ADDED if name in headings]
    return [
        tuple(
            None if (cell := book.get_cell_value(1, row + 2, at)) == "" else cell for at in places
        )
        for row in range(len(rows))
    ]


def filled_workbook(project, rows, path):
    with mock.patch.object(formula_workbook, "_MOST_READY_ROWS", len(rows)):
        formula_workbook.write_workbook(project, path)
    book = openpyxl.load_workbook(path)
    headings = [cell.value for cell in book["Classify"][1]]
    rows = rows.rename(columns=str.strip)
    for at, heading in enumerate(headings, start=1):
        for row, value in enumerate(rows.get(heading, ()), start=2):
            book["Classify"].cell(row, at, None if pd.isna(value) or value == "" else value)
    book.save(path)
    return headings


@contextmanager
def postgres():
    """A server of its own, reached through a socket in a private folder."""
    import psycopg

    programs = Path(max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))).parent
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=owner, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-k {folder} -c listen_addresses=''", "start")
        try:
            with psycopg.connect(host=folder, user="tester", dbname="postgres") as database:
                database.autocommit = True
                yield lambda project, rows, types=None: _in_postgres(database, project, rows, types)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def _in_postgres(database, project, rows, types):
    columns = ", ".join(f'"{name}" {(types or {}).get(name, "text")}' for name in rows)
    database.execute(f"DROP TABLE IF EXISTS data; CREATE TABLE data ({columns}, place integer)")
    with database.cursor().copy("COPY data FROM STDIN") as copy:
        for place, row in enumerate(rows.to_numpy(object).tolist()):
            copy.write_row([*(None if pd.isna(cell) else cell for cell in row), place])
    cursor = database.execute(_query(project, "postgres"))
    return _answers(pd.DataFrame(cursor.fetchall(), columns=[c.name for c in cursor.description]))


@contextmanager
def spark():
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as session, tempfile.TemporaryDirectory() as folder:

        def in_spark(project, rows, types=None):
            path = tempfile.mkdtemp(dir=folder)
            rows.assign(place=range(len(rows))).to_parquet(f"{path}/rows.parquet")
            table = session.read.parquet(path)
            for name, kind in (types or {}).items():
                table = table.withColumn(name, table[name].cast(kind))
            table.createOrReplaceTempView("data")
            result = session.sql(_query(project, "spark"))
            result = result.select("place", *(name for name in _ADDED if name in result.columns))
            return _answers(pd.DataFrame(result.collect(), columns=result.columns))

        yield in_spark
