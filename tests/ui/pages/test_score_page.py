import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.project.test_new_row_filter import IN_2023, KNOWN, grown_with, keep, sales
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
    assert user.project.assessment.score.basis == "test file"


def test_classifying_gives_the_verdict_too_and_a_bad_file_one_sentence(user, newer):
    def read(dialog):
        assert "The tree no longer holds" in user.texts(dialog)
        dialog.reject()

    user.menu("File", "Classify a file", answers=[newer, read])
    newer.write_text("")
    user.menu(*CHECK, answers=[newer])
    assert user.problem == "The file is empty."


def test_a_tree_that_holds_is_no_warning_beside_classified_rows(user, newer):
    def read(dialog):
        assert "unlike training" in user.texts(dialog)
        assert "still holds" not in user.texts(dialog)
        dialog.reject()

    customers(1, 3000).query("x > 0.4").to_csv(newer, index=False)
    user.menu("File", "Classify a file", answers=[newer, read])


def test_a_placeholder_is_named_and_cannot_become_the_test_file(user, newer):
    def read(dialog):
        assert "looks like a placeholder" in dialog.verdict.text()
        assert "test" not in dialog.buttons
        dialog.reject()

    customers(1).assign(y="no").to_csv(newer, index=False)
    user.menu(*CHECK, answers=[newer, read])


def test_next_years_call_list_is_full_and_an_empty_one_cannot_be_saved(user, tmp_path):
    def read_full(dialog):
        assert len(cells_of(dialog.sheet)) == (new.x > 0.6).sum()
        assert "later rows are taken too" in dialog.summary.text()
        dialog.reject()

    def read_empty(dialog):
        assert "would be empty" in user.texts(dialog)
        assert not dialog.buttons["save"].isEnabled()
        dialog.reject()

    save_project(tmp_path / "a.cart", grown_with(tmp_path, [keep(KNOWN, IN_2023)]), View())
    user.open(tmp_path / "a.cart")
    user.tab("Segments")
    new = sales(1, 30, [2024]).assign(y=None)
    for rows, read in ((new, read_full), (new.assign(x=0.1), read_empty)):
        rows.to_csv(tmp_path / "new.csv", index=False)
        user.press("Call list…", tmp_path / "new.csv", read)
