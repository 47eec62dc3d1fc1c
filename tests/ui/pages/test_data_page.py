"""The grid of the Data page, and the question in the top bar."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Picked
from tests.ui.user import CONTROL, SHIFT, Key, cells_of


@pytest.fixture
def customers(user, tmp_path):
    frame = pd.DataFrame(
        {
            "CustomerID": range(60, 0, -1),
            "monthly_bill": np.arange(60) % 20 + 0.0,
            "plan": list("abc") * 20,
        }
    )
    return user.open_frame(frame.assign(y=np.where(frame.monthly_bill > 14, "Yes", "No")), tmp_path)


def used(user):
    return [column.name for column in user.tree.schema.columns]


def test_a_column_with_a_minus_one_is_not_called_yes_or_no(user, tmp_path):
    frame = pd.DataFrame({"flag": [0, 1] * 30, "sign": [-1, 0, 1] * 20, "y": list("aabbb") * 12})
    columns = user.open_frame(frame, tmp_path).page("Data").grid.listing.columns
    assert [columns.caption(name) for name in ("flag", "sign")] == ["Yes or no", "Number"]


def test_percentages_are_shown_as_the_file_gave_them(user, tmp_path):
    frame = pd.DataFrame({"rate": ["58%", "7.25%", "", "120%"] * 15, "y": list("aabbb") * 12})
    grid = user.open_frame(frame, tmp_path).page("Data").grid
    assert [line[-1] for line in cells_of(grid)[:4]] == ["58%", "7.25%", "", "120%"]
    assert grid.listing.columns.sketch("rate").about == "7.25% to 120% · 15 blanks"

    def rename(dialog):
        user.choose(dialog.column, "Rate", within=dialog)
        user.type(dialog.name, "discount", within=dialog)
        user.press("Rename", within=dialog)

    user.prepare("Rename", answers=[rename])
    user.menu("File", "Save as", answers=[tmp_path / "rates.cart"])
    grid = user.open(tmp_path / "rates.cart").page("Data").grid
    assert (grid.listing.titles[-1], cells_of(grid)[0][-1]) == ("Discount", "58%")


def test_headings_sort_and_change_a_role(customers):
    grid = customers.page("Data").grid
    assert grid.listing.titles == ["Row", "Predicted", "y", "Customer ID", "Monthly bill", "Plan"]
    captions = [grid.listing.columns.caption(name) for name in grid.listing.keys[2:]]
    assert captions == ["To predict", "Identifier", "Number", "Category"]
    customers.click_heading(grid, 3)
    assert cells_of(grid)[0][::3] == ["61", "1"]
    customers.click_heading(grid, 3)
    assert cells_of(grid)[0][::3] == ["2", "60"]
    grid.setCurrentIndex(grid.model().index(0, 5))
    customers.key(Key.Key_Space, on=grid)
    customers.pick_from_popup("Role", "Set aside")
    assert (used(customers), grid.listing.columns.caption("plan")) == (
        ["monthly_bill"],
        "Set aside",
    )
    customers.column_menu("plan", "Role", "Decide from its values")
    assert used(customers) == ["monthly_bill", "plan"]


def test_a_row_is_found_by_its_identifier_first_and_traced_with_one_click(customers):
    page = customers.page("Data")
    customers.key(Key.Key_F, CONTROL, on=page.grid)
    customers.type(QApplication.focusWidget(), "Plan")
    assert (page.about.text(), page.grid.currentIndex().column()) == ("60 customers", 5)
    customers.type(page.search, "17")
    assert page.about.text() == "4 customers with “17”"
    assert [line[3] for line in cells_of(page.grid)] == ["17", "43", "23", "3"]
    customers.click_cell(page.grid, 0, 3)
    assert (customers.state.page, customers.state.view.traced_row) == (PageName.TREE, 43)
    assert "17" in customers.prediction


def test_the_keys_select_and_copy_rows_and_enter_traces_one(customers):
    grid = customers.page("Data").grid
    grid.setCurrentIndex(grid.model().index(0, 0))
    customers.key(Key.Key_Down, SHIFT, on=grid)
    customers.key(Key.Key_C, CONTROL, on=grid)
    assert QApplication.clipboard().text().splitlines()[2] == "3\tNo\tNo\t59\t1\tb"
    assert customers.state.page == PageName.DATA
    customers.key(Key.Key_Return, on=grid)
    assert (customers.state.page, customers.state.view.traced_row) == (PageName.TREE, 1)


def test_the_rows_of_a_box_or_picked_rows_are_listed_and_saved(customers, tmp_path):
    customers.click_node(2)
    page = customers.page("Data")
    assert page.about.text() == "15 customers in the selected box"
    assert {line[1] for line in cells_of(page.grid)} == {"Yes"}
    customers.state.pick(Picked(np.array([0, 19]), "inside the lasso"))
    customers.settle()
    assert page.about.text() == "2 customers inside the lasso"
    customers.press("Save these rows…", tmp_path / "rows.csv")
    assert pd.read_csv(tmp_path / "rows.csv")["CustomerID"].tolist() == [60, 41]
    customers.press("Show all rows")
    assert (page.about.text(), len(cells_of(page.grid))) == ("60 customers", 60)


def test_predictors_are_searched_and_keep_their_places_while_ticked(customers):
    question = customers.space.question
    listed = question.predictors
    customers.press("Columns to predict from")
    assert listed.names == ["monthly_bill", "plan", "CustomerID"]
    customers.click_cell(listed.list, 0)
    assert (used(customers), question.columns.text()) == (["plan"], "1 column")
    assert listed.names[0] == "monthly_bill"
    customers.press("Tick all")
    assert used(customers) == ["monthly_bill", "plan"]
    customers.press("Untick all")
    assert "Tick at least one." in customers.texts(listed)
    customers.type(listed.search, "wing")
    assert "No column has that name." in customers.texts(listed)
    customers.type(listed.search, "Y BILL", enter=True)
    assert used(customers) == ["monthly_bill"]
    QTest.keyClick(listed.search, Key.Key_Escape)
    assert not listed.isVisible()


def test_the_question_fits_a_small_window_with_long_names(user, tmp_path):
    name = "How likely is it, all things considered, that you would recommend us to a friend?"
    answers = ["It is not at all likely that I would do so"] + ["Very likely indeed"] * 3
    user.window.resize(1280, 720)
    user.open_frame(pd.DataFrame({"x": np.arange(40) / 3, name: answers * 10}), tmp_path, name)
    question = user.space.question
    assert user.window.width() == 1280
    assert question.width() >= question.sizeHint().width()
    user.choose(question.looking_for, "every class")
    assert user.project.looking_for is None


def test_a_column_that_no_tree_could_use_is_not_offered(user, tmp_path):
    frame = pd.DataFrame({"same": "a", "x": [1, 2] * 20, "y": ["p", "q"] * 20})
    notes = user.texts(user.open_frame(frame, tmp_path).page("Data").side)
    assert "same value in every row" in notes
    assert not any(each.text() == "Use it anyway" for each in user.window.findChildren(QPushButton))
