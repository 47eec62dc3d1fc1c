"""What Linux says of this process. `getrusage` would count the parent's peak as its own."""

from pathlib import Path


def status(name):
    """A count, or kilobytes."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return int(dict(line.split(":", 1) for line in lines)[name].split()[0])


def peak_gigabytes():
    return status("VmHWM") * 1024 / 1e9
