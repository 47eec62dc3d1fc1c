"""The File menu: saving, reloading and the import options."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.data.drawing import is_drawing
from cartstudio.errors import CartStudioError
from cartstudio.files import fingerprint, is_same_file, refuse_own_input, replacing
from cartstudio.project.file.saving import save_project
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.preferences import remember_file
from cartstudio.ui.base.style import icon
from cartstudio.ui.commands.export_commands import ExportCommands, suggested_name
from cartstudio.ui.commands.menus import Keys, add_groups, command
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.import_options import ImportDialog
from cartstudio.ui.state.loading import Loaded
from cartstudio.ui.state.recovery import CopyNote, SafetyCopy
from cartstudio.ui.state.view_state import ViewState
from cartstudio.wording.catalogue import _
from cartstudio.wording.own_words import table_title


def _project_format() -> dict[str, str]:
    return {_("CART Studio project"): ".cart"}


class _ChangedOnDisk(CartStudioError):
    def __init__(self, path: Path, found: str | None) -> None:
        super().__init__(
            _(
                "{file} has changed since this window opened or saved it, perhaps in another "
                "window. Replacing it loses those changes.",
                file=path.name,
            )
        )
        self.found = found


class FileCommands(QObject):
    def __init__(
        self, parent: QWidget, shell: Shell, state: ViewState, exports: ExportCommands
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._shell = shell
        self._state = state
        self._document = state.document
        self._output = exports.output
        self.path: Path | None = None
        # This is the fingerprint of `path`, as last opened or saved here.
        self._fingerprint: str | None = None
        self._saved_colours = self._noticed_colours = state.view.colours
        self.safety_copy = SafetyCopy(self)
        self.safety_copy.trouble_changed.connect(self._tell_trouble)
        self.save_tree = command(
            self,
            _("Save &tree only…"),
            self._save_tree_only,
            hint=_("Without the rows, for sharing"),
        )
        self.reload = command(self, _("Re&load from source"), self._reload, "F5", "arrow-clockwise")
        self.options = command(
            self, _("&Import options…"), self.import_options, picture="sliders-horizontal"
        )
        self.saving = [
            command(self, _("&Save"), self.save, Keys.Save, "floppy-disk"),
            command(self, _("Save &as…"), self.save_as, "Ctrl+Shift+S"),
        ]
        shell.menus.open.setIcon(icon("folder-open"))
        add_groups(
            shell.menus.file,
            [*self.saving, self.save_tree],
            [self.reload, self.options],
            [exports.score],
            exports.sharing,
            before=shell.menus.quit,
        )
        self._document.changed.connect(self._refresh)
        self._document.history.cleanChanged.connect(self._refresh)
        self._document.checked.connect(self._notice_check)
        state.changed.connect(self._notice_colours)

    @property
    def is_unsaved(self) -> bool:
        if self._document.unasked:
            return self._document.history.canUndo()
        return (
            not self._document.history.isClean() or self._state.view.colours != self._saved_colours
        )

    def begin(self, loaded: Loaded) -> None:
        self.path = loaded.saved_as
        self._saved_colours = loaded.view.colours
        self._fingerprint = loaded.fingerprint
        self.safety_copy.drop()
        if loaded.leftover is not None:
            self._document.history.resetClean()
            self.safety_copy.adopt(loaded.leftover)
        self._refresh()

    def as_loaded(self) -> Loaded:
        view = self._state.settled_view()
        return Loaded(self._document.project, view, self.path, self._fingerprint)

    def carry_on_from(self, old: "FileCommands") -> None:
        self._saved_colours = old._saved_colours
        self._refresh()

    def may_let_go(self) -> bool:
        """Return whether the open work is saved, or the user gives it up."""
        self._output.wait()
        if not self.is_unsaved:
            return True
        if self._document.unasked:
            question = _("Your changes cannot be saved until you choose what to predict.")
            return prompts.ask(self._parent, question, _("Don't save")) is not None
        answer = prompts.ask(
            self._parent,
            _("This work has changes that are not saved."),
            _("Save"),
            drop=_("Don't save"),
        )
        if answer == "agree":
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
        self._save_under(self.path.stem if self.path else suggested_name(self._document.project))

    def import_options(self) -> None:
        table = self._document.recipe.table.raw
        dialog = ImportDialog(self._parent, table.path, table)
        if dialog.ask() and dialog.options != table.options:
            self._document.regrow(_("Change the import options"), options=dialog.options)

    def _save_under(self, name: str) -> None:
        if path := prompts.file_to_write(self._parent, _("Save"), name, _project_format()):
            self._save_to(path)

    def _save_to(self, path: Path, tree_only: bool = False, given_up: str | None = None) -> None:
        """`given_up` is the fingerprint of someone else's save that the user agreed to replace."""
        project = self._document.project
        view = self._state.settled_view()

        def write(job: Job) -> str | None:
            with replacing(path, project.source.inputs) as draft:
                save_project(draft, project, view, tree_only=tree_only, progress=job)
                # At the last moment, as another window may save while this one writes.
                if is_same_file(path, self.path):
                    found = fingerprint(path)
                    if found not in (None, self._fingerprint, given_up):
                        raise _ChangedOnDisk(path, found)
                job.check()
                return fingerprint(draft)

        def refused(error: CartStudioError) -> None:
            if not isinstance(error, _ChangedOnDisk):
                self._shell.problem.tell(str(error))
                return
            answer = prompts.ask(
                self._parent, str(error), _("Save a copy…"), replace=_("Replace it")
            )
            if answer == "replace":
                self._save_to(path, tree_only, error.found)
            elif answer is not None:
                self._save_under(_("{name} (copy)", name=path.stem))

        def saved(written: str | None) -> None:
            self.path = path
            self._fingerprint = written
            self._saved_colours = view.colours
            remember_file(path)
            if self._document.project is project:
                self._document.history.setClean()
            else:
                self._document.history.resetClean()
            self._refresh()

        self._output.write(_("Saved {file}", file=path.name), write, saved, refused)

    def _save_tree_only(self) -> None:
        project = self._document.project
        view = self._state.settled_view()
        name = _("{name} (tree only)", name=suggested_name(project))
        if path := prompts.file_to_write(
            self._parent, _("Save tree only"), name, _project_format()
        ):
            if not project.has_rows and is_same_file(path, self.path):
                self._save_to(path, tree_only=True)
                return

            def write(job: Job) -> None:
                refuse_own_input(path, [self.path])  # Replacing that file would lose the rows.
                save_project(path, project, view, tree_only=True, progress=job)

            self._output.write(_("Saved {file}, without the rows", file=path.name), write)

    def _reload(self) -> None:
        self._document.regrow(_("Reload from source"), reloads=True)

    def _notice_check(self) -> None:
        if self.path is not None:  # The file still holds the unchecked tree.
            self._document.history.resetClean()

    def _notice_colours(self) -> None:
        if self._state.view.colours != self._noticed_colours:
            self._refresh()

    def _tell_trouble(self, cause: str) -> None:
        self._shell.status.warn(_("No safety copy") if cause else "")
        if cause and not self._shell.problem.isVisible():
            self._shell.problem.tell(
                _(
                    "No safety copy of your changes can be kept: {cause}. They are still here, "
                    "but a crash would lose them.",
                    cause=cause,
                ),
                _("Save as…"),
                self.save_as,
            )

    def _refresh(self) -> None:
        project = self._document.project
        window = self._shell.window
        table = self._document.table
        self.reload.setEnabled(table is not None and table.path is not None)
        self.options.setEnabled(table is not None and not is_drawing(table.raw.readings))
        name = self.path.name if self.path else table_title(project.source.name)
        # Not translated: these are the names of the file and of the program.
        window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – CART Studio")
        window.setWindowModified(self.is_unsaved)
        view = self._state.view
        self._noticed_colours = view.colours
        if not self.is_unsaved:
            self.safety_copy.drop()
            return
        if self._document.unasked:  # There is no tree to keep a copy of.
            return
        if self._state.project is not project:  # Step by step numbers the nodes differently.
            view = replace(view, selected=None, top=0, folded=None)
        file = self.path or (table.path if table else None)
        note = CopyNote(name, str(file.absolute()) if file else "", self._fingerprint or "")
        self.safety_copy.keep(
            lambda path, job: save_project(path, project, view, progress=job), note
        )
