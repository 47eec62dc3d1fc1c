"""Which words beside a number are its unit, and which units are the same."""

import re

from cartstudio.data import hints
from cartstudio.data.cells import Cells, matches
from cartstudio.data.values.date_text import MONTHS
from cartstudio.data.values.number_text import CURRENCY, MEASURE

_NAMES_OF_UNIT = {
    unit: names.split() for names in hints.words("units.same") for unit in names.split()
}
_COMMON = re.compile(rf"({CURRENCY}|%)?(%|{CURRENCY}|{MEASURE})?")
# A price such as $12/hour has one part of its unit on each side of the number.
_PRICE = re.compile(rf"({CURRENCY})((?<![A-Za-z]).+|/.+|{hints.pattern('units.per')} .+)")
_CASE_MATTERS = re.compile(r".|m[A-Z].*|[KMGT]b")  # mW is not MW, nor Mb MB.
_LONGEST = 24
_NO_UNIT = hints.regex("units.never")
_PROPER_NAME = re.compile(rf"(?!{hints.pattern('units.capitalised')})[A-Z][a-z]+( [A-Z][a-z]+)+")


def is_common(unit: str) -> bool:
    """Return whether it is read in any cell, and not only where a whole column has it."""
    return _COMMON.fullmatch(unit) is not None


def names_of_unit(unit: str) -> list[str]:
    if unit in _NAMES_OF_UNIT or is_common(unit):
        return _NAMES_OF_UNIT.get(unit, [unit])
    singular = re.sub(r"(?<=[A-Za-z]{2})[sS]$", "", unit)
    is_word = len(singular) > 1 and singular[-1].isalpha()
    return list(dict.fromkeys([unit, singular, f"{singular}s"])) if is_word else [unit]


def same_unit(one: str, other: str) -> bool:
    """Return whether they are two spellings of one unit, such as kg and KGS, or Room and rooms."""
    if is_common(one) and is_common(other):
        return other in names_of_unit(one)
    return not _keys(one).isdisjoint(_keys(other))


def _keys(unit: str) -> set[str]:
    folded = unit if _CASE_MATTERS.fullmatch(unit) else unit.lower()
    return {*names_of_unit(folded), *names_of_unit(unit)}


def written_parts(unit: str) -> list[str]:
    """Return the texts that may stand for it before and after a number."""
    price = _PRICE.fullmatch(unit) if unit not in _NAMES_OF_UNIT else None
    return [name for part in (price.groups() if price else [unit]) for name in names_of_unit(part)]


def is_unit(word: str, texts: Cells) -> bool:
    """Return whether the texts that have this word are amounts, unlike 3A, 4th, 9 pm and 5 Main
    St.
    """
    if is_common(word):
        return True
    if len(word) > _LONGEST or word.lower().rstrip(".") in MONTHS:
        return False
    if _NO_UNIT.fullmatch(word.lower()) or _PROPER_NAME.fullmatch(word):
        return False
    if matches(texts, r"^[A-Z]{3}\PL").any():  # AED 500 is money, and ABC 500 a code.
        from babel.numbers import is_currency  # It is slow to load, and seldom needed.

        return is_currency(word[:3])
    if matches(texts, r"\d[.,]\d").any():
        return True
    return not matches(texts, r"^0\d|^\d+[A-Ha-f]$").any()
