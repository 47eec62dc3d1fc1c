"""Giving the whole window to one pane, or the window or the screen to Step by step."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from cartstudio.ui.app.pages import Pages
from cartstudio.ui.app.step_board import StepBoard
from cartstudio.ui.commands.menus import add_groups, toggle
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.canvas import LARGEST_FIT
from cartstudio.wording.catalogue import _

_LARGEST_FIT_ALONE = 2.4
_UNMAGNIFIED = (1100, 600)  # A screen that is larger than this magnifies in proportion.


class Modes(QObject):
    def __init__(self, shell: Shell, state: ViewState, pages: Pages, steps: QAction) -> None:
        super().__init__(pages)
        self._window = shell.window
        self._state = state
        self._pages = pages
        self._alone: QWidget | None = None
        self._is_stepping = False
        self._magnification = 1.0
        self._usual_state = Qt.WindowState.WindowNoState
        self._enlargers = {
            pane: toggle(self, text, partial(self._enlarge, pane), key)
            for pane, text, key in (
                (pages.tree.tree_side, _("Only the tr&ee"), "F6"),
                (pages.tree.plot_side, _("Only the &plot"), "F7"),
            )
        }
        self._full_screen = toggle(self, _("Full screen"), self._fill_screen, "F11")
        self.board = StepBoard(state, self._full_screen)
        # Their keys must work while the menus are hidden.
        pages.addActions([self._full_screen, *self._enlargers.values()])
        add_groups(shell.menus.view, [*self._enlargers.values(), steps], before=shell.menus.themes)
        state.changed.connect(self._follow_steps)
        state.page_changed.connect(self._follow_page)

    def leave(self) -> bool:
        """Go back to the usual window; False if it is that already."""
        if self._is_stepping:
            self._state.replay(None)
        elif self._alone is not None:
            self._show_alone(None)
        else:
            return False
        return True

    def _enlarge(self, pane: QWidget, _is_on: bool) -> None:
        self._state.open_page(PageName.TREE)
        self._show_alone(None if pane is self._alone else pane)

    def _follow_page(self) -> None:
        """The other pages must never show a tree that is only partly grown."""
        if self._is_stepping and self._state.page != PageName.TREE:
            self._state.replay(None)

    def _follow_steps(self) -> None:
        is_stepping = self._state.replayed is not None
        if is_stepping == self._is_stepping:
            return
        self._is_stepping = is_stepping
        page = self._pages.tree
        self.board.refresh()
        for part in (page.headline, page.foot):  # They speak of the whole tree.
            part.setVisible(not is_stepping)
        if is_stepping:
            self._state.open_page(PageName.TREE)
            page.growing.hide()
            self._show_alone(None)
            page.tree_pane.view.fit()
            page.tree_pane.view.setFocus()
        elif self._full_screen.isChecked():
            self._fill_screen(False)

    def _fill_screen(self, is_on: bool) -> None:
        window = self._window
        if is_on and not self._is_stepping:
            self._state.replay(0)
        self._full_screen.setChecked(is_on)
        for bar in (window.menuBar(), self._pages.bar):
            bar.setVisible(not is_on)
        self._magnification = 1.0
        if is_on:
            screen = window.screen().size()
            shares = screen.width() / _UNMAGNIFIED[0], screen.height() / _UNMAGNIFIED[1]
            self._magnification = max(min(shares), 1.0)
            self._usual_state = window.windowState()
            window.setWindowState(self._usual_state | Qt.WindowState.WindowFullScreen)
        self.board.magnify(self._magnification)
        self._pages.tree.plot_side.magnify(self._magnification)
        if not is_on:
            window.setWindowState(self._usual_state)
        self._show_alone(self._alone)

    def _show_alone(self, alone: QWidget | None) -> None:
        self._alone = alone
        for pane, action in self._enlargers.items():
            pane.setVisible(alone in (None, pane))
            action.setChecked(alone is pane)
        view = self._pages.tree.tree_pane.view
        view.largest_fit = max(
            _LARGEST_FIT_ALONE if alone else 0, LARGEST_FIT * self._magnification
        )
        if view.stays_fitted:
            view.fit()
