"""The user's table as a grid. Only what is in sight costs anything."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from cartstudio.diagram.text import one_line, width_of, wrap
from cartstudio.ui.base.style import theme, wash
from cartstudio.ui.pages.data.headings import MOST_LINES, PADDING, Headings
from cartstudio.ui.pages.data.listing import PREDICTION, ROW_NUMBER, Listing
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _

_ROW_HEIGHT = 28
_NARROWEST = 112
_WIDEST = 220
_LONGEST_LINE = 125  # A longer heading wraps before it widens its column.
_MOST_FITTED = 100  # Further columns all have one width.
_LONGEST_DRAWN = 300  # No column is wide enough for more characters.


class Grid(Sheet):
    followed = Signal(int)  # A line was clicked, or Enter was pressed on it.

    def __init__(self) -> None:
        super().__init__(_("Your table"))
        self.listing: Listing | None = None
        self.headings = Headings(self)
        self.setHorizontalHeader(self.headings)
        self.headings.setSectionsClickable(False)
        self.headings.setHighlightSections(False)
        self.headings.setDefaultSectionSize(_NARROWEST + 2 * PADDING)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.setMouseTracking(True)
        self._hovered = -1
        self._pressed = QModelIndex()

    def list_rows(self, listing: Listing | None) -> None:
        """The same columns keep their widths, and the same rows their place."""
        old = self.listing
        self.listing = self.headings.listing = listing
        if listing is None:
            self.cells.show(0, [], lambda line, at: "")
            return
        has_same_columns = old is not None and old.keys == listing.keys
        if old and has_same_columns and len(old.rows) == len(listing.rows):
            self.cells.text = listing.cell
            self.cells.numeric = listing.numeric
            if (old.rows != listing.rows).any():
                self.clearSelection()
                self.scrollToTop()
        else:
            fitted = range(min(len(listing.keys), _MOST_FITTED))
            widths = [
                self.columnWidth(at) if has_same_columns else _width(listing, at) for at in fitted
            ]
            self.cells.show(len(listing.rows), listing.titles, listing.cell, listing.numeric)
            for at, width in enumerate(widths):
                self.setColumnWidth(at, width)
            self.headings.lines = max(
                len(wrap(title, width - 2 * PADDING + 2, 13, True, MOST_LINES))
                for title, width in zip(listing.titles, widths, strict=False)
            )
        if listing.answers:  # Another tree may give longer answers.
            needed = _width(listing, PREDICTION)
            self.setColumnWidth(PREDICTION, max(self.columnWidth(PREDICTION), needed))
            self.updateGeometries()
            self.scrollToTop()
        cursor = (
            Qt.CursorShape.PointingHandCursor if listing.answers else Qt.CursorShape.ArrowCursor
        )
        self.viewport().setCursor(cursor)
        self.viewport().update()
        self.headings.viewport().update()

    def show_column(self, name: str) -> None:
        if self.listing is not None and name in self.listing.keys:
            first = self.cells.index(max(self.rowAt(0), 0), self.listing.keys.index(name))
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(first)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would ask the model a dozen questions for each cell, which makes scrolling jerk."""
        listing = self.listing
        area = event.rect()
        first_line = self.rowAt(area.top())
        first_column = self.columnAt(area.left())
        if listing is None or first_line < 0 or first_column < 0:
            return
        last_line = min(first_line + area.height() // _ROW_HEIGHT + 1, len(listing.rows) - 1)
        last_column = self.columnAt(area.right()) % len(listing.keys)  # Past the end, Qt gives -1.
        lines = range(first_line, last_line + 1)
        spans = self.selectionModel().selection().toList()
        lit = {at for at in lines if any(span.top() <= at <= span.bottom() for span in spans)}
        if listing.answers:
            lit.add(self._hovered)
        with QPainter(self.viewport()) as painter:
            for at in range(first_column, last_column + 1):
                self._paint_column(painter, listing, at, lines, lit)
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QColor(theme().accent))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -2, -2))

    def _paint_column(
        self, painter: QPainter, listing: Listing, at: int, lines: range, lit: set[int]
    ) -> None:
        colours = theme()
        key = listing.keys[at]
        is_unused = isinstance(key, str) and listing.columns.is_unused(key)
        ink = QColor(colours.muted if is_unused or key == ROW_NUMBER else colours.ink)
        rule = QColor(colours.line)
        rule.setAlpha(140)
        left = self.columnViewportPosition(at)
        width = self.columnWidth(at)
        room = width - 2 * PADDING
        first = self.rowViewportPosition(lines[0])
        height = len(lines) * _ROW_HEIGHT
        side = Qt.AlignmentFlag.AlignRight if at in listing.numeric else Qt.AlignmentFlag.AlignLeft
        alignment = side | Qt.AlignmentFlag.AlignVCenter
        metrics = self.fontMetrics()
        if is_unused:
            painter.fillRect(left, first, width, height, QColor(colours.panel))
        painter.setPen(ink)
        for line, top in zip(lines, range(first, first + height, _ROW_HEIGHT), strict=True):
            if line in lit:
                painter.fillRect(left, top, width, _ROW_HEIGHT, QColor(wash()))
            if key == PREDICTION:
                painter.setPen(
                    QColor(colours.warning if listing.is_wrong(line) else colours.accent)
                )
            text = one_line(listing.cell(line, at)[:_LONGEST_DRAWN])
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QRect(left + PADDING, top, room, _ROW_HEIGHT), alignment, text)
            painter.fillRect(left, top + _ROW_HEIGHT - 1, width, 1, rule)
        painter.fillRect(left + width - 1, first, 1, height, rule)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = self.indexAt(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Dragging, or a click with Shift or Ctrl, only selects rows to copy."""
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if is_plain and index.isValid() and index == self._pressed:
            self.followed.emit(index.row())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(self.rowAt(round(event.position().y())))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if current.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.followed.emit(current.row())
        elif current.isValid() and event.key() == Qt.Key.Key_Space:
            self.headings.ask_for_menu(current.column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own search would read a million cells on the window's thread. Find does the job."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.currentIndex().isValid():
            self.headings.menu_wanted.emit(self.currentIndex().column(), event.globalPos())

    def _hover(self, line: int) -> None:
        if line != self._hovered:
            for each in (self._hovered, line):
                self.viewport().update(0, self.rowViewportPosition(each), self.width(), _ROW_HEIGHT)
            self._hovered = line


def _width(listing: Listing, at: int) -> int:
    """A column's width suits its heading and its first few cells."""
    if at == ROW_NUMBER:
        last = listing.columns.table.row_numbers.max(initial=0)
        widest = max(width_of("0" * len(str(last)), 13), width_of(listing.titles[at], 13, True))
        return round(widest) + 2 * PADDING + 2
    texts = {listing.cell(line, at)[:40] for line in range(min(len(listing.rows), 8))}
    if listing.keys[at] == PREDICTION:
        texts = listing.possible_answers()
    heading = width_of(listing.titles[at][:60], 13, True)
    if heading > _LONGEST_LINE:
        heading = max(0.6 * heading, _LONGEST_LINE)
    widest = max([heading, *(width_of(text, 13) for text in texts)])
    return round(min(max(widest + 2 * PADDING + 4, _NARROWEST), _WIDEST))
