"""Opening a file, or pasted cells, as a typed table."""

import io
import os
from dataclasses import replace
from pathlib import Path

from cartstudio.data.assembly import assemble, retype
from cartstudio.data.guarded import guarded
from cartstudio.data.readers.delimited import TextGrid
from cartstudio.data.readers.formats import open_grid
from cartstudio.data.table import ImportOptions, Table
from cartstudio.data.table_detection.table_range import TOP_ROWS, find_table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress

_GUESSED = ("sheet", "header_row", "separator", "encoding")
_FILE_LEVEL = (
    *_GUESSED,
    "keep_all_rows",
    "skip_hidden_rows",
    "unsplit",
    "quote",
    "plain_headings",
    "ignore_formats",
)


def read_table(
    path: str | os.PathLike[str],
    sheet: str | None = None,
    *,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Table:
    """Reads the table in a file. With no `sheet`, it finds the one that holds the table."""
    options = options or ImportOptions()
    return _read(path, options if sheet is None else replace(options, sheet=sheet), progress, None)


def preview(path: str | os.PathLike[str], options: ImportOptions | None, rows: int = 100) -> Table:
    """Reads the table's first rows, and types them by what they alone show."""
    return _read(path, options or ImportOptions(), None, max(rows, 1))


def read_pasted(
    text: str, *, options: ImportOptions | None = None, progress: Progress | None = None
) -> Table:
    """Reads cells that were copied from a spreadsheet, or the text of a CSV file."""
    chosen = options or ImportOptions()
    if not text.strip():
        raise CartStudioError(message("reading.nothing_pasted"))

    def work(progress: Progress) -> Table:
        # Spreadsheets copy with tabs, and with no separator at all if there is one column.
        top = text[:100_000].lstrip("\r\n")
        first = top.partition("\n")[0]
        tabs = "\t" in top or not any(mark in first for mark in ",;|`")
        separator = chosen.separator or ("\t" if tabs else None)
        stream = io.BytesIO(text.encode(errors="replace"))
        grid = TextGrid(stream, replace(chosen, encoding="utf-8", separator=separator), progress)
        return assemble(grid, find_table(grid, chosen), None, chosen, progress)

    table = guarded(work, None, progress)
    return replace(table, pasted=text)


def change_options(table: Table, options: ImportOptions, progress: Progress | None = None) -> Table:
    """Gives the table under other options. Its file is read again only if rows could change."""
    table = table.raw
    same_cells = all(
        getattr(options, name) == getattr(table.options, name)
        or (name in _GUESSED and getattr(options, name) == getattr(table.found, name))
        for name in _FILE_LEVEL
    )
    if same_cells:
        return guarded(lambda progress: retype(table, options, progress), table.path, progress)
    if table.path is not None:
        return read_table(table.path, options=options, progress=progress)
    if not table.pasted:
        raise CartStudioError(message("reading.paste_again"))
    return read_pasted(table.pasted, options=options, progress=progress)


def _read(
    path: str | os.PathLike[str],
    options: ImportOptions,
    progress: Progress | None,
    rows: int | None,
) -> Table:
    file = Path(path).absolute()

    def work(progress: Progress) -> Table:
        most = None if rows is None else rows + TOP_ROWS + max(options.header_row or 0, 0)
        grid = open_grid(file, options, progress, most)
        progress.report(message("layout.finding"))
        table_range = find_table(grid, options)
        table_range.rows = table_range.rows[:rows]
        return assemble(grid, table_range, file, options, progress)

    return guarded(work, file, progress)
