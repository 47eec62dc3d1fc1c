"""Finding the table among titles, notes and totals."""

import pandas as pd
import pytest

from cartstudio import read_table
from cartstudio.data.reading import change_options, preview, read_pasted
from cartstudio.data.table import ImportOptions
from tests.data.helpers import said, values

HEADER = "region,size,price,sold\n"
ROWS = "".join(
    f"{('north', 'south', 'east')[n % 3]},{n + 3},{n * 7 % 11}.5,{('yes', 'no')[n % 2]}\n"
    for n in range(12)
)
LINES = ROWS.splitlines(keepends=True)
TOP, BOTTOM = "".join(LINES[:6]), "".join(LINES[6:])
WORDS = "colour,shape,kind\n" + "red,round,fruit\ngreen,long,vegetable\nred,long,fruit\n" * 3


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Sales\n\n" + HEADER + ROWS, "row 1 above"),
        ("Sales,,,\nby region,,,\n" + HEADER + ROWS, "rows 1 and 2"),
        ("Exported,2024-01-05\nRows,12\nBy,Ann,Sales\n\n" + HEADER + ROWS, "starts in row 5"),
        ("".join(f"key {n},value\n" for n in range(30)) + "\n" + HEADER + ROWS, "row 32"),
        ("Place,Item,Item,Result\n" + HEADER + ROWS, "row 1 above"),
        ("region,Item,,sold\n,size,price,\n" + ROWS, "row 1 above"),
        (HEADER + ",cm,$,\n" + ROWS, "units"),
        (HEADER + "Where?,How big is it?,What did it cost?,Was it sold?\n" + ROWS, "descriptions"),
        (HEADER + TOP + HEADER + BOTTOM, "repeated header row was left out (row 8)"),
        (HEADER + TOP + "north total,33,30,\n" + BOTTOM + "Grand Total,102,61,\n", "rows 8 and 15"),
        (HEADER + ROWS + ",102,61,\n", "totals row"),
        (HEADER + ROWS + "Min,3,0.5,\nMax,14,10.5,\n", "2 totals rows"),
        (HEADER + ROWS + "\nSummary\nsold,count\nyes,6\nno,6\n", "4 rows of another table"),
        ("Date:,2024-01-01,By:,Ann\n" + HEADER + ROWS, "row 1 above"),
        (HEADER + "---,---,---,---\n" + ROWS, "row 2"),
        (HEADER + ROWS + "\nAverage,8.5,5.1,\nSource: us\n", "totals row"),
        (HEADER + ROWS + "\n(12 rows affected)\n", "notes"),
        (HEADER + ROWS + "\nRows:,12\n", "notes"),
        (
            HEADER + ROWS + "\nPrices are rounded, include tax, and, where known, delivery, too\n",
            "notes",
        ),
        ("```csv\n" + HEADER + ROWS + "```\n", "notes"),
        (HEADER + TOP + "\n   \n , , , \n" + BOTTOM + ",,,\n", ""),
        ((HEADER + ROWS).replace("\n", ",\n"), ""),
        (HEADER + ROWS.replace("\n", ",\n"), ""),
        ((HEADER + ROWS).replace(",", ", "), ""),
        ((HEADER + ROWS).replace(",", "|"), ""),
        ((HEADER + ROWS).replace(",", "   "), ""),
        ((HEADER + ROWS).replace("\n", "\r"), ""),
        ((HEADER + ROWS).replace("\n", "\r\r\n"), ""),
        (HEADER + ROWS + "\x1a", ""),
    ],
)
def test_the_table_is_found(read, text, told):
    clean, table = read(HEADER + ROWS), read(text)
    pd.testing.assert_frame_equal(table.frame, clean.frame)
    assert told in said(table)
    assert bool(table.notices) == bool(told)


@pytest.mark.parametrize(
    "last",
    [
        "west,4,,",
        ",,2.5,",
        "north,,,",
        "Max,4,2.5,",
        "Total,4,2.5,yes",
        "west,n/a,n/a,no",
        "\nwest,4,,",
    ],
)
def test_a_thin_or_odd_last_row_is_data(read, last):
    assert len(read(HEADER + ROWS + last + "\n").frame) == 13


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (WORDS, ["colour", "shape", "kind"], 9),
        ("Foods\n" + WORDS, ["colour", "shape", "kind"], 9),
        (WORDS.partition("\n")[2], ["Column 1", "Column 2", "Column 3"], 9),
        ("land,2021,2022\nA,5,6\nB,7,9\n", ["land", "2021", "2022"], 2),
        ("land,1,2,3,kind\nA,5,6,1,x\nB,7,9,1,y\nC,1,1,1,x\n", ["land", "1", "2", "3", "kind"], 3),
        ("land,2023-01,2023-02\nA,5,6\nB,7,9\n", ["land", "2023-01", "2023-02"], 2),
        ("x,y\n1,2\n3,1\n2,2\n1,1\n2,3\n9,9\n", ["x", "y"], 5),
        ("x,y\n1,2\n3,1\n2,2\n1,1\n2,3\n8,9\n", ["x", "y"], 6),
        ("0,1,2,3\n5.5,6,1,0\n7,9,2,1\n", ["0", "1", "2", "3"], 2),
        ("1.5,2\n2.5,3\n4.5,1\n", ["Column 1", "Column 2"], 3),
        (",x\n0,5.5\n1,6.5\n", ["Column 1", "x"], 2),
        ('"x" "y"\n"1" 5.5 "a"\n"2" 6.5 "b"\n', ["Column 1", "x", "y"], 2),
        ("x,y\n,a\n,b\n1,a\n", ["x", "y"], 3),
        ("x,y\nlow,a\n2,b\n3,a\n4,b\n", ["x", "y"], 4),
        ("weight\n1,5\n2,25\n", ["weight"], 2),
        ("name\nAnn Lee\nBo Wu\n", ["name"], 2),
        ('"a""b\'c",年齢,"two\nlines"\n1,2,3\n', ["a\"b'c", "年齢", "two lines"], 1),
        ("a,a,a (2)\n1,2,3\n", ["a", "a (3)", "a (2)"], 1),
        ("a;b\n1,5;2,5\n3,5;4,5\n", ["a", "b"], 2),
        ("price, net;size, cm\n1,5;2,5\n3,5;4,5\n", ["price, net", "size, cm"], 2),
        ("a,b\nx;y;z,1\nx;y,2\n", ["a", "b"], 2),
        ('a, b\n"x", "p, q"\n"y", "r"\n"y", "r"\n', ["a", "b"], 3),
    ],
)
def test_headings(read, text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_among_thin_rows_a_thin_last_row_is_data(read):
    assert len(read("who,a,b,c\nAnn,1,,\nBo,,2,3\nCy,4,5,\nDi,6,7,8\nEd,,,\n").frame) == 5


def test_a_value_that_sounds_like_a_total_is_data(read):
    table = read(
        "quality,size,sold\n" + "Good,1,yes\nAverage,2,\nAverage,3,no\n" * 3 + "Average,4,\n"
    )
    assert (len(table.frame), table.notices) == (10, ())


def test_rows_keep_the_files_own_numbers(read):
    table = read('Title\n\na,b\n1,"two\nlines"\n\n2,x\n3\n4,x\n')
    assert list(table.row_numbers) == [4, 6, 7, 8]
    assert table.found == ImportOptions(header_row=3, separator=",", encoding="utf-8")


def test_what_was_left_out_can_be_kept(read):
    table = read(HEADER + ROWS + "Total,102,61,\n")
    assert values(change_options(table, table.notices[0].remedy), "region")[-1] == "Total"


def test_options_overrule_the_reader(read):
    assert list(read(HEADER + ROWS, options=ImportOptions(header_row=2)).frame)[:2] == [
        "north",
        "3",
    ]
    assert len(read(HEADER + ROWS, options=ImportOptions(header_row=0)).frame) == 13
    assert list(read("a:b\n1:2\n", options=ImportOptions(separator=":")).frame) == ["a", "b"]
    table = read("a,b\nTromsø,2\n".encode("mac-roman"), options=ImportOptions(encoding="mac-roman"))
    assert (values(table, "a"), table.notices) == (["Tromsø"], ())


def test_the_sheet_with_the_table_is_chosen(workbook):
    rows = [line.strip().split(",") for line in (HEADER, *LINES)]
    path = workbook(About=[["Made by", "Ann"], ["Year", 2024], ["Rows", 12]], Data=rows, Empty=[])
    table = read_table(path)
    assert (table.found.sheet, table.sheets) == ("Data", ("About", "Data", "Empty"))
    assert change_options(table, table.notices[0].remedy).found.sheet == "About"
    assert read_table(path, "about").found.sheet == "About"
    assert len(read_table(path.rename(path.with_suffix(".xls"))).frame) == 12


def test_a_preview_shows_the_first_rows(save, workbook):
    rows = [line.strip().split(",") for line in (HEADER, *LINES * 20)]
    for path in (save(HEADER + ROWS * 5000), workbook(Data=rows)):
        shown = preview(path, ImportOptions(), rows=5)
        assert (values(shown, "size"), list(shown.row_numbers)) == (
            [3, 4, 5, 6, 7],
            [2, 3, 4, 5, 6],
        )


def test_pasted_cells(read):
    table = read_pasted((HEADER + ROWS).replace(",", "\t").replace("\n", "\r\n"))
    pd.testing.assert_frame_equal(table.frame, read(HEADER + ROWS).frame)
    assert table.path is None
    assert len(change_options(table, ImportOptions(header_row=0)).frame) == 13
    assert values(read_pasted("name\nLee, Ann\nWu, Bo\n"), "name") == ["Lee, Ann", "Wu, Bo"]
    assert list(read_pasted(HEADER + ROWS).frame) == list(table.frame)
