"""Rows as a workbook, a CSV file or a Parquet file."""

import codecs
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cartstudio.data.cells import TEXT, Cells
from cartstudio.export.formats import ROW_SUFFIXES, suffix_of
from cartstudio.export.rows.arrow_columns import as_plain_text, batches, cells_of
from cartstudio.export.rows.inert import inert
from cartstudio.export.rows.xlsx import TooManyRows, write_xlsx
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.csv_style import DECIMAL, SEPARATOR, UNTYPED
from cartstudio.project.file.archive import write_parquet
from cartstudio.threads import CORES
from cartstudio.wording.catalogue import _

__all__ = ["TooManyRows", "write_rows"]

_CSV_CELLS_AT_ONCE = 600_000
_MOST_THREADS = 4


def write_rows(
    frame: pd.DataFrame,
    path: Path,
    inputs: Iterable[Path | None],
    progress: Progress | None = None,
    summary: Sequence[Sequence[str | int]] = (),
) -> None:
    """Only a workbook has room for the `summary`."""
    path = Path(path)
    progress = progress or Progress()
    suffix = suffix_of(path, ROW_SUFFIXES)
    with replacing(path, inputs) as draft:
        if suffix == ".xlsx":
            write_xlsx(frame, draft, frame.attrs.get(UNTYPED, False), progress, summary)
        elif suffix == ".csv":
            _write_csv(frame, draft, progress)
        else:
            columns = {}
            for name, column in frame.items():
                progress.check()
                columns[str(name)] = cells_of(column)
            with draft.open("wb") as stream:
                write_parquet(pa.table(columns), stream, progress, _("Writing the rows"))


def _write_csv(frame: pd.DataFrame, draft: Path, progress: Progress) -> None:
    separator = frame.attrs.get(SEPARATOR, ",")
    decimal = frame.attrs.get(DECIMAL, ".")
    names = inert(pa.array(map(str, frame.columns), TEXT)).to_pylist()
    headings = pa.schema([(name, TEXT) for name in names]).empty_table()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator)

    def lines_of(columns: list[Cells]) -> pa.Buffer:
        lines = pa.BufferOutputStream()
        table = pa.table([_csv_cells(cells, decimal) for cells in columns], names)
        pyarrow.csv.write_csv(table, lines, options)
        return lines.getvalue()

    threads = min(CORES, _MOST_THREADS)
    waiting: deque[Future[pa.Buffer]] = deque()
    with draft.open("wb") as stream, ThreadPoolExecutor(threads) as pool:
        stream.write(codecs.BOM_UTF8)  # Without it, Excel assumes an old code page.
        pyarrow.csv.write_csv(headings, stream, pyarrow.csv.WriteOptions(delimiter=separator))
        for rows in batches(frame, progress, _CSV_CELLS_AT_ONCE):
            waiting.append(pool.submit(lines_of, [cells_of(column) for _, column in rows]))
            if len(waiting) > threads:
                stream.write(waiting.popleft().result())
        for lines in waiting:
            stream.write(lines.result())


def _csv_cells(cells: Cells, decimal: str) -> Cells:
    if pa.types.is_floating(cells.type) and decimal != ".":
        return pc.replace_substring(cells.cast(TEXT), ".", decimal)
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        return cells
    if pa.types.is_dictionary(cells.type) and len(cells.dictionary) <= len(cells):
        return inert(as_plain_text(cells.dictionary)).take(cells.indices)
    return inert(as_plain_text(cells))
