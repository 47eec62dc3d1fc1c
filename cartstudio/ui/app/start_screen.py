"""What the window shows before a table is open."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from cartstudio.ui.base.preferences import recent_files
from cartstudio.ui.state.recovery import Leftover, leftovers
from cartstudio.ui.state.samples import SAMPLES, NewDrawing, SampleFile
from cartstudio.ui.widgets.controls import Line, button, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, framed, row, stack
from cartstudio.wording.catalogue import _

_MOST_RECENT = 5


class StartScreen(Scroller):
    browse = Signal()
    paste = Signal()
    chose = Signal(object)  # It carries a path, a sample, a new drawing or leftover work.

    def __init__(self) -> None:
        super().__init__()
        self.refresh()

    def refresh(self) -> None:
        logo = label()
        logo.setPixmap(QGuiApplication.windowIcon().pixmap(56))
        promise = _("Open a spreadsheet, pick the column to predict, and get a tree you can read.")
        samples = QGridLayout()
        samples.setSpacing(10)
        first, *cards = map(self._card, SAMPLES)
        samples.addWidget(first, 0, 0, 1, 2)
        for at, card in enumerate(cards):
            samples.addWidget(card, 1 + at // 2, at % 2)
        # Not translated: this is the program's name.
        name = stack(label("CART Studio", "huge"), label(promise, "muted", wraps=True), gap=0)
        heading = row(logo, 6, Grow(name))
        own = [*map(self._offer_back, leftovers()), self._drop_zone()]
        others = [label(_("Or try a sample"), "strong"), samples, *self._recent()]
        content = framed(stack(heading, 18, *own, 18, *others, gap=8))
        content.setFixedWidth(700)
        self.fill(stack(STRETCH, row(STRETCH, content, STRETCH), STRETCH, margins=(16, 16, 16, 32)))

    def _drop_zone(self) -> QFrame:
        browse = button(_("Open a file…"), self.browse.emit, "primary")
        paste = button(_("Paste cells"), self.paste.emit, hint=_("Cells copied from a spreadsheet"))
        hint = _("Click to add circles and triangles, and watch the tree follow")
        draw = button(_("Draw your own data"), partial(self.chose.emit, NewDrawing()), hint=hint)
        formats = label(
            _("Excel, CSV, OpenDocument, Parquet, SPSS, Stata, SAS or a saved project"), "small"
        )
        lines = [label(_("Drop a spreadsheet here"), "title"), formats]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(STRETCH, browse, paste, draw, STRETCH)
        return framed(stack(*lines, 8, buttons, margins=(20, 26, 20, 26)), "drop")

    def _card(self, sample: SampleFile) -> QPushButton:
        card = button("", partial(self.chose.emit, sample), "card")
        card.setAccessibleName(sample.title)
        title = label(sample.title, "strong")
        about = label(sample.about, "small", wraps=True)
        card.setLayout(stack(STRETCH, title, about, STRETCH, margins=(16, 0, 16, 0), gap=3))
        return card

    def _recent(self) -> list[Part]:
        lines = []
        for path in recent_files()[:_MOST_RECENT]:
            link = button(path.name, partial(self.chose.emit, path), "link")
            lines.append(row(link, Line(str(path.parent), "small"), STRETCH))
        return [14, label(_("Recent files"), "strong"), stack(*lines, gap=0)] if lines else []

    def _offer_back(self, leftover: Leftover) -> QFrame:
        def discard() -> None:
            leftover.discard()
            self.refresh()

        text = label(leftover.news, wraps=True)
        recover = button(_("Recover it"), partial(self.chose.emit, leftover), "primary")
        layout = row(Grow(text), recover, button(_("Discard"), discard), margins=(14, 8, 8, 8))
        return framed(layout, "band")
