"""The place under the plot for the card of whatever was clicked last."""

from PySide6.QtCore import QEasingCurve, QEvent, QObject, QVariantAnimation
from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, Subject, ViewState
from cartstudio.ui.widgets.card import Card

_SIDE = 14
_BELOW = 12
_MOST_OF_SIDE = 0.58  # A taller card scrolls, so that the plot can still be used.
_GLIDE_MS = 220


class CardSlot(QWidget):
    """Shows one card at most, and moves the plot as little as it can in making room for it.

    A card glides in, so that the eye can follow the point that was clicked. Nothing moves while
    the pointer is held down in the plot. A record's card keeps the greatest height that it has
    needed, so that the plot holds still from one click to the next.
    """

    def __init__(self, state: ViewState, side: QWidget) -> None:
        super().__init__(side)
        self._state = state
        self._side = side
        self._cards: dict[Subject, Card] = {}
        self.card: Card | None = None  # This is the one in sight.
        self._is_held = False
        self._least = 0
        self._goal = 0
        self._glide = QVariantAnimation(self, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self.setFixedHeight)
        self.setFixedHeight(0)
        side.installEventFilter(self)
        Follower(state, side, self._follow)

    def hold(self, subject: Subject, card: Card) -> None:
        """Show this card whenever the state's subject is of its kind."""
        self._cards[subject] = card
        card.setParent(self)
        card.hide()
        card.closed.connect(self._state.dismiss)
        card.turned.connect(self._fit_anew)
        card.body.viewport().installEventFilter(self)
        card.installEventFilter(self)

    def keep_still(self, is_held: bool) -> None:
        """The pointer went down in the plot, or came up again."""
        self._is_held = is_held
        if is_held:
            self._glide.stop()
            self._goal = self.height()
        else:
            self._follow(Aspect(0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._side and event.type() == QEvent.Type.Resize:
            self._least = 0
            self._fit(glides=False)
        elif watched is not self._side and event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return False

    def _follow(self, changed: Aspect) -> None:
        subject = self._state.subject
        card = None if subject is None else self._cards.get(subject)
        if self._is_held and self.card is None:
            return
        if card is not self.card or Aspect.PROJECT in changed or subject is not Subject.RECORD:
            self._least = 0
        if card is not self.card:
            if self.card is not None:
                self.card.hide()
            self.card = card
            if card is not None:
                card.resize(self._side.width() - 2 * _SIDE, max(self.height() - _BELOW, 0))
                card.show()
        self._fit()

    def _fit_anew(self) -> None:
        self._least = 0
        self._fit()

    def _fit(self, glides: bool = True) -> None:
        if self._is_held:
            return
        goal = 0
        if self.card is not None:
            width = self._side.width() - 2 * _SIDE
            goal = max(self.card.height_at(width) + _BELOW, self._least)
            goal = min(goal, int(self._side.height() * _MOST_OF_SIDE))
            self._least = goal if self._state.subject is Subject.RECORD else 0
            self.card.setGeometry(_SIDE, 0, width, goal - _BELOW)
        if goal != self._goal or not glides:
            self._goal = goal
            self._glide.stop()
            self._glide.blockSignals(True)  # Setting its ends would show a step of the last glide.
            self._glide.setStartValue(self.height() if glides else goal)
            self._glide.setEndValue(goal)
            self._glide.setCurrentTime(0)
            self._glide.blockSignals(False)
            if glides:
                self._glide.start()
            else:
                self.setFixedHeight(goal)
