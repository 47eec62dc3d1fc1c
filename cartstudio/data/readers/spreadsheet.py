"""The sheet of a workbook that holds the table, as a grid."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from python_calamine import CellError

from cartstudio.data import limits
from cartstudio.data.cells import Cells, Indices, Mask, as_text, from_objects
from cartstudio.data.readers import calamine_child, xls_records
from cartstudio.data.readers.calamine_child import Outline, untagged
from cartstudio.data.readers.child import in_child
from cartstudio.data.readers.grid import Grid, TableRange
from cartstudio.data.readers.hidden_rows import hidden_rows
from cartstudio.data.readers.workbook_zip import (
    first_uncalculated_cell,
    parts_that_hide,
    unpacked_size,
)
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some, some_rows
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_DAMAGED = message("reading.not_a_workbook")


class SheetGrid(Grid):
    def __init__(
        self,
        path: Path,
        zipped: bool,
        options: ImportOptions,
        progress: Progress,
        most_rows: int | None,
    ) -> None:
        size = unpacked_size(path) if zipped else path.stat().st_size
        request = {"unpacked": size, "wanted": options.sheet, "most_rows": most_rows}
        with in_child(calamine_child.__name__, path, request, progress, _DAMAGED, untagged) as read:
            # Checked while the child reads, so that it adds no time.
            hiding = parts_that_hide(path, progress) if zipped else set()
            if hiding is None or not (zipped or xls_records.is_whole(path)):
                raise CartStudioError(_DAMAGED)
            sheet = msgspec.convert(next(read), Outline)
            limits.check_size(sheet.top + sheet.height, sheet.width)
            self.whole = most_rows is None or sheet.height <= most_rows
            self.height = sheet.top + min(sheet.height, most_rows or sheet.height)
            self.width = sheet.left + sheet.width
            self._columns = [np.empty(self.height, dtype=object) for _ in range(sheet.width)]
            for numbers, cells in read:
                progress.report(message("reading.the_cells"), numbers[0] / self.height)
                rows = np.array(numbers)
                block = np.array(cells, dtype=object).reshape(len(rows), sheet.width)
                for stored, values in zip(self._columns, block.T, strict=True):
                    stored[rows] = values
        self.found = ImportOptions(sheet=sheet.name)
        self.sheets = sheet.sheets
        if zipped:
            self.hidden_rows = hidden_rows(path, hiding, sheet.name, self.height, progress)
        else:
            self.hidden_rows = xls_records.hidden_rows(path, sheet.place)
        if sheet.is_hidden:
            self.notices = [Notice("layout.hidden_sheet", facts={"sheet": sheet.name})]
        self._other_tables = sheet.other_tables
        self._left = sheet.left
        self._errors: dict[int, list[tuple[int, str]]] = {}
        for column, top, bottom in sheet.merges:  # Such a cell shows its value beside each row.
            if self._left <= column < self.width and top < self.height:
                values = self._columns[column - self._left]
                values[top : bottom + 1] = values[top]
        self._uncalculated = first_uncalculated_cell(path)

    def _values(self, column: int, rows: Indices) -> NDArray[Any]:
        if column < self._left:
            return np.empty(len(rows), dtype=object)
        return self._columns[column - self._left][rows]

    def cells(self, column: int, rows: Indices) -> Cells:
        parts = []
        errors = []
        for start in range(0, max(len(rows), 1), limits.BATCH_CELLS):
            batch = rows[start : start + limits.BATCH_CELLS]
            values = self._values(column, batch).tolist()
            types = set(map(type, values))
            if CellError in types:
                for place, value in enumerate(values):
                    if isinstance(value, CellError):
                        errors.append((int(batch[place]), value.value))
                        values[place] = None
            parts.append(from_objects(values, types - {CellError}))
        self._errors[column] = errors
        kinds = {part.type for part in parts if part.null_count < len(part)} or {parts[0].type}
        if len(kinds) > 1:
            return pa.concat_arrays([as_text(part) for part in parts])
        (kind,) = kinds
        return pa.concat_arrays(
            [part if part.type == kind else pa.nulls(len(part), kind) for part in parts]
        )

    def blank(self, column: int, rows: Indices) -> Mask:
        """Numbers are not looked at, as a heading among them would turn them all into text."""
        values = self._values(column, rows)
        is_other = np.array([type(value) is not float for value in values.tolist()], bool)
        is_other[is_other] = super().blank(column, rows[is_other])
        return is_other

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

    def format_notices(
        self, table_range: TableRange, options: ImportOptions
    ) -> list[Notice[ImportOptions]]:
        notices: list[Notice[ImportOptions]] = []
        if self._uncalculated:
            facts = {"address": self._uncalculated}
            notices.append(Notice("reading.formulas_without_results", facts=facts))
        if others := self._other_tables:
            notices.append(
                Notice(
                    "layout.other_sheets",
                    facts={"sheet": self.found.sheet, "others": some(others)},
                    remedy_label=message("layout.read_other", table=others[0]),
                    remedy=ImportOptions(sheet=others[0]),
                )
            )
        return notices

    def cell_notices(self, table_range: TableRange) -> list[Notice[ImportOptions]]:
        errors = {
            name: self._errors[at]
            for name, at in table_range.columns.items()
            if self._errors.get(at)
        }
        total = sum(map(len, errors.values()))
        if not total:
            return []
        kinds = sorted({text for cells in errors.values() for _, text in cells})
        places = [
            (name, some_rows([row + 1 for row, _ in cells], 4)) for name, cells in errors.items()
        ]
        facts = {"count": total, "errors": kinds, "places": some(places, 8)}
        return [Notice("reading.error_cells", facts=facts)]
