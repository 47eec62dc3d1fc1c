"""Loading the libraries and kernels in the background, so that the window need never wait."""

from importlib import import_module
from threading import Lock

from cartstudio.progress import Progress

_lock = Lock()
_stage = "Getting ready"
_is_warm = False


def warm_up(progress: Progress) -> None:
    """Returns once everything that the window's own thread calls is loaded."""
    global _is_warm
    while not _lock.acquire(timeout=0.05):
        progress.report(_stage)
    try:
        if not _is_warm:
            _load(progress)
            _is_warm = True
    finally:
        _lock.release()


def _load(progress: Progress) -> None:
    global _stage
    progress.stage = _stage
    if not import_module("cartstudio.tree.kernels.jit").has_compiled_kernels():
        _stage = progress.stage = (
            "Tuning itself to this computer, just this once (about 10 seconds)"
        )
    import_module("cartstudio.ui.workspace")
    import_module("cartstudio.ui.rehearsal").rehearse()
