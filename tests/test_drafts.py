"""Drafts are private, and those of dead writers are cleared."""

import os
import stat
import subprocess
import sys
from contextlib import ExitStack

import pytest

from cartstudio.drafts import clear_stale_drafts
from cartstudio.errors import CartStudioError
from cartstudio.files import replacing

WRITER = """
import pathlib, sys
from cartstudio.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("rows")
    print(draft.name, flush=True)
    input()
"""


def write(path):
    with replacing(path) as draft:
        draft.write_text("rows")
        return mode_of(draft)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_draft_is_private_and_the_file_gets_the_usual_or_its_old_mode(tmp_path):
    path = tmp_path / "a.csv"
    usual = os.umask(0o027)
    try:
        assert (write(path), mode_of(path)) == (0o600, 0o640)
        path.chmod(0o664)
        assert (write(path), mode_of(path)) == (0o600, 0o664)
    finally:
        os.umask(usual)
    assert list(tmp_path.iterdir()) == [path]


def test_a_draft_stays_while_its_writer_lives_and_goes_with_the_next_save(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "a.cart"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        draft = tmp_path / writer.stdout.readline().decode().strip()
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        write(tmp_path / "other.csv")
        assert draft.read_text() == "rows"
        os.utime(draft)
        writer.kill()
        writer.wait()
    write(tmp_path / "other.csv")
    assert list(tmp_path.iterdir()) == [tmp_path / "other.csv"]


def test_another_draft_of_this_process_is_left_alone(tmp_path):
    with replacing(tmp_path / "a.csv") as draft:
        draft.write_text("first")
        write(tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_text() == "first"


def test_no_file_of_the_user_is_cleared(tmp_path):
    own = {"sales.csv", ".sales-0a1b2c3d.csv", ".never saved-12345678.cart"}
    for name in own:
        (tmp_path / name).write_text("rows")
        os.utime(tmp_path / name, (0, 0))
    clear_stale_drafts(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == own


def test_a_file_that_is_opened_while_its_draft_is_written_stays_as_it_was(tmp_path, open_in_excel):
    path = tmp_path / "a.csv"
    path.write_text("old")
    refused = pytest.raises(CartStudioError, match="close it and try again")
    with ExitStack() as excel, refused, replacing(path) as draft:
        draft.write_text("new")
        excel.enter_context(open_in_excel(path))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
