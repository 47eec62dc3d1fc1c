"""Damaged files are refused or reported, and their readers cannot harm the caller."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from threading import Event

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

import cartstudio
from cartstudio import CartStudioError, read_table
from cartstudio.data.readers import child
from cartstudio.data.reading import preview
from cartstudio.messages import Message
from cartstudio.progress import Cancelled, Progress
from tests.data.helpers import said

ROOT = Path(cartstudio.__file__).parents[1]
DAMAGED = Path(__file__).parents[2] / "faults" / "damaged"
FRAME = pd.DataFrame({"size": [n + 1.5 for n in range(300)], "kind": ["left", "right"] * 150})
WRITERS = {
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": lambda frame, path: pyreadstat.write_xport(frame, path, file_format_version=5),
    "v8.xpt": pyreadstat.write_xport,
    "sas7bdat": pyreadstat.write_sas7bdat,
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
}


def written(folder, suffix, frame=FRAME):
    path = folder / f"table.{suffix}"
    WRITERS[suffix](frame, path)
    return path


def zeroed(content, start, length):
    return content[:start] + bytes(length) + content[start + length :]


def verdict(path):
    try:
        return said(read_table(path))
    except CartStudioError as error:
        return str(error)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        pytest.param(
            "crash.sav",
            "SPSS file is damaged",
            marks=pytest.mark.xfail(
                sys.platform == "win32",
                reason="its damaged label does not crash Windows' pyreadstat",
            ),
        ),
        ("bad.dta", "Stata file is damaged"),
        ("half.xpt", "damaged or cut short"),
        ("hole.xls", "damaged"),
        ("zero_tail.csv", "damaged"),
        ("far_cell.xlsx", "“Sheet1” spans far more cells.*stray cell"),
        ("far_cell.xls", "stray cell"),
    ],
)
def test_known_files_are_refused_with_the_cause(name, cause):
    with pytest.raises(CartStudioError, match=cause):
        read_table(DAMAGED / name)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_hole_is_noticed_and_the_whole_file_has_no_notice(tmp_path, suffix):
    path = written(tmp_path, suffix)
    table = read_table(path)
    assert (len(table.frame), said(table)) == (300, "")
    content = path.read_bytes()
    middle = len(content) // 2 if suffix == "xlsx" else content.rindex(b"right") - 1500
    path.write_bytes(zeroed(content, middle, 512))
    assert "damaged" in verdict(path)


@pytest.mark.parametrize("start", [2048, 20480, 30000])
def test_a_hole_anywhere_in_an_xls_file(save, start):
    assert len(read_table(DAMAGED / "whole.xls").frame) == 344
    content = zeroed((DAMAGED / "whole.xls").read_bytes(), start, 256)
    assert "damaged" in verdict(save(content, "table.xls"))


@pytest.mark.parametrize(("suffix", "lost"), [("xpt", 160), ("xpt", 13 * 9), ("v8.xpt", 13 * 80)])
def test_a_transport_file_cut_at_the_end_of_a_record_or_row(tmp_path, suffix, lost):
    path = written(tmp_path, suffix)
    path.write_bytes(path.read_bytes()[:-lost])
    assert "cut short" in verdict(path)


def test_a_changed_digit_in_a_workbook_fails_its_checksum(tmp_path, save):
    plain = tmp_path / "plain.xlsx"
    with zipfile.ZipFile(written(tmp_path, "xlsx")) as old, zipfile.ZipFile(plain, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    assert verdict(plain) == ""
    assert "damaged" in verdict(save(plain.read_bytes().replace(b">77.5<", b">97.5<"), "a.xlsx"))


def test_ordinary_zeros_are_not_damage(tmp_path, read):
    padded = "name,n\n" + "".join(f"{'abcdef' * 6:\0<45},{n}\n" for n in range(9))
    assert len(read(padded).frame) == 9
    counts = pd.DataFrame({"a": [0, 0, 0, 1, 2, 3] * 5, "note": ["", "", "", "x", "", "y"] * 5})
    assert verdict(written(tmp_path, "dta", counts)) == ""


@pytest.mark.parametrize("far", ["XFD3", "XFD1048576", "ZZ90000"])
def test_a_far_cell_in_any_direction(tmp_path, far):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["a", 1, 2, 3])
        sheet.write(far, "x")
    assert "stray cell" in verdict(tmp_path / "far.xlsx")


@pytest.mark.parametrize("suffix", ["v8.xpt", "xlsx"])
def test_a_preview_is_not_taken_for_a_file_cut_short(tmp_path, suffix):
    assert len(preview(written(tmp_path, suffix), None, 10).frame) == 10


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Runs one line of Python as a reader in a child."""
    monkeypatch.syspath_prepend(tmp_path)

    def reader(line, progress, meanwhile=lambda: None):
        path = tmp_path / "odd_reader.py"
        path.write_text(f"import os, time\ndef read(path):\n    yield 1\n    {line}\n")
        with child.in_child(
            "odd_reader", path, {}, progress, Message.of_text("It is damaged.")
        ) as results:
            assert next(results) == 1
            meanwhile()
            return list(results)

    return reader


def test_cancel_kills_a_reader_that_is_stuck(reader):
    progress = Progress()
    with pytest.raises(Cancelled):  # which comes only once the child's end of the pipe has closed
        reader("time.sleep(999)", progress, progress.cancel)


def test_a_reader_that_is_stuck_is_given_up(reader, monkeypatch):
    monkeypatch.setattr(child, "_SILENT_SECONDS", 0.3)
    answered = Event()
    watch = child._watch
    monkeypatch.setattr(child, "_watch", lambda *given: answered.wait() and watch(*given))
    with pytest.raises(CartStudioError, match="It is damaged"):
        reader("time.sleep(999)", Progress(), answered.set)


def test_what_a_reader_prints_does_no_harm(reader):
    assert reader("os.write(1, b'warning'); yield 2", Progress()) == [2]


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "scripts" / "script.py"
    script.parent.mkdir()
    script.write_text(
        "import sys, cartstudio\nprint(len(cartstudio.read_table(sys.argv[1]).frame))"
    )
    (tmp_path / "msgspec.py").write_text("raise SystemExit")  # in the working folder
    command = [sys.executable, script, written(tmp_path, "sav")]
    settings = os.environ | {"PYTHONPATH": str(ROOT)}
    assert subprocess.check_output(command, cwd=tmp_path, env=settings).split() == [b"300"]


def test_a_sas_file_that_has_lost_its_columns_is_not_called_empty(tmp_path):
    path = written(tmp_path, "sas7bdat")
    content = path.read_bytes()
    path.write_bytes(content[:20_000].ljust(len(content), b"\0"))
    assert "damaged" in verdict(path)


def test_an_xls_cell_whose_length_swallows_later_rows(save):
    content = (DAMAGED / "whole.xls").read_bytes()
    header = content.index(b"\xfd\x00\x0a\x00", 20_000)
    longer = content[: header + 2] + bytes([10 + 14]) + content[header + 3 :]
    assert "damaged" in verdict(save(longer, "table.xls"))
