"""Which marker is which class or value."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.legend import legend
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Group, Picture

_MOST_LINES = 2
_LINE = 20


class Key(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._picture = Picture(0, 0, [])
        self._scale = 1.0

    def show_look(self, look: Look, room: float, scale: float) -> None:
        """Take just the size that the entries need, when they flow into this width."""
        self._scale = scale
        room /= scale
        self._picture = legend(look, room, most_lines=_MOST_LINES, with_scale=False)
        width = room if self._picture.height > _LINE else self._picture.width
        self.setFixedSize(int(width * scale) + 2, int(self._picture.height * scale))
        self.setAccessibleName(", ".join(look.names))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, [Group(self._picture.shapes, x=1, scale=self._scale)])
