"""Running a native reader in a child process, where its crash or endless loop harms nothing.

The child is a fresh program, not `multiprocessing`, which would run the user's script again.
It answers in MessagePack, which holds only data.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, Any

from msgspec import msgpack

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message, restored
from cartstudio.progress import Cancelled, Progress

POLL_SECONDS = 0.03  # A wait checks for Cancel this often.
_SILENT_SECONDS = 60  # One more second is allowed for each megabyte of the file.
_LENGTH_BYTES = 8
_sending = Lock()
_pipe: IO[bytes]


@contextmanager
def in_child(
    module: str,
    path: Path,
    arguments: dict[str, Any],
    progress: Progress,
    damaged: Message,
    ext_hook: Callable[[int, memoryview], Any] | None = None,
    function: str = "read",
) -> Iterator[Iterator[Any]]:
    """Gives what `module.function(path, **arguments)` yields. A crash is told as `damaged`."""
    patience = _SILENT_SECONDS + path.stat().st_size / 1e6
    heard = Event()
    with _start() as process:
        assert process.stdin
        Thread(target=_watch, args=(process, progress, heard, patience), daemon=True).start()
        try:
            with suppress(OSError), process.stdin:  # A child that is gone shows as silence below.
                request = [module, function, os.fsencode(path), arguments]
                process.stdin.write(msgpack.encode(request))
            yield _results(process, progress, heard, damaged, msgpack.Decoder(ext_hook=ext_hook))
        finally:
            process.kill()


def _start() -> "subprocess.Popen[bytes]":
    root = str(Path(__file__).parents[2])
    folders = [str(each) for each in sys.path if each]
    search_path = os.pathsep.join(folders if root in folders else [root, *folders])
    # -P keeps the working folder, and any scripts in it, off the search path.
    # Not translated: this is Python.
    script = ["-P", "-c", f"from {__name__} import serve; serve()"]
    return subprocess.Popen(
        [sys.executable, *script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _watch(
    process: "subprocess.Popen[bytes]", progress: Progress, heard: Event, patience: float
) -> None:
    """Kills the child on Cancel or long silence. It counts polls, as the computer may sleep."""
    silence = 0.0
    with suppress(Cancelled):
        while process.poll() is None and silence < patience:
            progress.check()
            silence = 0 if heard.wait(POLL_SECONDS) else silence + POLL_SECONDS
            heard.clear()
    process.kill()


def _results(
    process: "subprocess.Popen[bytes]",
    progress: Progress,
    heard: Event,
    damaged: Message,
    decoder: "msgpack.Decoder[Any]",
) -> Iterator[Any]:
    assert process.stdout
    failure = message("reading.reader_did_not_start")
    while length := int.from_bytes(process.stdout.read(_LENGTH_BYTES)):
        packet = process.stdout.read(length)
        if len(packet) < length:
            break
        heard.set()
        kind, content = decoder.decode(packet)
        match kind:
            case "started":
                failure = damaged
            case "progress":
                progress.report(*restored(content))
            case "result":
                yield content
            case "refused":
                raise CartStudioError(restored(content))
            case "out-of-memory":
                raise MemoryError
            case "done":
                return
    progress.check()
    raise CartStudioError(failure)


def serve() -> None:
    """This is the child's main function. Any error that it does not catch counts as a crash."""
    global _pipe
    _pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the packets.
    with os.fdopen(0, "rb", closefd=False) as request:
        module, function, path, arguments = msgpack.decode(request.read())
    read = getattr(import_module(module), function)
    send("started")
    try:
        for result in read(Path(os.fsdecode(path)), **arguments):
            send("result", result)
        send("done")
    except CartStudioError as error:
        send("refused", error.message)
    except MemoryError:
        send("out-of-memory")


def send(kind: str, content: object = None) -> None:
    packet = msgpack.encode([kind, content])
    with _sending:
        _pipe.write(len(packet).to_bytes(_LENGTH_BYTES))
        _pipe.write(packet)
        _pipe.flush()


def report(stage: Message, fraction: float | None = None) -> None:
    """Has the parent call `Progress.report`."""
    send("progress", [stage, fraction])
