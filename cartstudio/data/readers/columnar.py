"""Formats that store a table as such, with its headings apart: Parquet, SPSS, Stata and SAS."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import limits
from cartstudio.data.cells import MOMENT, TEXT, Cells, Indices, as_text, labelled, trimmed
from cartstudio.data.readers.child import in_child
from cartstudio.data.readers.grid import Grid, TableRange, take
from cartstudio.data.readers.sas_catalogs import read_formats
from cartstudio.data.readers.time_zones import with_known_zones
from cartstudio.data.readers.zeros import zeroed_rows
from cartstudio.data.table import Declared, ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some_rows
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_BATCH_CELLS = 2_000_000


class ColumnarGrid(Grid):
    def __init__(self, table: pa.Table, declared: Mapping[int, Declared]) -> None:
        self.height = table.num_rows
        self.width = table.num_columns
        self.headings = table.column_names
        self._columns = table.columns
        self.declared = declared
        self._zeroed = zeroed_rows(table)

    def filled_rows(self) -> Indices:
        return np.arange(self.height)

    def cells(self, column: int, rows: Indices) -> Cells:
        return _plain(take(self._columns[column], rows)).combine_chunks()

    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        if labels := self.declared.get(column, Declared()).labels:
            cells = labelled(self.cells(column, rows), labels)
            return pd.Series(trimmed(as_text(cells)), dtype="str")
        values = take(self._columns[column], rows)
        if values.type == pa.time64("ns"):  # This is finer than Python's times of day.
            values = values.cast(pa.time64("us"), safe=False)
        exact = pa.types.is_integer(values.type) and values.null_count
        series: pd.Series = values.to_pandas(types_mapper=pd.ArrowDtype if exact else None)
        return series

    def forget(self, column: int) -> None:
        self._columns[column] = None

    def format_notices(
        self, table_range: TableRange, options: ImportOptions
    ) -> list[Notice[ImportOptions]]:
        if not len(self._zeroed):
            return []
        return [Notice("reading.zeroed_rows", facts={"rows": some_rows(self._zeroed + 1)})]


def _plain(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Turns a column of any Arrow type into text, numbers or moments."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return _plain(values.cast(kind.value_type))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        local = pc.local_timestamp(values) if getattr(kind, "tz", None) else values
        return local.cast(MOMENT, safe=False)
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_floating(kind):
        if pa.types.is_decimal(kind):
            values = values.cast(TEXT)  # By way of text, 0.1 becomes the float nearest to it.
        numbers = values.cast(pa.float64(), safe=False)
        whole = pa.types.is_integer(kind) or getattr(kind, "scale", None) == 0
        if whole and (pc.max(pc.abs(numbers)).as_py() or 0) >= 10**limits.EXACT_DIGITS:
            return values.cast(TEXT)
        is_nan = pc.is_nan(numbers)
        return pc.if_else(is_nan, None, numbers) if pc.any(is_nan).as_py() else numbers
    if pa.types.is_boolean(kind):
        return pc.utf8_upper(values.cast(TEXT))
    if pa.types.is_time(kind):
        return pc.replace_substring_regex(values.cast(TEXT), r"\.0+$", "")
    if not pa.types.is_duration(kind):
        try:
            return values.cast(TEXT)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass
    try:
        texts = [None if value is None else str(value) for value in values.to_pylist()]
    except (OverflowError, ValueError):
        raise CartStudioError(message("reading.impossible_time")) from None
    return pa.chunked_array([pa.array(texts, TEXT)])


def _as_seen(table: pa.Table) -> pa.Table:
    """Going by way of text makes a 32-bit 0.7 become 0.7, and not 0.699999988079071."""
    for at, column in enumerate(table.columns):
        if column.type == pa.float32():
            table = table.set_column(at, table.field(at).name, column.cast(TEXT).cast(pa.float64()))
    return table


def _orders(table: pa.Table) -> dict[int, Declared]:
    orders = {}
    for at, column in enumerate(table.columns):
        if pa.types.is_dictionary(column.type) and column.type.ordered and column.num_chunks:
            levels = _plain(pa.chunked_array([column.unify_dictionaries().chunk(0).dictionary]))
            order = trimmed(as_text(levels.combine_chunks())).drop_null().to_pylist()
            orders[at] = Declared(order=tuple(order))
    return orders


def read_parquet(
    path: Path, progress: Progress, most_rows: int | None, ignore_formats: bool
) -> ColumnarGrid:
    import pyarrow.parquet

    try:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(
                stream,
                pre_buffer=False,
                page_checksum_verification=True,
                coerce_int96_timestamp_unit="us",
            )
            rows = file.metadata.num_rows
            schema = file.schema_arrow
            limits.check_size(rows, len(schema))
            size = most_rows or max(_BATCH_CELLS // max(len(schema), 1), 1)
            batches = []
            for batch in file.iter_batches(size, use_threads=False):
                batch.validate(full=True)
                batches.append(batch)
                progress.report(
                    message("reading.the_file"), min(len(batches) * size / max(rows, 1), 1)
                )
                if most_rows:
                    break
            table = pa.Table.from_batches(batches, schema)
            if table.num_rows < rows and not most_rows:
                raise ValueError("fewer rows than the footer counts")
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        # Not translated: it is the name of a format.
        raise CartStudioError(message("reading.damaged", format="Parquet")) from None
    # pandas saves its row labels as a column of this name.
    table = table.drop_columns({"__index_level_0__"} & set(table.column_names))
    table, notices = with_known_zones(table)
    table = table if ignore_formats else _as_seen(table)
    grid = ColumnarGrid(table, _orders(table))
    grid.notices = notices
    return grid


def read_statistics(
    path: Path, program: str, options: ImportOptions, progress: Progress, most_rows: int | None
) -> ColumnarGrid:
    is_sas = program.startswith("SAS")
    formats, notices = read_formats(path, options.encoding, progress) if is_sas else ({}, [])
    request = {
        "formats": formats,
        "program": program,
        "most_rows": most_rows,
        "encoding": options.encoding,
        "ignore_formats": options.ignore_formats,
    }
    damaged = message("reading.damaged", format=program)
    module = "cartstudio.data.readers.readstat_child"
    with in_child(module, path, request, progress, damaged) as results:
        limits.check_size(*next(results))
        titles, declared, guess = msgspec.convert(
            next(results), tuple[list[str], list[Declared], str | None]
        )
        parts = [pa.ipc.open_stream(stream).read_all() for stream in results]
    table = pa.table({part.column_names[0]: part[0] for part in parts})
    grid = ColumnarGrid(_as_seen(table), dict(enumerate(declared)))
    grid.titles = dict(enumerate(titles))
    grid.found = ImportOptions(encoding=options.encoding or guess)
    if guess:
        notices.append(Notice("reading.encoding_guessed", facts={"encoding": guess}))
    grid.notices = notices
    return grid
