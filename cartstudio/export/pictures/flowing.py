"""Text on pages. Qt would break a page anywhere in a table, so the breaks are chosen here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEventLoop, QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPainter,
    QPalette,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)

from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.text import font
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.pictures.paper import Page
from cartstudio.progress import Progress

_MARGIN = 48.0
_ABOVE_TEXT = 2.0  # A break lies this far above a line, within the padding of a cell.
# These three are shares of the page's height.
_LEAST_ON_LAST = 0.3
_TALLEST_KEPT_WHOLE = 0.4
_TALLEST_SECTION_KEPT_WHOLE = 0.7


@dataclass(frozen=True)
class _Break:
    """A place where a page may start."""

    top: float
    is_clean: bool = True  # The others serve only where one piece is taller than a page.
    headings: tuple[float, float] = (0.0, 0.0)  # A table's headings are repeated above it.
    starts_section: bool = False


def flowed(html: str, style: str, size: Picture, progress: Progress) -> list[Page]:
    width, height = size.width - 2 * _MARGIN, size.height - 2 * _MARGIN
    QEventLoop()  # This gives a worker's thread the event dispatcher that the layout's timers need.
    document = QTextDocument()
    document.setDefaultFont(font(13))
    document.setDefaultStyleSheet(style)
    document.setTextWidth(width)
    document.setHtml(html)
    end = document.size().height()
    progress.check()
    breaks = sorted(_breaks(document, height), key=lambda each: each.top)
    breaks = _with_short_sections_whole(breaks, end, height)
    starts = _page_starts(breaks, end, height)
    # A few lines are not left alone on a last page, so the page before it gives it some more.
    if len(starts) > 1:
        latest = min(end - _LEAST_ON_LAST * height, starts[-1].top)
        earlier = [each for each in breaks if each.is_clean and starts[-2].top < each.top <= latest]
        if earlier and _room_ends(earlier[-1], height) >= end:
            starts[-1] = earlier[-1]

    def paint_page(start: _Break, stop: float, painter: QPainter) -> None:
        at = _MARGIN
        for top, bottom in (start.headings, (start.top, stop)):
            if bottom <= top:
                continue
            context = QAbstractTextDocumentLayout.PaintContext()
            context.clip = QRectF(0, top, width, bottom - top)
            # The page is light, whatever the window's theme is.
            context.palette = QPalette(QColor(LIGHT.paper))
            painter.save()
            painter.translate(_MARGIN, at - top)
            painter.setClipRect(context.clip)
            document.documentLayout().draw(painter, context)
            painter.restore()
            at += bottom - top

    stops = [*(each.top for each in starts[1:]), end]
    return [partial(paint_page, start, stop) for start, stop in zip(starts, stops, strict=True)]


def _with_short_sections_whole(breaks: list[_Break], end: float, height: float) -> list[_Break]:
    tops = [*(each.top for each in breaks if each.starts_section), end]
    short = [(a, b) for a, b in pairwise(tops) if b - a <= _TALLEST_SECTION_KEPT_WHOLE * height]
    return [
        replace(each, is_clean=False) if any(a < each.top < b for a, b in short) else each
        for each in breaks
    ]


def _room_ends(start: _Break, height: float) -> float:
    return start.top + height - (start.headings[1] - start.headings[0])


def _page_starts(breaks: list[_Break], end: float, height: float) -> list[_Break]:
    starts = [_Break(0.0)]
    while (limit := _room_ends(starts[-1], height)) < end:
        fitting = [each for each in breaks if starts[-1].top + height / 4 < each.top <= limit]
        clean = [each for each in fitting if each.is_clean]
        starts.append((clean or fitting or [_Break(limit)])[-1])
    return starts


def _breaks(document: QTextDocument, height: float) -> Iterator[_Break]:
    """A row and a short table stay whole, and a heading or a caption stays with what follows."""
    layout = document.documentLayout()

    def top_of(block: QTextBlock) -> float:
        return layout.blockBoundingRect(block).top() - _ABOVE_TEXT

    follows_heading = False
    block = document.firstBlock()
    while block.isValid():
        top = top_of(block)
        is_clean = not follows_heading
        headings = (0.0, 0.0)
        if table := QTextCursor(block).currentTable():
            row = table.cellAt(block.position()).row()
            heads = table.format().headerRowCount()
            first, body, last = (
                top_of(table.cellAt(min(at, table.rows() - 1), 0).firstCursorPosition().block())
                for at in (0, heads, table.rows())
            )
            if row > heads:
                headings = (first, body)
            is_inside = row > heads and last - first > _TALLEST_KEPT_WHOLE * height
            starts_row = table.cellAt(block.position()).column() == 0
            is_clean = starts_row and is_inside
        if block.text():
            lines = block.layout()
            is_heading = block.blockFormat().headingLevel() > 0
            yield _Break(top + lines.lineAt(0).y(), is_clean, headings, is_heading)
            for at in range(1, lines.lineCount()):
                yield _Break(top + lines.lineAt(at).y(), False, headings)
            follows_heading = is_heading
        block = block.next()
