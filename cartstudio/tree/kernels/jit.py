"""How the kernels are compiled, and where their machine code is kept between runs."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from cartstudio.progress import COMPILING

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so reference counting (`_nrt`) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> str | None:
    """A writable folder named after every kernel's source.

    numba notices a change only in a function's own file, not in the files of those it calls.
    """
    here = Path(__file__).parent
    source = b"".join(path.read_bytes() for path in sorted(here.glob("*.py")))
    name = f"kernels-{hashlib.sha256(source).hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    for parent in (chosen or here / "__pycache__", platformdirs.user_cache_dir("cartstudio")):
        folder = Path(parent, name)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return str(folder)
    return None


CACHE_FOLDER = _cache_folder()


class _CompileWatch(event.Listener):  # type: ignore[misc]
    depth = 0  # numba compiles on one thread at a time

    def on_start(self, _: object) -> None:
        self.depth += 1
        COMPILING.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            COMPILING.clear()


event.register("numba:compile", _CompileWatch())


def has_compiled_kernels() -> bool:
    return CACHE_FOLDER is not None and any(Path(CACHE_FOLDER).glob("*/*.nbc"))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    # numba reads this setting while decorating; other users of numba keep theirs.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
    try:
        compile_ = numba.njit(nogil=True, cache=CACHE_FOLDER is not None, **_OPTIONS)
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: Function) -> Function:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that only calls large ones. Each ordinary helper would compile them all again."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
