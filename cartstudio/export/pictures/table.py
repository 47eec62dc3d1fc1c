"""A table of text, measured so that it can be drawn, or cut into pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartstudio.diagram.shapes import Box, Label, Lines, Shape
from cartstudio.diagram.text import width_of, wrap
from cartstudio.diagram.theme import Theme, blend

PADDING = 8.0  # This is the space beside a cell's text.
_INSET = 5.0  # This is the space above and below that text.
_MOST_INSET = 22.0
_LINE = 1.25  # This is a line's height, in font sizes.
_SPARE = 1.15  # A slide's typeface may be this much wider.
_SPARE_BOLD = 1.25
_WIDEST_HEADING = 6  # This is in font sizes. A longer heading wraps.
_MOST_LINES = 16

Cells = Sequence[str]


@dataclass(frozen=True)
class PageTable:
    """The second column is prose, and takes the width that the others leave."""

    lines: Sequence[Cells]
    widths: Sequence[float]
    size: int
    has_headings: bool = True  # The headings are then its first line.
    marked: int = 0  # So many lines stand out, from the first under the headings.
    inset: float = _INSET
    squeeze: float = 1.0  # The columns of figures have this share of the width that they need.

    @classmethod
    def of(
        cls, lines: Sequence[Cells], width: float, size: int, has_headings: bool = True
    ) -> "PageTable":
        widths = []
        for column in zip(*lines, strict=True):
            if has_headings:
                heading = min(width_of(column[0], size, True), _WIDEST_HEADING * size)
                needed = max(
                    heading * _SPARE_BOLD, *(width_of(t, size) * _SPARE for t in column[1:])
                )
            else:
                needed = max(width_of(text, size, True) for text in column) * _SPARE_BOLD
            widths.append(min(needed + 2 * PADDING + 1, width / 5))
        widths[1] = 0
        squeeze = min(0.72 * width / sum(widths), 1)
        widths = [each * squeeze for each in widths]
        widths[1] = width - sum(widths)
        return cls(lines, widths, size, has_headings, squeeze=squeeze)

    @cached_property
    def heights(self) -> list[float]:
        return [
            max(map(len, self._wrapped(cells))) * _LINE * self.size + 2 * self.inset
            for cells in self.lines
        ]

    def cut(self, height: float) -> list["PageTable"]:
        """Into the fewest tables no higher than this, of like heights, each with the headings."""
        ways = [list(self._cut(each)) for each in np.linspace(height / 2, height, 12).tolist()]
        return min(ways, key=len)

    def top(self, height: float) -> "PageTable":
        """Keep as many of the first lines as fit in this height."""
        return next(self._cut(height))

    def spread(self, height: float) -> "PageTable":
        """Return the table with some of the spare height shared out between its lines."""
        spare = max(height - sum(self.heights) - 12, 0) / len(self.lines) / 2
        return replace(self, inset=min(self.inset + spare, _MOST_INSET))

    def _cut(self, height: float) -> Iterator["PageTable"]:
        head = int(self.has_headings)
        start = head
        while start < len(self.lines):
            ends = np.cumsum(self.heights[start:]) + sum(self.heights[:head])
            stop = start + max(int(np.searchsorted(ends, height, "right")), 1)
            lines = [*self.lines[:head], *self.lines[start:stop]]
            yield replace(self, lines=lines, marked=self.marked - start + head)
            start = stop

    def is_heading(self, line: int, column: int) -> bool:
        return (line if self.has_headings else column) == 0

    def fill(self, line: int, theme: Theme) -> str | None:
        is_marked = 0 <= line - self.has_headings < self.marked
        return blend(theme.paper, theme.accent, 0.1) if is_marked else None

    def shapes(self, theme: Theme) -> list[Shape]:
        shapes = list[Shape]()
        lefts = np.cumsum([0, *self.widths]).tolist()
        tops = np.cumsum([0, *self.heights]).tolist()
        for line, cells in enumerate(self.lines):
            if fill := self.fill(line, theme):
                shapes.append(Box(0, tops[line], lefts[-1], self.heights[line], fill))
            for column, texts in enumerate(self._wrapped(cells)):
                is_text = column < 2
                x = lefts[column] + PADDING if is_text else lefts[column + 1] - PADDING
                shapes += [
                    Label(
                        x,
                        tops[line] + self.inset + (at + 0.5) * _LINE * self.size,
                        text,
                        self.size,
                        theme.ink,
                        bold=self.is_heading(line, column),
                        anchor="start" if is_text else "end",
                    )
                    for at, text in enumerate(texts)
                ]
        return [*shapes, Lines(np.array([(0, lefts[-1], y, y) for y in tops[1:]]), theme.line)]

    def _wrapped(self, cells: Cells) -> list[list[str]]:
        return [
            wrap(text, max(width - 2 * PADDING, 20) / _SPARE, self.size, most_lines=_MOST_LINES)
            for text, width in zip(cells, self.widths, strict=True)
        ]
