"""How the kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import InTreeCacheLocator
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from cartstudio.compiling.cache import cache_folder, discard_if_damaged, seal
from cartstudio.compiling.helper_library import HelperCompiler
from cartstudio.progress import COMPILING

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so reference counting (`_nrt`) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

CACHE_FOLDER = cache_folder()


class _CompileWatch(event.Listener):  # type: ignore[misc]
    depth = 0  # numba compiles on one thread at a time
    has_compiled = False

    def on_start(self, _: object) -> None:
        self.depth += 1
        self.has_compiled = True
        COMPILING.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            COMPILING.clear()


_watch = _CompileWatch()
event.register("numba:compile", _watch)


class _Locator(InTreeCacheLocator):  # type: ignore[misc]
    """numba's own name a folder after the source's full path, so their files cannot be shipped."""

    def get_cache_path(self) -> str | None:
        return CACHE_FOLDER

    def ensure_cache_path(self) -> None:
        """`cache_folder` has tried it. numba's way can take two billion tries on Windows."""


def has_compiled() -> bool:
    """Whether this process has needed a kernel that the cache lacked."""
    return _watch.has_compiled


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    uncached = numba.njit(nogil=True, **_OPTIONS)(function)
    if CACHE_FOLDER is None:
        return cast(Function, uncached)
    # numba reads this setting while decorating; other users of numba keep theirs.
    usual = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_Locator.__name__}"
    try:
        cached = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except (OSError, RuntimeError):  # its source is not there as a file
        return cast(Function, uncached)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual
    _survive_cache_faults(cached, uncached)
    return cast(Function, cached)


def _survive_cache_faults(cached: Any, uncached: Any) -> None:
    """numba calls `compile` for each new signature, and raises if its cache fails it."""
    load_or_compile = cached.compile
    folder = Path(cached.stats.cache_path)
    pattern = f"{cached.__module__.rpartition('.')[2]}.{cached.__qualname__}-*.nb[ic]"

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
    """Let kernels call a function. Called from Python, it stays plain Python.

    LLVM inlines it, as in a small node copying the arguments would take longer than the work.
    """
    register = register_jitable(forceinline=True, pipeline_class=HelperCompiler, **_OPTIONS)
    return cast(Function, register(function))


def inlined(function: Function) -> Function:
    """A helper that only calls large ones. Each ordinary helper would compile them all again."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
