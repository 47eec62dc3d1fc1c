"""Large files, stored formats, bad input, limits and cancelling."""

import io
import threading
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter

from cartstudio import CartStudioError, read_table
from cartstudio.data import limits
from cartstudio.data.matching import read_like
from cartstudio.data.readers import delimited, spreadsheet
from cartstudio.data.reading import read_pasted
from cartstudio.data.table import ImportOptions
from cartstudio.progress import Cancelled, Progress
from tests.data.helpers import TYPED, said, values


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small file go the way of a large one."""
    monkeypatch.setattr(delimited, "_TOP_BYTES", 500)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 700)
    monkeypatch.setattr(delimited, "_BYTES_PER_COLUMN", 0)
    monkeypatch.setattr(delimited, "_LARGE_FILE_BYTES", 0)


def long_file(late_row, mark=".", remark="fine"):
    rows = [f"{n}{mark}25;{n % 7};{remark}" for n in range(600)]
    rows[400] = late_row
    return "\n".join(["x;n;remark", *rows]) + "\n"


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "late_row",
    [
        "pending;1;a",
        "inf;1;a",
        "NaN;1;a",
        ";;",
        "",
        "5",
        "1;007;a",
        "1;2.5;a",
        "1;1;Łódź",
        "1;-3;NA",
        "1;1e3; Fine",
        "1;0x1F;",
        "1;12345678901;7",
        "x;n;remark",
    ],
)
def test_a_surprise_deep_in_a_large_file_reads_as_in_a_small_one(request, read, late_row, mark):
    whole = read(long_file(late_row, mark))
    request.getfixturevalue("small_blocks")
    pieces = read(long_file(late_row, mark))
    pd.testing.assert_frame_equal(pieces.frame, whole.frame)
    assert (pieces.notices, pieces.readings) == (whole.notices, whole.readings)
    assert list(pieces.row_numbers) == list(whole.row_numbers)


@pytest.mark.parametrize("late_row", ["Total,,900", "place,day,n", "EAST ,2024-01-09,1", ",?,1"])
def test_text_that_repeats_in_a_large_file_reads_as_in_a_small_one(request, read, late_row):
    rows = [f"{['east', 'west'][n % 2]},2024-01-0{1 + n % 3},{n % 7}" for n in range(600)]
    rows[400] = late_row
    content = "\n".join(["place,day,n", *rows, "Total,,1800"])
    whole = read(content)
    request.getfixturevalue("small_blocks")
    pieces = read(content)
    pd.testing.assert_frame_equal(pieces.frame, whole.frame)
    assert (pieces.notices, pieces.readings) == (whole.notices, whole.readings)
    assert values(pieces, "place").count("west") == 300


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_line_breaks_in_cells_across_blocks(read, small_blocks, encoding):
    table = read(long_file('1;1;5" pipe', remark='"one\n""two""\nthree"').encode(encoding))
    assert table.frame["remark"].value_counts().to_dict() == {
        'one\n"two"\nthree': 599,
        '5" pipe': 1,
    }


def test_a_cell_longer_than_a_block(read, small_blocks):
    remark = "a;b\n" * 500 + "é"
    table = read(long_file(f'1;1;"{remark}"'))
    assert values(table, "remark")[399:402] == ["fine", remark, "fine"]


def test_a_stray_quotation_mark_is_never_silent(read, small_blocks):
    with pytest.raises(CartStudioError, match="row 402 is never closed"):
        read(long_file('1;1;"oops'))
    assert "row 3 holds" in said(read('a,b,c\n1,x,y\n2,"x,y\n3,x,y\n4,x",y\n5,x,y\n'))


def test_a_text_file_that_stops_in_mid_row(read):
    assert "cut short: it stops in the middle of row 3" in said(read("a,b,c\n1,2,x\n3,4"))


def test_a_sheets_column_may_change_its_type_far_down(workbook_in_batches):
    table = read_table(workbook_in_batches)
    assert values(table, "x") == [None] * 10 + [1.5] * 10 + [2.5] * 10


@pytest.fixture
def workbook_in_batches(monkeypatch, request):
    monkeypatch.setattr(limits, "BATCH_CELLS", 10)
    rows = [[cell, "a"] for cell in (None, 1.5, "2,5") for _ in range(10)]
    return request.getfixturevalue("workbook")(data=[["x", "y"], *rows])


def test_merged_cells_and_formulas_without_results(tmp_path):
    book = openpyxl.Workbook()
    for row in (["group", "x", "double"], ["a", 1, "=B2*2"], [None, 2], ["b", 3], [None, 4]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    assert values(table, "group") == ["a", "a", "b", None]
    assert "never worked out, the first in cell C2" in said(table)


def test_parquet_types(tmp_path):
    columns = {
        "id": ([90071992547409931, None], ["90071992547409931", None]),
        "flag": ([True, False], ["TRUE", "FALSE"]),
        "price": ([Decimal("0.10"), None], [0.1, None]),
        "day": ([date(2024, 4, 3), None], [pd.Timestamp("2024-04-03"), None]),
        "zoned": (
            pa.array([datetime(2024, 4, 3, 10), None], pa.timestamp("ns", "Europe/Oslo")),
            [pd.Timestamp("2024-04-03 12:00"), None],
        ),
        "time": ([time(10, 30), None], [pd.Timedelta("10:30:00"), None]),
        "kind": (pa.array(["b", "a"]).dictionary_encode(), ["b", "a"]),
        "list": ([[1], None], ["[1]", None]),
        "nothing": ([None, None], [None, None]),
    }
    path = tmp_path / "table.parquet"
    pyarrow.parquet.write_table(pa.table({name: pair[0] for name, pair in columns.items()}), path)
    table = read_table(path)
    assert {name: values(table, name) for name in table.frame} == {
        name: pair[1] for name, pair in columns.items()
    }


def test_value_labels_on_only_some_numbers(tmp_path):
    frame = pd.DataFrame({"age": [*range(20, 39), 99], "mood": [1, 2, 3, 1, 3] * 4})
    labels = {"age": {99: "refused"}, "mood": {1: "bad", 3: "good"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    table = read_table(tmp_path / "a.sav")
    assert values(table, "age")[-2:] == [38, None]
    assert values(table, "mood")[:3] == [1, 2, 3]


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"x": [1.5, 2], "y": ["a", "b"]}), tmp_path / "a.xpt")
    assert read_table(tmp_path / "a.xpt").frame.to_dict("list") == {"x": [1.5, 2], "y": ["a", "b"]}


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, "text")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n,,\r\n", "is empty"),
        (b"a,b\n\n", "no data rows"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (np.random.default_rng(0).bytes(5000), "not a table"),
        (zipped("word/document.xml"), "not a table"),
        (zipped("xl/spreadsheet.xml"), "damaged"),
        (b'a,b\n1,"two\nlines"\n2,x\n3,x,y\n', "Line 5 has 3 fields where the header has 2"),
        (b"a,b\n1,5,x\n1,5,y\n", "Line 2 has 3 fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_sentence(read, content, cause):
    with pytest.raises(CartStudioError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "name",
    [
        "clean.xlsx",
        "excel_97.xls",
        "opendocument.ods",
        "clean.parquet",
        "spss_labels.sav",
        "stata_labels.dta",
    ],
)
def test_files_cut_short(save, name):
    content = (TYPED / name).read_bytes()
    for length in (len(content) * 2 // 3, len(content) - 60):
        with pytest.raises(CartStudioError, match="cut short"):
            read_table(save(content[:length], name))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ImportOptions(header_row=9), "last row is 2"),
        (ImportOptions(separator="ab"), "separator"),
        (ImportOptions(encoding="klingon"), "no text encoding"),
        (ImportOptions(encoding="ascii"), "Line 2 is not"),
    ],
)
def test_bad_options(read, options, cause):
    with pytest.raises(CartStudioError, match=cause):
        read("a,b\né,2\n", options=options)


def test_what_is_not_there(tmp_path):
    for attempt, cause in (
        (lambda: read_table(tmp_path / "gone.csv"), "no file"),
        (lambda: read_table(tmp_path), "folder"),
        (
            lambda: read_table(TYPED / "clean.xlsx", "Sales"),
            "no sheet called “Sales”; it has “Orders”",
        ),
        (lambda: read_pasted(" \n"), "no cells"),
    ):
        with pytest.raises(CartStudioError, match=cause):
            attempt()


@pytest.mark.parametrize("name", ["clean.csv", "clean.xlsx", "clean.parquet", "spss_labels.sav"])
@pytest.mark.parametrize(("limit", "most"), [("ROWS", 50), ("COLUMNS", 5), ("CELLS", 400)])
def test_limits(monkeypatch, name, limit, most):
    monkeypatch.setattr(limits, f"MOST_{limit}", most)
    with pytest.raises(CartStudioError, match=f"more than {most} {limit.lower()}"):
        read_table(TYPED / name)


def test_limits_on_workbooks(monkeypatch, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, "b")
    with pytest.raises(CartStudioError, match="stray cell"):
        read_table(tmp_path / "far.xlsx")
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(CartStudioError, match="Unpacked"):
        read_table(TYPED / "clean.xlsx")


@pytest.mark.parametrize("name", ["clean.csv", "clean.xlsx", "clean.parquet", "spss_labels.sav"])
def test_cancelling_at_the_first_report(name):
    class Impatient(Progress):
        def report(self, stage, fraction=None):
            self.cancel()
            super().report(stage, fraction)

    with pytest.raises(Cancelled):
        read_table(TYPED / name, progress=Impatient())


def test_cancelling_does_not_wait_for_a_library(monkeypatch):
    progress, released, returned = Progress(), threading.Event(), threading.Event()

    def slow_open(*arguments):
        progress.cancel()
        released.wait(10)
        returned.set()
        raise Cancelled

    monkeypatch.setattr(spreadsheet, "in_child", slow_open)
    with pytest.raises(Cancelled):
        read_table(TYPED / "clean.xlsx", progress=progress)
    assert not returned.is_set()
    released.set()


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_negative_durations_as_pandas_writes_them(tmp_path, suffix):
    waits = pd.to_timedelta([-90, 30, 4000, 100_000, -100_000, 55], "s").as_unit("ns")
    path = tmp_path / f"waits.{suffix}"
    getattr(pd.DataFrame({"wait": waits, "n": range(6)}), f"to_{suffix}")(path, index=False)
    assert values(read_table(path), "wait") == list(waits)


def test_a_feather_file_is_not_called_damaged(tmp_path):
    pd.DataFrame({"n": range(30)}).to_feather(tmp_path / "table.feather")
    with pytest.raises(CartStudioError, match=r"Feather.*Parquet"):
        read_table(tmp_path / "table.feather")


def test_times_of_day_in_nanoseconds_can_be_classified(tmp_path):
    path = tmp_path / "times.parquet"
    pyarrow.parquet.write_table(pa.table({"at": pa.array([1, 60 * 10**9], pa.time64("ns"))}), path)
    assert read_like(path, {})[1]["at"].tolist() == [time(0), time(0, 1)]
