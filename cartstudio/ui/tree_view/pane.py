"""The tree, with the strips that come and go around it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tree_view.bars import AdviceBar, Breadcrumb, SearchBar
from cartstudio.ui.tree_view.legend import Legend
from cartstudio.ui.tree_view.minimap import Minimap
from cartstudio.ui.tree_view.view import TreeView
from cartstudio.ui.widgets.controls import label
from cartstudio.ui.widgets.layouts import Grow, framed, row, stack


class TreePane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.view = TreeView(state)
        self.minimap = Minimap(self.view)
        self.legend = Legend(state.look)
        self.search = SearchBar(state)
        self.breadcrumb = Breadcrumb(state)
        self.advice = AdviceBar(state)
        # It floats over the tree, so that a refused drag moves nothing under the pointer.
        self.refusal = label(role="warning", wraps=True)
        self._refusal_frame = framed(row(self.refusal, margins=(14, 8, 14, 8)), "problem")
        self._refusal_frame.setParent(self.view)
        self._refusal_frame.hide()
        self._fade = QTimer(self, singleShot=True, interval=6000)
        self._fade.timeout.connect(self._refusal_frame.hide)

        bars = self.search, self.breadcrumb
        key = row(self.legend, margins=(20, 0, 16, 0))
        self.setLayout(stack(*bars, Grow(self.view), key, self.advice, gap=0))
        Follower(state, self, self._refresh)
        state.document.refused.connect(self._refuse)
        state.document.changed.connect(self._refusal_frame.hide)

    def _refresh(self, changed: Aspect) -> None:
        self.breadcrumb.refresh()
        self.view.refresh()
        self.legend.explain(self.view.item.diagram)

    def _refuse(self, reason: str) -> None:
        self.refusal.setText(reason)
        width = self.view.width()
        self._refusal_frame.setGeometry(0, 0, width, self._refusal_frame.heightForWidth(width))
        self._refusal_frame.show()
        self._fade.start()
