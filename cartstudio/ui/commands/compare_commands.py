"""Pinning a tree, so that the Check page can set it beside the next one."""

from PySide6.QtCore import QObject, Signal

from cartstudio.project.state import Project
from cartstudio.ui.commands.menus import command
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import ViewState
from cartstudio.wording.catalogue import _


class CompareCommands(QObject):
    pinned_changed = Signal()
    comparison_wanted = Signal()

    def __init__(self, parent: QObject, shell: Shell, state: ViewState) -> None:
        super().__init__(parent)
        self._shell = shell
        self._state = state
        self.pinned: Project | None = None
        self.pin = command(self, _("P&in this tree to compare"), self._pin, picture="push-pin")
        self.compare = command(self, _("&Compare with the pinned tree"), self._compare)
        state.document.changed.connect(self._refresh)
        self._refresh()

    def pin_unless_pinned(self) -> None:
        if self.pinned is None:
            self.pin.trigger()

    def unpin(self) -> None:
        self.keep(None)

    def _pin(self) -> None:
        self.keep(self._state.document.project)
        if self._state.page is not PageName.CHECK:
            self._shell.status.tell(_("Pinned. The Check page compares it with the next tree."))

    def keep(self, project: Project | None) -> None:
        self.pinned = project
        self._refresh()
        self.pinned_changed.emit()

    def _compare(self) -> None:
        self._state.open_page(PageName.CHECK)  # This makes the page, if it was never shown.
        self.comparison_wanted.emit()

    def _refresh(self) -> None:
        project = self._state.document.project
        self.pin.setEnabled(project.has_rows and not project.source.is_unchecked)
        self.compare.setEnabled(self.pinned is not None)
