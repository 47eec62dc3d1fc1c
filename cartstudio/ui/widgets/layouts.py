"""Rows, stacks and the frames that hold them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
_TITLE_BAR = 32
Margins = tuple[int, int, int, int]


class Grow(NamedTuple):
    """A part of a row or a stack that takes this share of the spare room."""

    part: QWidget | QLayout
    share: int = 1


Part = QWidget | QLayout | Grow | int | None  # A number is a gap.


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap)


def stack(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def _filled(layout: QBoxLayout, parts: Sequence[Part], margins: Margins, gap: int) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for each in parts:
        part, share = each if isinstance(each, Grow) else (each, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, share)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        elif part is None:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
    return layout


def framed(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks a background from the style sheet."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def refill(holder: QWidget, content: QLayout) -> None:
    """Replace all that is in a frame."""
    layout = holder.layout()
    assert layout is not None
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()  # It must wait, as one of its buttons may be what was clicked.
    layout.addWidget(framed(content))


def resize_to_fit(window: QWidget, width: int, height: int) -> None:
    """No larger than the screen, or than the window that it belongs to if that is larger."""
    room = window.screen().availableSize() - QSize(0, _TITLE_BAR)
    if owner := window.parentWidget():
        room = room.expandedTo(owner.window().size())
    window.resize(QSize(width, height).boundedTo(room))


def divider() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedWidth(1)
    return line


class Scroller(QScrollArea):
    """Scrolls up and down, and asks for just the height of what it holds."""

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill(layout or stack())

    def fill(self, layout: QLayout) -> None:
        if old := self.takeWidget():
            old.deleteLater()  # It must wait, as one of its buttons may be what was clicked.
        self.setWidget(framed(layout, "content"))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        content = self.widget()
        assert content is not None
        return QSize(
            200, max(content.heightForWidth(self.width()), content.minimumSizeHint().height())
        )
