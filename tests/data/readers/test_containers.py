"""The table is found among a workbook's sheets and an archive's files."""

import io
import tarfile

import openpyxl
import pytest

from cartstudio import CartStudioError, read_table
from tests.data.helpers import READING, one_column, said, values


def test_a_cover_note_gives_way_to_a_hidden_table():
    table = read_table(READING / "cover_sheet.xlsx")
    assert table.frame.shape == (200, 3)
    assert "The hidden sheet “Data” was read" in said(table)


@pytest.mark.parametrize(
    ("cover", "chosen"),
    [
        ([], "Data"),
        ([["Sales"], [None, "See the data."], [None, None, "Ask Ann."]], "Data"),
        ([["Item", "Value"], ["Author", "Ann"], ["Year", 2024]], "Sheet"),
    ],
)
def test_a_hidden_table_is_read_or_named(tmp_path, cover, chosen):
    book = openpyxl.Workbook()
    data = book.create_sheet("Data")
    data.sheet_state = "hidden"
    for row in cover:
        book.active.append(row)
    for row in [["x", "y"], *([n, "ab"[n % 2]] for n in range(40))]:
        data.append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert table.found.sheet == chosen
    assert said(table).count("“Data”") == 1


def tarred(compression, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tar_archive_opens_like_a_zip(read, compression):
    files = {"./d/test.csv": one_column(range(5)), "./d/train.csv": one_column(range(900))}
    packed = tarred(compression, files | {"d/._train.csv": "?" * 9000, "README.txt": "Hello"})
    assert values(read(packed), "x") == list(range(900))
    assert len(read(packed, sheet="./d/test.csv").frame) == 5
    with pytest.raises(CartStudioError, match="cut short"):
        read(packed[: len(packed) // 4])
    with pytest.raises(CartStudioError, match="other things"):
        read(tarred(compression, {"a.png": "x"}))
