"""Runs the tests on the oldest release of each library that pyproject.toml allows."""

import subprocess
import sys
import tomllib

from common import BUILD, PINS, ROOT, run


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    oldest = dict(line.split(">=") for line in project["dependencies"])
    pinned = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    del pinned["shiboken6"]  # it goes with PySide's version
    versions = {name.lower().replace("_", "-"): to for name, to in (pinned | oldest).items()}
    folder = BUILD / "lowest"
    run(sys.executable, "-m", "venv", "--clear", folder)
    pins = folder / "constraints.txt"
    pins.write_text("\n".join(f"{name}=={version}" for name, version in versions.items()))
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", "--constraint", pins, "--editable", ".[test]", folder=ROOT)
    return subprocess.call([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
