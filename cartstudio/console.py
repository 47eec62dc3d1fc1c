"""Printing text in any script, wherever the output goes."""

import codecs
import io
import os
import sys

_PLAIN_SIGNS = str.maketrans({"≤": "<=", "·": "-", "“": '"', "”": '"', "…": "..."})


def print_any_text() -> None:
    """A file or a pipe gets UTF-8. On Windows it would get a code page of some 200 characters."""
    codecs.register_error(__name__, _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors=__name__)


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """What to print for characters that the console does not have."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN_SIGNS)
    return text.encode("ascii", "backslashreplace").decode(), error.end
