"""A frame's columns as Arrow arrays, a few rows at a time, for the writers of rows."""

from collections.abc import Hashable, Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data.cells import STORED, TEXT, Cells, cell_text, number_text
from cartstudio.data.values.duration_text import duration_text
from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _

_CELLS_AT_ONCE = 150_000
_LEAST_ROWS = 1000

NamedColumn = tuple[Hashable, "pd.Series[Any]"]


def batches(
    frame: pd.DataFrame, progress: Progress, cells: int = _CELLS_AT_ONCE
) -> Iterator[Iterator[NamedColumn]]:
    """Yield the columns of each run of rows."""

    def columns(start: int) -> Iterator[NamedColumn]:
        for named in frame.iloc[start : start + size].items():
            progress.report(_("Writing the rows"), start / len(frame))
            yield named

    size = max(cells // max(frame.shape[1], 1), _LEAST_ROWS)
    return map(columns, range(0, len(frame), size))


def is_mixed(column: "pd.Series[Any]") -> bool:
    return column.dtype == object and len(set(map(type, column.dropna()))) > 1


def cells_of(column: "pd.Series[Any]") -> Cells:
    """Values that have no one type in common become text."""
    if is_mixed(column):
        return _written(column.astype(object).where(column.notna(), None))
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return _written(column)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def as_plain_text(cells: Cells) -> Cells:
    """As a person would write them: 5, TRUE, 2024-12-31."""
    kind = cells.type
    types = pa.types
    if types.is_dictionary(kind):
        return as_plain_text(cells.dictionary_decode())
    if types.is_floating(kind):
        return number_text(cells)
    if types.is_boolean(kind):
        return pc.utf8_upper(cells.cast(TEXT))
    if types.is_timestamp(kind) or types.is_time(kind):
        return pc.replace_substring_regex(cells.cast(TEXT), r"( 00:00:00)?\.0+$", "")
    if types.is_duration(kind):
        lengths = (None if each is None else each.total_seconds() for each in cells.to_pylist())
        return pa.array(
            [None if s is None else duration_text(s, with_seconds=True) for s in lengths], TEXT
        )
    if types.is_nested(kind) or "binary" in str(kind):
        return _written(cells.to_pylist())
    return cells.cast(TEXT)


def _written(values: Any) -> Cells:
    texts = (
        duration_text(value.total_seconds(), with_seconds=True)
        if isinstance(value, timedelta)
        else cell_text(value)
        for value in values
    )
    return pa.array([text and text.removesuffix(STORED) for text in texts], TEXT)
