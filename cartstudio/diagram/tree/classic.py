"""The layout of a small tree, as a textbook draws it."""

from functools import cached_property

import numpy as np

from cartstudio.diagram.text import SMALL, width_of, wrap
from cartstudio.diagram.tree.layout import (
    BADGE,
    BADGE_GAP,
    MARK,
    PADDING,
    Frame,
    TreeLayout,
    badge_width,
    largest_among,
)
from cartstudio.diagram.tree.wording import WIDEST_LABEL
from cartstudio.tree.core.kernels.records import Flags, Floats

TITLE = 14  # This is a font size.
TITLE_LINE = 17.0
PILL = 20.0  # This is the height of the label on a branch.
CLASSIC_MARK = 20.0
_STEM = 5.0  # This is the gap from a long label to its node's box.
_CLASSIC_PADDING = 10.0
_LEAST_CLASSIC_WIDTH = 100.0
_MOST_TITLE_LINES = 4


class ClassicLayout(TreeLayout):
    """A small tree, top-down, with a question in each split and an answer on each branch."""

    def title_lines(self, node: int) -> list[str]:
        room = (
            float(self._widths[self.slot_of(node)]) - 2 * _CLASSIC_PADDING - self._mark_width(node)
        )
        return wrap(self.wording.title(node), room, TITLE, True, _MOST_TITLE_LINES)

    def pill_frame(self, slot: int) -> Frame:
        """Give the frame of a branch's label: halfway along it, or else just above the node."""
        left, top, width = self.frame(slot)[:3]
        x = left + width / 2
        y = top - _STEM - PILL / 2
        if self.is_labelled_halfway[slot]:
            start_left, start_top, start_width, start_height = self.frame(int(self.parent[slot]))
            x = (x + start_left + start_width / 2) / 2
            y = (top + start_top + start_height) / 2
        span = float(self._pill_widths[slot])
        return x - span / 2, y - PILL / 2, span, PILL

    @cached_property
    def is_labelled_halfway(self) -> Flags:
        """Halfway along, the branches of a split are half as far apart as their boxes."""
        pair_widths = np.bincount(self.parent[1:], self._pill_widths[1:], len(self.nodes))
        is_pair = np.bincount(self.parent[1:], minlength=len(self.nodes)) == 2
        return np.asarray((is_pair & (pair_widths <= self._breadth.min() - 8))[self.parent])

    def fold_frame(self, slot: int) -> Frame:
        left, top, width, height = self.frame(slot)
        span = badge_width(self.fold_text(slot))
        return left + (width - span) / 2, top + height - BADGE_GAP, span, BADGE

    @property
    def has_room_for_labels(self) -> bool:
        return bool(self._pill_widths.max() <= WIDEST_LABEL + 2 * _CLASSIC_PADDING)

    @cached_property
    def has_bar(self) -> Flags:
        """A box has a bar for a number's spread, or for a mix of too many classes to count."""
        if self.wording.shows_mix:
            return np.ones(len(self.nodes), bool)
        if self.wording.names_classes:
            is_counted = [bool(self.wording.tally(node)) for node in self.nodes.tolist()]
            return ~self.tree.is_leaf[self.nodes] & ~np.array(is_counted, dtype=np.bool_)
        return self._may_have_bar & (self.wording.focus is None)

    def _mark_width(self, node: int) -> float:
        return CLASSIC_MARK * (self.wording.mark(node) is not None)

    @cached_property
    def _pill_widths(self) -> Floats:
        labels = ["", *map(self.wording.label, self.nodes[1:].tolist())]
        return np.array([width_of(label, SMALL) + 2 * _CLASSIC_PADDING for label in labels])

    @cached_property
    def _widths(self) -> Floats:
        """The leaves are all of one width, and each split is as wide as its question."""
        widths = np.array([*map(self._text_width, self.nodes.tolist())]) + 2 * _CLASSIC_PADDING
        widths[self.is_end] = widths[self.is_end].max()
        return np.asarray(np.maximum(widths, _LEAST_CLASSIC_WIDTH) + self.style.reach)

    def _text_width(self, node: int) -> float:
        wording = self.wording
        title = width_of(wording.title(node)[:80], TITLE, True) + self._mark_width(node) + 2
        footer = sum(tally_widths(wording.tally(node))) or width_of(wording.footer(node), SMALL)
        return max(min(title, self.style.inner.width), footer)

    @cached_property
    def _breadth(self) -> Floats:
        return np.asarray(np.maximum(self._pill_widths + 6, self._widths + 12) + self.style.reach)

    @cached_property
    def sizes(self) -> tuple[Floats, Floats]:
        lines = np.array([len(self.title_lines(node)) for node in self.nodes.tolist()])
        heights = 30 + 12 * self.style.air + TITLE_LINE * lines + self.bar * self.has_bar
        return self._widths, largest_among(heights, self.depth)

    @cached_property
    def centres(self) -> tuple[Floats, Floats]:
        drop = 40 + 26 * self.style.air
        return self._tidy(self._breadth), self._levels(self.sizes[1], drop) + BADGE / 2

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        x, y = self.centres
        widths, heights = self.sizes
        has_label_above = ~self.is_labelled_halfway & (self.nodes != self.nodes[0])
        half = np.maximum(widths, self._pill_widths * has_label_above) / 2
        top = y - heights / 2 - (PILL + _STEM) * has_label_above
        has_badge = self.is_end if self.wording.is_ranked else self.is_folded
        return x - half, x + half, top, y + heights / 2 + BADGE * has_badge


def tally_widths(tally: list[tuple[int, str]]) -> list[float]:
    """Give the width of each class's mark and count, with the space that follows."""
    return [MARK + width_of(count, SMALL) + 2 * PADDING for _number, count in tally]
