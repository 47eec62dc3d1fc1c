"""Builds the package for Debian and Ubuntu: `deb.py [--quick]`."""

import shutil
import sys
from pathlib import Path

import bundle
from common import BUILD, DIST, ICON, PACKAGING, emptied, files_in, run, tell_size
from run import QT_PACKAGES

from cartstudio import __version__

PACKAGE = DIST / f"cartstudio_{__version__}_amd64.deb"
PLACE = Path("opt", "cartstudio")
_DEPENDS = ["libc6 (>= 2.34)", "libstdc++6", "tzdata", *QT_PACKAGES.split()]
_CONTROL = """\
Package: cartstudio
Version: {version}
Architecture: amd64
Maintainer: CART Studio
Installed-Size: {kilobytes}
Depends: {depends}
Recommends: libcups2, libwayland-client0, libwayland-cursor0, libwayland-egl1
Section: science
Priority: optional
Description: Classification and regression trees from a spreadsheet
 Open a spreadsheet, pick the column to predict, and get a tree that you can
 read, trust, question and put on a slide.
Description-pl: Drzewa klasyfikacyjne i regresyjne z arkusza kalkulacyjnego
 Otwórz arkusz, wybierz kolumnę do przewidywania i otrzymaj drzewo, które można
 odczytać, sprawdzić i umieścić na slajdzie.
"""


def main() -> None:
    root = emptied(BUILD / "deb")
    bundle.build(root / PLACE)
    _add_to_desktop(root)
    control = _CONTROL.format(
        version=__version__,
        kilobytes=sum(path.lstat().st_size for path in files_in(root)) // 1024,
        depends=", ".join(_DEPENDS),
    )
    (emptied(root / "DEBIAN") / "control").write_text(control, "utf-8")
    run("chmod", "-R", "u+rwX,go+rX,go-w", root)
    DIST.mkdir(exist_ok=True)
    compressor = ["-Zgzip", "-z1"] if "--quick" in sys.argv else ["-Zxz"]
    run("dpkg-deb", "--root-owner-group", *compressor, "--build", root, PACKAGE)
    tell_size(PACKAGE)


def _add_to_desktop(root: Path) -> None:
    """dpkg's triggers bring the menu, the file types and the icons up to date."""
    share = root / "usr" / "share"
    entry = (PACKAGING / "linux" / "cartstudio.desktop").read_text("utf-8")
    menu = emptied(share / "applications")
    (menu / "cartstudio.desktop").write_text(entry.replace("@FOLDER@", f"/{PLACE}"), "utf-8")
    shutil.copy(PACKAGING / "linux" / "cartstudio.xml", emptied(share / "mime" / "packages"))
    shutil.copy(ICON, emptied(share / "icons" / "hicolor" / "scalable" / "apps"))
    licences = emptied(share / "doc" / "cartstudio") / "copyright"
    shutil.copy(root / PLACE / "THIRD-PARTY-NOTICES.txt", licences)  # Debian policy forbids a link
    commands = emptied(root / "usr" / "bin")
    for name in bundle.PROGRAMS:
        (commands / name).symlink_to(Path("../..", PLACE, name))


if __name__ == "__main__":
    main()
