"""How a raw value of a column that a tree knows is read, wherever the value comes from.

A file is typed by `read_like`, and cells from Python or a form by `read_known`. Both end in
`rescaled`. `export/code/value_steps.py` generates the same reading for SQL and for formulas.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from cartstudio.data.cells import TEXT, Cells, cell_text
from cartstudio.data.table import ImportOptions, Kind, Reading, Tick, reading_of
from cartstudio.data.type_inference.columns import type_columns
from cartstudio.data.type_inference.raw_column import FileContext
from cartstudio.data.values.scales import magnitudes_of, rescaled
from cartstudio.data.values.ticks import option_key, ticked
from cartstudio.progress import Progress


def read_known(
    columns: Mapping[str, "pd.Series[Any]"], trained: Mapping[str, Reading]
) -> dict[str, "pd.Series[Any]"]:
    """Columns that are no categories, held in any way, as training would have held them."""
    raw = [name for name, series in columns.items() if not _is_typed(series, trained[name])]
    rows = len(columns[raw[0]]) if raw else 0
    context = FileContext(ImportOptions(), np.arange(1, rows + 1), None, trained, is_file=False)
    typed = type_columns(raw, lambda name: _as_cells(columns[name]), context, Progress())
    known = {}
    for name, series in columns.items():
        if name in typed:
            series = pd.Series(typed[name].values, copy=False)
            own = replace(typed[name].reading, heading=name)
        else:
            own = current_reading(series, trained[name].kind)
        if trained[name].kind == "number":
            values = as_numbers(series)
            if codes := trained[name].blank_codes:
                values = np.where(np.isin(values, codes), np.nan, values)
            values, _ = rescaled(name, values, own, trained[name])
            series = pd.Series(values, copy=False)
        known[name] = series
    return known


def read_ticks(series: "pd.Series[Any]", tick: Tick) -> "pd.Series[Any]":
    """Yes or no, from whole answers or from any yes/no column that was made of them."""
    own = reading_of(series)
    if own and own.tick and option_key(own.tick.option) != option_key(tick.option):
        return series.astype(object).mask(series.notna(), "no")  # Nobody there ticked it.
    return pd.Series(ticked(_as_cells(series), tick), dtype="str")


def as_numbers(series: "pd.Series[Any]") -> Any:
    if series.dtype == np.float64:
        return series.to_numpy()
    return series.to_numpy(np.float64, na_value=np.nan)


def plain_numbers(series: "pd.Series[Any]") -> Any:
    """Convert as `as_numbers` does, but do not copy integers."""
    is_integers = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iu"
    return series.to_numpy() if is_integers else as_numbers(series)


def holds_numbers(series: "pd.Series[Any]") -> bool:
    if series.dtype == object:
        kinds = ("decimal", "integer", "floating", "mixed-integer-float")
        return types.infer_dtype(series) in kinds
    return types.is_any_real_numeric_dtype(series.dtype)


def holds_dates(series: "pd.Series[Any]") -> bool:
    if series.dtype == object:
        return types.infer_dtype(series) in ("date", "datetime")
    return types.is_datetime64_any_dtype(series)


def _is_typed(series: "pd.Series[Any]", trained: Reading) -> bool:
    if trained.kind == "duration":
        return series.dtype.kind == "m"
    if trained.kind == "date":
        return holds_dates(series)
    return holds_numbers(series) or types.is_bool_dtype(series)


def current_reading(series: "pd.Series[Any]", kind: Kind) -> Reading:
    """Work out how a typed column was read from its file or, with no file, what its values show."""
    known = reading_of(series)
    plain = Reading(kind)
    if kind != "number":
        return known if known and known.kind == kind else plain
    # A frame keeps its readings when its owner converts a column, and they then say nothing.
    sizes = magnitudes_of(plain_numbers(series), from_sample=True)
    if known and known.magnitudes and sizes and known.magnitudes.cover(sizes):
        return known
    return known if known and known.kind == kind and not sizes else replace(plain, magnitudes=sizes)


def _as_cells(series: "pd.Series[Any]") -> Cells:
    if isinstance(series.dtype, pd.StringDtype):
        return pa.chunked_array(pa.table({"cells": series})["cells"]).cast(TEXT).combine_chunks()
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        return _as_cells(pd.Series(series.cat.categories)).take(pa.array(codes, mask=codes < 0))
    values = series.astype(object).where(series.notna(), None).tolist()
    texts = (cell_text(value.item() if isinstance(value, np.number) else value) for value in values)
    return pa.array([text and text.encode(errors="replace") for text in texts], TEXT)
