"""The bar of pages along the top, and the page that is in sight under it."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar, QWidget

from cartstudio.ui.app.unread_notes import UnreadNotes
from cartstudio.ui.commands.menus import command
from cartstudio.ui.pages.check.page import CheckPage
from cartstudio.ui.pages.data.page import DataPage
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.score.page import ScorePage
from cartstudio.ui.pages.segments.page import SegmentsPage
from cartstudio.ui.pages.share.page import SharePage
from cartstudio.ui.pages.tree.page import TreePage
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, framed, row, stack
from cartstudio.wording.catalogue import _

_KINDS: dict[PageName, Callable[[ViewState, Commands], Page]] = {
    PageName.DATA: DataPage,
    PageName.SEGMENTS: SegmentsPage,
    PageName.CHECK: CheckPage,
    PageName.SCORE: ScorePage,
    PageName.SHARE: SharePage,
}
_BAR_HEIGHT = 44


class Pages(QWidget):
    """The Tree page is always there, as the menus act on it. The rest are made when first shown."""

    def __init__(self, state: ViewState, commands: Commands, question: QWidget) -> None:
        super().__init__()
        self._state = state
        self._commands = commands
        self._question = question
        self.tree = TreePage(state, commands)
        self.made: dict[PageName, Page] = {PageName.TREE: self.tree}
        self.tabs = named(QTabBar(drawBase=False, expanding=False), _("Pages"))
        self.tabs.setObjectName("pages")
        self.tabs.setUsesScrollButtons(False)
        for name in PageName:
            self.tabs.addTab(name.title)
        self.unread = UnreadNotes(state, self.tabs)
        self._corners = row(question)
        self.bar = framed(row(self.tabs, STRETCH, self._corners, margins=(8, 0, 16, 0)), "toolbar")
        self.bar.setFixedHeight(_BAR_HEIGHT)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.tree)
        self.setLayout(stack(self.bar, Grow(self._stack), gap=0))
        self.openers: list[QAction] = [
            command(self, name.title, partial(state.open_page, name), f"Ctrl+{name + 1}")
            for name in PageName
        ]
        self._show()
        self.tabs.currentChanged.connect(self._choose)
        state.page_changed.connect(self._show)
        state.document.changed.connect(self._grey_out)

    @property
    def current(self) -> Page:
        return self.made[self._state.page]

    def begin(self) -> None:
        for page in self.made.values():
            page.begin()
        self.unread.begin()

    def carry_on_from(self, old: "Pages") -> None:
        """Show the same page, and keep the file that is being scored and what a click draws."""
        self.tree.plot_side.plot_pane.pen.tool.choose(old.tree.plot_side.plot_pane.pen.tool.chosen)
        if isinstance(scoring := old.made.get(PageName.SCORE), ScorePage) and scoring.request:
            self._state.open_page(PageName.SCORE)
            cast(ScorePage, self.current).score(scoring.request)
        self._state.open_page(old._state.page)

    def _grey_out(self) -> None:
        """The other pages have nothing to show until there is a tree."""
        document = self._state.document
        is_empty = document.project.source.is_empty_drawing
        only = PageName.DATA if document.unasked else PageName.TREE if is_empty else None
        self._question.setEnabled(not is_empty)
        with QSignalBlocker(self.tabs):  # Qt would move off a tab that it greys.
            for name in PageName:
                self.tabs.setTabEnabled(name, only in (None, name))
            self.tabs.setCurrentIndex(self._state.page)

    def _choose(self, at: int) -> None:
        self._state.open_page(PageName(at))

    def _show(self) -> None:
        name = self._state.page
        if name not in self.made:
            self._make(name)
        self.tabs.setCurrentIndex(name)
        is_turning = self._stack.currentWidget() is not self.current
        self._stack.setCurrentWidget(self.current)
        # Qt hands the focus to the page's first control, and a link would then look chosen.
        if is_turning and isinstance(self.focusWidget(), QPushButton):
            self.current.setFocus()
        wanted = self.current.corner or self._question
        # The others are hidden first, or for a moment two would widen a small window.
        for corner in (self._question, *(page.corner for page in self.made.values())):
            if corner is not None and corner is not wanted:
                corner.hide()
        wanted.show()

    def _make(self, name: PageName) -> None:
        page = self.made[name] = _KINDS[name](self._state, self._commands)
        self._stack.addWidget(page)
        if page.corner is not None:
            self._corners.addWidget(page.corner)
