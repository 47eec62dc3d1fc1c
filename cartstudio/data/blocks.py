"""Separated text split into cells, a block of lines at a time and on every core."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cartstudio.data import limits
from cartstudio.data.cells import TEXT, Cells, Indices, is_text
from cartstudio.data.number_text import cast_bare
from cartstudio.data.separators import split_rows, usual_width
from cartstudio.data.table import DecimalMark
from cartstudio.errors import CartStudioError
from cartstudio.threads import CORES

# A row of our own ends every block. If it does not come back, a quotation was still open.
_LAST = "9081726354091827364550918273"
_MOST_THREADS = 8
_HEADROOM = 160 << 20  # bytes; asked for, but never touched


@dataclass(frozen=True)
class Block:
    columns: list[Cells]  # as many as a row usually has
    fields: Indices  # how many each row really has
    overflow: dict[int, list[str]]  # the fields past the usual ones, for the rows that have any


class _OpenQuotation(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


class Splitter:
    """Arrow splits the rows that have the usual number of fields, and `csv` the odd ones."""

    def __init__(self, top: str, separator: str) -> None:
        self.separator = separator
        self.width = usual_width(self._tidied(top.encode()).decode(), separator)
        self.ends_mid_line = False
        # Columns known to hold bare numbers, with their decimal mark. Their text is not kept.
        self.numeric: dict[int, DecimalMark | None] = {}
        self._last_row = (separator * (self.width - 1) + _LAST).encode()
        self._spaced_quotes = f'{separator} "' in top

    def blocks(self, top: bytes, read: Callable[[], bytes]) -> Iterator[Block]:
        """Pieces are split on the bet that each starts a row. A lost bet is made good in turn."""
        rest, rows, open_row = b"", 0, 0
        for piece, bet in self._ahead(top, read):
            text = rest + piece
            for cut in _places_to_cut(text):
                try:
                    block = (
                        bet.result() if not rest and cut == len(text) else self._split(text[:cut])
                    )
                except _OpenQuotation as quotation:
                    open_row = rows + quotation.row
                    continue
                text, rows = text[cut:], rows + len(block.fields)
                yield block
                break
            rest = text
            if len(rest) > limits.MOST_ROW_BYTES:
                break
        if rest:
            raise CartStudioError(
                f"A quotation mark in row {open_row} is never closed, so the file is cut short or "
                "the mark is a slip."
            )

    def _ahead(
        self, top: bytes, read: Callable[[], bytes]
    ) -> Iterator[tuple[bytes, Future[Block]]]:
        threads = min(CORES, _MOST_THREADS)
        waiting: deque[tuple[bytes, Future[Block]]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            for number, piece in enumerate(self._whole_lines(top, read)):
                waiting.append((piece, pool.submit(self._split, piece)))
                # The first two pieces are waited for, as they show which columns are numeric.
                while len(waiting) > (threads if number > 1 else 0):
                    yield waiting.popleft()
            yield from waiting

    def _whole_lines(self, text: bytes, read: Callable[[], bytes]) -> Iterator[bytes]:
        while text:
            cut = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
            if len(text) - cut > limits.MOST_ROW_BYTES:
                raise CartStudioError(
                    "The file is not a table: it has a line of millions of letters."
                )
            more = read()
            if not more:
                self.ends_mid_line = not text.endswith((b"\n", b"\r"))
                yield text if text.endswith(b"\n") else text + b"\n"
                return
            if cut:
                yield text[:cut]
            text = text[cut:] + more

    def _tidied(self, text: bytes) -> bytes:
        if self.separator != " ":
            return text
        return re.sub(rb'("[^"\n]*")|^ +| +(?=\r?$)|(?<= ) +', rb"\1", text, flags=re.MULTILINE)

    def _split(self, text: bytes) -> Block:
        text = self._tidied(text) + self._last_row
        numeric = self.numeric
        table, odd = self._parse_with_decimals(text, numeric) or self._parse(text, {})
        rows = table.num_rows + len(odd) - 1
        if rows in odd or table.column(self.width - 1)[-1].as_py() not in (_LAST, float(_LAST)):
            raise _OpenQuotation(rows + 1)
        columns = [
            (column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())[:-1]
            for column in table.columns
        ]
        block = Block(columns, np.full(rows, self.width, dtype=np.int32), {})
        if odd:
            self._put_back(block, {row: self._split_odd(line) for row, line in odd.items()})
        for at, cells in enumerate(columns):
            if is_text(cells) and self._spaced_quotes:
                columns[at] = pc.replace_substring_regex(cells, '^ +"(.*)"$', r"\1")
            if is_text(cells) and at in numeric:
                numbers = cast_bare(cells, numeric[at])
                columns[at] = columns[at] if numbers is None else numbers
        return block

    def _parse_with_decimals(
        self, text: bytes, numeric: dict[int, DecimalMark | None]
    ) -> tuple[pa.Table, dict[int, str]] | None:
        """Arrow is quickest if it converts as it splits. None if a cell needs a closer look."""
        mark = "," if "," in numeric.values() else "."
        types = {str(at): pa.float64() for at in numeric if numeric[at] == mark}
        if not types:
            return None
        try:
            table, odd = self._parse(text, types, mark)
        except pa.ArrowInvalid:
            return None
        sums = (pc.sum(table[name], min_count=0).as_py() for name in types)
        return (table, odd) if not odd and isfinite(sum(sums)) else None

    def _parse(
        self, text: bytes, types: dict[str, pa.DataType], mark: str = "."
    ) -> tuple[pa.Table, dict[int, str]]:
        odd: dict[int, str] = {}

        def set_apart(row: Any) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        names = [str(number) for number in range(self.width)]
        # Arrow aborts the process when some of its allocations fail; this raises MemoryError first.
        np.empty(_HEADROOM, np.uint8)
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(text) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_apart,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, TEXT) | types,
                null_values=[""],
                strings_can_be_null=True,
                decimal_point=mark,
            ),
        )
        return table, odd

    def _split_odd(self, line: str) -> list[str]:
        """A row that seems too long may have a space before its quotes, or backslashes."""
        fields = next(iter(split_rows(line, self.separator)), [])
        if len(fields) > self.width:
            for dialect in ({"skipinitialspace": True}, {"escapechar": "\\"}):
                other = next(iter(split_rows(line, self.separator, **dialect)), [])
                if len(other) == self.width:
                    return other
        return fields

    def _put_back(self, block: Block, odd: dict[int, list[str]]) -> None:
        is_odd = np.zeros(len(block.fields), dtype=bool)
        is_odd[list(odd)] = True
        block.fields[is_odd] = [len(fields) for fields in odd.values()]
        block.overflow.update(
            (row, fields[self.width :]) for row, fields in odd.items() if len(fields) > self.width
        )
        order = np.argsort(np.argsort(is_odd, kind="stable"))
        for at, cells in enumerate(block.columns):
            extra = [(fields[at] or None) if at < len(fields) else None for fields in odd.values()]
            block.columns[at] = pa.concat_arrays([cells, pa.array(extra, TEXT)]).take(order)


def _places_to_cut(text: bytes) -> Iterator[int]:
    """The end and, should that be inside a quotation, the last line end before it opened."""
    cut, quotes = len(text), 0
    yield cut
    end = b"\n" if b"\n" in text else b"\r"
    while cut and quotes % 2 == 0:
        line = text.rfind(end, 0, max(text.rfind(b'"', 0, cut), 0)) + 1
        quotes, cut = quotes + text.count(b'"', line, cut), line
    if cut:
        yield cut
