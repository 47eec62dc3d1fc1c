"""The sheet of a workbook that holds the table, as a grid."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cartstudio.data import limits
from cartstudio.data.archive import first_uncalculated_cell
from cartstudio.data.cells import Cells, Indices, as_text, from_objects
from cartstudio.data.grid import Grid, Layout
from cartstudio.data.phrases import named, quoted, rows_named, some_quoted, was
from cartstudio.data.table import ImportOptions, Notice
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress
from cartstudio.words import count, listing

# Python objects are handled this many at a time, so that other threads get their turn.
_BATCH_CELLS = 20_000
_SMALL_SHEET_CELLS = 100_000


class SheetGrid(Grid):
    def __init__(
        self, path: Path, options: ImportOptions, progress: Progress, most_rows: int | None
    ) -> None:
        try:
            with _open(path) as book:
                sheet = self._choose_sheet(book, options.sheet, progress)
                merges = _merged_down(book, sheet)
        except PasswordError:
            raise CartStudioError(
                "The workbook is protected by a password; save a copy without one and open that."
            ) from None
        except CalamineError as error:
            if "cell limit" in str(error).lower():
                raise CartStudioError(
                    f"A sheet spans more than {limits.MOST_SHEET_CELLS:,} cells, which is the most "
                    "that can be opened; look for a stray cell far below or right of the table."
                ) from None
            raise CartStudioError("The file is damaged, cut short or not a workbook.") from None
        self.found = ImportOptions(sheet=sheet.name)
        last_row, last_column = sheet.end or (-1, -1)
        self.height, self.width = last_row + 1, last_column + 1
        limits.check_size(self.height, sheet.width)
        if most_rows is not None and sheet.height > most_rows:
            self.height, self.whole = self.height - sheet.height + most_rows, False
        self._left = self.width - sheet.width
        self._columns = [np.empty(self.height, dtype=object) for _ in range(sheet.width)]
        self._errors: dict[int, list[tuple[int, str]]] = {}
        self._load(sheet, progress)
        for column, top, bottom in merges:  # such a cell shows its value beside each of its rows
            if self._left <= column < self.width and top < self.height:
                values = self._columns[column - self._left]
                values[top : bottom + 1] = values[top]
        self._uncalculated = first_uncalculated_cell(path)

    def _choose_sheet(
        self, book: CalamineWorkbook, wanted: str | None, progress: Progress
    ) -> CalamineSheet:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(each.name for each in sheets)
        self._other_tables: list[str] = []
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if wanted is not None:
            names = [name for name in self.sheets if name.strip().lower() == wanted.strip().lower()]
            if not names:
                raise CartStudioError(
                    f"The workbook has no sheet called {quoted(wanted)}; it has "
                    f"{some_quoted(self.sheets, 8)}."
                )
        best, best_size, tables = None, 0, []
        for name in names or self.sheets:
            progress.report(f"Reading the sheet {quoted(name)}")
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            size = _table_size(sheet)
            if size and sheet.height > 2 and sheet.width > 1:
                tables.append(name)
            if (
                best is None or size > 2 * best_size
            ):  # an earlier sheet has the benefit of the doubt
                best, best_size = sheet, size
        if best is None:
            raise CartStudioError("The workbook has no sheet of cells.")
        self._other_tables = [name for name in tables if name != best.name]
        return best

    def _load(self, sheet: CalamineSheet, progress: Progress) -> None:
        if not sheet.width:
            return
        rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), self.height)
        start = 0
        while batch := list(islice(rows, max(_BATCH_CELLS // sheet.width, 1))):
            progress.report("Reading the cells", start / self.height)
            block = np.array(batch, dtype=object)[:, -sheet.width :]
            for column, values in zip(self._columns, block.T, strict=True):
                column[start : start + len(batch)] = values
            start += len(batch)

    def _values(self, column: int, rows: Indices) -> NDArray[Any]:
        if column < self._left:
            return np.empty(len(rows), dtype=object)
        return self._columns[column - self._left][rows]

    def cells(self, column: int, rows: Indices) -> Cells:
        parts, errors = [], []
        for start in range(0, max(len(rows), 1), _BATCH_CELLS):
            batch = rows[start : start + _BATCH_CELLS]
            values = self._values(column, batch).tolist()
            if CellError in set(map(type, values)):
                for place, value in enumerate(values):
                    if isinstance(value, CellError):
                        errors.append((int(batch[place]), value.value))
                        values[place] = None
            parts.append(from_objects(values))
        self._errors[column] = errors
        types = {part.type for part in parts if part.null_count < len(part)} or {parts[0].type}
        if len(types) > 1:
            return pa.concat_arrays([as_text(part) for part in parts])
        (kind,) = types
        return pa.concat_arrays(
            [part if part.type == kind else pa.nulls(len(part), kind) for part in parts]
        )

    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        values = [
            value.value if isinstance(value, CellError) else value
            for value in self._values(column, rows)
        ]
        types = set(map(type, values)) - {type(None)}
        if types and types <= {float, int}:
            return pd.Series(values, dtype=np.float64)
        return pd.Series(values, dtype="str" if types <= {str} else object)

    def forget(self, column: int) -> None:
        if column >= self._left:
            self._columns[column - self._left] = np.empty(0, dtype=object)

    def review(self, layout: Layout, options: ImportOptions) -> list[Notice]:
        notices = []
        if self._uncalculated:
            notices.append(
                Notice(
                    f"The workbook has formulas that were never worked out, the first in cell "
                    f"{self._uncalculated}; they read as blanks until it is saved from a "
                    "spreadsheet."
                )
            )
        if self._other_tables:
            notices.append(
                Notice(
                    f"The sheet {quoted(self.found.sheet or '')} was read; there is also a table "
                    f"on {some_quoted(self._other_tables)}.",
                    remedy_label=f"Read {quoted(self._other_tables[0])}",
                    remedy=ImportOptions(sheet=self._other_tables[0]),
                )
            )
        return notices

    def afterword(self, layout: Layout) -> list[Notice]:
        errors = {
            name: self._errors[at] for name, at in layout.columns.items() if self._errors.get(at)
        }
        total = sum(map(len, errors.values()))
        if not total:
            return []
        kinds = sorted({text for cells in errors.values() for _, text in cells})
        places = [
            f"{named(name)} in {rows_named([row + 1 for row, _ in cells], 4)}"
            for name, cells in errors.items()
        ]
        return [
            Notice(
                f"{count(total, 'error cell')} ({', '.join(kinds)}) {was(total)} read as blank: "
                f"{listing(places, most=8)}."
            )
        ]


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
    """The column, top row and bottom row of cells merged within one column."""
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
    return sheet.to_python(nrows=min(50, _BATCH_CELLS // sheet.width + 2), empty_as_none=True)


def _table_size(sheet: CalamineSheet) -> int:
    """About how many cells are filled below the top row. A column of notes counts for little."""
    if sheet.height < 2:
        return 0
    top = _top(sheet)
    filled = [len(row) - row.count(None) for row in top[1:]]
    return round(
        sum(cells if cells > 1 else cells / 4 for cells in filled) * sheet.height / len(top) + 0.5
    )
