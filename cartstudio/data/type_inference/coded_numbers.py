"""Numbers that are no amounts: codes for blank, postcodes, and dates that lost their format."""

import re
from dataclasses import replace

import numpy as np

from cartstudio.data import hints
from cartstudio.data.cells import Floats, as_text
from cartstudio.data.type_inference.blank_codes import BlankCodes, find_blank_codes
from cartstudio.data.type_inference.category_codes import are_whole_and_repeated
from cartstudio.data.type_inference.raw_column import RawColumn, TypedColumn
from cartstudio.data.values.date_text import SERIALS, as_datetimes, iso_day, moments_from_numbers
from cartstudio.data.values.headings import hints_at_price
from cartstudio.data.values.ordered_scales import non_answers
from cartstudio.data.values.spelling import heading_words
from cartstudio.messages import message

_CODE_HEADING = hints.regex("headings.code")
_DATE_HEADING = hints.regex("headings.perhaps_date")
_AMOUNT_HEADING = hints.regex("headings.within.no_date")
_RECENT_DAYS = (36_526, 49_310)  # These are the years 2000 to 2034.
_SAMPLE_ROWS = 5000


def with_codes_settled(column: RawColumn, typed: TypedColumn) -> TypedColumn:
    """Blanks the codes that stand for a blank, and points out what else may be no amount."""
    values = np.asarray(typed.values)
    codes = _blank_codes(column, values)
    reading = replace(typed.reading, blank_codes=codes.sure)
    is_code = np.isin(values, codes.sure) if codes.sure else np.zeros(0, dtype=bool)
    if is_code.any():
        column.note(
            "values.blank_codes",
            column.remedy(message("values.keep_as_numbers"), blank_codes=()),
            facts={"count": is_code.sum()},
            codes=np.unique(values[is_code]),
        )
        values = np.where(is_code, np.nan, values)
    if codes.doubtful:
        column.note(
            "values.perhaps_blank_codes",
            column.remedy(message("values.read_as_blank"), blank_codes=codes.sure + codes.doubtful),
            facts={"count": np.isin(values, codes.doubtful).sum()},
            codes=codes.doubtful,
        )
        column.unsure = True  # Another column may show that they are this file's codes.
    elif not is_code.any() and (column.trained or not _point_out(column, values)):
        return replace(typed, reading=reading)
    keep = typed.original is not None or bool(is_code.any()) or column.unsure
    column.cells = as_text(column.cells) if keep else column.cells
    return column.finish(values, reading, keep)


def _blank_codes(column: RawColumn, values: Floats) -> BlankCodes:
    """The user's choice decides, then training, then the file's labels, and last the values."""
    if column.choice.blank_codes is not None:
        return BlankCodes(column.choice.blank_codes)
    if column.trained:
        return BlankCodes(column.trained.blank_codes)
    labels = {
        float(code): label
        for code, label in column.declared.labels.items()
        if re.fullmatch(r"-?\d+", code)
    }
    blanks = non_answers([labels[code] for code in sorted(labels)])
    if declared := tuple(code for code, label in labels.items() if label in blanks):
        return BlankCodes(declared)
    found = find_blank_codes(values, column.context.blank_codes, hints_at_price(column.name))
    # A label such as "99 or older" makes it a real value.
    return found if labels.keys().isdisjoint(found.sure) else BlankCodes((), found.sure)


def _point_out(column: RawColumn, values: Floats) -> bool:
    """Adds a notice if the numbers may be codes or dates, and says whether it did."""
    low = float(np.fmin.reduce(values, initial=np.inf))
    high = float(np.fmax.reduce(values, initial=-np.inf))
    words = heading_words(column.name)
    may_be_days = SERIALS[0] <= low < high <= SERIALS[1]
    if column.kind or not (may_be_days or _CODE_HEADING.fullmatch(words)):
        return False
    some = values[:: len(values) // _SAMPLE_ROWS + 1]
    some = some[~np.isnan(some)]
    distinct = len(np.unique(some))
    is_whole = (some == np.floor(some)).all()
    if _CODE_HEADING.fullmatch(words):
        if not are_whole_and_repeated(some):
            return False
        column.note(
            "values.perhaps_codes",
            column.offer_categories(),
        )
        return True
    is_recent = _RECENT_DAYS[0] <= low and high <= _RECENT_DAYS[1] and is_whole and distinct >= 20
    is_run = high - low < 1.2 * distinct and distinct == len(some)  # Row numbers form such a run.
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
