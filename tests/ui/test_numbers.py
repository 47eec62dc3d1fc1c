"""Predicting a number in the window."""

import re

import numpy as np
import pytest

from cartstudio.wording.outcomes import words_for
from tests.tables import SAMPLES, penguins
from tests.ui.user import CONTROL, Key, cells_of


@pytest.fixture
def masses(user):
    return user.open(SAMPLES / "penguins.csv", "body_mass_g")


def is_number(user):
    return not user.tree.schema.target.classes


def test_a_number_is_predicted_as_such_with_ranges_one_click_away(birds):
    fields = birds.options()
    birds.choose(fields["method"], "C4.5")
    birds.predict("body_mass_g")
    assert is_number(birds) and "Typically" in birds.texts()
    assert not any(fields["method"].itemText(at).startswith("C4.5") for at in range(3))
    for_classes = birds.space.question.looking_for, fields["criterion"]
    assert not any(part.isVisible() for part in for_classes)
    birds.predict(way="In ranges…", answers=["OK"])
    assert len(birds.state.look.classes) == 3
    assert all(part.isVisible() for part in for_classes)
    birds.choose(fields["criterion"], "Entropy")
    birds.predict(way="As a number")
    assert is_number(birds) and not birds.problem
    birds.undo()
    assert not is_number(birds)


def test_codes_go_from_classes_to_a_number_and_back(birds):
    birds.predict("year", answers=["As a number"])
    assert birds.tree.mean_value.prediction[0] == pytest.approx(2008.03, abs=0.01)
    birds.predict(way="As classes")
    assert birds.state.look.classes == ("2007", "2008", "2009")
    birds.predict("bill_length_mm")
    assert is_number(birds)


def test_the_working_of_a_split_adds_up_and_follows_an_edit(masses):
    masses.click_node(0)
    for _ in range(2):
        panel = masses.box_card("Working")
        lines = panel.working.text().replace(",", "").splitlines()
        assert lines[0].startswith("342 rows: average 4202")
        own, a, whole, left, b, _, right, gain, share = map(float, re.findall(r"[\d.]+", lines[-2]))
        assert own == pytest.approx(np.nanvar(masses.project.source.data.outcomes), rel=2e-3)
        assert own - (a * left + b * right) / whole == pytest.approx(gain, rel=5e-3)
        assert gain / own * 100 == pytest.approx(share, abs=0.2)
        if not masses.project.is_edited:
            assert cells_of(masses.box_card("Rivals").rivals.sheet)[0][2] == f"{share}%"
            masses.choose(masses.box_card("Edit").editor.column, "Bill length")
            histogram = panel.editor.histogram
            mean = np.average(histogram.value.prediction[:-1], weights=histogram.counts[:, 0])
            assert mean == pytest.approx(masses.tree.mean_value.prediction[0])
            masses.type(panel.editor.cuts, "40", enter=True)
    assert masses.tree.leaf_count == 2
    masses.click_node(2)
    masses.box_card("Edit")
    masses.press("Split once")
    masses.box_card("Rivals")
    masses.press("How steady is this split?")
    assert masses.tree.leaf_count == 3 and "resamples" in masses.texts(panel)


def test_the_working_follows_the_weights(user, tmp_path):
    frame = penguins().dropna()
    user.open_frame(frame, tmp_path, "body_mass_g")
    user.space.document.set_role("Weigh the rows", "bill_depth_mm", "weight")
    user.settle()
    user.click_node(0)
    lines = user.box_card("Working").working.text().replace(",", "").splitlines()
    assert "weighted average" in lines[0] and lines[-2] == "Rows count by their weights."
    own, a, whole, left, b, _, right, gain, _ = map(float, re.findall(r"[\d.]+", lines[-3]))
    gentoo = frame["bill_depth_mm"][frame["species"] == "Gentoo"].sum()
    assert b / whole == pytest.approx(gentoo / frame["bill_depth_mm"].sum(), abs=1e-3)
    assert own - (a * left + b * right) / whole == pytest.approx(gain, rel=5e-3)


def test_rows_show_their_value_and_the_tree_can_be_searched_and_presented(masses):
    masses.state.trace_row(0)
    masses.settle()
    predicted = words_for(masses.tree).answer(masses.project.assessment.leaf_of_row[0])
    assert predicted in masses.prediction
    assert predicted in cells_of(masses.page("Data").grid)[0]
    masses.page("Tree")
    masses.key(Key.Key_F, CONTROL)
    masses.type(masses.space.pages.tree.tree_pane.search.field, "sex")
    assert "Split on Sex" in masses.tree_view.accessibleDescription()
    assert "rows: average" in masses.tree_view.accessibleDescription()
    masses.key(Key.Key_F11)
    masses.key(Key.Key_PageDown)
    assert masses.texts().count("Squared error here") == 2
    assert "The rival gains less." in masses.texts()
