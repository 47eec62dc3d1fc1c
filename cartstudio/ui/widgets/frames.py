"""A data frame's cells as text."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.table import Reading, Table
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import name_title
from cartstudio.wording.own_words import value_title
from cartstudio.wording.values import cell_text, percentage_text

Leading = Mapping[str, Callable[[int], object]]  # This maps each heading to a function of the row.


class FrameText:
    def __init__(self, frame: pd.DataFrame, readings: Mapping[str, Reading] | None = None) -> None:
        self._frame = frame
        self._readings = readings or {}
        self._columns: dict[int, Any] = {}

    def cell(self, row: int, column: int) -> str:
        if column not in self._columns:
            self._columns[column] = self._frame.iloc[:, column].array
        value = self._columns[column][row]
        reading = self._readings.get(self._frame.columns[column])
        if isinstance(value, str):
            values = getattr(self._columns[column], "categories", ())
            return value_title(value, values, reading)
        if pd.isna(value):
            return ""
        return percentage_text(value) if reading and reading.is_percent else cell_text(value)

    def numeric(self, first: int = 0) -> set[int]:
        """Give the columns to set flush right, when the frame's first column is shown at
        `first`.
        """
        return {first + at for at, kind in enumerate(self._frame.dtypes) if kind.kind in "fium"}

    def sort_key(self, column: int) -> np.ndarray:
        """Blanks are NaN."""
        series = self._frame.iloc[:, column]
        is_category = isinstance(series.dtype, pd.CategoricalDtype)
        values = (series.cat.codes if is_category else series).to_numpy().astype(np.float64)
        return np.where(series.isna(), np.nan, values)


def show_rows(sheet: Sheet, table: Table, first: str, rows: Ints, leading: Leading) -> None:
    """Show some rows of a table after the `leading` columns, with the column `first` ahead of
    the rest.
    """
    frame = table.frame[sorted(table.frame.columns, key=lambda name: name != first)]
    text = FrameText(frame, table.readings)
    own = list(leading.values())

    def cell(line: int, at: int) -> str:
        return str(own[at](rows[line])) if at < len(own) else text.cell(rows[line], at - len(own))

    headings = [*leading, *map(name_title, frame.columns)]
    sheet.cells.show(len(rows), headings, cell, text.numeric(len(own)))


def show_preview(
    sheet: Sheet, text: FrameText, headings: list[str], row_numbers: NDArray[np.int32]
) -> None:
    """Show every row of a small frame, after the number that it has in its file."""
    sheet.cells.show(
        len(row_numbers),
        [_("Row"), *headings],
        lambda line, at: text.cell(line, at - 1) if at else str(row_numbers[line]),
        text.numeric(1),
    )
    sheet.fit_columns(is_sortable=False)
