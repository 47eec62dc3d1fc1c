"""A list of columns that drops down from a button, with a search."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QListView, QWidget

from cartstudio.data.values.spelling import spelling_key
from cartstudio.diagram.text import font
from cartstudio.ui.widgets.controls import label, named, search_field
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.ui.widgets.lists import Role, TableModel
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import readable_names

_ROW_HEIGHT = 26
_MOST_IN_SIGHT = 16
_MOST_WRAPPED = 300  # Qt measures every row of a list that wraps.
_LONG_NAME = 36
_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class ColumnPicker(QFrame):
    """Typing narrows the list, the arrows move in it, and Enter or a click chooses."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("picker")
        # A click on the button that opened it must close it, and not open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.names: list[str] = []  # These are the ones that match the search.
        self.bold: Collection[str] = ()
        self._titles: dict[str, str] = {}
        self._ticked: Collection[str] | None = None
        self.search = search_field(_("Find a column"))
        self.search.textChanged.connect(self._narrow)
        self.search.installEventFilter(self)
        self.list = named(QListView(), name)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.installEventFilter(self)
        self.list.clicked.connect(self._choose)
        self._cells = TableModel(self.list)
        self._cells.extra = self._marks
        self.list.setModel(self._cells)
        self._no_match = label(_("No column has that name."), "muted")
        self.parts = stack(self.search, self._no_match, Grow(self.list), margins=(8, 8, 8, 8))
        self.setLayout(self.parts)

    def offer(
        self,
        every: Sequence[str],
        listed: Sequence[str] | None = None,
        remarks: Mapping[str, str] | None = None,
    ) -> None:
        """The readable names depend on `every` column of the table, even if fewer are listed."""
        titles = readable_names(tuple(every))
        self._titles = {name: titles[name] for name in (every if listed is None else listed)}
        for name, remark in (remarks or {}).items():
            self._titles[name] = f"{titles[name]}  ·  {remark}"
        self.list.setWordWrap(len(every) <= _MOST_WRAPPED)
        self.list.setUniformItemSizes(len(every) > _MOST_WRAPPED)
        self.search.clear()
        self._narrow()

    def tick(self, names: Collection[str]) -> None:
        """Give each column a tick box, and tick these."""
        self._ticked = names
        self.list.viewport().update()

    def open_under(self, opener: QWidget, current: str | None = None, least_width: int = 0) -> None:
        is_wide = any(len(title) > _LONG_NAME for title in self._titles.values())
        rows = len(self.names) * (2 if is_wide else 1)
        self.list.setFixedHeight(max(min(rows, _MOST_IN_SIGHT), 3) * _ROW_HEIGHT + 4)
        self.setFixedWidth(max(460 if is_wide else 320, least_width))
        self.adjustSize()
        corner = opener.mapToGlobal(QPoint(0, opener.height() + 4))
        right = opener.window().geometry().right() - 8
        self.move(min(corner.x(), right - self.width()), corner.y())
        self.show()
        self.search.setFocus()
        if current in self.names:
            self.list.setCurrentIndex(self._cells.index(self.names.index(current), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = event.key()
        is_space = key == Qt.Key.Key_Space and watched is self.list
        if is_space or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.list.currentIndex())
            return True
        if watched is self.search and key in _MOVING_KEYS:
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _narrow(self) -> None:
        sought = spelling_key(self.search.text())
        names = self.names = [
            name
            for name, title in self._titles.items()
            if not sought or sought in spelling_key(f"{title} {name}")
        ]
        titles = [self._titles[name] for name in names]
        self._cells.show(len(names), [""], lambda line, _at: titles[line])
        self._no_match.setVisible(not names)
        if sought:
            self.list.setCurrentIndex(self._cells.index(0, 0))

    def _marks(self, line: int, _at: int, role: int) -> Qt.CheckState | QFont | None:
        if role == Role.FontRole and self.names[line] in self.bold:
            return font(13, bold=True)
        if role != Role.CheckStateRole or self._ticked is None:
            return None
        is_ticked = self.names[line] in self._ticked
        return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.names[index.row()])
