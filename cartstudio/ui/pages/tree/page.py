"""The Tree page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.tree.plot_side import PlotSide
from cartstudio.ui.pages.tree.size_control import SizeControl
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tree_view.pane import TreePane
from cartstudio.ui.widgets.controls import button
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import Grow, framed, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.scores import summary_line


class TreePage(Page):
    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        checked = button(_("How it was checked"), lambda: state.open_page(PageName.CHECK), "link")
        self.headline = Headline(checked)
        self.tree_pane = TreePane(state)
        self.sizes = SizeControl(state.document, commands.shell.status.tell)
        self.sizes.leaves.setObjectName("summary")
        self.plot_side = PlotSide(state, commands)
        options = button(_("Options"), lambda: None, "menu")
        options.setMenu(commands.shell.menus.tree)
        foot = row(Grow(self.sizes.slider), Grow(self.sizes, 2), options, margins=(20, 4, 16, 10))
        self.tree_side = framed(stack(Grow(self.tree_pane), foot, gap=0))
        self.sides = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.sides.addWidget(self.tree_side)
        self.sides.addWidget(self.plot_side)
        self.sides.setSizes([6000, 4000])
        self.setLayout(stack(self.headline, Grow(self.sides), gap=0))

    def refresh(self, changed: Aspect) -> None:
        self.headline.say("", summary_line(self.state.project))

    def begin(self) -> None:
        self.tree_pane.view.fit()
        self.tree_pane.view.setFocus()

    def begin_search(self) -> None:
        self.tree_pane.search.begin()
