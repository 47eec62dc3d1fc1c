"""The Score page, with real clicks and keys."""

import pandas as pd
import pytest
from pptx import Presentation
from PySide6.QtCore import QAbstractTableModel, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from cartstudio import read_table
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.widgets.lists import TableModel
from cartstudio.wording.outcomes import words_for
from tests.project.test_new_row_filter import IN_2023, KNOWN, grown_with, keep, sales
from tests.tables import penguins
from tests.tree.drift.test_drift import customers
from tests.ui.user import CONTROL, LEFT, NO_KEYS, Key, cells_of


def with_ids(frame, letter):
    return frame.assign(customer_id=[f"{letter}{at:04}" for at in range(len(frame))])


def score(user, path):
    user.key(Key.Key_K, CONTROL, on=user.window, answers=[path])
    return user.space.pages.current


def column(page, heading):
    cells = page.results.grid.cells
    return [cells.text(line, cells.headings.index(heading)) for line in range(cells.rows)]


@pytest.fixture
def newer(user, tmp_path):
    user.open_frame(with_ids(customers(0), "A"), tmp_path)
    frame = with_ids(customers(1, high=0.1), "B")
    frame.loc[:299, "x"] += 1
    frame.to_csv(tmp_path / "newer.csv", index=False)
    return tmp_path / "newer.csv"


def test_the_numbers_of_a_text_file_stand_flush_right(user, newer):
    pd.read_csv(newer).assign(town="Leeds", fee="$1,200").to_csv(newer, index=False)
    cells = score(user, newer).results.grid.cells
    flush_right = {cells.headings[at].lower() for at in cells.numeric}
    assert {"x", "fee"} <= flush_right and "town" not in flush_right


def test_the_slides_warn_of_a_failed_check_while_its_file_is_open(user, newer, tmp_path):
    def slides_that_warn(name):
        user.menu("File", "Share as slides…", answers=[save, tmp_path / name])
        warning = "The tree no longer holds on the rows of newer.csv."
        slides = Presentation(tmp_path / name).slides
        return [warning in " ".join(slide.element.itertext()) for slide in slides]

    def save(dialog):
        user.press("Save…", within=dialog)

    score(user, newer)
    first, *_, last = slides_that_warn("failed.pptx")
    assert first and last
    user.page("Share")
    assert user.space.pages.current.commands.exports.usual("report").fails_on == "newer.csv"
    user.page("Score")
    user.press("Close it")
    assert not any(slides_that_warn("closed.pptx"))


def test_a_column_fits_values_far_down_a_sorted_file(user, newer):
    frame = pd.read_csv(newer)
    frame["town"] = ["Ely"] * 100 + ["Newcastle upon Tyne"] * (len(frame) - 100)
    frame.to_csv(newer, index=False)
    grid = score(user, newer).results.grid
    width = grid.columnWidth(grid.cells.headings.index("Town"))
    assert width > grid.fontMetrics().horizontalAdvance("Newcastle upon Tyne")


def test_the_verdict_is_shown_copied_saved_and_used_as_the_test(user, newer, tmp_path):
    before = user.project
    pane = score(user, newer).results.then_and_now
    assert "The tree no longer holds" in user.texts()
    user.press("Segments, then and now")
    segments = cells_of(pane.segments)
    assert len(segments) == user.tree.leaf_count
    assert segments[0][6].startswith("rate down")
    (shift,) = cells_of(pane.columns)
    assert (shift[0], *shift[2:5]) == ("x", "0%", "20%", "left the training range")
    assert not pane.grab().isNull()
    user.press("Copy as text")
    assert QApplication.clipboard().text().startswith(pane.verdict.text())
    user.press("Save the figures…", tmp_path / "figures.csv")
    assert "rate down" in pd.read_csv(tmp_path / "figures.csv").change.tolist()
    assert user.project is before
    user.press("Use as the test file")
    assert user.project.assessment.score.basis == "test file"


def test_why_it_moved_is_shown_and_saved_as_one_slide(user, newer, tmp_path):
    score(user, newer)
    assert "Why did it move?" in user.texts()
    assert "Where x is over 0.6" in user.texts()
    user.press("Save as a slide…", tmp_path / "moved.pptx")
    (slide,) = Presentation(tmp_path / "moved.pptx").slides
    assert " fell from " in slide.shapes.title.text


def test_a_row_is_found_by_its_identifier_and_traced(user, newer):
    results = score(user, newer).results
    user.key(Key.Key_F, CONTROL, on=user.window)
    assert results.search.hasFocus()
    user.type(results.search, "b0777", enter=True)
    assert [line[0] for line in cells_of(results.grid)] == ["B0777"]
    assert results.card.title.text().startswith("B0777 ")
    assert cells_of(results.grid)[0][1] in results.card.title.text()
    user.press("Trace it on the tree")
    assert user.state.page == PageName.TREE
    assert user.prediction.startswith("B0777 ")
    row = pd.read_csv(newer).iloc[777]
    assert user.state.record == row[["x", "z", "noise", "plan"]].to_dict()


def test_a_rows_card_is_copied_as_text_or_a_picture_and_saved_as_a_page(user, newer, tmp_path):
    results = score(user, newer).results
    user.type(results.search, "b0777", enter=True)
    title = results.card.title.text()
    user.press("Copy", within=results.card)
    text = QApplication.clipboard().text()
    assert text.startswith(f"{title}\n")
    assert "\n1. " in text
    user.press("Copy as picture")
    assert QApplication.clipboard().image().width() > 1000
    user.press("Save as page…", tmp_path / "card.html")
    assert f"<h1>{title}</h1>" in (tmp_path / "card.html").read_text(encoding="utf-8")


def test_the_rows_follow_the_tree_and_are_never_stale(user, newer):
    page = score(user, newer)
    ranks = list(map(int, column(page, "Segment")))
    assert ranks == sorted(ranks)
    assert ranks[-1] > 1
    user.page("Tree")
    user.space.document.resize(0)
    user.settle()
    user.state.open_page(PageName.SCORE)
    assert page.results.grid.cells.rows == 0
    assert not page.results.keep.save.isVisible()
    user.settle()
    assert column(page, "Segment") == ["1"] * 1500
    user.press("Close it")
    assert page.invitation.isVisible()


def test_a_call_list_keeps_the_flagged_rows_a_share_or_a_number(user, newer, tmp_path):
    project = user.project.with_cut_off(CutOff.parse("40%"))
    user.space.document.begin(project)
    user.space.exports.call_list.trigger()
    user.press("Or score the rows of table.csv")
    page = user.space.pages.current
    flagged = project.assessment.flagging.rows
    assert page.headline.title.text() == f"The flagged segments hold {flagged} of 1,500 customers"
    assert page.results.keep.save.text() == "Save 600 customers…" and flagged != 600
    assert "tie, so the first" in user.texts()
    user.choose(page.results.keep.choice, "those flagged")
    user.press(f"Save {flagged} customers…", tmp_path / "calls.xlsx")
    calls = pd.read_excel(tmp_path / "calls.xlsx", engine="openpyxl")
    assert calls.customer_id.tolist() == column(page, "Customer ID")
    assert calls.flagged.all()
    box = page.results.keep
    user.choose(box.choice, "the highest")
    user.type(box.amount, "15%")
    assert page.results.grid.cells.rows == 225
    user.type(box.amount, "500")
    assert box.save.text() == "Save 500 customers…"
    user.type(box.amount, "lots")
    assert "is not a number of rows" in user.texts()
    assert not box.save.isEnabled()
    user.choose(box.choice, "them all")
    user.press("Highest first")
    assert column(page, "Customer ID")[:2] == ["A0000", "A0001"]


def test_a_dropped_file_is_scored_and_a_bad_one_gets_one_sentence(user, newer):
    def drop():
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(newer)])
        how = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
        QApplication.sendEvent(page, QDragEnterEvent(QPointF(page.rect().center()), *how))
        QApplication.sendEvent(page, QDropEvent(QPointF(page.rect().center()), *how))
        user.settle()

    before = user.project
    page = user.page("Score")
    customers(1).assign(y="no").to_csv(newer, index=False)
    drop()
    assert "looks like a placeholder" in user.texts()
    user.press("Segments, then and now")
    with pytest.raises(AssertionError, match="No button"):
        user.button("Use as the test file")
    newer.write_text("")
    drop()
    assert page.invitation.problem.text() == "The file is empty."
    assert user.project is before


def test_an_odd_column_is_matched_on_the_page(birds, tmp_path):
    new = penguins().assign(body_mass_g=1234)  # Training rows would not be scored.
    # The likest name that is left is bill_depth_mm, which must not be suggested.
    new.rename(columns={"bill_length_mm": "Beak"}).to_excel(tmp_path / "new.xlsx", index=False)
    page = score(birds, tmp_path / "new.xlsx")
    assert page.headline.title.text() == "new.xlsx lacks 1 column that the tree needs"
    assert not page.matching.score.isEnabled()
    birds.choose(page.matching.choices["bill_length_mm"], "Beak")
    birds.press("Score the file")
    expected = birds.tree.predict(penguins()).tolist()
    assert f"{expected.count('Adelie')} as “Adelie”" in page.headline.title.text()
    assert "96% right" in birds.texts()
    assert column(page, "Predicted") == expected
    birds.press("Save 344 rows…", tmp_path / "out")
    assert read_table(tmp_path / "out.xlsx").frame["prediction"].tolist() == expected


def test_a_notice_has_its_remedy_one_click_away(birds, tmp_path):
    totals = {"species": "Total", **penguins().select_dtypes("float").sum().round(1)}
    pd.concat([penguins(), pd.DataFrame([totals])]).to_csv(tmp_path / "new.csv", index=False)
    results = score(birds, tmp_path / "new.csv").results
    assert results.grid.cells.rows == 344
    birds.press(next(n for n in results.scored.classified.notices if n.remedy).remedy_text)
    assert results.grid.cells.rows == 345


def test_a_number_is_shown_rounded_with_the_highest_first(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "body_mass_g")
    page = score(user, tmp_path / "table.csv")
    highest = words_for(user.tree).answer(user.project.segments.leaves[0])
    assert page.results.grid.cells.text(0, 1) == highest
    assert page.headline.title.text().endswith(highest)


def test_next_years_call_list_is_full_and_an_empty_one_cannot_be_saved(user, tmp_path):
    project = grown_with(tmp_path, [keep(KNOWN, IN_2023)])
    save_project(tmp_path / "a.cart", project, View(), tree_only=True)
    user.open(tmp_path / "a.cart")
    user.space.exports.call_list.trigger()
    new = sales(1, 30, [2024]).assign(y=None)
    new.to_csv(tmp_path / "new.csv", index=False)
    results = score(user, tmp_path / "new.csv").results
    assert results.grid.cells.rows == (new.x > 0.6).sum()
    assert "later rows are taken too" in user.texts()
    new.assign(x=0.1).to_csv(tmp_path / "new.csv", index=False)
    score(user, tmp_path / "new.csv")
    assert "would be empty" in user.texts()
    assert not results.keep.save.isEnabled()


def test_selecting_every_row_asks_about_only_those_in_sight(user, newer, monkeypatch):
    asked = set()

    def flags(model, index):
        asked.add(index.row())
        return QAbstractTableModel.flags(model, index)

    monkeypatch.setattr(TableModel, "flags", flags, raising=False)
    grid = score(user, newer).results.grid
    user.key(Key.Key_A, CONTROL, on=grid)
    assert grid.selectionModel().isRowSelected(1499)
    grid.grab()
    assert 0 < len(asked) < 100
