"""One way to share the tree: its preview, its name, and what can be done with it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from cartstudio.ui.base.style import theme
from cartstudio.ui.widgets.controls import Line, button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.ui.widgets.preview import Preview
from cartstudio.wording.catalogue import _

Action = Callable[[], object]


class _ClickablePreview(Preview):
    """A click does what the Save button does. The keyboard uses that button."""

    def __init__(self, act: Action) -> None:
        super().__init__()
        self._act = act
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(150)

    def edge_colour(self) -> str:
        return theme().accent if self.underMouse() else theme().line

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_inside = self.rect().contains(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and is_inside:
            self._act()


class Tile(QWidget):
    def __init__(
        self,
        title: str,
        about: str,
        save: Action,
        options: Action | None = None,
        copy: Action | None = None,
        switch: QWidget | None = None,
    ) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.preview = named(_ClickablePreview(save), _("Preview: {export}", export=title))
        self.about = Line(about, "muted")
        offered = ((_("Copy"), copy), (_("Options…"), options))
        buttons = [button(text, act, "link") for text, act in offered if act]
        buttons.append(button(_("Save…"), save, "compact"))
        for each in buttons:
            # Translators: a screen reader says this of a button, as in "Slides: Save…".
            each.setAccessibleName(_("{export}: {action}", export=title, action=each.text()))
        heading = [label(title, "card_title"), *([switch] if switch else [])]
        line = row(*heading, STRETCH, *buttons, margins=(2, 0, 0, 0))
        below = row(self.about, margins=(2, 0, 0, 0))
        self.setLayout(stack(Grow(self.preview), 8, line, below, gap=0))
