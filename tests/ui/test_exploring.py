"""Why this split, and comparing two trees."""

import pytest

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.project.view import View
from cartstudio.ui.state.node import Node
from cartstudio.wording.scores import readability_note
from tests.tables import mixed_table, penguins
from tests.ui.user import CONTROL, Key, cells_of


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_the_search_says_what_a_readable_tree_costs(user, tmp_path, target):
    user.open_frame(penguins().dropna(), tmp_path, target)
    assert "cannot be drawn" not in user.page("Check").figures.notes.text()
    user.option("Find a better tree")
    assert "cannot be drawn" in user.page("Check").figures.notes.text()
    user.option("Compare")
    assert "cannot be drawn" in user.space.pages.current.comparing.verdict.text()
    export(user.project, View(), tmp_path / "report.html", ExportOptions(subject="report"))
    assert readability_note(user.project) in (tmp_path / "report.html").read_text("utf-8")


def test_the_other_methods_are_one_choice_and_every_view_works_on_them(
    user, tmp_path, short_searches
):
    user.open_frame(mixed_table(1, rows=300, classes=3), tmp_path)
    user.option("Find a better tree")
    assert user.options()["method"].chosen == "search"
    assert user.space.edits.comparing.pinned.settings.method == "cart"
    for method in ("Find", "C4.5"):
        user.choose(user.options()["method"], method)
        assert "on rows it had not seen" in user.texts()
        user.click(user.plot.viewport(), user.plot.viewport().rect().center())
        user.state.select(Node(user.tree))
        for side in ("Working", "Rivals", "Edit"):
            user.box_card(side)
        for name in ("Check", "Data"):
            user.page(name)
        assert len(cells_of(user.page("Segments").listing.sheet)) == user.tree.leaf_count
        user.page("Tree")
        user.key(Key.Key_Backspace, CONTROL)
        user.undo()
    assert user.options()["confidence"].isVisible()
