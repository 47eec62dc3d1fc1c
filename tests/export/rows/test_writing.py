import csv
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from cartstudio.errors import CartStudioError
from cartstudio.export.rows import arrow_columns
from cartstudio.export.rows.classifying import classify_file, rows_with_answers
from cartstudio.export.rows.inert import clipboard_text
from cartstudio.export.rows.writing import TooManyRows, write_rows
from cartstudio.export.rules import rules_text
from cartstudio.project.csv_style import UNTYPED
from tests.project.projects import bare_project, project_from

TEXTS = ["=1+1", "<r><t>x</t></r>", " R&D ", 'a"b,\nc', "007", "年齢", "_x0041_", "a\x01\rb"]


def sheet_rows(path):
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
    return [list(row) for row in sheet.to_python(empty_as_none=True)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(arrow_columns, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(arrow_columns, "_LEAST_ROWS", 3)


@pytest.mark.parametrize("kind", ["str", "category", object])
def test_text_stays_text_in_every_format(kind, tmp_path):
    frame = pd.DataFrame({"=2+2": pd.Series([*TEXTS, None], dtype=kind), "<r>x</r>": 1.5})
    for suffix in (".xlsx", ".csv", ".parquet"):
        write_rows(frame, tmp_path / f"a{suffix}", [])
    expected = [list(frame), *([text, 1.5] for text in [*TEXTS, None])]
    assert sheet_rows(tmp_path / "a.xlsx") == expected
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for cell in sheet["A"][:-1]} == {"s"}
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        marked = {"=1+1": "'=1+1", "=2+2": "'=2+2", None: ""}
        assert list(csv.reader(stream)) == [[marked.get(t, t), str(n)] for t, n in expected]
    assert pd.read_parquet(tmp_path / "a.parquet")["=2+2"].tolist()[:-1] == TEXTS


FORMULAS = ["=1+1", "+1", "-2+3", "-A1", "@SUM(1)", "\tx", "\rx", "  =1", "\xa0=1", "-1-1", "-f(1)"]
HARMLESS = [
    *("-5", "-1.234,5", "-1,234.5", "-1\xa0234,5", "-1'234", "-5%", "-5 %", "-$3", "-R$ 3,50"),
    *("-3 €", "-12 kg", "-CHF 5", "-1e-05", "-.5", " -5", "-", "", "a=b", " a", "€5", "£-5"),
]


def test_formulas_are_made_inert_and_negative_numbers_left_alone(tmp_path):
    texts = [*FORMULAS, *HARMLESS]
    expected = [*(f"'{text}" for text in FORMULAS), *HARMLESS]
    write_rows(pd.DataFrame({"a": texts, "b": -1.5}), tmp_path / "a.csv", [])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream))[1:] == [[text, "-1.5"] for text in expected]
    copied = clipboard_text([["=1", "-5%"], ['"=1"', "-"]])
    assert copied.splitlines() == ["'=1\t-5%", '"""=1"""\t-']


def test_no_value_starts_a_cell_in_pasted_rules():
    project = bare_project(pd.DataFrame({"a\t=1": ["x\t=2", "z"], "y": ["p\n=3", "q"]}))
    text = rules_text(project)
    assert "=3" in text
    assert "\t" not in text
    assert "\n=" not in text


@pytest.mark.parametrize(
    ("heading", "line", "separator", "chance"),
    [
        ("x;z;y", "{x},5;a;{y}", ";", "0,75"),
        ("x;z;y", "{x};a;{y}", ";", "0,75"),
        ("x;z;y", "{x}.5;a;{y}", ";", "0.75"),
        ("x;z;y", "{x};1.25;{y}", ";", "0.75"),
        ("x\tz\ty", "{x}\t1,25\t{y}", "\t", "0,75"),
        ("x|z|y", "{x}|a|{y}", "|", "0.75"),
        ("x,z,y", "{x},a,{y}", ",", "0.75"),
    ],
)
def test_csv_is_written_as_its_source_was(heading, line, separator, chance, tmp_path):
    lines = [line.format(x=x, y=y) for x, y in zip("11112222" * 4, "pppqqqqq" * 4, strict=True)]
    source = tmp_path / "source.csv"
    source.write_text("\n".join([heading, *lines]))
    project = project_from(source, "y", leaves=2, prune="none")
    for frame in (classify_file(project, source).frame, rows_with_answers(project, np.arange(4))):
        write_rows(frame, tmp_path / "a.csv", [])
        assert pd.read_csv(tmp_path / "a.csv", sep=separator, dtype=str)["chance of p"][0] == chance


@pytest.mark.parametrize("name", ["new.csv", "new.parquet"])
def test_a_source_without_a_separator_gets_commas(name, tmp_path):
    (tmp_path / "source.csv").write_text("x;y\n" + "1,5;p\n1,5;p\n1,5;q\n1,5;p\n2,5;q\n" * 6)
    project = project_from(tmp_path / "source.csv", "y", leaves=2, prune="none")
    (tmp_path / "new.csv").write_text("x\n1\n3\n")
    pd.DataFrame({"x": [1.5], "z": ["1,5"]}).to_parquet(tmp_path / "new.parquet")
    write_rows(classify_file(project, tmp_path / name).frame, tmp_path / "a.csv", [])
    assert pd.read_csv(tmp_path / "a.csv")["chance of p"][0] == 0.75


def test_each_cell_of_a_workbook_keeps_its_type_and_value(tmp_path):
    mixed = [1.5, "text", date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), time(5, 6), True, None]
    frame = pd.DataFrame(
        {
            "mixed": pd.Series(mixed, dtype=object),
            "real": [0.1 + 0.2, 1e-30, -1e300, np.inf, np.nan, 0, 7],
            "id": [12345678901234567, 1, 2, 3, 4, 5, 6],
            "day": pd.to_datetime(["2024-02-29", "1850-01-01", None, *["1900-03-01"] * 4]),
            "price": [Decimal("1.25")] * 7,
            "zoned": pd.Timestamp("2024-06-01 12:30", tz="Europe/Oslo"),
            "list": [[1, 2]] * 7,
        }
    )
    for suffix in (".xlsx", ".csv", ".parquet"):
        write_rows(frame, tmp_path / f"a{suffix}", [])
    found = {name: values for name, *values in zip(*sheet_rows(tmp_path / "a.xlsx"), strict=True)}
    assert found["mixed"] == mixed
    assert found["real"] == [0.1 + 0.2, 1e-30, -1e300, "inf", None, 0, 7]
    assert found["id"][:2] == ["12345678901234567", 1]
    assert found["day"][:4] == [date(2024, 2, 29), "1850-01-01", None, date(1900, 3, 1)]
    assert (found["price"][0], found["zoned"][0]) == (1.25, datetime(2024, 6, 1, 12, 30))
    text = pd.read_csv(tmp_path / "a.csv", dtype=str, keep_default_na=False)
    as_text = ["1.5", "text", "2024-01-02", "2024-01-02 03:04:00", "05:06:00", "TRUE", ""]
    assert text["mixed"].tolist() == as_text
    assert text.iloc[0, 1:5].tolist() == [str(0.1 + 0.2), "12345678901234567", "2024-02-29", "1.25"]
    stored = pd.read_parquet(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(stored.iloc[:, 1:6], frame.iloc[:, 1:6])
    assert stored["mixed"].tolist()[:-1] == as_text[:-1]


def test_a_text_files_numbers_become_numbers_only_where_nothing_is_lost(tmp_path):
    columns = {
        "plain": ["1.50", "-2", "NA"],
        "codes": ["007", "12", "13"],
        "ids": ["12345678901234567", "1", "2"],
        "thousands": ["1.234", "12.000", "5"],
        "versions": ["1.1", "1.10", "2"],
    }
    frame = pd.DataFrame(columns, dtype="str")
    frame.attrs[UNTYPED] = True
    write_rows(frame, tmp_path / "a.xlsx", [])
    found = {name: values for name, *values in zip(*sheet_rows(tmp_path / "a.xlsx"), strict=True)}
    assert found == columns | {"plain": [1.5, -2, "NA"]}


def test_no_rows_give_just_the_headings(tmp_path):
    frame = pd.DataFrame({"a": [1.0], "b": pd.Categorical(["x"])})[:0]
    for suffix in (".xlsx", ".csv", ".parquet"):
        write_rows(frame, tmp_path / f"a{suffix}", [])
    assert sheet_rows(tmp_path / "a.xlsx") == [["a", "b"]]
    assert list(pd.read_csv(tmp_path / "a.csv")) == list(pd.read_parquet(tmp_path / "a.parquet"))


def test_what_does_not_fit_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_text("old")
    with pytest.raises(TooManyRows, match=r"1,048,576 rows .* CSV"):
        write_rows(pd.DataFrame({"x": np.zeros(2**20)}), path, [])
    with pytest.raises(TooManyRows, match="32,767 characters"):
        write_rows(pd.DataFrame({"x": ["a" * 40_000]}), path, [])
    with pytest.raises(CartStudioError, match="being read from"):
        write_rows(pd.DataFrame({"x": [1]}), path, [path])
    with pytest.raises(CartStudioError, match="must end in"):
        write_rows(pd.DataFrame({"x": [1]}), tmp_path / "a.doc", [])
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
