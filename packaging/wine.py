"""A fresh Windows, as Wine gives it, with stand-ins for what Windows 10 has and Wine 8 lacks."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import conda
from common import emptied, own_screen, run

COMPILER = "x86_64-w64-mingw32-gcc"
USER = "Marie-Hélène de La Rochefoucauld.HEADQUARTERS"
_ICU = 78
# Wine has a C++ runtime of its own, which would hide a gap in ours. Windows has none.
_OVERRIDES = (
    "mscoree,mshtml=;winemenubuilder.exe=d;ucrtbase,mscms=n,b;"
    "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1=n"
)
_FOR_QT = """
    UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_cbFromUWriteUChars
    ucnv_cbToUWriteUChars ucnv_close ucnv_countAvailable ucnv_fromUCountPending ucnv_fromUnicode
    ucnv_getAvailableName ucnv_getFromUCallBack ucnv_getMaxCharSize ucnv_getName
    ucnv_getStandardName ucnv_getToUCallBack ucnv_open ucnv_reset ucnv_setFromUCallBack
    ucnv_setToUCallBack ucnv_toUCountPending ucnv_toUnicode
"""
_FOR_TIME_ZONES = """
    ucal_close ucal_get ucal_getCanonicalTimeZoneID ucal_getDefaultTimeZone ucal_getTZDataVersion
    ucal_getTimeZoneDisplayName ucal_getTimeZoneTransitionDate ucal_inDaylightTime ucal_open
    ucal_openTimeZoneIDEnumeration ucal_setMillis uenum_close uenum_count uenum_unext
"""
_FOR_COLOURS = "CloseColorProfile GetColorProfileFromHandle OpenColorProfileW WcsCreateIccProfile"


class Wine:
    def __init__(self, scratch: Path) -> None:
        self.drive = scratch / "prefix" / "drive_c"
        self.home = self.drive / "users" / USER
        self._settings = {
            "PATH": os.environ["PATH"],
            "DISPLAY": os.environ["DISPLAY"],
            "HOME": str(emptied(scratch / "home")),
            "USER": USER,
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

    def run(
        self,
        *command: object,
        folder: Path | None = None,
        settings: Mapping[str, str] | None = None,
        status: int = 0,
    ) -> str:
        settings = {**self._settings, **(settings or {})}
        return run("wine", *command, folder=folder, settings=settings, status=status)

    def start(
        self, *command: object, settings: Mapping[str, str] | None = None, **options: object
    ) -> subprocess.Popen:
        """`options` are Popen's."""
        options = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL) | options
        settings = {**self._settings, **(settings or {})}
        return subprocess.Popen(list(map(str, command)), env=settings, **options)

    def stop(self) -> None:
        """Ends the programs of this prefix, and no others."""
        self.start("wineserver", "--kill").wait()
        self.start("wineserver", "--wait").wait()

    def boot(self) -> None:
        """Wine's services start here, or they would hold a command's pipes open."""
        self.start("wineserver", "--persistent").wait()
        self.start("wine", "wineboot").wait()


@contextmanager
def fresh_wine() -> Iterator[Wine]:
    with tempfile.TemporaryDirectory() as scratch, own_screen():
        wine = Wine(Path(scratch))
        wine.drive.parent.mkdir()
        try:
            wine.boot()
            wine.run("winecfg", "-v", "win10")
            debugger = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug"
            wine.run("reg", "add", debugger, "/v", "Debugger", "/d", "", "/f")  # or a crash waits
            _add_stand_ins(wine.drive / "windows" / "system32", Path(scratch))
            yield wine
        finally:
            wine.stop()


def _add_stand_ins(system: Path, scratch: Path) -> None:
    prefix, _ = conda.fetch("win-64", f"icu={_ICU}", "ucrt")
    for path in [prefix / "ucrtbase.dll", *prefix.glob(f"Library/bin/icu??{_ICU}.dll")]:
        (system / path.name).unlink(missing_ok=True)
        shutil.copy(path, system)
    exports = {
        "icuuc": map(_in_icu, _FOR_QT.split()),
        "icu": map(_in_icu, _FOR_TIME_ZONES.split()),
        "bcryptprimitives": ["ProcessPrng = advapi32.SystemFunction036"],
        "mscms": [f"{name} = nothing" for name in _FOR_COLOURS.split()],
    }
    code, listing = scratch / "nothing.c", scratch / "exports.def"
    code.write_text("void *nothing(void) { return 0; }")
    for name, lines in exports.items():
        listing.write_text("\n".join(["EXPORTS", *lines, ""]))
        library = system / f"{name}.dll"
        library.unlink(missing_ok=True)
        run(COMPILER, "-shared", "-nostdlib", "-Wl,-e,0", code, listing, "-o", library)


def _in_icu(name: str) -> str:
    library = "icuin" if name.startswith("ucal_") else "icuuc"
    return f"{name} = {library}{_ICU}.{name}_{_ICU}"
