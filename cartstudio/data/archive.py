"""What the zip archive around a workbook tells, which calamine does not."""

import re
import zipfile
import zlib
from pathlib import Path

from cartstudio.data import limits
from cartstudio.errors import CartStudioError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_TOP_BYTES = 100_000
_NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?: s="\d+")?(?: t="n")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except _DAMAGE:
        raise CartStudioError("The workbook is damaged or cut short.") from None
    if not any(part.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for part in parts):
        raise CartStudioError("The file is a zip archive or a document, not a table.")
    unpacked = sum(part.file_size for part in parts)
    limits.check_bytes(unpacked, limits.MOST_UNPACKED_BYTES, "Unpacked, the workbook")


def first_uncalculated_cell(path: Path) -> str | None:
    """A program that writes formulas may leave out their results. Each sheet's top is searched."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                    with archive.open(name) as sheet:
                        if found := _NO_RESULT.search(sheet.read(_TOP_BYTES)):
                            return found[1].decode()
    except _DAMAGE:  # which is also what an xls file is, to zipfile
        pass
    return None
