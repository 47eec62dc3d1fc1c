"""Why this split, the replay, and comparing two trees."""

import pytest

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.project.view import View
from cartstudio.ui.state.node import Node
from cartstudio.wording.scores import readability_note
from tests.tables import mixed_table, penguins
from tests.ui.user import CONTROL, Key, cells_of


@pytest.fixture
def large(user, tmp_path):
    user.open_frame(mixed_table(1, rows=3000, classes=3), tmp_path)
    user.choose(user.options()["prune"], "Fully grown")
    return user


def test_a_replay_adds_one_split_at_a_time_to_tree_and_plot(birds):
    birds.menu("Tree", "Replay")
    seen = []
    for _ in range(3):
        seen.append((len(birds.tree_view.shown.nodes), len(birds.plot.diagram.tree.leaves)))
        birds.press("One more split")
    assert seen == [(1, 1), (3, 2), (5, 3)]
    birds.press("Play")
    assert birds.state.replayed == 0
    birds.press("Done")
    assert birds.tree is birds.project.tree
    assert not birds.space.files.is_unsaved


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


def test_the_other_methods_are_one_choice_and_every_view_works_on_them(user, tmp_path):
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


def test_a_replay_unfolds_the_split_that_it_announces(large):
    large.menu("Tree", "Replay")
    large.space.pages.tree.tree_pane.replay.slider.setValue(60)
    node = large.state.view.selected
    assert large.tree.depth[node] > 4
    assert set(large.tree.children(node)) <= set(large.tree_view.shown.nodes.tolist())
