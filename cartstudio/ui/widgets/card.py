"""The frame in which a record, a box or some rows are explained."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLayout

from cartstudio.ui.widgets.controls import button, icon_button, label
from cartstudio.ui.widgets.layouts import Grow, Scroller, row, stack
from cartstudio.wording.catalogue import _

_COPIED_MS = 1500


class Card(QFrame):
    """A title with Copy and a cross, over a body that scrolls if there is too little room."""

    closed = Signal()
    turned = Signal()  # The body now shows something else, which may need less room.

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("answer_card")
        self.title = label(role="card_title", wraps=True)
        self.copy = button(_("Copy"), self._copy, "link", _("Copy this card as text"))
        self.cross = icon_button("x", _("Close this card"), self.closed.emit, "bare")
        self.body = Scroller()
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._copied.timeout.connect(lambda: self.copy.setText(_("Copy")))
        self.heading = row(Grow(self.title), self.copy, self.cross, gap=4)
        for each in (self.copy, self.cross):
            self.heading.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.foot = stack(gap=0)  # This stays in sight while the body scrolls.
        self.setLayout(
            stack(self.heading, Grow(self.body), self.foot, margins=(13, 8, 7, 8), gap=4)
        )

    def hold(self, content: QLayout) -> None:
        """Put this under the title, in place of what was there."""
        self.body.fill(content)

    def as_text(self) -> str:
        """Give what Copy puts on the clipboard."""
        return self.title.text()

    def height_at(self, width: int) -> int:
        """Return the height at which all of the card is in sight."""
        layout = self.layout()
        content = self.body.widget()
        assert layout is not None
        assert content is not None
        layout.activate()  # Parts that were only just shown or hidden must count rightly.
        margins = layout.contentsMargins() + self.contentsMargins()
        inner = width - margins.left() - margins.right()
        body = max(content.heightForWidth(inner), content.minimumSizeHint().height())
        heading = self.heading.heightForWidth(inner)
        foot = max(self.foot.heightForWidth(inner), self.foot.minimumSize().height())
        gaps = layout.spacing() * (2 if foot else 1)
        return margins.top() + heading + body + foot + gaps + margins.bottom()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.as_text())
        self.copy.setText(_("Copied"))
        self._copied.start()
