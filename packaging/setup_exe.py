"""Builds the setup program for Windows, on Linux: `setup_exe.py [--quick]`."""

import sys
from pathlib import Path

from common import BUILD, DIST, ICON, PACKAGING, emptied, files_in, require, run, tell_size
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader
from recipe import WINDOWS, assemble, compile_bundle
from wine import COMPILER, Wine, fresh_wine

from cartstudio import __version__

SETUP = DIST / f"cartstudio-{__version__}-setup.exe"
PLACE = Path("AppData", "Local", "Programs", "CART Studio")  # in the user's folder
_SOURCES = PACKAGING / "windows"
_LONGEST_PATH = 259
_LONGEST_USER = 64
_DRAFT_ENDING = 21  # characters that numba adds to a name while it writes the file


def main() -> None:
    folder, work = BUILD / "windows" / "program", emptied(BUILD / "windows" / "work")
    with fresh_wine() as wine:
        build(folder, wine)
    _draw_pictures(work)
    _build_launcher(folder, work, "cartstudio", "CART Studio", "-mwindows", "-DWINDOWED")
    _build_launcher(folder, work, "cartstudio-batch", "CART Studio without its window")
    _check_paths(folder)
    tell_size(folder)
    DIST.mkdir(exist_ok=True)
    names = {
        "VERSION": __version__,
        "SOURCE": folder,
        "PICTURES": work,
        "OUTPUT": SETUP,
        "KILOBYTES": sum(path.stat().st_size for path in files_in(folder)) // 1024,
    } | ({"QUICK": 1} if "--quick" in sys.argv else {})
    defines = (f"-D{name}={value}" for name, value in names.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, _SOURCES / "setup.nsi")
    tell_size(SETUP)


def build(folder: Path, wine: Wine, for_tests: bool = False) -> None:
    def run_python(words: list[object], settings: dict[str, str]) -> str:
        return wine.run(folder / "python.exe", *words, folder=folder, settings=settings)

    assemble(WINDOWS, folder, for_tests)
    compile_bundle(WINDOWS, folder, run_python)


def _draw_pictures(work: Path) -> None:
    drawing = QImageReader(str(ICON))
    drawing.setScaledSize(QSize(256, 256))
    drawing.read().save(str(work / "cartstudio.png"))
    icon = Image.open(work / "cartstudio.png")
    icon.save(work / "cartstudio.ico")
    side = Image.new("RGB", (328, 628), "#f3f4f9")  # twice NSIS's size, for sharp screens
    side.paste(icon, (36, 60), icon)
    side.save(work / "side.bmp")


def _build_launcher(folder: Path, work: Path, name: str, description: str, *options: str) -> None:
    names = {
        "PROGRAM": f'"{name}"',
        "DESCRIPTION": f'"{description}"',
        "VERSION": f'"{__version__}"',
        "VERSION_NUMBERS": __version__.replace(".", ",") + ",0",
    }
    defines = "".join(f"#define {key} {value}\n" for key, value in names.items())
    for source in ("launcher.rc", "launcher.c"):
        (work / source).write_text(defines + (_SOURCES / source).read_text())
    windres = COMPILER.replace("gcc", "windres")
    run(windres, "--include-dir", _SOURCES, "launcher.rc", "details.o", folder=work)
    # No less stack than python.exe has.
    options = ("-municode", "-Os", "-s", "-Wall", "-Werror", "-Wl,--stack,0x400000", *options)
    run(COMPILER, *options, "launcher.c", "details.o", "-o", folder / f"{name}.exe", folder=work)


def _check_paths(folder: Path) -> None:
    longest = max((str(path.relative_to(folder)) for path in files_in(folder)), key=len)
    length = len(f"C:/Users/{'u' * _LONGEST_USER}/{PLACE}/{longest}") + _DRAFT_ENDING
    require(length <= _LONGEST_PATH, f"{longest} would make a path of {length} characters.")


if __name__ == "__main__":
    main()
