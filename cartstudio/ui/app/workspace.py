"""All that the window shows once a table is open."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from cartstudio.project.view import View
from cartstudio.ui.app.toolbar import Toolbar
from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.base.style import icon
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.file_commands import FileCommands
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.commands.view_commands import ViewCommands
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.plot_view.pane import PlotPane
from cartstudio.ui.sidebar.sidebar import Sidebar
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.loading import Loaded
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tabs.tabs import Tabs
from cartstudio.ui.tree_view.pane import TreePane
from cartstudio.ui.widgets.controls import icon_button
from cartstudio.ui.widgets.layouts import Grow, framed, row, stack


class Workspace(QWidget):
    def __init__(self, shell: Shell, loaded: Loaded) -> None:
        super().__init__()
        self._shell = shell
        self.document = Document(loaded.project, shell.runner, self._may_drop_edits)
        self.state = ViewState(self.document)
        self.tree_pane = TreePane(self.state)
        self.plot_pane = PlotPane(self.state)
        self.exports = ExportCommands(self, shell, self.state)
        self.files = FileCommands(self, shell, self.state, self.exports)
        self.edits = TreeCommands(self, shell, self.state)
        self.tree_pane.view.menu_wanted.connect(self.edits.node_menu.popup)
        self.views = ViewCommands(self, shell, self.state, self.tree_pane, self.plot_pane)
        self.toolbar = Toolbar(
            self.document, shell.menus.open.trigger, self.files.save, self.exports
        )
        self.sidebar = Sidebar(self.document, self.files.import_options)
        self.tabs = Tabs(self.state, self.edits, self.exports)

        width, height = shell.window.width(), shell.window.height()
        tabs = min(27 * height // 100, 280)
        widths = {self.tree_pane: 675 * width // 1000, self.plot_pane: 325 * width // 1000}
        pictures = _splitter("pictures", Qt.Orientation.Horizontal, widths)
        heights = {pictures: height - 100 - tabs, self.tabs: tabs}
        middle = _splitter("middle", Qt.Orientation.Vertical, heights, fixed=1)
        whole = _splitter(
            "whole", Qt.Orientation.Horizontal, {self.sidebar: 190, middle: width - 190}, fixed=0
        )
        self._usual_heights: list[int] = []
        self.enlarge = icon_button(
            "caret-up", "More room for the tabs", partial(self._enlarge, middle), "bare"
        )
        self.tabs.setCornerWidget(framed(row(self.enlarge, margins=(0, 0, 8, 4))))
        self._splitters = pictures, middle, whole
        self.setLayout(stack(self.toolbar, Grow(whole), gap=0))

        shell.status.watch(self.document.editing)
        shell.styler.changed.connect(self.state.refresh)
        self.document.changed.connect(self._follow_project)

    def begin(self, loaded: Loaded) -> None:
        self.state.begin(View())
        self.document.begin(loaded.project)
        self.state.begin(loaded.view)
        self.files.begin(loaded)
        self.edits.unpin()
        self.tree_pane.view.fit()
        self.tree_pane.view.setFocus()

    def put_away(self) -> None:
        self.files.safety_copy.drop()
        for splitter in self._splitters:
            preferences().setValue(f"panes/{splitter.objectName()}", splitter.saveState())

    def _enlarge(self, splitter: QSplitter) -> None:
        usual = self._usual_heights
        self._usual_heights = [] if usual else splitter.sizes()
        splitter.setSizes(usual or [2 * splitter.height() // 5, 3 * splitter.height() // 5])
        self.enlarge.setIcon(icon("caret-up" if usual else "caret-down"))

    def _follow_project(self) -> None:
        self._shell.problem.hide()
        self._shell.status.summary.setText(self.document.project.summary)
        views = self.views
        for action in (
            self.files.options,
            self.exports.rows,
            views.wrong,
            views.lasso,
            views.on_pair,
        ):
            action.setEnabled(self.document.project.has_rows)

    def _may_drop_edits(self) -> bool:
        question = "This replaces the tree that you edited by hand. Undo brings it back."
        return prompts.ask(self, question, "Replace my edits") is not None


def _splitter(
    name: str, direction: Qt.Orientation, parts: dict[QWidget, int], fixed: int | None = None
) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=1, childrenCollapsible=False)
    splitter.setObjectName(name)
    for at, part in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(at, int(at != fixed))
    splitter.setSizes(list(parts.values()))
    if isinstance(saved := preferences().value(f"panes/{name}"), QByteArray):
        splitter.restoreState(saved)
    return splitter
