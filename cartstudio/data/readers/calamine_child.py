"""Choosing and reading a workbook's sheet with calamine, in a child process."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    CellErrorType,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cartstudio.data import limits
from cartstudio.data.readers import child
from cartstudio.data.readers.memory_limit import limit_memory
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message, some

_SMALL_SHEET_CELLS = 100_000
_MOST_COVER_ROWS = 50
_PLAIN = {type(None), str, float, int, bool}
_TAGGED = (date, datetime, time, timedelta, CellError)  # MessagePack would make text of these.


class Outline(Struct):
    """The chosen sheet. Its cells are those from row `top` and column `left` on."""

    name: str
    place: int  # This counts the sheets of every kind.
    sheets: tuple[str, ...]
    other_tables: list[str]
    is_hidden: bool  # The sheet is hidden, and was chosen for the user.
    top: int
    left: int
    height: int
    width: int
    merges: list[tuple[int, int, int]]


def read(path: Path, unpacked: int, wanted: str | None, most_rows: int | None) -> Iterator[Any]:
    """Yields the `Outline`, and then batches of filled rows, as their numbers and their cells."""
    current: str | None = None  # The sheet that is being read.

    def too_sparse() -> Message:
        if current is None:  # An xls or ods file is read whole as it is opened, and may be damaged.
            return message("reading.sparse_workbook")
        return message("reading.sparse_sheet", sheet=current)

    def load(name: str) -> CalamineSheet:
        nonlocal current
        current = name
        child.report(message("reading.the_sheet", sheet=name))
        return book.get_sheet_by_name(name, load_merged_cells=False)

    # Calamine holds every cell between the first and the last, and cannot tell their span first.
    limit_memory(limits.workbook_memory(unpacked), too_sparse)
    try:
        with _open(path) as book:
            names, candidates = _sheet_names(book, wanted)
            sheet, other_tables = _choose(map(load, candidates))
            hidden = [] if wanted else [name for name in names if name not in candidates]
            if hidden and (sheet.height <= _MOST_COVER_ROWS or not _has_table(sheet)):
                # What is visible may be only a cover note or a summary.
                best, tables = _choose(chain([sheet], map(load, hidden)))
                if not _has_table(sheet) and _has_table(best):
                    sheet = best
                elif _has_table(best):
                    tables.insert(0, best.name)
                other_tables = [name for name in other_tables + tables if name != sheet.name]
            current = sheet.name
            merges = _merged_down(book, sheet)
            at = book.sheet_names.index(sheet.name)
    except PasswordError:
        raise CartStudioError(message("reading.workbook_protected")) from None
    except CalamineError as error:
        # Not translated: these are the words of calamine.
        if "cell limit" in str(error).lower():
            raise CartStudioError(too_sparse()) from None
        raise
    if sheet.width > limits.MOST_COLUMNS >= _table_size(sheet) / sheet.height:
        raise CartStudioError(too_sparse())
    top, left = sheet.start or (0, 0)
    span = (top, left, sheet.height, sheet.width)
    yield Outline(sheet.name, at, names, other_tables, sheet.name in hidden, *span, merges)
    if sheet.width:
        yield from _batches(sheet, top + min(sheet.height, most_rows or sheet.height))


def _batches(sheet: CalamineSheet, height: int) -> Iterator[tuple[list[int], list[Any]]]:
    width = sheet.width
    rows = enumerate(islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), height))
    filled = ((number, row) for number, row in rows if row.count(None) < len(row))
    while batch := list(islice(filled, max(limits.BATCH_CELLS // width, 1))):
        cells: list[Any] = list(chain.from_iterable(row[-width:] for _, row in batch))
        for at in range(width):
            if not _PLAIN.issuperset(map(type, column := cells[at::width])):
                cells[at::width] = [c if type(c) in _PLAIN else _tagged(c) for c in column]
        yield [number for number, _ in batch], cells


def _tagged(cell: Any) -> msgpack.Ext:
    content = cell.value if isinstance(cell, CellError) else cell
    return msgpack.Ext(_TAGGED.index(type(cell)), msgpack.encode(content))


def untagged(tag: int, content: memoryview) -> Any:
    if _TAGGED[tag] is CellError:
        return CellError(CellErrorType.Other, msgpack.decode(content))
    return msgpack.decode(content, type=_TAGGED[tag])


def _sheet_names(book: CalamineWorkbook, wanted: str | None) -> tuple[tuple[str, ...], list[str]]:
    """Names all the sheets of cells, and then those among which the table is looked for."""
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in sheets)
    if wanted is None:
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        return names, visible or list(names)
    matching = [name for name in names if name.strip().lower() == wanted.strip().lower()]
    if not matching:
        raise CartStudioError(
            message("reading.not_in_workbook", name=wanted, sheets=some(names, 8))
        )
    return names, matching


def _choose(sheets: Iterator[CalamineSheet]) -> tuple[CalamineSheet, list[str]]:
    """Gives the sheet with the table, and the names of other sheets that have one."""
    best = None
    best_size = 0
    tables = []
    for sheet in sheets:
        size = _table_size(sheet)
        if _has_table(sheet):
            tables.append(sheet.name)
        if best is None or size > 2 * best_size:  # An earlier sheet has the benefit of the doubt.
            best = sheet
            best_size = size
    if best is None:
        raise CartStudioError(message("reading.no_sheet_of_cells"))
    return best, [name for name in tables if name != best.name]


def _has_table(sheet: CalamineSheet) -> bool:
    """Return whether the sheet holds a table, and not a note whose lines fill one cell each."""
    if sheet.height < 3 or sheet.width < 2:
        return False
    return (
        sheet.height > _MOST_COVER_ROWS
        or sum(len(row) - row.count(None) > 1 for row in _top(sheet)) > 1
    )


def _open(path: Path) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_path(path)
    except PasswordError:
        raise
    except CalamineError:
        # Its name may be wrong. As a stream, a workbook is known by its content.
        with path.open("rb") as stream:
            return CalamineWorkbook.from_filelike(stream)


def _merged_down(book: CalamineWorkbook, sheet: CalamineSheet) -> list[tuple[int, int, int]]:
    """Gives the column, top row and bottom row of the cells that are merged within a column."""
    if sheet.height * sheet.width > _SMALL_SHEET_CELLS:
        # Finding them takes a second pass, so a large sheet must first show their gaps.
        columns = zip(*_top(sheet)[-40:], strict=True)
        if not any(
            str in map(type, each) and each.count(None) > 0.45 * len(each) for each in columns
        ):
            return []
    try:
        ranges = book.get_sheet_by_name(sheet.name, load_merged_cells=True).merged_cell_ranges
    except MergedCellsNotSupported:
        return []
    return [(left, top, bottom) for (top, left), (bottom, right) in ranges if left == right]


def _top(sheet: CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(nrows=min(50, limits.BATCH_CELLS // sheet.width + 2), empty_as_none=True)


def _table_size(sheet: CalamineSheet) -> int:
    """Estimates the filled cells below the top row. A column of notes counts for little."""
    if sheet.height < 2:
        return 0
    top = _top(sheet)
    filled = [len(row) - row.count(None) for row in top[1:]]
    return round(
        sum(cells if cells > 1 else cells / 4 for cells in filled) * sheet.height / len(top) + 0.5
    )
