"""Running a read so that it fails in plain words, stops at once and gives its memory back."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pyarrow as pa

from cartstudio.data.readers.child import POLL_SECONDS
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.progress import Progress
from cartstudio.threads import Result


def guarded(
    work: Callable[[Progress], Result], path: Path | None, progress: Progress | None
) -> Result:
    """Runs a read, and returns at once on Cancel. The read itself stops at its next check."""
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
    try:
        return work(progress)
    except MemoryError:
        if path is None:
            raise CartStudioError(message("files.pasted_out_of_memory")) from None
        raise CartStudioError(message("files.out_of_memory", name=path.name)) from None
    except OSError as error:
        raise CartStudioError(_why_not_opened(path, error)) from None
    finally:
        pa.default_memory_pool().release_unused()


def _why_not_opened(path: Path | None, error: OSError) -> Message:
    cause = error.strerror or str(error)
    if path is None:
        return message("files.pasted_not_opened", cause=cause)
    if isinstance(error, FileNotFoundError):
        return message("files.not_found", path=str(path))
    if path.is_dir():
        return message("files.opening_a_folder", name=path.name)
    if isinstance(error, PermissionError):
        return message("files.locked", name=path.name)
    return message("files.not_opened", name=path.name, cause=cause)
