"""Builds `dist/cartstudio`, a folder that runs on Linux without Python."""

import os
import shutil
from pathlib import Path

from common import DIST, ICON, PACKAGING, run, tell_size
from recipe import LINUX, assemble, compile_bundle

BUNDLE = DIST / "cartstudio"
PROGRAMS = ("cartstudio", "cartstudio-batch")
# Only these: stripping breaks some of the libraries that wheels have patched.
_STRIPPED = ("bin/python3.11", "libllvmlite.so", "lib-dynload/*.so", "_readstat*.so")


def build(folder: Path) -> None:
    def run_python(words: list[object], settings: dict[str, str]) -> str:
        return run(
            folder / "bin" / "python3.11", *words, folder=folder, settings=os.environ | settings
        )

    assemble(LINUX, folder)
    run("strip", *(path for pattern in _STRIPPED for path in folder.rglob(pattern)))
    for name in PROGRAMS:
        shutil.copy(PACKAGING / "linux" / "launcher.sh", folder / name)
    compile_bundle(LINUX, folder, run_python)


if __name__ == "__main__":
    build(BUNDLE)
    for name in ("install.sh", "cartstudio.desktop", "cartstudio.xml"):
        shutil.copy(PACKAGING / "linux" / name, BUNDLE)
    shutil.copy(ICON, BUNDLE)
    tell_size(BUNDLE)
