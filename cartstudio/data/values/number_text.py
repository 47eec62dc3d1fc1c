"""Numbers as people write them: 1,234.50, 1 234,50 zł, (12), 7.5%."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import (
    STORED,
    TEXT,
    Cells,
    Floats,
    TwoWays,
    as_floats,
    as_mask,
    characters_beyond_ascii,
    concatenated,
    decoded,
    matches,
    may_have_digits,
    narrow_digits,
    number_text,
    raw_bytes,
    sample,
    shapes,
    trimmed,
)
from cartstudio.data.limits import EXACT_DIGITS
from cartstudio.data.table import DecimalMark

CURRENCY = hints.pattern("units.currencies")
MEASURE = hints.pattern("units.measures")
_GAP = "[ \u00a0\u202f\u2009]"
_GROUP = "[ \u00a0\u202f\u2009'’]"
RARE_CURRENCY = rf"[A-Z]{{3}}{_GAP}|{hints.pattern('units.rare_currencies')}|[A-Z]*\p{{Sc}}"


def _parts(before: str, after: str) -> str:
    return (
        rf"^(?P<open>\(?)(?P<sign>[-+−–]?){_GAP}?(?P<before>{before}|%|){_GAP}*(?P<inner>[-−(]?)"
        rf"(?P<digits>[.,]?\d(?:{_GROUP}?[\d.,])*)(?P<power>[eE][-+]?\d+|)"
        rf"{_GAP}*(?P<after>%|{CURRENCY}|{after}|)(?P<close>[-)]?)$"
    )


def _parts_in_any_unit(text: Cells) -> str:
    """Takes in words and signs such as bhp, sq. ft, kg/m2 and l/100 km, but no second number.

    Only the text's own letters are listed, as all of Unicode's are slow to compile.
    """
    others = sorted(characters_beyond_ascii(text))
    letters = "A-Za-z" + "".join(filter(str.isalpha, others))
    accents = "".join(each for each in others if unicodedata.category(each).startswith("M"))
    measure = (
        rf"""(?:[{letters}{accents}\p{{Sc}}°%‰/"″′][.·²³]?|[ '-][{letters}]|"""
        rf"/ ?(?:10+|24) ?[{letters}]| ?(?:(?:m|ft|in|/s)\^?[23]|H2O|CO2))+"
    )
    return _parts(f"{CURRENCY}|{RARE_CURRENCY}", f"{MEASURE}|{measure}")


_PARTS = _parts(CURRENCY, MEASURE)
_ACCOUNTANTS_ZERO = rf"^([$€£¥]){_GAP}*-$|^-{_GAP}*([$€£¥])$"
_GROUPED = {
    ".": r"^(\d*|[1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$",
    ",": r"^(\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?$",
}
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_BARE = r"^-?\d+([.,]\d+)?([eE][-+]?\d+)?$"
_is_either_way = re.compile(_EITHER_WAY, re.ASCII).match
_is_bare = re.compile(_BARE, re.ASCII).match
PADDED = r"^0\d+$"
TOO_LONG = rf"^\d{{{EXACT_DIGITS + 1},}}$"


@dataclass(frozen=True)
class Numbers(TwoWays):
    """The first way reads a decimal point, and the second a decimal comma."""

    units: Cells  # This is the currency, measure or % beside each, or "".


def scan_numbers(raw: Cells, any_unit: bool = False) -> Numbers:
    """Return every text as a number, both ways. The texts must not be null."""
    text = trimmed(raw)
    stored = as_mask(pc.ends_with(raw, STORED))
    bare = matches(text, _BARE) & (stored | ~matches(text, _EITHER_WAY))
    point = np.full(len(text), np.nan)
    point[bare] = as_floats(pc.replace_substring(text.filter(bare), ",", "."))
    comma = point.copy()
    point[as_mask(pc.match_substring(text, ","))] = np.nan
    comma[as_mask(pc.match_substring(text, ".")) & ~stored] = np.nan
    units = _no_units(text)
    if not bare.all():
        point[~bare], comma[~bare], found = _scan_formatted(text.filter(~bare), any_unit)
        units = pc.replace_with_mask(units, pa.array(~bare), found)
    point[np.isinf(point)] = comma[np.isinf(comma)] = np.nan
    return Numbers(point, comma, units)


def _no_units(text: Cells) -> Cells:
    return pa.repeat(pa.scalar("", TEXT), len(text))


def _scan_formatted(text: Cells, any_unit: bool) -> tuple[Floats, Floats, Cells]:
    text = pc.replace_substring_regex(narrow_digits(text), _ACCOUNTANTS_ZERO, r"\10\2")
    if not may_have_digits(text):
        return np.full(len(text), np.nan), np.full(len(text), np.nan), _no_units(text)
    found = pc.extract_regex(text, _parts_in_any_unit(text) if any_unit else _PARTS)
    opening, sign, before, inner, digits, power, after, close = (
        part.fill_null("") for part in found.flatten()
    )
    signs = concatenated(opening, sign, inner, close)
    units = concatenated(trimmed(before), after)
    sound = as_mask(found.is_valid()) & matches(signs, r"^([-+−–]?|\(\))$")
    if any_unit:
        sound &= ~matches(after, "^['-]")  # This rules out 10-Jan and 5-star.
    percent = matches(units, "^%$")
    # An exponent gives exactly 0.075 for 7.5%, where a division might not.
    shifted = percent & matches(power, "^$")
    power = pc.if_else(shifted, pa.scalar("e-2", TEXT), power)
    scale = np.where(matches(signs, r"^\+?$"), 1.0, -1.0) / np.where(percent & ~shifted, 100, 1)
    digits = pc.replace_substring_regex(digits, _GROUP, " ")
    ways = []
    for mark, grouping in ((".", "[, ]"), (",", "[. ]")):
        fits = sound & matches(digits, _GROUPED[mark])
        plain = pc.replace_substring_regex(digits.filter(fits), grouping, "")
        values = np.full(len(text), np.nan)
        values[fits] = as_floats(
            concatenated(pc.replace_substring(plain, ",", "."), power.filter(fits))
        )
        ways.append(values * scale)
    return ways[0], ways[1], units


def number_signs(text: Cells, known: Sequence[str]) -> tuple[str, ...]:
    """Give what stands beside the digits of these numbers, but for the `known` and a leading
    sign.
    """
    beside = pc.replace_substring_regex(shapes(text), r"^[-+]|[eE][-+]?\d+|\d+", "")
    rest = "".join(beside.unique().to_pylist())
    for each in sorted(known, key=len, reverse=True):
        rest = rest.replace(each, "")
    return tuple(sorted(set(rest)))


def plain_numbers(text: Cells) -> tuple[Cells, DecimalMark | None] | None:
    """This is the quick way, for a column of nothing but bare numbers that leave no room for
    doubt.
    """
    some = sample(text, 200).to_pylist()
    if not some or not all(map(_is_bare, some)):
        return None
    telling = "".join(filterfalse(_is_either_way, some))
    mark: DecimalMark | None = "," if "," in telling else "." if "." in telling else None
    numbers = cast_bare(decoded(text), mark)
    return None if numbers is None else (numbers, mark)


def cast_bare(text: Cells, mark: DecimalMark | None) -> Cells | None:
    """Cast the cells to numbers, or return None unless all are numbers with this decimal mark.

    With no mark, they must all be whole numbers that are not codes.
    """
    if text.null_count == len(text):
        return pa.nulls(len(text), pa.float64())
    data, starts = raw_bytes(text)
    if mark is None:
        lengths = np.diff(starts)
        longest = lengths.max()
        if longest == 1 and len(data) == len(text) and (digits := data - ord("0")).max() < 10:
            return pa.array(digits.astype(np.int32))
        padded = (data.take(starts[:-1], mode="clip") == ord("0")) & (lengths > 1)
        if longest > EXACT_DIGITS or padded.any() or (data == ord(".")).any():
            return None
        if longest < 10 and (data - ord("0")).max(initial=0) < 10:
            with suppress(pa.ArrowInvalid):
                return text.cast(pa.int32())
    elif mark == ",":
        if (data == ord(".")).any():
            return None
        text = pc.replace_substring(text, ",", ".")
    try:
        numbers = text.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    finite = np.count_nonzero(np.isfinite(numbers.to_numpy(zero_copy_only=False)))
    return numbers if finite == len(text) - text.null_count else None


def worth_keeping(text: Cells, numbers: Cells) -> bool:
    """Return whether the text is needed to retype these numbers as categories, as 1.50 would be
    lost.
    """
    some = sample(text, 2000)
    if len(text) > 2000 and 2 * len(some.unique()) > len(some):
        return False
    return not number_text(sample(numbers, 2000)).equals(some)
