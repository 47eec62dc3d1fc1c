"""A laid-out tree as shapes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.shapes import Box, Dots, DotStyle, Group, Label, Link, Picture, Shape
from cartstudio.diagram.text import SMALL, width_of
from cartstudio.diagram.theme import blend
from cartstudio.diagram.tree.classic import (
    CLASSIC_MARK,
    PILL,
    TITLE,
    TITLE_LINE,
    ClassicLayout,
    tally_widths,
)
from cartstudio.diagram.tree.layout import (
    BADGE,
    BADGE_GAP,
    DIVIDE,
    MARK,
    PADDING,
    TRUNK,
    TURN,
    Frame,
    TreeLayout,
    badge_width,
    edited,
)
from cartstudio.diagram.tree.wording import SPACE, Line, line_width
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.explain.leaves import FEW_ROWS, rests_on_few_rows
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for

_THINNEST = 1.3  # A branch's width goes by its share of the rows.
_THICKEST = 11.0
_THICKEST_TUCKED = 6.0
_WIDEST_TURN = 22.0
_MOST_LEAVES_SEEN = 24  # More are folded, which can hide the one that names a class.
_LAST_RANK = 99  # A longer number would not fit.


@dataclass(frozen=True, eq=False)
class TreeDiagram:
    layout: TreeLayout
    look: Look
    lit: Collection[int] = ()  # These are the nodes on a traced path.
    # These stand in place of a count of leaves.
    fold_texts: Mapping[int, str] = field(default_factory=dict)
    flagged: int = 0  # This is how many of the top segments the cut-off takes.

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

    @property
    def needs_legend(self) -> bool:
        """Return whether anything is left that the boxes do not say.

        This goes by the whole tree, as a legend takes room, and the room decides what is shown."""
        tree = self.layout.tree
        if self.look.needs_key or rests_on_few_rows(tree).any() or words_for(tree).weighing_note():
            return True
        if self.look.is_shaded:
            return False
        named = np.unique(self.look.tint_numbers(tree, tree.leaves))
        return len(named) < len(self.look.names) or tree.leaf_count > _MOST_LEAVES_SEEN

    def notes(self) -> tuple[str, ...]:
        """What the legend must explain."""
        tree = self.layout.tree
        notes = self.look.bar_notes() if self.layout.has_bar.any() else []
        if rests_on_few_rows(tree)[self.layout.nodes].any():
            notes.append(_("Dashed: under {rows}", rows=self.layout.wording.rows.counted(FEW_ROWS)))
        if weighing := words_for(tree).weighing_note():
            notes.append(weighing)
        return tuple(notes)

    def link(self, slot: int) -> Link:
        """Return the curve from a node's parent to its box, or to its label."""
        layout = self.layout
        above = int(layout.parent[slot])
        node = int(layout.nodes[slot])
        left, top, width, height = layout.frame(above)
        x, y, span, drop = layout.frame(slot)
        ends = _box_name(layout.nodes[above]), _box_name(node)
        stroke = self._stroke(node)
        if layout.is_tucked and layout.is_beside_parent(slot):
            start = left + width, top + height / 2
            turn = min(x - start[0], 2 * TURN)
            return Link(start, (x, y + drop / 2), *stroke, sideways=True, bend=turn, ends=ends)
        if layout.is_tucked:
            stop = x, y + drop / 2
            start = left + TRUNK, top + (height if stop[1] > top else 0.0)
            ends = _trunk_name(layout.nodes[above]), ends[1]
            turn = min(layout.style.stride - TRUNK, _WIDEST_TURN)
            return Link(start, stop, *stroke, sideways=True, bend=turn, is_elbow=True, ends=ends)
        if layout.sideways:
            start = left + width, top + height / 2
            stride = layout.style.stride
            bend = stride if x - start[0] > 2 * stride + 1 else None
            return Link(start, (x, y + drop / 2), *stroke, sideways=True, bend=bend, ends=ends)
        if isinstance(layout, ClassicLayout) and not layout.is_labelled_halfway[slot]:
            y = layout.pill_frame(slot)[1]
            ends = ends[0], _label_name(node)
        return Link((left + width / 2, top + height), (x + span / 2, y), *stroke, ends=ends)

    def node(self, slot: int) -> Group:
        """Return a node's box with all that hangs on it."""
        layout = self.layout
        node = int(layout.nodes[slot])
        if isinstance(layout, ClassicLayout):
            shapes = self._classic(layout, slot)
        else:
            shapes = self._compact(slot)
        if layout.is_folded[slot]:
            text = self.fold_texts.get(node) or layout.fold_text(slot)
            shapes += self._pill(layout.fold_frame(slot), text, is_filled=False)
        if layout.is_tucked and not layout.is_end[slot]:
            left, top, _width, height = layout.frame(slot)
            # It is not seen, but gives a slide a place to glue the links to.
            shapes.append(
                Box(left + TRUNK - 0.5, top, 1.0, height, fill=None, name=_trunk_name(node))
            )
        shapes += self._rank(slot)
        return Group(shapes, name=layout.wording.name(node))

    def badge(self, right: float, y: float, text: str) -> list[Shape]:
        width = badge_width(text)
        return self._pill((right - width, y - BADGE / 2, width, BADGE), text, is_filled=True)

    def _rank(self, slot: int) -> list[Shape]:
        layout = self.layout
        node = int(layout.nodes[slot])
        if not layout.wording.is_ranked or not 0 < self._ranks[node] <= _LAST_RANK:
            return []
        left, top, width, depth = layout.frame(slot)
        side = BADGE + 2 * (self._ranks[node] > 9)
        if layout.style.is_classic:
            frame = left + (width - side) / 2, top + depth - BADGE_GAP, side, BADGE
        else:
            frame = (
                left + width - side - BADGE_GAP,
                layout.figure_y(slot) - BADGE / 2,
                side,
                BADGE - 1,
            )
        if self._is_flagged(node):
            return self._pill(frame, str(self._ranks[node]), is_filled=True)
        theme = self.look.theme
        x, y, span, height = frame
        return [
            Box(*frame, theme.paper, theme.branch, radius=height / 2),
            Label(x + span / 2, y + height / 2, str(self._ranks[node]), SMALL, theme.muted),
        ]

    def _is_flagged(self, node: int) -> bool:
        return self.flagged > 0 and bool(0 < self._ranks[node] <= self.flagged)

    @cached_property
    def _ranks(self) -> Ints:
        return Segments(self.layout.tree, self.look.focus).ranks

    def _compact(self, slot: int) -> list[Shape]:
        layout = self.layout
        node = int(layout.nodes[slot])
        left, top = layout.frame(slot)[:2]
        style = layout.style
        shapes: list[Shape] = [self._box(slot, corner=5 + 3 * style.air)]
        lines = layout.condition(slot)
        inset = style.inset
        if layout.is_dense(slot):
            inset = layout.figure_y(slot) - top - len(lines) * style.line / 2
        for at, line in enumerate(lines):
            y = top + inset + (at + 0.5) * style.line
            shapes.append(self._line(line, left + PADDING, y))
        x = layout.figure_x(slot)
        y = layout.figure_y(slot)
        if layout.is_dense(slot) and layout.figure(slot):
            shapes.append(self._divider(slot, x - DIVIDE / 2))
        if (number := layout.wording.mark(node)) is not None:
            shapes.append(self._mark(number, x + 4.5, y, 3.8))
            x += MARK
        if figure := layout.figure(slot):
            shapes.append(self._line(figure, x, y))
        if layout.tree.nodes["edited"][node]:
            right = x + line_width(figure) + BADGE_GAP + badge_width(edited())
            shapes += self.badge(right, y, edited())
        if layout.has_bar[slot]:
            shapes += self._bar(node, layout.bar_frame(slot))
        return shapes

    def _divider(self, slot: int, x: float) -> Box:
        top, height = self.layout.frame(slot)[1::2]
        colour = blend(self._fill(slot), self.look.theme.ink, 0.3)
        return Box(x - 0.5, top + 0.5, 1.0, height - 1, colour)

    def _classic(self, layout: ClassicLayout, slot: int) -> list[Shape]:
        theme = self.look.theme
        node = int(layout.nodes[slot])
        left, top, width, height = layout.frame(slot)
        x = left + width / 2
        shapes = self._branch_label(layout, slot) if slot else []
        if layout.is_folded[slot]:
            behind = left + 5, top + 5, width - 10, height
            shapes.append(Box(*behind, theme.panel, theme.branch, radius=9))
        shapes.append(self._box(slot, corner=9))
        foot = top + height - 13 - 4 * layout.style.air
        bar = layout.bar * bool(layout.has_bar[slot])
        shapes += self._title(layout, node, x, (top + foot - bar - 7 + 4 * layout.style.air) / 2)
        if bar:
            shapes += self._bar(node, (left + 11, foot - 8 - bar, width - 22, bar - 2))
        if tally := layout.wording.tally(node):
            shapes += self._tally(tally, x, foot)
        else:
            shapes.append(Label(x, foot, layout.wording.footer(node), SMALL, self._soft))
        if layout.tree.nodes["edited"][node]:
            shapes += self.badge(left + width + 2, top, edited())
        return shapes

    def _title(self, layout: ClassicLayout, node: int, x: float, y: float) -> list[Shape]:
        """Return a classic box's question or answer, centred on a point."""
        lines = layout.title_lines(node)
        shapes = list[Shape]()
        if (number := layout.wording.mark(node)) is not None:
            x += CLASSIC_MARK / 2
            start = x - max(width_of(line, TITLE, True) for line in lines) / 2
            shapes.append(self._mark(number, start - CLASSIC_MARK + 6, y, 5.2))
        y -= (len(lines) - 1) * TITLE_LINE / 2
        for at, line in enumerate(lines):
            shapes.append(
                Label(x, y + at * TITLE_LINE, line, TITLE, self.look.theme.ink, bold=True)
            )
        return shapes

    def _tally(self, tally: list[tuple[int, str]], middle: float, y: float) -> list[Shape]:
        widths = tally_widths(tally)
        x = middle - sum(widths) / 2 + PADDING
        shapes = list[Shape]()
        for (number, count), width in zip(tally, widths, strict=True):
            shapes.append(self._mark(number, x + 4.5, y, 3.8))
            shapes.append(Label(x + MARK, y, count, SMALL, self._soft, anchor="start"))
            x += width
        return shapes

    def _mark(self, number: int, x: float, y: float, radius: float) -> Dots:
        colour = self.look.marker_colour(number)
        return Dots.one(x, y, DotStyle(self.look.marker(number), colour, colour, radius))

    def _box(self, slot: int, corner: float) -> Box:
        theme = self.look.theme
        tree = self.layout.tree
        node = int(self.layout.nodes[slot])
        is_small = bool(tree.is_leaf[node] and tree.rows[node] < FEW_ROWS)
        is_lit = node in self.lit
        stroke = theme.muted if is_small else theme.branch
        return Box(
            *self.layout.frame(slot),
            fill=self._fill(slot),
            stroke=theme.accent if is_lit or self._is_flagged(node) else stroke,
            stroke_width=2.0 if is_lit else 1.1,
            radius=corner,
            dashed=is_small,
            name=_box_name(node),
        )

    def _fill(self, slot: int) -> str:
        is_tinted = self.layout.tree.is_leaf[self.layout.nodes[slot]] or self.look.is_shaded
        return self.look.tints[self.tint_numbers[slot]] if is_tinted else self.look.theme.paper

    def _line(self, line: Line, x: float, y: float) -> Label:
        (text, bold), *rest = line
        colour = self.look.theme.ink if bold else self._soft
        tail = self._line(tuple(rest), x + width_of(text, SMALL, bold) + SPACE, y) if rest else None
        return Label(x, y, text, SMALL, colour, bold=bold, anchor="start", tail=tail)

    def _pill(self, frame: Frame, text: str, is_filled: bool) -> list[Shape]:
        theme = self.look.theme
        left, top, width, height = frame
        fill = theme.accent if is_filled else blend(theme.paper, theme.accent, 0.12)
        ink = theme.on_accent if is_filled else theme.accent
        return [
            Box(*frame, fill, radius=height / 2),
            Label(left + width / 2, top + height / 2, text, SMALL, ink),
        ]

    def _stroke(self, node: int) -> tuple[float, str]:
        tree = self.layout.tree
        theme = self.look.theme
        share = tree.rows[node] / max(tree.rows[self.layout.nodes[0]], 1)
        is_lit = node in self.lit
        thickest = _THICKEST_TUCKED if self.layout.is_tucked else _THICKEST
        width = max(float(thickest * share), _THINNEST * (2 if is_lit else 1))
        if is_lit:
            return width, theme.accent
        # A tucked tree's links are long and thin, and run close to its boxes.
        return width, blend(theme.branch, theme.muted, 0.25 * self.layout.is_tucked)

    def _branch_label(self, layout: ClassicLayout, slot: int) -> list[Shape]:
        theme = self.look.theme
        node = int(layout.nodes[slot])
        frame = layout.pill_frame(slot)
        x = frame[0] + frame[2] / 2
        y = frame[1] + PILL / 2
        edge = theme.accent if node in self.lit else theme.branch
        ink = theme.accent if node in self.lit else theme.ink
        stem = Link((x, y), (x, layout.frame(slot)[1]), *self._stroke(node))
        return [
            *([] if layout.is_labelled_halfway[slot] else [stem]),
            Box(*frame, theme.paper, edge, radius=PILL / 2, name=_label_name(node)),
            Label(x, y, layout.wording.label(node), SMALL, ink),
        ]

    def _bar(self, node: int, frame: Frame) -> list[Shape]:
        if not self.layout.tree.rows[node]:
            return [Box(*frame, self.look.theme.line)]
        return self._bars(node, frame)

    @cached_property
    def _bars(self) -> Bars:
        return self.look.bars(self.layout.tree)

    @cached_property
    def _soft(self) -> str:
        """Lesser text has this colour, which is nearer the ink where it lies on deep shades."""
        theme = self.look.theme
        return blend(theme.ink, theme.muted, 0.25) if self.look.is_shaded else theme.muted

    @cached_property
    def tint_numbers(self) -> Ints:
        return self.look.tint_numbers(self.layout.tree, self.layout.nodes)


# Not translated: links find the shapes that they join by these names.
def _box_name(node: int) -> str:
    return f"node {node}"


# Not translated, for the same reason.
def _label_name(node: int) -> str:
    return f"label {node}"


# Not translated, for the same reason.
def _trunk_name(node: int) -> str:
    return f"trunk {node}"
