"""The licences of all that a bundle holds. One that cannot be found stops the build."""

from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

from common import PACKAGING, RESOURCES, files_in, require

_QT = ("pyside6_essentials", "shiboken6")  # their wheels hold only the commercial licence
_PUBLIC_DOMAIN = ("libsqlite",)
_ABOUT_QT = """\
CART Studio uses Qt and Qt for Python, copyright The Qt Company Ltd. and other contributors, under
version 3 of the GNU Lesser General Public License, which builds on the GNU General Public License.
Both follow. The libraries are unchanged, and are separate files in the folders PySide6 and
shiboken6, which you may replace. Their source, with the notices of the code that they take from
others, is at https://download.qt.io/official_releases/ under qt and QtForPython.
"""


def notices(conda_packages: Iterable[Any], site: Path) -> str:
    wheels = sorted(distributions(path=[str(site)]), key=lambda wheel: wheel.name.lower())
    (qt,) = {wheel.version for wheel in wheels if wheel.name.lower() in _QT}
    licences = PACKAGING / "licences"
    files = {
        f"Qt and Qt for Python {qt}": [licences / "LGPL-3.txt", licences / "GPL-3.txt"],
        "Lexbor, which is part of selectolax": [licences / "Apache-2.0.txt"],
        "The Inter typeface": [RESOURCES / "fonts" / "OFL.txt"],
        "The Phosphor icons": [RESOURCES / "icons" / "phosphor" / "LICENSE"],
        "The samples": [RESOURCES / "samples" / "README.md"],
    }
    # On Linux, Qt's wheel brings ICU without its licence. On Windows, Qt uses the system's.
    for library in site.glob("PySide6/Qt/lib/libicuuc.so.*"):
        version = library.name.split(".")[2]
        files[f"ICU {version}, which Qt uses"] = list(licences.glob(f"ICU-{version}.txt"))
    for package in conda_packages:
        if package.name.normalized not in _PUBLIC_DOMAIN:
            folder = Path(package.extracted_package_dir, "info", "licenses")
            files[f"{package.name.normalized} {package.version}"] = files_in(folder)
    for wheel in wheels:
        if wheel.name.lower() not in (*_QT, "cartstudio"):
            files[f"{wheel.name} {wheel.version}"] = _licence_files(wheel)
    return "\n\n".join([_ABOUT_QT, *(_section(title, paths) for title, paths in files.items())])


def _licence_files(wheel: Distribution) -> list[Path]:
    return [
        Path(file.locate())
        for file in wheel.files or ()
        if file.parts[0].endswith(".dist-info")
        and file.parts[1].upper().startswith(("LICEN", "COPYING", "NOTICE"))
    ]


def _section(title: str, paths: list[Path]) -> str:
    require(paths, f"No licence was found for {title}.")
    rule = "=" * 80
    return "\n".join([rule, title, rule, *(path.read_text("utf-8", "replace") for path in paths)])
