"""The strip under the list: what can be done with a segment, and the overall figure."""

from collections.abc import Sequence

from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Label
from cartstudio.ui.pages.segments.sheet import SegmentSheet
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for


class Foot(QWidget):
    def __init__(self, sheet: SegmentSheet, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._sheet = sheet
        self._actions = actions
        self._hint = label(_("Click a segment to name it or open it."), "small")
        self._links = [button(action.text(), action.trigger, "link") for action in actions]
        self.setLayout(row(self._hint, *self._links, STRETCH, margins=(20, 0, 0, 2)))
        self.setFixedHeight(26)
        sheet.laid_out.connect(self.update)
        sheet.horizontalScrollBar().valueChanged.connect(lambda: self.update())

    def show_links(self, has_selection: bool) -> None:
        self._hint.setVisible(not has_selection)
        for link, action in zip(self._links, self._actions, strict=True):
            link.setVisible(has_selection and action.isEnabled())

    def paintEvent(self, event: QPaintEvent) -> None:
        segments = self._sheet.lines.segments
        if segments.is_ranked:
            overall = words_for(segments.tree).measure(segments.overall)
            text = _("{figure} overall", figure=overall)
            x = self._sheet.x_of(segments.overall)
            with QPainter(self) as painter:
                paint(painter, [Label(x, 11, text, 12, self._sheet.look.theme.muted)])
