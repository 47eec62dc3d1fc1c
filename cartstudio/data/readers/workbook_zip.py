"""What the zip archive around a workbook tells, which calamine does not."""

import re
import zipfile
import zlib
from pathlib import Path

from cartstudio.data import limits
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_BLOCK_BYTES = 1 << 20
_TOP_BYTES = 100_000
_HIDDEN = (b'hidden="1', b'hidden="t')
_ODS_HIDDEN = (b'="collapse"', b'="filter"')
_NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?: s="\d+")?(?: t="n")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def unpacked_size(path: Path) -> int:
    """Refuses an archive that is no workbook, or is too large."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except _DAMAGE:
        raise CartStudioError(message("reading.workbook_damaged")) from None
    if not any(part.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for part in parts):
        raise CartStudioError(message("reading.is_document"))
    unpacked = sum(part.file_size for part in parts)
    limits.check_bytes(unpacked, limits.MOST_UNPACKED_BYTES, "reading.workbook_too_large")
    return unpacked


def parts_that_hide(path: Path, progress: Progress) -> set[str] | None:
    """Names the parts that may have hidden rows, or gives None if one fails its checksum.

    Calamine stops at a sheet's last cell, short of the end where the checksum is tested.
    """
    hiding = set()
    try:
        with zipfile.ZipFile(path) as archive:
            for part in archive.infolist():
                if part.filename.lower().endswith((".xml", ".bin")):  # A picture does not matter.
                    with archive.open(part) as stream:
                        seam = b""
                        while block := stream.read(_BLOCK_BYTES):
                            progress.check()
                            signs = _ODS_HIDDEN if part.filename == "content.xml" else _HIDDEN
                            if any(sign in block or sign in seam + block[:20] for sign in signs):
                                hiding.add(part.filename)
                            seam = block[-20:]
    except (*_DAMAGE, OSError):  # A damaged offset makes a seek fail.
        return None
    return hiding


def first_uncalculated_cell(path: Path) -> str | None:
    """A program that writes formulas may leave out their results. Each sheet's top is searched."""
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                    with archive.open(name) as sheet:
                        if found := _NO_RESULT.search(sheet.read(_TOP_BYTES)):
                            return found[1].decode()
    except _DAMAGE:  # To zipfile, an xls file looks damaged too.
        pass
    return None
