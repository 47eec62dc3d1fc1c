"""A table inside a zip archive, or compressed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from cartstudio.data import limits
from cartstudio.data.phrases import some_quoted
from cartstudio.data.readers.grid import Grid
from cartstudio.data.readers.suffixes import SUFFIXES
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.words import quoted

Opener = Callable[[Path, ImportOptions], Grid]

_STREAMS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_DAMAGED = "The compressed file is damaged or cut short."
_OFFICE_PARTS = ("xl/", "xl\\", "content.xml", "[content_types].xml")
_BLOCK_BYTES = 1 << 20


def is_archive(path: Path, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return any(re.match(signature, start) for signature in _STREAMS)
    try:
        with zipfile.ZipFile(path) as archive:
            return not any(name.lower().startswith(_OFFICE_PARTS) for name in archive.namelist())
    except (*_DAMAGE, RuntimeError):
        return path.suffix.lower() == ".zip"


def open_archive(
    path: Path, start: bytes, options: ImportOptions, progress: Progress, open_file: Opener
) -> Grid:
    """Several tables in one archive are offered as its sheets."""
    opener = next((each for key, each in _STREAMS.items() if re.match(key, start)), None)
    names: list[str] = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            if opener:
                with opener(path) as stream:
                    file = _unpack(stream, Path(folder), path.stem, progress)
            else:
                with zipfile.ZipFile(path) as archive:
                    names = _tables_in(archive, options.sheet)
                    _check_size(archive.getinfo(names[0]).file_size)
                    with archive.open(names[0]) as stream:
                        file = _unpack(stream, Path(folder), names[0], progress)
        except RuntimeError:
            raise CartStudioError(
                "The archive is protected by a password or packed in an unusual way; unpack it "
                "and open the table itself."
            ) from None
        except _DAMAGE as error:
            if getattr(error, "errno", None):  # the disk's fault, not the file's
                raise
            raise CartStudioError(_DAMAGED) from None
        if len(names) < 2:
            return open_file(file, options)
        grid = open_file(file, replace(options, sheet=None))
    chosen, *others = names
    grid.sheets = tuple(sorted(names))
    grid.found = replace(grid.found, sheet=chosen)
    grid.notices = [
        Notice(
            "{chosen} was read; the archive also holds {others}.",
            facts={"chosen": quoted(chosen), "others": some_quoted(others)},
            remedy_label=f"Read {quoted(others[0])}",
            remedy=ImportOptions(sheet=others[0]),
        )
    ]
    return grid


def _tables_in(archive: zipfile.ZipFile, wanted: str | None) -> list[str]:
    """The wanted one first, or else the largest."""
    parts = [
        part
        for part in archive.infolist()
        if part.filename.lower().endswith(SUFFIXES)
        and not re.match(r"(?i)\.|readme|licen[cs]e", PurePosixPath(part.filename).name)
    ]
    if not parts:
        raise CartStudioError("The file is a zip archive of other things, not a table.")
    parts.sort(key=lambda part: (part.filename != wanted, -part.file_size))
    names = [part.filename for part in parts]
    if wanted not in (None, names[0]) and len(names) > 1:
        raise CartStudioError(
            f"The archive has no table called {quoted(wanted or '')}; it has {some_quoted(names)}."
        )
    return names


def _unpack(stream: Any, folder: Path, name: str, progress: Progress) -> Path:
    """Only a known ending is taken from the name, which the archive's maker chose."""
    file = folder / ("table" + next(filter(name.lower().endswith, SUFFIXES), ""))
    with file.open("wb") as unpacked:
        while block := stream.read(_BLOCK_BYTES):
            progress.report("Unpacking the file")
            _check_size(unpacked.tell() + len(block))
            unpacked.write(block)
    return file


def _check_size(size: int) -> None:
    if size > limits.MOST_UNPACKED_BYTES:
        raise CartStudioError(
            f"Unpacked, the file is over {limits.MOST_UNPACKED_BYTES / 1e9:g} GB, which is the "
            "most that can be opened from an archive; unpack it first."
        )
