"""What the tabs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedWidget

from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import label
from cartstudio.ui.widgets.layouts import framed

MARGINS = (16, 10, 16, 6)


class Panel(QStackedWidget):
    """Shows its content or, when it has none, says how to get some."""

    follows = Aspect.ALL  # no other change refreshes it
    needs_rows = False

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.state = state
        self.empty = label(role="muted", wraps=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.empty)
        self.missed = Aspect.ALL

    def heightForWidth(self, _: int) -> int:
        """Its tab scrolls only below this, where Qt would ask for the preferred height."""
        return self.minimumSizeHint().height()

    def hold(self, content: QLayout) -> None:
        self.addWidget(framed(content))
        self.setCurrentIndex(1)

    def explain(self, emptiness: str) -> None:
        """Show these words in place of the content."""
        self.empty.setText(emptiness)
        self.setCurrentIndex(0)

    def note(self, changed: Aspect, is_in_sight: bool) -> None:
        """Remember a change for `catch_up`.

        Qt shows a tab, and gives it the focus, before it says so. What a hidden one holds of an
        earlier project is therefore put out of reach until it has caught up.
        """
        self.missed |= changed
        if Aspect.PROJECT in changed and not is_in_sight:
            self.explain("")

    def catch_up(self) -> None:
        """Refresh for all that has changed since it was last in sight."""
        changed = self.missed & self.follows
        self.missed = Aspect(0)
        if self.needs_rows and not self.state.project.has_rows:
            self.explain(self.without_rows())
        elif changed:
            self.setCurrentIndex(1)
            self.refresh(changed)

    def without_rows(self) -> str:
        return "This tree was saved without its rows."

    def refresh(self, changed: Aspect) -> None:
        raise NotImplementedError
