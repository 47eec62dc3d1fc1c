"""The answer that a page leads with."""

from PySide6.QtWidgets import QFrame, QWidget

from cartstudio.ui.widgets.controls import Line, Passage, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack


class Headline(QFrame):
    """One sentence in large type, and under it a quieter one that links may follow."""

    def __init__(
        self, *links: QWidget, control: QWidget | None = None, wraps: bool = False
    ) -> None:
        """Unless it `wraps`, the quieter sentence keeps to one line, so that nothing shifts."""
        super().__init__()
        self.setObjectName("headline")
        self.title = label(role="headline", wraps=True)
        self.detail = Passage("muted") if wraps else Line(role="muted")
        below = row(self.detail, *links, STRETCH, gap=2)
        above = row(Grow(self.title), *filter(None, [control]), gap=16)
        self.setLayout(stack(above, below, margins=(20, 10, 20, 7), gap=2))

    def say(self, title: str, detail: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail)
