"""A column at a glance: what it holds, and a small histogram."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.tree.core.kernels.records import Floats, Ints

_BARS = 10
_SAMPLE = 5_000


@dataclass(frozen=True, eq=False)
class Sketch:
    series: "pd.Series[Any]"
    frequencies: Ints | None  # how many rows each stands for

    @cached_property
    def about(self) -> str:
        dtype = self.series.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            nouns = ("level", "levels") if dtype.ordered else ("category", "categories")
            about = words.count(len(dtype.categories), *nouns)
        else:
            about = {"M": "date", "m": "time"}.get(dtype.kind, "number")
        is_blank = pd.isna(self.series.array)
        blanks = is_blank.sum() if self.frequencies is None else self.frequencies[is_blank].sum()
        return f"{about} · {blanks:,} blank" if blanks else about

    @cached_property
    def bars(self) -> Floats:
        """The tallest is 1."""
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
            values = sample.to_numpy().astype(float) / 2
            shares = (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
            bars = np.histogram(shares, _BARS, (0, 1), weights=rows)[0]
        return np.asarray(bars / max(bars.max(), 1))
