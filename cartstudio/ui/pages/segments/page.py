"""The Segments page."""

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.importance import ImportancePanel
from cartstudio.ui.tabs.segments import SegmentsPanel
from cartstudio.ui.widgets.layouts import Grow, row, stack


class SegmentsPage(Page):
    follows = None

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.panels = [SegmentsPanel(state, commands.exports), ImportancePanel(state)]
        parts = Grow(self.panels[0], 3), Grow(self.panels[1])
        self.setLayout(stack(Grow(row(*parts))))

    def refresh(self, changed: Aspect) -> None:
        for panel in self.panels:
            panel.note(changed, True)
            panel.catch_up()
