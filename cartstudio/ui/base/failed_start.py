"""Saying why the window cannot open. Whoever started it from a menu has no terminal to read."""

import ctypes
import shutil
import subprocess
import sys
from contextlib import suppress

_TITLE = "CART Studio"
_ERROR_ICON = 0x10
# Linux has no message box of its own; a desktop has one of these programs.
_BOXES = {
    "zenity": ["--error", "--no-markup", "--title", _TITLE, "--text"],
    "kdialog": ["--title", _TITLE, "--error"],
    "xmessage": ["-center"],
}


def tell_failed_start(sentence: str, details: str, is_attended: bool) -> None:
    with suppress(ImportError):  # The library that finds the log's folder may be the missing one.
        from cartstudio.ui.base.own_files import dated, log_error

        sentence = f"{sentence} {log_error(dated(details))}".rstrip()
    tell(sentence, is_attended)


def tell(sentence: str, is_attended: bool) -> None:
    if sys.stderr:
        print(sentence, file=sys.stderr, flush=True)
    # On Windows, output that is thrown away passes for a terminal.
    has_terminal = sys.platform != "win32" and sys.stderr and sys.stderr.isatty()
    if is_attended and not has_terminal:
        _show_box(sentence)


def _show_box(text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _ERROR_ICON)
    elif program := next(filter(shutil.which, _BOXES), None):
        subprocess.run([program, *_BOXES[program], text], capture_output=True, check=False)
