"""In the window, steps change no role and lose none of the user's marks."""

from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.names import readable
from tests.data.checks.test_roles import TRUST
from tests.project.test_roles import passengers, predictors
from tests.ui.test_preparing import select


def headline(user):
    return user.texts(user.page("Tree").headline)


def rename(user, column, name):
    def answer(dialog):
        user.choose(dialog.column, readable(column), within=dialog)
        user.type(dialog.name, name, within=dialog)
        user.press("Rename", within=dialog)

    user.prepare("Rename", answers=[answer])


def test_renaming_an_identifier_keeps_the_score(user):
    user.open(TRUST / "renamed_id.csv", "Relapse")
    before = headline(user)
    assert "the tree asks no question" in before
    rename(user, "Patient ID", "Score")
    assert (headline(user), user.project.source.roles.groups) == (before, "Score")


def test_grouping_and_renaming_keep_the_people_of_a_frequency_table(user, tmp_path):
    def group(dialog):
        user.choose(dialog.column, "Class", within=dialog)
        select(user, dialog, "1st", "2nd")
        user.type(dialog.name, "Upper", enter=True, within=dialog)
        user.press("Change the values", within=dialog)

    user.open(passengers(tmp_path / "t.csv"), "Survived")
    user.prepare("Change values", answers=[group])
    assert (user.project.grown.recipe.table.frame["Class"].nunique(), user.tree.rows[0]) == (
        3,
        2201,
    )
    rename(user, "Freq", "Deck")
    assert (user.project.source.roles.counts, user.tree.rows[0]) == ("Deck", 2201)


def test_renaming_any_column_keeps_the_users_marks(user):
    user.open(TRUST / "exact_leak_kept.csv", "cancelled")
    document = user.state.document
    for change in (
        lambda: document.tick("Leave out", {"plan": False}),
        lambda: document.set_role("Set a role", "closed_on", "time"),
        lambda: document.look_for("no"),
        lambda: document.set_cut_off(CutOff("share", 0.5)),
        lambda: document.name_segment(user.project.segments.key(0), "Loyal"),
    ):
        change()
        user.settle()
    flagged = user.project.assessment.flagging.count
    for column in ("months", "plan", "closed_on", "cancelled"):
        rename(user, column, f"{column} 2")
        project = user.project
        assert project.segments.names == {0: "Loyal"}
        assert project.assessment.flagging.count == flagged
        assert project.tree.schema.target.classes[project.looking_for] == "no"
        assert predictors(project) == ["months 2"]
    assert project.source.roles.of("closed_on 2").role == "time"


def test_one_click_brings_a_leak_back_with_its_warning(user):
    user.open(TRUST / "exact_leak_kept.csv", "cancelled")
    assert "away" not in headline(user)
    user.page("Data")
    user.press("Use it anyway")
    assert "may give the answer away" in headline(user)
