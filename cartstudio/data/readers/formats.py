"""Which reader a file needs. Its first bytes decide, because names are often wrong."""

from pathlib import Path

from cartstudio.data.readers.columnar import read_parquet, read_statistics
from cartstudio.data.readers.delimited import TextGrid
from cartstudio.data.readers.grid import Grid
from cartstudio.data.readers.zeros import check_text
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_STATISTICS = {
    b"$FL2": "SPSS",
    b"$FL3": "SPSS",
    b"<stata_dta>": "Stata",
    bytes(12) + b"\xc2\xea\x81\x60": "SAS",
    b"HEADER RECORD*******LIB": "SAS transport",
}
_OTHER_SIGNATURES = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"7z\xbc\xaf": "a compressed archive",
    b"SQLite format": "a database",
}


def open_grid(
    path: Path,
    options: ImportOptions,
    progress: Progress,
    most_rows: int | None = None,
    keep_text: bool = False,
) -> Grid:
    with path.open("rb") as stream:
        start = stream.read(32)
        for signature, what in _OTHER_SIGNATURES.items():
            if start.startswith(signature):
                raise CartStudioError(f"The file is {what}, not a table.")
        if start.startswith((_ZIP, _OLD_OFFICE)):
            from cartstudio.data.readers.spreadsheet import SheetGrid

            return SheetGrid(path, start.startswith(_ZIP), options, progress, most_rows)
        if start.startswith(b"PAR1\x15") or (start[:4] == b"PAR1" and path.suffix == ".parquet"):
            return read_parquet(path, progress, most_rows)
        program = next((name for key, name in _STATISTICS.items() if start.startswith(key)), None)
        if path.suffix.lower() == ".dta" and start[1:3] in (b"\x01\x01", b"\x02\x01"):
            program = "Stata"  # before version 13 there was no signature
        if program:
            return read_statistics(path, program, progress, most_rows)
        check_text(stream, progress, only_top=most_rows is not None)
        return TextGrid(stream, options, progress, most_rows, keep_text)
