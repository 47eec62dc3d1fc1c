"""Work that runs on a thread while the window stays live."""

import gc
import time
from collections.abc import Callable
from functools import cache, partial
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from cartstudio.errors import CartStudioError
from cartstudio.progress import Cancelled, Progress
from cartstudio.wording.catalogue import _

Result = TypeVar("Result")

_LONGEST_STINT = 0.01  # This is in seconds.


def out_of_memory() -> str:
    return _("There is not enough memory for that; try fewer rows or columns.")


class _Postbox(QObject):
    """Carries actions from the workers to the window's thread.

    It outlives every runner, as a dialog may be destroyed in the moment that its worker reports.
    """

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver)

    def _deliver(self, action: Callable[[], object]) -> None:
        action()


@cache
def _postbox() -> _Postbox:
    return _Postbox()


class Job(Progress):
    def __init__(self, runner: "Runner") -> None:
        super().__init__()
        self._runner = runner
        self._postbox = _postbox()
        self._rested = time.monotonic()

    def check(self) -> None:
        super().check()
        # Many short numpy calls each drop the GIL and take it straight back, starving the window.
        if time.monotonic() - self._rested > _LONGEST_STINT:
            time.sleep(0.0002)
            self._rested = time.monotonic()

    def post(self, action: Callable[[], object]) -> None:
        """Have the window do something, unless this job has been dropped by then."""

        def act_if_wanted() -> None:
            if isValid(self._runner) and self._runner.job is self:
                action()

        self._postbox.posted.emit(act_if_wanted)

    def show_and_wait(self, action: Callable[[], object]) -> None:
        """Post the action, and leave the processor to the window until it has drawn the result."""
        drawn = Event()

        def act() -> None:
            # PySide would unhook a bare method on the worker that frees `drawn`, and crash.
            QTimer.singleShot(20, self._runner, partial(drawn.set))
            action()

        self.post(act)
        while not drawn.wait(0.01):
            self.check()


class Runner(QObject):
    """One job at a time: starting another cancels it, and its result is dropped."""

    busy_changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None

    def start(
        self,
        work: Callable[[Job], Result],
        done: Callable[[Result], object],
        refused: Callable[[CartStudioError], object] | None = None,
    ) -> None:
        if self.job is not None:
            self.job.cancel()
        job = self.job = Job(self)
        refused = refused or (lambda error: self.failed.emit(str(error)))

        def run() -> None:
            ending: tuple[Callable[[Any], object], object]
            try:
                ending = done, work(job)
            except Cancelled:
                return
            except CartStudioError as error:
                ending = refused, error.with_traceback(None)
            except MemoryError:
                ending = refused, CartStudioError(out_of_memory())
            except Exception as error:
                ending = _raise, error
            job.post(lambda: self._finish(*ending))

        try:
            Thread(target=run, daemon=True, name="job").start()
        except RuntimeError:  # A thread's stack needs memory too.
            self._finish(refused, CartStudioError(out_of_memory()))
        self.busy_changed.emit()

    def start_with_first_look(
        self,
        work: Callable[[Job, Callable[[Result], None]], Result],
        show: Callable[[Result], object],
        revise: Callable[[Result, Result], object],
        refused: Callable[[CartStudioError], object] | None = None,
    ) -> None:
        """`work` may hand over an early result. `show` gets whichever result comes first;
        if that was an early one, `revise` then gets it and the final one."""
        shown: list[Result] = []

        def deliver(result: Result) -> None:
            if shown:
                revise(shown.pop(), result)
            else:
                shown.append(result)
                show(result)

        def run(job: Job) -> Result:
            return work(job, lambda early: job.show_and_wait(partial(deliver, early)))

        self.start(run, deliver, refused)

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()
            self.job = None
            self.busy_changed.emit()

    def _finish(self, ending: Callable[[Any], object], outcome: object) -> None:
        self.job = None
        try:
            ending(outcome)
        finally:
            self.busy_changed.emit()


def _raise(error: Exception) -> None:
    raise error


class Collector(QTimer):
    """Collects garbage on the window's thread alone; on a worker it could destroy a widget."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timeout.connect(self._collect)
        # The first second goes to loading libraries, which are never garbage.
        QTimer.singleShot(1000, self, partial(self.start, 250))

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 2000:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)
