"""The hidden draft that a file is written as, and clearing those that a killed writer left."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

PRIVATE = 0o600
_STEM_LENGTH = 40
_ABANDONED_AFTER = 600  # These seconds apply where no lock tells whether the writer lives.
_DRAFT = re.compile(r"(\..*-[0-9a-f]{8})\.cartstudio-draft(\.[^.]*)?")
_LOCK = re.compile(r"\..*-[0-9a-f]{8}\.cartstudio-lock")


def is_draft(path: Path) -> bool:
    return _DRAFT.fullmatch(path.name) is not None


@contextmanager
def draft_for(path: Path) -> Iterator[tuple[Path, int]]:
    """Yield an empty private file beside `path`, and the mode that a new file gets there.

    The lock is a file of its own, as on a network share a lock would bar writing too.
    """
    name = f".{path.stem[:_STEM_LENGTH]}-{secrets.token_hex(4)}"
    lock = path.with_name(f"{name}.cartstudio-lock")
    draft = path.with_name(f"{name}.cartstudio-draft{path.suffix}")
    try:
        with lock.open("xb") as held:
            if sys.platform != "win32":  # On Windows, to hold a file open is to lock it.
                with suppress(OSError):
                    fcntl.flock(held, fcntl.LOCK_EX)
            draft.touch(PRIVATE, exist_ok=False)
            yield draft, os.fstat(held.fileno()).st_mode
    finally:
        for each in (draft, lock):
            with suppress(OSError):
                each.unlink()


def clear_stale_drafts(folder: Path) -> None:
    with suppress(OSError):
        for path in list(folder.glob(".*")):
            with suppress(OSError):
                _clear_if_stale(path)


def _clear_if_stale(path: Path) -> None:
    if draft := _DRAFT.fullmatch(path.name):
        lock = path.with_name(f"{draft[1]}.cartstudio-lock")
        if not _has_writer(path, lock):
            path.unlink()
            lock.unlink()
    elif _LOCK.fullmatch(path.name) and _is_old(path) and not _has_writer(path, path):
        path.unlink()  # A new lock file is spared, as it may be about to be locked.


def _has_writer(draft: Path, lock: Path) -> bool:
    try:
        if sys.platform == "win32":
            lock.unlink()
        else:
            with lock.open("rb") as stream:
                fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except (BlockingIOError, PermissionError):
        return True
    except OSError:  # This file system has no locks.
        return not _is_old(draft)
    return False


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _ABANDONED_AFTER
