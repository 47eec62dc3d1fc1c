"""The size slider, the honest score, and the tabs that explain a tree."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QGuiApplication

from tests.tables import penguins
from tests.tree import problems
from tests.ui.user import CONTROL, Key, cells_of


def test_the_slider_moves_through_the_sizes_without_regrowing(birds):
    slider, model, seen = birds.space.toolbar.slider, birds.project.growth.model, []
    points = [QPoint(x, 15) for x in (5, 30, 100, 188)]
    birds.drag(slider, *points, on_the_way=lambda: seen.append(birds.tree.leaf_count))
    assert seen == sorted(set(seen))
    assert seen[-1] == model.sequence.leaves[-1]
    assert birds.project.growth.model is model
    birds.undo()
    assert birds.summary.startswith("4 leaves")
    birds.key(Key.Key_Left, on=slider)
    assert birds.summary.startswith("3 leaves")
    birds.press(f"recommended: {model.sequence.leaves[model.recommended]}")
    assert birds.project.size_index == model.recommended


def test_the_chart_of_sizes_can_be_clicked(birds):
    view = birds.tab("Accuracy").charts.view
    birds.click(view, QPointF(view.diagram.across(2), view.diagram.up(0.2)))
    assert birds.summary.startswith("2 leaves")


def test_the_headline_is_from_unseen_rows_and_a_cell_picks_its_rows(birds):
    panel = birds.tab("Accuracy")
    cells = cells_of(panel.tables.matrix)
    right = sum(int(cells[at][at + 1]) for at in range(3))
    assert f"{right / 344:.0%} right on rows it had not seen" in birds.summary
    assert "always answering Adelie would get 44%" in birds.summary
    assert "96% right on its own training rows" in birds.texts(panel)
    assert cells[0][4] == f"{int(cells[0][1]) / 152:.0%}"
    birds.click_cell(panel.tables.matrix, 0, 2)
    rows = cells_of(birds.tab("Rows").sheet)
    assert [line[2] for line in rows] == ["Adelie"] * int(cells[0][2])


def test_roc_gains_and_lift_for_a_chosen_class(birds):
    panel = birds.tab("Accuracy").charts
    birds.choose(panel.kind, "ROC")
    birds.choose(birds.tab("Accuracy").tables.wanted, "Gentoo")
    assert "Area under the curve 0.9" in panel.caption.text()
    birds.choose(panel.kind, "Gains")
    assert "hold 55% of Gentoo" in panel.caption.text()
    birds.choose(panel.kind, "Lift")
    assert "Gentoo is 2.7 times" in panel.caption.text()


def test_rows_can_be_held_out_or_another_file_tested(birds, tmp_path):
    panel = birds.tab("Accuracy")
    birds.choose(panel.check, "Hold out 25%")
    assert "on held-out rows" in birds.summary
    assert birds.tree.rows[0] == 258
    other = penguins().head(20).rename(columns=str.upper)
    other["BODY_MASS_G"] += 1  # or they would be training rows, which are not scored
    other.loc[:9, "SPECIES"] = "Emperor"
    other.to_csv(tmp_path / "other.csv", index=False, sep=";")
    birds.choose(panel.check, "Test on another", tmp_path / "other.csv")
    right = (birds.tree.predict(other) == other["SPECIES"]).mean()
    assert f"{right:.0%} right on the test file" in birds.summary
    birds.click_cell(panel.tables.matrix, 0, 1)
    rows = birds.tab("Rows")
    assert rows.listing.table.name == "other.csv"
    birds.click_cell(rows.sheet, 0)
    assert birds.prediction == "This record is Adelie"


def test_rules_sort_copy_and_follow_the_tree(birds):
    panel = birds.tab("Segments")
    assert cells_of(panel.sheet)[2] == [
        "3",
        "flipper_length_mm ≥ 206 and island is Biscoe",
        "122",
        "100%",
        "97% to 100%",
        "Gentoo",
    ]
    birds.click_heading(panel.sheet, 2)
    assert [line[2] for line in cells_of(panel.sheet)] == ["8", "60", "122", "154"]
    birds.click_cell(panel.sheet, 0)
    assert birds.state.view.selected == 6
    birds.click_node(5)
    birds.key(Key.Key_C, CONTROL, on=panel.sheet)
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("3\tflipper")
    birds.menu("File", "Export", "Copy the rules")
    assert QGuiApplication.clipboard().text().count("If ") == 4


def test_important_columns_are_ranked(birds):
    bars = cells_of(birds.tab("Important columns").bars)
    assert bars == [["flipper_length_mm: 58%"], ["bill_length_mm: 36%"], ["island: 6%"]]


def test_a_rare_class_is_shown_explained_and_looked_for(user, tmp_path):
    user.open_frame(problems.churn(3000, np.random.default_rng(1)), tmp_path)
    assert user.tree.leaf_count > 1
    assert "of all churn" in user.summary
    assert user.state.look.names[user.tree_view.shown.wording.focus] == "churn"
    assert len(user.state.look.tints) > 2


def test_costs_and_shares_are_typed_in_plain_words(birds):
    def fill_in(dialog):
        birds.choose(dialog.priors, "My own", within=dialog)
        birds.click_cell(dialog.costs, 1, 0, within=dialog)
        birds.type(dialog.costs.focusWidget(), "-2", enter=True, within=dialog)
        assert "cannot be negative" in dialog.complaint.text()
        birds.click_cell(dialog.costs, 0, 1, within=dialog)
        birds.click_cell(dialog.costs, 1, 0, within=dialog)
        birds.type(dialog.costs.focusWidget(), "20", enter=True, within=dialog)
        birds.press("OK", within=dialog)

    birds.options()
    birds.press("Rare classes and costs…", fill_in)
    assert birds.project.settings.costs == {("Chinstrap", "Adelie"): 20}
    assert birds.project.settings.priors["Adelie"] == 44.2
    assert birds.state.look.classes[birds.tree.class_value.prediction[0]] != "Adelie"


def test_a_root_says_why_and_offers_the_remedy(user, tmp_path):
    frame = pd.DataFrame({"x": [at / 7 for at in range(40)], "y": list("abbabaabab" * 4)})
    user.open_frame(frame, tmp_path)
    advice = user.space.tree_pane.advice
    assert user.summary.startswith("1 leaf")
    assert "better than luck" in advice.text.text()
    user.press(advice.remedy.text())
    assert user.tree.leaf_count > 1
    assert not advice.isVisible()


def test_the_rows_tab_sorts_filters_and_traces(birds):
    panel = birds.tab("Rows")
    assert cells_of(panel.sheet)[0][:5] == ["2", "Adelie", "Adelie", "Torgersen", "39.1"]
    birds.click_heading(panel.sheet, 4)
    birds.click_heading(panel.sheet, 4)
    lengths = [line[4] for line in cells_of(panel.sheet)]
    assert (lengths[0], lengths[-1]) == ("59.6", "")
    birds.click_node(6)
    rows = cells_of(panel.sheet)
    assert len(rows) == 8
    wrong = next(at for at, line in enumerate(rows) if "✗" in line[1])
    birds.click_cell(panel.sheet, wrong)
    assert birds.prediction == f"Row {rows[wrong][0]} is classified as Chinstrap"
    assert "It really is Adelie." in birds.texts(birds.space.tree_pane)


def test_the_training_rows_are_refused_as_a_test_file(birds, tmp_path):
    penguins().to_excel(tmp_path / "same.xlsx", index=False)
    birds.choose(birds.tab("Accuracy").check, "Test on another", tmp_path / "same.xlsx")
    assert "grown on these rows" in birds.texts(birds.space.tree_pane)
    assert "on rows it had not seen" in birds.summary


def test_the_tabs_can_be_given_more_room(birds):
    height = birds.space.tabs.height()
    birds.press("More room for the tabs")
    assert birds.space.tabs.height() > 1.5 * height
    birds.press("More room for the tabs")
    assert birds.space.tabs.height() == height
