"""What the tabs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedWidget

from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.basic import framed, label
from cartstudio.ui.widgets.memo import Memo

MARGINS = (16, 10, 16, 6)
NO_ROWS = "This tree was saved without its rows."


class Panel(QStackedWidget):
    """Shows its content or, when it has none, says how to get some."""

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.state = state
        self.empty = label(role="muted", wraps=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.empty)
        self.is_new = Memo().is_new

    def hold(self, content: QLayout) -> None:
        self.addWidget(framed(content))
        self.setCurrentIndex(1)

    def explain(self, emptiness: str) -> bool:
        """Show these words in place of the content, if there are any; return whether so."""
        self.empty.setText(emptiness)
        self.setCurrentIndex(0 if emptiness else 1)
        return bool(emptiness)

    def refresh(self) -> None:
        raise NotImplementedError
