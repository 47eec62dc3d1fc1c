"""Printing a command's results."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from cartstudio.errors import CartStudioError
from cartstudio.wording.catalogue import _


def say(lines: Iterable[object]) -> None:
    """Prints the lines. If nobody reads any more, the work still goes on to its files."""
    try:
        for line in lines:
            print(line, flush=True)
    except OSError as error:
        # Python flushes once more at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError) and sys.platform != "win32":
            cause = str(error.strerror).lower()
            raise CartStudioError(
                _("The results could not be printed: {cause}.", cause=cause)
            ) from error


def say_written(path: Path) -> None:
    say([_("Wrote {path}", path=path)])
