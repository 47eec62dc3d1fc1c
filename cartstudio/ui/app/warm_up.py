"""Loading the libraries and kernels in the background, so that the window need never wait."""

import gc
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtGui, QtWidgets

from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _

if TYPE_CHECKING:
    from cartstudio.data.table import ImportOptions, Table


@cache
def make_qt_types() -> None:
    """Call this on the window's thread before `warm_up` starts on another.

    PySide makes each type on first use. If a worker's imports do that, the window's thread can meet
    one that is half made.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def _once(work: Callable[[], None]) -> Callable[[Progress], None]:
    """The first job to ask does the work, and any other waits for it, but can be cancelled."""
    lock = Lock()
    work_once = cache(work)

    def wait(progress: Progress) -> None:
        progress.report(_("Getting ready"))
        while not lock.acquire(timeout=0.05):
            progress.check()
        try:
            work_once()
        finally:
            lock.release()

    return wait


@_once
def _load_readers() -> None:
    import_module("cartstudio.data.reading")


@_once
def _load_the_rest() -> None:
    import_module("cartstudio.ui.app.workspace")
    import_module("cartstudio.wording.numbers").decimal_mark()  # This loads the region's data.
    gc.freeze()  # Otherwise a collection during compiling would walk all of the libraries.
    import_module("cartstudio.ui.app.jit_warm_up").call_each_kernel()


def warm_up(progress: Progress) -> None:
    """Returns once everything that the window's own thread calls is loaded."""
    _load_readers(progress)
    _load_the_rest(progress)


def read_while_warming(path: Path, options: "ImportOptions | None", progress: Progress) -> "Table":
    """Reading needs few of the libraries, so it has one core while the rest load on another."""
    _load_readers(progress)
    from cartstudio.data.reading import read_table

    return read_table(path, options=options, progress=progress)
