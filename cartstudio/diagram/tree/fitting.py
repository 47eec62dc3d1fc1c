"""The style and the folds with which a tree is best read in some room."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.diagram.text import SMALL
from cartstudio.diagram.tree.folding import Folds
from cartstudio.diagram.tree.layout import INSET, LINE, ClassicLayout, Style, TreeLayout
from cartstudio.diagram.tree.wording import Room, Wording
from cartstudio.tree.core.tree import Tree

READABLE = 10 / SMALL  # the least zoom at which a tree opens on a screen
CLASSIC = Style(is_classic=True)
# In each direction, the roomiest come first.
STYLES = (
    Style(False, Room(170), Room(170)),
    Style(False, Room(96), Room(96)),
    Style(True, Room(200), Room(240), in_columns=True),
    Style(True, Room(200), Room(240)),
    Style(True, Room(130), Room(240)),
    Style(True, Room(84), Room(200)),
    Style(True, Room(200), Room(260, 1), is_dense=True),
    Style(True, Room(130), Room(220, 1, 4), is_dense=True),
    Style(True, Room(84, 1), Room(200, 1, 4), is_dense=True),
    Style(True, Room(84, 1), Room(160, 1, 4), is_dense=True),
    Style(True, Room(84, 1), Room(124, 1, 4), is_dense=True),
)
_FOR_LARGE_TREES = (STYLES[1], STYLES[4], STYLES[8])
_CLASSIC_LEAVES = 6
_MOST_TRIED = 200  # nodes
_MOST_MISFITS = 12  # after so many branches that do not fit, the room is taken to be full
_TOO_BROAD = 6  # misfits that such a branch counts as, since the next will want breadth too
_AMPLE = 1.1  # times the least zoom; type need be no larger
_NEARLY = 0.94  # a roomier style is worth this much of the type's size


def is_small(tree: Tree, top: int = 0) -> bool:
    """Whether a branch has so few leaves that it is best drawn as in a textbook."""
    return bool(tree.leaves_below[top] <= _CLASSIC_LEAVES)


@dataclass(frozen=True)
class Fitter:
    wording: Wording
    room: tuple[float, float]
    least_zoom: float
    sideways: bool | None = None  # None takes the direction that gives larger type
    fold_note: str = ""

    def zoom(self, layout: TreeLayout) -> float:
        return layout.scale_within(*self.room)

    def fits(self, layout: TreeLayout) -> bool:
        return self.zoom(layout) >= self.least_zoom

    def opening(self, top: int) -> TreeLayout:
        """The whole branch if it can be read so, and otherwise as much of it as can."""
        tree = self.wording.tree
        # Left to right, the leaves stand in one column; wording them all to see that is slow.
        is_too_high = tree.leaves_below[top] * (LINE + 2 * INSET) * self.least_zoom > self.room[1]
        if tree.end[top] - top <= _MOST_TRIED and not (is_too_high and self.sideways):
            fitter = replace(self, sideways=False) if is_too_high else self
            whole = fitter.best(range(top, tree.end[top]))
            if self.fits(whole):
                return whole
        return self.readable_top(top, tree.children(top))

    def best(self, nodes: Iterable[int]) -> TreeLayout:
        """These nodes in the style that suits the room, though it may not fit."""
        shown = np.sort(np.fromiter(nodes, np.int64))
        if not self.sideways and is_small(self.wording.tree, shown[0]):
            classic = ClassicLayout(self.wording, shown, CLASSIC, self.fold_note)
            if classic.has_room_for_labels and self.fits(classic):
                return classic
        return self.compact(shown.tolist())

    def compact(self, nodes: list[int]) -> TreeLayout:
        shown = np.sort(nodes)
        ways = (False, True) if self.sideways is None else (self.sideways,)
        each_way = [
            self._roomiest([self.laid_out(shown, s) for s in STYLES if s.sideways == way])
            for way in ways
        ]
        return max(each_way, key=self.zoom)

    def laid_out(self, nodes: Iterable[int], style: Style) -> TreeLayout:
        shown = nodes if isinstance(nodes, np.ndarray) else np.sort(np.fromiter(nodes, np.int64))
        return TreeLayout.of(self.wording, shown, style, self.fold_note)

    @property
    def large_styles(self) -> list[Style]:
        return [each for each in _FOR_LARGE_TREES if self.sideways in (None, each.sideways)]

    def readable_top(self, top: int, first: list[int], stops: Folds = frozenset()) -> TreeLayout:
        """The top node, its `first` children, and as much more as fits."""
        tops = [self.top_in(style, top, first, stops) for style in self.large_styles]
        fullest = max(tops, key=len)
        return self.compact(fullest)

    def top_in(
        self, style: Style, top: int, first: list[int], stops: Folds = frozenset()
    ) -> list[int]:
        """The same in one style. The splits that tell the rows apart most are opened first."""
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
    """A split's gain or, if it opens the way to better ones, the mean gain of its branch."""
    nodes = tree.nodes[node : tree.end[node]]
    gains = tree.tests["gain"][nodes["first_test"][nodes["branch_count"] > 0]]
    return float(max(gains[0], gains.mean()))
