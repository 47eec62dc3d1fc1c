"""Running a read so that it fails in plain words, stops at once and gives its memory back."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pyarrow as pa

from cartstudio.data.readers.child import POLL_SECONDS
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress
from cartstudio.threads import Result
from cartstudio.words import named


def guarded(
    work: Callable[[Progress], Result], path: Path | None, progress: Progress | None
) -> Result:
    """A library call can take seconds, so a cancelled read is left to stop at its next check."""
    if progress is None:
        return _with_plain_errors(work, path, Progress())
    progress.check()
    pool = ThreadPoolExecutor(1, "reading")
    future = pool.submit(_with_plain_errors, work, path, progress)
    try:
        while not wait([future], timeout=POLL_SECONDS).done:
            progress.check()
        return future.result()
    finally:
        pool.shutdown(wait=future.done())


def _with_plain_errors(
    work: Callable[[Progress], Result], path: Path | None, progress: Progress
) -> Result:
    name = named(path.name) if path else "The table"
    try:
        return work(progress)
    except FileNotFoundError:
        raise CartStudioError(f"There is no file {named(str(path))}.") from None
    except MemoryError:
        raise CartStudioError(f"{name} is too large for the memory that is free.") from None
    except OSError as error:
        if path and path.is_dir():
            cause = "it is a folder"
        elif isinstance(error, PermissionError):
            cause = "another program has locked it, or you are not allowed to read it"
        else:
            cause = (error.strerror or str(error)).lower()
        raise CartStudioError(f"{name} cannot be opened: {cause}.") from None
    finally:
        pa.default_memory_pool().release_unused()
