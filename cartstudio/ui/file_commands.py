"""The File and Export menus: saving, exporting and classifying, each on a worker thread."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.files import refuse_own_input
from cartstudio.project.saving import save_project
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.import_options import ImportDialog
from cartstudio.ui.export_commands import ExportCommands, suggested_name
from cartstudio.ui.focus import Focus
from cartstudio.ui.jobs import Job
from cartstudio.ui.loading import Loaded
from cartstudio.ui.menus import Keys, add_groups, command
from cartstudio.ui.preferences import remember_file
from cartstudio.ui.recovery import SafetyCopy
from cartstudio.ui.shell import Shell
from cartstudio.ui.style import icon

_PROJECT = {"CART Studio project": ".cart"}


class FileCommands(QObject):
    def __init__(
        self, parent: QWidget, shell: Shell, focus: Focus, exports: ExportCommands
    ) -> None:
        super().__init__(parent)
        self._parent, self._shell, self._focus, self._document = (
            parent,
            shell,
            focus,
            focus.document,
        )
        self._output = exports.output
        self.path: Path | None = None
        self._saved_colours = focus.view.colours
        self.safety_copy = SafetyCopy(self)
        self.save_tree = command(
            self, "Save &tree only…", self._save_tree_only, hint="Without the rows, for sharing"
        )
        self.reload = command(self, "Re&load from source", self._reload, "F5", "arrow-clockwise")
        self.options = command(
            self, "&Import options…", self.import_options, picture="sliders-horizontal"
        )
        shell.menus.open.setIcon(icon("folder-open"))
        add_groups(
            shell.menus.file,
            [
                command(self, "&Save", self.save, Keys.Save, "floppy-disk"),
                command(self, "Save &as…", self.save_as, "Ctrl+Shift+S"),
                self.save_tree,
            ],
            [self.reload, self.options],
            [exports.classify, exports.menu.menuAction(), exports.print],
            before=shell.menus.quit,
        )
        self._document.changed.connect(self._refresh)
        self._document.history.cleanChanged.connect(self._refresh)
        self._document.checked.connect(self._notice_check)
        focus.changed.connect(self._notice_colours)

    @property
    def is_unsaved(self) -> bool:
        return (
            not self._document.history.isClean() or self._focus.view.colours != self._saved_colours
        )

    def begin(self, loaded: Loaded) -> None:
        self.path, self._saved_colours = loaded.saved_as, loaded.view.colours
        self.safety_copy.drop()
        if loaded.leftover is not None:
            self._document.history.resetClean()
            self.safety_copy.adopt(loaded.leftover)
        self._refresh()

    def may_let_go(self) -> bool:
        """Whether the open work is saved, or the user gives it up."""
        self._output.wait()
        if not self.is_unsaved:
            return True
        answer = prompts.ask(
            self._parent, "This work has changes that are not saved.", "Save", "Don't save"
        )
        if answer == "Save":
            self.save()
            self._output.wait()
            return not self.is_unsaved
        return answer is not None

    def save(self) -> None:
        if self.path is None:
            self.save_as()
        else:
            self._save_to(self.path)

    def save_as(self) -> None:
        name = self.path.stem if self.path else suggested_name(self._document.project)
        if path := prompts.file_to_write(self._parent, "Save", name, _PROJECT):
            self._save_to(path)

    def import_options(self) -> None:
        if (recipe := self._document.recipe) is not None:
            dialog = ImportDialog(self._parent, recipe.table.path, recipe.table)
            if dialog.ask() and dialog.options != recipe.table.options:
                self._document.regrow("Change the import options", options=dialog.options)

    def _save_to(self, path: Path) -> None:
        project, view = self._document.project, self._focus.settled_view()

        def saved(_: object) -> None:
            self.path, self._saved_colours = path, view.colours
            remember_file(path)
            if self._document.project is project:
                self._document.history.setClean()
            else:
                self._document.history.resetClean()
            self._refresh()

        self._output.write(
            f"Saved {path.name}", lambda job: save_project(path, project, view, progress=job), saved
        )

    def _save_tree_only(self) -> None:
        project, view = self._document.project, self._focus.settled_view()
        name = f"{suggested_name(project)} (tree only)"
        if path := prompts.file_to_write(self._parent, "Save tree only", name, _PROJECT):
            source = self.path if project.growth else None

            def write(job: Job) -> None:
                refuse_own_input(path, [source])  # that would lose the rows
                save_project(path, project, view, tree_only=True, progress=job)

            self._output.write(f"Saved {path.name}, without the rows", write)

    def _reload(self) -> None:
        self._document.regrow("Reload from source", reloads=True)

    def _notice_check(self) -> None:
        if self.path is not None:  # the file still holds the unchecked tree
            self._document.history.resetClean()

    def _notice_colours(self) -> None:
        if self._shell.window.isWindowModified() != self.is_unsaved:
            self._refresh()

    def _refresh(self) -> None:
        project, window = self._document.project, self._shell.window
        table = project.growth.recipe.table if project.growth else None
        self.reload.setEnabled(table is not None and table.path is not None)
        self.options.setEnabled(table is not None)
        name = self.path.name if self.path else project.source_name
        window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – CART Studio")
        window.setWindowModified(self.is_unsaved)
        if not self.is_unsaved:
            self.safety_copy.drop()
        elif self._focus.project is project:
            view = self._focus.view
            self.safety_copy.keep(lambda path, job: save_project(path, project, view, progress=job))
