"""Which reader a file needs. Its first bytes decide, because names are often wrong."""

import re
from pathlib import Path
from typing import BinaryIO

from cartstudio.data import limits
from cartstudio.data.readers.archives import is_archive, open_archive
from cartstudio.data.readers.arff import read_arff
from cartstudio.data.readers.columnar import read_parquet, read_statistics
from cartstudio.data.readers.decoding import Decoder
from cartstudio.data.readers.delimited import TextGrid
from cartstudio.data.readers.grid import Grid
from cartstudio.data.readers.zeros import check_text
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Not translated: these are the names of programs.
_STATISTICS = {
    b"$FL2": "SPSS",
    b"$FL3": "SPSS",
    b"<stata_dta>": "Stata",
    bytes(12) + b"\xc2\xea\x81\x60": "SAS",
    b"HEADER RECORD*******LIB": "SAS transport",
}
_OTHER_SIGNATURES = {
    b"%PDF": "reading.is_pdf",
    b"\x89PNG": "reading.is_picture",
    b"\xff\xd8\xff": "reading.is_picture",
    b"GIF8": "reading.is_picture",
    b"7z\xbc\xaf": "reading.is_compressed",
    b"SQLite format": "reading.is_database",
    b"ARROW1\0": "reading.is_feather",
}


_MARKUP = re.compile(
    r"(?ism)\s*<(!doctype|!--|\?xml|(html|head|body|table|meta|style|div)[\s>])|"
    # Any tag or a title may come before the table, but not the cells of a CSV file.
    r'(?!mime-version:)([^<,;|\t"]*|[^"]*?^ *(?=<(table|html)))<[a-z](?=.*<t[rdh][\s>])'
)
_ARFF = re.compile(r"(?i)(\s*%[^\n]*\n)*+\s*@relation\s")
_START_BYTES = 512
_TOP_BYTES = 1 << 16


def open_grid(
    path: Path,
    options: ImportOptions,
    progress: Progress,
    most_rows: int | None = None,
    keep_text: bool = False,
) -> Grid:
    def open_file(file: Path, options: ImportOptions) -> Grid:
        return _open_file(file, options, progress, most_rows, keep_text)

    with path.open("rb") as stream:
        start = stream.read(_START_BYTES)
    if is_archive(path, start):
        return open_archive(path, start, options, progress, open_file)
    return open_file(path, options)


def _open_file(
    path: Path, options: ImportOptions, progress: Progress, most_rows: int | None, keep_text: bool
) -> Grid:
    with path.open("rb") as stream:
        start = stream.read(_START_BYTES)
        if is_archive(path, start):
            raise CartStudioError(message("reading.archive_in_archive"))
        for signature, kind in _OTHER_SIGNATURES.items():
            if start.startswith(signature):
                raise CartStudioError(message(kind))
        if start.startswith((_ZIP, _OLD_OFFICE)):
            from cartstudio.data.readers.spreadsheet import SheetGrid

            return SheetGrid(path, start.startswith(_ZIP), options, progress, most_rows)
        if start.startswith(b"PAR1\x15") or (start[:4] == b"PAR1" and path.suffix == ".parquet"):
            return read_parquet(path, progress, most_rows, options.ignore_formats)
        program = next((name for key, name in _STATISTICS.items() if start.startswith(key)), None)
        if path.suffix.lower() == ".dta" and start[1:3] in (b"\x01\x01", b"\x02\x01"):
            program = _STATISTICS[b"<stata_dta>"]  # Before version 13 there was no signature.
        if program:
            return read_statistics(path, program, options, progress, most_rows)
        check_text(stream, progress, only_top=most_rows is not None)
        stream.seek(0)
        # Only ASCII is looked for, so this does for UTF-16 too.
        top = stream.read(_TOP_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
        is_markup = _MARKUP.match(top) and options.separator is None
        if is_markup or _ARFF.match(top):
            return _read_whole(stream, bool(_ARFF.match(top)), options, progress, most_rows)
        return TextGrid(stream, options, progress, most_rows, keep_text)


def _read_whole(
    stream: BinaryIO,
    is_arff: bool,
    options: ImportOptions,
    progress: Progress,
    most_rows: int | None,
) -> Grid:
    size = stream.seek(0, 2)
    limits.check_bytes(size, limits.MOST_MARKUP_BYTES)
    stream.seek(0)
    decoder = Decoder(stream, options.encoding)
    text = decoder.read(size) + decoder.read(1)
    if is_arff:
        grid: Grid = read_arff(text.decode(), progress, most_rows)
    else:
        from cartstudio.data.readers.markup import MarkupGrid

        grid = MarkupGrid(text, options, progress)
    grid.notices = [*grid.notices, *decoder.notices(options, ())]
    return grid
