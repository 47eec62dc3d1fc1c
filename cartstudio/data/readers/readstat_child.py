"""Reading SPSS, Stata and SAS files with pyreadstat, in a child process."""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from cartstudio.data.readers import child
from cartstudio.errors import CartStudioError

_READERS = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_MOST_CELLS_PER_BYTE = 1000  # about the best that zlib can compress
_XPORT_RECORD_BYTES = 80
_XPORT_DATA_HEADER = re.compile(rb"HEADER RECORD\*{7}OBS(V8|  )   HEADER RECORD!{7}(.{32})", re.S)
_XPORT_TOP_BYTES = 1 << 23


def read(path: Path, program: str, most_rows: int | None) -> Iterator[Any]:
    """The size; the value labels, as pairs by column name; each column, as an Arrow stream."""
    sys.meta_path.insert(0, _WithoutPandas())
    damaged = CartStudioError(f"The {program} file is damaged or cut short.")
    if _lacks_its_end(path):
        raise damaged
    with io.BufferedReader(_Reporting(path), 1 << 18) as stream:
        _, about = _READERS[program](stream, metadataonly=True, output_format="dict")
        declared = about.number_rows or 0
        most_cells = _MOST_CELLS_PER_BYTE * path.stat().st_size
        if not about.number_columns or declared * about.number_columns > most_cells:
            raise damaged
        yield declared, about.number_columns
        stream.seek(0)
        columns, about = _READERS[program](stream, row_limit=most_rows or 0, output_format="dict")
    rows = len(next(iter(columns.values()), ()))
    if rows != most_rows:
        row_bytes = sum(about.variable_storage_width.values())
        if rows < declared or (program == "SAS transport" and _lacks_rows(path, rows, row_bytes)):
            raise damaged
    labels = _value_labels(path, program, about)
    yield {name: list(each.items()) for name, each in labels.items()}
    for name in list(columns):
        table = pa.table({name: pa.array(columns.pop(name), from_pandas=True)})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        yield memoryview(sink.getvalue())


def _value_labels(path: Path, program: str, about: Any) -> dict[str, dict[Any, str]]:
    # SAS keeps them in a file of their own.
    for catalog in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if program == "SAS" and catalog.is_file():
            formats = pyreadstat.read_sas7bcat(catalog, output_format="dict")[1].value_labels
            return {name: formats.get(key, {}) for name, key in about.variable_to_label.items()}
    return dict(about.variable_value_labels)


def _lacks_its_end(path: Path) -> bool:
    """Stata's value labels come last, and pyreadstat does not miss them if they are cut off."""
    with path.open("rb") as stream:
        tagged = stream.read(11) == b"<stata_dta>"
        stream.seek(max(path.stat().st_size - 100, 0))
        return tagged and b"</stata_dta>" not in stream.read()


def _lacks_rows(path: Path, rows: int, row_bytes: int) -> bool:
    """A transport file is whole records, padded with blanks. Version 8 also counts its rows."""
    with path.open("rb") as stream:
        header = _XPORT_DATA_HEADER.search(stream.read(_XPORT_TOP_BYTES))
        if header is None or path.stat().st_size % _XPORT_RECORD_BYTES:
            return True
        stream.seek(header.end() + rows * row_bytes)
        rest = stream.read()
    count = re.fullmatch(rb" +(\d+) *", header[2])
    blank_rows = len(rest) // row_bytes  # which pyreadstat takes for padding
    return bool(rest.strip(b" \0") or (count and int(count[1]) > rows + blank_rows))


class _Reporting(io.FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size

    def readinto(self, buffer: Any) -> int | None:
        child.report("Reading the file", min(self.tell() / self._size, 1))
        return super().readinto(buffer)


class _WithoutPandas:
    """Arrow imports pandas if it can, which takes longer than reading most files."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)
