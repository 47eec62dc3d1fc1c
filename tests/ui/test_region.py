"""The window in a region that has decimal commas, on an English sheet."""

import pytest

from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording import language
from tests.ui.pages.test_record_card import details_of, lines_of


@pytest.fixture
def german(user, tmp_path):
    language.use(language.Language(region="de_DE"))
    lines = (
        f"{at / 8},2024-03-{at % 28 + 1:02},{'yes' if at > 65 else 'no'}" for at in range(9, 90)
    )
    (tmp_path / "t.csv").write_text("\n".join(["x,day,y", *lines]))
    return user.open(tmp_path / "t.csv", "y")


def test_cells_records_and_cuts_are_shown_and_typed_as_the_region_writes_them(german):
    listing = german.page("Data").grid.listing
    assert [listing.cell(0, at) for at in (3, 4)] == ["1,125", "10.03.2024"]
    german.page("Tree")
    fields = lines_of(details_of(german).form)
    german.type(fields["day"], "03/04/2024")
    assert german.record_card.echo.text() == "This is read as 3 April 2024."
    german.type(fields["x"], "9,125")
    assert german.state.record["x"] == 9.125
    german.click_node(0)
    cuts = german.box_card("Edit").editor.cuts
    german.type(cuts, "2.5, 4,125", enter=True)
    assert (german.tree.leaf_count, cuts.text()) == (3, "2,5; 4,125")
    german.type(cuts, "50", enter=True)
    assert "runs from 1,125 to 11,125" in german.texts()


def test_a_point_in_an_amount_is_never_just_dropped(german):
    def price(dialog):
        german.type(dialog.cost, "1.2.3", within=dialog)
        assert dialog.complaint.text() == "“1.2.3” is not a number."
        german.type(dialog.cost, "1.5", within=dialog)
        german.type(dialog.value, "1.200", within=dialog)
        german.press("OK", within=dialog)

    fields = german.page("Segments").acting.fields
    german.type(fields.amount, "12.5", enter=True)
    assert (german.project.cut_off, fields.amount.text()) == (CutOff("share", 0.125), "12,5%")
    german.type(fields.amount, "1.250", enter=True)
    assert "Type a number from 0,001 to 100." in german.texts()
    assert (german.project.cut_off, fields.amount.text()) == (CutOff("share", 0.125), "12,5%")
    german.choose(fields.way, "those that pay", price)
    assert (german.project.cut_off.cost, german.project.cut_off.value) == (1.5, 1200)
