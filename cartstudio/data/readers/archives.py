"""A table inside a zip or tar archive, or compressed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from cartstudio.data import limits
from cartstudio.data.readers.grid import Grid
from cartstudio.data.readers.sas_catalogs import catalogs_beside, catalogs_of
from cartstudio.data.readers.suffixes import SUFFIXES
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some
from cartstudio.notices import Notice
from cartstudio.progress import Progress

Opener = Callable[[Path, ImportOptions], Grid]

_STREAMS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
)
_OFFICE_PARTS = ("xl/", "xl\\", "content.xml", "[content_types].xml")
_TAR = rb"(?s).{257}ustar(\x0000|  \0)"
_BLOCK_BYTES = 1 << 20


def is_archive(path: Path, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return any(re.match(signature, start) for signature in (*_STREAMS, _TAR))
    try:
        with zipfile.ZipFile(path) as archive:
            return not any(name.lower().startswith(_OFFICE_PARTS) for name in archive.namelist())
    except (*_DAMAGE, RuntimeError):
        return path.suffix.lower() == ".zip"


def open_archive(
    path: Path, start: bytes, options: ImportOptions, progress: Progress, open_file: Opener
) -> Grid:
    """Opens a table from the archive. If there are several, they are offered as its sheets."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            file, names = _unpack_table(path, start, Path(folder), options.sheet, progress)
        except RuntimeError:
            raise CartStudioError(message("reading.archive_protected")) from None
        except _DAMAGE as error:
            if getattr(error, "errno", None):  # The disk is at fault, and not the file.
                raise
            raise CartStudioError(message("reading.archive_damaged")) from None
        if len(names) < 2:
            return open_file(file, options)
        grid = open_file(file, replace(options, sheet=None))
    chosen, *others = names
    grid.sheets = tuple(sorted(names))
    grid.found = replace(grid.found, sheet=chosen)
    # The inner file's remedies do not say which of the tables they are for.
    grid.notices = [
        *(replace(each, remedy=None, remedy_label=None) for each in grid.notices),
        Notice(
            "layout.other_files",
            facts={"table": chosen, "others": some(others)},
            remedy_label=message("layout.read_other", table=others[0]),
            remedy=ImportOptions(sheet=others[0]),
        ),
    ]
    return grid


def _unpack_table(
    path: Path, start: bytes, folder: Path, wanted: str | None, progress: Progress
) -> tuple[Path, list[str]]:
    """Unpacks a table with any SAS labels, and gives its file and the names of all tables."""
    for catalog in catalogs_beside(path.with_name(path.stem)) if _is_sas(path.stem) else ():
        shutil.copyfile(catalog, folder / _catalog_name(catalog))
    if opener := next((each for key, each in _STREAMS.items() if re.match(key, start)), None):
        with opener(path) as stream:
            path = _unpack(stream, folder / _table_name(path.stem), progress)
        with path.open("rb") as stream:
            start = stream.read(tarfile.BLOCKSIZE)
        if not re.match(_TAR, start):
            return path, []
        path = path.rename(folder / "archive")
    with _members(path, is_zip=start.startswith(b"PK\x03\x04")) as (sizes, open_member):
        names = _tables_in(sizes, wanted)
        files = {names[0]: _table_name(names[0])}
        if _is_sas(names[0]):
            members = {PurePosixPath(name): name for name in sizes}
            catalogs = catalogs_of(PurePosixPath(names[0]), members)
            # Whatever its name, an archive's only catalog was packed for its tables.
            others = [each for each in members if re.fullmatch(r"(?i)[^.].*\.sas7bcat", each.name)]
            for each in catalogs or (others if len(others) == 1 else []):
                files[members[each]] = _catalog_name(each)
        for name, file in files.items():
            _check_size(sizes[name])
            with open_member(name) as stream:
                _unpack(stream, folder / file, progress)
    return folder / files[names[0]], names


@contextmanager
def _members(path: Path, is_zip: bool) -> Iterator[tuple[dict[str, int], Callable[[str], Any]]]:
    """Gives each file's size by its name, and a function that opens one. Links are left out."""
    if is_zip:
        with zipfile.ZipFile(path) as zipped:
            yield {each.filename: each.file_size for each in zipped.infolist()}, zipped.open
    else:
        with tarfile.open(path, "r:", errors="replace") as tar:
            yield {each.name: each.size for each in tar if each.isfile()}, tar.extractfile


def _tables_in(sizes: Mapping[str, int], wanted: str | None) -> list[str]:
    """Names the archive's tables, starting with the wanted one or else the largest."""
    names = [
        name
        for name in sizes
        if name.lower().endswith(SUFFIXES)
        and not re.match(r"(?i)\.|readme|licen[cs]e", PurePosixPath(name).name)
    ]
    if not names:
        raise CartStudioError(message("reading.archive_without_table"))
    names.sort(key=lambda name: (name != wanted, -sizes[name]))
    if wanted not in (None, names[0]) and len(names) > 1:
        raise CartStudioError(message("reading.not_in_archive", name=wanted, tables=some(names)))
    return names


def _table_name(name: str) -> str:
    """Only a known ending is taken from the name, which the archive's maker chose."""
    return "table" + next(filter(name.lower().endswith, SUFFIXES), "")


def _catalog_name(catalog: PurePath) -> str:
    return "formats.sas7bcat" if catalog.stem.lower() == "formats" else "table.sas7bcat"


def _is_sas(name: str) -> bool:
    return name.lower().endswith((".sas7bdat", ".xpt"))


def _unpack(stream: Any, file: Path, progress: Progress) -> Path:
    with file.open("wb") as unpacked:
        while block := stream.read(_BLOCK_BYTES):
            progress.report(message("reading.unpacking"))
            _check_size(unpacked.tell() + len(block))
            unpacked.write(block)
    return file


def _check_size(size: int) -> None:
    if size > limits.MOST_UNPACKED_BYTES:
        raise CartStudioError(
            message("reading.unpacked_too_large", most=limits.MOST_UNPACKED_BYTES)
        )
