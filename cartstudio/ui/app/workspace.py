"""All that the window shows once a table is open."""

from PySide6.QtWidgets import QWidget

from cartstudio.project.view import View
from cartstudio.ui.app.modes import Modes
from cartstudio.ui.app.panes import Panes
from cartstudio.ui.app.toolbar import Toolbar
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.file_commands import FileCommands
from cartstudio.ui.commands.menus import add_groups
from cartstudio.ui.commands.prepare_commands import PrepareCommands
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
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.wording.scores import summary_line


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
        self.preparing = PrepareCommands(self, shell, self.state)
        add_groups(self.edits.node_menu, [self.preparing.only_box])
        self.tree_pane.view.menu_wanted.connect(self.edits.node_menu.popup)
        self.views = ViewCommands(
            self, shell, self.state, self.tree_pane, self.plot_pane, lambda: self.modes.leave()
        )
        self.addAction(self.views.escape)  # its key must work while the menus are hidden
        self.toolbar = Toolbar(self.document, shell, self.files.save, self.exports)
        self.sidebar = Sidebar(self.document, self.files.import_options, self.preparing)
        self.tabs = Tabs(self.state, self.edits, self.exports)
        self.views.find_elsewhere = self.tabs.find_row
        self.panes = Panes(
            shell.window.size(), self.sidebar, self.tree_pane, self.plot_pane, self.tabs
        )
        self.modes: Modes = Modes(shell, self.state, self.panes, self.toolbar, self.tree_pane)
        self.setLayout(stack(self.toolbar, Grow(self.panes), self.modes.board, gap=0))

        shell.status.watch(self.document.editing)
        shell.styler.changed.connect(self.state.refresh)
        self.document.changed.connect(self._follow_project)

    def begin(self, loaded: Loaded) -> None:
        self.modes.leave()
        self.sidebar.begin()
        self.state.begin(View())
        self.document.begin(loaded.project)
        self.state.begin(loaded.view)
        self.tabs.begin()
        self.files.begin(loaded)
        self.edits.unpin()
        self.tree_pane.view.fit()
        self.tree_pane.view.setFocus()

    def put_away(self) -> None:
        self.files.safety_copy.drop()
        self.modes.leave()
        self.panes.remember()

    def _follow_project(self) -> None:
        self._shell.problem.hide()
        self._shell.status.summary.setText(summary_line(self.document.project))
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
