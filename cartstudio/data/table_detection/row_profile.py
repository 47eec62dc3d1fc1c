"""What a table's rows look like, so that titles, headings and notes stand out from them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cartstudio.data.cells import Indices, as_text, trimmed
from cartstudio.data.readers.grid import Grid
from cartstudio.data.values.blank_markers import is_blank_quantity
from cartstudio.data.values.number_text import CURRENCY, MEASURE

Row = Sequence[str]

MOST_COLUMNS_SEEN = 200
# Rough on purpose: it only has to tell numbers and dates from words.
_QUANTITY = re.compile(
    rf"[-+−(<>]?\s?(?:{CURRENCY})?\s?[-(]?[.,]?\d[\d\s.,'’/:-]*(?:[eE][-+]?\d+|T[\d:.+Z-]+)?"
    rf"\s?(?:%|[AP]M|{CURRENCY}|{MEASURE})?\)?"
    r"|\d\d?[ -]?[^\W\d]{3,9}\.?[ -]?\d{2,4}|[^\W\d]{3,9}\.? \d\d?, \d{4}"
)
_DATE = re.compile(r"\d[-/]\d|\.\d\d?\.\d|[^\W\d]{3}.*\d\d$")


@lru_cache(maxsize=8192)
def looks_like_quantity(text: str) -> bool:
    return len(text) < 60 and _QUANTITY.fullmatch(text) is not None


def filled(row: Row) -> int:
    return len(row) - row.count("")


def read_rows(grid: Grid, rows: Indices, columns: Sequence[int]) -> list[Row]:
    """Gives the rows as trimmed text, with "" for a blank."""
    texts = [trimmed(as_text(grid.cells(at, rows))).fill_null("").to_pylist() for at in columns]
    return list(zip(*texts, strict=True))


class RowProfile:
    """What each column usually holds, going by some rows that are mostly data."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._seen = [Counter(filter(None, column)) for column in zip(*rows, strict=True)]
        self._rows = Counter(rows)
        self.quantities: list[int] = []  # These are the columns of numbers or dates.
        self.texts: list[int] = []
        # In these columns, over a fifth of the different texts are dates.
        self._dated: set[int] = set()
        for at, seen in enumerate(self._seen):
            values = sum(uses for text, uses in seen.items() if looks_like_quantity(text))
            others = (text for text in seen if values and not looks_like_quantity(text))
            blanks = sum(seen[text] for text in others if is_blank_quantity(text))
            if seen:
                (self.quantities if 2 * values > seen.total() - blanks else self.texts).append(at)
            if at in self.quantities and 5 * len(list(filter(_DATE.search, seen))) > len(seen):
                self._dated.add(at)
        self.width = len(self.quantities) + len(self.texts)

    def _belongs(self, text: str, at: int) -> bool:
        return looks_like_quantity(text) and (at in self._dated or not _DATE.search(text))

    def values(self, row: Row) -> int:
        """How many of its cells are the numbers or dates that their columns call for."""
        return sum(self._belongs(row[at], at) for at in self.quantities)

    def words(self, row: Row) -> int:
        """How many of its cells are words where numbers or dates belong."""
        misfits = (row[at] for at in self.quantities if not self._belongs(row[at], at))
        return sum(not is_blank_quantity(text) for text in misfits)

    def foreign(self, row: Row) -> bool:
        """Return whether it has a text of its own in a column that otherwise holds just a few."""
        columns = ((row[at], self._seen[at]) for at in self.texts)
        return any(
            text and text not in seen and min(seen.values()) >= 5 and not is_blank_quantity(text)
            for text, seen in columns
        )

    def familiar(self, row: Row) -> int:
        """How many of its texts other rows have too, in the same column."""
        return sum(self._seen[at][row[at]] > self._rows[row] for at in self.texts)
