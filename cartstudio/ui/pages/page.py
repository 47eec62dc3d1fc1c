"""What the pages have in common."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.file_commands import FileCommands
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState


@dataclass(frozen=True)
class Commands:
    """All that a page can ask the rest of the program to do."""

    shell: Shell
    files: FileCommands
    exports: ExportCommands
    edits: TreeCommands
    preparing: PrepareCommands


class Page(QWidget):
    """A page leads with its answer, and does no work while another one is in sight."""

    follows: Aspect | None = Aspect.PROJECT  # With None, it is refreshed at every change.
    needs_tree = True  # It is never refreshed for the stand-in that comes before a real tree.

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__()
        self.state = state
        self.commands = commands
        self.corner: QWidget | None = None  # This stands in the top bar in place of the question.
        Follower(state, self, self._follow_state, self.follows)

    def _follow_state(self, changed: Aspect) -> None:
        is_stand_in = self.state.document.unasked or self.state.project.source.is_empty_drawing
        if not (self.needs_tree and is_stand_in):
            self.refresh(changed)

    def refresh(self, changed: Aspect) -> None:
        """Show the state as it is now."""
        raise NotImplementedError

    def begin(self) -> None:
        """Forget whatever belonged to the work that was open before."""

    def begin_search(self) -> None:
        """Answer the Find command, if the page has something to search."""
