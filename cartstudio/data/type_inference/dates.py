"""A column of text as dates or as lengths of time."""

import numpy as np

from cartstudio.data import hints
from cartstudio.data.cells import (
    Cells,
    Floats,
    TwoWays,
    matches,
    sample,
    trimmed,
)
from cartstudio.data.table import Reading
from cartstudio.data.type_inference.conventions import date_order
from cartstudio.data.type_inference.raw_column import RawColumn, TypedColumn
from cartstudio.data.type_inference.strays import (
    are_few_enough,
    is_promising,
    listed,
    marked_blanks,
    note_strays,
    remembered,
)
from cartstudio.data.values.date_text import (
    MONTH_AND_YEAR,
    MONTH_SHAPE,
    MONTHS,
    NUMBERED_MONTH,
    PLAIN_NUMBER,
    RARE_FORMS,
    SHORT_MONTH,
    SHORT_YEAR,
    ZONED,
    as_datetimes,
    date_signs,
    has_short_months,
    iso_day,
    moments_from_numbers,
    scan_dates,
    with_whole_months,
    without_named_zones,
)
from cartstudio.data.values.duration_text import (
    MINUTES_FIRST,
    SURELY_DURATION,
    has_minutes_first,
    scan_durations,
    without_zones,
)
from cartstudio.data.values.number_text import (
    scan_numbers,
)

_DATE_SHAPE = r"[\d０-９].*[^\d.].*[\d０-９]|\d\.\d+\.\d|[a-z] \d{4}|" + MONTH_SHAPE


def type_durations(column: RawColumn) -> TypedColumn | None:
    """Return the column as lengths of time, or None if it is better read another way."""
    distinct = column.distinct
    forced = column.kind == "duration"
    if not forced and not matches(trimmed(sample(distinct.raw, 200)), SURELY_DURATION).any():
        return None
    minutes_first = has_minutes_first(distinct.text)
    minutes_first |= column.trained is not None and MINUTES_FIRST in column.trained.signs
    clocks = without_zones(distinct.text) if column.may_have(ZONED) else distinct.text
    seconds = scan_durations(clocks, minutes_first)
    read = ~np.isnan(seconds)
    blanks = marked_blanks(column, read)
    strays = distinct.filled & ~(read | blanks)
    if not forced and not are_few_enough(column, read, strays):
        return None
    column.note_blanks(blanks)
    note_strays(column, strays, "values.strays_among_times")
    reading = Reading(
        "duration",
        blank_markers=listed(column, blanks),
        strays=remembered(column, strays),
        signs=(MINUTES_FIRST,) * minutes_first + (ZONED,) * (not clocks.equals(distinct.text)),
    )
    lengths = np.round(seconds * 1e6).astype("timedelta64[us]")
    return column.finish(distinct.by_row(lengths, "NaT"), reading, keep_text=True)


def counts_days(name: str, values: Floats) -> bool:
    """Return whether numbers are dates that lost their format."""
    if not hints.regex("headings.within.date").search(name):
        return False
    filled = values[~np.isnan(values)]
    return len(filled) > 0 and not np.isnan(moments_from_numbers(filled)).any()


def type_dates(column: RawColumn, from_numbers: bool = False) -> TypedColumn | None:
    """Return the column as dates, or None if it is better read another way."""
    distinct = column.distinct
    forced = column.kind == "date" or from_numbers
    if not forced and not is_promising(column, _DATE_SHAPE, _scan_any_form):
        return None
    unzoned = without_named_zones(distinct.text) if column.may_have(ZONED) else distinct.text
    short_months = column.may_have(MONTH_AND_YEAR) and (
        column.trained is not None or has_short_months(distinct.text)
    )
    whole = with_whole_months(unzoned, short_months) if column.may_have(MONTH_AND_YEAR) else unzoned
    dates = scan_dates(whole)
    if "rare-date" in column.unknown_forms:
        is_rare = matches(distinct.text, RARE_FORMS)
        dates = TwoWays(*(np.where(is_rare, np.nan, way) for way in (dates.first, dates.second)))
    written = dates.readable
    counted = np.full(len(distinct), np.nan)
    if not written.all():
        numbers = scan_numbers(distinct.raw.filter(~written))
        counted[~written] = moments_from_numbers(numbers.read(second=False))
    plain = ~np.isnan(counted)
    blanks = marked_blanks(column, written | plain)
    strays = distinct.filled & ~(written | plain | blanks)
    if not forced and not (written.any() and are_few_enough(column, written | plain, strays)):
        return None
    order, proven = date_order(column, dates)
    moments = as_datetimes(np.where(plain, counted, dates.read(second=order == "month-first")))
    if plain.any():
        column.note(
            "values.numbers_among_dates" if written.any() else "values.numbers_as_dates",
            column.offer_numbers(),
            cell=column.first_example(plain),
            date=iso_day(moments[plain][0]),
        )
    if (short := written & matches(distinct.text, f"{SHORT_YEAR}|{SHORT_MONTH}")).any():
        column.note(
            "values.short_years",
            cell=column.first_example(short),
            date=iso_day(moments[short][0]),
        )
    column.note_blanks(blanks)
    note_strays(column, strays, "values.strays_among_dates")
    signs = date_signs(distinct.text.filter(written))
    # A spreadsheet may save the next file's Mar-2018 as Mar-18.
    if not MONTHS.keys().isdisjoint(signs) or matches(distinct.text, NUMBERED_MONTH).any():
        short_months |= bool((moments[written] == moments[written].astype("datetime64[M]")).all())
    forms = {
        PLAIN_NUMBER: plain.any(),
        MONTH_AND_YEAR: short_months,
        ZONED: not unzoned.equals(distinct.text),
    }
    reading = Reading(
        "date",
        date_order=order,
        proven=proven,
        blank_markers=listed(column, blanks),
        strays=remembered(column, strays),
        signs=(*signs, *(sign for sign, is_there in forms.items() if is_there)),
    )
    keep = not (written & matches(distinct.raw, r"^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$")).all()
    return column.finish(distinct.by_row(moments, "NaT"), reading, keep)


def _scan_any_form(text: Cells) -> TwoWays:
    return scan_dates(with_whole_months(without_named_zones(trimmed(text)), True))
