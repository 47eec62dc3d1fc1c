"""The Score page."""

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.widgets.controls import button
from cartstudio.ui.widgets.layouts import Grow, row, stack


class ScorePage(Page):
    follows = None

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.panels: list[Panel] = []
        parts = [button("Classify a file…", commands.exports.classify.trigger)]
        self.setLayout(stack(Grow(row(*parts))))

    def refresh(self, changed: Aspect) -> None:
        for panel in self.panels:
            panel.note(changed, True)
            panel.catch_up()
