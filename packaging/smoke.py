"""Tries the wheel, a git install or the Linux folder: `smoke.py wheel|git|bundle [PYTHON]`."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from common import DIST, PINS, ROOT, build_wheel, emptied, run
from trial import Trial, starter


def main(kind: str, python: str = sys.executable) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        home, work = emptied(scratch / "home"), emptied(scratch / "work")
        if kind == "bundle":
            programs = shutil.copytree(DIST / "cartstudio", scratch / "moved here")
            Trial(starter(programs, home), work).every_method(programs, home)
        else:
            source = build_wheel(scratch) if kind == "wheel" else f"git+{ROOT.as_uri()}"
            programs = _installed(scratch, source, python)
            Trial(starter(programs, home), work).main_job(is_compiled=False)
    print(f"The {kind} works.")


def _installed(scratch: Path, source: object, python: str) -> Path:
    run(python, "-m", "venv", scratch / "environment")
    programs = scratch / "environment" / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", "--constraint", PINS, source)
    return programs


if __name__ == "__main__":
    main(*sys.argv[1:])
