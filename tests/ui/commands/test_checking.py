import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from tests.tree.drift.test_drift import customers
from tests.ui.user import cells_of

CHECK = "File", "Check on a newer file"


@pytest.fixture
def newer(user, tmp_path):
    user.open_frame(customers(0), tmp_path)
    frame = customers(1, high=0.1)
    frame.loc[:299, "x"] += 1
    frame.to_csv(tmp_path / "newer.csv", index=False)
    return tmp_path / "newer.csv"


def test_the_verdict_is_shown_copied_and_saved(user, newer, tmp_path):
    def read(dialog):
        assert dialog.verdict.text().startswith("The tree no longer holds")
        segments = cells_of(dialog.segments)
        assert len(segments) == user.tree.leaf_count
        assert segments[0][6].startswith("rate down")
        (shift,) = cells_of(dialog.columns)
        assert (shift[0], *shift[2:5]) == ("x", "0%", "20%", "left the training range")
        assert not dialog.grab().isNull()
        user.press("Copy as text", within=dialog)
        assert QApplication.clipboard().text().startswith(dialog.verdict.text())
        user.press("Save the figures…", within=dialog)

    before = user.project
    user.menu(*CHECK, answers=[newer, read, tmp_path / "figures.xlsx"])
    assert (
        "rate down" in pd.read_excel(tmp_path / "figures.xlsx", engine="openpyxl").change.tolist()
    )
    assert user.project is before


def test_the_file_can_become_the_test_file(user, newer):
    user.menu(*CHECK, answers=[newer, "Use as the test file"])
    assert user.project.score.basis == "test file"


def test_classifying_gives_the_verdict_too_and_a_bad_file_one_sentence(user, newer):
    def read(dialog):
        assert "The tree no longer holds" in user.texts(dialog)
        dialog.reject()

    user.menu("File", "Classify a file", answers=[newer, read])
    newer.write_text("")
    user.menu(*CHECK, answers=[newer])
    assert user.problem == "The file is empty."
