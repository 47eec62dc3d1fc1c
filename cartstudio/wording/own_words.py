"""Words that the program itself puts into data. They are saved in English, and shown translated."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime

from cartstudio.data.drawing import SHAPES
from cartstudio.data.preparing.computing import MONTHS, WEEKDAYS
from cartstudio.data.table import DRAWING, PASTED, Reading
from cartstudio.tree.core.columns import Column
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.language import SOURCE_LANGUAGE, in_use
from cartstudio.wording.numbers import in_region, moment_text

_RANGE = re.compile(r"(?:up to |over (?P<low>\S+)(?: to )?)(?P<high>\S+)?")
_TRUTHS = ("FALSE", "TRUE")  # A workbook's own true and false are read as these.
_A_YEAR_FROM_MONDAY = 2024


def table_title(name: str) -> str:
    """Give a file's name, or the words for a table that has no file."""
    if name == DRAWING:
        return pgettext("the name of drawn data", "Drawing")
    return _("Pasted table") if name == PASTED else name


def value_title(value: str, values: Collection[str], reading: Reading | None = None) -> str:
    """Show one of a column's values. Those that the user's file holds stay just as they are."""
    if reading and reading.is_made:
        return made_title(value)
    if len(values) == 2 and tuple(sorted(values)) in (SHAPES, _TRUTHS):
        titles = _("circle"), _("triangle"), _("FALSE"), _("TRUE")
        return dict(zip((*SHAPES, *_TRUTHS), titles, strict=True)).get(value, value)
    return value


def value_titles(column: Column, values: Iterable[str]) -> list[str]:
    if len(column.categories) != 2 and not column.reading.is_made:  # There may be thousands.
        return list(values)
    return [value_title(value, column.categories, column.reading) for value in values]


def range_title(low: str | None, high: str | None) -> str:
    """Word a range between two cuts, which are exact digits. The first and the last lack one."""
    if low is None:
        return _("up to {high}", high=in_region(high or ""))
    if high is None:
        return _("over {low}", low=in_region(low))
    return _("over {low} to {high}", low=in_region(low), high=in_region(high))


def made_title(value: str) -> str:
    """Translate a value that a step made: a range, a month, a weekday, a yes or a no."""
    if found := _RANGE.fullmatch(value):
        return range_title(found["low"], found["high"])
    if in_use().code == SOURCE_LANGUAGE:
        return value
    if value in MONTHS:
        return moment_text(datetime(_A_YEAR_FROM_MONDAY, MONTHS.index(value) + 1, 1), "LLLL")
    if value in WEEKDAYS:
        return moment_text(datetime(_A_YEAR_FROM_MONDAY, 1, WEEKDAYS.index(value) + 1), "cccc")
    return {"no": _("no"), "yes": _("yes")}.get(value, value)
