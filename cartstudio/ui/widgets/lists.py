"""Lists and tables that ask for a row only when it is in sight, so any length is quick."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from cartstudio.diagram.painting import frame_of, paint
from cartstudio.diagram.shapes import Box, Group, Label, Shape
from cartstudio.diagram.text import elide, one_line, width_of
from cartstudio.export.rows.inert import clipboard_text
from cartstudio.ui.base.style import theme, wash
from cartstudio.ui.widgets.controls import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()
_MOST_COPIED = 100_000
_LONGEST = 1500  # A cell shows at most so many characters.


class TableModel(QAbstractTableModel):
    """Read-only cells given by a function of (row, column)."""

    def __init__(self, parent: QAbstractItemView) -> None:
        super().__init__(parent)
        self.rows = 0
        self.headings: Sequence[str] = ()
        self.text: Callable[[int, int], str] = lambda row, column: ""
        self.extra: Callable[[int, int, int], object] = lambda row, column, role: None
        self.numeric: Collection[int] = ()

    def show(
        self,
        rows: int,
        headings: Sequence[str],
        text: Callable[[int, int], str],
        numeric: Collection[int] = (),
    ) -> None:
        self.beginResetModel()
        self.rows = rows
        self.headings = headings
        self.text = text
        self.numeric = numeric
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return one_line(self.text(index.row(), index.column())[:_LONGEST])
        if role == Role.ToolTipRole:
            text = self.text(index.row(), index.column())
            return tip(text) if len(text) > 14 else None
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        return self.extra(index.row(), index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        if role == Role.ToolTipRole:
            return tip(self.headings[section])
        return one_line(self.headings[section]) if role == Role.DisplayRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if column in self.numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class _PaddingDelegate(QStyledItemDelegate):
    """A number would otherwise touch the words that start the next column."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.displayAlignment & Qt.AlignmentFlag.AlignRight:
            option.text += "\N{EN SPACE}"


class Sheet(QTableView):
    line_chosen = Signal(int)  # A line may be chosen by the mouse or the keys.

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.cells = TableModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_PaddingDelegate(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(22)
        self.verticalHeader().setDefaultSectionSize(23)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        # Otherwise Qt would ask each of a million selected rows about itself to paint a heading.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.cells, self))
        self.selectionModel().currentRowChanged.connect(self._choose)
        self.clicked.connect(self._choose)

    def select_line(self, line: int) -> None:
        """Show a choice that was made elsewhere."""
        with QSignalBlocker(self):
            self.selectRow(line)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt makes the first line current, as when its tab is opened. Nobody chose that line."""
        with QSignalBlocker(self):
            super().focusInEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.line_chosen.emit(index.row())

    def sort_with(self, sort: Callable[[], None]) -> None:
        header = self.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(lambda: sort())

    @property
    def sorting(self) -> tuple[int, bool]:
        """Return the column, and whether it descends."""
        header = self.horizontalHeader()
        descends = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return header.sortIndicatorSection(), descends

    def fit_columns(self, is_sortable: bool = True) -> None:
        """Fit the columns' widths to the headings and a few rows."""
        cells = self.cells
        # The first rows of a sorted file are all alike, so some come from further down.
        rows = {*range(min(cells.rows, 6)), *range(0, cells.rows, cells.rows // 11 + 1)}
        for column, heading in enumerate(cells.headings[:80]):
            texts = [cells.text(row, column)[:40] for row in rows]
            widest = max(
                width_of(heading[:40], 13) + 18 * is_sortable, *(width_of(t, 13) for t in texts), 36
            )
            self.setColumnWidth(column, round(min(widest + 22, 240)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        lines = [list(self.cells.headings)]
        for span in self.selectionModel().selection().toList():
            most = _MOST_COPIED // len(self.cells.headings)
            for row in range(span.top(), span.bottom() + 1)[:most]:
                lines.append([self.cells.text(row, at) for at in range(len(self.cells.headings))])
        text = clipboard_text([list(map(one_line, line)) for line in lines])
        QGuiApplication.clipboard().setText(text)


class ShapeList(QListView):
    """A list whose rows are drawn as shapes, by a function of (row, width)."""

    def __init__(
        self, name: str, row_height: int, draw: Callable[[int, float], list[Shape]]
    ) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.cells = TableModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_ShapeDelegate(self, row_height, draw))

    def show_rows(self, count: int, text: Callable[[int], str]) -> None:
        """`text` is for tooltips and screen readers."""
        if count == self.cells.rows:  # Keep the scroll and the selection.
            self.cells.text = lambda row, _: text(row)
            self.viewport().update()
        else:
            self.cells.show(count, [""], lambda row, _: text(row))


class _ShapeDelegate(QStyledItemDelegate):
    def __init__(
        self, view: QListView, height: int, draw: Callable[[int, float], list[Shape]]
    ) -> None:
        super().__init__(view)
        self._height = height
        self._draw = draw

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        x, y, width, height = frame_of(option.rect)
        shapes = self._draw(index.row(), width)
        if option.state & QStyle.StateFlag.State_Selected:
            shapes.insert(0, Box(0, 0, width, height, wash(), radius=5))
        if (
            option.state & QStyle.StateFlag.State_HasFocus
            and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        ):
            shapes.append(
                Box(0.5, 0.5, width - 1, height - 1, fill=None, stroke=theme().accent, radius=5)
            )
        paint(painter, [Group(shapes, x, y)])


def bar_row(
    name: str, share: float, figure: str, colour: str, width: float, name_width: float
) -> list[Shape]:
    """Draw a name, a bar and a figure, 26 pixels high."""
    start = name_width + 10
    length = max(width - name_width - 66, 10)
    shapes: list[Shape] = [
        Label(2, 13, elide(name, name_width, 13), 13, theme().ink, anchor="start"),
        Box(start, 7, length, 12, theme().panel, radius=3),
        Label(width - 4, 13, figure, 13, theme().ink, anchor="end"),
    ]
    if share > 0:
        shapes.append(Box(start, 7, max(length * share, 2), 12, fill=colour, radius=3))
    return shapes
