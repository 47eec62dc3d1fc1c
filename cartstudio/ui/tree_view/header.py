"""The line above the tree."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cartstudio.ui.widgets.layouts import Grow, row, stack

_LEGEND_ROOM = 300


class Header(QWidget):
    """The legend lies between the title and the buttons, or below them where they leave no room."""

    def __init__(self, title: QWidget, legend: QWidget, buttons: list[QWidget]) -> None:
        super().__init__()
        self._legend = legend
        self._others = title, *buttons
        self._beside = row(Grow(legend))
        self._below = row()
        self._beside.addStretch(0)
        first = row(title, 12, Grow(self._beside), *buttons, gap=4)
        self.setLayout(stack(first, self._below, margins=(14, 6, 10, 3), gap=0))

    def arrange(self) -> None:
        room = self.width() - 40 - sum(part.sizeHint().width() + 4 for part in self._others)
        wanted, other = self._beside, self._below
        if room < _LEGEND_ROOM:
            wanted, other = other, wanted
        if wanted.indexOf(self._legend) < 0:
            other.removeWidget(self._legend)
            wanted.insertWidget(0, self._legend, 1)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.arrange()
