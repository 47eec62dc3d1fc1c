"""A limit on a child process's memory. Only Linux enforces `setrlimit`, so a thread watches."""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from cartstudio.data.readers import child
from cartstudio.messages import Message

_POLL_SECONDS = 0.005


def limit_memory(most_bytes: int, refusal: Callable[[], Message]) -> None:
    """Ends this process with the error `refusal()` once it has grown by `most_bytes`."""
    ceiling = _resident_bytes() + most_bytes

    def watch() -> None:
        while _resident_bytes() < ceiling:
            time.sleep(_POLL_SECONDS)
        child.send("refused", refusal())
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _resident_bytes() -> int:
    if sys.platform == "win32":
        # PROCESS_MEMORY_COUNTERS: two DWORDs, PeakWorkingSetSize, WorkingSetSize and six more.
        counters = (ctypes.c_uint64 * 9)()
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(this_process, counters, ctypes.sizeof(counters))
        return int(counters[2])
    import resource

    if sys.platform == "linux":  # On Linux, ru_maxrss starts at the parent's peak.
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
