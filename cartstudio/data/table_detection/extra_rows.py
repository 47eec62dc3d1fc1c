"""Rows in and below a table that are not data: units, repeated headings, totals and notes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cartstudio.data import hints
from cartstudio.data.cells import (
    MOMENT,
    TEXT,
    Cells,
    Indices,
    as_floats,
    decoded,
    evenly_spaced,
    has_bytes,
    is_text,
    matches,
)
from cartstudio.data.readers.grid import Grid
from cartstudio.data.table_detection.row_profile import Row, RowProfile, filled, read_rows
from cartstudio.data.values.number_text import CURRENCY, MEASURE, scan_numbers

_TOTAL_WORDS = hints.pattern("rows.totals")
_SUBTOTAL_WORDS = hints.pattern("rows.subtotals")
_TOTAL = rf"(?i)^\s*({_TOTAL_WORDS}([ :(].{{0,30}})?|.{{1,40}} {_SUBTOTAL_WORDS}:?)\s*$"
_STATISTIC = re.compile(rf"(?i)({_TOTAL_WORDS}|{hints.pattern('rows.statistics')}):?")
_NOTE = re.compile(rf"(?i)[*†‡©]|#\s|```|.*:$|{hints.pattern('rows.notes')}")
_UNIT = re.compile(
    rf"[(\[].*[)\]]|[-–=:]+|[%#]|{CURRENCY}|{MEASURE}|\w{{1,4}}/\w{{1,4}}(?<![nN]/[aA])"
)
_BOTTOM_ROWS = 40
_MOST_GAPS = 30
_MOST_CHECKED = 20_000


class ExtraRows:
    """Finds the rows that are not data. If `cautious`, as in scoring, it needs strong evidence."""

    def __init__(
        self,
        grid: Grid,
        rows: Indices,
        columns: Sequence[int],
        headings: Row | None,
        cautious: bool,
    ) -> None:
        self._grid = grid
        self._rows = rows
        self._columns = columns
        self._headings = headings
        self._cautious = cautious
        count = len(rows)
        seen = np.union1d(evenly_spaced(count, 100), np.arange(max(count - _BOTTOM_ROWS, 0), count))
        self._seen = dict(zip(seen.tolist(), read_rows(grid, rows[seen], columns), strict=True))
        usual = np.median([filled(row) for row in self._seen.values()])
        self._profile = RowProfile([row for row in self._seen.values() if 2 * filled(row) > usual])
        self._width = max(self._profile.width, filled(headings or ()))

    def find(self) -> dict[str, list[int]]:
        """Lists the rows under "units", "headings", "totals", "notes" and "another" table."""
        kinds: dict[str, list[int]]
        if not self._cautious and (end := self._next_table()):
            first = ExtraRows(self._grid, self._rows[:end], self._columns, self._headings, False)
            kinds = first.find()
            return kinds | {"another": kinds.get("another", []) + self._rows[end:].tolist()}
        found = self._inside() | (self._at_bottom() if self._grid.whole else {})
        if self._headings and len(self._rows) > 2 and self._is_units(self._seen[0]):
            found[0] = "units"
        kinds = {}
        for place in sorted(found):
            kinds.setdefault(found[place], []).append(int(self._rows[place]))
        return kinds

    def _is_units(self, row: Row) -> bool:
        profile = self._profile
        if profile.values(row) or not any(row[at] for at in profile.quantities):
            return False
        if all(_UNIT.fullmatch(text) for text in row if text):
            return profile.words(row) > 0 or not self._cautious
        wordy = profile.words(row) >= max(2, len(profile.quantities) / 2)
        return wordy and not profile.familiar(row) and not self._cautious

    def _inside(self) -> dict[int, str]:
        """Finds subtotals, and headings that are repeated for each page or pasted part."""
        first = self._grid.cells(self._columns[0], self._rows)
        if not is_text(first):
            return {}
        heading = self._headings[0][:200] if self._headings else ""
        if self._cautious and heading and not has_bytes(first, heading.encode()):
            return {}
        heading = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", heading)  # This escapes the signs for RE2.
        pattern = rf"{_TOTAL}|^\s*{heading}\s*$" if heading else _TOTAL
        places = np.flatnonzero(matches(first, pattern))[:_MOST_CHECKED]
        rows = read_rows(self._grid, self._rows[places], self._columns) if len(places) else []
        # A label such as Average is an ordinary value if it also starts ordinary rows.
        ordinary = {row[0] for row in rows if not self._lacks_texts(row, 0)}
        found = {}
        for place, row in zip(places.tolist(), rows, strict=True):
            if row == self._headings and filled(row) > 1:
                found[place] = "headings"
            elif (
                row[0] not in ordinary
                and re.match(_TOTAL, row[0])
                and not self._cautious
                and self._profile.values(row)
            ):
                found[place] = "totals"
        return found

    def _lacks_texts(self, row: Row, label: int | None) -> bool:
        others = [row[at] for at in self._profile.texts if at != label]
        return bool(others) and not any(text.strip("-–") for text in others)

    def _at_bottom(self) -> dict[int, str]:
        count = len(self._rows)
        found: dict[int, str] = {}
        sure: dict[int, str] = {}
        for place in range(count - 1, max(count - 1 - _BOTTOM_ROWS, 0), -1):
            row = self._seen[place]
            if self._is_total(row, place):
                found[place] = "totals"
                strong = True
            elif self._may_be_note(row, place):
                found[place] = "notes"
                strong = self._reads_as_note(row, place)
            else:
                break
            if strong:
                sure = dict(found)
        # A row of few cells counts as a note by that alone only if the rows above are full.
        above = [filled(row) for place, row in self._seen.items() if place not in found]
        full = self._width > 3 and len(above) > 2 and sum(above) >= 0.9 * self._width * len(above)
        return found if full and not self._cautious else sure

    def _is_total(self, row: Row, place: int) -> bool:
        profile = self._profile
        if not profile.values(row):
            return False
        if self._among_statistics(row, place) and not self._cautious:
            return True
        label = next((at for at, text in enumerate(row) if re.match(_TOTAL, text)), None)
        if label is None:
            unnamed = self._lacks_texts(row, None) if profile.texts else self._is_largest(row)
            return unnamed and self._adds_up(row, place)
        exact = re.fullmatch(f"(?i)({_TOTAL_WORDS}):?", row[label]) is not None
        if label in profile.quantities or self._lacks_texts(row, label):
            stands_out = True
        else:
            stands_out = exact and profile.texts == [label]
        if self._cautious and not self._follows_gap(place):
            stands_out = label in profile.quantities
        return (stands_out and not profile.familiar(row)) or self._adds_up(row, place)

    def _among_statistics(self, row: Row, place: int) -> bool:
        """A word such as Max may be a name if it is alone, but not if it is next to Min."""
        beside = (self._seen.get(place + step, row)[0] for step in (-1, 1))
        return (
            _STATISTIC.fullmatch(row[0]) is not None
            and any(label != row[0] and _STATISTIC.fullmatch(label) for label in beside)
            and not self._profile.familiar(row)
        )

    def _is_largest(self, row: Row) -> bool:
        at = [at for at in self._profile.quantities if row[at]][-1]
        others = [other[at] for other in self._seen.values() if other is not row]
        values = scan_numbers(pa.array([row[at], *others], TEXT)).read(second=False)
        return len(others) > 4 and bool(values[0] > np.nan_to_num(values[1:]).max())

    def _adds_up(self, row: Row, place: int) -> bool:
        """Return whether its last number (or two, with no text to go by) is the sum of those
        above.
        """
        columns = [at for at in self._profile.quantities if row[at]]
        return all(
            _ends_in_its_sum(self._grid.cells(self._columns[at], self._rows[: place + 1]))
            for at in columns[-1 if self._profile.texts else -2 :]
        )

    def _next_table(self) -> int | None:
        """Finds where another table starts: at other headings, after a gap in the lower half."""
        profile = self._profile
        count = len(self._rows)
        starts = np.flatnonzero(np.diff(self._rows) > 1) + 1
        for start in starts[2 * starts > count][:_MOST_GAPS].tolist():
            rows = read_rows(self._grid, self._rows[start : start + 4], self._columns)
            rows = rows[1:] if filled(rows[0]) == 1 else rows
            if len(rows) < 2 or rows[0] == self._headings or filled(rows[0]) < 2:
                continue
            if profile.values(rows[0]) or not profile.words(rows[0]):
                continue
            above = RowProfile([row for place, row in self._seen.items() if place < start])
            strange = above.familiar(self._seen[0]) and not any(map(above.familiar, rows))
            if strange or (profile.words(rows[0]) > 1 and not above.familiar(rows[0])):
                return int(start)
        return None

    def _follows_gap(self, place: int) -> bool:
        return bool(self._rows[place] > self._rows[place - 1] + 1)

    def _may_be_note(self, row: Row, place: int) -> bool:
        profile = self._profile
        if profile.familiar(row):
            return False
        if filled(row) > max(self._width / 2, 1):  # A sentence may have been split at its commas.
            return self._follows_gap(place) and profile.words(row) > 0 and not profile.values(row)
        first = next((text for text in row if text), "")
        return not profile.values(row) or bool(_NOTE.match(first))

    def _reads_as_note(self, row: Row, place: int) -> bool:
        first = next((text for text in row if text), "")
        apart = self._follows_gap(place)
        if self._width == 1 and self._profile.texts:
            return bool(apart and _NOTE.match(first)) or first == "```"
        prose = len(first.split()) >= 3 and not self._profile.values(row)
        out_of_place = self._profile.words(row) > 0
        return bool(_NOTE.match(first)) or int(apart) + prose + out_of_place >= 2


def _ends_in_its_sum(cells: Cells) -> bool:
    cells = cells.drop_null()
    if is_text(cells):
        numbers = scan_numbers(decoded(cells))
        ways = [numbers.read(False), numbers.read(True)]
    else:
        ways = [] if cells.type == MOMENT else [as_floats(cells)]
    with np.errstate(all="ignore"):
        return any(
            values[-1] != 0
            and np.count_nonzero(values[:-1]) > 2
            and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6)
            for values in ways
        )
