"""Times of day and lengths of time, as seconds: 15:00, 3:05 PM, 26:10:05, 1 h 20 min."""

import re

import numpy as np
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import Cells, Floats, as_floats, as_mask, matches, shapes, trimmed
from cartstudio.data.values.date_text import ZONE

UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
# The longest come first, because SQL and formulas replace them in this order.
UNIT_WORDS = {
    unit: sorted(hints.words(f"durations.{unit}"), key=len, reverse=True) for unit in UNITS
}


def _words_for(units: str) -> str:
    return "|".join(re.escape(word) for unit in units for word in UNIT_WORDS[unit])


MINUTES_FIRST = "m:s"  # Among a column's signs, this says that 59:30 is under an hour.
_ZONED_CLOCK = rf"(?i)^(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)(?: (?:{ZONE}))+$"
_AMOUNTS = "".join(
    rf"(?:(?P<{unit}>\d{{1,6}}(?:\.\d+)?)(?:{_words_for(unit)}|{unit}),?)?" for unit in UNITS
)
_DURATION = (
    rf"^(?P<sign>-?)(?:pt)?{_AMOUNTS}(?:(?P<first>\d{{1,4}}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?P<fraction>\.\d+)?(?P<half>[ap]\.?m\.?)?)?$"
)
# A workbook gives 39:00 as a moment on its calendar's first day.
_FIRST_DAYS = r"^1900-01-(\d\d)"
SURELY_DURATION = (
    rf"(?i)^-?\d{{1,4}}:\d\d|^(pt)?\d+ ?([dhm][a-z]*|{_words_for('dhm')}),? ?\d+ ?"
    rf"([hms:]|{_words_for('hms')})"
)


def scan_durations(raw: Cells, minutes_first: bool = False) -> Floats:
    """NaN for a text that is none. They are exact to a thousandth of a second."""
    text = pc.replace_substring_regex(pc.utf8_lower(trimmed(raw)), _FIRST_DAYS, r"\1d")
    text = pc.replace_substring_regex(text, "[ \u00a0\u202f]", "")
    found = pc.extract_regex(text, _DURATION)
    names = re.compile(_DURATION).groupindex
    parts = {name: part.fill_null("") for name, part in zip(names, found.flatten(), strict=True)}
    has = {name: as_mask(pc.not_equal(part, "")) for name, part in parts.items()}

    def number(name: str) -> Floats:
        return np.nan_to_num(as_floats(pc.if_else(has[name], parts[name], None)))

    first = number("first")
    first = np.where(has["half"], first % 12 + 12 * matches(parts["half"], "^p"), first)
    is_short = ~has["third"] & (has["fraction"] | minutes_first)
    clock = (first * 60 + number("second")) * np.where(is_short, 1, 60)
    seconds = clock + number("third") + number("fraction")
    seconds += sum(number(unit) * size for unit, size in UNITS.items())
    # Python writes five minutes short as -1 day, 23:55:00.
    negative = np.where(has["d"], seconds - 2 * number("d") * UNITS["d"], -seconds)
    seconds = np.floor(np.where(has["sign"], negative, seconds) * 1e3 + 0.5) / 1e3
    sound = (
        as_mask(found.is_valid()) & matches(text, r"\d") & ~(has["half"] & (number("first") > 12))
    )
    return np.where(sound, seconds, np.nan)


def without_zones(text: Cells) -> Cells:
    if not matches(shapes(text), _ZONED_CLOCK).any():
        return text
    return pc.replace_substring_regex(text, _ZONED_CLOCK, r"\1")


def has_minutes_first(text: Cells) -> bool:
    """Race times go from 59:30 to 1:00:10, where hours and minutes would run far past the rest."""
    short = scan_durations(text.filter(matches(text, r"^[0-5]?\d:\d\d$")))
    long = scan_durations(text.filter(matches(text, r"^\d+:\d\d:\d\d")))
    if not len(short) or not np.isfinite(long).any():
        return False
    return bool(np.nanmin(long) >= 3600 and np.median(short) > 3 * np.nanmax(long))


def duration_text(seconds: float, with_seconds: bool = False) -> str:
    minutes, rest = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
    return f"{text}:{rest / 1000:06.3f}".rstrip("0").rstrip(".") if rest or with_seconds else text
