"""The `cartstudio` command."""

import argparse
import builtins
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

from cartstudio import __version__
from cartstudio.console import print_any_text
from cartstudio.errors import CartStudioError
from cartstudio.ui.base.failed_start import tell, tell_failed_start
from cartstudio.wording.catalogue import _
from cartstudio.wording.choosing import spoken_in, system_region
from cartstudio.wording.command_line import Parser, language_asked
from cartstudio.wording.language import use

_MOMENT = 0.3  # This is in seconds.
_USAGE_ERROR_STATUS = 2


def main() -> NoReturn:
    print_any_text()
    try:
        arguments = _read_arguments()
    except CartStudioError as error:
        tell(str(error), is_attended="--self-test" not in sys.argv)
        sys.exit(_USAGE_ERROR_STATUS)
    # We call no linear algebra, and its idle threads would cost time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    fail = partial(_fail, is_attended=not arguments.self_test)
    try:
        _choose_language(arguments.language)
        status = _run(arguments.file, arguments.target, arguments.self_test, fail)
    except Exception as error:
        fail(_cannot_start(is_incomplete=isinstance(error, ImportError)), traceback.format_exc())
    sys.exit(status)


def _read_arguments() -> argparse.Namespace:
    if code := language_asked(None):
        use(spoken_in(code, system_region()))
    parser = Parser(prog="cartstudio", description=_("Open the CART Studio window."))
    parser.add_argument("file", nargs="?", type=Path, help=_("a table or a .cart project"))
    parser.add_argument("--target", metavar="COLUMN", help=_("the column to predict"))
    parser.add_version(__version__)
    parser.add_argument(
        "--self-test",
        metavar="FOLDER",
        type=Path,
        help=_("open FILE or a sample, trace a record, export into FOLDER and quit"),
    )
    arguments = parser.parse_args()
    arguments.language = code
    return arguments


def _choose_language(asked: str | None) -> None:
    from cartstudio.ui.base.languages import language_of, saved_choice

    use(language_of(asked or saved_choice()))


def _fail(sentence: str, details: str, is_attended: bool) -> NoReturn:
    tell_failed_start(sentence, details, is_attended)
    os._exit(1)


def _run(
    file: Path | None,
    target: str | None,
    self_test: Path | None,
    fail: Callable[[str, str], NoReturn],
) -> int:
    from PySide6.QtCore import QEvent, QObject, QtMsgType, qInstallMessageHandler
    from PySide6.QtGui import QFileOpenEvent
    from PySide6.QtWidgets import QApplication

    from cartstudio.ui.app.background_compile import compile_later
    from cartstudio.ui.app.window import MainWindow

    # PySide hooks every later import for a feature we do not use, which slows each by a fifth.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)

    def leave_before_qt_aborts(kind: QtMsgType, _where: object, message: str) -> None:
        said.append(message)
        # On Windows, Qt would first show a box of its own.
        # Not translated: these are Qt's own words.
        is_hopeless = sys.platform == "win32" and "platform plugin" in message
        if is_hopeless or kind == QtMsgType.QtFatalMsg:
            details = "\n".join(said)
            fail(_why_qt_failed(details), details)

    said: list[str] = []
    qInstallMessageHandler(leave_before_qt_aborts)
    app = QApplication.instance() or QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Workers give way to the window sooner than Python's usual 5 ms.
    sys.setswitchinterval(0.0005)

    class OpensDocuments(QObject):
        """macOS names a double-clicked file in an event, not in the arguments."""

        def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
            if isinstance(event, QFileOpenEvent):
                window.open(Path(event.file()))
            return False

    QApplication.setApplicationName("CART Studio")
    QApplication.setDesktopFileName("cartstudio")
    window = MainWindow()
    if sys.platform == "darwin":
        app.installEventFilter(OpensDocuments(window))
    window.handle_errors_and_garbage()
    window.show()
    if self_test:
        from cartstudio.ui.app.self_test import SelfTest

        SelfTest(window, self_test).start(file, target)
    else:
        compile_later(app)
        if file:
            window.open(file, target)
    status = app.exec()
    if _is_still_working():
        os._exit(status)
    # This must come while Python still lives, as Qt's clipboard may hold an object of ours.
    app.shutdown()
    return status


def _cannot_start(is_incomplete: bool) -> str:
    if is_incomplete:
        return _(
            "CART Studio cannot start, because a part of it is missing. Installing it again may "
            "help."
        )
    return _("CART Studio cannot start, because of an error. Installing it again may help.")


def _why_qt_failed(details: str) -> str:
    if sys.platform != "linux":
        return _cannot_start(is_incomplete=True)
    no_display = _(
        "CART Studio has no display to open its window on; without one, use cartstudio-batch "
        "instead."
    )
    if "xcb-cursor" in details and os.environ.get("DISPLAY"):
        hint = _("If there is a display, Qt's system libraries are missing; see the README.")
        return f"{no_display} {hint}"
    return no_display


def _is_still_working() -> bool:
    """Saving has finished by now, and the rest is cancelled; but compiling cannot be."""
    workers = [
        thread for thread in threading.enumerate() if thread.name.startswith(("job", "reading"))
    ]
    for worker in workers:
        worker.join(_MOMENT)
    return any(worker.is_alive() for worker in workers)
