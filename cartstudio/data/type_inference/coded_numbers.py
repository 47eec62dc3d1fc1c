"""Numbers that are no amounts: codes for blank, postcodes, and dates that lost their format."""

import re
from dataclasses import replace

import numpy as np

from cartstudio.data import hints
from cartstudio.data.cells import Floats, as_text
from cartstudio.data.type_inference.raw_column import RawColumn, TypedColumn
from cartstudio.data.values.date_text import SERIALS, as_datetimes, iso_day, moments_from_numbers
from cartstudio.data.values.ordered_scales import is_non_answer
from cartstudio.data.values.spelling import heading_words
from cartstudio.messages import message

_HIGH_CODES = {10.0**digits - less for digits in range(2, 10) for less in (1, 2, 3)}
_LOW_CODES = {-1.0, -7.0, -8.0, -9.0, -77.0, -88.0, -888.0, *(-code for code in _HIGH_CODES)}
_CODE_HEADING = hints.regex("headings.code")
_DATE_HEADING = hints.regex("headings.perhaps_date")
_AMOUNT_HEADING = hints.regex("headings.within.no_date")
_RECENT_DAYS = (36_526, 49_310)  # 2000 to 2034
_SAMPLE_ROWS = 5000


def with_codes_settled(column: RawColumn, typed: TypedColumn) -> TypedColumn:
    """Blanks the codes that are known to mean blank, and points out what else looks like one."""
    values = np.asarray(typed.values)
    codes = _blank_codes(column)
    is_code = np.isin(values, codes) if codes else None
    if is_code is not None and is_code.any():
        found = np.unique(values[is_code]).tolist()
        column.note(
            "values.blank_codes",
            column.remedy(message("values.keep_as_numbers"), blank_codes=()),
            facts={"count": is_code.sum()},
            codes=found,
        )
        column.cells = as_text(column.cells)
        values = np.where(is_code, np.nan, values)
    elif column.trained or not _point_out(column, values):
        return replace(typed, reading=replace(typed.reading, blank_codes=codes))
    keep = typed.original is not None or is_code is not None
    column.cells = as_text(column.cells) if keep else column.cells
    return column.finish(values, replace(typed.reading, blank_codes=codes), keep)


def _blank_codes(column: RawColumn) -> tuple[float, ...]:
    if column.choice.blank_codes is not None:
        return column.choice.blank_codes
    if column.trained:
        return column.trained.blank_codes
    return tuple(
        float(code)
        for code, label in column.declared.labels.items()
        if is_non_answer(label) and re.fullmatch(r"-?\d+", code)
    )


def _point_out(column: RawColumn, values: Floats) -> bool:
    low = float(np.fmin.reduce(values, initial=np.inf))
    high = float(np.fmax.reduce(values, initial=-np.inf))
    if column.choice.blank_codes is None and (codes := _likely_codes(values, low, high)):
        column.note(
            "values.perhaps_blank_codes",
            column.remedy(message("values.read_as_blank"), blank_codes=tuple(codes)),
            facts={"count": np.isin(values, codes).sum()},
            codes=codes,
        )
        return True
    words = heading_words(column.name)
    may_be_days = SERIALS[0] <= low < high <= SERIALS[1]
    if column.kind or not (may_be_days or _CODE_HEADING.fullmatch(words)):
        return False
    some = values[:: len(values) // _SAMPLE_ROWS + 1]
    some = some[~np.isnan(some)]
    distinct = len(np.unique(some))
    is_whole = (some == np.floor(some)).all()
    if _CODE_HEADING.fullmatch(words):
        if not (is_whole and 2 < distinct < len(some)):
            return False
        column.note(
            "values.perhaps_codes",
            column.offer_categories(),
        )
        return True
    is_recent = _RECENT_DAYS[0] <= low and high <= _RECENT_DAYS[1] and is_whole and distinct >= 20
    is_run = high - low < 1.2 * distinct and distinct == len(some)  # as row numbers are
    if _AMOUNT_HEADING.search(words) or not (
        _DATE_HEADING.fullmatch(words) or (is_recent and not is_run)
    ):
        return False
    column.note(
        "values.perhaps_dates",
        column.remedy(message("values.read_as_dates"), kind="date"),
        number=low,
        date=iso_day(as_datetimes(moments_from_numbers(np.array([low])))[0]),
    )
    return True


def _likely_codes(values: Floats, low: float, high: float) -> list[float]:
    """The usual codes, where they stand at either end and well apart from all the rest."""
    if low not in _LOW_CODES and high not in _HIGH_CODES:
        return []
    some = values[:: len(values) // _SAMPLE_ROWS + 1]
    some = some[some <= high - 3]
    if low not in _LOW_CODES and len(some) and high - some.max() <= np.ptp(some):
        return []  # a sample shows that the highest is not apart
    distinct, uses = np.unique(values[~np.isnan(values)], return_counts=True)
    first = 0
    last = len(distinct)
    while first < last and distinct[first] in _LOW_CODES:
        first += 1
        if first < last and distinct[first] == -1 and low < -9:
            break  # -1 beside -99 is more likely a value
    while first < last and distinct[last - 1] in _HIGH_CODES and high - distinct[last - 1] < 3:
        last -= 1
    rest = distinct[first:last]
    if len(rest) < 2:
        return []
    spread = rest[-1] - rest[0]
    codes: list[float] = []
    if first:
        is_far = rest[0] - distinct[first - 1] > spread
        # A lone negative number among many that are not; -1, 0, 1 is a scale.
        is_odd = rest[0] >= 0 and len(rest) > 10 and uses[:first].sum() >= max(3, uses.mean() * 2)
        codes += distinct[:first].tolist() if is_far or is_odd else []
    if last < len(distinct):
        gap = distinct[last] - rest[-1]
        codes += (
            distinct[last:].tolist() if gap > spread * (1 if uses[last:].sum() > 1 else 5) else []
        )
    return codes
