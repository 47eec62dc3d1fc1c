"""Unsaved work is copied aside as it changes, and offered back after a crash."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer

from cartstudio.progress import Progress
from cartstudio.ui.jobs import Runner
from cartstudio.ui.preferences import own_folder

QUIET_MILLISECONDS = 2000

Save = Callable[[Path, Progress], object]


@dataclass(frozen=True)
class Leftover:
    path: Path
    when: datetime

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def leftovers() -> list[Leftover]:
    """The copies that no running window holds, newest first."""
    found = []
    with suppress(OSError):
        for path in (own_folder() / "unsaved").glob("work-*.cart"):
            lock = _lock_for(path)
            if lock.tryLock(0):
                found.append(Leftover(path, datetime.fromtimestamp(path.stat().st_mtime)))
                lock.unlock()
    return sorted(found, key=lambda leftover: leftover.when, reverse=True)


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


class SafetyCopy(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path = own_folder() / "unsaved" / f"work-{uuid4().hex}.cart"
        self._lock = _lock_for(self.path)
        self._save: Save | None = None
        self._runner = Runner(self)  # a failure is silent: the user did not ask for this copy
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, save: Save) -> None:
        self._save = save
        self._timer.start(QUIET_MILLISECONDS)

    def adopt(self, leftover: Leftover) -> None:
        """Recovered work stays on disk until it is saved or given up."""
        if self._claim():
            with suppress(OSError):
                leftover.path.replace(self.path)

    def drop(self) -> None:
        self._save = None
        self._timer.stop()
        self._runner.cancel()
        with suppress(OSError):
            for path in self.path.parent.glob(f"*{self.path.stem}*.cart"):  # drafts too
                path.unlink()
        self._lock.unlock()

    def _claim(self) -> bool:
        with suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def _write(self) -> None:
        if self._runner.job is not None:
            self._timer.start(QUIET_MILLISECONDS)
        elif (save := self._save) and self._claim():
            self._runner.start(lambda job: save(self.path, job), lambda _: None)
