"""The right of the Tree page: the plot and, once something is clicked, one card under it."""

from PySide6.QtWidgets import QWidget

from cartstudio.ui.pages.page import Commands
from cartstudio.ui.pages.tree.card_slot import CardSlot
from cartstudio.ui.plot_view.pane import PlotPane
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.layouts import Grow, stack


class PlotSide(QWidget):
    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__()
        self.plot_pane = PlotPane(state)
        self.slot = CardSlot(state, self)
        self.setLayout(stack(Grow(self.plot_pane), self.slot, gap=0))
