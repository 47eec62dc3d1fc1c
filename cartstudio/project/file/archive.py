"""The zip of Parquet tables that a project file is, and how much of it may be unpacked."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import DTypeLike, NDArray

from cartstudio.data import limits
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.progress import Progress

MOST_JSON_BYTES = 500 * 10**6
MOST_UNPACKED_BYTES = 16 * 10**9
# This allows for the rows, their cells as typed, and the same of a test file.
MOST_VALUES = 4 * limits.MOST_CELLS
_CELLS_IN_A_GROUP = 1_000_000
_LEAST_ROWS_IN_A_GROUP = 2000
_BYTES_AT_ONCE = 1 << 23


class Damaged(Exception):
    """The file breaks a rule of the format."""


class TooLarge(CartStudioError):
    """The file holds more than may be unpacked."""


def require(condition: object, rule: str) -> None:
    if not condition:
        raise Damaged(rule)


def _writer(stream: IO[bytes], schema: pa.Schema) -> pq.ParquetWriter:
    repeating = [each.name for each in schema if not pa.types.is_floating(each.type)]
    return pq.ParquetWriter(stream, schema, use_dictionary=repeating)


def _group_size(schema: pa.Schema) -> int:
    return max(_CELLS_IN_A_GROUP // max(len(schema), 1), _LEAST_ROWS_IN_A_GROUP)


def write_parquet(
    table: pa.Table, stream: IO[bytes], progress: Progress, stage: Message | str
) -> None:
    size = _group_size(table.schema)
    with _writer(stream, table.schema) as writer:
        for start in range(0, table.num_rows, size):
            progress.report(stage, start / table.num_rows)
            writer.write_table(table.slice(start, size))


class Packer:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive = archive
        self.progress = progress

    def put(self, name: str, columns: Mapping[str, Any]) -> None:
        with self._archive.open(f"{name}.parquet", "w", force_zip64=True) as stream:
            write_parquet(
                pa.table(dict(columns)), stream, self.progress, message("projects.saving")
            )

    def put_in_parts(self, name: str, parts: Iterable[Mapping[str, Any]]) -> None:
        """Writes a table that is too large to hold whole, from one or more parts."""
        tables = (pa.table(dict(columns)) for columns in parts)
        waiting = next(tables)
        with (
            self._archive.open(f"{name}.parquet", "w", force_zip64=True) as stream,
            _writer(stream, waiting.schema) as writer,
        ):
            for table in tables:
                self.progress.report(message("projects.saving"))
                if waiting.num_rows >= _group_size(table.schema):
                    writer.write_table(waiting)
                    waiting = table
                else:
                    waiting = pa.concat_tables([waiting, table])
            writer.write_table(waiting)


class Unpacker:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive = archive
        self.progress = progress
        self._bytes = self._values = 0

    def read(self, name: str, most: int = MOST_UNPACKED_BYTES) -> bytearray:
        """Unpacks one part. `zipfile` stops at its declared size, and tests its checksum."""
        part = self._archive.getinfo(name)
        content = bytearray()
        require(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "compression")
        self.spend(part.file_size, 0, part.file_size > most)
        with self._archive.open(part) as stream:
            while piece := stream.read(_BYTES_AT_ONCE):
                content += piece
                self.progress.report(message("projects.opening"), len(content) / part.file_size)
        return content

    def table(self, name: str) -> pa.Table:
        return self.parquet(name).columns()

    def parquet(self, name: str) -> "Parquet":
        file = pq.ParquetFile(pa.BufferReader(self.read(f"{name}.parquet")))
        require(not any(pa.types.is_nested(each.type) for each in file.schema_arrow), "flat tables")
        for at in range(file.num_row_groups):
            self.spend(abs(file.metadata.row_group(at).total_byte_size), 0)
        return Parquet(file, self)

    def spend(self, size: int, values: int, is_too_much: bool = False) -> None:
        self._bytes = self._bytes + size
        self._values = self._values + values
        if is_too_much or self._bytes > MOST_UNPACKED_BYTES or self._values > MOST_VALUES:
            raise TooLarge(message("projects.too_large"))


class Parquet:
    """One table of the file, of which only what is asked for is unpacked."""

    def __init__(self, file: pq.ParquetFile, unpacker: Unpacker) -> None:
        self._file = file
        self._unpacker = unpacker
        self._rows = [
            abs(file.metadata.row_group(at).num_rows) for at in range(file.num_row_groups)
        ]
        self.names: list[str] = file.schema_arrow.names

    def columns(self, names: list[str] | None = None) -> pa.Table:
        """Reads the named columns, or all columns if none is named."""
        empty = self._file.schema_arrow.empty_table()
        empty = empty if names is None else empty.select(names)
        self._unpacker.spend(0, sum(self._rows) * empty.num_columns)
        return pa.concat_tables([empty, *self.groups(names)])

    def groups(self, names: list[str] | None) -> Iterator[pa.Table]:
        """Yields a group of rows at a time. The caller must `spend` whatever it keeps."""
        for at, rows in enumerate(self._rows):
            self._unpacker.progress.report(message("projects.opening"), at / len(self._rows))
            require(rows * len(names or self.names) <= MOST_VALUES, "groups that fit in memory")
            group = self._file.read_row_group(at, names)
            group.validate(full=True)
            yield group


def array_of(table: pa.Table, name: str, dtype: DTypeLike) -> NDArray[Any]:
    """Gives a column as an array. It must be of exactly this type, and have no gaps."""
    column = table[name]
    require(column.type == pa.from_numpy_dtype(np.dtype(dtype)) and not column.null_count, name)
    return np.array(column.to_numpy(), dtype)
