"""A column of text as numbers or dates. Its strays are texts that are neither, nor blank."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import (
    STORED,
    TEXT,
    Cells,
    Floats,
    Mask,
    TwoWays,
    as_mask,
    matches,
    sample,
    trimmed,
)
from cartstudio.data.table import Reading
from cartstudio.data.type_inference.conventions import date_order, decimal_mark
from cartstudio.data.type_inference.own_unit import own_units, scan_in_units
from cartstudio.data.type_inference.raw_column import NO_REMEDY, RawColumn, TypedColumn
from cartstudio.data.values import blank_markers
from cartstudio.data.values.category_lookup import NO, YES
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
from cartstudio.data.values.limits_text import MOST_DECIMALS, beyond, decimals_of, without_limits
from cartstudio.data.values.number_text import (
    MEASURE,
    PADDED,
    TOO_LONG,
    Numbers,
    number_signs,
    scan_numbers,
    worth_keeping,
)
from cartstudio.data.values.spelling import heading_words
from cartstudio.data.values.units import is_common, names_of_unit, same_unit
from cartstudio.messages import some

_CODE_LIKE = r"^([A-Za-z]{0,4}[-/]?|[A-Z][A-Z\d./_# -]*)\d{3,}[-/A-Za-z\d]*$"
_INFINITY = rf"(?i)^[-+−]?({hints.pattern('blanks.infinities')}|∞)$"
_MOST_SCALE_POINTS = 10  # A rating scale has no more different numbers.
_MOST_MARKERS = 1000  # At most so many different texts are tried as markers.
_MOST_STRAYS = 100  # No more than these are remembered.


def type_numbers(column: RawColumn) -> TypedColumn | None:
    """Return the column as numbers, or None if it is better read another way."""
    distinct = column.distinct
    forced = column.kind == "number"
    own = own_units(column)
    if not (forced or own or _promising(column, dates=False)):
        return None
    texts, limited, sides = without_limits(_with_codes_for_labels(column))
    if "limit" in column.unknown_forms:
        texts = distinct.raw
    numbers = scan_in_units(texts, own)
    read = numbers.readable
    limited &= read
    blanks = _blanks(column, read)
    infinite = matches(distinct.text, _INFINITY) if not read.all() else ~read
    units = _units(column, numbers)
    if odd := _odd_units(column, numbers, units):
        units = [unit for unit in units if unit not in odd]
        read = read & ~as_mask(pc.is_in(numbers.units, pa.array(odd, TEXT)))
    # Only numbers that the user insists on may mix their units.
    if len(units) > 1 and (not forced or column.trained):
        units = _kept_units(column, units)
        read = read & as_mask(pc.is_in(numbers.units, pa.array(["", *units], numbers.units.type)))
    if not forced:
        strays = distinct.filled & ~(read | blanks | infinite)
        if _are_codes(column, read, strays):
            return None
        # An example is 1, 2, 3, >3.
        steps = limited & ((read & ~limited).sum() <= _MOST_SCALE_POINTS)
        if not _few_enough(column, read & ~steps, strays | steps):
            _note_mixture(column, numbers.readable, strays)
            return None
    mark, proven = decimal_mark(column, numbers)
    values = np.where(read, numbers.read(second=mark == ","), np.nan)
    signs = number_signs(trimmed(texts).filter(read), [*units, *filter(None, [mark])])
    if column.trained and column.trained.is_indicator:
        for truth, spellings in enumerate((NO, YES)):
            said = as_mask(pc.is_in(pc.utf8_lower(distinct.text), pa.array(spellings, TEXT)))
            values[said] = truth
            read = read | said
    _settle_units(column, numbers, values, units)
    limited &= read
    decimals = None
    if limited.any():
        decimals = column.trained.limit_decimals if column.trained else decimals_of(values)
        values = beyond(values, sides, MOST_DECIMALS if decimals is None else decimals)
        column.note(
            "values.limits",
            cell=column.first_example(limited),
            number=values[limited][0],
        )
    if set(hints.words("blanks.perhaps_zero")) & set(distinct.texts(blanks)):
        column.note_blanks(blanks, column.offer_categories())
    else:
        column.note_blanks(blanks)
    if infinite.any():
        column.note_infinity(column.rows(infinite))
    strays = distinct.filled & ~(read | blanks | infinite)
    _note_strays(column, strays, "values.strays_among_numbers")
    reading = Reading(
        "number",
        decimal=mark,
        proven=proven,
        blank_markers=_listed(column, blanks),
        units=tuple(units),
        strays=_remembered(column, strays | infinite),
        signs=signs,
        limit_decimals=decimals,
    )
    by_row = distinct.by_row(values, np.nan)
    lost = bool((distinct.filled & ~read).any()) or (not proven and bool(numbers.doubtful.any()))
    keep = (
        lost
        or bool(limited.any())
        or worth_keeping(column.cells, pa.array(by_row, from_pandas=True))
    )
    return column.finish(by_row, reading, keep)


def _with_codes_for_labels(column: RawColumn) -> Cells:
    """A file without codes has "89 or older" where training had 89 with that label."""
    raw = column.distinct.raw
    if not column.trained or not (codes := label_codes(column.trained)):
        return raw
    places = pc.index_in(pc.utf8_lower(column.distinct.text), pa.array(list(codes), TEXT))
    stored = pa.array([code + STORED for code in codes.values()], TEXT)
    return pc.coalesce(stored.take(places), raw)


def label_codes(reading: Reading) -> dict[str, str]:
    """Map each label of a column of numbers, in lower case, to its number."""
    return {
        label.strip().lower(): code
        for code, label in reading.declared.labels.items()
        if re.fullmatch(r"-?\d+(\.\d+)?", code) and any(map(str.isalpha, label))
    }


def _odd_units(column: RawColumn, numbers: Numbers, units: list[str]) -> list[str]:
    """Return the measures that the column's bare numbers are not known to be in: 9 months among
    years.
    """
    trained = column.trained
    if (
        not units
        or "odd-unit" in column.unknown_forms
        or (trained.units if trained else column.kind)
    ):
        return []
    words = heading_words(column.name).split()
    named = {name for word in words if len(word) > 1 for name in names_of_unit(word)}
    named -= set(hints.words("units.also_words"))
    named = {name for name in named if re.fullmatch(MEASURE, name)}
    implied = (unit for word, unit in hints.meanings("units.implied").items() if word in words)
    named = named or {name for unit in implied for name in names_of_unit(unit)}
    refused = scan_numbers(pa.array(trained.strays if trained else (), TEXT)).units.to_pylist()
    rows = column.distinct.rows
    bare = rows(numbers.readable & as_mask(pc.equal(numbers.units, "")))

    def is_odd(unit: str) -> bool:
        if unit in named or not re.fullmatch(MEASURE, unit):
            return False
        uses = rows(as_mask(pc.equal(numbers.units, unit)))
        is_refused = bool(set(names_of_unit(unit)) & set(refused))
        return is_refused or (bool(named) and bare > 0) or 4 * uses < bare

    return list(filter(is_odd, units))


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
    blanks = _blanks(column, read)
    strays = distinct.filled & ~(read | blanks)
    if not forced and not _few_enough(column, read, strays):
        return None
    column.note_blanks(blanks)
    _note_strays(column, strays, "values.strays_among_times")
    reading = Reading(
        "duration",
        blank_markers=_listed(column, blanks),
        strays=_remembered(column, strays),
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
    if not forced and not _promising(column, dates=True):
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
    blanks = _blanks(column, written | plain)
    strays = distinct.filled & ~(written | plain | blanks)
    if not forced and not (written.any() and _few_enough(column, written | plain, strays)):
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
    _note_strays(column, strays, "values.strays_among_dates")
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
        blank_markers=_listed(column, blanks),
        strays=_remembered(column, strays),
        signs=(*signs, *(sign for sign, is_there in forms.items() if is_there)),
    )
    keep = not (written & matches(distinct.raw, r"^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$")).all()
    return column.finish(distinct.by_row(moments, "NaT"), reading, keep)


def _promising(column: RawColumn, dates: bool) -> bool:
    """Return whether enough of a sample can be read for a scan of every text to be worth its
    time.
    """
    some = sample(column.distinct.raw, 200)
    date_shape = r"[\d０-９].*[^\d.].*[\d０-９]|\d\.\d+\.\d|[a-z] \d{4}|" + MONTH_SHAPE
    shaped = matches(trimmed(some), date_shape if dates else r"[\d０-９]")
    if not shaped.any():
        return False
    likely = some.filter(shaped)
    found: TwoWays
    if dates:
        found = scan_dates(with_whole_months(without_named_zones(trimmed(likely)), True))
    else:
        found = scan_numbers(likely)
    return bool(found.readable.sum() >= 0.2 * len(some) - 1)


def _blanks(column: RawColumn, read: Mask) -> Mask:
    distinct = column.distinct
    candidates = distinct.short(blank_markers.LONGEST) & ~read
    texts = distinct.texts(candidates, _MOST_MARKERS)
    found = np.zeros(len(distinct), dtype=bool)
    places = np.flatnonzero(candidates)[: len(texts)]
    found[places] = list(map(blank_markers.is_blank_quantity, texts))
    return found


def _listed(column: RawColumn, chosen: Mask) -> tuple[str, ...]:
    return tuple(sorted(set(column.distinct.texts(chosen))))


def _remembered(column: RawColumn, strays: Mask) -> tuple[str, ...]:
    """Keep only short texts, as these are saved with a tree and a long one may be personal."""
    return _listed(column, strays & column.distinct.short(blank_markers.LONGEST))[:_MOST_STRAYS]


def _are_codes(column: RawColumn, read: Mask, strays: Mask) -> bool:
    distinct = column.distinct
    digits = distinct.text.filter(read)
    if not read.any() or not matches(sample(digits), r"^\d+$").all():
        return False
    if (
        matches(digits, TOO_LONG).any()
        or matches(distinct.text.filter(strays), _CODE_LIKE).sum() > 1
    ):
        return True
    padded = matches(digits, PADDED)
    lengths = pc.binary_length(digits).to_numpy()
    if not padded.any():
        return False
    # One 05 among ages of 5 and 50 is a slip of the hand, not a code.
    often = distinct.counts[read][padded].sum() >= 0.05 * distinct.rows(read)
    return bool(often or lengths[padded].min() <= lengths.min())


def _few_enough(column: RawColumn, read: Mask, strays: Mask) -> bool:
    """Return whether the texts that cannot be read are slips, rather than values in their own
    right.
    """
    distinct = column.distinct
    if not read.any() or not strays.any():
        return bool(read.any())
    share = distinct.rows(strays) / distinct.rows(read | strays)
    if read.sum() <= _MOST_SCALE_POINTS and distinct.counts[strays].max() > 2 and share > 0.01:
        return False  # This is a scale such as 0, 1, 2, 3+.
    if read.sum() > _MOST_SCALE_POINTS and strays.sum() <= 2:
        return share <= 0.6  # These are measurements, many of them below a limit.
    return bool(share <= 0.1 or (share <= 1 / 3 and read.sum() >= 3 * strays.sum()))


def _note_mixture(column: RawColumn, numbers: Mask, strays: Mask) -> None:
    distinct = column.distinct
    if numbers.sum() > _MOST_SCALE_POINTS and 2 * numbers.sum() > len(distinct):
        column.note(
            "values.too_few_numbers",
            column.offer_numbers(),
            cell=column.first_example(strays),
        )


def _note_strays(column: RawColumn, strays: Mask, kind: str) -> None:
    if strays.any():
        column.note(
            kind,
            column.offer_categories(),
            strays=column.examples(strays),
        )


def _units(column: RawColumn, numbers: Numbers) -> list[str]:
    """Return the units written beside the numbers, the most used first."""
    marked = numbers.readable & as_mask(pc.not_equal(numbers.units, ""))
    if not marked.any():
        return []
    found = numbers.units.filter(marked).dictionary_encode()
    uses = np.bincount(found.indices.to_numpy(), column.distinct.counts[marked])
    return list(found.dictionary.take(np.argsort(-uses, kind="stable")).to_pylist())


def _kept_units(column: RawColumn, units: list[str]) -> list[str]:
    """Return the units to keep: the most used one under any of its names, or all that training
    mixed.
    """
    trained = column.trained.units if column.trained else ()
    kept = trained if units[0] in trained else ()
    return [unit for unit in units if unit in kept or same_unit(unit, units[0])]


def _settle_units(column: RawColumn, numbers: Numbers, values: Floats, units: list[str]) -> None:
    """Says which units were dropped, and puts bare `values` on the scale of percentages."""
    if units and not all(same_unit(unit, units[0]) for unit in units):
        column.note("values.mixed_units", units=some(units))
    elif units and (re.fullmatch(MEASURE, units[0]) or not is_common(units[0])):
        column.note(
            "values.unit_dropped",
            NO_REMEDY if column.kind else column.offer_categories(),
            unit=units[0],
        )
    elif units == ["%"]:
        bare = as_mask(pc.equal(numbers.units, "")) & (np.abs(values) > 0)
        if bare.any():
            if np.median(np.abs(values[bare])) > 1:
                values[bare] /= 100
            column.note(
                "values.mixed_percentages",
                cell=column.first_example(bare),
                percent=values[bare][0] * 100,
            )
