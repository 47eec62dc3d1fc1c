"""The main window. It paints at once, with Qt alone; the workspace comes with the first table."""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QMenuBar, QStackedWidget

from cartstudio.errors import CartStudioError
from cartstudio.ui.app.crash_handler import CrashHandler
from cartstudio.ui.app.start_screen import StartScreen
from cartstudio.ui.app.warm_up import make_qt_types, read_while_warming, warm_up
from cartstudio.ui.base.jobs import Collector, Job, Runner
from cartstudio.ui.base.languages import tell_qt
from cartstudio.ui.base.overrides import guard_overrides
from cartstudio.ui.base.preferences import preferences, remember_file
from cartstudio.ui.base.style import Styler
from cartstudio.ui.commands.menus import Menus
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.manual import Manual
from cartstudio.ui.state.recovery import Leftover, leftovers
from cartstudio.ui.widgets.layouts import Grow, framed, resize_to_fit, stack
from cartstudio.ui.widgets.status import ProblemBar, Status
from cartstudio.wording.catalogue import _
from cartstudio.wording.language import Language, in_use, use

if TYPE_CHECKING:
    from cartstudio.data.table import ImportOptions
    from cartstudio.ui.app.workspace import Workspace
    from cartstudio.ui.state.loading import Loaded, Openable

_RETRY_DELAY = 100  # So many milliseconds pass between checks of whether the work has finished.


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        guard_overrides()
        super().__init__()
        self.styler = Styler(self)
        self._build_widgets()
        self.setAcceptDrops(True)
        self.setWindowTitle("CART Studio")  # Not translated: this is the program's name.
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            resize_to_fit(self, 1440, 900)
        QTimer.singleShot(30, self, self._warm_up)

    def _build_widgets(self) -> None:
        """Build every widget that has words in it. A change of language builds them again."""
        tell_qt()
        self.workspace: Workspace | None = None
        self.problem = ProblemBar()
        self.start = StartScreen()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start)
        self._content = framed(stack(self.problem, Grow(self.pages), gap=0), "page")
        self.setCentralWidget(self._content)
        self.runner = Runner(self._content)  # It opens files and grows trees.
        self.status = Status(self)
        self.status.watch(self.runner)
        self.runner.failed.connect(self.problem.tell)
        self.runner.busy_changed.connect(self._free_work_if_idle)
        self.menus = Menus(self.menuBar(), self.styler, self.browse, self.paste)
        self.menus.chose.connect(self.open)
        self.menus.languages.chose.connect(
            self._switch_language, Qt.ConnectionType.QueuedConnection
        )
        self.start.chose.connect(self.open)
        self.start.browse.connect(self.browse)
        self.start.paste.connect(self.paste)

    def _switch_language(self, language: Language) -> None:
        """Build the window anew in this language, round the same work."""
        if language == in_use():
            return
        if self._is_busy():
            QTimer.singleShot(_RETRY_DELAY, self, partial(self._switch_language, language))
            return
        old = self.workspace
        step = None
        if old is not None:
            step = old.modes.board.step
            old.modes.leave()
        self.takeCentralWidget()
        for part in (self._content, self.status, *self.findChildren(Manual)):
            part.hide()
            part.deleteLater()
        use(language)
        self.setMenuBar(QMenuBar())
        self._build_widgets()
        if old is not None:
            new = self._show(old.files.as_loaded())
            new.carry_on_from(old)
            if step is not None:
                new.modes.board.begin_at(step)

    def _is_busy(self) -> bool:
        """Return whether building the window anew would drop a job or a question."""
        is_asking = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        runners = self._content.findChildren(Runner)
        return bool(is_asking) or any(runner.job for runner in runners)

    def handle_errors_and_garbage(self) -> None:
        """Take over the process's handling of errors and garbage."""
        CrashHandler(self)
        Collector(self)

    def browse(self) -> None:
        if path := prompts.file_to_open(self, _("Open"), with_projects=True):
            self.open(path)

    def paste(self) -> None:
        self.open(QGuiApplication.clipboard().text())

    def open(
        self, source: "Openable", target: str | None = None, options: "ImportOptions | None" = None
    ) -> None:
        """The open work stays as it is until there is something to put in its place."""
        if self.workspace is not None and not self.workspace.files.may_let_go():
            return
        if isinstance(source, Path) and options is None:
            chosen = self._offer_recovery(source)
            if chosen is None:
                return
            source = chosen
        if self.workspace is not None:
            self.workspace.document.stop_growing()
            self.workspace.document.editing.cancel()
        self.problem.hide()
        make_qt_types()

        def show(loaded: "Loaded") -> None:
            if isinstance(source, Path):
                remember_file(source)
            self._show(loaded)

        def revise(first: "Loaded", checked: "Loaded") -> None:
            self._build_workspace(first).document.finish_checking(first.project, checked.project)

        def work(job: Job, hand_over: Callable[["Loaded"], None]) -> "Loaded":
            opened = read_while_warming(source, options, job) if _is_table(source) else source
            warm_up(job)
            from cartstudio.ui.state.loading import load

            def show_first(loaded: "Loaded") -> None:
                job.show_and_wait(partial(self._build_workspace, loaded))
                hand_over(loaded)

            loaded = load(opened, target, job, show_first)
            # It is built in an event of its own, to keep each pause short.
            if self.workspace is None:
                job.show_and_wait(partial(self._build_workspace, loaded))
            return loaded

        self.runner.start_with_first_look(work, show, revise, partial(self._refuse, source))
        self._hold_work(self.runner.job is not None)

    def _offer_recovery(self, file: Path) -> Path | Leftover | None:
        """Give what to open: the file, or work on it that a crash left. None for Cancel."""
        for leftover in leftovers():
            if leftover.is_of(file):
                answer = prompts.ask(
                    self,
                    leftover.news,
                    _("Recover it"),
                    later=_("Not now"),
                    discard=_("Discard it"),
                )
                if answer == "agree":
                    return leftover
                if answer != "discard":
                    return file if answer else None
                leftover.discard()
                self.start.refresh()
        return file

    def _mention_nameless_work(self) -> None:
        """A copy without a note may be of any project, so also of the one just opened."""
        if nameless := [leftover for leftover in leftovers() if not leftover.note.name]:
            self.problem.tell(nameless[0].news, _("Recover it"), partial(self.open, nameless[0]))

    def _hold_work(self, is_held: bool) -> None:
        """A change to work that is being replaced would be lost, or land in the wrong file."""
        if self.workspace is not None and self.workspace.isEnabled() == is_held:
            self.workspace.setEnabled(not is_held)
            for action in self.workspace.findChildren(QAction):
                action.blockSignals(is_held)

    def _free_work_if_idle(self) -> None:
        if self.runner.job is None and self.pages.currentWidget() is self.workspace:
            self._hold_work(False)

    def _refuse(self, source: "Openable", error: CartStudioError) -> None:
        text = str(error)
        if isinstance(source, Path) and source.name not in text:
            text = f"{source.name}: {text}"
        if _is_table(source) and source.is_file():
            self.problem.tell(text, _("Import options…"), partial(self._open_with_options, source))
        else:
            self.problem.tell(text)

    def _open_with_options(self, path: Path) -> None:
        from cartstudio.ui.dialogs.import_options import ImportDialog

        dialog = ImportDialog(self, path, None)
        if dialog.ask():
            self.open(path, options=dialog.options)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if prompts.dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := prompts.dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # A question must not hold the drag.
            QTimer.singleShot(0, self, lambda: self.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # An error while saving must leave the window open.
        if self.workspace is not None and not self.workspace.files.may_let_go():
            return
        event.accept()
        if self.workspace is not None:
            self.workspace.put_away()
        preferences().setValue("geometry", self.saveGeometry())
        for runner in self.findChildren(Runner):
            runner.cancel()

    def _warm_up(self) -> None:
        make_qt_types()
        Runner(self).start(warm_up, lambda _: gc.freeze())  # The libraries are never garbage.

    def _build_workspace(self, loaded: "Loaded") -> "Workspace":
        from cartstudio.ui.app.workspace import Workspace

        if self.workspace is None:
            shell = Shell(self, self.menus, self.status, self.problem, self.styler, self.runner)
            self.workspace = Workspace(shell, loaded)
            self.pages.addWidget(self.workspace)
            self._hold_work(True)
        return self.workspace

    def _show(self, loaded: "Loaded") -> "Workspace":
        workspace = self._build_workspace(loaded)
        self._hold_work(False)
        workspace.begin(loaded)  # First, so that hidden views catch up only once.
        self.pages.setCurrentWidget(workspace)
        if loaded.saved_as is not None:
            self._mention_nameless_work()
        return workspace


def _is_table(source: "Openable") -> TypeGuard[Path]:
    return isinstance(source, Path) and source.suffix.lower() != ".cart"
