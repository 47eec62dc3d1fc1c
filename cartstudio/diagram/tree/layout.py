"""How large each shown node of a tree is, and where it goes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.diagram.text import SMALL, width_of, wrap
from cartstudio.diagram.tree.kernels.reingold_tilford import tidy
from cartstudio.diagram.tree.wording import WIDEST_LABEL, Line, Room, Wording, line_width
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import ngettext
from cartstudio.wording.numbers import whole

LINE = 14.5
PADDING = 7.0  # beside a box's text
INSET = 3.0  # above and below it
BAR = 7.0  # the height taken by the bar of class shares, or of a number's spread
RANK = 20.0  # kept free at the right of a leaf's figure, for its rank
BADGE = 16.0  # the height of a badge
BEND = 15.0  # from a box to the next, left to right
EDITED = "edited"
_DROP = 24.0  # and from top to bottom
_GAP = 4.0
_MARGIN = 3.0
_MEASURED_NODES = 250  # beyond this every box has one size, and is worded when drawn
_ROOMY = Room(170.0)
_UNMEASURED = Room(220.0, most_lines=3)

# The classic picture
TITLE = 13  # font size
TITLE_LINE = 16.0
PILL = 20.0  # the height of the label on a branch
STEM = 5.0  # from that label to its node's box
_CLASSIC_PADDING = 10.0
_CLASSIC_WIDTHS = (112.0, 176.0)
_UNTITLED_HEIGHT = 44.0  # of a box: its class bar, footer and padding

Frame = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Style:
    sideways: bool = False
    inner: Room = _ROOMY
    end: Room = _ROOMY  # for leaves and folds
    is_dense: bool = False  # an end's figure stands beside its condition, not under it
    in_columns: bool = False  # a whole level lines up, not just siblings
    is_classic: bool = False  # questions in boxes, and answers on the branches


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """Compact boxes. A slot is a place in `nodes`, which ascend and include all parents."""

    wording: Wording
    nodes: Ints
    style: Style
    fold_note: str = ""  # as wide as what will stand in place of a fold's count of leaves

    @staticmethod
    def of(wording: Wording, nodes: Ints, style: Style, fold_note: str = "") -> "TreeLayout":
        return (ClassicLayout if style.is_classic else TreeLayout)(wording, nodes, style, fold_note)

    @property
    def tree(self) -> Tree:
        return self.wording.tree

    @property
    def sideways(self) -> bool:
        return self.style.sideways

    @cached_property
    def parent(self) -> Ints:
        """By slot; the top's is itself."""
        return np.searchsorted(self.nodes, self.tree.parent[self.nodes])

    @cached_property
    def is_end(self) -> Flags:
        """A leaf or a fold."""
        is_end = np.ones(len(self.nodes), dtype=bool)
        is_end[self.parent[1:]] = False
        return is_end

    @cached_property
    def is_folded(self) -> Flags:
        return self.is_end & ~self.tree.is_leaf[self.nodes]

    def slot_of(self, node: int) -> int | None:
        slot = int(np.searchsorted(self.nodes, node))
        return slot if slot < len(self.nodes) and self.nodes[slot] == node else None

    # Inside a box

    def condition(self, slot: int) -> list[Line]:
        room = self.style.end if self.is_end[slot] else self.style.inner
        return self.wording.condition(
            int(self.nodes[slot]), room if self._is_measured else _UNMEASURED
        )

    def is_dense(self, slot: int) -> bool:
        return self.style.is_dense and self._is_measured and bool(self.is_end[slot])

    def fold_text(self, slot: int) -> str:
        count = int(self.tree.leaves_below[self.nodes[slot]])
        if self.fold_note:
            return self.fold_note
        if self.is_dense(slot):
            return f"+ {whole(count)}"
        return ngettext("+ {count} leaf", "+ {count} leaves", count)

    def fold_frame(self, slot: int) -> Frame:
        """Of the badge that opens a fold."""
        left, _, width, _ = self.frame(slot)
        span = badge_width(self.fold_text(slot))
        return left + width - INSET - span, self.figure_y(slot) - BADGE / 2, span, BADGE

    def figure_y(self, slot: int) -> float:
        _, top, _, height = self.frame(slot)
        height -= self._bar
        return top + (height / 2 if self.is_dense(slot) else height - INSET - LINE / 2)

    @cached_property
    def figure_column(self) -> float:
        """The width of the figures in dense boxes, which line up."""
        return float(self._figure_widths[self.is_end].max())

    @cached_property
    def _figure_widths(self) -> Floats:
        widths = np.array([line_width(self.wording.figure(node)) for node in self.nodes.tolist()])
        widths[self.tree.nodes["edited"][self.nodes] > 0] += badge_width(EDITED) + INSET
        for slot in np.flatnonzero(self.is_folded).tolist():
            widths[slot] = widths[slot] + badge_width(self.fold_text(slot)) + INSET
        return np.asarray(widths + RANK * (self.is_end & ~self.is_folded & self.wording.is_ranked))

    @property
    def _bar(self) -> float:
        return BAR if self.wording.focus is None else 0.0

    @property
    def _is_measured(self) -> bool:
        return len(self.nodes) <= _MEASURED_NODES

    # Boxes

    @cached_property
    def sizes(self) -> tuple[Floats, Floats]:
        """(width, height) of each box."""
        count = len(self.nodes)
        widths = np.full(count, _UNMEASURED.width)
        lines = np.full(count, _UNMEASURED.most_lines + 1)
        if self._is_measured:
            texts = np.empty((count, 2))
            for slots, room in ((self.is_end, self.style.end), (~self.is_end, self.style.inner)):
                texts[slots] = self.wording.extents(self.nodes[slots].tolist(), room)
            is_dense = self.is_end & self.style.is_dense
            beside = texts[:, 0] + 1.5 * PADDING + self.figure_column
            widths = np.where(is_dense, beside, np.maximum(texts[:, 0], self._figure_widths))
            lines = texts[:, 1].astype(np.int64) + ~is_dense
            depth = self.tree.depth[self.nodes]
            if self.sideways:
                peers = depth if self.style.in_columns else self.nodes[self.parent] + 1
                widths = _largest_among(widths, np.where(self.is_end, -1, np.append(0, peers[1:])))
            else:
                lines = _largest_among(lines, depth).astype(np.int64)
        return widths + 2 * PADDING, lines * LINE + 2 * INSET + self._bar

    @cached_property
    def centres(self) -> tuple[Floats, Floats]:
        """(x, y) of each box. The whole drawing starts at (0, 0)."""
        widths, heights = self.sizes
        if not self.sideways:
            return self._tidy(widths + 2 * _GAP), self._levels(heights, _DROP)
        if not self._is_measured:  # far from their parents, aligned leaves would be lost
            return self._levels(widths, 2 * BEND), self._tidy(heights + _GAP)
        lefts = np.full(len(widths), _MARGIN)
        for slot, above in enumerate(self.parent.tolist()[1:], start=1):
            lefts[slot] = lefts[above] + widths[above] + BEND
        lefts[self.is_end] = lefts.max()
        return lefts + widths / 2, _in_bands(self.parent.tolist(), (heights + _GAP).tolist())

    def _tidy(self, breadth: Floats) -> Floats:
        end = np.searchsorted(self.nodes, self.tree.end[self.nodes])
        across = tidy_places(self.parent, end, breadth)
        return np.asarray(across - (across - breadth / 2).min())

    def _levels(self, lengths: Floats, gap: float) -> Floats:
        """The boxes of a level are all of one length."""
        level = self.tree.depth[self.nodes] - self.tree.depth[self.nodes[0]]
        strides = np.zeros(level.max() + 1)
        strides[level] = lengths + gap
        return np.asarray((strides.cumsum() - strides)[level] + lengths / 2 + _MARGIN)

    def frame(self, slot: int) -> Frame:
        x, y = (float(each[slot]) for each in self.centres)
        width, height = (float(each[slot]) for each in self.sizes)
        return x - width / 2, y - height / 2, width, height

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        """(left, right, top, bottom) of each box with all that hangs on it."""
        x, y = self.centres
        widths, heights = self.sizes
        return x - widths / 2, x + widths / 2, y - heights / 2, y + heights / 2

    @cached_property
    def link_bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The same, reaching to its parent's centre."""
        x, y = (each[self.parent] for each in self.centres)
        left, right, top, bottom = self.bounds
        return np.minimum(left, x), np.maximum(right, x), np.minimum(top, y), np.maximum(bottom, y)

    @cached_property
    def size(self) -> tuple[float, float]:
        _, right, _, bottom = self.bounds
        return float(right.max() + _MARGIN), float(bottom.max() + _MARGIN)

    def scale_within(self, width: float, height: float) -> float:
        return min(width / self.size[0], height / self.size[1])

    def slot_at(self, x: float, y: float) -> int | None:
        """The node whose box, label or fold lies at a point."""
        left, right, top, bottom = self.bounds
        hits = np.flatnonzero((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
        return int(hits[0]) if len(hits) else None


class ClassicLayout(TreeLayout):
    """Top-down, in boxes of one size, with a label on each branch. It is for small trees."""

    def pill_width(self, slot: int) -> float:
        label = self.wording.label(int(self.nodes[slot])) if slot else ""
        return width_of(label, SMALL) + 2 * _CLASSIC_PADDING

    def title_lines(self, node: int) -> list[str]:
        return wrap(self.wording.title(node), self._width - 2 * _CLASSIC_PADDING, TITLE, bold=True)

    def fold_frame(self, slot: int) -> Frame:
        left, top, width, height = self.frame(slot)
        span = badge_width(self.fold_text(slot))
        return left + (width - span) / 2, top + height - INSET, span, BADGE

    @property
    def has_room_for_labels(self) -> bool:
        return bool(self._pill_widths.max() <= WIDEST_LABEL + 2 * _CLASSIC_PADDING)

    @cached_property
    def _pill_widths(self) -> Floats:
        return np.array([*map(self.pill_width, range(len(self.nodes)))])

    @cached_property
    def _width(self) -> float:
        nodes = self.nodes.tolist()
        title = max(width_of(self.wording.title(node)[:80], TITLE, True) for node in nodes)
        footer = max(width_of(self.wording.footer(node), SMALL) for node in nodes)
        width = float(np.clip(title + 2 * _CLASSIC_PADDING + 2, *_CLASSIC_WIDTHS))
        return max(width, footer + 2 * _CLASSIC_PADDING)

    @cached_property
    def sizes(self) -> tuple[Floats, Floats]:
        lines = max(len(self.title_lines(node)) for node in self.nodes.tolist())
        count = len(self.nodes)
        return np.full(count, self._width), np.full(count, _UNTITLED_HEIGHT + TITLE_LINE * lines)

    @cached_property
    def centres(self) -> tuple[Floats, Floats]:
        widths, heights = self.sizes
        breadth = np.maximum(self._pill_widths + 6, widths + 12)
        return self._tidy(breadth), self._levels(heights, 29 + PILL + STEM) + 2 * _MARGIN

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        x, y = self.centres
        widths, heights = self.sizes
        half = np.maximum(widths, self._pill_widths) / 2
        top = y - heights / 2 - (PILL + STEM) * (self.nodes != self.nodes[0])
        has_badge = self.is_end if self.wording.is_ranked else self.is_folded
        return x - half, x + half, top, y + heights / 2 + BADGE * has_badge


def badge_width(text: str) -> float:
    return width_of(text, SMALL) + 10


def tidy_places(parent: Ints, end: Ints, breadth: Floats) -> Floats:
    """Where each node lies across the tree, with the root at 0."""
    count = len(parent)
    places = np.empty(count)
    tidy(parent, end, breadth, places, np.full((count, 2), -1), np.zeros((count, 2)))
    return places


def _largest_among(values: Floats | Ints, peers: Ints) -> Floats:
    return np.asarray((values * (peers[:, None] == peers)).max(axis=1), dtype=np.float64)


def _in_bands(parent: list[int], breadth: list[float]) -> Floats:
    """Where each node lies across the tree, if no two branches share any of its breadth."""
    children: list[list[int]] = [[] for _ in parent]
    for slot, above in enumerate(parent[1:], start=1):
        children[above].append(slot)
    before = [each / 2 for each in breadth]  # how far a node's branch reaches to either side
    after = before.copy()
    places = [0.0] * len(parent)  # at first, from its parent
    for slot in reversed(range(len(parent))):
        if own := children[slot]:
            total = 0.0
            for child in own:
                places[child] = total + before[child]
                total = places[child] + after[child]
            middle = (places[own[0]] + places[own[-1]]) / 2
            for child in own:
                places[child] -= middle
            before[slot] = max(before[slot], middle)
            after[slot] = max(after[slot], total - middle)
    places[0] = before[0]
    for slot, above in enumerate(parent[1:], start=1):
        places[slot] += places[above]
    return np.array(places)
