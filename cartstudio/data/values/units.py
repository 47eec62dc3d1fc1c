"""Which words beside a number are its unit, and which units are the same."""

import re

from cartstudio.data.cells import Cells, matches
from cartstudio.data.values.date_text import MONTHS
from cartstudio.data.values.number_text import CURRENCY, MEASURE

_SAME_UNITS = (
    *("$ US$ USD", "€ EUR", "£ GBP", "¥ ￥ 円 JPY", "₹ Rs Rs. INR", "₽ руб руб. RUB", "zł PLN"),
    *("Kč CZK", "Ft HUF", "Fr. CHF", "kr kr.", "R$ BRL", "A$ AU$ AUD", "C$ CA$ CAD", "NZ$ NZD"),
    *("lb lbs", "l L", "ml mL", "s sec", "min mins", "h hr hrs hour hours", "day days"),
    *("week weeks", "month months", "year years yr yrs", "unit units pcs", "°C ℃"),
    *("mg/dl mg/dL", "mmol/l mmol/L"),
)
_NAMES_OF_UNIT = {unit: names.split() for names in _SAME_UNITS for unit in names.split()}
_COMMON = re.compile(rf"({CURRENCY}|%)?(%|{CURRENCY}|{MEASURE})?")
_PRICE = re.compile(rf"({CURRENCY})((?<![A-Za-z]).+|/.+|per .+)")  # the two parts of $12/hour
_CASE_MATTERS = re.compile(r".|m[A-Z].*|[KMGT]b")  # mW is not MW, nor Mb MB
_LONGEST = 24
_NO_UNIT = re.compile(
    r"(st|nd|rd|th|e|er|re|[eè]me|s?te|[ºª]|[ap]\.?m\.?|o'clock)( .*)?|de|(.* )?(or|and|to) .*|"
    r"(.* )?(street|road|ave|avenue|lane|drive|way|blvd|boulevard)\.?|.* (st|rd|ln|dr|ct|pl)\.?"
)
_PROPER_NAME = re.compile(r"(?!Sq|Cu|Fl|Metric|.* Per )[A-Z][a-z]+( [A-Z][a-z]+)+")


def is_common(unit: str) -> bool:
    """Whether it is read in any cell, and not only where a whole column has it."""
    return _COMMON.fullmatch(unit) is not None


def names_of_unit(unit: str) -> list[str]:
    if unit in _NAMES_OF_UNIT or is_common(unit):
        return _NAMES_OF_UNIT.get(unit, [unit])
    singular = re.sub(r"(?<=[A-Za-z]{2})[sS]$", "", unit)
    is_word = len(singular) > 1 and singular[-1].isalpha()
    return list(dict.fromkeys([unit, singular, f"{singular}s"])) if is_word else [unit]


def same_unit(one: str, other: str) -> bool:
    """Such as kg and KGS, or Room and rooms."""
    if is_common(one) and is_common(other):
        return other in names_of_unit(one)
    return not _keys(one).isdisjoint(_keys(other))


def _keys(unit: str) -> set[str]:
    folded = unit if _CASE_MATTERS.fullmatch(unit) else unit.lower()
    return {*names_of_unit(folded), *names_of_unit(unit)}


def written_parts(unit: str) -> list[str]:
    """The texts that may stand for it before and after a number."""
    price = _PRICE.fullmatch(unit) if unit not in _NAMES_OF_UNIT else None
    return [name for part in (price.groups() if price else [unit]) for name in names_of_unit(part)]


def is_unit(word: str, texts: Cells) -> bool:
    """Whether the texts that have this word are amounts, unlike 3A, 4th, 9 pm and 5 Main St."""
    if is_common(word):
        return True
    if len(word) > _LONGEST or word.lower().rstrip(".") in MONTHS:
        return False
    if _NO_UNIT.fullmatch(word.lower()) or _PROPER_NAME.fullmatch(word):
        return False
    if matches(texts, r"^[A-Z]{3}\PL").any():  # AED 500 is money, and ABC 500 a code
        from babel.numbers import is_currency  # It is slow to load, and seldom needed.

        return is_currency(word[:3])
    if matches(texts, r"\d[.,]\d").any():
        return True
    return not matches(texts, r"^0\d|^\d+[A-Ha-f]$").any()
