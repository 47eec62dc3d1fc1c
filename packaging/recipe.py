"""The one recipe for every system: a Python, the pinned wheels, and the kernels ready compiled."""

import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import conda
from common import BUILD, PACKAGING, PINS, build_wheel, emptied, run
from entry import PROCESSOR
from notices import notices
from pruning import prune

# Python itself, and the libraries behind those of its modules that we keep.
_RUNTIME = ("python", "bzip2", "libexpat", "libffi", "liblzma", "libsqlite", "libzlib", "openssl")


@dataclass(frozen=True)
class System:
    name: str
    conda_platform: str
    wheel_platform: str
    python: str  # the version, which on Windows Wine 8 limits to 3.11
    runtime: tuple[str, ...]  # the conda packages that files are taken from
    taken: str  # a pattern for those files
    path_file: str  # it sets the search path, and keeps the user's own Python out
    search_path: tuple[str, ...]  # from that file's folder, ending with the wheels' folder

    def site(self, folder: Path) -> Path:
        return ((folder / self.path_file).parent / self.search_path[-1]).resolve()


LINUX = System(
    name="linux",
    conda_platform="linux-64",
    wheel_platform="x86_64-manylinux_2_34",
    python="3.11.17",
    runtime=_RUNTIME,
    taken=r"bin/python3\.11|lib/python3\.11/.*|lib/[^/]*\.so\.[\d.]*",
    path_file="bin/python3.11._pth",
    search_path=("../lib/python3.11", "../lib/python3.11/lib-dynload", "../lib/site"),
)
WINDOWS = System(
    name="windows",
    conda_platform="win-64",
    wheel_platform="x86_64-pc-windows-msvc",
    python="3.11.16",
    runtime=(*_RUNTIME, "vc14_runtime"),
    taken=r"python\.exe|(Lib|DLLs)/.*|(Library/bin/)?[^/]*\.dll",
    path_file="python311._pth",
    search_path=("Lib", "DLLs", "site"),
)

# Runs the bundle's Python in its folder with some arguments and settings, and gives what it prints.
RunPython = Callable[[list[object], dict[str, str]], str]


def assemble(system: System, folder: Path, for_tests: bool = False) -> None:
    print(f"Assembling {folder}", flush=True)
    prefix, packages = conda.fetch(system.conda_platform, f"python={system.python}")
    runtime = [packages[name] for name in system.runtime]
    emptied(folder)
    for name in (file.as_posix() for package in runtime for file in package.files):
        if re.fullmatch(system.taken, name):
            place = folder / name.removeprefix("Library/bin/")
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / name, place)
    (folder / system.path_file).write_text("\n".join(system.search_path))
    shutil.copy(PACKAGING / "entry.py", folder)
    _install_wheels(system, system.site(folder), "[test]" if for_tests else "")
    if not for_tests:
        text = notices(runtime, system.site(folder))
        (folder / "THIRD-PARTY-NOTICES.txt").write_text(text, encoding="utf-8")
    prune(folder, for_tests)


def _install_wheels(system: System, site: Path, extras: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run(
            *(sys.executable, "-m", "uv", "pip", "install", "--link-mode=copy", "--no-build"),
            *("--python-platform", system.wheel_platform, "--python-version", system.python),
            *("--target", site, "--constraint", PINS),
            f"{build_wheel(Path(scratch))}{extras}",
            "tzdata",  # this Python would look for time zones in conda's folder
        )


def compile_bundle(system: System, folder: Path, run_python: RunPython) -> None:
    """The kernels are kept between builds, and compiled again only when their source changes."""
    print("Compiling. After a change to the kernels, this takes some minutes.", flush=True)
    # These are never checked against the source, as an installer need not keep files' times.
    options = ["-q", "-f", "--invalidation-mode=unchecked-hash"]
    run_python(["-B", "-m", "compileall", *options, "."], {})
    kept = BUILD / "kernels" / system.name
    settings = PROCESSOR | {"NUMBA_CACHE_DIR": str(kept)}
    printed = run_python(["-m", "cartstudio.ui.app.all_kernels"], settings)
    name = re.findall(r"kernels-\w+", printed)[-1]
    shutil.copytree(kept / name, system.site(folder) / "cartstudio/compiling/__pycache__" / name)
