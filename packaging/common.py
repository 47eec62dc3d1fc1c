"""What the packaging scripts share."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST, RESOURCES = ROOT / "build", ROOT / "dist", ROOT / "resources"
ICON = RESOURCES / "icons" / "cartstudio.svg"
PINS = PACKAGING / "constraints.txt"
_LONGEST_COMMAND = 3600  # seconds


def run(
    *command: object,
    folder: Path | None = None,
    settings: Mapping[str, str] | None = None,
    status: int = 0,
) -> str:
    """What the command prints. Any other exit status ends the script."""
    words = list(map(str, command))
    done = subprocess.run(
        words,
        cwd=folder,
        env=settings,
        input="",  # under Wine, Python starts only if all three streams are pipes
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_LONGEST_COMMAND,
        check=False,
    )
    if done.returncode != status:
        sys.exit(f"{' '.join(words)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + (done.stderr if status else "")


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def build_wheel(folder: Path) -> Path:
    """Built from a copy, as setuptools would mix in whatever an earlier build left behind."""
    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    with tempfile.TemporaryDirectory() as scratch:
        source = shutil.copytree(ROOT, Path(scratch, "source"), ignore=unwanted)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("cartstudio-*.whl"))


@contextmanager
def own_screen() -> Iterator[None]:
    """Programs started meanwhile open their windows out of sight."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1366x768x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
            os.environ.pop("WAYLAND_DISPLAY", None)
            yield
        finally:
            server.terminate()


def tell_size(path: Path) -> None:
    size = sum(each.stat().st_size for each in (files_in(path) if path.is_dir() else [path]))
    print(f"{path} is {size / 1e6:.0f} MB.", flush=True)
