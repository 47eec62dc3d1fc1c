"""The zip of Parquet tables that a project file is, and how much of it may be unpacked."""

import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import DTypeLike, NDArray

from cartstudio.data import limits
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress

MOST_JSON_BYTES = 500 * 10**6
MOST_UNPACKED_BYTES = 16 * 10**9
MOST_VALUES = 4 * limits.MOST_CELLS  # the rows, their cells as typed, and the same of a test file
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


def write_parquet(table: pa.Table, stream: IO[bytes], progress: Progress, stage: str) -> None:
    size = max(_CELLS_IN_A_GROUP // max(table.num_columns, 1), _LEAST_ROWS_IN_A_GROUP)
    repeating = [each.name for each in table.schema if not pa.types.is_floating(each.type)]
    with pq.ParquetWriter(stream, table.schema, use_dictionary=repeating) as writer:
        for start in range(0, table.num_rows, size):
            progress.report(stage, start / table.num_rows)
            writer.write_table(table.slice(start, size))


class Packer:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive = archive
        self.progress = progress

    def put(self, name: str, columns: Mapping[str, Any]) -> None:
        with self._archive.open(f"{name}.parquet", "w", force_zip64=True) as stream:
            write_parquet(pa.table(dict(columns)), stream, self.progress, "Saving")


class Unpacker:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive = archive
        self.progress = progress
        self._bytes = self._values = 0

    def read(self, name: str, most: int = MOST_UNPACKED_BYTES) -> bytearray:
        """zipfile stops at the size that a part declares, and checks its checksum."""
        part = self._archive.getinfo(name)
        content = bytearray()
        require(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "compression")
        self._spend(part.file_size, 0, part.file_size > most)
        with self._archive.open(part) as stream:
            while piece := stream.read(_BYTES_AT_ONCE):
                content += piece
                self.progress.report("Opening the project", len(content) / part.file_size)
        return content

    def table(self, name: str) -> pa.Table:
        file = pq.ParquetFile(pa.BufferReader(self.read(f"{name}.parquet")))
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        require(not any(pa.types.is_nested(each.type) for each in file.schema_arrow), "flat tables")
        for group in groups:
            self._spend(abs(group.total_byte_size), abs(group.num_rows) * group.num_columns)
        parts = [file.schema_arrow.empty_table()]
        for at in range(len(groups)):
            self.progress.report("Opening the project", at / len(groups))
            parts.append(file.read_row_group(at))
            parts[-1].validate(full=True)
        return pa.concat_tables(parts)

    def _spend(self, size: int, values: int, is_too_much: bool = False) -> None:
        self._bytes = self._bytes + size
        self._values = self._values + values
        if is_too_much or self._bytes > MOST_UNPACKED_BYTES or self._values > MOST_VALUES:
            raise TooLarge("Unpacked, the project is larger than any that can be opened.")


def array_of(table: pa.Table, name: str, dtype: DTypeLike) -> NDArray[Any]:
    """A column that must be of exactly this type and have no gaps."""
    column = table[name]
    require(column.type == pa.from_numpy_dtype(np.dtype(dtype)) and not column.null_count, name)
    return np.array(column.to_numpy(), dtype)
