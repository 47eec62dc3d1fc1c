"""A laid-out tree as shapes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cartstudio import words
from cartstudio.diagram.look import Look
from cartstudio.diagram.shapes import Box, Group, Label, Link, Picture, Shape
from cartstudio.diagram.text import SMALL, width_of
from cartstudio.diagram.theme import blend
from cartstudio.diagram.tree.layout import (
    BADGE,
    BADGE_OVERLAP,
    PILL,
    STEM,
    TITLE,
    TITLE_LINE,
    Layout,
)
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.explain.rules import FEW_ROWS, rests_on_few_rows

_THINNEST = 1.2  # a branch's width goes by its share of the rows
_THICKEST = 18.0
_BAR = 7.0  # the height of the bar of class shares
_CORNER = 9


@dataclass(frozen=True, eq=False)
class TreeDiagram:
    layout: Layout
    look: Look
    lit: Collection[int] = ()  # the nodes on a traced path
    fold_texts: Mapping[int, str] = field(default_factory=dict)  # in place of a count of leaves

    def picture(self, check: Callable[[], None] = lambda: None) -> Picture:
        links = []
        boxes = []
        for slot, node in enumerate(self.layout.nodes):
            check()
            boxes.append(self.node(slot))
            if slot:
                links.append((node in self.lit, self.link(slot)))
        # Lit branches come last, to lie on top where they leave their parent.
        links.sort(key=lambda each: each[0])
        return Picture(*self.layout.size, [*(link for _, link in links), *boxes])

    def notes(self) -> tuple[str, ...]:
        """What the legend must explain."""
        tree = self.layout.tree
        notes = []
        if rests_on_few_rows(tree)[self.layout.nodes].any():
            notes.append(f"Dashed: under {FEW_ROWS} rows")
        if tree.schema.loss.has_priors:
            notes.append("Percentages by your class shares")
        return tuple(notes)

    def link(self, slot: int) -> Link:
        """The curve from a node's parent to its label."""
        layout = self.layout
        xs, ys = layout.centres
        above = layout.parent[slot]
        node = int(layout.nodes[slot])
        if layout.sideways:
            start = xs[above] + layout.box_width / 2, ys[above]
            pill = layout.wording.pill_width(node, layout.pill_room)
            stop = xs[slot] - layout.box_width / 2 - STEM - pill, ys[slot]
        else:
            start = xs[above], ys[above] + layout.box_height / 2
            stop = xs[slot], ys[slot] - layout.box_height / 2 - layout.lead
        ends = f"node {layout.nodes[above]}", f"label {node}"
        return Link(start, stop, *self._stroke(node), sideways=layout.sideways, ends=ends)

    def node(self, slot: int) -> Group:
        """A node's box with all that hangs on it."""
        layout = self.layout
        theme = self.look.theme
        tree = self.layout.tree
        node = int(layout.nodes[slot])
        x = layout.centres[0][slot]
        y = layout.centres[1][slot]
        width = layout.box_width
        height = layout.box_height
        left = x - width / 2
        top = y - height / 2
        shapes = self._branch_label(node, x, y) if slot else []
        if layout.is_folded[slot]:
            shapes.append(
                Box(
                    left + 5,
                    top + 5,
                    width - 10,
                    height,
                    fill=theme.panel,
                    stroke=theme.branch,
                    radius=_CORNER,
                )
            )
        is_tinted = tree.is_leaf[node] or self.look.focus is not None
        fill = self._tints[self._tint_numbers[slot]] if is_tinted else theme.paper
        is_small = bool(tree.is_leaf[node] and tree.rows[node] < FEW_ROWS)
        is_lit = node in self.lit
        stroke = theme.muted if is_small else theme.branch
        shapes.append(
            Box(
                left,
                top,
                width,
                height,
                fill=fill,
                stroke=theme.accent if is_lit else stroke,
                stroke_width=2.0 if is_lit else 1.1,
                radius=_CORNER,
                dashed=is_small,
                name=f"node {node}",
            )
        )
        title = layout.title_lines(layout.wording.title(node))
        middle = top + (height - 28) / 2 - (len(title) - 1) * TITLE_LINE / 2
        for line, text in enumerate(title):
            shapes.append(
                Label(x, middle + line * TITLE_LINE, text, size=TITLE, colour=theme.ink, bold=True)
            )
        shapes += self._class_bar(node, left + 11, top + height - 31, width - 22)
        footer_colour = theme.muted if self.look.focus is None else theme.ink
        shapes.append(
            Label(
                x, top + height - 13, layout.wording.footer(node), size=SMALL, colour=footer_colour
            )
        )
        if layout.is_folded[slot]:
            text = self.fold_texts.get(node) or f"+ {words.leaves(int(tree.leaves_below[node]))}"
            shapes += self.badge(x, top + height + BADGE / 2 - BADGE_OVERLAP, text, is_filled=False)
        if tree.nodes["edited"][node]:
            shapes += self.badge(left + width - 22, top + 2, "edited", is_filled=True, height=14)
        return Group(shapes, name=layout.wording.title(node))

    def badge(
        self, x: float, y: float, text: str, is_filled: bool, height: float = BADGE - 2
    ) -> list[Shape]:
        theme = self.look.theme
        width = width_of(text, SMALL) + 12
        fill = theme.accent if is_filled else blend(theme.paper, theme.accent, 0.12)
        return [
            Box(x - width / 2, y - height / 2, width, height, fill=fill, radius=height / 2),
            Label(x, y, text, size=SMALL, colour=theme.on_accent if is_filled else theme.accent),
        ]

    def _stroke(self, node: int) -> tuple[float, str]:
        tree = self.layout.tree
        theme = self.look.theme
        share = tree.rows[node] / max(tree.rows[self.layout.nodes[0]], 1)
        is_lit = node in self.lit
        width = max(float(_THICKEST * share), _THINNEST * (2 if is_lit else 1))
        return width, blend(theme.paper, theme.accent, 0.8) if is_lit else theme.branch

    def _branch_label(self, node: int, x: float, y: float) -> list[Shape]:
        layout = self.layout
        theme = self.look.theme
        width = layout.wording.pill_width(node, layout.pill_room)
        if layout.sideways:
            stop = x - layout.box_width / 2, y
            x = stop[0] - STEM - width / 2
        else:
            stop = x, y - layout.box_height / 2
            y = stop[1] - STEM - PILL / 2
        edge = theme.accent if node in self.lit else theme.branch
        ink = theme.accent if node in self.lit else theme.ink
        return [
            Link((x, y), stop, *self._stroke(node), sideways=layout.sideways),
            Box(
                x - width / 2,
                y - PILL / 2,
                width,
                PILL,
                fill=theme.paper,
                stroke=edge,
                radius=PILL / 2,
                name=f"label {node}",
            ),
            Label(x, y, layout.wording.label(node, layout.pill_room), size=SMALL, colour=ink),
        ]

    def _class_bar(self, node: int, x: float, y: float, width: float) -> list[Shape]:
        tree = self.layout.tree
        counts = tree.schema.loss.weighed(tree.counts[node])
        present = np.flatnonzero(counts)
        if len(present) == 0:
            return [Box(x, y, width, _BAR, fill=self.look.theme.line)]
        spans = np.maximum(counts[present] / counts.sum() * width, 1.0)  # a rare class still shows
        spans *= width / spans.sum()
        parts = zip(
            present.tolist(), (spans.cumsum() - spans).tolist(), spans.tolist(), strict=True
        )
        return [
            Box(x + start, y, span, _BAR, fill=self.look.colours[k]) for k, start, span in parts
        ]

    @cached_property
    def _tints(self) -> list[str]:
        return self.look.tints

    @cached_property
    def _tint_numbers(self) -> Ints:
        return self.look.tint_numbers(self.layout.tree, self.layout.nodes)
