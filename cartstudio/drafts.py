"""The hidden draft that a file is written as, and clearing those that a killed writer left."""

import os
import re
import secrets
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

PRIVATE = 0o600
_STEM_LENGTH = 40
_ABANDONED_AFTER = 600  # seconds, where no lock tells whether the writer lives
_DRAFT = re.compile(r"(\..*-[0-9a-f]{8})\.cartstudio-draft(\.[^.]*)?")
_LOCK = re.compile(r"\..*-[0-9a-f]{8}\.cartstudio-lock")
_VERSION_1_DRAFT = re.compile(
    r"\.(.{1,40})-([0-9a-f]{8})(\.(?i:cart|csv|xlsx|parquet|txt|sql|svg|pdf|png|pptx|html))"
)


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
            if sys.platform != "win32":  # there, to hold a file open is to lock it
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
    elif _LOCK.fullmatch(path.name):
        if _is_old(path) and not _has_writer(path, path):  # a new one may be about to be locked
            path.unlink()
    elif _is_version_1_draft(path) and _is_old(path):
        path.unlink()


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
    except OSError:  # this file system has no locks
        return not _is_old(draft)
    return False


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _ABANDONED_AFTER


def _is_version_1_draft(path: Path) -> bool:
    """These bear no mark of ours, so whatever could be a user's own file is spared."""
    found = _VERSION_1_DRAFT.fullmatch(path.name)
    if found is None or path.is_symlink():
        return False
    stem, token, suffix = found.groups()
    if suffix.lower() == ".cart" and not zipfile.is_zipfile(path):
        return True  # a project that was never finished
    return (
        not token.isdigit()
        and any(  # digits may be a date
            other.stem[:_STEM_LENGTH] == stem and other.suffix == suffix
            for other in path.parent.iterdir()
        )
    )
