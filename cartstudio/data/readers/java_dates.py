"""Dates in the patterns of Java's SimpleDateFormat, which ARFF files declare."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import pyarrow as pa

from cartstudio.data.cells import MOMENT, TEXT, Cells
from cartstudio.data.values.date_text import FIRST_SHORT_YEAR

_PART = re.compile(r"'((?:[^']|'')+)'|''|([A-Za-z])\2*|.")
# A run of letters that is not here means what its first letter does.
_DIRECTIVES = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"},
    **{"E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%f"},
    **{"Z": "%z", "X": "%z", "z": "%Z"},
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def epoch_in(pattern: str) -> str:
    """Writes Java's date 0, which is 1 January 1970, in the pattern."""
    return _EPOCH.strftime(_for_python(pattern))


def dates_in(cells: Sequence[str | None], pattern: str) -> Cells | None:
    """Reads the cells by the pattern, or gives None if one does not fit. Zones are dropped."""
    form = _for_python(pattern)
    try:
        moments = {cell: _moment(cell, form) for cell in set(cells) if cell}
    except (ValueError, re.error):
        return None
    values = pa.array([moments.get(cell or "") for cell in cells], MOMENT)
    if re.search("%[YymbBdj]", form):
        return values
    return values.cast(pa.time64("us")).cast(TEXT)


def _for_python(pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[2]:
            return _DIRECTIVES.get(part[0]) or _DIRECTIVES.get(part[2], part[0])
        return (part[1] or part[0]).replace("''", "'").replace("%", "%%")

    return _PART.sub(translated, pattern)


def _moment(text: str, form: str) -> datetime:
    moment = datetime.strptime(text, form).replace(tzinfo=None)
    is_last_century = "%y" in form and moment.year >= FIRST_SHORT_YEAR + 100
    return moment.replace(year=moment.year - 100) if is_last_century else moment
