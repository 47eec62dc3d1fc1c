"""How large each shown node of a tree is, and where it goes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.diagram.text import SMALL, width_of
from cartstudio.diagram.tree.placing import between_ends, in_bands, tidy_places
from cartstudio.diagram.tree.wording import Line, Room, Wording, line_width
from cartstudio.tree.core.fans import joints
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.numbers import whole

PADDING = 7.0  # This is the space beside a box's text.
BAR = 6.0  # This is the height taken by the bar of class shares, or of a number's spread.
DIVIDE = 12.0  # This gap, with a line down it, parts a condition from a figure beside it.
MARK = 14.0  # This is the width taken by the mark before the name of a class.
RANK = 20.0  # This width is kept free at the right of a leaf's figure, for its rank.
BADGE = 15.0  # This is the height of a badge.
BADGE_GAP = 3.0
TRUNK = 11.0  # This is the distance from a tucked box's left side to where its links leave it.
TURN = 14.0  # A link turns within this width from a tucked box to the leaf beside it.
_SHORT_BAR = 34.0
_CURVE = 20.0  # A leaf's curve takes this height in place of a bar's.
_DROP = 24.0  # This is the gap from a box to the next, in a top-down tree.
_MARGIN = 2.0
_MEASURED_NODES = 250  # Beyond this every box has one size, and is worded when drawn.
_ROOMY = Room(170.0)
_UNMEASURED = Room(220.0, most_lines=3)

Frame = tuple[float, float, float, float]  # A frame has its left, top, width and height.


@dataclass(frozen=True)
class Style:
    sideways: bool = False
    inner: Room = _ROOMY
    end: Room = _ROOMY  # This is the room for leaves and folds.
    is_dense: bool = False  # An end's figure stands beside its condition, not under it.
    in_columns: bool = False  # A whole level lines up, not just siblings.
    is_tucked: bool = False  # Splits lie between their branches, so a deep tree is narrow.
    is_classic: bool = False  # Questions are in the boxes, and answers on the branches.
    air: float = 0.0  # From 0 to 1, it adds space in the boxes and between them.
    reach: float = 0.0  # It lengthens each link, left to right.

    @property
    def line(self) -> float:
        return 14.0 + 2.5 * self.air

    @property
    def inset(self) -> float:
        """Return the space above and below a box's text."""
        return 2.0 + 3.5 * self.air

    @property
    def gap(self) -> float:
        """Return the space between two boxes across the tree."""
        return 3.0 + 10.0 * self.air

    @property
    def stride(self) -> float:
        """Work out how far a box starts from its parent's end or, if tucked, from its parent's
        start.
        """
        return (20.0 if self.is_tucked else 15.0) + self.reach


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """Compact boxes. A slot is a place in `nodes`, which ascend and include all parents."""

    wording: Wording
    nodes: Ints
    style: Style
    # This text is as wide as what will stand in place of a fold's count of leaves.
    fold_note: str = ""

    @property
    def tree(self) -> Tree:
        return self.wording.tree

    @property
    def sideways(self) -> bool:
        return self.style.sideways

    @cached_property
    def parent(self) -> Ints:
        """This gives the slot of each slot's parent. The top is its own parent."""
        parents = self.tree.parent[self.nodes]
        for joint in reversed(self._unseen_joints):
            parents[parents == joint] = self.tree.parent[joint]
        return np.searchsorted(self.nodes, parents)

    @cached_property
    def depth(self) -> Ints:
        """This gives each slot's level. The branches of a fan are all on one level."""
        depth = self.tree.depth[self.nodes]
        for joint in self._unseen_joints:
            depth -= self.tree.holds(joint, self.nodes)
        return depth

    @cached_property
    def _unseen_joints(self) -> list[int]:
        return [node for node in joints(self.tree) if self.slot_of(node) is None]

    @cached_property
    def is_end(self) -> Flags:
        """A slot is an end if it holds a leaf or a fold."""
        is_end = np.ones(len(self.nodes), dtype=bool)
        is_end[self.parent[1:]] = False
        return is_end

    @cached_property
    def is_folded(self) -> Flags:
        return self.is_end & ~self.tree.is_leaf[self.nodes]

    def is_beside_parent(self, slot: int) -> bool:
        """Return whether a slot is an end with no other box between it and its parent."""
        if not self.is_end[slot]:
            return False
        y = self.centres[1]
        low, high = sorted((y[slot], y[self.parent[slot]]))
        return not ((low < y) & (y < high)).any()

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
        return bool(self._is_dense[slot])

    @cached_property
    def _is_dense(self) -> Flags:
        return np.where(self.is_end, self.style.is_dense, self.is_tucked) & self._is_measured

    @property
    def is_tucked(self) -> bool:
        return self.style.is_tucked and self._is_measured

    def figure(self, slot: int) -> Line:
        return self.wording.figure(int(self.nodes[slot]))

    @cached_property
    def has_bar(self) -> Flags:
        """A split shows its mix of classes. A number's spread shows where there is room for it."""
        if self.wording.shows_mix:
            return np.ones(len(self.nodes), bool)
        if self.wording.names_classes:
            return ~self.tree.is_leaf[self.nodes]
        has_spread = self.wording.focus is None and not (self.is_tucked or self.style.is_dense)
        return self._may_have_bar & has_spread

    @property
    def _may_have_bar(self) -> Flags:
        """Only the leaves have curves, which take more room."""
        return self.tree.is_leaf[self.nodes] | (not self.tree.outcome.has_curves)

    @cached_property
    def bar(self) -> float:
        """Return the height that a bar takes, with the gap above it."""
        return _CURVE if self.tree.outcome.has_curves else BAR

    def bar_frame(self, slot: int) -> Frame:
        """Along the foot of a box, or at the end of a slim one."""
        left, top, width, height = self.frame(slot)
        if self._is_slim[slot]:
            return left + width - PADDING - _SHORT_BAR, top + height / 2 - 3, _SHORT_BAR, 6.0
        y = top + height - self.style.inset - self.bar + 1
        return left + PADDING, y, width - 2 * PADDING, self.bar - 2

    @cached_property
    def _is_slim(self) -> Flags:
        return ~self.is_end & self.is_tucked

    @cached_property
    def _bar_heights(self) -> Floats:
        return np.where(self.has_bar & ~self._is_slim, self.bar, 0.0)

    def fold_text(self, slot: int) -> str:
        count = int(self.tree.leaves_below[self.nodes[slot]])
        if self.fold_note:
            return self.fold_note
        if self.is_dense(slot):
            return f"+ {whole(count)}"
        return ngettext("+ {count} segment", "+ {count} segments", count)

    def fold_frame(self, slot: int) -> Frame:
        """Give the frame of the badge that opens a fold."""
        left, _, width, _ = self.frame(slot)
        span = badge_width(self.fold_text(slot))
        return left + width - BADGE_GAP - span, self.figure_y(slot) - BADGE / 2, span, BADGE

    def figure_y(self, slot: int) -> float:
        top, height = self.frame(slot)[1::2]
        height -= float(self._bar_heights[slot])
        if self.is_dense(slot):
            return top + height / 2
        return top + height - self.style.inset - self.style.line / 2

    def figure_x(self, slot: int) -> float:
        left, width = self.frame(slot)[::2]
        if not self.is_dense(slot):
            return left + PADDING
        span = self.figure_column if self.is_end[slot] else float(self._figure_widths[slot])
        return left + width - PADDING - span

    @cached_property
    def figure_column(self) -> float:
        """Return the width of the figures in dense boxes, which line up."""
        return float(self._figure_widths[self.is_end].max())

    @cached_property
    def _figure_widths(self) -> Floats:
        widths = np.array([line_width(self.figure(slot)) for slot in range(len(self.nodes))])
        widths[self.tree.is_leaf[self.nodes] & self.wording.names_classes] += MARK
        widths += (_SHORT_BAR + PADDING * (widths > 0)) * (self.has_bar & self._is_slim)
        widths[self.tree.nodes["edited"][self.nodes] > 0] += badge_width(edited()) + BADGE_GAP
        for slot in np.flatnonzero(self.is_folded).tolist():
            widths[slot] = widths[slot] + badge_width(self.fold_text(slot)) + BADGE_GAP
        return np.asarray(widths + RANK * (self.is_end & ~self.is_folded & self.wording.is_ranked))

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
            aligned = self.is_end & self._is_dense
            figures = np.where(aligned, self.figure_column, self._figure_widths)
            beside = texts[:, 0] + DIVIDE * (figures > 0) + figures
            widths = np.where(self._is_dense, beside, np.maximum(texts[:, 0], figures))
            lines = texts[:, 1].astype(np.int64) + (~self._is_dense & (figures > 0))
            depth = self.depth
            if self.is_tucked:
                widths[self.is_end] = widths[self.is_end].max()
            elif self.sideways:
                peers = depth if self.style.in_columns else self.nodes[self.parent] + 1
                widths = largest_among(widths, np.where(self.is_end, -1, np.append(0, peers[1:])))
            else:
                lines = largest_among(lines, depth).astype(np.int64)
        # A tucked split stays slim, so that the links which pass it can be followed.
        insets = np.where(self._is_slim, Style().inset, self.style.inset)
        return widths + 2 * PADDING, lines * self.style.line + 2 * insets + self._bar_heights

    @cached_property
    def centres(self) -> tuple[Floats, Floats]:
        """(x, y) of each box. The whole drawing starts at (0, 0)."""
        widths, heights = self.sizes
        style = self.style
        if not self.sideways:
            return self._tidy(widths + 5 + style.gap), self._levels(heights, _DROP + 16 * style.air)
        if not self._is_measured:  # Far from their parents, aligned leaves would be lost.
            return self._levels(widths, 30.0), self._tidy(heights + style.gap)
        parent = self.parent.tolist()
        lefts = np.full(len(widths), _MARGIN)
        for slot, above in enumerate(parent[1:], start=1):
            lefts[slot] = lefts[above] + style.stride + (0.0 if self.is_tucked else widths[above])
        if self.is_tucked:
            lefts[self.is_end] = (lefts + widths + TURN)[~self.is_end].max(initial=_MARGIN)
            # A split keeps clear of the links that pass it.
            down = between_ends(parent, (heights + np.where(self.is_end, style.gap, 5.0)).tolist())
        else:
            lefts[self.is_end] = lefts.max()
            down = in_bands(parent, (heights + style.gap).tolist())
        return lefts + widths / 2, down - (down - heights / 2).min() + _MARGIN

    def _tidy(self, breadth: Floats) -> Floats:
        end = np.searchsorted(self.nodes, self.tree.end[self.nodes])
        across = tidy_places(self.parent, end, breadth)
        return np.asarray(across - (across - breadth / 2).min())

    def _levels(self, lengths: Floats, gap: float) -> Floats:
        """The boxes of a level are all of one length."""
        level = self.depth - self.depth[0]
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
        """Return the same, reaching to where its link starts."""
        x, y = (each[self.parent] for each in self.centres)
        left, right, top, bottom = self.bounds
        leftmost = np.minimum(left, left[self.parent] if self.is_tucked else x)
        return leftmost, np.maximum(right, x), np.minimum(top, y), np.maximum(bottom, y)

    @cached_property
    def size(self) -> tuple[float, float]:
        right, bottom = self.bounds[1::2]
        return float(right.max() + _MARGIN), float(bottom.max() + _MARGIN)

    def scale_within(self, width: float, height: float) -> float:
        return min(width / self.size[0], height / self.size[1])

    def slot_at(self, x: float, y: float) -> int | None:
        """Return the node whose box, label or fold lies at a point."""
        left, right, top, bottom = self.bounds
        hits = np.flatnonzero((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
        return int(hits[0]) if len(hits) else None


def edited() -> str:
    """Return the word on the badge of a split that was made by hand."""
    return _("edited")


def badge_width(text: str) -> float:
    return width_of(text, SMALL) + 10


def largest_among(values: Floats | Ints, peers: Ints) -> Floats:
    return np.asarray((values * (peers[:, None] == peers)).max(axis=1), dtype=np.float64)
