"""How the kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from cartstudio.compiling.cache import cache_folder, discard_if_damaged, seal
from cartstudio.progress import COMPILING

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so reference counting (`_nrt`) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

CACHE_FOLDER = cache_folder()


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
    uncached = numba.njit(nogil=True, **_OPTIONS)(function)
    if CACHE_FOLDER is None:
        return cast(Function, uncached)
    # numba reads this setting while decorating; other users of numba keep theirs.
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = CACHE_FOLDER
    try:
        cached = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except (OSError, RuntimeError):  # numba found no folder that it can write to
        return cast(Function, uncached)
    finally:
        numba.config.CACHE_DIR = usual
    if not Path(cached.stats.cache_path).is_relative_to(CACHE_FOLDER):  # it might be out of date
        return cast(Function, uncached)
    _survive_cache_faults(cached, uncached)
    return cast(Function, cached)


def _survive_cache_faults(cached: Any, uncached: Any) -> None:
    """numba calls `compile` for each new signature, and raises if its cache fails it."""
    load_or_compile = cached.compile
    folder = Path(cached.stats.cache_path)
    pattern = f"{cached.__module__.rpartition('.')[2]}.{cached.__name__}-*.nb[ic]"

    def compile_(signature: tuple[object, ...]) -> object:
        with global_compiler_lock:
            if signature not in cached.overloads:
                with suppress(Exception):  # a fault in the kernel itself is raised again below
                    discard_if_damaged(list(folder.glob(pattern)))
                    load_or_compile(signature)
                    seal(folder.glob(pattern))
            if signature not in cached.overloads:
                uncached.compile(signature)
                cached.add_overload(uncached.overloads[signature])
            return cached.overloads[signature].entry_point

    cached.compile = compile_


def helper(function: Function) -> Function:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that only calls large ones. Each ordinary helper would compile them all again."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
