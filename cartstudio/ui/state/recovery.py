"""Unsaved work is copied aside as it changes, and offered back after a crash."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from cartstudio.drafts import clear_stale_drafts
from cartstudio.errors import CartStudioError
from cartstudio.files import is_same_file, replacing
from cartstudio.progress import Progress
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.base.own_files import own_folder
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import moment_text
from cartstudio.wording.sentences.files import system_cause

QUIET_MILLISECONDS = 2000
RETRY_MILLISECONDS = 30_000

Save = Callable[[Path, Progress], object]


@dataclass(frozen=True)
class CopyNote:
    """Whose work a copy holds. It lies beside the copy; version 1.0.0 wrote none."""

    name: str = ""
    file: str = ""  # This is the project's file or, until it has one, the table's.
    # This is the fingerprint of the project's file, as the work last knew it.
    fingerprint: str = ""


@dataclass(frozen=True)
class Leftover:
    path: Path
    when: datetime
    note: CopyNote

    @property
    def news(self) -> str:
        # Translators: this is a Unicode pattern for a day and its month, such as 03 November.
        places = {"day": moment_text(self.when, _("dd MMMM")), "time": f"{self.when:%H:%M}"}
        if not self.note.name:
            return _("CART Studio closed on {day} at {time} with unsaved work.", **places)
        return _(
            "CART Studio closed on {day} at {time} with unsaved work on {file}.",
            file=self.note.name,
            **places,
        )

    def is_of(self, file: Path) -> bool:
        own = Path(self.note.file)
        return bool(self.note.file) and (file.absolute() == own or is_same_file(file, own))

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
            _note_path(self.path).unlink()


def leftovers() -> list[Leftover]:
    """Return the copies that no running window holds, newest first."""
    folder = own_folder() / "unsaved"
    clear_stale_drafts(folder)
    found = []
    with suppress(OSError):
        for path in folder.glob("work-*.cart"):
            lock = _lock_for(path)
            # A disk too full for a lock must not hide the work.
            if lock.tryLock(0) or not path.with_suffix(".lock").exists():
                when = datetime.fromtimestamp(path.stat().st_mtime)
                found.append(Leftover(path, when, _read_note(path)))
                lock.unlock()
    return sorted(found, key=lambda leftover: leftover.when, reverse=True)


def _note_path(path: Path) -> Path:
    return path.with_suffix(".json")


def _read_note(path: Path) -> CopyNote:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        fields = json.loads(_note_path(path).read_bytes())
        return CopyNote(**{name: str(value) for name, value in fields.items()})
    return CopyNote()


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale only once its process is gone.
    return lock


class SafetyCopy(QObject):
    # It says why no copy can be kept, and is empty once that is over.
    trouble_changed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path = own_folder() / "unsaved" / f"work-{uuid4().hex}.cart"
        self._lock = _lock_for(self.path)
        self._work: tuple[Save, CopyNote] | None = None
        self._trouble = ""
        self._runner = Runner(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, save: Save, note: CopyNote) -> None:
        self._work = save, note
        self._timer.start(QUIET_MILLISECONDS)

    def adopt(self, leftover: Leftover) -> None:
        """Recovered work stays on disk until it is saved or given up."""
        if self._claim():
            with suppress(OSError):
                leftover.path.replace(self.path)
                _note_path(leftover.path).replace(_note_path(self.path))

    def drop(self) -> None:
        self._work = None
        self._timer.stop()
        self._runner.cancel()
        self._set_trouble("")
        # The pattern matches drafts too.
        copies = self.path.parent.glob(f"*{self.path.stem}*.cart")
        with suppress(OSError):
            for path in [*copies, _note_path(self.path)]:
                with suppress(OSError):  # Windows will not remove a draft that is being written.
                    path.unlink()
        self._lock.unlock()

    def _claim(self) -> bool:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError:
            return False
        return self._lock.isLocked() or self._lock.tryLock(0)

    def _write(self) -> None:
        if self._work is None:
            return
        save, note = self._work

        def write(job: Job) -> None:
            with replacing(self.path, private=True) as draft:
                save(draft, job)
                with replacing(_note_path(self.path), private=True) as note_draft:
                    note_draft.write_text(json.dumps(asdict(note)), "utf-8")
                    job.check()
                job.check()

        if self._runner.job is not None:
            self._timer.start(QUIET_MILLISECONDS)
        elif self._claim():
            self._runner.start(write, lambda _done: self._set_trouble(""), self._refused)
        else:
            self._fail(_("its folder is full or cannot be written to"))

    def _refused(self, error: CartStudioError) -> None:
        cause = error.message.facts.get("cause")
        self._fail(system_cause(cause) if cause else str(error).rstrip("."))

    def _fail(self, cause: str) -> None:
        self._set_trouble(cause)
        if not self._timer.isActive():
            self._timer.start(RETRY_MILLISECONDS)

    def _set_trouble(self, cause: str) -> None:
        if bool(cause) != bool(self._trouble):
            self._trouble = cause
            self.trouble_changed.emit(cause)
