"""The ways into ordered classes, the time to an event and the effect of a treatment."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cartstudio.diagram.text import width_of
from cartstudio.ui.pages.data.headings import PADDING
from tests.data.checks.test_questions import follow_up, trial
from tests.tree.test_ordered import STEPS, survey
from tests.ui.user import LEFT


def opened(user, folder, frame):
    frame.to_csv(folder / "table.csv", index=False)
    user.open(folder / "table.csv")


def target(user):
    return user.project.tree.schema.target


def predictors(user):
    return [column.name for column in user.project.tree.schema.columns]


def test_a_follow_up_is_asked_about_and_either_answer_keeps_the_time_out(user, tmp_path):
    opened(user, tmp_path, follow_up())
    assert "how soon the event in “Status” comes" in user.texts()
    user.press("Status", "Only whether it happens")
    assert (target(user).kind, predictors(user)) == ("classes", ["nodes", "age", "sex"])
    user.predict(way="When it happens…", answers=["When it happens"])
    assert (target(user).duration.name, target(user).event) == ("futime", "1")
    assert user.page("Data").grid.listing.columns.caption("futime") == "Follow-up time"
    user.predict("age")
    assert target(user).kind == "number"
    user.undo()
    assert target(user).kind == "survival"
    user.predict(way="As classes")
    assert target(user).kind == "classes"
    user.predict("age")
    user.predict("futime", answers=["When it happens"])
    assert target(user).names == ("status", "futime")


def test_a_treatment_is_chosen_renamed_and_given_up(user, tmp_path):
    def swap_the_arms(dialog):
        assert dialog.control.chosen == "placebo"
        user.choose_item(dialog.control, 0)
        QTest.mouseClick(dialog.buttons["ok"], LEFT)

    def rename(dialog):
        field = dialog.focusWidget()
        user.type(field, "pill", within=dialog)
        QTest.mouseClick(dialog.buttons["ok"], LEFT)

    opened(user, tmp_path, trial())
    user.column_menu("given", "Role", "Treatment: which rows were treated")
    user.press("Cured", swap_the_arms)
    assert (target(user).treatment.name, target(user).control) == ("given", "drug")
    user.column_menu("given", "Rename…", answers=[rename])
    assert (target(user).treatment.name, target(user).control) == ("pill", "drug")
    user.column_menu("pill", "Role", "Predictor: the tree may ask about it")
    assert target(user).kind == "classes"
    assert "pill" in predictors(user)


def test_the_order_of_a_scale_is_offered_corrected_and_looked_along(user, tmp_path):
    def drop_the_lowest_and_reverse(dialog):
        assert dialog.steps == tuple(STEPS)
        QTest.keyClick(dialog.values, Qt.Key.Key_Space)
        QTest.mouseClick(user.button("Reverse", dialog), LEFT)
        QTest.mouseClick(dialog.buttons["ok"], LEFT)

    user.open_frame(survey(300), tmp_path)
    user.page("Data")
    user.press("Use their order…", "Use this order")
    assert target(user).off_scale == ("Don't know",)
    assert "off its scale in 15 rows" in user.texts()
    user.page("Segments")
    user.choose(user.space.question.looking_for, "Agree or higher")
    assert "is Agree or higher" in user.texts()
    user.page("Check")
    assert "is within one step" in user.texts()
    user.predict(way="Ordered classes…", answers=[drop_the_lowest_and_reverse])
    assert target(user).classes == tuple(STEPS[:0:-1])
    user.predict(way="As classes")
    assert len(target(user).classes) == 6


def test_every_way_to_predict_has_room_for_its_name(user, tmp_path):
    columns = {"y": ["Low", "Medium", "High"] * 40, "arm": ["a", "b"] * 60}
    trial_on_a_scale = pd.DataFrame(columns).assign(days=[3, 9, 20, 41, 55] * 24)
    user.open_frame(trial_on_a_scale, tmp_path)
    user.press("Column to predict")
    for name in ("As classes", "Ordered classes…", "When it happens…", "Effect of a treatment…"):
        way = user.button(name)
        assert way.width() >= way.sizeHint().width()


def test_the_data_page_has_room_for_every_answer_and_tells_of_blanks_once(user, tmp_path):
    frame = survey(300).sort_values("wait")
    frame.loc[[1, 2], "y"] = None
    user.open_frame(frame, tmp_path)
    user.predict(way="Ordered classes…", answers=["Use this order"])
    grid = user.page("Data").grid
    assert "Strongly disagree" in user.tree.predict(frame)
    assert grid.columnWidth(1) > width_of("Strongly disagree  ✗", 13) + 2 * PADDING
    assert "is blank in 2 rows" in user.texts() and "left out of growing" not in user.texts()


def test_one_note_tells_of_a_follow_up_and_a_mere_guess_at_one_comes_last(user, tmp_path):
    user.press("Customer churn")
    assert user.page("Data").side.cards[-1][0].remedy_label == "Predict when it happens…"
    for name in ("futime", "status"):
        user.open_frame(follow_up(), tmp_path, name)
        (note,) = [note for note, *_ in user.page("Data").side.cards if "“Futime”" in note.text]
        assert "set aside" in note.text
    user.press("Predict when it happens…", "When it happens")
    assert target(user).kind == "survival"


def test_numbers_that_seldom_repeat_are_predicted_as_a_number(user, tmp_path):
    hours = [*range(1, 10), 2, 5, 7]
    opened(user, tmp_path, pd.DataFrame({"hours": hours, "passed": list("nnnnyyyyynyy")}))
    user.press("Passed")
    user.predict("hours")
    assert target(user).kind == "number"
