"""The card of a record: its answer, its values, its details and what would change it."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from cartstudio.ui.state.view_state import Subject
from tests.tables import penguins
from tests.ui.user import Key


def lines_of(part):
    """The fields of the path or of the form that are in sight, by their columns' names."""
    return {c.name: field.line for c, field in part.fields.items() if field.widget.isVisible()}


def details_of(user):
    user.plot_menu("Try a record")
    user.press("Details")
    return user.record_card.details


def test_a_click_gives_the_answer_and_the_path_whose_values_can_be_changed(birds):
    birds.click_place(177, 52)
    card = birds.record_card
    assert birds.prediction == "This record is Chinstrap"
    assert birds.tree_view.item.diagram.lit == {0, 1, 3}
    names = [row.name for row in card.path.rows]
    assert names == ["All rows", "Flipper length (mm)", "Bill length (mm)"]
    birds.press("Copy", within=card)
    copied = QApplication.clipboard().text().splitlines()
    assert copied[0] == birds.prediction
    assert copied[1] == "Of the 60 rows in its segment, 93% are Chinstrap."

    flipper = lines_of(card.path)["flipper_length_mm"]
    birds.type(flipper, "220")
    assert flipper.hasFocus()
    assert list(lines_of(card.path)) == ["flipper_length_mm", "island"]
    birds.choose(lines_of(card.path)["island"].parent(), "Biscoe")
    assert birds.prediction == "This record is Gentoo"
    birds.type(lines_of(card.path)["island"], "Atlantis")
    assert "never seen" in card.path.rows[2].note
    birds.type(flipper, "long")
    assert flipper.property("invalid")
    assert card.echo.text() == "This is not a number."
    assert card.path.rows[1].note.startswith("Flipper length (mm) is blank")


def test_the_card_is_about_whatever_was_clicked_last(birds):
    assert birds.plot_side.slot.height() == 0
    birds.click_place(177, 52)
    birds.click_node(4)
    assert (birds.state.subject, birds.record_card.isVisible()) == (Subject.BOX, False)
    assert birds.prediction == "This record is Chinstrap"
    birds.click_place(177, 52)
    assert birds.record_card.isVisible()


def test_a_dot_is_a_real_row_whose_truth_and_chances_are_a_step_away(birds):
    birds.click_place(181, 58)
    row = penguins().query("bill_length_mm == 58").index[0]
    assert birds.prediction == f"Row {row + 2} is classified as Chinstrap"
    birds.press("Details")
    details = birds.record_card.details
    assert details.facts.text().startswith("It really is Chinstrap.")
    assert details.chances.accessibleName() == "Chinstrap: 93%, Adelie: 5%, Gentoo: 2%"
    birds.press("4 columns this tree does not use")
    assert len(details.form.fields) == 7
    birds.state.trace_row(200, title="N21A1")
    assert birds.prediction == "N21A1 is classified as Gentoo"
    for field in [*lines_of(details.form).values(), birds.tree_view]:
        field.setFocus()
    assert birds.state.view.traced_row == 200


def test_a_change_shows_its_arrow_only_when_asked_and_respects_locks(birds):
    birds.click_place(177, 52)
    line = birds.record_card.what_if
    cut = birds.tree.tests_of(1)[0]["threshold"]
    assert line.text.text() == f"If Bill length (mm) were {cut:g} or less, it would be Adelie."
    plain = birds.plot.grab().toImage()
    line.link.setFocus()
    assert birds.tree_view.item.hovered == 2
    birds.plot.setFocus()
    assert birds.plot.grab().toImage() == plain
    birds.plot_menu("Arrows")
    assert birds.plot.grab().toImage() != plain
    birds.press("Details")
    birds.press("Never suggest changing Bill length (mm)")
    birds.press("Try it")
    assert birds.prediction == "This record is Gentoo"
    assert (
        birds.state.record["flipper_length_mm"] == birds.tree.tests_of(0)[0]["threshold"] // 1 + 1
    )


def test_a_table_of_two_columns_has_its_path_in_a_line(user):
    user.press("Circles and triangles")
    user.state.place({"A": 1.9, "B": 4.5})
    user.settle()
    path, support = user.record_card.line.text().splitlines()
    steps = [step.partition(",")[0] for step in path.split("  →  ")]
    assert steps == ["B is 4.5", "A is 1.9", "B is 4.5", "circle"]
    assert support == "All 13 rows in its segment are circle."
    assert user.record_card.height() < 110


def test_typed_values_follow_the_table_and_the_card_says_how_it_read_them(user, tmp_path):
    lines = (f"{at / 8:.3f};{at % 28 + 1}.03.2024;{'ab'[at > 48]}" for at in range(8, 90))
    text = "\n".join(["x;day;y", *(line.replace(".", ",", 1) for line in lines)])
    (tmp_path / "t.csv").write_text(text)
    fields = lines_of(details_of(user.open(tmp_path / "t.csv", "y")).form)
    assert "." in fields["x"].text()
    user.type(fields["x"], "5,125")
    assert user.record_card.echo.text() == "This is read as 5.125."
    user.type(fields["day"], "03/04/2024")
    assert user.record_card.echo.text() == "This is read as 3 April 2024."
    assert user.prediction == "This record is “a”"


def test_a_number_can_be_raised_and_lowered(user, tmp_path):
    x = np.arange(300) % 30
    user.open_frame(pd.DataFrame({"x": x, "y": x // 10 * 100 + np.arange(300) % 7 + 0.5}), tmp_path)
    user.click_place(14.5, 160)
    assert user.prediction.startswith("This record: y is about 10")
    user.press("Details")
    card = user.record_card
    assert "typically 100.5 to 106.5" in card.details.facts.text()
    lines = {each.text.text()[:20]: each for each in (card.what_if, card.details.changes[0])}
    assert set(lines) == {"If x were 9 or less,", "If x were 20 or more"}
    user.press("Try it", within=lines["If x were 20 or more"])
    assert user.prediction.startswith("This record: y is about 20")


def test_a_tree_thousands_of_levels_deep_is_drawn_and_traced(user, tmp_path):
    user.open_frame(pd.DataFrame({"x": np.arange(5000) / 4, "y": ["a", "b"] * 2500}), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    user.plot_menu("Try a record")
    user.type(lines_of(user.record_card.path)["x"], "999")
    assert user.prediction == "This record is “a”"
    assert len(user.state.trace.path) > 900
    assert user.record_card.path.rows[-1].name.endswith("more questions")
    assert not user.window.grab().isNull()


def test_one_predictor_is_enough(user, tmp_path):
    user.open_frame(pd.DataFrame({"x": range(10), "y": list("aaaaabbbbb")}), tmp_path)
    user.type(lines_of(details_of(user).form)["x"], "2.5")
    assert (user.prediction, user.state.trace.path) == ("This record is “a”", [0, 1])
    assert user.plot.diagram.leaf_at(2.5, 0) == 1


def test_the_tab_key_goes_through_the_card_in_order(birds):
    birds.click_place(177, 52)
    birds.record_card.turn.setFocus()
    names = []
    for _ in range(5):
        birds.key(Key.Key_Tab, on=QApplication.focusWidget())
        names.append(
            QApplication.focusWidget().accessibleName() or QApplication.focusWidget().text()
        )
    assert names == ["Copy", "Close this card", "Flipper length (mm)", "Bill length (mm)", "Try it"]
