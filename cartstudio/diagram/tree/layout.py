"""Where each shown node of a tree goes, and the words that it has room for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio import words
from cartstudio.diagram.text import SMALL, elide, width_of, wrap
from cartstudio.diagram.tree.kernels.reingold_tilford import tidy
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.rules import branch_label

TITLE = 13  # font size
TITLE_LINE = 16.0
PILL = 20.0  # the height of the label on a branch
STEM = 5.0  # from that label to its node's box
BADGE = 20.0  # the height of the badge under a folded node
BADGE_OVERLAP = 4.0
_UNTITLED_HEIGHT = 44.0  # of a box: its class bar, footer and padding
_NARROWEST = 112.0
_WIDEST = 176.0
_WIDEST_PILL = 204.0
_PADDING = 10.0
_CURVE_DOWN = 29.0
_CURVE_ACROSS = 44.0
_GAP = 12.0
_MEASURED_NODES = 250  # beyond this every label gets the same room, and is worded when drawn


class Wording:
    """A tree's texts, worked out once each."""

    def __init__(self, tree: Tree, focus: int | None = None) -> None:
        self.tree = tree
        self.focus = focus
        self._labels: dict[tuple[int, float], str] = {}

    def title(self, node: int) -> str:
        tree = self.tree
        if tree.is_leaf[node]:
            return tree.value.label(node)
        return tree.schema.columns[int(tree.column_at[node])].name

    def footer(self, node: int) -> str:
        tree = self.tree
        count = int(tree.rows[node])
        if count == 0:
            return "no rows"
        rows = words.count(count, "row")
        # Under the user's priors, a share is not one "of" the rows as counted.
        of = "·" if tree.schema.loss.has_priors else "of"
        if self.focus is not None:
            rate = words.percent(tree.value.shares(node)[self.focus])
            name = words.shorten(tree.schema.target.classes[self.focus], 10)
            return f"{rate} {name} {of} {count:,}"
        if tree.is_leaf[node]:
            return f"{words.percent(tree.value.share[node])} {of} {rows}"
        return rows

    def label(self, node: int, room: float = _WIDEST_PILL) -> str:
        """The words on the branch into a node; a long list of values gives way first."""
        if (node, room) not in self._labels:
            for most in (6, 4, 3, 2):
                text = branch_label(self.tree, node, most)
                if width_of(text, SMALL) <= room - 2 * _PADDING:
                    break
            self._labels[node, room] = elide(text, room - 2 * _PADDING, SMALL)
        return self._labels[node, room]

    def pill_width(self, node: int, room: float = _WIDEST_PILL) -> float:
        return width_of(self.label(node, room), SMALL) + 2 * _PADDING


@dataclass(frozen=True, eq=False)
class Layout:
    """A slot is a place in `nodes`, which ascend from the top node and include all parents."""

    wording: Wording
    nodes: Ints
    sideways: bool = False

    @property
    def tree(self) -> Tree:
        return self.wording.tree

    @cached_property
    def parent(self) -> Ints:
        """By slot; the top's is itself."""
        return np.searchsorted(self.nodes, self.tree.parent[self.nodes])

    @cached_property
    def is_folded(self) -> Flags:
        has_children = np.zeros(len(self.nodes), dtype=bool)
        has_children[self.parent[1:]] = True
        return ~has_children & ~self.tree.is_leaf[self.nodes]

    def slot_of(self, node: int) -> int | None:
        slot = int(np.searchsorted(self.nodes, node))
        return slot if slot < len(self.nodes) and self.nodes[slot] == node else None

    @cached_property
    def _is_measured(self) -> bool:
        return len(self.nodes) <= _MEASURED_NODES

    @cached_property
    def _titles(self) -> set[str]:
        """Worded from one node for each column and each class, as there may be very many."""
        columns = self.tree.column_at[self.nodes]
        kinds = np.where(columns < 0, -1 - self.tree.value.prediction[self.nodes], columns)
        examples = np.zeros(kinds.max() - kinds.min() + 1, np.int64) + self.nodes[0]
        examples[kinds - kinds.min()] = self.nodes
        return set(map(self.wording.title, examples.tolist()))

    @cached_property
    def box_width(self) -> float:
        widest = max(width_of(title[:80], TITLE, True) for title in self._titles)
        footed = self.nodes.tolist() if self._is_measured else []
        footers = [width_of(self.wording.footer(node), SMALL) for node in footed]
        footer = max(footers, default=_WIDEST - 2 * _PADDING - 20)
        return max(min(max(widest + 2 * _PADDING + 2, _NARROWEST), _WIDEST), footer + 2 * _PADDING)

    def title_lines(self, title: str) -> list[str]:
        return wrap(title, self.box_width - 2 * _PADDING, TITLE, bold=True)

    @cached_property
    def box_height(self) -> float:
        return _UNTITLED_HEIGHT + TITLE_LINE * max(
            len(self.title_lines(title)) for title in self._titles
        )

    @property
    def pill_room(self) -> float:
        return _WIDEST_PILL if self._is_measured else self.box_width + _GAP / 2

    @cached_property
    def _pill_widths(self) -> Floats:
        if not self._is_measured:
            return np.full(len(self.nodes), self.pill_room)
        return np.array([0.0, *map(self.wording.pill_width, self.nodes[1:].tolist())])

    @cached_property
    def lead(self) -> float:
        """From a box back to where the curve of its branch ends."""
        return STEM + (float(self._pill_widths.max()) if self.sideways else PILL)

    @cached_property
    def centres(self) -> tuple[Floats, Floats]:
        """(x, y) of each box. The whole drawing starts at (0, 0)."""
        count = len(self.nodes)
        if self.sideways:
            breadth = np.full(count, self.box_height + _GAP + BADGE / 2 * self.is_folded.any())
            length = self.box_width
            stride = self.box_width + _CURVE_ACROSS + self.lead
        else:
            breadth = np.maximum(self._pill_widths - _GAP / 2, self.box_width) + _GAP
            length = self.box_height
            stride = self.box_height + _CURVE_DOWN + self.lead
        end = np.searchsorted(self.nodes, self.tree.end[self.nodes])
        across = tidy_places(self.parent, end, breadth)
        across -= (across - breadth / 2).min()
        depth = self.tree.depth[self.nodes]
        along = (depth - depth[0]) * stride + length / 2 + _GAP / 2
        return (along, across) if self.sideways else (across, along)

    @cached_property
    def size(self) -> tuple[float, float]:
        x, y = self.centres
        half = (
            self.box_width / 2
            if self.sideways
            else np.maximum(self._pill_widths, self.box_width) / 2
        )
        bottom = y + self.box_height / 2 + self.is_folded * (BADGE - BADGE_OVERLAP)
        return float((x + half).max() + _GAP / 2), float(bottom.max() + _GAP / 2)

    @cached_property
    def link_bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        """(left, right, top, bottom) between each node's centre and its parent's."""
        x, y = self.centres
        above_x = x[self.parent]
        above_y = y[self.parent]
        return (
            np.minimum(x, above_x),
            np.maximum(x, above_x),
            np.minimum(y, above_y),
            np.maximum(y, above_y),
        )

    def scale_within(self, width: float, height: float) -> float:
        return min(width / self.size[0], height / self.size[1])

    def slot_at(self, x: float, y: float) -> int | None:
        """The node whose box, label or fold lies at a point."""
        across = x - self.centres[0]
        down = y - self.centres[1]
        left = self.lead if self.sideways else 0.0
        top = 0.0 if self.sideways else self.lead
        hits = np.flatnonzero(
            (np.abs(across + left / 2) <= (self.box_width + left) / 2)
            & (down >= -self.box_height / 2 - top)
            & (down <= self.box_height / 2 + BADGE - BADGE_OVERLAP)
        )
        return int(hits[np.abs(down[hits]).argmin()]) if len(hits) else None


def tidy_places(parent: Ints, end: Ints, breadth: Floats) -> Floats:
    """Where each node lies across the tree, with the root at 0."""
    count = len(parent)
    places = np.empty(count)
    tidy(parent, end, breadth, places, np.full((count, 2), -1), np.zeros((count, 2)))
    return places
