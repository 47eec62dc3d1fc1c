"""Rows as a workbook, a CSV file or a Parquet file."""

import codecs
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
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
from cartstudio.project.classifying import UNTYPED
from cartstudio.project.csv_style import DECIMAL, SEPARATOR
from cartstudio.project.file.archive import write_parquet

__all__ = ["TooManyRows", "write_rows"]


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
                write_parquet(pa.table(columns), stream, progress, "Writing the rows")


def _write_csv(frame: pd.DataFrame, draft: Path, progress: Progress) -> None:
    separator = frame.attrs.get(SEPARATOR, ",")
    decimal = frame.attrs.get(DECIMAL, ".")
    names = inert(pa.array(map(str, frame.columns), TEXT)).to_pylist()
    headings = pa.schema([(name, TEXT) for name in names]).empty_table()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator)
    # One batch is written while the next is made ready.
    with draft.open("wb") as stream, ThreadPoolExecutor(1) as writer:
        stream.write(codecs.BOM_UTF8)  # without it, Excel assumes an old code page
        writing = writer.submit(
            pyarrow.csv.write_csv, headings, stream, pyarrow.csv.WriteOptions(delimiter=separator)
        )
        for rows in batches(frame, progress):
            columns = [_csv_cells(cells_of(column), decimal) for _, column in rows]
            writing.result()
            writing = writer.submit(
                pyarrow.csv.write_csv, pa.table(columns, names), stream, options
            )
        writing.result()


def _csv_cells(cells: Cells, decimal: str) -> Cells:
    if pa.types.is_floating(cells.type) and decimal != ".":
        return pc.replace_substring(cells.cast(TEXT), ".", decimal)
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        return cells
    return inert(as_plain_text(cells))
