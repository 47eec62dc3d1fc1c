"""The command line: grow a tree, or classify or check a file with one, with no window."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence

from cartstudio.batch import commands
from cartstudio.batch.flags import parser_of_commands
from cartstudio.console import print_any_text
from cartstudio.errors import CartStudioError
from cartstudio.progress import Cancelled, Progress
from cartstudio.wording.catalogue import _
from cartstudio.wording.choosing import spoken_in, system_region
from cartstudio.wording.command_line import language_asked
from cartstudio.wording.language import in_use, use

_FAILED = 1
_INTERRUPTED = 130
_SECONDS_TO_STOP = 2
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. Whatever goes wrong is one line on stderr."""
    if arguments is None:
        _start_and_end_quickly()
    print_any_text()
    progress = Progress()
    usual = signal.signal(signal.SIGINT, lambda *_signal: _stop(progress))
    language = in_use()
    try:
        if code := language_asked(arguments):
            use(spoken_in(code, system_region()))
        asked = parser_of_commands().parse_args(arguments)
        run = {"grow": commands.grow, "classify": commands.classify, "check": commands.check}
        status = run[asked.command](asked, progress)
        progress.check()
    except Cancelled:
        return _INTERRUPTED
    except CartStudioError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail(_("There is not enough free memory for this work."))
    except Exception as error:
        return _fail(
            _(
                "CART Studio met a fault of its own ({kind}: {cause}).",
                kind=type(error).__name__,
                cause=error,
            )
        )
    finally:
        signal.signal(signal.SIGINT, usual)
        use(language)
    return status or 0


def _start_and_end_quickly() -> None:
    """Loading the libraries is most of a small job. This is for a process of our own only."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Otherwise Python searches every object for garbage as it ends.
    # numba loads SciPy if it is installed, for linear algebra that no kernel uses.
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]


def _stop(progress: Progress) -> None:
    """Work stops at its next check and tidies up. A library call that cannot is not waited for."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    progress.cancel()
    _fail(_("Stopped before the work was finished."))
    timer = threading.Timer(_SECONDS_TO_STOP, os._exit, [_INTERRUPTED])
    timer.daemon = True
    timer.start()


def _fail(sentence: str) -> int:
    print(" ".join(sentence.splitlines()), file=sys.stderr, flush=True)
    return _FAILED
