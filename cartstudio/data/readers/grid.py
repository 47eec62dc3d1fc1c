"""A file's cells by row and column, before the table in them is found."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cartstudio.data.cells import Cells, Indices, Mask, is_blank
from cartstudio.data.table import DecimalMark, Declared, ImportOptions
from cartstudio.notices import Notice


@dataclass
class TableRange:
    """Where in a grid the table is. Rows and columns are counted from 0."""

    header: int | None
    rows: Indices
    columns: dict[str, int]
    notices: list[Notice[ImportOptions]] = field(default_factory=list)
    # This keeps the heading that the file has where a label or a question gave the name.
    codes: dict[int, str] = field(default_factory=dict)
    declared: Mapping[int, Declared] = field(default_factory=dict)


class Grid(ABC):
    height: int
    width: int
    found = ImportOptions()  # These are the sheet, separator and encoding that were used.
    sheets: tuple[str, ...] = ()
    headings: Sequence[str] | None = None  # Only some formats store them apart from the cells.
    titles: Mapping[int, str] = {}  # These variable labels are shown in place of those headings.
    declared: Mapping[int, Declared] = {}
    hidden_rows: Sequence[int] = ()
    notices: Sequence[Notice[ImportOptions]] = ()  # These say which part of the file was read.
    # These are the marks of the columns that were converted while reading.
    decimal_marks: Mapping[int, DecimalMark | None] = {}
    first_row = 0  # Any rows above it are instructions to the reader.
    whole = True  # This is False if only the top was read, for a preview.

    @abstractmethod
    def cells(self, column: int, rows: Indices) -> Cells:
        """Gives one column's cells in these rows, which must be in rising order."""

    @abstractmethod
    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        """Gives one column's cells in these rows, exactly as the file has them."""

    @abstractmethod
    def forget(self, column: int) -> None:
        """Free a column that will not be asked for again."""

    def format_notices(
        self, table_range: TableRange, options: ImportOptions
    ) -> list[Notice[ImportOptions]]:
        """Notices peculiar to this format, once the table has been found."""
        return []

    def cell_notices(self, table_range: TableRange) -> list[Notice[ImportOptions]]:
        """Notices about the cells, once the table's columns have been taken."""
        return []

    def width_from(self, header: int | None, rows: Indices) -> int:
        """How many columns can belong to a table with these rows."""
        return self.width

    def heading_shift(self, header: int, rows: Indices) -> int:
        """Work out how many columns to the right of its place in the header each heading
        belongs.
        """
        return 0

    def blank(self, column: int, rows: Indices) -> Mask:
        return is_blank(self.cells(column, rows))

    def filled_rows(self) -> Indices:
        blank: Indices = np.arange(self.first_row, self.height)
        filled = np.ones(self.height, dtype=bool)
        for column in range(self.width):
            if len(blank):
                blank = blank[self.blank(column, blank)]
        filled[blank] = filled[: self.first_row] = False
        return np.flatnonzero(filled)


def take(cells: Cells, rows: Indices, start: int = 0) -> Cells:
    """Takes rows from cells that begin at row `start`, with no copy if the rows have no gap."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return cells.slice(int(rows[0]) - start, len(rows))
    return cells.take(rows - start)
