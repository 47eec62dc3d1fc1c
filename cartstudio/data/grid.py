"""A file's cells by row and column, before the table in them is found."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cartstudio.data.cells import Cells, Indices, is_blank
from cartstudio.data.table import ImportOptions, Notice


@dataclass
class Layout:
    """Where in a grid the table is. Rows and columns are counted from 0."""

    header: int | None
    rows: Indices
    columns: dict[str, int]
    notices: list[Notice] = field(default_factory=list)


class Grid(ABC):
    height: int
    width: int
    found = ImportOptions()  # the sheet, separator and encoding that were used
    sheets: tuple[str, ...] = ()
    headings: Sequence[str] | None = None  # in formats that store them apart from the cells
    first_row = 0  # any above are instructions to the reader
    whole = True  # False if only the top was read, for a preview

    @abstractmethod
    def cells(self, column: int, rows: Indices) -> Cells:
        """One column at `rows`, which ascend."""

    @abstractmethod
    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        """The same, exactly as the file has them."""

    @abstractmethod
    def forget(self, column: int) -> None:
        """Free a column that will not be asked for again."""

    def review(self, layout: Layout, options: ImportOptions) -> list[Notice]:
        """What only this format can have to say about the table."""
        return []

    def afterword(self, layout: Layout) -> list[Notice]:
        """What it came across while the table's columns were taken from it."""
        return []

    def width_from(self, header: int | None, rows: Indices) -> int:
        """How many columns can belong to a table with these rows."""
        return self.width

    def heading_shift(self, header: int, rows: Indices) -> int:
        """How many columns to the right of its place in the header each heading belongs."""
        return 0

    def filled_rows(self) -> Indices:
        blank: Indices = np.arange(self.first_row, self.height)
        filled = np.arange(self.height) >= self.first_row
        for column in range(self.width):
            if len(blank):
                blank = blank[is_blank(self.cells(column, blank))]
        filled[blank] = False
        return np.flatnonzero(filled)


def take(cells: Cells, rows: Indices) -> Cells:
    """Without a copy where the rows, which ascend, have no gap."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return cells.slice(int(rows[0]), len(rows))
    return cells.take(rows)
