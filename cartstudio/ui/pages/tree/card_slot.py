"""The place under the plot for the card of whatever was clicked last."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Subject, ViewState
from cartstudio.ui.widgets.card import Card
from cartstudio.ui.widgets.layouts import stack

_MARGINS = (14, 0, 14, 12)
_MOST_OF_SIDE = 0.58  # A taller card scrolls, so that the plot can still be used.


class CardSlot(QWidget):
    """Shows one card at most, at the height that the card asks for."""

    def __init__(self, state: ViewState, side: QWidget) -> None:
        super().__init__(side)
        self._state = state
        self._side = side
        self._cards: dict[Subject, Card] = {}
        self._stack = stack(margins=_MARGINS, gap=0)
        self.setLayout(self._stack)
        self.hide()
        side.installEventFilter(self)
        Follower(state, side, lambda _: self._show_subject())

    def hold(self, subject: Subject, card: Card) -> None:
        """Show this card whenever the state's subject is of its kind."""
        self._cards[subject] = card
        self._stack.addWidget(card)
        card.hide()
        card.closed.connect(self._state.dismiss)
        card.body.viewport().installEventFilter(self)
        card.installEventFilter(self)

    @property
    def card(self) -> Card | None:
        subject = self._state.subject
        return None if subject is None else self._cards.get(subject)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_resized = watched is self._side and event.type() == QEvent.Type.Resize
        if is_resized or event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return False

    def _show_subject(self) -> None:
        for card in self._cards.values():
            card.setVisible(card is self.card)
        self.setVisible(self.card is not None)
        self._fit()

    def _fit(self) -> None:
        if self.card is not None:
            left, top, right, bottom = _MARGINS
            wanted = top + self.card.height_at(self._side.width() - left - right) + bottom
            self.setFixedHeight(min(wanted, int(self._side.height() * _MOST_OF_SIDE)))
