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

_ZIP_DIRECTORY_BYTES = 1 << 16
_ON_WINDOWS = sys.platform == "win32"
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.I)
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32  # Windows' numbers for them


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
    real = Path(os.path.realpath(path))  # write through a link, not over it
    try:
        _refuse_if_unwritable(path)
        clear_stale_drafts(real.parent)
        with draft_for(real) as (draft, usual_mode):
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # not every file system has modes
                mode = real.stat().st_mode if real.exists() else usual_mode
                draft.chmod(PRIVATE if private else stat.S_IMODE(mode))
            _refuse_if_unwritable(path)  # it may have been opened meanwhile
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
    if _ON_WINDOWS and _DEVICE_NAME.fullmatch(path.name):
        raise OSError(0, "that name is kept for a device; choose another")
    if _ON_WINDOWS and (sign := re.search(r'[<>:"|?*]', path.name)):
        raise OSError(0, f"a file's name cannot have {sign[0]} in it")
    real = Path(os.path.realpath(path))
    if not real.parent.is_dir():
        raise OSError(0, f"there is no folder {path.parent}")
    if real.is_dir():
        raise OSError(0, "it is a folder")
    if not os.access(real.parent, os.W_OK):
        raise OSError(0, "its folder is read-only")
    if real.exists() and not os.access(real, os.W_OK):
        raise OSError(0, "it is read-only")
    if _ON_WINDOWS and real.exists():
        real.rename(real)  # this changes nothing, and fails if another program holds the file


def _refusal(path: Path, error: OSError) -> CartStudioError:
    if getattr(error, "winerror", None) == _SHARING_VIOLATION:
        return CartStudioError(
            f"{path.name} is open in another program, such as Excel; close it and try again."
        )
    cause = cause_of(error)
    if getattr(error, "winerror", None) == _ACCESS_DENIED:  # some programs' hold shows only as this
        cause += "; if it is open in another program, close it and try again"
    return CartStudioError(f"{path.name} cannot be written: {cause}.")


def cause_of(error: OSError) -> str:
    cause = (error.strerror or str(error)).rstrip(".")
    return cause[:1].lower() + cause[1:]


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
        raise CartStudioError(f"{path.name} is being read from; choose another name.")
