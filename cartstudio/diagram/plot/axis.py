"""Where a column's values lie along one side of a plot."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cartstudio.data.drawing import SIDE, is_drawn
from cartstudio.diagram.text import elide
from cartstudio.tree.core.columns import SECONDS_A_DAY, Column, number_text
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.explain.bands import Bands
from cartstudio.wording.catalogue import ngettext
from cartstudio.wording.numbers import decimal, in_region, moment_text, with_decimal_mark
from cartstudio.wording.values import LEAST_MARKED, flag_text, quantity_text, value_text

TICK = 12  # This is a font size.
_BLANKS_WORTH_A_BAND = 0.01
_BAND_JITTER = 0.28  # The rest of a band is left clear for its label.
_MANY_ROWS = 100
_FINEST = 1e-140
_FURTHEST = 1e140  # Qt multiplies two scales, which must not overflow.


@dataclass(frozen=True)
class Axis:
    """A number lies at its value, a category in a band around a whole number, blanks lowest."""

    column: Column
    low: float
    high: float
    blank_band: float = 0.0  # This is the breadth of the band for blanks, or 0 when they are few.
    # This is where most rows are, if a few lie far from them.
    bulk: tuple[float, float] | None = None
    is_whole: bool = False  # Its rows have only whole numbers.
    is_yes_no: bool = False  # Its rows have only 0 and 1.
    arranged: Bands | None = None  # It is None for categories in their own order.

    @classmethod
    def of(cls, column: Column, values: Floats) -> "Axis":
        is_finite = np.isfinite(values)
        has_band = len(values) > 0 and 1 - is_finite.mean() >= _BLANKS_WORTH_A_BAND
        if column.has_categories:
            return cls(column, -0.5, max(len(column.categories), 1) - 0.5, float(has_band))
        if is_drawn(column.reading):  # The axes of a drawing keep still as points come and go.
            return cls(column, 0.0, SIDE)
        finite = values if is_finite.all() else values[is_finite]
        ends = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
        low, high = np.clip(ends, -_FURTHEST, _FURTHEST).tolist()
        margin = (
            max((high - low) * 0.05, abs(high) * 1e-12)
            if high - low > _FINEST
            else max(abs(low) / 10, 1)
        )
        near = low
        far = high
        is_whole = len(finite) > 0 and bool((finite == np.floor(finite)).all())
        is_yes_no = is_whole and column.kind == "number" and (low, high) == (0, 1)
        if len(finite) >= _MANY_ROWS:
            sample = finite[:: len(finite) // 20_000 + 1].clip(low, high)
            near, far = np.quantile(sample, [0.02, 0.98]).tolist()
        if not _FINEST < far - near < (high - low) / 4:
            margin = max(margin, 0.5 * is_whole)
            band = min(margin * 2.4, max((high - low) * 0.12, 1.0 * is_whole, margin)) * has_band
            return cls(column, low - margin, high + margin, band, None, is_whole, is_yes_no)
        reach = (far - near) * 0.25
        margin = max((far - near) * 0.06, abs(high) * 1e-12, 0.5 * is_whole)
        low = low - margin
        high = high + margin
        band = margin * 2.4 * has_band
        bulk = low - band if near - reach - margin < low else near - reach, min(far + reach, high)
        return cls(column, low, high, band, bulk, is_whole)

    def rounded(self) -> "Axis":
        """Return the axis with round ends, which do not give away the least and the greatest
        value.
        """
        if self.column.has_categories or self.is_yes_no:
            return self
        step = 10.0 ** math.floor(math.log10((self.opening[1] - self.opening[0]) / 15))

        def down(place: float) -> float:
            return math.floor(place / step) * step

        low = down(self.low)
        band = -down(-self.blank_band)
        bulk = self.bulk
        if bulk:
            bulk = low - band if bulk[0] < self.low else down(bulk[0]), -down(-bulk[1])
        return replace(self, low=low, high=-down(-self.high), blank_band=band, bulk=bulk)

    def in_bands(self, bands: Bands) -> "Axis":
        if not self.column.has_categories:
            return self
        return replace(self, high=max(len(bands.codes), 1) - 0.5, arranged=bands)

    @cached_property
    def bands(self) -> Bands:
        return self.arranged or Bands.plain(self.column)

    @property
    def span(self) -> tuple[float, float]:
        return self.low - self.blank_band, self.high

    @property
    def opening(self) -> tuple[float, float]:
        return self.bulk or self.span

    @property
    def is_stepped(self) -> bool:
        """Return whether its values are whole steps, with boundaries half way between them."""
        return self.column.has_categories or self.column.kind == "date"

    def places(self, values: Floats, jitter: Floats | float = 0.0) -> Floats:
        """NaN for a blank that has no band. `jitter` runs from -1 to 1."""
        is_known = np.isfinite(values)
        if not is_known.all():
            depth = self.blank_band * (_BAND_JITTER * jitter - 0.5) if self.blank_band else np.nan
            known = self.places(np.where(is_known, values, -1), jitter)
            return np.where(is_known, known, self.low + depth)
        if not self.column.has_categories:
            return values.clip(-_FURTHEST, _FURTHEST)
        places = np.array([*self.bands.of_code, 0], float).take(values.astype(np.int64))
        places += _BAND_JITTER * jitter
        return places

    def edges(self, bounds: Floats) -> Floats:
        """Return the places of (low, high) pairs from `Regions`."""
        least = self.low if self.blank_band or self.column.has_categories else -_FURTHEST
        most = self.high if self.column.has_categories else _FURTHEST
        places = np.clip(np.floor(bounds) + 0.5 if self.is_stepped else bounds, least, most)
        band = (self.low - self.blank_band, self.low) if self.blank_band else (np.nan, np.nan)
        return np.where(np.isnan(bounds), band, places)

    def value_at(self, place: float) -> float:
        if self.blank_band and place < self.low:
            return math.nan
        if self.column.has_categories:
            codes = self.bands.codes
            band = min(max(math.ceil(place - 0.5), 0), len(codes) - 1)
            return float(codes[band]) if codes else math.nan
        return float(math.ceil(place - 0.5)) if self.column.kind == "date" else place

    def plain_value_at(self, place: float, pixel: float) -> float:
        """Give the value at a place, with no more digits than a pixel of this size can tell."""
        value = self.value_at(place)
        if self.column.kind in ("time", "duration"):
            unit = max((u for u in (1, 60, 3600, SECONDS_A_DAY) if u <= pixel * 2), default=1)
            return value if math.isnan(value) else float(round(value / unit) * unit)
        return (
            round(value, -math.floor(math.log10(pixel * 2)))
            if pixel > 0 and not self.is_stepped
            else value
        )

    def threshold_at(self, place: float, pixel: float) -> float:
        """Return the threshold whose boundary lies at a place."""
        return self.plain_value_at(max(place - 0.5 * self.is_stepped, self.low), pixel)

    def ticks(
        self, span: Sequence[float], pixels: float, is_across: bool
    ) -> list[tuple[float, str]]:
        """(place, text) for a span of the axis, when that is this many pixels long."""
        low, high = span
        if not (high > low and pixels > 0):
            return []
        scale = pixels / (high - low)
        ticks = []
        blank_at = self.low - self.blank_band / 2
        if self.blank_band:
            ticks = (
                [(blank_at, value_text(self.column, math.nan))] if low <= blank_at <= high else []
            )
            low = max(low, self.low + (0 if self.column.has_categories else 16 / scale))
        if self.column.has_categories:
            stride = math.ceil((30 if is_across else 13) / scale)
            room = stride * scale - 6 if is_across else max(96, pixels / 3.5, scale - 10)
            bands = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.bands.codes)))
            kept = bands[stride - 1 :: stride] if ticks else bands[::stride]
            names = _told_apart([self.band_name(band) for band in kept], room)
            return ticks + list(zip(kept, names, strict=True))
        if self.is_yes_no:
            return ticks + [(at, flag_text(bool(at))) for at in (0, 1) if low <= at <= high]
        if high <= low:
            return ticks
        if self.column.reading.is_percent:
            marks = number_ticks(low, high, (56 if is_across else 32) / scale)
            places = [float(f"{place:.14g}") for place, _text in marks]
            return ticks + [(place, quantity_text(self.column, place)) for place in places]
        if self.column.kind == "number":
            digits = len(f"{max(abs(low), abs(high)):.0f}"[:12])
            digits += digits // 7  # The marks of the thousands take room too.
            gap = (22 + 8 * digits if is_across else 32) / scale
            return ticks + number_ticks(low, high, max(gap, 1.0 * self.is_whole))
        if self.column.kind == "duration":
            return ticks + self._duration_ticks(low, high, (76 if is_across else 44) / scale)
        return ticks + self._date_ticks(low, high, (96 if is_across else 44) / scale)

    def band_name(self, band: int) -> str:
        if (size := self.bands.sizes[band]) == 1:
            return value_text(self.column, self.bands.codes[band])
        # Translators: this names several rare categories that share a place on an axis.
        return ngettext("{count} other", "{count} others", size)

    def _duration_ticks(self, low: float, high: float, least_gap: float) -> list[tuple[float, str]]:
        days = math.ceil(least_gap / SECONDS_A_DAY) * SECONDS_A_DAY
        step = next((each for each in _DURATION_STEPS if each >= least_gap), days)
        places = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
        return [(place, value_text(self.column, place)) for place in places]

    def _date_ticks(self, low: float, high: float, least_gap: float) -> list[tuple[float, str]]:
        unit = 1 if self.column.kind == "time" else SECONDS_A_DAY
        wide_enough = (each for each in _DATE_STEPS if each[0] >= max(least_gap, 1) * unit)
        seconds, step, pattern = next(wide_enough, _DATE_STEPS[-1])
        years_1_to_9999 = -62_135_596_800, 253_402_214_400
        first, last = (
            pd.Timestamp(int(s), unit="s")
            for s in np.clip([low * unit, high * unit], *years_1_to_9999)
        )
        start = first.normalize() if step[-1] != "S" else first.normalize().replace(month=1, day=1)
        start = first.floor(step) if seconds < SECONDS_A_DAY else start
        moments = pd.date_range(start, last, freq=step, unit="s")
        moments = moments[moments >= first][:: math.ceil(least_gap * unit / seconds)]
        places = moments.to_numpy().astype(np.int64) / unit
        texts = [moment_text(moment, pattern) for moment in moments]
        texts = list(map(in_region, texts)) if pattern == _WHOLE_DATE else texts
        return list(zip(places.tolist(), texts, strict=True))


_DURATION_STEPS = (
    *(n * unit for unit in (1, 60) for n in (1, 2, 5, 10, 15, 30)),
    *(n * 3600 for n in (1, 2, 3, 6, 12)),
)
_DAY = SECONDS_A_DAY
_WHOLE_DATE = "yyyy-MM-dd"  # Not translated: `in_region` rewrites it.
# Not translated: each step is its seconds, its name in pandas, and a Unicode date pattern.
_DATE_STEPS = (
    *((n, f"{n}s", "HH:mm:ss") for n in (1, 15)),
    *((n * 60, f"{n}min", "HH:mm") for n in (1, 15)),
    *((n * 3600, f"{n}h", "dd LLL HH:mm") for n in (1, 6)),
    *((n * _DAY, f"{n}D", _WHOLE_DATE) for n in (1, 2, 7, 14)),
    *((n * 30 * _DAY, f"{n}MS", "LLL y") for n in (1, 2, 3, 6)),
    (365 * _DAY, "YS", "y"),
)


def number_ticks(low: float, high: float, least_gap: float) -> list[tuple[float, str]]:
    power = 10.0 ** math.floor(math.log10(least_gap))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_gap)
    places = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    if step >= 1 and LEAST_MARKED <= max(abs(low), abs(high)) < 1e14:
        return [(place, decimal(place, 0)) for place in places]
    return [(place, with_decimal_mark(number_text(float(f"{place:.14g}")))) for place in places]


def _told_apart(names: list[str], room: float) -> list[str]:
    """Return the names, cut to fit.

    Those that would then read the same give their initials instead.
    """
    cut = [elide(name, room, TICK) for name in names]
    uses = Counter(cut)
    return [
        elide(_initials(name), room, TICK) if uses[text] > 1 and text != name else text
        for name, text in zip(names, cut, strict=True)
    ]


def _initials(name: str) -> str:
    """`ENC` for East North Central. A single word, or a name with figures, has none to give."""
    words = re.split(r"[\s_-]+", name)
    has_initials = len(words) > 1 and all(map(str.isalpha, words))
    return "".join(word[0].upper() for word in words) if has_initials else name
