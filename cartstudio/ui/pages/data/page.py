"""The Data page."""

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.sidebar.sidebar import Sidebar
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.rows import RowsPanel
from cartstudio.ui.widgets.layouts import Grow, row, stack


class DataPage(Page):
    follows = None

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.sidebar = Sidebar(state.document, commands.files.import_options, commands.preparing)
        self.panels = [RowsPanel(state, commands.exports.export_rows)]
        parts = Grow(self.panels[0]), self.sidebar
        self.setLayout(stack(Grow(row(*parts))))

    def refresh(self, changed: Aspect) -> None:
        for panel in self.panels:
            panel.note(changed, True)
            panel.catch_up()
