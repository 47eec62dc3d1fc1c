"""Where a tree's nodes go, and which of them are shown."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.tree.fitting import READABLE, Fitter
from cartstudio.diagram.tree.folding import shown_nodes, unfolded
from cartstudio.diagram.tree.layout import Style, TreeLayout
from cartstudio.diagram.tree.placing import tidy_places
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from tests.diagram.styles import STYLES
from tests.tables import grown, mixed_table

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def tree():
    tree = grown(mixed_table(0, rows=150, classes=3), category_splits="per-value")
    assert tree.size > 50
    return tree


@st.composite
def outlines(draw):
    """(parent, end, depth, breadth) of any tree in preorder."""
    parent, depth, path = [0], [0], [0]
    for node in range(1, draw(st.integers(3, 40))):
        del path[max(len(path) - draw(st.integers(0, 3)), 1) :]
        parent.append(path[-1])
        depth.append(len(path))
        path.append(node)
    end = np.arange(len(parent)) + 1
    for node in range(len(parent) - 1, 0, -1):
        end[parent[node]] = max(end[parent[node]], end[node])
    breadth = [float(draw(st.integers(1, 9))) for _ in parent]
    return np.array(parent), end, np.array(depth), np.array(breadth)


@given(outlines())
def test_reingold_tilford_keeps_each_level_in_order_and_centres_parents(outline):
    parent, end, depth, breadth = outline
    places = tidy_places(parent, end, breadth)
    for level in np.unique(depth):
        for left, right in pairwise(np.flatnonzero(depth == level)):
            assert places[right] - places[left] >= (breadth[left] + breadth[right]) / 2 - 1e-9
    for node in np.unique(parent):
        children = 1 + np.flatnonzero(parent[1:] == node)
        assert places[node] == pytest.approx(places[children[[0, -1]]].mean())


def test_reingold_tilford_tucks_a_leaf_above_its_siblings_children():
    places = tidy_places(np.array([0, 0, 1, 1, 0]), np.array([5, 4, 3, 4, 5]), np.full(5, 2.0))
    assert places.tolist() == [0, -1, -2, 0, 1]


@pytest.mark.parametrize("style", STYLES)
def test_boxes_lie_apart_inside_the_drawing_and_can_be_pointed_at(tree, style):
    layout = TreeLayout(Wording(tree), np.arange(tree.size), style)
    centres = np.column_stack(layout.centres)
    box = np.column_stack(layout.sizes)
    for a, b in combinations(range(tree.size), 2):
        assert (np.abs(centres[a] - centres[b]) >= (box[a] + box[b]) / 2).any()
    assert (centres - box / 2 >= 0).all()
    assert (centres + box / 2 <= layout.size).all()
    assert [layout.slot_at(x, y) for x, y in centres] == list(range(tree.size))
    assert layout.slot_at(-50, -50) is None


@pytest.mark.parametrize("style", [style for style in STYLES if not style.is_tucked])
def test_a_parent_is_centred_before_its_children(tree, style):
    x, y = TreeLayout(Wording(tree), np.arange(tree.size), style).centres
    across, along = (y, x) if style.sideways else (x, y)
    for node in np.flatnonzero(~tree.is_leaf):
        children = tree.children(node)
        assert across[node] == pytest.approx((across[children[0]] + across[children[-1]]) / 2)
        assert (along[children] > along[node]).all()


@pytest.mark.parametrize("style", [style for style in STYLES if style.is_tucked])
def test_no_link_of_a_tucked_tree_runs_behind_a_box(tree, style):
    layout = TreeLayout(Wording(tree), np.arange(tree.size), style)
    diagram = TreeDiagram(layout, look_of(tree))
    left, right, top, bottom = layout.bounds
    for link in map(diagram.link, range(1, tree.size)):
        (x0, y0), (x1, y1) = link.start, link.stop
        low, high = sorted((y0, y1))
        assert x0 < x1
        turn = x0 if link.is_elbow else link.curve_end[0]
        is_across = (left < turn - 0.01) & (right > x0 + 0.01)
        assert not (is_across & (top < high - 0.01) & (bottom > low + 0.01)).any()
        assert not ((top < y1) & (y1 < bottom) & (left < x1 - 0.01) & (right > turn)).any()


@pytest.mark.parametrize("style", [style for style in STYLES if style.is_tucked])
def test_a_tucked_split_leads_from_its_right_end_to_its_leaves(tree, style):
    layout = TreeLayout(Wording(tree), np.arange(tree.size), style)
    diagram = TreeDiagram(layout, look_of(tree))
    for leaf in tree.leaves:
        if len(tree.children(above := tree.parent[leaf])) == 2:
            assert diagram.link(leaf).start[0] == pytest.approx(layout.bounds[1][above])


def test_a_fold_hides_just_what_is_below_it(tree):
    fold = next(child for child in tree.children(0) if not tree.is_leaf[child])
    shown = shown_nodes(tree, 0, {fold})
    assert shown.tolist() == [*range(fold + 1), *range(tree.end[fold], tree.size)]
    assert shown[TreeLayout(Wording(tree), shown, Style()).is_folded].tolist() == [fold]
    assert shown_nodes(tree, fold, {0}).tolist() == list(range(fold, tree.end[fold]))


def test_a_large_branch_unfolds_by_one_level_and_a_small_one_whole(tree):
    folds = unfolded(tree, frozenset({0}), [0])
    assert shown_nodes(tree, 0, folds).tolist() == [0, *tree.children(0)]
    small = next(n for n in range(tree.size) if len(tree.children(n)) + 1 < tree.end[n] - n <= 7)
    assert unfolded(tree, frozenset({small}), [small]) == frozenset()


def test_a_tree_opens_folded_only_as_far_as_its_room_needs(tree):
    def opened_in(room):
        return Fitter(Wording(tree), room, READABLE).opening(0)

    small, large, whole = map(opened_in, [(500, 300), (900, 500), (1e5, 1e5)])
    assert 1 < len(small.nodes) < len(large.nodes) < tree.size == len(whole.nodes)
    assert large.scale_within(900, 500) >= READABLE
