"""The `cartstudio` command."""

import argparse
import builtins
import os
import signal
import sys
import threading
from pathlib import Path
from typing import NoReturn

from cartstudio import __version__

_MOMENT = 0.3  # seconds
_NO_DISPLAY = (
    "CART Studio has no display to open its window on; without one, use cartstudio-batch instead."
)


def main() -> NoReturn:
    parser = argparse.ArgumentParser(prog="cartstudio", description="Open the CART Studio window.")
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .cart project")
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument("--version", action="version", version=f"CART Studio {__version__}")
    parser.add_argument(
        "--self-test",
        metavar="FOLDER",
        type=Path,
        help="open FILE or a sample, trace a record, export into FOLDER and quit",
    )
    arguments = parser.parse_args()
    # We call no linear algebra, and its idle threads would cost time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = _run(arguments.file, arguments.target, arguments.self_test)
    except ImportError as error:
        sys.exit(f"CART Studio cannot start, as a library is missing ({error}); see its README.")
    sys.exit(status)


def _run(file: Path | None, target: str | None, self_test: Path | None) -> int:
    from PySide6.QtCore import QEvent, QObject, QtMsgType, qInstallMessageHandler
    from PySide6.QtGui import QFileOpenEvent
    from PySide6.QtWidgets import QApplication

    from cartstudio.ui.app.window import MainWindow

    # PySide hooks every later import for a feature we do not use, which slows each by a fifth.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)

    def leave_before_qt_aborts(kind: QtMsgType, _: object, message: str) -> None:
        if "xcb-cursor" in message and os.environ.get("DISPLAY"):
            hints.append(
                " If there is a display, Qt's system libraries are missing; see the README."
            )
        if kind == QtMsgType.QtFatalMsg:
            print(_NO_DISPLAY + "".join(hints[:1]), file=sys.stderr, flush=True)
            os._exit(1)

    hints: list[str] = []
    qInstallMessageHandler(leave_before_qt_aborts)
    app = QApplication.instance() or QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Workers give way to the window sooner than Python's usual 5 ms.
    sys.setswitchinterval(0.0005)

    class OpensDocuments(QObject):
        """macOS names a double-clicked file in an event, not in the arguments."""

        def eventFilter(self, _: QObject, event: QEvent) -> bool:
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
    elif file:
        window.open(file, target)
    status = app.exec()
    if _is_still_working():
        os._exit(status)
    app.shutdown()  # while Python still lives, as Qt's clipboard may hold an object of ours
    return status


def _is_still_working() -> bool:
    """Saving has finished by now, and the rest is cancelled; but compiling cannot be."""
    workers = [
        thread for thread in threading.enumerate() if thread.name.startswith(("job", "reading"))
    ]
    for worker in workers:
        worker.join(_MOMENT)
    return any(worker.is_alive() for worker in workers)
