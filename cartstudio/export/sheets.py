"""Rows as a workbook, a CSV file or a Parquet file."""

import codecs
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from cartstudio.data.cells import TEXT
from cartstudio.export.cells import as_plain_text, batches, cells_of
from cartstudio.export.formats import ROW_SUFFIXES, suffix_of
from cartstudio.export.xlsx import TooManyRows, write_xlsx
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.archive import write_parquet
from cartstudio.project.classifying import UNTYPED

__all__ = ["TooManyRows", "write_rows"]


def write_rows(
    frame: pd.DataFrame,
    path: Path,
    inputs: Iterable[Path | None],
    progress: Progress | None = None,
) -> None:
    path, progress = Path(path), progress or Progress()
    suffix = suffix_of(path, ROW_SUFFIXES)
    with replacing(path, inputs) as draft:
        if suffix == ".xlsx":
            write_xlsx(frame, draft, frame.attrs.get(UNTYPED, False), progress)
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
    """Values are written as they are, even =1+1: an added mark would change them for programs."""
    names = list(map(str, frame.columns))
    is_number = [column.dtype.kind in "iuf" for _, column in frame.items()]
    with draft.open("wb") as stream:
        stream.write(codecs.BOM_UTF8)  # without it, Excel assumes an old code page
        pyarrow.csv.write_csv(pa.schema([(name, TEXT) for name in names]).empty_table(), stream)
        for rows in batches(frame, progress):
            columns = [cells_of(column) for _, column in rows]
            columns = [
                c if n else as_plain_text(c) for c, n in zip(columns, is_number, strict=True)
            ]
            options = pyarrow.csv.WriteOptions(include_header=False)
            pyarrow.csv.write_csv(pa.table(columns, names), stream, options)
