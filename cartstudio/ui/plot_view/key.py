"""Which marker is which class or value, on one line."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.legend import legend
from cartstudio.diagram.look import Look
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Group
from cartstudio.ui.widgets.controls import tip


class Key(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.setFixedHeight(24)  # as the switch, so the plot keeps still as that comes and goes

    def show_look(self, look: Look) -> None:
        self.setToolTip(
            tip(f"Each row's {look.scale.name}" if look.scale else ", ".join(look.names))
        )
        if look != self._look:
            self._look = look
            self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        key = legend(self._look, self.width() - 4, with_scale=False)
        if key.height <= self.height():  # or else the tree's legend names the classes
            with QPainter(self) as painter:
                paint(painter, [Group(key.shapes, x=self.width() - key.width - 4, y=2)])
