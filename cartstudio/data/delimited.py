"""CSV and other separated text as a grid."""

import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cartstudio.data import limits
from cartstudio.data.cells import TEXT, Cells, Indices, as_mask
from cartstudio.data.decoding import Decoder
from cartstudio.data.grid import Grid, Layout, take
from cartstudio.data.phrases import quoted, rows_named
from cartstudio.data.separators import (
    declared_separator,
    find_separator,
    refuse_other_text,
    split_rows,
    usual_width,
)
from cartstudio.data.table import ImportOptions, Notice
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress

_TOP_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 22
# A row of our own ends every block. If it does not come back, a quotation was still open.
_LAST_ROW = "\x03end"


class TextGrid(Grid):
    """Arrow splits the rows that have the usual number of fields, and `csv` the odd ones."""

    def __init__(
        self, stream: BinaryIO, options: ImportOptions, progress: Progress, most_rows: int | None
    ) -> None:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        limits.check_bytes(size, limits.MOST_TEXT_BYTES, "The file")
        self._decoder = Decoder(stream, options.encoding)
        top = self._decoder.read(_TOP_BYTES)
        self._choose_dialect(top.decode(), options.separator)
        limits.check_size(0, self._usual)
        if most_rows is None:
            _refuse_too_many_rows(
                stream, size / max(stream.tell(), 1) * top.count(b"\n"), self._usual
            )

        self.height = 0
        self._chunks: list[list[Cells]] = [[] for _ in range(self._usual)]
        self._odd: dict[int, list[str]] = {}
        self._ends_mid_line = False
        for _ in self._read_blocks(top):
            progress.report("Reading the file", stream.tell() / max(size, 1))
            limits.check_size(self.height - 1, self._usual)
            if most_rows is not None and self.height > most_rows and stream.tell() < size:
                self.whole = False
                break
        self._index_odd_rows()
        self.found = ImportOptions(separator=self._separator, encoding=self._decoder.encoding)

    def _choose_dialect(self, top: str, separator: str | None) -> None:
        if separator is None:
            refuse_other_text(top)
        elif len(separator.encode()) != 1 or separator in '"\r\n\0':
            raise CartStudioError(f"{quoted(separator)} cannot be used as a separator.")
        declared = declared_separator(top)
        self.first_row = int(declared is not None)
        self._separator = separator or declared or find_separator(top)
        self._usual = usual_width(self._tidied(top.encode()).decode(), self._separator)
        self._spaced_quotes = f'{self._separator} "' in top

    def _tidied(self, block: bytes) -> bytes:
        if self._separator != " ":
            return block
        return re.sub(rb'("[^"\n]*")|^ +| +(?=\r?$)|(?<= ) +', rb"\1", block, flags=re.MULTILINE)

    def _read_blocks(self, pending: bytes) -> Iterator[None]:
        while pending:
            for cut in _places_to_cut(pending):
                if self._add_rows(pending[:cut]):
                    pending = pending[cut:]
                    yield
                    break
            more = self._decoder.read(max(_BLOCK_BYTES, 4000 * self._usual))
            if len(pending) > limits.MOST_ROW_BYTES and b'"' not in pending:
                raise CartStudioError("The file is not a table: it has a line of over 16 MB.")
            if pending and (not more or len(pending) > limits.MOST_ROW_BYTES):
                self._ends_mid_line = not pending.endswith((b"\n", b"\r"))
                if more or not self._add_rows(pending + b"\n" * self._ends_mid_line):
                    raise CartStudioError(
                        f"A quotation mark in row {self._open_row} is never closed, so the file "
                        "is cut short or the mark is a slip."
                    )
                pending = b""
                yield
            pending += more

    def _add_rows(self, block: bytes) -> bool:
        """False, and nothing is added, if the block ends inside a quotation."""
        odd: dict[int, str] = {}

        def set_apart(row: Any) -> str:
            odd[self.height + row.number - 1] = row.text
            return "skip"

        names = [str(number) for number in range(self._usual)]
        block = self._tidied(block) + (_LAST_ROW + self._separator * (self._usual - 1)).encode()
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(block) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self._separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_apart,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        rows = table.num_rows + len(odd)
        self._open_row = self.height + rows
        if self._open_row - 1 in odd or table.column(0)[-1].as_py() != _LAST_ROW:
            return False
        for chunks, column in zip(
            self._chunks, table.slice(0, table.num_rows - 1).columns, strict=True
        ):
            chunks.extend(column.chunks)
        self._odd.update((row, self._split_odd(text)) for row, text in odd.items())
        self.height += rows - 1
        return True

    def _split_odd(self, text: str) -> list[str]:
        """A row that seems too long may have a space before its quotes, or backslashes."""
        fields = next(iter(split_rows(text, self._separator)), [])
        if len(fields) > self._usual:
            for dialect in ({"skipinitialspace": True}, {"escapechar": "\\"}):
                other = next(iter(split_rows(text, self._separator, **dialect)), [])
                if len(other) == self._usual:
                    return other
        return fields

    def _index_odd_rows(self) -> None:
        self._odd_rows = np.fromiter(self._odd, np.intp, len(self._odd))
        self._fields = np.full(self.height, self._usual, dtype=np.int32)
        self._fields[self._odd_rows] = [len(fields) for fields in self._odd.values()]
        self.width = int(self._fields.max(initial=0))
        limits.check_size(0, self.width)
        self._is_odd = np.zeros(self.height, dtype=bool)
        self._is_odd[self._odd_rows] = True
        self._place = np.cumsum(~self._is_odd, dtype=np.int32) - 1  # among the usual rows

    def cells(self, column: int, rows: Indices) -> Cells:
        odd = self._is_odd[rows] if self._odd else np.zeros(0, dtype=bool)
        places = self._place[rows[~odd] if odd.any() else rows] if self._odd else rows
        if column < self._usual:
            cells = _gathered(self._chunks[column], places)
        else:
            cells = pa.nulls(len(places), TEXT)
        if odd.any():
            lists = (self._odd[row] for row in rows[odd].tolist())
            extra = [(fields[column] or None) if column < len(fields) else None for fields in lists]
            order = np.where(odd, len(cells) + np.cumsum(odd), np.cumsum(~odd)) - 1
            cells = pa.concat_arrays([cells, pa.array(extra, TEXT)]).take(order)
        if self._spaced_quotes:
            cells = pc.replace_substring_regex(cells, '^ +"(.*)"$', r"\1")
        return cells

    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        return pd.Series(self.cells(column, rows), dtype="str")

    def forget(self, column: int) -> None:
        if column < self._usual:
            self._chunks[column] = []

    def heading_shift(self, header: int, rows: Indices) -> int:
        """R writes no heading over its row names, not even an empty one."""
        if not len(rows) or (self._fields[rows] != self._fields[header] + 1).any():
            return 0
        names, last = (self.cells(at, rows[:1000]) for at in (0, int(self._fields[header])))
        return int(last.null_count < len(last) and len(names.unique()) == len(names) > 1)

    def width_from(self, header: int | None, rows: Indices) -> int:
        """Refuses a row with more fields than the header, as its values would be out of place."""
        width = self._usual
        if header is not None:
            width = int(self._fields[header]) + self.heading_shift(header, rows)
        long = rows[self._fields[rows] > width]
        spilled = np.zeros(len(long), dtype=bool)
        for column in range(width, int(self._fields[long].max(initial=0))):
            spilled |= as_mask(pc.not_equal(pc.utf8_trim_whitespace(self.cells(column, long)), ""))
            if spilled[0]:
                break
        if spilled.any():
            row = int(long[spilled][0])
            raise CartStudioError(
                f"Line {self._line_of(row)} has {self._fields[row]} fields where "
                f"{'the other lines have' if header is None else 'the header has'} {width}, "
                f"perhaps because a value holds {quoted(self._separator) if self._separator.strip() else 'the separator'} without quotes around it."
            )
        return width

    def _line_of(self, row: int) -> int:
        above = np.arange(row)
        breaks = (pc.count_substring(self.cells(at, above), "\n") for at in range(self._usual))
        return row + 1 + sum(pc.sum(count).as_py() or 0 for count in breaks)

    def review(self, layout: Layout, options: ImportOptions) -> list[Notice]:
        rows, fields = layout.rows, self._fields[layout.rows]
        short = rows[fields <= max(layout.columns.values())]
        usual = self._usual if layout.header is None else self._fields[layout.header]
        long = rows[fields > max(usual, self._usual)]
        texts = []
        if self._ends_mid_line and len(short) and short[-1] == self.height - 1:
            texts.append(
                f"The file may be cut short: it stops in the middle of row {self.height}, whose "
                "missing fields were read as blanks."
            )
            short = short[:-1]
        if len(short):
            texts.append(
                f"Fields are missing from the end of {rows_named(short + 1)}, and were read as blanks."
            )
        if len(long):
            texts.append(f"An extra, empty field was ignored at the end of {rows_named(long + 1)}.")
        if len(swallowed := self._rows_holding_rows(rows)):
            texts.append(
                f"A cell in {rows_named(swallowed + 1)} holds what look like whole rows of the "
                "table, so a quotation mark there may be a slip."
            )
        return [*self._decoder.notices(options), *map(Notice, texts)]

    def _rows_holding_rows(self, rows: Indices) -> Indices:
        found: list[int] = []
        for column, chunks in enumerate(self._chunks):
            text = pa.chunked_array(chunks, pa.string())
            if self._usual < 3 or (pc.max(pc.binary_length(text)).as_py() or 0) < 2 * self._usual:
                continue
            cells = self.cells(column, rows)
            broken = np.flatnonzero(as_mask(pc.match_substring(cells, "\n")))[:1000]
            for row, cell in zip(rows[broken], cells.take(broken).to_pylist(), strict=True):
                marks = [line.count(self._separator) for line in cell.split("\n")]
                if marks[0] == self._usual - 1 - column and sum(marks) >= self._usual - 1:
                    found += [row] * all(count == self._usual - 1 for count in marks[1:-1])
        return np.unique(np.array(found, dtype=np.intp))


def _gathered(chunks: list[Cells], places: Indices) -> Cells:
    if not len(places):
        return pa.array([], TEXT)
    span = pa.chunked_array(chunks).slice(places[0], places[-1] - places[0] + 1)
    if len(places) < len(span):
        span = take(span, places - places[0])
    return span.cast(TEXT).combine_chunks()


def _places_to_cut(block: bytes) -> Iterator[int]:
    """The last line end and, should that be inside a quotation, the last one before it opened."""
    end = b"\n" if b"\n" in block else b"\r"
    cut = block.rfind(end, 0, len(block) - (end == b"\r")) + 1
    if cut:
        yield cut
    quotes = 0
    while cut and quotes % 2 == 0:
        quote = block.rfind(b'"', 0, cut)
        line = block.rfind(end, 0, max(quote, 0)) + 1
        quotes, cut = quotes + block.count(b'"', line, cut), line
    if cut:
        yield cut


def _refuse_too_many_rows(stream: BinaryIO, likely_rows: float, width: int) -> None:
    """Counting line ends takes no memory, and a small part of the time that reading would."""
    if likely_rows > min(limits.MOST_ROWS, limits.MOST_CELLS / width):
        start, lines = stream.tell(), 0
        stream.seek(0)
        while block := stream.read(_BLOCK_BYTES):
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            limits.check_size(lines - 1, width)
        stream.seek(start)
