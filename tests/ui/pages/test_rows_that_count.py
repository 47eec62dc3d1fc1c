"""Groups, counts, weights and leaks in the window."""

import numpy as np
import pandas as pd
import pytest

from tests.project.test_honest_scores import FAULTS, people, visits
from tests.ui.user import cells_of


def test_a_frequency_table_is_counted_and_one_click_undoes_it(user):
    user.open(FAULTS / "count_column.csv", "left")
    assert user.options()["counts"].currentText() == "Count (found)"
    assert user.tab("Rows").about.text().startswith("16 lines for 881 rows.")
    panel = user.tab("Accuracy").tables
    user.choose(panel.kind, "Right and wrong")
    user.click_cell(panel.matrix, 0, 1)
    assert panel.note.text().startswith(f"{cells_of(panel.matrix)[0][1]} rows picked")
    assert len(cells_of(user.tab("Rows").sheet)) == 4
    columns = user.space.sidebar.columns
    name = columns.names[0]
    counted = user.project.source.table.frame.groupby(name, observed=True)["Count"].sum()
    assert sorted(columns._sketch(name).bars) == sorted(counted / counted.max())
    assert user.space.sidebar.source.text() == "881 in 16 lines"
    user.press("Check-up")
    user.press("Count each line once")
    assert user.tree.rows[0] == 16
    assert set(columns._sketch(name).bars) == {1}


def test_a_plain_note_takes_no_room_from_many_columns(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((300, 12))).add_prefix("x")
    user.open_frame(frame.assign(id=range(300), y=frame["x0"] + frame["x1"] > 1), tmp_path)
    checkup = user.space.sidebar.checkup
    assert (checkup.is_open, checkup.note.property("role")) == (False, "unread")
    user.press("Check-up")
    assert "identifier" in user.texts(checkup)
    assert checkup.note.property("role") == "small"


def test_a_leak_is_left_out_with_one_click(user):
    user.open(FAULTS / "near_leak.csv", "survived")
    assert "may give the answer away" in user.summary
    panel = user.tab("Accuracy")
    user.press("Leave it out")
    assert "away" not in user.summary
    assert not panel.leak.isVisible()


def test_a_likely_weight_is_one_click_away_and_never_stranded(user, tmp_path):
    frame = people().assign(sample_weight=np.arange(600) % 3 + 1)
    user.open_frame(frame, tmp_path)
    user.press("Use as weights")
    assert "by weight" in user.summary
    assert "by weight" in user.tab("Segments").about.text()
    user.click_node(0)
    histogram = user.box_card("Edit").editor.histogram
    shares = frame.groupby("y")["sample_weight"].sum() / 2
    assert histogram.counts.sum(axis=0) == pytest.approx(shares.to_numpy())
    frame.rename(columns={"sample_weight": "Sample Weight"}).to_csv(tmp_path / "table.csv")
    user.menu("File", "Reload")
    assert user.project.source.roles.weights == "Sample Weight"
    user.choose(user.space.toolbar.target, "Sample Weight")
    assert (user.tree.schema.target.name, user.project.source.roles.weights) == (
        "Sample Weight",
        None,
    )


def test_groups_and_the_latest_rows_can_be_chosen(user, tmp_path):
    user.open_frame(visits("store"), tmp_path)
    user.choose(user.options()["groups"], "store")
    assert "no better than chance" in user.summary
    panel = user.tab("Accuracy")
    user.choose(panel.check, "Hold out the latest rows by", waits=False)
    user.pick_from_popup("day")
    assert panel.check.currentText() == "Hold out the latest 20% by day"
    user.choose(panel.check, "Check on all rows")
    assert user.project.settings.latest is None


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
    notes = user.space.sidebar.notes
    assert user.texts(notes).count("read as blank") == 1
    user.press("4 more like this")
    assert user.texts(notes).count("read as blank") == 5
