"""How a view keeps up with the state without doing any work while it is out of sight."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.view_state import Aspect, ViewState


class Follower(QObject):
    """Calls `refresh` with what has changed, at once if the widget is in sight.

    A hidden widget catches up as it is shown. That is before Qt can give it the focus, so it never
    acts on what it held of an earlier tree. With `aspects`, no other change refreshes it.
    """

    def __init__(
        self,
        state: ViewState,
        widget: QWidget,
        refresh: Callable[[Aspect], object],
        aspects: Aspect | None = None,
    ) -> None:
        super().__init__(widget)
        self._widget = widget
        self._refresh = refresh
        self._aspects = aspects
        self._missed: Aspect | None = Aspect.ALL
        widget.installEventFilter(self)
        state.changed.connect(self._note)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._catch_up()
        return False

    def _note(self, changed: Aspect) -> None:
        if self._aspects is None or changed & self._aspects:
            self._missed = changed | (self._missed or Aspect(0))
            if self._widget.isVisible():
                self._catch_up()

    def _catch_up(self) -> None:
        missed = self._missed
        self._missed = None
        if missed is not None:
            self._refresh(missed)
