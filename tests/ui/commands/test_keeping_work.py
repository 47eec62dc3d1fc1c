"""Two windows on one project, crashes, full disks, and printing."""

import errno
import shutil
import stat
import sys

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QColor, QPageRanges
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QLineEdit

from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.ui.commands import file_commands
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.state import recovery
from tests.tables import penguins
from tests.ui.user import CONTROL, Key, plain, wait_until

THEIRS = {"Adelie": "#123456"}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(recovery, "QUIET_MILLISECONDS", 1)
    monkeypatch.setattr(recovery, "RETRY_MILLISECONDS", 20)


@pytest.fixture
def path(birds, tmp_path):
    """A saved project, edited since."""
    birds.key(Key.Key_S, CONTROL, answers=[tmp_path / "work.cart"])
    birds.option("Start from the root")
    return tmp_path / "work.cart"


def save_elsewhere(path):
    save_project(path, open_project(path)[0], View(colours=THEIRS))
    return path.read_bytes()


def is_edited(path):
    return open_project(path)[0].is_edited


def crash(user):
    """Start again, with the safety copy left as a killed process leaves it."""
    copy = user.space.files.safety_copy.path
    wait_until(copy.exists)
    user.settle()
    for suffix in (".cart", ".json"):
        shutil.copy(copy.with_suffix(suffix), copy.with_name(f"work-crashed{suffix}"))
    user.leave()
    user.__init__()


def open_file(user, path, *answers):
    user.menu("File", "Open", answers=[path, *answers])
    assert not user.answers


def test_the_second_of_two_windows_to_save_is_asked(birds, path):
    first = birds.window
    second = birds.window = type(first)()
    second.show()
    open_file(birds, path)
    birds.key(Key.Key_Left, on=birds.space.pages.tree.foot.sizes.slider)
    birds.key(Key.Key_S, CONTROL)
    theirs = path.read_bytes()
    second.close()
    second.deleteLater()
    birds.window = first
    birds.key(Key.Key_S, CONTROL, answers=["Cancel"])
    assert (path.read_bytes(), first.isWindowModified()) == (theirs, True)
    birds.key(Key.Key_S, CONTROL, answers=["Replace it"])
    assert (is_edited(path), first.isWindowModified()) == (True, False)
    path.touch()
    birds.key(Key.Key_S, CONTROL)  # neither its own save nor a new date is a change


def test_saving_on_closing_keeps_both_versions_by_default(birds, path):
    def take_the_default(dialog):
        assert "work.cart has changed" in dialog.text()
        birds.press(plain(dialog.defaultButton().text()), within=dialog)

    def take_the_name(dialog):
        assert dialog.findChild(QLineEdit, "fileNameEdit").text() == "work (copy).cart"
        birds.press("Save", within=dialog)

    theirs = save_elsewhere(path)
    birds.menu("File", "Quit", answers=["Save", "Cancel"])
    assert birds.window.isVisible()
    birds.menu("File", "Quit", answers=["Save", take_the_default, take_the_name])
    assert not birds.window.isVisible()
    assert path.read_bytes() == theirs
    assert is_edited(path.with_name("work (copy).cart"))


def test_a_save_that_lands_during_ours_is_noticed(birds, path, monkeypatch):
    def overtaken(*arguments, **options):
        save_project(*arguments, **options)
        save_elsewhere(path)

    birds.space.files.safety_copy.drop()
    monkeypatch.setattr(file_commands, "save_project", overtaken)
    birds.key(Key.Key_S, CONTROL, answers=["Cancel"])
    assert open_project(path)[1].colours == THEIRS


def test_no_other_command_writes_over_the_projects_own_file(birds, path, monkeypatch):
    theirs = save_elsewhere(path)
    birds.page("Share")
    birds.press("Save the rules as text…", path, "Yes")
    assert path.with_name("work.cart.txt").exists()
    monkeypatch.setattr(prompts, "file_to_write", lambda *_: path)
    birds.menu("File", "Save as", answers=["Cancel"])
    birds.menu("File", "Save tree only")
    assert "choose another name" in birds.problem
    assert path.read_bytes() == theirs
    save_project(path, birds.project, View(), tree_only=True)
    birds.answers.append("Don't save")
    birds.open(path)
    theirs = save_elsewhere(path)
    birds.menu("File", "Save tree only", answers=["Cancel"])
    assert (birds.answers, path.read_bytes()) == ([], theirs)


def test_opening_a_project_after_a_crash_offers_its_work_by_name(birds, path):
    def recover(dialog):
        assert "unsaved work on work.cart" in dialog.text()
        birds.press("Recover it", within=dialog)

    crash(birds)
    assert "unsaved work on work.cart" in birds.texts()
    open_file(birds, path, "Cancel")
    assert birds.space is None
    open_file(birds, path, "Not now")
    assert not birds.project.is_edited
    birds.key(Key.Key_S, CONTROL)
    theirs = save_elsewhere(path)
    open_file(birds, path, recover)
    assert birds.project.is_edited
    assert birds.window.windowTitle().startswith("work.cart")
    birds.key(Key.Key_S, CONTROL, answers=["Cancel"])  # the file has moved on since the crash
    assert path.read_bytes() == theirs


def test_recovered_work_is_saved_to_its_own_file(birds, path, own_folder):
    crash(birds)
    birds.press("Recover it")
    birds.key(Key.Key_S, CONTROL)
    assert is_edited(path)
    wait_until(lambda: not any((own_folder / "unsaved").iterdir()))


def test_work_never_saved_is_offered_with_its_table_until_discarded(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    user.option("Start from the root")
    crash(user)
    user.press("Penguins")
    assert [each.note.name for each in recovery.leftovers()] == ["table.csv"]
    open_file(user, tmp_path / "table.csv", "Discard it")
    assert recovery.leftovers() == []


def test_a_copy_from_version_1_is_mentioned_and_stale_drafts_go(birds, path, own_folder):
    crash(birds)
    (own_folder / "unsaved" / "work-crashed.json").unlink()
    draft = path.with_name(".other-0a1b2c3d.cartstudio-draft.csv")
    draft.write_text("rows")
    open_file(birds, path)
    assert not draft.exists()
    birds.press("Recover it")
    assert birds.project.is_edited


def test_every_colour_change_is_put_aside_privately(birds):
    copy = birds.space.files.safety_copy.path
    for colour in ("#cc0000", "#00cc00"):

        def choose(dialog, colour=colour):
            dialog.setCurrentColor(QColor(colour))
            birds.press("OK", within=dialog)

        birds.menu("View", "Class colours", "Gentoo", answers=[choose])
        wanted = {"Gentoo": colour}
        wait_until(lambda w=wanted: copy.exists() and open_project(copy)[1].colours == w, 20)
    assert sys.platform == "win32" or stat.S_IMODE(copy.stat().st_mode) == 0o600


def test_a_failed_safety_copy_is_told_once_and_tried_again(birds, monkeypatch):
    tries = []

    def full_disk(*_, **__):
        tries.append(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(file_commands, "save_project", full_disk)
    birds.option("Start from the root")
    wait_until(lambda: "can be kept: no space left on device" in birds.problem)
    birds.press("Dismiss")
    so_far = len(tries)
    wait_until(lambda: len(tries) > so_far + 1)
    assert (birds.problem, "No safety copy" in birds.texts()) == ("", True)
    monkeypatch.setattr(file_commands, "save_project", save_project)
    wait_until(lambda: "No safety copy" not in birds.texts())
    assert is_edited(birds.space.files.safety_copy.path)


def test_a_safety_folder_that_cannot_be_made_is_told(birds, own_folder):
    own_folder.mkdir(exist_ok=True)
    (own_folder / "unsaved").touch()
    birds.option("Start from the root")
    wait_until(lambda: "cannot be written to" in birds.problem)
    assert birds.project.is_edited


def test_printing_follows_the_range_the_order_and_the_copies(birds, tmp_path, monkeypatch):
    def printed(name, ranges="", copies=1, collate=True, order=QPrinter.PageOrder.FirstPageFirst):
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFileName(str(tmp_path / name))
        if ranges:
            printer.setPrintRange(QPrinter.PrintRange.PageRange)
            printer.setPageRanges(QPageRanges.fromString(ranges))
        printer.setCopyCount(copies)
        printer.setCollateCopies(collate)
        printer.setPageOrder(order)
        monkeypatch.setattr(prompts, "printer", lambda _: printer)
        birds.page("Share")
        birds.press("Report: Options…", "Print…")
        pages = PdfReader(tmp_path / name).pages if (tmp_path / name).exists() else []
        return [page.extract_text() for page in pages]

    every = printed("all.pdf")
    one, _, three, four = every[:4]
    assert printed("some.pdf", "1,3-4", copies=2) == [one, three, four] * 2
    backwards = printed("back.pdf", "3-4", 2, False, QPrinter.PageOrder.LastPageFirst)
    assert backwards == [four, four, three, three]
    assert printed("none.pdf", "90-99") == []
    assert birds.problem == f"Nothing was printed, as the last page is page {len(every)}."
