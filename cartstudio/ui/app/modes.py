"""Giving the whole window to one pane, or the whole screen to a presentation."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from cartstudio.ui.app.pages import Pages
from cartstudio.ui.app.split_board import SplitBoard
from cartstudio.ui.commands.menus import add_groups, toggle
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.canvas import LARGEST_FIT

_LARGEST_FIT_ALONE = 2.4


class Modes(QObject):
    def __init__(self, shell: Shell, state: ViewState, pages: Pages) -> None:
        super().__init__(pages)
        self._window = shell.window
        self._state = state
        self._page = pages.tree
        self._alone: QWidget | None = None
        self._tree = pages.tree.tree_pane
        self._bars = shell.window.menuBar(), pages.bar, pages.tree.headline
        self._usual_state = Qt.WindowState.WindowNoState
        self.board = SplitBoard(state)
        self._enlargers = {
            pane: toggle(self, text, partial(self._enlarge, pane), key)
            for pane, text, key in (
                (pages.tree.tree_side, "Only the tr&ee", "F6"),
                (pages.tree.plot_side, "Only the &plot", "F7"),
            )
        }
        self.present = toggle(self, "Present the &growing", self._present, "F11")
        pages.addAction(self.present)  # its key must work while the menus are hidden
        group = [*self._enlargers.values(), self.present]
        add_groups(shell.menus.view, group, before=shell.menus.themes)
        state.changed.connect(self._follow_replay)

    @property
    def is_presenting(self) -> bool:
        return not self.board.isHidden()

    def leave(self) -> bool:
        """Go back to the usual window; False if it is that already."""
        if self.is_presenting:
            self._present(False)
        elif self._alone is not None:
            self._show_alone(None)
        else:
            return False
        return True

    def _enlarge(self, pane: QWidget, _: bool) -> None:
        self._state.open_page(PageName.TREE)
        self._show_alone(None if pane is self._alone else pane)

    def _present(self, is_on: bool) -> None:
        window = self._window
        self.present.setChecked(is_on)
        if is_on:
            self._state.open_page(PageName.TREE)
            self._state.focus_on(Node(self._state.project.tree))
            self._state.set(is_traced=False)
        self.board.setVisible(is_on)
        for bar in self._bars:
            bar.setVisible(not is_on)
        if is_on:
            self._usual_state = window.windowState()
            screen = window.screen().size()
            self.board.suit(screen.width(), screen.height())
            window.setWindowState(self._usual_state | Qt.WindowState.WindowFullScreen)
        else:
            window.setWindowState(self._usual_state)
        self._state.replay(0 if is_on else None)
        self._show_alone(None)
        self._tree.view.setFocus()

    def _follow_replay(self) -> None:
        if self.is_presenting and self._state.replayed is None:
            self._present(False)

    def _show_alone(self, alone: QWidget | None) -> None:
        self._alone = alone
        for pane, action in self._enlargers.items():
            pane.setVisible(alone in (None, pane))
            action.setChecked(alone is pane)
        view = self._tree.view
        view.largest_fit = _LARGEST_FIT_ALONE if alone or self.is_presenting else LARGEST_FIT
        if view.stays_fitted or self.is_presenting:
            view.fit()
