"""After pip, which ships no kernels, compiles them all while the window is in use.

It takes a process of its own, as a thread would hold up both the window and its growing.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QTimer

from cartstudio.compiling.cache import cache_folder

COMPLETE = "complete"  # This is the file that marks a cache with every kernel.
_COMMAND = [sys.executable, "-P", "-m", "cartstudio.ui.app.all_kernels"]
_DELAY = 2000  # The window's libraries get so many milliseconds to load first.


def compile_later(app: QCoreApplication) -> None:
    def start() -> None:
        if process := start_compiling():
            app.aboutToQuit.connect(lambda: process.kill())  # The next start carries on.

    QTimer.singleShot(_DELAY, app, start)


def start_compiling() -> "subprocess.Popen[bytes] | None":
    folder = cache_folder()
    if folder is None or Path(folder, COMPLETE).exists():
        return None
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    with suppress(OSError):
        nowhere = subprocess.DEVNULL
        process = subprocess.Popen(
            _COMMAND, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags
        )
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        return process
    return None
