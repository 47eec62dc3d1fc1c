"""All that the window shows once a table is open."""

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QWidget

from cartstudio.project.view import View
from cartstudio.ui.app.modes import Modes
from cartstudio.ui.app.pages import Pages
from cartstudio.ui.app.question import Question
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.file_commands import FileCommands
from cartstudio.ui.commands.menus import add_groups
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.commands.view_commands import ViewCommands
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.pages.page import Commands
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.loading import Loaded
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.wording.catalogue import _


class Workspace(QWidget):
    def __init__(self, shell: Shell, loaded: Loaded) -> None:
        super().__init__()
        self._shell = shell
        self.document = Document(loaded.project, shell.runner, self._may_drop_edits)
        self.state = ViewState(self.document)
        self.exports = ExportCommands(self, shell, self.state)
        self.files = FileCommands(self, shell, self.state, self.exports)
        self.edits = TreeCommands(self, shell, self.state)
        self.preparing = PrepareCommands(self, shell, self.state, self.files.options)
        self.question = Question(self.state)
        commands = Commands(shell, self.files, self.exports, self.edits, self.preparing)
        self.pages = Pages(self.state, commands, self.question)
        tree_pane = self.pages.tree.tree_pane
        add_groups(self.edits.node_menu, [self.preparing.only_box])
        tree_pane.view.menu_wanted.connect(self.edits.node_menu.popup)
        add_groups(shell.menus.view, self.pages.openers, before=shell.menus.themes)
        self.views = ViewCommands(
            self,
            shell,
            self.state,
            tree_pane,
            self.pages.tree.plot_side.plot_pane,
            lambda: self.modes.leave(),
            lambda: self.pages.current.begin_search(),
            self.pages.tree.growing,
        )
        # Their keys must work while their menus are out of sight, but not on a box that is.
        self.addAction(self.views.escape)
        self.pages.tree.addActions(self.edits.node_menu.actions())
        self.modes: Modes = Modes(shell, self.state, self.pages, self.edits.steps)
        self.setLayout(stack(Grow(self.pages), self.modes.board, gap=0))
        self._needing_a_tree = QActionGroup(self)
        self._needing_a_tree.setExclusive(False)

        shell.status.watch(self.document.editing)
        shell.styler.changed.connect(self.state.refresh)
        self.document.changed.connect(self._follow_project)

    def begin(self, loaded: Loaded) -> None:
        self.modes.leave()
        self.state.begin(View())
        self.document.begin(loaded.project)
        self.state.begin(loaded.view)
        self.files.begin(loaded)
        self.edits.comparing.unpin()
        self.state.open_page(PageName.DATA if self.document.unasked else PageName.TREE)
        self.pages.begin()

    def carry_on_from(self, old: "Workspace") -> None:
        """Take over what a project's file does not hold, after a change of language."""
        self.document.history.copy(old.document.history)
        self.files.carry_on_from(old.files)
        self.edits.comparing.keep(old.edits.comparing.pinned)
        self.pages.carry_on_from(old.pages)
        old.put_away()

    def put_away(self) -> None:
        self.files.safety_copy.drop()
        self.modes.leave()

    def _follow_project(self) -> None:
        self._shell.problem.hide()
        views = self.views
        for action in (
            views.wrong,
            views.lasso,
            views.on_pair,
        ):
            action.setEnabled(self.document.project.has_rows)
        if self.document.unasked:
            self._ask_for_target()
        elif self.document.project.source.is_empty_drawing:
            self.modes.leave()
            self.state.open_page(PageName.TREE)
            self.state.pick(None)
            self.state.set(is_traced=False)
            self._allow_only({self.edits.undo, self.edits.redo, *self.files.saving})
        elif not self._needing_a_tree.isEnabled():
            self._needing_a_tree.setEnabled(True)
            self.state.open_page(PageName.TREE)

    def _ask_for_target(self) -> None:
        """Until there is a tree, every command is greyed but for those that work on the table."""
        self.modes.leave()
        self.state.open_page(PageName.DATA)
        page = self.pages.current
        allowed = {
            self.edits.undo,
            self.edits.redo,
            self.files.reload,
            self.files.options,
            self.views.find,
            self.pages.openers[PageName.DATA],
            *self.preparing.findChildren(QAction),
            *page.findChildren(QAction),
        }
        self._allow_only(allowed)

    def _allow_only(self, allowed: set[QAction]) -> None:
        for action in allowed.intersection(self._needing_a_tree.actions()):
            self._needing_a_tree.removeAction(action)
            action.setEnabled(True)
        for action in self.findChildren(QAction):
            if action not in allowed and action.actionGroup() is None:
                self._needing_a_tree.addAction(action)
        self._needing_a_tree.setEnabled(False)

    def _may_drop_edits(self) -> bool:
        question = _("This replaces the tree that you edited by hand. Undo brings it back.")
        return prompts.ask(self, question, _("Replace my edits")) is not None
