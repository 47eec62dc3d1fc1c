"""What Linux says of this process. `getrusage` would count the parent's peak as its own."""

import os
import signal
from pathlib import Path


def status(name):
    """A count, or kilobytes."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return int(dict(line.split(":", 1) for line in lines)[name].split()[0])


def peak_gigabytes():
    return status("VmHWM") * 1024 / 1e9


def leave(code):
    """Stop the compiling in the background, as closing the window does, or it slows later runs."""
    for path in Path("/proc/self/task").glob("*/children"):
        for child in path.read_text().split():
            os.kill(int(child), signal.SIGKILL)
    os._exit(code)


def threads():
    """Less Qt's pool for painting, one thread to a core, which comes and goes."""
    names = (path.read_text() for path in Path("/proc/self/task").glob("*/comm"))
    return sum("(pooled)" not in name for name in names)
