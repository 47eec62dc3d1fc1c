"""The Tree page: the finding, and under it the tree beside its plot."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from cartstudio.diagram.tree.fitting import is_small
from cartstudio.project.drawing import can_be_drawn_on
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.tree.foot import Foot
from cartstudio.ui.pages.tree.growing_options import GrowingOptions
from cartstudio.ui.pages.tree.horizon_control import HorizonControl
from cartstudio.ui.pages.tree.plot_side import PlotSide
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tree_view.pane import TreePane
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import Grow, framed, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.drawing import drawing_headline
from cartstudio.wording.finding import headline, score_line

# The widths of the tree and of the plot, which the splitter scales to the window.
_SMALL_TREE = [5000, 5000]
_LARGE_TREE = [6000, 4000]
_LEAST_TO_HALVE = 1120  # Half of a narrower page is too little for the controls under the tree.


class TreePage(Page):
    needs_tree = False

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        checked = button(_("How it was checked"), lambda: state.open_page(PageName.CHECK), "link")
        self._checked = checked
        policy = checked.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # The page under it must keep still.
        checked.setSizePolicy(policy)
        self.horizon = HorizonControl(state.document)
        self.horizon.hide()
        self.headline = Headline(checked, control=self.horizon)
        self.tree_pane = TreePane(state)
        self.foot = Foot(commands, self.tree_pane.view, state)
        self.plot_side = PlotSide(state, commands)
        no_tree = label(_("The tree will grow here as you draw."), "muted")
        no_tree.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.tree_side = QStackedWidget()
        self.tree_side.addWidget(framed(stack(Grow(self.tree_pane), self.foot, gap=0)))
        self.tree_side.addWidget(no_tree)
        self.sides = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.sides.addWidget(self.tree_side)
        self.sides.addWidget(self.plot_side)
        self.sides.splitterMoved.connect(self._keep_widths)
        self._widths: list[int] = []
        self._are_widths_chosen = False
        self.setLayout(stack(self.headline, Grow(self.sides), gap=0))
        self.growing = GrowingOptions(self, self.plot_side, state.document)

    def refresh(self, changed: Aspect) -> None:
        project = self.state.project
        if can_be_drawn_on(project):
            self.headline.say(*drawing_headline(project))
        else:
            self.headline.say(headline(project), score_line(project))
        self.horizon.setVisible(project.tree.schema.target.horizon is not None)
        self._checked.setVisible(project.tree.size > 1 or not can_be_drawn_on(project))
        self.tree_side.setCurrentIndex(int(project.source.is_empty_drawing))
        self._share_width()

    def begin(self) -> None:
        self._are_widths_chosen = False
        self._widths = []
        self._share_width()
        self.growing.hide()
        self.tree_pane.view.fit()
        is_drawing = can_be_drawn_on(self.state.project)
        (self.plot_side.plot_pane.plot if is_drawing else self.tree_pane.view).setFocus()

    def begin_search(self) -> None:
        self.tree_pane.search.begin()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """A small tree leaves half to the plot, unless the user has moved the line between them."""
        project = self.state.document.project
        # The plot of a drawing must keep still under the pointer, however large its tree grows.
        may_halve = is_small(project.tree) or can_be_drawn_on(project)
        may_halve = may_halve and self.width() >= _LEAST_TO_HALVE
        widths = _SMALL_TREE if may_halve else _LARGE_TREE
        if widths != self._widths and not self._are_widths_chosen:
            self._widths = widths
            self.sides.setSizes(widths)

    def _keep_widths(self) -> None:
        self._are_widths_chosen = True
