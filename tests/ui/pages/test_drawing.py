"""Drawing one's own data in the plot."""

import pytest

from cartstudio.project.drawing import points_of
from cartstudio.ui.state.page_name import PageName
from tests.ui.user import CONTROL, RIGHT, SHIFT, Key


@pytest.fixture
def artist(user):
    user.press("Draw your own data")
    return user


def use(user, tool):
    user.choose(user.plot_side.plot_pane.pen.tool, tool)


def draw_three(user):
    user.click_place(2, 2)
    user.click_place(3, 8)
    use(user, "adds a triangle")
    user.click_place(7, 5)


def test_the_tree_follows_from_no_point_to_two_classes_while_the_axes_keep_still(artist):
    frame = artist.plot.frame
    assert (frame.across, frame.up) == ((0, 10), (0, 10))
    assert "Click in the plot" in artist.texts()
    assert not artist.tree_view.isVisible()
    assert not artist.space.pages.tabs.isTabEnabled(PageName.SHARE)
    artist.click_place(2, 2)
    assert "nothing to ask" in artist.texts()
    for name in ("Data", "Segments", "Check", "Score", "Share", "Tree"):
        artist.page(name)
    artist.click_place(3, 8)
    use(artist, "adds a triangle")
    artist.click_place(7, 5)
    assert "1 question tells the circles" in artist.texts()
    assert artist.plot.diagram.cuts[0, :2].tolist() == [5, 5]
    assert artist.plot.frame == frame
    assert "Back to" not in artist.texts()
    use(artist, "tries a record")
    artist.click_place(9, 9)
    assert "triangle" in artist.prediction
    assert len(points_of(artist.project)) == 3
    for _ in range(3):
        artist.undo()
    assert "Click in the plot" in artist.texts()
    assert not artist.record_card.isVisible()


def test_a_point_is_dragged_changed_and_removed_each_as_one_step_of_undo(artist):
    draw_three(artist)
    start = points_of(artist.project)
    cuts = []
    places = [artist.at_place(x, 5) for x in (7, 8, 9)]
    artist.drag(
        artist.plot.viewport(),
        *places,
        on_the_way=lambda: cuts.append(artist.plot.diagram.cuts[0, 0]),
    )
    assert cuts == [5.5, 6]
    assert not artist.project.source.is_unchecked
    artist.click_place(3, 8)
    artist.click(artist.plot.viewport(), artist.at_place(2, 2), RIGHT)
    assert points_of(artist.project) == [(3, 8, "triangle"), (9, 5, "triangle")]
    for _ in range(3):
        artist.undo()
    assert points_of(artist.project) == start


def test_the_keys_alone_can_draw(artist):
    plot = artist.plot
    for key in (Key.Key_Space, Key.Key_Right, Key.Key_Up, Key.Key_2, Key.Key_Space):
        artist.key(key, on=plot)
    artist.key(Key.Key_Right, SHIFT, on=plot)
    assert points_of(artist.project) == [(5, 5, "circle"), (6, 5.5, "triangle")]
    for key in (Key.Key_Delete, Key.Key_PageDown, Key.Key_Space):
        artist.key(key, on=plot)
    assert points_of(artist.project) == [(5, 5, "triangle")]


@pytest.mark.parametrize("undone", [0, 2, 3])
def test_a_saved_drawing_can_be_drawn_on_again(artist, tmp_path, undone):
    draw_three(artist)
    for _ in range(undone):
        artist.undo()
    points = points_of(artist.project)
    artist.key(Key.Key_S, CONTROL, on=artist.plot, answers=[tmp_path / "mine.cart"])
    artist.menu("File", "Open a sample", "Iris")
    assert not artist.plot_side.plot_pane.pen.tool.isVisible()
    artist.open(tmp_path / "mine.cart")
    artist.click_place(1, 9)
    assert points_of(artist.project) == [*points, (1, 9, "triangle")]


def test_a_card_is_in_full_sight_where_the_plot_has_no_hint(artist):
    draw_three(artist)
    use(artist, "tries a record")
    artist.click_place(9, 9)
    card = artist.record_card
    assert card.visibleRegion().boundingRect().width() == card.width() > 300


def test_a_lesson_goes_on_in_another_language_from_the_same_step(artist):
    draw_three(artist)
    artist.press("Step by step")
    artist.press("Next")
    artist.menu("Language", "Polski")
    assert "Gini" in artist.space.modes.board.own.working.text()
    assert artist.state.replayed == 1
    artist.key(Key.Key_Escape)
    artist.click_place(9, 9)
    assert points_of(artist.project)[-1] == (9, 9, "triangle")
