"""Groups, counts, weights and leaks in the window."""

import numpy as np
import pandas as pd
import pytest

from tests.project.test_honest_scores import FAULTS, people, visits
from tests.ui.user import cells_of


def headline(user, page="Tree"):
    return user.texts(user.page(page).headline)


def test_a_frequency_table_is_counted_and_one_click_undoes_it(user):
    page = user.open(FAULTS / "count_column.csv", "left").page("Data")
    columns = page.grid.listing.columns
    assert (page.about.text(), columns.caption("Count")) == ("881 rows in 16 lines", "Count")
    name = user.tree.schema.columns[0].name
    counted = user.project.source.table.frame.groupby(name, observed=True)["Count"].sum()
    assert sorted(columns.sketch(name).bars) == sorted(counted / counted.max())
    check = user.page("Check")
    user.click(check.tabs, check.tabs.tabRect(1).center())
    user.click_cell(check.matrix.sheet, 0, 1)
    assert page.about.text().startswith("4 lines of ")
    user.press("Count each line once")
    assert user.tree.rows[0] == 16
    assert set(page.grid.listing.columns.sketch(name).bars) == {1}


def test_a_leak_is_left_out_with_one_click(user):
    user.open(FAULTS / "near_leak.csv", "survived")
    assert "may give the answer away" in headline(user)
    user.page("Data")
    user.press("Leave it out")
    assert "away" not in headline(user) + headline(user, "Check")


def test_a_likely_weight_is_one_click_away_and_never_stranded(user, tmp_path):
    frame = people().assign(sample_weight=np.arange(600) % 3 + 1)
    user.open_frame(frame, tmp_path)
    user.page("Data")
    user.press("Use as weights")
    assert "by weight" in user.texts(user.page("Segments"))
    assert "by weight" in headline(user)
    user.click_node(0)
    histogram = user.box_card("Edit").editor.histogram
    shares = frame.groupby("y")["sample_weight"].sum() / 2
    assert histogram.counts.sum(axis=0) == pytest.approx(shares.to_numpy())
    frame.rename(columns={"sample_weight": "Sample Weight"}).to_csv(tmp_path / "table.csv")
    user.menu("File", "Reload")
    assert user.project.source.roles.weights == "Sample Weight"
    user.predict("Sample Weight", answers=["As classes"])
    assert (user.tree.schema.target.name, user.project.source.roles.weights) == (
        "Sample Weight",
        None,
    )


def test_groups_are_chosen_given_up_and_sought_again(user, tmp_path):
    user.open_frame(visits("store"), tmp_path)
    user.column_menu("store", "Role", "Group")
    assert user.project.source.roles.groups == "store"
    user.press("Treat as unrelated")
    assert user.project.grown.data.groups is None
    user.press("Keep them together")
    assert user.project.settings.groups == "auto"


def test_the_ranking_says_which_column_was_discounted(user, tmp_path):
    user.open_frame(pd.read_csv(FAULTS / "many_names.csv"), tmp_path, "left")
    user.click_node(0)
    lines = cells_of(user.box_card("Rivals").rivals.sheet)
    marked = [line[0] for line in lines if line[1] == "discounted"]
    assert len(marked) == 1 and "Surname" in marked[0]


def test_notes_that_say_the_same_of_many_columns_are_one_card(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((60, 5))).add_prefix("x")
    frame.mask(frame > 0.9, "NA").assign(y=frame["x0"] > frame["x1"]).to_csv(
        tmp_path / "na.csv", index=False
    )
    user.open(tmp_path / "na.csv", "y")
    notes = user.page("Data").side
    assert user.texts(notes).count("read as blank") == 1
    user.press("4 more like this")
    assert user.texts(notes).count("read as blank") == 5
