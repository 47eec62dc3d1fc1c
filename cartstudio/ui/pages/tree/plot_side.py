"""The right of the Tree page: the plot and, once something is clicked, one card under it."""

from PySide6.QtWidgets import QGridLayout, QWidget

from cartstudio.project.drawing import can_be_drawn_on
from cartstudio.ui.pages.page import Commands
from cartstudio.ui.pages.tree.box_card import BoxCard
from cartstudio.ui.pages.tree.card_slot import CardSlot
from cartstudio.ui.pages.tree.record_card import RecordCard
from cartstudio.ui.pages.tree.rows_card import RowsCard
from cartstudio.ui.plot_view.pane import PlotPane
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, Subject, ViewState
from cartstudio.ui.widgets.controls import Line
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _

_LEAST_WIDTH = 380  # A card cannot be read in less.
_LEAST_HEIGHT = 260
_ANSWER_SIZE = 17


class PlotSide(QWidget):
    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__()
        self._state = state
        self._is_magnified = False
        self.plot_pane = PlotPane(state)
        self.hint = Line(role="small")
        self.hint.setText(
            _("Click in the plot to trace a record, or on a box to see why it split.")
        )
        self.slot = CardSlot(state, self)
        self.record_card = RecordCard(state)
        self.record_card.title.setObjectName("prediction")
        self.slot.hold(Subject.RECORD, self.record_card)
        self.box_card = BoxCard(state, commands.edits)
        self.slot.hold(Subject.BOX, self.box_card)
        self.slot.hold(Subject.ROWS, RowsCard(state))
        self.plot_pane.gestures.held.connect(self.slot.keep_still)
        Follower(
            state,
            self,
            lambda _changed: self.record_card.say_answer(),
            Aspect.PROJECT | Aspect.RECORD,
        )
        # The card gives way to a smaller window, so its height must not hold the window open.
        self.setMinimumSize(_LEAST_WIDTH, _LEAST_HEIGHT)
        foot = QGridLayout()  # A card takes the hint's place, so the plot moves only once.
        # Without the stretch, a hidden hint would hold the card to the width of these margins.
        foot.addLayout(row(self.hint, STRETCH, margins=(14, 0, 14, 8)), 0, 0)
        foot.addWidget(self.slot, 0, 0)
        self.setLayout(stack(Grow(self.plot_pane), foot, gap=0))
        Follower(state, self, lambda _changed: self._show_hint())

    def magnify(self, factor: float) -> None:
        """Make the plot and a record's answer large enough for a room to read."""
        self.plot_pane.magnify(factor)
        self._is_magnified = factor != 1
        self._show_hint()
        # Not translated: this is a style sheet.
        larger = f"font-size: {round(_ANSWER_SIZE * factor)}px;"
        self.record_card.title.setStyleSheet("" if factor == 1 else larger)

    def _show_hint(self) -> None:
        """An audience needs no hint, and clicks do other things in Step by step or a drawing."""
        state = self._state
        is_apt = not (
            self._is_magnified or state.replayed is not None or can_be_drawn_on(state.project)
        )
        policy = self.hint.sizePolicy()
        policy.setRetainSizeWhenHidden(is_apt)
        self.hint.setSizePolicy(policy)
        self.hint.setVisible(is_apt and state.subject is None)
