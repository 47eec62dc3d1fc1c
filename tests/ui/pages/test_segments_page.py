"""The Segments page: the list, the cut-off, and what acting on it brings."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from cartstudio.diagram.text import width_of
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.growing.pruning_path import index_within
from cartstudio.ui.pages.segments.chips import flow
from cartstudio.ui.state.page_name import PageName
from tests.project.test_priors import screening
from tests.project.test_row_values import MONEY, accounts
from tests.tables import SAMPLES
from tests.ui.pages.test_check_page import at, part
from tests.ui.user import CONTROL, Key, cells_of


@pytest.fixture
def page(user):
    return user.open(SAMPLES / "churn.csv", "Churn").page("Segments")


def from_the_menu(user, entry, *answers):
    user.press("Table…")
    user.answers += answers
    user.pick_from_popup(entry)


def resize(user, leaves):
    user.space.document.resize(index_within(user.project.grown.model.sequence, leaves))
    user.settle()


def test_the_usual_sizes_are_in_sight_and_hundreds_are_measured_as_they_come(user, page):
    sheet = page.listing.sheet
    resize(user, 16)
    assert sheet.cells.rows >= 12
    assert sheet.verticalHeader().length() <= sheet.viewport().height()
    assert sheet.horizontalScrollBar().maximum() == 0
    resize(user, 2000)
    assert sheet.lines.chips.cache_info().currsize < 30 < sheet.cells.rows
    user.click_cell(sheet, 0)
    user.key(Key.Key_End, CONTROL, on=sheet)
    assert user.state.view.selected == user.project.segments.leaves[-1]
    assert sheet.rowViewportPosition(sheet.cells.rows - 1) < sheet.viewport().height()


@pytest.mark.parametrize("width", [90, 250, 600])
def test_conditions_wrap_and_lose_no_letter(qtbot, width):
    chips = [("How do you like your steak prepared?", "Rare or Medium rare"), ("x" * 70, "≤ 3")]
    runs = flow(chips, width, 13)
    assert all(run.x + width_of(run.text, 13, run.is_value) <= width for run in runs)
    written = "".join(run.text for run in runs).replace(" ", "")
    assert written == "".join(map("".join, chips)).replace(" ", "")


def test_the_cut_off_moves_by_line_curve_and_keys_and_the_figures_follow(user, page):
    sheet = page.listing.sheet
    history = user.space.document.history
    assert user.project.cut_off is None and "suggestion" in user.texts(page)
    ends = [QPoint(200, sheet.rowViewportPosition(line) + 2) for line in (1, 4)]
    user.drag(sheet.viewport(), QPoint(200, sheet.cut_y), *ends)
    assert (user.project.assessment.flagging.count, history.count()) == (4, 1)
    sheet.setFocus()
    user.key(Key.Key_Up, CONTROL, on=sheet)
    assert sheet.cut == 3
    curve = page.acting.curve
    user.drag(curve, at(curve, 0.1, 0.3), at(curve, 0.6, 0.9))
    flagging = user.project.assessment.flagging
    catch = flagging.catch
    assert sheet.cut == flagging.count > 3 and history.count() == 3
    assert curve.chart.mark[1] == pytest.approx(catch.recall)
    acting = page.acting
    assert [each.figure.text() for each in (acting.reached, acting.found, acting.right)] == [
        f"{flagging.rows:,}",
        f"{catch.recall:.0%}",
        f"{catch.hits / (catch.hits + catch.false_alarms):.0%}",
    ]
    title = page.headline.title.text()
    assert title.startswith(f"The top {sheet.cut} segments hold {flagging.rows:,} ")
    assert title.endswith(f"{catch.recall:.0%} of all Churn")


def test_a_cut_off_is_a_way_and_an_amount_or_counts_money(user, page):
    def price(dialog):
        user.type(dialog.cost, "40", within=dialog)
        user.press("OK", within=dialog)

    fields = page.acting.fields
    user.type(fields.amount, "12.5", enter=True)
    assert user.project.cut_off == CutOff("share", 0.125)
    rows = user.project.assessment.flagging.rows
    user.choose(fields.way, "this many")
    assert user.project.cut_off == CutOff("rows", rows)
    user.choose(fields.way, "enough to find")
    user.type(fields.amount, "80", enter=True)
    assert user.project.cut_off == CutOff("recall", 0.8)
    assert user.space.document.history.count() == 4
    user.press("Count money instead…", price)
    best = user.project.assessment.flagging.profit
    assert f"Profit: {best:,.0f} per 1,000 rows" in user.texts(page)
    user.choose(fields.way, "the likeliest")
    user.type(fields.amount, "80", enter=True)
    assert user.project.assessment.flagging.profit < best
    user.press("Remove the cut-off")
    assert user.project.cut_off is None


def test_a_cut_off_by_chance_starts_at_the_line(user, page):
    fields = page.acting.fields
    suggested = page.listing.sheet.cut
    user.choose(fields.way, "a chance of at least")
    assert user.project.assessment.flagging.count == suggested
    user.type(fields.amount, "99", enter=True)
    assert user.project.cut_off == CutOff("chance", 0.99)
    assert page.headline.title.text() == "No segment has so high a chance"


def test_a_call_list_ends_at_the_suggested_line(user, page):
    suggested = page.listing.sheet.cut
    user.press("Make a call list…")
    assert user.project.assessment.flagging.count == suggested
    assert user.state.page is PageName.SCORE


def test_a_segment_is_named_copied_saved_and_opened(user, page, tmp_path):
    def name(dialog):
        user.type(dialog.field, "Call first", within=dialog)
        user.press("OK", within=dialog)

    sheet = page.listing.sheet
    user.click_cell(sheet, 1, 1)
    user.press("Name it…", name)
    assert cells_of(sheet)[1][1].startswith("Call first: ")
    lift = sheet.cells.headings.index("Lift")
    assert sheet.isColumnHidden(lift)
    from_the_menu(user, "Show all the figures")
    assert not sheet.isColumnHidden(lift)
    from_the_menu(user, "Copy the table")
    assert QGuiApplication.clipboard().text().splitlines()[2].startswith("2\tCall first: ")
    from_the_menu(user, "Save the table…", tmp_path / "segments.xlsx")
    assert pd.read_excel(tmp_path / "segments.xlsx", engine="openpyxl")["name"][1] == "Call first"
    user.undo()
    assert "Call first" not in cells_of(sheet)[1][1]
    sheet.setFocus()
    user.key(Key.Key_Return, on=sheet)
    assert user.state.page is PageName.TREE
    assert user.state.view.selected == user.project.segments.leaves[1]
    user.page("Segments")
    user.press("Show its rows")
    assert user.space.pages.current.grid.model().rowCount() == user.project.segments.rows[1]


def test_classes_with_none_looked_for_are_sorted_and_copied(birds):
    page = birds.page("Segments")
    sheet = page.listing.sheet
    assert page.headline.title.text().endswith("which answer Adelie, Chinstrap or Gentoo")
    assert not page.acting.isVisible() and sheet.cut is None
    assert sheet.lines.chips(2) == [("Flipper length (mm)", "≥ 206"), ("Island", "Biscoe")]
    assert [cells_of(sheet)[2][at] for at in (2, 3, 5)] == ["122", "100%", "Gentoo"]
    birds.click_heading(sheet, 2)
    assert [line[2] for line in cells_of(sheet)] == ["8", "60", "122", "154"]
    birds.click_cell(sheet, 2)
    assert birds.state.view.selected == 5
    birds.key(Key.Key_C, CONTROL, on=sheet)
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("3\tFlipper")
    assert [line[0] for line in cells_of(page.importance.bars)] == [
        "Flipper length (mm): 58%",
        "Bill length (mm): 36%",
        "Island: 6%",
    ]


def test_the_bars_of_a_number_start_at_zero_on_either_side(user, tmp_path):
    x = np.arange(300) % 30
    y = x // 10 * 100 - 120 + np.arange(300) % 7 + 0.5
    page = user.open_frame(pd.DataFrame({"x": x, "y": y}), tmp_path).page("Segments")
    sheet = page.listing.sheet
    assert "runs from 83" in page.headline.title.text()
    assert sheet.lines.chips(1) == [("x", "10 to 19")]
    assert sheet.x_of(-116) < sheet.x_of(0) < sheet.x_of(83)
    assert 0 <= sheet.lines.along(-116) < sheet.lines.along(83) <= 1


def test_both_pages_follow_equal_shares(user, tmp_path):
    user.open_frame(screening(ill=(40, 10), well=(90, 360)).replace("ill", "=ill"), tmp_path)
    user.treat_classes_equally()
    page = user.page("Segments")
    assert "by your class shares" in page.headline.detail.text()
    assert [line[3] for line in cells_of(page.listing.sheet)] == ["80%", "20%"]
    from_the_menu(user, "Copy the table")
    assert "\t'=ill so far\n" in QGuiApplication.clipboard().text()
    matrix = part(user, "Right and wrong").matrix.sheet
    assert cells_of(matrix)[-1][:3] == ["Calls right", "80%", "80%"]


def test_each_rows_own_value_gives_a_profit_curve_and_ranks_the_call_list(user, tmp_path):
    def price(dialog):
        user.choose(dialog.column, "Worth", within=dialog)
        assert not dialog.value.isVisible()
        user.type(dialog.success, "25", within=dialog)
        user.type(dialog.cost, "20", within=dialog)
        user.press("OK", within=dialog)

    page = user.open_frame(accounts(0), tmp_path).page("Segments")
    user.press("Count money instead…", price)
    assert user.project.cut_off == MONEY
    curve = user.project.assessment.profit_curve
    assert page.acting.curve.chart.mark == (curve.stop_share, curve.stop_profit)
    assert f"Profit: {curve.stop_profit:,.0f} per 1,000 rows" in user.texts(page)
    user.press("Make a call list…")
    assert "Worth" in user.space.pages.current.invitation.needs.text()
    user.press("Or score the rows of table.csv")
    results = user.space.pages.current.results
    assert results.keep.choice.currentText() == "those that pay"
    assert f"{len(results.grid.rows):,} of " in user.texts(user.space.pages.current)
    assert "Flagged" not in results.grid.cells.headings
    at = results.grid.cells.headings.index("Expected gain")
    gains = [float(line[at].replace(",", "")) for line in cells_of(results.grid)]
    assert gains == sorted(gains, reverse=True) and gains[-1] >= 0
    user.page("Segments")
    user.press("Remove the cut-off")
    assert page.acting.curve.chart.title == "Gains"
