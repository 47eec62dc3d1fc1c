"""Try the wheel, a git install or the bundle, away from the checkout: `smoke.py wheel|git|bundle`.

Each opens a workbook, grows, traces and exports; then, from another folder and without compiling
again, does so with a sample; then runs the batch command.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PINS = ["--constraint", str(ROOT / "packaging" / "constraints.txt")]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        install = {"wheel": from_wheel, "git": from_git, "bundle": from_bundle}[sys.argv[1]]
        try_out(install(scratch), scratch)
    print(f"The {sys.argv[1]} works.")


def from_wheel(scratch: Path) -> Path:
    # Built from a copy, as setuptools would mix in whatever an earlier build left behind.
    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, scratch / "source", ignore=unwanted)
    run(
        [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "--wheel-dir",
            scratch,
            source,
        ]
    )
    shutil.rmtree(source)
    return installed(scratch, next(scratch.glob("cartstudio-*.whl")))


def from_git(scratch: Path) -> Path:
    return installed(scratch, f"git+{ROOT.as_uri()}")


def from_bundle(scratch: Path) -> Path:
    return shutil.copytree(ROOT / "dist" / "cartstudio", scratch / "bundle", symlinks=True)


def installed(scratch: Path, source: object) -> Path:
    run([sys.executable, "-m", "venv", scratch / "environment"])
    programs = scratch / "environment" / PROGRAMS
    run([programs / "python", "-m", "pip", "install", "--quiet", *PINS, source])
    return programs


def try_out(programs: Path, scratch: Path) -> None:
    home, first, second = (scratch / name for name in ("home", "first", "second"))
    for folder in (home, first, second):
        folder.mkdir()
    workbook = first / "flowers.xlsx"
    pd.read_csv(ROOT / "resources" / "samples" / "iris.csv").to_excel(workbook, index=False)
    settings = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "NUMBA"))
    }
    settings["HOME"] = str(home)
    if sys.platform == "linux" and "DISPLAY" not in settings:
        settings["QT_QPA_PLATFORM"] = "offscreen"

    def expect(words: list[str], folder: Path, *command: object) -> None:
        output = run(list(command), folder, settings)
        print(output, end="")
        if missing := [word for word in words if word not in output]:
            sys.exit(f"The output lacks {missing}.")

    window, batch = programs / "cartstudio", programs / "cartstudio-batch"
    expect(["earlier: no", "setosa"], first, window, workbook.name, "--self-test", "out")
    expect(["earlier: yes", "Adelie"], second, window, "--self-test", "out")
    settings.pop("DISPLAY", None), settings.pop("QT_QPA_PLATFORM", None)
    expect(
        ["leaves"],
        second,
        batch,
        "grow",
        workbook,
        "--target",
        "species",
        "--method",
        "search",
        "-o",
        "tree.pdf",
    )
    expect(
        ["150 rows"],
        second,
        batch,
        "classify",
        first / "out" / "tree.cart",
        workbook,
        "-o",
        "rows.xlsx",
    )
    if empty := [path for path in scratch.glob("*/out/*") if path.stat().st_size < 100]:
        sys.exit(f"These exports are empty: {empty}")


def run(
    command: list[object], folder: Path | None = None, settings: dict[str, str] | None = None
) -> str:
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=folder, env=settings, capture_output=True, text=True, timeout=900, check=False
    )
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed ({done.returncode}):\n{done.stdout}{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    main()
