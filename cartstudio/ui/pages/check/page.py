"""The Check page."""

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.accuracy import AccuracyPanel
from cartstudio.ui.widgets.layouts import Grow, row, stack


class CheckPage(Page):
    follows = None

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.panels = [AccuracyPanel(state, commands.exports.output)]
        parts = self.panels
        self.setLayout(stack(Grow(row(*parts))))

    def refresh(self, changed: Aspect) -> None:
        for panel in self.panels:
            panel.note(changed, True)
            panel.catch_up()
