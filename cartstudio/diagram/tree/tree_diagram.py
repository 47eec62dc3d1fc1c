"""A laid-out tree as shapes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.look import Look
from cartstudio.diagram.shapes import Box, Group, Label, Link, Picture, Shape
from cartstudio.diagram.text import SMALL, width_of
from cartstudio.diagram.theme import blend
from cartstudio.diagram.tree.layout import (
    BADGE,
    BAR,
    BEND,
    EDITED,
    INSET,
    LINE,
    PADDING,
    PILL,
    STEM,
    TITLE,
    TITLE_LINE,
    ClassicLayout,
    Frame,
    TreeLayout,
    badge_width,
)
from cartstudio.diagram.tree.wording import SPACE, Line, line_width
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.explain.leaves import FEW_ROWS, rests_on_few_rows
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import ngettext
from cartstudio.wording.outcomes import words_for

_THINNEST = 1.3  # a branch's width goes by its share of the rows
_THICKEST = 12.0
_THICKEST_CLASSIC = 18.0
_LAST_RANK = 99  # a longer number would not fit


@dataclass(frozen=True, eq=False)
class TreeDiagram:
    layout: TreeLayout
    look: Look
    lit: Collection[int] = ()  # the nodes on a traced path
    fold_texts: Mapping[int, str] = field(default_factory=dict)  # in place of a count of leaves
    flagged: int = 0  # how many of the top segments the cut-off takes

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
        notes = self.look.bar_notes()
        if rests_on_few_rows(tree)[self.layout.nodes].any():
            notes.append(
                ngettext("Dashed: under {count} row", "Dashed: under {count} rows", FEW_ROWS)
            )
        if weighing := words_for(tree).weighing_note():
            notes.append(weighing)
        return tuple(notes)

    def link(self, slot: int) -> Link:
        """The curve from a node's parent to its box, or to its label."""
        layout = self.layout
        above = int(layout.parent[slot])
        node = int(layout.nodes[slot])
        left, top, width, height = layout.frame(above)
        x, y, span, drop = layout.frame(slot)
        ends = _box_name(layout.nodes[above]), _box_name(node)
        if layout.sideways:
            start = left + width, top + height / 2
            bend = BEND if x - start[0] > 2 * BEND + 1 else None
            stop = x, y + drop / 2
            return Link(start, stop, *self._stroke(node), sideways=True, bend=bend, ends=ends)
        if layout.style.is_classic:
            y -= STEM + PILL
            ends = ends[0], _label_name(node)
        start = left + width / 2, top + height
        return Link(start, (x + span / 2, y), *self._stroke(node), ends=ends)

    def node(self, slot: int) -> Group:
        """A node's box with all that hangs on it."""
        layout = self.layout
        node = int(layout.nodes[slot])
        if isinstance(layout, ClassicLayout):
            shapes = self._classic(layout, slot)
        else:
            shapes = self._compact(slot)
        if layout.is_folded[slot]:
            text = self.fold_texts.get(node) or layout.fold_text(slot)
            shapes += self._pill(layout.fold_frame(slot), text, is_filled=False)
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
            frame = left + (width - side) / 2, top + depth - INSET, side, BADGE
        else:
            frame = left + width - side - INSET, layout.figure_y(slot) - BADGE / 2, side, BADGE - 1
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
        left, top, width, height = layout.frame(slot)
        shapes: list[Shape] = [self._box(slot, corner=6)]
        lines = layout.condition(slot)
        for at, line in enumerate(lines):
            shapes.append(self._line(line, left + PADDING, top + INSET + (at + 0.5) * LINE))
        x = left + (width - PADDING - layout.figure_column if layout.is_dense(slot) else PADDING)
        y = layout.figure_y(slot)
        figure = layout.wording.figure(node)
        shapes.append(self._line(figure, x, y))
        if layout.tree.nodes["edited"][node]:
            shapes += self.badge(x + line_width(figure) + INSET + badge_width(EDITED), y, EDITED)
        if self.look.focus is None:
            bar = left + PADDING, top + height - BAR - 1, width - 2 * PADDING, 4.0
            shapes += self._bar(node, bar)
        return shapes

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
        title = layout.title_lines(node)
        middle = top + (height - 28) / 2 - (len(title) - 1) * TITLE_LINE / 2
        for line, text in enumerate(title):
            shapes.append(Label(x, middle + line * TITLE_LINE, text, TITLE, theme.ink, bold=True))
        shapes += self._bar(node, (left + 11, top + height - 31, width - 22, BAR))
        shapes.append(Label(x, top + height - 13, layout.wording.footer(node), SMALL, self._soft))
        if layout.tree.nodes["edited"][node]:
            shapes += self.badge(left + width + 2, top, EDITED)
        return shapes

    def _box(self, slot: int, corner: float) -> Box:
        theme = self.look.theme
        tree = self.layout.tree
        node = int(self.layout.nodes[slot])
        is_tinted = tree.is_leaf[node] or self.look.is_shaded
        is_small = bool(tree.is_leaf[node] and tree.rows[node] < FEW_ROWS)
        is_lit = node in self.lit
        stroke = theme.muted if is_small else theme.branch
        return Box(
            *self.layout.frame(slot),
            fill=self.look.tints[self.tint_numbers[slot]] if is_tinted else theme.paper,
            stroke=theme.accent if is_lit or self._is_flagged(node) else stroke,
            stroke_width=2.0 if is_lit else 1.1,
            radius=corner,
            dashed=is_small,
            name=_box_name(node),
        )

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
        thickest = _THICKEST_CLASSIC if self.layout.style.is_classic else _THICKEST
        width = max(float(thickest * share), _THINNEST * (2 if is_lit else 1))
        return width, blend(theme.paper, theme.accent, 0.8) if is_lit else theme.branch

    def _branch_label(self, layout: ClassicLayout, slot: int) -> list[Shape]:
        theme = self.look.theme
        node = int(layout.nodes[slot])
        left, top, span, _ = layout.frame(slot)
        width = layout.pill_width(slot)
        x = left + span / 2
        y = top - STEM - PILL / 2
        edge = theme.accent if node in self.lit else theme.branch
        ink = theme.accent if node in self.lit else theme.ink
        frame = x - width / 2, y - PILL / 2, width, PILL
        return [
            Link((x, y), (x, top), *self._stroke(node)),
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
        """For lesser text; nearer the ink where it must be read on deep shades."""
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
