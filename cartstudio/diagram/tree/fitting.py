"""The style and the folds with which a tree is best read in some room."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.diagram.tree.classic import ClassicLayout
from cartstudio.diagram.tree.folding import Folds
from cartstudio.diagram.tree.layout import Style, TreeLayout
from cartstudio.diagram.tree.wording import Room, Wording
from cartstudio.tree.core.fans import joints
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree

READABLE = 1.0  # At the least zoom that a tree opens with, its type has 12 pixels.
_LARGEST_ON_SCREEN = 1.15
CLASSIC = Style(inner=Room(190), is_classic=True)
_NARROW_CLASSIC = Style(inner=Room(116), is_classic=True)
_TUCKED = Style(True, Room(280), Room(280), is_tucked=True)
# A later group is taken only if no style of an earlier one fits. In each, the roomiest come first.
_SIDEWAYS = (
    (
        Style(True, Room(200), Room(240), in_columns=True),
        Style(True, Room(130), Room(240), in_columns=True),
        Style(True, Room(96), Room(220)),
    ),
    (Style(True, Room(170, 1), Room(240, 1)), Style(True, Room(84, 1), Room(190, 1, 4))),
    (
        Style(True, Room(170, 1), Room(240, 1), is_dense=True, in_columns=True),
        Style(True, Room(110, 1), Room(200, 1), is_dense=True),
        Style(True, Room(72, 1), Room(150, 1), is_dense=True),
    ),
    (_TUCKED, replace(_TUCKED, inner=Room(220, 1), end=Room(240, 1))),
    (replace(_TUCKED, inner=Room(250, 1), end=Room(260, 1), is_dense=True),),
    (replace(_TUCKED, inner=Room(200, 1, 4), end=Room(250, 1, 4), is_dense=True),),
    # These cut a very long name.
    (replace(_TUCKED, inner=Room(240, 1, 2), end=Room(260, 1, 2), is_dense=True),),
    (replace(_TUCKED, inner=Room(160, 1, 2), end=Room(180, 1, 2), is_dense=True),),
)
_TOP_DOWN = ((Style(False, Room(170), Room(170)), Style(False, Room(96), Room(96))),)
_FOR_LARGE_TREES = (_SIDEWAYS[3][1], _SIDEWAYS[4][0], _TOP_DOWN[0][1])
_LEAST_PITCH = 21.0  # This is the distance from one leaf to the next, in a sideways tree.
_TWO_LINE_PITCH = 35.0
_MOST_REACH = 26.0
_MOST_TUCKED_REACH = 70.0
_CLASSIC_LEAVES = 6
_MOST_TRIED = 200  # This counts nodes.
_MOST_MISFITS = 12  # After so many branches that do not fit, the room is taken to be full.
# A branch that is too broad counts as so many misfits, since the next will be broad too.
_TOO_BROAD = 6
_AMPLE = 1.1  # Type need be no larger than this many times the least zoom.
_NEARLY = 0.94  # A roomier style is worth this much of the type's size.


def layout_of(wording: Wording, nodes: Ints, style: Style, fold_note: str = "") -> TreeLayout:
    """An open joint gets no box, so that the branches of its fan all leave one split."""
    is_open = np.isin(nodes, [node for node in joints(wording.tree) if node + 1 in nodes])
    nodes = nodes[~is_open | (nodes == nodes[0])]
    return (ClassicLayout if style.is_classic else TreeLayout)(wording, nodes, style, fold_note)


def is_small(tree: Tree, top: int = 0) -> bool:
    """Return whether a branch has so few leaves that it is best drawn as in a textbook."""
    return bool(tree.leaves_below[top] <= _CLASSIC_LEAVES)


@dataclass(frozen=True)
class Fitter:
    wording: Wording
    room: tuple[float, float]
    least_zoom: float
    sideways: bool | None = None  # With None, a small tree runs down and a larger one across.
    fold_note: str = ""

    def zoom(self, layout: TreeLayout) -> float:
        return layout.scale_within(*self.room)

    def fits(self, layout: TreeLayout) -> bool:
        return self.zoom(layout) >= self.least_zoom

    def opening(self, top: int) -> TreeLayout:
        """Lay out for a screen as much of the branch as can be read there."""
        tree = self.wording.tree
        # Left to right, the leaves stand in one column; wording them all to see that is slow.
        is_too_high = tree.leaves_below[top] * _LEAST_PITCH * self.least_zoom > self.room[1]
        if tree.end[top] - top <= _MOST_TRIED and not (is_too_high and self.sideways is not False):
            whole = self._tightest(np.arange(top, tree.end[top]))
            if self.fits(whole):
                return self._spread(whole, _LARGEST_ON_SCREEN)
        shown = self.top_in(self.large_styles[0], top, tree.children(top))
        return self._spread(self._compact(np.sort(shown)), _LARGEST_ON_SCREEN)

    def best(self, nodes: Iterable[int]) -> TreeLayout:
        """Return these nodes in the style that suits the room, though it may not fit."""
        return self._spread(self._tightest(np.sort(np.fromiter(nodes, np.int64))))

    def compact(self, nodes: list[int]) -> TreeLayout:
        """Do the same, but never in the classic style."""
        return self._spread(self._compact(np.sort(nodes)))

    def _tightest(self, shown: Ints) -> TreeLayout:
        if not self.sideways and is_small(self.wording.tree, shown[0]):
            for style in (CLASSIC, _NARROW_CLASSIC):
                classic = self.laid_out(shown, style)
                assert isinstance(classic, ClassicLayout)
                if classic.has_room_for_labels and self.fits(classic):
                    return classic
        return self._compact(shown)

    def _compact(self, shown: Ints) -> TreeLayout:
        tried = []
        ends = self.laid_out(shown, _TUCKED).is_end.sum()
        # Where only leaves of one line can fit, it would be slow to word them in two.
        needs_one_line = _LEAST_PITCH <= self.room[1] / self.least_zoom / ends < _TWO_LINE_PITCH
        sideways = [group for group in _SIDEWAYS if group[0].is_dense or not needs_one_line]
        for group in (*sideways, *_TOP_DOWN):
            if self.sideways in (None, group[0].sideways):
                tried.append(self._roomiest([self.laid_out(shown, style) for style in group]))
                if self.fits(tried[-1]):
                    return tried[-1]
        largest = max(map(self.zoom, tried))
        return next(layout for layout in tried if self.zoom(layout) >= largest * _NEARLY)

    def _spread(self, layout: TreeLayout, largest_zoom: float = math.inf) -> TreeLayout:
        """Return the layout with the spare room shared out between its boxes."""
        if not self.fits(layout):
            return layout
        zoom = max(min(self.zoom(layout) * _NEARLY, largest_zoom), self.least_zoom)
        style = layout.style
        reach = _MOST_TUCKED_REACH if style.is_tucked else _MOST_REACH
        loosest = replace(layout, style=replace(style, air=1.0, reach=reach))
        # Each side grows no faster at first than later, so this share of the growth still fits.
        across, down = (
            min(max(room / zoom - tight - 0.01, 0) / max(loose - tight, 0.01), 1.0)
            for room, tight, loose in zip(self.room, layout.size, loosest.size, strict=True)
        )
        air = down if style.sideways or style.is_classic else min(across, down)
        spread = replace(layout, style=replace(style, air=air, reach=reach * across))
        return spread if self.fits(spread) else layout

    def laid_out(self, nodes: Iterable[int], style: Style) -> TreeLayout:
        shown = nodes if isinstance(nodes, np.ndarray) else np.sort(np.fromiter(nodes, np.int64))
        return layout_of(self.wording, shown, style, self.fold_note)

    @property
    def large_styles(self) -> list[Style]:
        return [each for each in _FOR_LARGE_TREES if self.sideways in (None, each.sideways)]

    def readable_top(self, top: int, first: list[int], stops: Folds = frozenset()) -> TreeLayout:
        """Return the top node, its `first` children, and as much more as fits."""
        tops = [self.top_in(style, top, first, stops) for style in self.large_styles]
        fullest = max(tops, key=len)
        return self.compact(fullest)

    def top_in(
        self, style: Style, top: int, first: list[int], stops: Folds = frozenset()
    ) -> list[int]:
        """Do the same in one style. The splits that tell the rows apart most are opened first."""
        tree = self.wording.tree
        shown = [top, *first]
        if len(shown) > _MOST_TRIED:
            return shown
        waiting = [(-_worth(tree, node), node) for node in first if not tree.is_leaf[node]]
        heapq.heapify(waiting)
        misfits = 0
        while waiting and misfits < _MOST_MISFITS:
            node = heapq.heappop(waiting)[1]
            if node in stops:
                continue
            children = tree.children(node)
            more = shown + children
            if len(more) > _MOST_TRIED:
                misfits += 1
                continue
            layout = self.laid_out(more, style)
            if not self.fits(layout):
                breadth = layout.size[style.sideways] * self.least_zoom
                misfits += _TOO_BROAD if breadth > self.room[style.sideways] else 1
                continue
            shown = more
            for child in children:
                if not tree.is_leaf[child]:
                    heapq.heappush(waiting, (-_worth(tree, child), child))
        return shown

    def _roomiest(self, layouts: Sequence[TreeLayout]) -> TreeLayout:
        largest = max(map(self.zoom, layouts))
        enough = max(
            min(largest * _NEARLY, self.least_zoom * _AMPLE), min(largest, self.least_zoom)
        )
        return next(layout for layout in layouts if self.zoom(layout) >= enough)


def _worth(tree: Tree, node: int) -> float:
    """Return a split's gain or, if it opens the way to better ones, the mean gain of its branch."""
    nodes = tree.nodes[node : tree.end[node]]
    gains = tree.tests["gain"][nodes["first_test"][nodes["branch_count"] > 0]]
    return float(max(gains[0], gains.mean()))
