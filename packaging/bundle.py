"""Builds `dist/cartstudio`, a folder that runs without Python."""

import shutil
import subprocess
import sys
import sysconfig
from ast import literal_eval
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, BUNDLE, RESOURCES = ROOT / "build", ROOT / "dist" / "cartstudio", ROOT / "resources"
ICON = RESOURCES / "icons" / "cartstudio.svg"
LGPL = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]


def main() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    python("pip", "install", "--quiet", "--no-deps", "--target", BUILD / "site", ROOT)
    icon = QImageReader(str(ICON))
    icon.setScaledSize(QSize(512, 512))
    icon.read().save(str(BUILD / "icon.png"))
    places = ["--workpath", BUILD / "work", "--distpath", BUNDLE.parent]
    python(
        "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, PACKAGING / "cartstudio.spec"
    )
    (BUNDLE / "THIRD-PARTY-NOTICES.txt").write_text(notices(), encoding="utf-8")
    if sys.platform == "linux":
        for name in ("install.sh", "cartstudio.desktop", "cartstudio.xml"):
            shutil.copy(PACKAGING / name, BUNDLE)
        shutil.copy(ICON, BUNDLE)
        # Only these: stripping breaks some of the libraries that wheels have patched.
        for pattern in ("libllvmlite.so", "libpython*.so*", "lib-dynload/*.so", "_readstat*.so"):
            for path in BUNDLE.rglob(pattern):
                subprocess.run(["strip", path], check=True)
    size = sum(path.lstat().st_size for path in BUNDLE.rglob("*"))
    print(f"{BUNDLE} is {size / 1e6:.0f} MB.")


def python(*words: object) -> None:
    # Away from the checkout, whose own `cartstudio` folder lacks the resources.
    BUILD.mkdir(exist_ok=True)
    subprocess.run([sys.executable, "-m", *map(str, words)], cwd=BUILD, check=True)


def notices() -> str:
    """The licences of all that PyInstaller put in."""
    work = BUILD / "work" / "cartstudio"
    modules, contents = (
        literal_eval((work / name).read_text("utf-8"))[-1]
        for name in ("PYZ-00.toc", "COLLECT-00.toc")
    )
    tops = {name.split(".")[0] for name, *_ in modules} | {
        Path(name).parts[0] for name, *_ in contents
    }
    owners = packages_distributions()
    names = sorted(
        {name for top in tops for name in owners.get(top, ())} - {"cartstudio"}, key=str.lower
    )
    parts = {f"{name} {distribution(name).version}": licence_of(name) for name in names}
    files = {
        "Python": [Path(sysconfig.get_path("stdlib"), "LICENSE.txt")],
        "Qt, under the LGPL, which builds on the GPL": LGPL,
        "The Inter typeface": [RESOURCES / "fonts" / "OFL.txt"],
        "The Phosphor icons": [RESOURCES / "icons" / "phosphor" / "LICENSE"],
        "The samples": [RESOURCES / "samples" / "README.md"],
    }
    files |= {
        name: [Path("/usr/share/doc", name, "copyright")] for name in system_packages(contents)
    }
    for title, paths in files.items():
        parts[title] = "\n".join(
            path.read_text("utf-8", "replace") for path in paths if path.exists()
        )
    return "\n\n".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n{text}" for title, text in parts.items())


def licence_of(name: str) -> str:
    package = distribution(name)
    stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    files = [
        file
        for file in package.files or ()
        if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
        and file.suffix not in (".py", ".pyc")
    ]
    return "\n".join(
        [stated[:200], *(Path(file.locate()).read_text("utf-8", "replace") for file in files)]
    )


def system_packages(contents: list[tuple[str, str, str]]) -> list[str]:
    """The Debian packages that the bundled system libraries came from."""
    libraries = [
        f"*/{Path(source).name}"
        for _, source, _ in contents
        if source.startswith(("/lib", "/usr/lib"))
    ]
    if not (libraries and shutil.which("dpkg-query")):
        return []
    found = subprocess.run(
        ["dpkg-query", "--search", *libraries], capture_output=True, text=True, check=False
    )
    return sorted(
        {line.split(":")[0] for line in found.stdout.splitlines() if " " not in line.split(":")[0]}
    )


if __name__ == "__main__":
    main()
