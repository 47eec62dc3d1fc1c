"""Separated text split into cells, a block of lines at a time and on every core.

Arrow's own threads would be no quicker and take more memory. They also cannot tell which row has
an odd number of fields, as titles and notes do.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import isfinite
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cartstudio.data import limits
from cartstudio.data.cells import TEXT, Cells, Indices, is_text
from cartstudio.data.readers.separators import split_rows, usual_width
from cartstudio.data.table import DecimalMark
from cartstudio.data.values.number_text import cast_bare
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.threads import CORES

_MOST_THREADS = 8
_HEADROOM_BYTES = 160 << 20  # This memory is asked for, but never touched.


@dataclass(frozen=True)
class Block:
    columns: list[Cells]  # There are as many as a row usually has fields.
    fields: Indices  # This counts the fields that each row really has.
    # This holds the fields past the usual ones, for the rows that have any.
    overflow: dict[int, list[str]]
    unfinished: bytes  # This is the start of a row that the block ends within, inside a quotation.


class Splitter:
    """Arrow splits the rows that have the usual number of fields, and `csv` the odd ones."""

    def __init__(self, top: str, separator: str, quote: str) -> None:
        self.separator = separator
        self._quote = quote
        self.width = usual_width(self._tidied(top.encode()).decode(), separator, quote)
        self.ends_mid_line = False
        # Columns known to hold bare numbers, with their decimal mark. Their text is not kept.
        self.numeric: dict[int, DecimalMark | None] = {}
        # These are the columns of text that is dictionary-encoded as it comes.
        self.repeating: set[int] = set()
        # Ends every block. It closes any open quotation and makes its row too long, so Arrow hands
        # back that row's text, which shows how much of the block belongs with the next one.
        self._sentinel = f"x{quote}{separator * self.width}x"
        self._spaced_quotes = f"{separator} {quote}" in top

    def blocks(self, top: bytes, read: Callable[[], bytes]) -> Iterator[Block]:
        """Each piece is split ahead as if it began a row, and again if it turns out not to."""
        unfinished = b""
        rows = 0
        for piece, ahead in self._ahead(top, read):
            block = self._split(unfinished + piece) if unfinished else ahead.result()
            unfinished = block.unfinished
            rows += len(block.fields)
            if len(block.fields):
                yield block
            if len(unfinished) > limits.MOST_ROW_BYTES:
                break
        if unfinished:
            raise CartStudioError(message("reading.quotation_never_closed", row=rows + 1))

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
                raise CartStudioError(message("reading.endless_line"))
            more = read()
            if not more:
                self.ends_mid_line = not text.endswith((b"\n", b"\r"))
                yield text if text.endswith(b"\n") else text + b"\n"
                return
            if cut:
                yield text[:cut]
            text = text[cut:] + more

    def _tidied(self, text: bytes) -> bytes:
        """Where spaces separate the fields, this makes each run of spaces and tabs one space."""
        if self.separator != " ":
            return text
        text = text.replace(b"\t", b" ")
        return re.sub(rb'("[^"\n]*")|^ +| +(?=\r?$)|(?<= ) +', rb"\1", text, flags=re.MULTILINE)

    def _split(self, text: bytes) -> Block:
        text = self._tidied(text) + self._sentinel.encode()
        numeric = self.numeric
        quote = self._quote
        table, odd = self._parse_with_decimals(text, numeric) or self._parse(text, {})
        rows = table.num_rows + len(odd) - 1
        unfinished = odd.pop(rows).removesuffix(self._sentinel).encode()
        columns = [
            column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            for column in table.columns
        ]
        fields = np.full(rows, self.width, dtype=np.int32)
        block = Block(columns, fields, overflow={}, unfinished=unfinished)
        if odd:
            self._put_back(block, {row: self._split_odd(line) for row, line in odd.items()})
        for at, cells in enumerate(columns):
            if is_text(cells) and self._spaced_quotes:
                columns[at] = pc.replace_substring_regex(cells, f"^ +{quote}(.*){quote}$", r"\1")
            if is_text(cells) and at in numeric:
                numbers = cast_bare(cells, numeric[at])
                columns[at] = columns[at] if numbers is None else numbers
            elif at in self.repeating:
                columns[at] = columns[at].dictionary_encode()
        return block

    def _parse_with_decimals(
        self, text: bytes, numeric: dict[int, DecimalMark | None]
    ) -> tuple[pa.Table, dict[int, str]] | None:
        """Splits and converts at once, which is quickest. It gives None if a cell needs care."""
        mark = "," if "," in numeric.values() else "."
        types = {str(at): pa.float64() for at in numeric if numeric[at] == mark}
        if not types:
            return None
        try:
            table, odd = self._parse(text, types, mark)
        except pa.ArrowInvalid:
            return None
        sums = (pc.sum(table[name], min_count=0).as_py() for name in types)
        return (table, odd) if len(odd) == 1 and isfinite(sum(sums)) else None

    def _parse(
        self, text: bytes, types: dict[str, pa.DataType], mark: str = "."
    ) -> tuple[pa.Table, dict[int, str]]:
        """Gives the rows of the usual width, and the text of the others by their numbers."""
        odd: dict[int, str] = {}

        def set_apart(row: Any) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        names = [str(number) for number in range(self.width)]
        # Arrow aborts the process when some of its allocations fail; this raises MemoryError first.
        np.empty(_HEADROOM_BYTES, np.uint8)
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(text) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self._quote,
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
        split = partial(split_rows, line, self.separator, quotechar=self._quote)
        fields = next(iter(split()), [])
        if len(fields) > self.width:
            for dialect in ({"skipinitialspace": True}, {"escapechar": "\\"}):
                other = next(iter(split(**dialect)), [])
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
