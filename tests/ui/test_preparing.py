"""Preparing a table by pointing and clicking."""

import pandas as pd
import pytest
from PySide6.QtTest import QTest

from tests.data.test_preparing import bookings
from tests.ui.user import CONTROL, LEFT, Key


@pytest.fixture
def guest(user, tmp_path):
    bookings(tmp_path / "old.csv")
    return user.open(tmp_path / "old.csv", "answer")


def keeping(user, column, value):
    def answer(dialog):
        line = dialog.rows[0]
        user.choose(line.column, column, within=dialog)
        assert not dialog.buttons["ok"].isEnabled()
        texts = [line.values.item(at).text() for at in range(line.values.count())]
        at = next(at for at, text in enumerate(texts) if text.startswith(value))
        user.click_cell(line.values, at, within=dialog)
        QTest.keyClick(line.values, Key.Key_Space)
        user.settle(dialog)
        assert dialog.outcome.text().startswith("Keeps ")
        user.press("Keep these rows", within=dialog)

    return answer


def adding(user, name, *columns):
    def answer(dialog):
        for choice, column in zip(dialog.columns, columns, strict=True):
            user.choose(choice, column, within=dialog)
        user.type(dialog.name, name, within=dialog)
        assert dialog.outcome.text().startswith(f"{name.capitalize()}: from 0 to ")
        user.press("Add the column", within=dialog)

    return answer


def select(user, dialog, *values):
    view = dialog.values
    view.clearSelection()
    for at in range(view.topLevelItemCount()):
        if (item := view.topLevelItem(at)).text(0) in values:
            view.scrollToItem(item)
            user.click(view.viewport(), view.visualItemRect(item).center(), LEFT, CONTROL, dialog)


def test_steps_are_added_changed_removed_and_undone(guest):
    guest.prepare("Filter rows", answers=[keeping(guest, "Region", "North")])
    assert "Only rows where region is North" in guest.texts()
    assert " of 400 rows" in guest.page("Data").corner.facts.text()
    assert "only rows where region is North" in guest.texts(guest.page("Tree"))
    guest.prepare("New column", answers=[adding(guest, "nights", "Week", "Weekend")])

    def group(dialog):
        guest.choose(dialog.column, "Answer", within=dialog)
        select(guest, dialog, "Agree", "Strongly agree")
        guest.type(dialog.name, "for", enter=True, within=dialog)
        guest.press("Call all the others", within=dialog)
        guest.press("Change the values", within=dialog)

    guest.prepare("Change values", answers=[group])
    assert guest.tree.schema.target.classes == ("Other", "for")
    assert guest.project.assessment.score.right == 1

    def rename(dialog):
        guest.choose(dialog.column, "Answer", within=dialog)
        guest.type(dialog.name, "Price", within=dialog)
        assert "already a column" in dialog.complaint.text()
        guest.type(dialog.name, "view", within=dialog)
        guest.press("Rename", within=dialog)

    guest.prepare("Rename", answers=[rename])
    assert guest.tree.schema.target.name == "view"

    def turn_round(dialog):
        guest.choose(dialog.rows[0].comparison, "is not", within=dialog)
        guest.press("Keep these rows", within=dialog)

    guest.press("Change…", turn_round)
    assert set(guest.project.source.table.frame["region"]) == {"South"}
    guest.press("Remove")
    assert (len(guest.project.source.table.frame), len(guest.project.source.steps)) == (400, 3)
    assert "Only rows" not in guest.texts()
    guest.undo()
    assert set(guest.project.source.table.frame["region"]) == {"South"}


def test_only_this_boxs_rows(birds):
    expected = birds.project.source.table.row_numbers[birds.project.assessment.rows_at(2)].tolist()
    birds.click_node(2)
    birds.prepare("Only this box", answers=["Keep these rows"])
    assert birds.project.source.table.row_numbers.tolist() == expected


def test_a_reloaded_source_is_prepared_again_and_loses_no_step(guest, tmp_path):
    guest.prepare("New column", answers=[adding(guest, "nights", "Week", "Weekend")])
    newer = bookings(tmp_path / "old.csv", 1)
    newer.drop(columns="weekend").to_csv(tmp_path / "old.csv", index=False)
    guest.menu("File", "Reload")
    assert "is skipped. There is no column called “weekend”." in guest.texts()
    newer.to_csv(tmp_path / "old.csv", index=False)
    guest.menu("File", "Reload")
    assert guest.project.source.table.frame["nights"].tolist() == list(
        newer["week"] + newer["weekend"]
    )


def test_like_columns_ranges_and_dates_come_back_as_they_were_set(user, tmp_path):
    frame = pd.DataFrame(
        {
            "q1": ["red", "blue", "skip", "red"] * 10,
            "q2": ["skip", "red", "blue", "blue", "red"] * 8,
            "age": [at * 1.5 for at in range(40)],
            "seen": pd.date_range("2024-01-01", periods=40, freq="12h"),
            "y": list("aab") * 13 + ["b"],
        }
    )
    user.open_frame(frame, tmp_path)

    def blank(dialog):
        user.choose(dialog.column, "Q1", within=dialog)
        user.click_cell(dialog.others, 0, within=dialog)
        QTest.keyClick(dialog.others, Key.Key_Space)
        select(user, dialog, "skip")
        user.press("Mark as blank", within=dialog)
        select(user, dialog, "blue")
        user.press("Up", within=dialog)
        user.press("Change the values", within=dialog)

    def ranges(dialog):
        user.choose(dialog.operation, "Ranges", within=dialog)
        user.choose(dialog.columns[0], "Age", within=dialog)
        user.type(dialog.cuts, "soon", within=dialog)
        assert "not a value of age" in dialog.complaint.text()
        user.type(dialog.cuts, "18; 7.5", within=dialog)
        user.press("Add the column", within=dialog)

    def until(dialog):
        user.choose(dialog.rows[0].column, "Seen", within=dialog)
        user.type(dialog.rows[0].number, "2024-01-15", within=dialog)
        user.press("Keep these rows", within=dialog)

    for entry, answer in (("Change values", blank), ("New column", ranges), ("Filter", until)):
        user.prepare(entry, answers=[answer])
    prepared = user.project.source.table.frame
    assert len(prepared) == 30
    assert [list(prepared[name].cat.categories) for name in ("q1", "q2")] == [["blue", "red"]] * 2
    assert prepared["age in ranges"].value_counts(sort=False).tolist() == [6, 7, 17]

    def unchanged(dialog):
        shown.append(dialog.step())
        dialog.reject()

    shown = []
    for at in range(3):
        user.answers.append(unchanged)
        user.space.preparing.change(at)
        user.settle()
    assert tuple(shown) == user.project.source.steps


def test_a_yes_or_no_column_is_filtered_by_its_value_and_blank_answers_are_told_once(
    user, tmp_path
):
    frame = pd.DataFrame({"smokes": [0, 1] * 30, "age": [20, 30, 70] * 20, "y": list("aab") * 20})
    frame.loc[:2, "y"] = None
    user.open_frame(frame, tmp_path)
    told = user.texts(user.page("Data"))
    assert "is blank in 3 rows" in told and "left out of growing" not in told

    def smokers(dialog):
        user.choose(dialog.rows[0].column, "Smokes", within=dialog)
        user.type(dialog.rows[0].number, "1", within=dialog)
        user.press("Keep these rows", within=dialog)

    user.prepare("Filter rows", answers=[smokers])
    assert "Only rows where smokes is 1" in user.texts()
