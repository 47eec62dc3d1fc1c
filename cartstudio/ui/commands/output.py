"""Writing files on a worker thread. Unlike growing, one never cancels another: they queue."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject

from cartstudio.errors import CartStudioError
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.commands.shell import Shell

Result = TypeVar("Result")


class Output(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window.centralWidget())
        self._shell = shell
        self._waiting: deque[Callable[[], None]] = deque()
        self.runner = Runner(self)
        self.runner.failed.connect(shell.problem.tell)
        self.runner.busy_changed.connect(self._start_next)
        shell.status.watch(self.runner)

    def write(
        self,
        news: str,
        work: Callable[[Job], Result],
        done: Callable[[Result], object] = lambda _: None,
        refused: Callable[[CartStudioError], object] | None = None,
    ) -> None:
        """`news` is told once the work has gone well."""

        def finish(result: Result) -> None:
            self._shell.status.tell(news)
            done(result)

        self._shell.problem.hide()
        self._waiting.append(partial(self.runner.start, work, finish, refused))
        self._start_next()

    def wait(self) -> None:
        """Return when all is written or cancelled. The window stays live meanwhile."""
        while self.runner.job is not None:
            loop = QEventLoop()
            self.runner.busy_changed.connect(loop.quit)
            loop.exec()

    def _start_next(self) -> None:
        if self.runner.job is None and self._waiting:
            self._waiting.popleft()()
