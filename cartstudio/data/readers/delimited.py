"""CSV and other separated text as a grid."""

import io
import re
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import limits
from cartstudio.data.cells import (
    TEXT,
    Cells,
    Indices,
    Mask,
    as_mask,
    as_text,
    decoded,
    has_bytes,
    is_blank,
    is_encoded,
    is_text,
)
from cartstudio.data.readers.blocks import Block, Splitter
from cartstudio.data.readers.decoding import Decoder
from cartstudio.data.readers.grid import Grid, TableRange, take
from cartstudio.data.readers.separators import (
    USABLE,
    declared_separator,
    find_quote,
    find_separator,
    refuse_other_text,
)
from cartstudio.data.table import DecimalMark, ImportOptions
from cartstudio.data.values.number_text import cast_bare, plain_numbers, worth_keeping
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some_rows
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_TOP_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 22
_BYTES_PER_COLUMN = 2000  # In a wide file, small blocks would hold only a few rows.
_LARGE_FILE_BYTES = 1 << 23
_ROWS_SEEN = 8000


class TextGrid(Grid):
    """A large file's numbers and repeating texts are packed as they come, unless `keep_text`."""

    def __init__(
        self,
        stream: BinaryIO,
        options: ImportOptions,
        progress: Progress,
        most_rows: int | None = None,
        keep_text: bool = False,
    ) -> None:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        self._decoder = Decoder(stream, options.encoding)
        top = self._decoder.read(_TOP_BYTES)
        self._splitter = self._choose_splitter(top.decode(), options)
        self._usual = self._splitter.width
        limits.check_size(0, self._usual)
        if most_rows is None:
            likely_rows = size / max(stream.tell(), 1) * top.count(b"\n")
            _refuse_too_many_rows(stream, likely_rows, self._usual)

        self.height = 0
        self._chunks: list[list[Cells]] = [[] for _ in range(self._usual)]
        self._starts = [0]
        self._overflow: dict[int, list[str]] = {}
        fields: list[Indices] = [np.zeros(0, dtype=np.int32)]
        step = max(_TOP_BYTES if most_rows else _BLOCK_BYTES, _BYTES_PER_COLUMN * self._usual)
        blocks = self._splitter.blocks(top, lambda: self._decoder.read(step))
        for number, block in enumerate(blocks):
            progress.report(message("reading.the_file"), stream.tell() / size)
            self._add(block)
            fields.append(block.fields)
            if most_rows is not None and self.height > most_rows and number:
                self.whole = False
                break
            if number == 1 and size > _LARGE_FILE_BYTES and not keep_text:
                self._splitter.numeric = _numeric_columns(block)
                self._splitter.repeating = _repeating_columns(block) - set(self._splitter.numeric)
        self._fields = np.concatenate(fields)
        self.width = int(self._fields.max(initial=0))
        limits.check_size(0, self.width)
        self.decimal_marks = self._splitter.numeric
        self.found = ImportOptions(
            separator=self._splitter.separator, encoding=self._decoder.encoding
        )

    def _choose_splitter(self, top: str, options: ImportOptions) -> Splitter:
        separator = options.separator
        if separator is None:
            refuse_other_text(top)
        elif not re.fullmatch(USABLE, separator):
            raise CartStudioError(message("reading.unusable_separator", separator=separator))
        declared = declared_separator(top)
        self.first_row = int(declared is not None)
        separator = separator or declared or find_separator(top)
        return Splitter(top, separator, options.quote or find_quote(top, separator))

    def _add(self, block: Block) -> None:
        for chunks, cells in zip(self._chunks, block.columns, strict=True):
            chunks.append(cells)
        self._overflow.update((self.height + row, rest) for row, rest in block.overflow.items())
        self.height += len(block.fields)
        self._starts.append(self.height)
        limits.check_size(self.height - 1, self._usual)

    def _parts(self, column: int, rows: Indices) -> list[Cells]:
        if not len(rows):
            return [pa.array([], TEXT)]
        if column >= self._usual:
            return [self._overflowing(column, rows)]
        bounds = np.searchsorted(rows, self._starts).tolist()
        return [
            chunk if high - low == len(chunk) else decoded(take(chunk, rows[low:high], start))
            for chunk, start, low, high in zip(
                self._chunks[column], self._starts, bounds, bounds[1:], strict=False
            )
            if low < high
        ]

    def blank(self, column: int, rows: Indices) -> Mask:
        return np.concatenate([is_blank(part) for part in self._parts(column, rows)])

    def cells(self, column: int, rows: Indices) -> Cells:
        parts = self._parts(column, rows)
        if not all(map(is_text, parts)):
            mark = self.decimal_marks[column]
            numbers = [cast_bare(part, mark) if is_text(part) else part for part in parts]
            if all(each is not None for each in numbers):
                return _in_chunks(numbers)
            parts = list(map(as_text, parts))
        elif any(map(is_encoded, parts)):
            parts = [part.dictionary_encode() for part in parts]
        return parts[0] if len(parts) == 1 else pa.concat_arrays(parts)

    def _overflowing(self, column: int, rows: Indices) -> Cells:
        reaching = self._fields[rows] > column
        texts = [
            self._overflow[row][column - self._usual] or None for row in rows[reaching].tolist()
        ]
        return pa.array(texts, TEXT).take(pa.array(np.cumsum(reaching) - 1, mask=~reaching))

    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        return pd.Series(pa.chunked_array(map(as_text, self._parts(column, rows))), dtype="str")

    def forget(self, column: int) -> None:
        if column < self._usual:
            self._chunks[column] = []

    def heading_shift(self, header: int, rows: Indices) -> int:
        """R writes no heading over its row names, not even an empty one."""
        top = rows[:1000]
        if not len(top) or (self._fields[top] != self._fields[header] + 1).any():
            return 0
        names = as_text(self.cells(0, top))
        last = self.cells(int(self._fields[header]), top)
        return int(not is_blank(last).all() and len(names.unique()) == len(names) > 1)

    def width_from(self, header: int | None, rows: Indices) -> int:
        """Refuses a row with more fields than the header, as its values would be out of place."""
        width = self._usual
        kind = "reading.longer_than_others"
        if header is not None:
            width = int(self._fields[header]) + self.heading_shift(header, rows)
            kind = "reading.longer_than_header"
        long = rows[self._fields[rows] > width]
        spilled = np.zeros(len(long), dtype=bool)
        for column in range(width, int(self._fields[long].max(initial=0))):
            spilled |= ~is_blank(self.cells(column, long))
            if spilled[0]:
                break
        if spilled.any():
            row = int(long[spilled][0])
            raise CartStudioError(
                message(kind, line=self._line_of(row), count=self._fields[row], usual=width)
            )
        return width

    def _line_of(self, row: int) -> int:
        above = (self.cells(at, np.arange(row)) for at in range(self._usual))
        breaks = (
            pc.sum(pc.count_substring(decoded(cells), "\n")) for cells in above if is_text(cells)
        )
        return row + 1 + sum(count.as_py() or 0 for count in breaks)

    def format_notices(
        self, table_range: TableRange, options: ImportOptions
    ) -> list[Notice[ImportOptions]]:
        rows = table_range.rows
        fields = self._fields[rows]
        short = rows[fields <= max(table_range.columns.values())]
        usual = self._usual if table_range.header is None else self._fields[table_range.header]
        long = rows[fields > max(usual, self._usual)]
        cut = short[(short == self.height - 1) & self._splitter.ends_mid_line]
        short = short[: len(short) - len(cut)]
        oddities = {
            "reading.cut_within_row": cut,
            "reading.short_rows": short,
            "reading.long_rows": long,
            "reading.rows_in_a_cell": self._rows_holding_rows(rows),
        }
        return self._decoder.notices(options, table_range.columns) + [
            Notice(kind, facts={"rows": some_rows(found + 1)})
            for kind, found in oddities.items()
            if len(found)
        ]

    def _rows_holding_rows(self, rows: Indices) -> Indices:
        found: list[int] = []
        gaps = self._usual - 1
        separator = self._splitter.separator
        for column, chunks in enumerate(self._chunks):
            if gaps < 2 or not any(is_text(chunk) and has_bytes(chunk, b"\n") for chunk in chunks):
                continue
            cells = as_text(self.cells(column, rows))
            crowded = pc.greater_equal(pc.count_substring(cells, separator), gaps)
            broken = np.flatnonzero(as_mask(crowded) & as_mask(pc.match_substring(cells, "\n")))
            for row, cell in zip(rows[broken], cells.take(broken).to_pylist(), strict=True):
                first, *middle, _ = (line.count(separator) for line in cell.split("\n"))
                if first == gaps - column and set(middle) <= {gaps}:
                    found.append(row)
        return np.unique(np.array(found, dtype=np.intp))


def _numeric_columns(block: Block) -> dict[int, DecimalMark | None]:
    found = {}
    for at, text in enumerate(block.columns):
        if (plain := plain_numbers(text)) and not worth_keeping(text, plain[0]):
            found[at] = plain[1]
    return found


def _repeating_columns(block: Block) -> set[int]:
    tops = (text[:_ROWS_SEEN] for text in block.columns)
    return {at for at, top in enumerate(tops) if 4 * len(top.unique()) < len(top)}


def _in_chunks(numbers: list[Cells]) -> Cells:
    is_alike = len({each.type for each in numbers}) == 1
    return pa.chunked_array(numbers if is_alike else [each.cast(pa.float64()) for each in numbers])


def _refuse_too_many_rows(stream: BinaryIO, likely_rows: float, width: int) -> None:
    """Counting line ends takes no memory, and a small part of the time that reading would."""
    if likely_rows > min(limits.MOST_ROWS, limits.MOST_CELLS / width):
        start = stream.tell()
        lines = 0
        stream.seek(0)
        while block := stream.read(_BLOCK_BYTES):
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            limits.check_size(lines - 1, width)
        stream.seek(start)
