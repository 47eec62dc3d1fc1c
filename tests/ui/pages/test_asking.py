"""A new file asks what to predict, and shows nothing that rests on a guess."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest

from cartstudio.ui.state.loading import with_target
from cartstudio.ui.state.page_name import PageName
from tests.data.checks.test_roles import TRUST
from tests.tables import SAMPLES
from tests.ui.monkey import commands_in
from tests.ui.user import CONTROL, LEFT, Key, cells_of, plain

QUESTION = "What do you want to predict?"


@pytest.fixture
def flats(user):
    return user.open(TRUST / "proposed_target.csv")


def target(user):
    return user.project.grown.recipe.target


def test_nothing_that_needs_a_tree_can_be_reached_until_a_card_is_chosen(user):
    user.press("Weather")
    user.open(TRUST / "exact_leak_kept.csv")
    pages = user.space.pages
    assert QUESTION in user.texts()
    assert "away" not in user.texts()
    QTest.mouseClick(pages.tabs, LEFT, pos=pages.tabs.tabRect(1).center())
    for key in (Key.Key_2, Key.Key_S, Key.Key_E, Key.Key_K, Key.Key_P):
        user.key(key, CONTROL, on=user.window)
    assert QUESTION in user.texts()
    offered = {plain(action.text()) for action in commands_in(user.window.menuBar())}
    assert {"Import options…", "Find", "Open…"} <= offered
    assert not offered & {"Save", "Save as…", "Save tree only…", "Tree", "Share", "Fit"}

    user.press("Cancelled")
    assert (target(user), pages.current) == ("cancelled", pages.tree)
    assert not user.window.isWindowModified()
    assert "Save" in {plain(action.text()) for action in commands_in(user.window.menuBar())}
    assert pages.unread.isVisible()
    assert "gives the answer away" in user.texts(user.page("Data"))
    assert QUESTION not in user.texts()
    assert not pages.unread.isVisible()


def test_a_card_a_heading_or_the_list_chooses_and_undo_asks_again(flats):
    page = flats.page("Data")
    assert "cena" in [card.name for card in page.asking.cards[:2]]
    flats.press("Cena")
    assert target(flats) == "cena"
    flats.undo()
    assert QUESTION in flats.texts()
    flats.click_heading(page.grid, page.grid.listing.keys.index("osiedle"))
    assert target(flats) == "osiedle"
    flats.undo()
    flats.press("Another column…")
    flats.type(page.asking.picker.search, "METR", enter=True)
    assert target(flats) == "metraz"


def test_what_is_prepared_before_the_choice_is_kept_and_never_dropped_unasked(flats):
    flats.column_menu("balkon", "Read as categories")
    flats.column_menu("osiedle", "Role", "Set aside")
    flats.prepare("Call the rows", "Orders")
    assert QUESTION in flats.texts()
    flats.menu("File", "Open a sample", "Iris", answers=["Cancel"])
    flats.press("Cena")
    kinds = {column.name: column.kind for column in flats.tree.schema.columns}
    assert kinds == {"metraz": "number", "balkon": "category"}
    assert flats.page("Data").about.text().endswith(" orders")
    assert flats.window.isWindowModified()


def test_a_file_whose_likeliest_target_cannot_be_grown_stays_open(user, tmp_path):
    frame = pd.DataFrame({"kind": list("ab") * 20, "y": [1e60 * at for at in range(40)]})
    user.open_frame(frame.assign(size=np.arange(40) / 7), tmp_path, None)
    user.press("y")
    assert user.problem
    assert QUESTION in user.texts()
    user.press("Kind")
    assert (target(user), user.problem) == ("kind", "")


def test_a_score_is_offered_as_a_number_and_as_classes(user, tmp_path):
    frame = pd.DataFrame({"x": np.arange(110) / 7, "score": np.arange(110) % 11})
    user.open_frame(frame, tmp_path, None)
    user.press("Score", "As a number")
    assert user.tree.schema.target.classes == ()
    user.undo()
    user.press("Score", "As classes")
    assert len(user.tree.schema.target.classes) == 11
    user.predict(way="As a number")
    assert user.tree.schema.target.classes == ()


def test_the_rows_of_a_notice_are_shown_before_the_choice(user, tmp_path):
    frame = pd.DataFrame({"x": [1.5, None, 3, None, 2, 7], "y": ["Yes", "No", "yes "] + ["No"] * 3})
    page = user.open_frame(frame, tmp_path, None).page("Data")
    user.press("Show them")
    assert [line[0] for line in cells_of(page.grid)] == ["2", "4"]
    user.press("Show all rows")
    assert len(cells_of(page.grid)) == 6
    user.column_menu("y", "Merge spellings")
    user.press("Show them")
    assert page.about.text() == "2 rows where “x” is blank"
    assert [line[0] for line in cells_of(page.grid)] == ["3", "5"]


def test_undoing_the_choice_from_the_score_page_scores_nothing(user):
    user.open(SAMPLES / "iris.csv")
    user.space.document.regrow("Predict", with_target(user.space.document.recipe, "species"))
    user.settle()
    user.page("Score")
    user.press("Open a file…", SAMPLES / "iris.csv")
    user.undo()
    assert user.space.document.unasked
    assert (user.state.page, user.problem) == (PageName.DATA, "")
