"""Writing a file so that it is either whole and new, or as it was."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cartstudio.drafts import PRIVATE, clear_stale_drafts, draft_for, is_draft
from cartstudio.errors import CartStudioError

_ZIP_DIRECTORY_BYTES = 1 << 16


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
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(0, "it is read-only")
        clear_stale_drafts(real.parent)
        with draft_for(real) as (draft, usual_mode):
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # not every file system has modes
                mode = real.stat().st_mode if real.exists() else usual_mode
                draft.chmod(PRIVATE if private else stat.S_IMODE(mode))
            draft.replace(real)
    except OSError as error:
        raise CartStudioError(f"{path.name} could not be written: {cause_of(error)}.") from error


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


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
