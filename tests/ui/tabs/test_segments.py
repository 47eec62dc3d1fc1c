import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from cartstudio.diagram.shapes import Label
from cartstudio.wording.figures import figure_cells
from tests.tables import SAMPLES
from tests.ui.tabs.test_accuracy import at
from tests.ui.user import CONTROL, Key, cells_of


@pytest.fixture
def panel(user):
    user.open(SAMPLES / "churn.csv", "Churn")
    panel = user.space.tabs.panels["Segments"]
    assert panel.isVisible()
    return panel


def flag(user, panel, text):
    user.type(panel.cut_off.field.lineEdit(), text, enter=True)


def from_the_menu(user, entry, *answers):
    user.press("Table…")
    user.answers += answers
    user.pick_from_popup(entry)


def test_a_rule_takes_as_many_lines_as_it_needs(user, panel):
    sheet = panel.sheet
    user.window.resize(1366, 768)
    user.settle()
    assert sheet.rowViewportPosition(4) <= sheet.viewport().height()
    roomy = sheet.rowHeight(0)
    user.window.resize(1000, 768)
    user.settle()
    assert sheet.rowHeight(0) > roomy


def test_the_cut_off_is_dragged_on_the_gains_curve(user, panel):
    curve = panel.cut_off.curve
    user.drag(curve, at(curve, 0.1, 0.3), at(curve, 0.5, 0.85))
    flagging = user.project.assessment.flagging
    assert panel.sheet.cut == flagging.count > 2
    assert curve.chart.mark[1] == pytest.approx(flagging.catch.recall)
    assert "{} ({})".format(*figure_cells(curve.review)["sensitivity"][2:]) in user.texts(panel)
    assert user.space.document.history.count() == 1


def test_from_a_typed_share_to_a_call_list(user, panel, tmp_path):
    model = user.project.grown.model
    flag(user, panel, "15%")
    flagging = user.project.assessment.flagging
    assert user.project.grown.model is model
    assert "On rows it had not seen, that finds" in user.texts(panel)
    assert panel.sheet.cut == user.tree_view.item.diagram.flagged == flagging.count > 0
    answers = SAMPLES / "churn.csv", "Save the classified rows…", tmp_path / "calls.xlsx"
    user.press("Call list…", *answers)
    calls = pd.read_excel(tmp_path / "calls.xlsx", engine="openpyxl")
    assert len(calls) == flagging.rows
    assert calls["segment"].is_monotonic_increasing
    flag(user, panel, "lots")
    assert "“lots” is not a cut-off" in user.texts(panel)
    assert user.project.assessment.flagging is flagging
    user.space.document.resize(user.project.size_index - 1)
    assert user.project.cut_off == flagging.cut_off
    user.undo()
    user.undo()
    assert user.project.cut_off is None


def test_a_drag_is_one_step(user, panel):
    sheet = panel.sheet
    ends = [QPoint(200, sheet.rowViewportPosition(line) + 2) for line in (1, 2)]
    user.drag(sheet.viewport(), QPoint(200, sheet.cut_y), *ends)
    assert user.project.assessment.flagging.count == 2
    assert user.space.document.history.count() == 1


def test_the_most_profitable_cut(user, panel):
    def price(dialog):
        user.type(dialog.cost, "40", within=dialog)
        user.press("OK", within=dialog)

    user.choose(panel.cut_off.field, "most profitable", price)
    best = user.project.assessment.flagging.profit
    assert f"Profit: {best:,.0f} per 1,000 rows" in user.texts(panel)
    flag(user, panel, "80%")
    assert user.project.assessment.flagging.profit < best


def test_a_segment_is_named_copied_exported_and_ranked_in_the_tree(user, panel, tmp_path):
    def name(dialog):
        user.type(dialog.field, "Call first", within=dialog)
        user.press("OK", within=dialog)

    user.click_cell(panel.sheet, 1)
    diagram = user.tree_view.item.diagram
    slot = diagram.layout.nodes.tolist().index(user.state.view.selected)
    assert "2" in [shape.text for shape in diagram.node(slot).shapes if isinstance(shape, Label)]
    from_the_menu(user, "Name the segment…", name)
    assert cells_of(panel.sheet)[1][1].startswith("Call first: ")
    from_the_menu(user, "Copy the table")
    assert QGuiApplication.clipboard().text().splitlines()[2].startswith("2\tCall first: ")
    from_the_menu(user, "Export the table…", tmp_path / "segments.xlsx")
    assert pd.read_excel(tmp_path / "segments.xlsx", engine="openpyxl")["name"][1] == "Call first"
    user.undo()
    assert "Call first" not in cells_of(panel.sheet)[1][1]


def test_control_f_finds_a_row_by_its_id(user, panel):
    rows = user.tab("Rows")
    user.key(Key.Key_F, CONTROL)
    assert rows.search.hasFocus()
    user.type(rows.search, "c10046", enter=True)
    assert [line[0] for line in cells_of(rows.sheet)] == ["3"]
    assert user.state.view.traced_row == 1
