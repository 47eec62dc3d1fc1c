"""How the tree opens in the window, and what the user can choose about it."""

from cartstudio.diagram.text import SMALL
from tests.tables import penguins


def test_the_recommended_tree_is_whole_and_readable_and_its_direction_can_be_chosen(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    view = user.tree_view
    assert user.tree.leaf_count > 5
    assert len(view.shown.nodes) == user.tree.size
    assert view.seen.contains(view.extent)
    assert view.zoom * SMALL >= 10
    chosen = view.shown.sideways
    for entry, sideways in (("Left to right", True), ("Top to bottom", False)):
        user.menu("View", entry)
        assert (user.state.view.sideways, view.shown.sideways) == (sideways, sideways)
    user.menu("View", "Top to bottom")
    assert (user.state.view.sideways, view.shown.sideways) == (None, chosen)
