"""How the side bar, the tree, the plot and the tabs share the window."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSplitter, QWidget

from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.base.style import icon
from cartstudio.ui.tabs.tabs import Tabs
from cartstudio.ui.widgets.controls import icon_button
from cartstudio.ui.widgets.layouts import framed, row, stack

_SIDEBAR = 190
_BARS = 100  # the height of the menus, the toolbar and the status bar
_TITLE = 40  # the height of a pane's first line


class Panes(QWidget):
    changed = Signal()

    def __init__(
        self, window: QSize, sidebar: QWidget, tree: QWidget, plot: QWidget, tabs: Tabs
    ) -> None:
        super().__init__()
        self.shown_alone: tuple[QWidget, ...] = ()
        self.tree = tree
        self.plot = plot
        self.tabs = tabs
        self._panes = sidebar, tree, plot, tabs
        width = window.width()
        low = min(27 * window.height() // 100, 280)
        widths = {tree: 675 * width // 1000, plot: 325 * width // 1000}
        self._pictures = _splitter("pictures", Qt.Orientation.Horizontal, widths)
        heights = {self._pictures: window.height() - _BARS - low, tabs: low}
        self._middle = _splitter("middle", Qt.Orientation.Vertical, heights, fixed=1)
        widths = {sidebar: _SIDEBAR, self._middle: width - _SIDEBAR}
        self._whole = _splitter("whole", Qt.Orientation.Horizontal, widths, fixed=0)
        self.setLayout(stack(self._whole))
        self._usual_heights: list[int] = []
        self._more_room = icon_button("caret-up", "More room for the tabs", self._raise, "bare")
        tabs.setCornerWidget(framed(row(self._more_room, margins=(0, 0, 8, 4))))
        tabs.tabBarDoubleClicked.connect(lambda: self.enlarge_or_restore(tabs))
        for pane in (tree, plot, tabs):
            pane.installEventFilter(self)

    def show_alone(self, *panes: QWidget) -> None:
        """With none, all are shown."""
        self.shown_alone = panes
        shown = panes or self._panes
        for pane in self._panes:
            pane.setVisible(pane in shown)
        self._pictures.setVisible(any(map(self._pictures.isAncestorOf, shown)))
        self._more_room.setVisible(not panes)
        self.changed.emit()

    def enlarge_or_restore(self, pane: QWidget) -> None:
        if self.shown_alone == (pane,):
            self.show_alone()
        else:
            self.show_alone(pane)

    def remember(self) -> None:
        for splitter in (self._pictures, self._middle, self._whole):
            preferences().setValue(f"panes/{splitter.objectName()}", splitter.saveState())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A double click reaches a pane only if none of its controls wanted it."""
        if event.type() != QEvent.Type.MouseButtonDblClick:
            return False
        assert isinstance(event, QMouseEvent)
        assert isinstance(watched, QWidget)
        if event.position().y() < _TITLE:
            self.enlarge_or_restore(watched)
        return True

    def _raise(self) -> None:
        usual = self._usual_heights
        height = self._middle.height()
        self._usual_heights = [] if usual else self._middle.sizes()
        self._middle.setSizes(usual or [2 * height // 5, 3 * height // 5])
        self._more_room.setIcon(icon("caret-up" if usual else "caret-down"))


def _splitter(
    name: str, direction: Qt.Orientation, parts: dict[QWidget, int], fixed: int | None = None
) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=1, childrenCollapsible=False)
    splitter.setObjectName(name)
    for at, part in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(at, int(at != fixed))
    splitter.setSizes(list(parts.values()))
    if isinstance(saved := preferences().value(f"panes/{name}"), QByteArray):
        splitter.restoreState(saved)
    return splitter
