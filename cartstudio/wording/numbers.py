"""Numbers, percentages and dates, written as the user's region writes them."""

import re
from copy import copy
from datetime import date, datetime
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from cartstudio.wording.language import in_use

if TYPE_CHECKING:
    from babel import Locale

_MOST_PLACES_IN_A_PERCENTAGE = 6
_EXACT_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(.*)")


def whole(count: int) -> str:
    """Return a count with its thousands marked, as in `1,200`."""
    return _written(str(count), False, in_use().numbers)


def decimal(value: float, places: int) -> str:
    """Return a number with so many decimal places, as in `1,200.50`."""
    return _written(f"{value:.{places}f}", False, in_use().numbers)


def with_decimal_mark(digits: str) -> str:
    """Exact digits, such as those of a cut, with only their decimal point changed."""
    return digits.replace(".", decimal_mark())


def in_region(exact: str) -> str:
    """Rewrite a number, a date or a time from its form in JSON to that of the region."""
    found = _EXACT_DATE.fullmatch(exact)
    if found is None or not in_use().region:
        return with_decimal_mark(exact)
    year, month, day, clock = found.groups()
    return _date_form(in_use().numbers).format(y=year, M=month, d=day) + with_decimal_mark(clock)


def decimal_mark() -> str:
    return _symbol("decimal", in_use().numbers)


def group_mark() -> str:
    """Give the sign that marks the thousands."""
    return _symbol("group", in_use().numbers)


def date_order() -> Literal["day-first", "month-first"] | None:
    """Say how the region reads 03/04/2024. A region that writes the year first gives None."""
    form = _date_form(in_use().numbers) if in_use().region else "{y}"
    if form.startswith("{y}"):
        return None
    return "day-first" if form.startswith("{d}") else "month-first"


def percent(share: float, places: int | None = None) -> str:
    """Return a percentage. By default it is whole, unless rounding would claim none or all."""
    if places is None:
        places = places_needed(share)
    return _written(f"{share * 100:.{places}f}", True, in_use().numbers)


def fine_percent(share: float) -> str:
    """Return a percentage with a decimal if it is small, as a whole point is then a large
    change.
    """
    share = round(float(share), 9)
    return percent(share, 1 if 0.001 <= share < 0.0995 else None)


def signed(size: str, value: float, zero: str) -> str:
    """Return the written size of a change with the sign of its value, unless it is written as
    zero.
    """
    if size == zero:
        return size
    return f"+{size}" if value > 0 else f"\N{MINUS SIGN}{size}"


def long_date(day: date) -> str:
    """Return a date with its month spelled out, as in `3 November 2024`."""
    from babel.dates import format_date

    return format_date(day, "long", in_use().grammar)


def moment_text(moment: datetime, pattern: str) -> str:
    """Return a date and time in a Unicode pattern such as `LLL y`, with the language's own
    months.
    """
    from babel.dates import format_datetime

    return format_datetime(moment, pattern, locale=in_use().grammar)


def places_needed(share: float) -> int:
    """Return the fewest decimals with which a percentage does not wrongly claim none or all."""
    for places in range(_MOST_PLACES_IN_A_PERCENTAGE):
        if share in (0, 1) or round(share * 100, places) not in (0, 100):
            return places
    return _MOST_PLACES_IN_A_PERCENTAGE


@lru_cache(maxsize=4096)
def _written(digits: str, is_percent: bool, locale: "Locale") -> str:
    """The digits are already rounded. A large tree asks for the same few again and again."""
    value = Decimal(digits)
    if not value.is_finite():
        return "–"
    places = len(digits.partition(".")[2])
    pattern = (locale.percent_formats if is_percent else locale.decimal_formats)[None]
    value = (value.scaleb(-2) if is_percent else value) or Decimal(0)
    # Babel rounds to the context's 28 digits, and a float can have over 300.
    with localcontext(prec=len(digits) + 2):
        exact = copy(pattern)
        exact.frac_prec = (places, places)
        return str(exact.apply(value, locale))


@lru_cache
def _symbol(name: str, locale: "Locale") -> str:
    return str(locale.number_symbols["latn"][name])


@lru_cache
def _date_form(locale: "Locale") -> str:
    """Give the order and the mark of the region's short date, such as `{d}.{M}.{y}`."""
    pattern = re.sub("'.*?'", "", locale.date_formats["short"].pattern)
    parts = "".join(dict.fromkeys(re.findall("[dMy]", pattern)))
    mark = re.search("[-/.]", pattern)
    # Not translated: these are the only orders that are read back as the same day.
    if mark is None or parts not in ("dMy", "Mdy", "yMd") or (parts, mark[0]) == ("Mdy", "."):
        return "{y}-{M}-{d}"
    return mark[0].join(f"{{{part}}}" for part in parts)
