"""Dates as people write them: 2024-04-03, 3/4/24, 3 Apr 2024 14:05, 2024年4月3日."""

import re
from collections import defaultdict
from datetime import date
from itertools import groupby
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cartstudio.data import hints
from cartstudio.data.cells import (
    MOMENT,
    TEXT,
    Cells,
    Floats,
    TwoWays,
    as_floats,
    concatenated,
    matches,
    narrow_digits,
    shapes,
    trimmed,
)
from cartstudio.data.table import DateOrder

DAY_SECONDS = 86_400
DAY = DAY_SECONDS * 1e6  # Moments are counted in microseconds since 1970.
SHORT_YEAR = r"^\d\d?[-/.]\d\d?[-/.]\d\d( |$)"
FIRST_SHORT_YEAR = 1940
_MOST_YEARS = 15
SPREADSHEET_1970 = 25_569
SERIALS = (10_000, 73_050)  # These run from 1927 to the end of 2099.
PACKED = (19_000_101, 20_991_231)
PLAIN_NUMBER = "#"  # Among a column's signs, this says that some dates were serials or packed.


def _months() -> dict[str, int]:
    """Return the month of each name, and of its first three or four letters if no other starts
    so.
    """
    found = defaultdict(set)
    for names in hints.entries("dates.months"):
        for name, place in hints.ranks(names).items():
            for length in (3, 4, None):
                found[name[:length]].add(place + 1)
    return {name: min(months) for name, months in found.items() if len(months) == 1}


MONTHS = _months()
MONTH_NUMERALS = {name: at + 1 for at, name in enumerate(hints.words("dates.month_numerals"))}
WEEKDAYS = [hints.ranks(names) for names in hints.entries("dates.weekdays")]
ZONE = hints.pattern("dates.zones")
_OFFSET = r"[-+]\d\d?:?(?:\d\d)?"
_DAY_AND_TIME = (
    rf"^(?P<day>.{{5,40}}?)(?:(?:t|,? +|,? {hints.pattern('dates.before_time')} |:)"
    r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?[ \x{202f}]?(?P<half>[ap]\.?m\.?)?"
    rf" ?(?:z|utc|gmt|[ecmp][sd]t|ces?t|bst)?(?:{_OFFSET})?)?$"
)
_NAMED_ZONE = (
    rf"(:\d\d(?:[.,]\d+)?(?:[ \x{{202f}}]?[ap]\.?m\.?)?)(?: ?(?:gmt|utc)?{_OFFSET})?"
    rf"(?: [(\[]?(?:{ZONE})[)\]]?)+(?: ?{_OFFSET})?$"
)
# A spreadsheet writes March 2018 as Mar-18, and 18 March as 18-Mar.
SHORT_MONTH = r"^[^ -@]{3,}\.?(-| ?')\d\d$"
MONTH_SHAPE = rf"{SHORT_MONTH}|^[^ -@]{{3,}}[-/.,' ]*(19|20)\d\d$|^(19|20)\d\d[-/ ]?[^ -@]{{3}}"
NUMBERED_MONTH = r"^(\d\d?[-/]\d{4}|\d{4}[-/]\d\d)$"
MONTH_AND_YEAR = "m-y"  # Among a column's signs, this says that Mar-18 and 3/2018 are months.
ZONED = "+zone"  # Among a column's signs, this says that times end in the name of a zone.
_ISO = r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$"
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)[.日일]?")
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/年](\d\d)月?|(\d\d)/((?:19|20)\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_WITH_NUMERAL = re.compile(rf"(\d\d?)[-/. ]+({'|'.join(MONTH_NUMERALS)})[-/. ]+(\d{{4}})")
YEAR_WORDS = hints.words("dates.after_year")
_YEAR_WORD = re.compile(rf"(?<=\d{{4}}) ?({'|'.join(YEAR_WORDS)})\.?$")
# These are blanks to a reading that does not know the `ValueForm` called "rare-date".
RARE_FORMS = r"(?i)\d{4} ?(r|roku|г|года|р)\.?( |,|$)|:\d\d.*[-+]\d(:\d\d)?$"
_WEEKDAY_START = "|".join(sorted({name[:3] for names in WEEKDAYS for name in names}))
_FILLER = re.compile(
    rf"^({_WEEKDAY_START})[^\W\d_]*|(?<=\d){hints.pattern('dates.ordinals')}\b|"
    rf"\b{hints.pattern('dates.fillers')}\b"
)


def without_named_zones(text: Cells) -> Cells:
    if not matches(shapes(text), r":\d\d.* [(\[]?[A-Za-z]").any():
        return text
    lowered = pc.utf8_lower(text)
    bare = pc.replace_substring_regex(lowered, _NAMED_ZONE, r"\1")
    return text if bare.equals(lowered) else bare


def with_whole_months(text: Cells, short_months: bool) -> Cells:
    """Return the texts with months such as 3-2018, and perhaps Mar-18, in a form that has a day."""
    if matches(shapes(text), r"^\d\d?[-/]\d{4}$").any():
        text = pc.replace_substring_regex(text, r"^(\d\d?)[-/]((?:19|20)\d\d)$", r"\2-\1-1")
    if short_months:
        text = pc.if_else(matches(text, SHORT_MONTH), concatenated("1 ", text), text)
    return text


def has_short_months(text: Cells) -> bool:
    """Return whether Mar-18 and its like are months.

    Many numbers up to 31 are days, SET-12 a code.
    """
    if not matches(shapes(text), SHORT_MONTH).any():
        return False
    short = text.filter(matches(text, SHORT_MONTH))
    numbers = as_floats(pc.utf8_slice_codeunits(short, -2).unique())
    if len(numbers) > 1 and len(pc.utf8_slice_codeunits(short, 0, -2).unique()) == 1:
        return False
    return bool(len(numbers) <= _MOST_YEARS or numbers.min() == 0 or numbers.max() > 31)


def scan_dates(raw: Cells) -> TwoWays:
    """Return every text as a moment, with the day first and with the month first."""
    text = trimmed(raw)
    if matches(shapes(text), _ISO).all():
        try:
            moments = text.cast(MOMENT).cast(pa.int64()).to_numpy().astype(np.float64)
            return TwoWays(moments, moments)
        except pa.ArrowInvalid:  # Some text is no real day, such as 30 February.
            pass
    found = pc.extract_regex(pc.utf8_lower(narrow_digits(text)), _DAY_AND_TIME)
    day, *clock, half = (part.fill_null("") for part in found.flatten())
    zero = pa.scalar("0", TEXT)
    hour, minute, second = (
        as_floats(pc.if_else(matches(part, "^$"), zero, pc.replace_substring(part, ",", ".")))
        for part in clock
    )
    hour = np.where(matches(half, "^$"), hour, hour % 12 + 12 * matches(half, "^p"))
    time = np.round((hour * 3600 + minute * 60 + second) * 1e6)
    days = day.dictionary_encode()
    both = np.array([_days(each) for each in days.dictionary.to_pylist()]).reshape(-1, 2)
    first, other = both[days.indices.to_numpy()].T * DAY + time
    return TwoWays(first, other)


def date_signs(text: Cells) -> tuple[str, ...]:
    """Return the words in these dates, and the shapes of those that end in the year.

    A shape is the mark between day and month, after a 0 if one of them is padded with a zero,
    or a 9 if one is a lone digit. So 04/25/2024 gives "/" and "0/", and 4.3.24 "." and "9.".
    """
    written = " ".join(pc.utf8_lower(shapes(text)).to_pylist())
    signs = {"".join(run) for is_word, run in groupby(written, str.isalpha) if is_word}
    tops = pc.utf8_slice_codeunits(text, 0, len("12. 12.")).unique()
    starts = pc.extract_regex(tops, r"^(?P<start>\d\d?[-/.] ?\d\d?)[-/.]").flatten()[0]
    for start in starts.drop_null().unique().to_pylist():
        left, mark, right = re.split("([-/.]) ?", start)
        signs.add(mark)
        for part in (left, right):
            if part.startswith("0") or len(part) == 1:
                signs.add(("9" if len(part) == 1 else "0") + mark)
    return tuple(sorted(signs))


def with_year_first(text: str, order: DateOrder) -> str:
    """Return a typed date such as 3/4/24 14:05 as 2024-04-03 14:05.

    Any other text stays as it is.
    """
    found = _YEAR_LAST.match(text.strip())
    rest = text.strip()[found.end() :] if found else ""
    if found is None or rest[:1].isdigit():
        return text
    day_first, month_first = _days(found[0])
    # Only those who put the day first write dates with points.
    days = month_first if order == "month-first" and found[2] != "." else day_first
    return text if np.isnan(days) else f"{np.datetime64(int(days), 'D')}{rest}"


def _days(text: str) -> tuple[float, float]:
    text = _YEAR_WORD.sub("", text)
    if found := _YEAR_LAST.fullmatch(text):
        left, mark, right, year = found.groups()
        if mark == "." and len(year) == 2 and len(left + right) < 4:
            return nan, nan  # 1.2.10 is a version or a section.
        return _day(year, right, left), _day(year, left, right)
    if found := _YEAR_FIRST.fullmatch(text):
        day = _day(*found.groups())
    elif found := _YEAR_MONTH.fullmatch(text):
        day = _day(found[1] or found[4], found[2] or found[3], "1")
    else:
        day = _day_with_named_month(text)
    return day, day


def _day_with_named_month(text: str) -> float:
    text = _FILLER.sub("", text)
    if found := _WITH_NUMERAL.fullmatch(text.strip(" ,.")):
        return _day(found[3], str(MONTH_NUMERALS[found[2]]), found[1])
    words = re.findall(r"[^\d\s,./'-]+", text)
    numbers = re.findall("[0-9]+", text)
    if len(words) != 1 or words[0] not in MONTHS:
        return nan
    if len(numbers) == 1 and len(numbers[0]) == 4:
        numbers.append("1")
    if len(numbers) != 2:
        return nan
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return _day(year, str(MONTHS[words[0]]), day) if len(year) in (2, 4) and len(day) < 3 else nan


def _day(year: str, month: str, day: str) -> float:
    full = int(year) if len(year) == 4 else FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100
    try:
        return (date(full, int(month), int(day)) - date(1970, 1, 1)).days
    except ValueError:
        return nan


def moments_from_numbers(numbers: Floats) -> Floats:
    """Return a spreadsheet's count of days (45385), or a date run together (20240403); else NaN."""
    counted = (numbers >= SERIALS[0]) & (numbers < SERIALS[1] + 1)
    since_1970 = np.where(counted, numbers, nan) - SPREADSHEET_1970
    moments: Floats = np.round(since_1970 * DAY_SECONDS) * 1e6
    packed = (numbers >= PACKED[0]) & (numbers <= PACKED[1]) & (numbers == np.floor(numbers))
    values, places = np.unique(numbers[packed], return_inverse=True)
    days = [_day(text[:4], text[4:6], text[6:8]) for text in map(str, values)]
    moments[packed] = np.array(days, dtype=np.float64)[places] * DAY
    return moments


def iso_day(moment: np.datetime64) -> str:
    return str(moment.astype("datetime64[D]"))


def as_datetimes(moments: Floats) -> NDArray[np.datetime64]:
    return moments.astype("datetime64[us]")
