"""Set up CART Studio's own environment if need be, then start, test or package it.

Needs only Python 3.11 to 3.15. Everything is installed into `.venv` in this folder's parent.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if not (3, 11) <= sys.version_info < (3, 16):
    sys.exit("CART Studio needs Python 3.11 to 3.15.")

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "packaging" / "constraints.txt"

# What Qt needs from Debian or Ubuntu, with a font for the scripts that ours lacks.
QT_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-xcb1
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
    libxcb-shape0 libxcb-util1 libxcb-xkb1 libxkbcommon-x11-0 libxkbcommon0
"""

WINE_PACKAGES = "binutils fonts-wine gcc-mingw-w64-x86-64-win32 nsis wine wine64 xdotool xvfb"
TASK_PACKAGES = {
    "bundle": "binutils",
    "deb": "binutils",
    "check-deb": "binutils xvfb",
    "windows": WINE_PACKAGES,
    "check-windows": WINE_PACKAGES,
    "test-windows": WINE_PACKAGES,
    "check-databases": "postgresql default-jre-headless",
}

# For each task: the extras it needs, what it does, and the commands that do it.
TASKS = {
    "start": ("", "open the window", ["python -m cartstudio"]),
    "batch": ("", "run cartstudio-batch", ["cartstudio-batch"]),
    "test": (
        "test",
        "lint, check types and imports, and run the tests",
        [
            "ruff check .",
            "ruff format --check .",
            "mypy",
            "lint-imports",
            "pytest --numprocesses=2 --dist=loadfile",
        ],
    ),
    "check-databases": (
        "test,databases",
        "run the SQL on PostgreSQL and Spark",
        ["pytest tests/export/code --databases --timeout=3000"],
    ),
    "test-lowest": ("", "run the tests on the oldest libraries", ["python packaging/lowest.py"]),
    "benchmark": ("test,benchmark", "print the speed table", ["python -m tests.benchmarks"]),
    "accuracy": ("test", "print the default tree's accuracy", ["python -m tests.accuracy"]),
    "screenshots": ("test", "draw the manual's pictures again", ["python -m tests.screenshots"]),
    "translations": (
        "",
        "update and compile each language's catalogue, or start one: translations CODE",
        ["python packaging/translations.py"],
    ),
    "check-wheel": ("", "build the wheel and try it", ["python packaging/smoke.py wheel"]),
    "check-git": ("", "install from git and try it", ["python packaging/smoke.py git"]),
    "bundle": (
        "bundle",
        "build a folder that runs on Linux without Python, and try it",
        ["python packaging/bundle.py", "python packaging/smoke.py bundle"],
    ),
    "deb": ("bundle", "build the package for Debian and Ubuntu", ["python packaging/deb.py"]),
    "check-deb": ("bundle", "try that package", ["python packaging/check_deb.py"]),
    "windows": ("bundle", "build the setup program for Windows", ["python packaging/setup_exe.py"]),
    "check-windows": ("bundle", "try it under Wine", ["python packaging/check_windows.py"]),
    "test-windows": ("bundle", "run the tests under Wine", ["python packaging/wine_tests.py"]),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        lines = (f"  {name:<16} {about}" for name, (_, about, _) in TASKS.items())
        sys.exit("\n".join(["Usage: python3 packaging/run.py TASK [ARGUMENTS]", *lines]))
    task, arguments = sys.argv[1], sys.argv[2:]
    extras, _, commands = TASKS[task]
    install_system_packages([*QT_PACKAGES.split(), *TASK_PACKAGES.get(task, "").split()])
    install_environment(extras)
    folder = None if task in ("start", "batch") else ROOT  # a user's paths are their own
    for command in commands:
        extra = arguments if command is commands[-1] else []
        program, *words = command.split()
        run([str(PROGRAMS / program), *words, *extra], folder)


def install_system_packages(wanted: list[str]) -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    listing = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(listing, capture_output=True, text=True, check=False).stdout.splitlines()
    present = {
        word
        for line in lines
        if line.startswith("installed")
        for word in line.replace(",", " ").split()
    }
    missing = [name for name in wanted if name not in present]
    if find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if missing:
        print(
            f"Installing the system packages that CART Studio needs: {' '.join(missing)}",
            flush=True,
        )
        apt = [
            *(["sudo"] if os.geteuid() else []),
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
        ]
        run([*apt, "update", "-qq"])
        run([*apt, "install", "-y", "-qq", "--no-install-recommends", *missing])


def install_environment(extras: str) -> None:
    recipe = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Setting up {ENVIRONMENT}; this takes a few minutes, once.", flush=True)
    if not PYTHON.exists():
        run([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)])
    project = f".[{extras}]" if extras else "."
    run(
        [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--constraint",
            str(PINS),
            "--editable",
            project,
        ],
        ROOT,
    )
    run([str(PYTHON), "-m", "compileall", "-q", "cartstudio"], ROOT)
    stamp.touch()


def run(command: list[str], folder: Path | None = None) -> None:
    try:
        status = subprocess.run(command, cwd=folder, check=False).returncode
    except FileNotFoundError:
        sys.exit(f"The program {command[0]} is needed, and was not found.")
    except KeyboardInterrupt:
        status = 130
    if status:
        sys.exit(status)


if __name__ == "__main__":
    main()
