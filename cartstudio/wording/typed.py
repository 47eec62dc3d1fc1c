"""Numbers and dates as the user types them, and as a field shows them so that they read back.

Either decimal mark is understood. Only the likes of 1,234 and 03/04/2024 can be read in two ways,
and they are read as the region writes them. `export/web/form.js` does the same in a browser.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from cartstudio.data.table import Reading
from cartstudio.data.values.date_text import with_year_first
from cartstudio.data.values.typed_text import parse_number
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.columns import Column, number_text
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import quoted
from cartstudio.wording.numbers import date_order, decimal_mark, group_mark, in_region
from cartstudio.wording.own_words import value_titles

_EITHER_WAY = re.compile(r"([^\d.,]*)([1-9]\d{0,2})([.,])(\d{3})(\D*)", re.ASCII)
_SLACK = 3  # A number is still likely this many times beyond its column's range.
_NO_COLUMN = Reading("number")


class AmbiguousNumber(CartStudioError):
    """Its two readings are a thousand times apart, and nothing chooses between them."""


def read_number(text: str) -> float:
    """Read a number that belongs to no column.

    A percent sign is ignored, as the field has a unit.
    """
    number = parse_number(_settled_number(text.replace("%", "").strip(), _NO_COLUMN))
    if number is None:
        raise CartStudioError(_("{text} is not a number.", text=quoted(text, 20)))
    return number


def number_as_typed(number: float) -> str:
    """Write the text from which `read_number` gives this number back."""
    return in_region(number_text(number))


def read_value(column: Column, text: str) -> float:
    """Read a column's value, or NaN. An ambiguous number, or another unit, raises an error."""
    if column.kind == "number":
        return column.read(_settled_number(text, column.reading))
    if column.has_categories and math.isnan(column.read(text)):
        titles = value_titles(column, column.categories)
        return float(titles.index(text)) if text in titles else math.nan
    if column.kind == "duration":
        return column.read(re.sub(r"(?<=\d),(?=\d)", ".", text))
    if column.kind in ("date", "time") and (order := date_order()):
        return column.read(with_year_first(text, order))
    return column.read(text)


def read_strictly(column: Column, text: str) -> float:
    """Read as `read_value` does, but raise an error in place of giving a blank."""
    if math.isnan(value := read_value(column, text)):
        raise CartStudioError(message("editing.not_a_value", text=text, name=column.name))
    return value


def as_typed(column: Column, value: float) -> str:
    """Write the text from which `read_value` gives this value back."""
    if column.has_categories:
        return column.show(value)
    if column.kind != "number" or not math.isfinite(value):
        return in_region(column.show(value))
    is_percent = column.reading.is_percent
    digits = f"{Decimal(repr(float(value))).scaleb(2):f}" if is_percent else column.show(value)
    digits = in_region(digits)
    unit = "%" if is_percent else ""
    with suppress(AmbiguousNumber):
        if _settled_number(digits + unit, column.reading).count(decimal_mark()):
            return digits + unit
    # One more place keeps the decimal mark from being read as a thousands mark.
    return f"{digits}0{unit}" if _EITHER_WAY.fullmatch(digits) else digits + unit


def cuts_as_typed(column: Column, cuts: Sequence[float]) -> str:
    """Write the text from which `read_cuts` gives these cuts back: `150, 250`, or `1,5; 2,5`."""
    return list_as_typed([_cut_as_typed(column, cut) for cut in cuts])


def list_as_typed(texts: Sequence[str]) -> str:
    """Where the comma is the decimal mark, even whole numbers are parted by semicolons."""
    has_commas = decimal_mark() == "," or any("," in text for text in texts)
    return ("; " if has_commas else ", ").join(texts)


def read_cuts(column: Column, text: str, present: Sequence[float] = ()) -> list[float]:
    """A cut that reads as one of those `present` is exactly that one.

    Other text raises an error.
    """
    shown = {_cut_as_typed(column, cut): cut for cut in present if math.isfinite(cut)}
    parts = [part.strip() for part in _parts(column, text) if part.strip()] or [text]
    return [shown[part] if part in shown else read_strictly(column, part) for part in parts]


def sought_exactly(text: str) -> str:
    """Rewrite a number or a date that is searched for as JSON has it. Other text stays as it is."""
    if not re.search("[%a-zA-Z]", text):
        with suppress(CartStudioError):
            return number_text(read_number(text))
    return with_year_first(text.strip(), date_order() or "day-first").lower()


def likely_sizes(reading: Reading) -> tuple[float, float] | None:
    """Give the least and greatest size that a number is likely to have, as it is typed."""
    if reading.magnitudes is None:
        return None
    scale = 100 if "%" in reading.units else 1
    return reading.magnitudes.low * scale / _SLACK, reading.magnitudes.high * scale * _SLACK


def _settled_number(text: str, reading: Reading) -> str:
    """Rewrite an ambiguous number, such as 1,234, as 1234 or as 1,2340.

    The region decides, unless only the other reading is of the column's size. That one is then
    taken if the file writes it so, and otherwise the user is asked.
    """
    if (found := _EITHER_WAY.fullmatch(text)) is None:
        return text
    before, units, mark, rest, after = found.groups()
    is_decimal = {decimal_mark(): True, group_mark(): False}.get(mark)
    if sizes := likely_sizes(reading):
        both = float(f"{units}.{rest}"), float(units + rest)
        fits_small, fits_large = (sizes[0] <= size <= sizes[1] for size in both)
        if fits_small != fits_large and is_decimal != fits_small:
            is_as_in_file = fits_small == (mark == reading.decimal_mark)
            is_decimal = fits_small if is_decimal is None or is_as_in_file else None
    large = f"{before}{units}{rest}{after}"
    if is_decimal is None:
        small = f"{before}{units}{decimal_mark()}{rest}0{after}"
        raise AmbiguousNumber(
            _(
                "{text} can be read in two ways. Type {large} or {small}.",
                text=quoted(text),
                large=large.strip(),
                small=small.strip(),
            )
        )
    return f"{before}{units}{mark}{rest}0{after}" if is_decimal else large


def _parts(column: Column, text: str) -> list[str]:
    """A comma between digits belongs to a number. A date or a category may hold any comma."""
    if column.kind != "number" and not math.isnan(read_value(column, text)):
        return [text]
    if ";" in text:
        return text.split(";")
    if column.kind != "number":
        return text.split(",")
    spaced = text.split(" ")
    is_one = group_mark().isspace() and parse_number(text) is not None
    if (
        len(spaced) > 1
        and not is_one
        and all(re.fullmatch(r"(-?\d([\d.,]*\d)?)?", part) for part in spaced)
    ):
        return spaced
    # A comma that starts a number, as in -,5, is its decimal mark.
    return re.split(r"(?<=[^\d\s-]),|(?<=\d\s),|,(?!\d)", text)


def _cut_as_typed(column: Column, cut: float) -> str:
    """A cut halfway between whole numbers is written as it is in the tree's boxes."""
    if not math.isfinite(cut):
        return ""
    return as_typed(column, cut - 0.5 * (column.is_whole and cut % 1 == 0.5))
