"""Writing a file so that it is either whole and new, or as it was."""

import hashlib
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cartstudio.drafts import PRIVATE, clear_stale_drafts, draft_for, is_draft
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message

_ZIP_DIRECTORY_BYTES = 1 << 16
_ON_WINDOWS = sys.platform == "win32"
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.I)
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32  # These are Windows' error codes.


@contextmanager
def replacing(
    path: Path, inputs: Iterable[Path | None] = (), *, private: bool = False
) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if all goes well.

    No output may replace one of its own `inputs`. The draft may be handed to a writer that calls
    this again; the outer call then has the last word.
    """
    if is_draft(path):
        yield path
        return
    refuse_own_input(path, inputs)
    try:
        _refuse_if_unwritable(path)
        real = Path(os.path.realpath(path))  # Write through a link, not over it.
        clear_stale_drafts(real.parent)
        with draft_for(real) as (draft, usual_mode):
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # Not every file system has modes.
                mode = real.stat().st_mode if real.exists() else usual_mode
                draft.chmod(PRIVATE if private else stat.S_IMODE(mode))
            _refuse_if_unwritable(path)  # It may have been opened meanwhile.
            draft.replace(real)
    except OSError as error:
        raise _refusal(path, error) from error


def check_writable(path: Path) -> None:
    """Finds now what would otherwise fail after the long work."""
    try:
        _refuse_if_unwritable(path)
    except OSError as error:
        raise _refusal(path, error) from error


def _refuse_if_unwritable(path: Path) -> None:
    if reason := _why_unwritable(path):
        raise CartStudioError(reason)
    real = Path(os.path.realpath(path))
    if _ON_WINDOWS and real.exists():
        real.rename(real)  # This changes nothing, and fails if another program holds the file.


def _why_unwritable(path: Path) -> Message | None:
    if _ON_WINDOWS and _DEVICE_NAME.fullmatch(path.name):
        return message("files.device_name", name=path.name)
    if _ON_WINDOWS and (sign := re.search(r'[<>:"|?*]', path.name)):
        return message("files.sign_in_name", name=path.name, sign=sign[0])
    real = Path(os.path.realpath(path))  # Windows fails at this for the names above.
    if not real.parent.is_dir():
        return message("files.no_folder", name=path.name, folder=str(path.parent))
    if real.is_dir():
        return message("files.writing_a_folder", name=path.name)
    if not os.access(real.parent, os.W_OK):
        return message("files.read_only_folder", name=path.name)
    if real.exists() and not os.access(real, os.W_OK):
        return message("files.read_only", name=path.name)
    return None


def _refusal(path: Path, error: OSError) -> CartStudioError:
    number = getattr(error, "winerror", None)
    if number == _SHARING_VIOLATION:
        return CartStudioError(message("files.in_use", name=path.name))
    # When some programs hold a file, Windows says only that access is denied.
    kind = "files.access_denied" if number == _ACCESS_DENIED else "files.not_written"
    return CartStudioError(message(kind, name=path.name, cause=error.strerror or str(error)))


def fingerprint(path: Path) -> str | None:
    """Changes when a project file's content does, whatever the clocks say; None for no file.

    A zip ends with the checksums of all its parts, so its end stands for the whole.
    """
    try:
        with path.open("rb") as stream:
            size = stream.seek(0, os.SEEK_END)
            stream.seek(max(size - _ZIP_DIRECTORY_BYTES, 0))
            return f"{size}-{hashlib.sha256(stream.read()).hexdigest()}"
    except FileNotFoundError:
        return None
    except OSError:
        return "unreadable"


def is_same_file(path: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and path.samefile(other)
    return False


def refuse_own_input(path: Path, inputs: Iterable[Path | None]) -> None:
    if any(is_same_file(path, source) for source in inputs):
        raise CartStudioError(message("files.own_input", name=path.name))
