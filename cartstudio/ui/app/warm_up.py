"""Loading the libraries and kernels in the background, so that the window need never wait."""

import gc
from functools import cache
from importlib import import_module
from threading import Lock

from PySide6 import QtCore, QtGui, QtWidgets

from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _

_lock = Lock()
_is_warm = False


@cache
def make_qt_types() -> None:
    """Call this on the window's thread before `warm_up` starts on another.

    PySide makes each type on first use. If a worker's imports do that, the window's thread can meet
    one that is half made.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def warm_up(progress: Progress) -> None:
    """Returns once everything that the window's own thread calls is loaded."""
    global _is_warm
    progress.report(_("Getting ready"))
    while not _lock.acquire(timeout=0.05):
        progress.check()
    try:
        if not _is_warm:
            import_module("cartstudio.ui.app.workspace")
            gc.freeze()  # or a collection during compiling would walk all of the libraries
            import_module("cartstudio.ui.app.jit_warm_up").call_each_kernel()
            _is_warm = True
    finally:
        _lock.release()
