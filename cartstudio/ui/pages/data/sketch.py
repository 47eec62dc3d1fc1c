"""A column at a glance: what it holds, and a small chart of its values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.checks.roles import Roles
from cartstudio.data.table import Reading, Table
from cartstudio.diagram.shapes import Box, Shape
from cartstudio.tree.core.columns import is_ordered
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import is_in_doubt, is_regression
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import joined, shorten
from cartstudio.wording.numbers import decimal, in_region, percent
from cartstudio.wording.own_words import value_title
from cartstudio.wording.values import (
    before_figure,
    cell_text,
    flag_text,
    percentage_text,
    range_text,
)

_BARS = 14
_SAMPLE = 5_000


def frequencies_in(table: Table, roles: Roles) -> Floats | None:
    """Work out how many rows each line stands for, if a column says so."""
    if roles.counts is None:
        return None
    counts = pd.to_numeric(table.frame[roles.counts], errors="coerce")
    return np.asarray(counts.where(np.isfinite(counts) & (counts > 0), 0), dtype=float)


@dataclass(frozen=True, eq=False)
class Sketch:
    series: "pd.Series[Any]"
    frequencies: Floats | None
    reading: Reading

    @cached_property
    def about(self) -> str:
        """How many values it has or their range, and its blanks."""
        series = self.series
        is_blank = pd.isna(series.array)
        blanks = is_blank.sum() if self.frequencies is None else self.frequencies[is_blank].sum()
        if isinstance(series.dtype, pd.CategoricalDtype):
            values = ngettext("{count} value", "{count} values", len(series.dtype.categories))
        else:
            values = "" if is_blank.all() else self._range()
        blank = ngettext("{count} blank", "{count} blanks", int(blanks)) if blanks else ""
        return " · ".join(filter(None, [values, blank]))

    @cached_property
    def as_target(self) -> str:
        """What would be predicted: `No 73%, Yes 27%`, `3 classes` or `A number, 18 to 119`."""
        series = self.series
        if is_in_doubt(series):
            return _("A number or classes, {range}", range=self._range())
        if is_regression(series, Settings()):
            return _("A number, {range}", range=self._range())
        codes, values = pd.factorize(series, sort=True)
        if len(values) != 2:
            return ngettext("{count} class", "{count} classes", len(values))
        rows = np.bincount(codes + 1, self.frequencies)[1:]
        texts = list(map(cell_text, values))
        names = [shorten(value_title(text, texts, self.reading), 24) for text in texts]
        if names == ["0", "1"]:
            names = [flag_text(False), flag_text(True)]
        shares = rows / (rows.sum() or 1)
        # They are told in the order of the chart's bars.
        is_by_size = series.dtype == "category" and not is_ordered(series)
        order = np.argsort(-rows, kind="stable") if is_by_size else range(2)
        return joined(f"{before_figure(names[at])} {percent(shares[at])}" for at in order)

    @cached_property
    def bars(self) -> Floats:
        """Return the heights of the chart's bars, of which the tallest is 1."""
        some = slice(None, None, len(self.series) // _SAMPLE + 1)
        sample = self.series.iloc[some]
        is_known = sample.notna().to_numpy()
        sample = sample[is_known]
        rows = None if self.frequencies is None else self.frequencies[some][is_known]
        if isinstance(sample.dtype, pd.CategoricalDtype):
            bars = np.bincount(sample.cat.codes, rows, minlength=1)
            bars = (bars if sample.dtype.ordered else np.sort(bars)[::-1])[:_BARS]
        elif 0 < sample.nunique() <= _BARS:
            bars = np.bincount(pd.factorize(sample, sort=True)[0], rows)
        else:
            values = sample.to_numpy().astype(float) / 2  # Halving keeps their range finite.
            shares = (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
            bars = np.histogram(shares, _BARS, (0, 1), weights=rows)[0]
        return np.asarray(bars / max(bars.max(), 1))

    def chart(self, left: float, top: float, width: float, height: float, fill: str) -> list[Shape]:
        step = (width + 2) / max(len(self.bars), 2)
        heights = np.maximum(self.bars * height, 1).tolist()
        return [
            Box(left + at * step, top + height - tall, max(step - 2, 1), tall, fill, radius=1.5)
            for at, tall in enumerate(heights)
            if self.bars[at]
        ]

    def _range(self) -> str:
        low = self.series.min()
        high = self.series.max()
        if self.series.dtype.kind not in "fiu":
            return range_text(cell_text(low), cell_text(high))
        if self.reading.is_percent:
            return range_text(percentage_text(low, 3), percentage_text(high, 3))
        span = float(high) / 2 - float(low) / 2
        if not 0.005 < span < 1e15:
            return range_text(in_region(f"{low:.4g}"), in_region(f"{high:.4g}"))
        is_whole = span >= 25 or (low == int(low) and high == int(high))
        places = 0 if is_whole else 1 if span >= 2.5 else 2
        if low >= 1000 and high < 2200 and is_whole:  # These may well be years.
            return range_text(f"{low:.0f}", f"{high:.0f}")
        return range_text(decimal(low, places), decimal(high, places))
