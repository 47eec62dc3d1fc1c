"""Writing a file so that it is either whole and new, or as it was."""

import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cartstudio.errors import CartStudioError

_ABANDONED_AFTER = 3600  # seconds


@contextmanager
def replacing(path: Path, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if all goes well.

    No output may replace one of its own `inputs`.
    """
    refuse_own_input(path, inputs)
    real = Path(os.path.realpath(path))  # write through a link, not over it
    draft = real.with_name(f".{real.stem[:40]}-{secrets.token_hex(4)}{path.suffix}")
    try:
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(0, "it is read-only")
        _sweep_up(draft)
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise CartStudioError(f"{path.name} could not be written: {cause}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _sweep_up(draft: Path) -> None:
    """Remove the drafts of the same file that a killed process left behind."""
    pattern = glob.escape(draft.stem[:-8]) + "[0-9a-f]" * 8 + glob.escape(draft.suffix)
    with suppress(OSError):
        for old in draft.parent.glob(pattern):
            if time.time() - old.stat().st_mtime > _ABANDONED_AFTER:
                old.unlink()


def refuse_own_input(path: Path, inputs: Iterable[Path | None]) -> None:
    for source in filter(None, inputs):
        with suppress(OSError):
            if path.samefile(source):
                raise CartStudioError(f"{path.name} is being read from; choose another name.")
