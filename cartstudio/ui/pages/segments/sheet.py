"""The list of segments: conditions, a bar for each, and a cut-off line to drag between them."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from cartstudio.diagram.bars import mix_bar
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Box, Label, Lines, Shape
from cartstudio.diagram.text import width_of, wrap
from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import wash
from cartstudio.ui.pages.segments.chips import Run, flow
from cartstudio.ui.pages.segments.lines import (
    AFTER_RANGE,
    MEASURE,
    RANGE,
    RANK,
    ROWS,
    WHO,
    SegmentLines,
)
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _

# The size of the type and the length of the bars. The first that shows every segment is taken.
_DENSITIES = ((13, 230), (13, 150), (12, 150), (12, 100))
_WHEN_SCROLLING = (13, 150)
_FEW = 30  # Any longer list scrolls, and only its lines in sight are measured.
_LEAST_HEIGHT = 30
_MOST_PADDING = 28
_LEAST_WHO = 220
_MARGIN = 10
_REACH = 5  # The cut-off can be grabbed from this many pixels away.
_PILL = 16


class SegmentSheet(Sheet):
    cut_grabbed = Signal()
    cut_moved = Signal(int)  # This is the number of lines above it.
    laid_out = Signal()

    def __init__(self, lines: SegmentLines, look: Look) -> None:
        super().__init__(_("Segments"))
        self.lines = lines
        self.look = look
        self.cut: int | None = None  # None hides the line.
        self._is_cut_set = False
        self._shows_all_figures = False
        self._is_dragging = False
        self._size, self._bar = _WHEN_SCROLLING
        self._runs: dict[int, list[Run]] = {}
        self.setMouseTracking(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.verticalScrollBar().valueChanged.connect(lambda: self._measure_in_sight())
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setFixedHeight(28)

    def show_lines(self, lines: SegmentLines) -> None:
        self.lines = lines
        flush_left = (WHO, MEASURE, *([] if lines.segments.is_ranked else [AFTER_RANGE]))
        flush_right = [at for at in range(len(lines.headings)) if at not in flush_left]
        self.cells.show(len(lines), lines.headings, lines.cell, flush_right)
        self._lay_out()

    def show_all_figures(self, shows: bool) -> None:
        self._shows_all_figures = shows
        self._lay_out()

    def show_cut(self, cut: int | None, is_set: bool) -> None:
        """A cut-off that is not set is drawn as a suggestion."""
        self.cut = cut
        self._is_cut_set = is_set
        self.viewport().update()

    @property
    def cut_y(self) -> int:
        if not self.cut:
            return self.rowViewportPosition(0) + 1
        return self.rowViewportPosition(self.cut - 1) + self.rowHeight(self.cut - 1) - 1

    def x_of(self, value: float) -> float:
        """Find where a bar of this value ends."""
        return self.columnViewportPosition(MEASURE) + 7 + self._bar * self.lines.along(value)

    # Laying out

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        """The scroll bar's room is always left free, so that its coming changes no line."""
        count = self.cells.rows
        if not count:
            return
        self.horizontalHeader().setSortIndicatorShown(not self.lines.is_by_rank)
        self.horizontalHeader().setSectionsClickable(True)
        room = self.height() - self.horizontalHeader().height() - 2
        for density in _DENSITIES if count <= _FEW else ():
            self._fit_columns(*density)
            heights = [self._height_of(line) for line in range(count)]
            if sum(heights) <= room:
                padding = min((room - sum(heights)) // count, _MOST_PADDING)
                for line, height in enumerate(heights):
                    self.setRowHeight(line, height + padding)
                break
        else:
            self._fit_columns(*_WHEN_SCROLLING)
            self.verticalHeader().setDefaultSectionSize(self._height_of(count // 2) + _MARGIN)
            self._measure_in_sight()
        self.viewport().update()
        self.laid_out.emit()

    def _fit_columns(self, size: int, bar: int) -> None:
        lines = self.lines
        self._size = size
        self._bar = min(bar, 100) if self._shows_all_figures else bar
        self._runs = {}
        sample = [lines.figures(line) for line in (*range(min(len(lines), _FEW)), len(lines) - 1)]
        for at, heading in enumerate(lines.headings):
            is_answer = at == AFTER_RANGE and lines.has_answer
            self.setColumnHidden(at, at >= RANGE and not (self._shows_all_figures or is_answer))
            longest = 40 if is_answer and lines.segments.is_ranked else 22
            widest = max(width_of(each[at][:longest], 13, True) for each in sample) + 2 * _MARGIN
            widest += {RANK: 24, MEASURE: self._bar + 7}.get(at, 0)
            self.setColumnWidth(at, round(max(widest, width_of(heading[:longest], 13) + 16)))
        others = self.horizontalHeader().length() - self.columnWidth(WHO)
        spare = self.width() - self.verticalScrollBar().sizeHint().width() - others
        self.setColumnWidth(WHO, max(spare, _LEAST_WHO))

    def _runs_of(self, line: int) -> list[Run]:
        if line not in self._runs:
            chips = self.lines.chips(line)
            if name := self.lines.name(line):
                chips = [("", name), *chips]
            self._runs[line] = flow(chips, self.columnWidth(WHO) - _MARGIN, self._size)
        return self._runs[line]

    def _height_of(self, line: int) -> int:
        return max((self._runs_of(line)[-1].line + 1) * (self._size + 2) + 6, _LEAST_HEIGHT)

    def _measure_in_sight(self) -> None:
        with QSignalBlocker(self.verticalScrollBar()):
            for line in self._in_sight():
                self.setRowHeight(line, self._height_of(line) + _MARGIN)

    def _in_sight(self) -> Iterator[int]:
        line = max(self.rowAt(0), 0)
        while line < self.cells.rows and self.rowViewportPosition(line) < self.height():
            yield line
            line += 1

    # Drawing

    def paintEvent(self, event: QPaintEvent) -> None:
        shapes = [shape for line in self._in_sight() for shape in self._line(line)]
        if self.lines.segments.is_ranked:
            x = self.x_of(self.lines.segments.overall)
            ends = np.array([[x, x, 0, self.verticalHeader().length()]], float)
            ends[0, 3] = min(ends[0, 3], self.height())
            shapes.append(Lines(ends, self.look.theme.muted, dashed=True))
        if self.cut is not None:
            shapes += self._cut_line()
        with QPainter(self.viewport()) as painter:
            paint(painter, shapes)

    def _line(self, line: int) -> Iterator[Shape]:
        theme = self.look.theme
        top = self.rowViewportPosition(line)
        height = self.rowHeight(line)
        width = self.viewport().width()
        middle = top + height / 2
        is_flagged = line < (self.cut or 0)
        is_selected = self.selectionModel().isRowSelected(line)
        if is_selected:
            yield Box(0, top, width, height, wash())
        elif is_flagged and self._is_cut_set:
            yield Box(0, top, width, height, blend(theme.paper, theme.accent, 0.045))
        if self.hasFocus() and is_selected:
            yield Box(0, top, 3, height, theme.accent)
        yield Box(_MARGIN, top + height - 1, width, 1, blend(theme.paper, theme.ink, 0.07))
        x = self.columnViewportPosition(RANK) + self.columnWidth(RANK) - 20
        colour = theme.accent if is_flagged else theme.muted
        yield Label(x, middle, self.lines.cell(line, RANK), 13, colour, bold=True)
        yield from self._conditions(line, middle)
        yield from self._bar_of(line, middle)
        yield from self._figures(line, middle)

    def _conditions(self, line: int, middle: float) -> Iterator[Shape]:
        theme = self.look.theme
        runs = self._runs_of(line)
        least = (runs[-1].line + 1) * (self._size + 2)
        spacing = self._size + (5 if self.rowHeight(line) >= least + 16 else 2)
        left = self.columnViewportPosition(WHO) + 6
        is_name = bool(self.lines.name(line))
        for run in runs:
            is_name = is_name and run.is_value
            colour = theme.accent if is_name else theme.ink if run.is_value else theme.muted
            y = middle + (run.line - runs[-1].line / 2) * spacing
            yield Label(
                left + run.x, y, run.text, self._size, colour, bold=run.is_value, anchor="start"
            )

    def _bar_of(self, line: int, middle: float) -> Iterator[Shape]:
        segments = self.lines.segments
        at = self.lines.order[line]
        if not segments.rows[at]:
            return
        if parts := self.look.mix(segments.tree, int(self.lines.leaves[line])):
            yield from mix_bar(parts, self.x_of(0), middle - 8, self._bar, 16)
            if segments.is_ranked:
                low, high = (self.x_of(end[at]) for end in segments.ranges)
                yield Box(low, middle + 10, max(high - low, 1.5), 1.5, self.look.theme.ink)
            return
        start, stop = sorted((self.x_of(0), self.x_of(segments.values[at])))
        colour = self.lines.colour(line, self.look)
        yield Box(start, middle - 8, max(stop - start, 1.5), 16, colour, radius=3)
        low, high = (self.x_of(end[at]) for end in segments.ranges)
        if high > low:
            yield Box(low, middle - 0.75, high - low, 1.5, self.look.theme.ink)

    def _figures(self, line: int, middle: float) -> Iterator[Shape]:
        ink = self.look.theme.ink
        for at, text in enumerate(self.lines.figures(line)):
            if at < ROWS or self.isColumnHidden(at):
                continue
            left = self.columnViewportPosition(at)
            width = self.columnWidth(at)
            if at == MEASURE or at in self.cells.numeric:
                yield Label(
                    left + width - 7, middle, text, 13, ink, bold=at == MEASURE, anchor="end"
                )
                continue
            parts = wrap(text, width - _MARGIN, 13)
            for number, part in enumerate(parts):
                y = middle + (number - (len(parts) - 1) / 2) * 14
                yield Label(left + 6, y, part, 13, ink, anchor="start")

    def _cut_line(self) -> Iterator[Shape]:
        theme = self.look.theme
        y = self.cut_y
        ends = np.array([[0, self.viewport().width(), y, y]], float)
        yield Lines(ends, theme.accent, 2 if self._is_cut_set else 1.2, dashed=not self._is_cut_set)
        fill, ink = (
            (theme.accent, theme.on_accent) if self._is_cut_set else (theme.paper, theme.accent)
        )
        pill = self._pill
        yield Box(pill.x(), pill.y(), pill.width(), _PILL, fill, theme.accent, radius=_PILL / 2)
        yield Label(pill.center().x(), pill.center().y(), self._pill_text, 12, ink, bold=True)

    @property
    def _pill_text(self) -> str:
        return _("act above here") if self._is_cut_set else _("drag to choose")

    @property
    def _pill(self) -> QRectF:
        """Return the line's handle, which stays whole at either end of the list."""
        rise = {0: 0, self.cells.rows: _PILL}.get(self.cut or 0, _PILL / 2)
        width = width_of(self._pill_text, 12, True) + 20
        return QRectF(self.columnViewportPosition(ROWS) + 4, self.cut_y - rise, width, _PILL)

    # Dragging the cut-off

    def _is_on_cut(self, point: QPointF) -> bool:
        if self.cut is None:
            return False
        is_on_pill = self._pill.contains(point)
        return is_on_pill or abs(point.y() - self.cut_y) <= _REACH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_cut(event.position()):
            self._is_dragging = True
            self.cut_grabbed.emit()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_dragging:
            is_on_cut = self._is_on_cut(event.position())
            shape = Qt.CursorShape.SplitVCursor if is_on_cut else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
            super().mouseMoveEvent(event)
            return
        y = round(event.position().y())
        line = self.rowAt(y)
        if line < 0:
            cut = 0 if y < 0 else self.cells.rows
        else:
            cut = line + (y > self.rowViewportPosition(line) + self.rowHeight(line) / 2)
        if cut != self.cut:
            self.cut_moved.emit(cut)
        bar = self.verticalScrollBar()
        beyond = y - min(max(y, 0), self.viewport().height())
        bar.setValue(bar.value() + min(max(beyond, -8), 8))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._is_dragging = False
        else:
            super().mouseReleaseEvent(event)
