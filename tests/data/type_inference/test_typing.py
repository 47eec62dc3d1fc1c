from dataclasses import replace
from datetime import date

import pandas as pd
import pyarrow as pa
import pytest

from cartstudio import read_table
from cartstudio.data.cells import TEXT
from cartstudio.data.reading import change_options
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.data.values.date_text import as_datetimes, scan_dates
from cartstudio.data.values.typed_text import parse_number
from tests.data.helpers import one_column, said, values

MEASURES = [f"{10 + n}.5" for n in range(20)]


def parse_date(text, order=None):
    (moment,) = as_datetimes(scan_dates(pa.array([text], TEXT)).read(second=order == "month-first"))
    return None if pd.isna(moment) else pd.Timestamp(moment)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u00a0234,5 zł", 1234.5),
        ("1'234.50", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1.234.567", 1234567),
        ("-$5.25", -5.25),
        ("$-5.25", -5.25),
        ("($1,200.00)", -1200),
        ("$(3.50)", -3.5),
        ("12.5-", -12.5),
        ("−3", -3),
        ("+.5", 0.5),
        ("7.1 %", 0.071),
        ("1,5E-3", 0.0015),
        ("EUR 20", 20),
        ("１２．５", 12.5),
        (" 4 ", 4),
    ],
)
def test_numbers_as_people_write_them(read, text, number):
    assert parse_number(text) == number
    assert values(read(one_column([text] * 3)), "x") == [number] * 3


@pytest.mark.parametrize(
    "text", ["", "abc", "1,2,3", "1.2.3", "10²", "5-9", ">500", "inf", "1e999", "--1", "(1", "1 2"]
)
def test_what_is_not_a_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-04-23", "2024-04-23"),
        ("2024/4/23", "2024-04-23"),
        ("23.04.2024", "2024-04-23"),
        ("23. 4. 2024", "2024-04-23"),
        ("4/23/24", "2024-04-23"),
        ("23/04/68", "1968-04-23"),
        ("23-Apr-24", "2024-04-23"),
        ("23APR2024", "2024-04-23"),
        ("Tuesday, April 23rd, 2024", "2024-04-23"),
        ("23. März 2024", "2024-03-23"),
        ("23 de abril de 2024", "2024-04-23"),
        ("2024年4月23日", "2024-04-23"),
        ("Apr 2024", "2024-04-01"),
        ("2024-04", "2024-04-01"),
        ("4/23/2024 12:05 AM", "2024-04-23 00:05"),
        ("4/23/2024 1:05:09 PM", "2024-04-23 13:05:09"),
        ("2024-04-23T13:05:09.25+02:00", "2024-04-23 13:05:09.25"),
        ("9999-12-31", "9999-12-31"),
    ],
)
def test_dates_as_people_write_them(read, text, moment):
    assert parse_date(text) == pd.Timestamp(moment)
    assert values(read(one_column([text] * 3)), "x") == [pd.Timestamp(moment)] * 3


@pytest.mark.parametrize("text", ["", "2024-02-30", "13/13/2024", "1.2.10", "May", "10-Jan", "12"])
def test_what_is_not_a_date(text):
    assert parse_date(text) is None


def test_a_typed_value_in_doubt_has_a_decimal_point():
    assert [parse_number(text) for text in ("1,234", "1.234", "1.5")] == [1234, 1.234, 1.5]
    assert parse_date("03/04/2024", "month-first") == pd.Timestamp("2024-03-04")
    assert parse_date("25/04/2024", "month-first") == pd.Timestamp("2024-04-25")


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120", "300"],
        ["90071992547409931", "90071992547409932"],
        ["0", "1", "2", "3+"] * 10,
        ["1st", "2nd", "3rd"],
        ["18-24", "25-34", "65+"],
        ["<15", "<b>x</b>", "R&D", "=1+1"],
        ["None", "Minor", "Major", "-"],
        ["NA", "EMEA", "APAC"],
        ["1.2.1", "1.2.10", "2.0.1"],
        ["Jan", "Feb", "Max"],
        [*map(str, range(536365, 536400)), "C536379", "C536383"],
    ],
)
def test_categories_stay_as_typed_without_a_notice(read, cells):
    table = read(one_column(cells))
    assert (values(table, "x"), table.notices) == (cells, ())
    assert list(table.frame["x"].cat.categories) == sorted(set(cells))


def test_stray_cells_leave_a_number_column_and_are_named(read):
    table = read(one_column([1, 2, "n/a", 4, 5, "~500", 7, 8]))
    assert values(table, "x") == [1, 2, None, 4, 5, None, 7, 8]
    assert "“n/a” in row 4" in said(table)
    assert "“~500” in row 7" in said(table)
    assert "~500" in values(change_options(table, table.notices[-1].remedy), "x")


def test_a_notice_quotes_only_a_few_cells(read):
    table = read(one_column(MEASURES * 20 + [f"word {letter}" for letter in "abcdefgh"]))
    assert said(table).count("word") == 2


def test_infinity_is_a_blank(read, tmp_path):
    pd.DataFrame({"x": [1.5, float("-inf")], "y": ["a", "b"]}).to_parquet(tmp_path / "a.parquet")
    for table in (read(one_column([1.5, "-inf"])), read_table(tmp_path / "a.parquet")):
        assert values(table, "x") == [1.5, None]
        assert "infinity" in said(table)


def test_amounts_in_different_units_are_not_taken_as_one_scale(read):
    table = read(one_column([f"{n} kg" for n in MEASURES] + ["30 lb"]))
    assert values(table, "x")[-2:] == [29.5, None]
    table = read(one_column([f"{sign}{n}" for n in MEASURES for sign in "$€"]))
    assert table.readings["x"].kind == "category"
    assert "not converted" in said(change_options(table, table.notices[0].remedy))


def test_an_accountants_dash_is_zero(read):
    assert values(read(one_column([" $ 4.50 ", " $ -   ", " $ (2.00)"])), "x") == [4.5, 0, -2]


def test_a_percentage_typed_without_its_sign(read):
    table = read(one_column(["10%", "20%", "30", "40%"]))
    assert values(table, "x") == [0.1, 0.2, 0.3, 0.4]
    assert "“30” in row 4" in said(table)


def test_mixed_conventions_are_pointed_out(read):
    table = read(one_column(["1.5", "2,5", "3.25"]))
    assert values(table, "x") == [1.5, 2.5, 3.25]
    assert "two decimal marks" in said(table)
    assert "two orders" in said(read(one_column(["25/04/2024", "04/26/2024"])))


def test_other_columns_settle_the_order_of_dates(read):
    table = read("start,end\n03/04/2024,04/25/2024\n05/06/2024,06/01/2024\n")
    assert (values(table, "start")[0], table.notices) == (pd.Timestamp("2024-03-04"), ())


def test_a_stored_number_keeps_its_point_among_typed_commas(workbook):
    table = read_table(workbook(data=[["x", "y"], [1.234, "a"], ["2,5", "b"], ["1.500", "a"]]))
    assert values(table, "x") == [1.234, 2.5, 1500]


def test_dates_that_lost_their_format(read, workbook):
    for cell in (45385, 20240403):
        table = read(one_column([cell] * 2, heading="Order date"))
        assert values(table, "Order date")[0] == pd.Timestamp("2024-04-03")
        assert values(change_options(table, table.notices[0].remedy), "Order date")[0] == cell
    assert (
        values(read(one_column([45385] * 2, heading="Sales to date")), "Sales to date")[0] == 45385
    )
    salaries = [["pay", "y"], *([40_000 + n, "a"] for n in range(30)), [date(2020, 1, 1), "b"]]
    assert read_table(workbook(data=salaries)).readings["pay"].kind == "number"


def test_na_is_a_blank_where_the_file_uses_it_so(read):
    rows = "mass,sex,country\n1.5,male,NA\n{},NA,ZA\n2.5,other,BW\n"
    from_r, elsewhere = read(rows.format("NA")), read(rows.format("2"))
    assert (values(from_r, "sex")[1], values(from_r, "country")[0]) == (None, "NA")
    assert values(elsewhere, "sex")[1] == "NA"
    assert values(change_options(elsewhere, elsewhere.notices[0].remedy), "sex")[1] is None


def test_spellings_are_merged_and_can_be_unmerged_with_the_file_gone(read):
    cells = ["Male", "male", "male ", "male", "Female"]
    table = read(one_column(cells))
    table.path.unlink()
    assert values(table, "x") == ["male"] * 4 + ["Female"]
    assert table.readings["x"].spellings == {"Male": "male", "male ": "male"}
    apart = change_options(table, table.notices[0].remedy)
    assert (values(apart, "x"), apart.notices) == (cells, ())
    assert change_options(apart, ImportOptions()).frame.equals(table.frame)


def test_yes_and_no_in_several_spellings_are_two_values(read):
    table = read(one_column(["yes", "Y", "no", "N", "yes", "no", "TRUE"]))
    assert values(table, "x") == ["yes", "yes", "no", "no", "yes", "no", "yes"]


@pytest.mark.parametrize(
    ("cells", "kind", "changed"),
    [
        (["1", "2", "10"], "category", ["1", "2", "10"]),
        (["1.10", "1.1", "2.0"], "category", ["1.10", "1.1", "2.0"]),
        (["$5", "$6"], "category", ["$5", "$6"]),
        (["007", "012"], "number", [7, 12]),
        (["2024-04-03", "2024-04-25"], "category", ["2024-04-03", "2024-04-25"]),
        (["25 Apr 2024", "26 Apr 2024"], "category", ["25 Apr 2024", "26 Apr 2024"]),
        (["45385", "45386"], "date", [pd.Timestamp("2024-04-03"), pd.Timestamp("2024-04-04")]),
        (["red", "blue"], "number", [None, None]),
    ],
)
def test_a_type_can_be_changed_and_changed_back_with_the_file_gone(read, cells, kind, changed):
    options = ImportOptions(columns={"x": ColumnChoice(kind)})
    assert values(read(one_column(cells), options=options), "x") == changed
    table = read(one_column(cells))
    table.path.unlink()
    other = change_options(table, options)
    assert values(other, "x") == changed
    pd.testing.assert_frame_equal(change_options(other, ImportOptions()).frame, table.frame)


def test_a_category_can_be_given_an_order(read):
    table = read(one_column(["high", "low", "medium", "extreme"]))
    order = ColumnChoice(order=("low", "medium", "high"))
    column = change_options(table, ImportOptions(columns={"x": order})).frame["x"]
    assert column.cat.ordered
    assert list(column.cat.categories) == ["low", "medium", "high", "extreme"]
    assert list(column) == values(table, "x")


def test_one_remedy_does_not_undo_another(read):
    table = read("a\tb\tc\nX\t03/04/2024\tP\nx\t05/06/2024\tp\nTotal\t\t\nx\t01/02/2024\tp\n")
    while remedies := [notice.remedy for notice in table.notices if notice.remedy]:
        table = change_options(table, remedies[0])
    assert replace(table.options, columns={}) == ImportOptions(date_order="month-first")
    assert (values(table, "a")[0], values(table, "c")[0]) == ("X", "P")


def test_categories_that_start_with_numbers_are_listed_by_them(tmp_path):
    answers = ["<1", "1-2", "3-5", "10-19", "30", "did not drive", "refused"]
    (tmp_path / "a.tsv").write_text(one_column(answers[::-1] * 3), encoding="utf-8")
    assert list(read_table(tmp_path / "a.tsv").frame["x"].cat.categories) == answers
