"""A column of cells before it is typed: an Arrow array of text, numbers or moments.

In a large file, text that repeats may be dictionary-encoded and numbers may be in chunks.
`as_text` makes one plain array of either.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells: TypeAlias = pa.Array
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer[Any]]

TEXT = pa.large_string()
MOMENT = pa.timestamp("us")
# Ends a number that the file stored as a number, when it has to stand among text. Its point is
# a decimal point, whatever the typed cells around it use. It is invisible, and trimmed off.
STORED = "\u2060"
PADDING = " \t\r\n\x00\x1a\u00a0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff" + STORED
_MAY_START_PADDING = np.isin(np.arange(256), [letter.encode()[0] for letter in PADDING])
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_WIDE = "０".encode()[:1]  # Every full-width digit starts with this byte.
_ROWS_IN_CACHE = 32_768


def is_text(cells: Cells) -> bool:
    return bool(cells.type == TEXT) or is_encoded(cells)


def is_encoded(cells: Cells) -> bool:
    return isinstance(cells, pa.DictionaryArray)


def decoded(cells: Cells) -> Cells:
    return cells.dictionary_decode() if is_encoded(cells) else cells


def trimmed(text: Cells) -> Cells:
    return pc.utf8_trim(text, characters=PADDING)


def as_mask(flags: Cells) -> Mask:
    known = flags.fill_null(False) if flags.null_count else flags
    return np.asarray(known.to_numpy(zero_copy_only=False), dtype=bool)


def matches(text: Cells, pattern: str) -> Mask:
    if is_encoded(text):
        return as_mask(pc.match_substring_regex(text.dictionary, pattern).take(text.indices))
    return as_mask(pc.match_substring_regex(text, pattern))


def raw_bytes(text: Cells) -> tuple[NDArray[np.uint8], Indices]:
    """Gives all the texts end to end, and where each starts, which is far quicker to search."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int64, len(text) + 1, 8 * text.offset)
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def has_bytes(text: Cells, sought: bytes) -> bool:
    """Return whether any cell may hold these bytes.

    It is quick, but also matches across two cells.
    """
    text = text.dictionary if is_encoded(text) else text
    return len(text) > 0 and sought in raw_bytes(text)[0].tobytes()


def may_have_digits(text: Cells) -> bool:
    """Tells from the bytes alone, which spares most words the patterns of numbers and dates."""
    data = raw_bytes(text)[0].tobytes()
    return any(digit in data for digit in b"0123456789" + _WIDE)


def characters_beyond_ascii(text: Cells) -> set[str]:
    data = raw_bytes(text)[0]
    return set(data[data > 127].tobytes().decode(errors="ignore"))


def is_blank(cells: Cells) -> Mask:
    if is_encoded(cells):
        return ~as_mask(pa.array(~is_blank(cells.dictionary)).take(cells.indices))
    if is_text(cells) and len(cells):
        data, starts = raw_bytes(cells)
        if len(data) and not _MAY_START_PADDING.take(data.take(starts[:-1], mode="clip")).any():
            return np.asarray(as_mask(cells.is_null()) | (starts[1:] == starts[:-1]))
        return ~as_mask(pc.greater(pc.binary_length(trimmed(cells)), 0))
    return as_mask(cells.is_null())


def as_floats(cells: Cells) -> Floats:
    """Gives the numbers, with NaN for a blank, in an array that can be written to."""
    numbers = cells if cells.type == pa.int32() else cells.cast(pa.float64())
    chunks = numbers.chunks if isinstance(numbers, pa.ChunkedArray) else [numbers]
    return np.concatenate([each.to_numpy(zero_copy_only=False) for each in chunks], dtype=float)


def concatenated(*parts: Cells | str) -> Cells:
    pieces = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, "")]
    return pc.binary_join_element_wise(*pieces)


def narrow_digits(text: Cells) -> Cells:
    """Makes full-width digits ordinary. Other cells are left alone, or 10² would become 102."""
    if not has_bytes(text, _WIDE):
        return text
    wide = matches(text, "[０-９]")
    return pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text) if wide.any() else text


def evenly_spaced(count: int, most: int) -> Indices:
    """Gives up to `most` positions, evenly spaced from the first to the last."""
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(np.intp)


def sample(cells: Cells, most: int = 500) -> Cells:
    some = cells if len(cells) <= most else cells.take(evenly_spaced(len(cells), most))
    return decoded(some).drop_null()


def number_text(numbers: Cells) -> Cells:
    """Gives the cells as text, with numbers as a person would write them: 5, not 5.0."""
    values = as_floats(numbers)
    whole = (np.abs(values) < 1e18) & (values == np.floor(values))
    integers = pa.array(np.where(whole, values, 0).astype(np.int64))
    return pc.if_else(whole, integers.cast(TEXT), numbers.cast(TEXT))


def encoded_text(cells: Cells, change: Callable[[Cells], Cells] = decoded) -> Cells:
    """Gives `change(as_text(cells))` dictionary-encoded, so each value is worked on once."""
    whole = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    old = whole.dictionary_encode()
    new = change(as_text(old.dictionary)).dictionary_encode()
    return pa.DictionaryArray.from_arrays(new.indices.take(old.indices), new.dictionary, safe=False)


def shapes(text: Cells) -> Cells:
    """Gives the different texts once every digit is a 0. Numbers and dates have only a few."""
    data, starts = raw_bytes(text)
    zeroed = pa.py_buffer(data.tobytes().translate(_AS_ZEROS))
    return pa.Array.from_buffers(TEXT, len(text), [None, pa.py_buffer(starts), zeroed]).unique()


def as_text(cells: Cells) -> Cells:
    if is_text(cells):
        return decoded(cells)
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    if cells.type == MOMENT:
        return pc.replace_substring_regex(cells.cast(TEXT), r"( 00:00:00)?\.000000$", "")
    return concatenated(number_text(cells), STORED)


def labelled(cells: Cells, labels: Mapping[str, str]) -> Cells:
    """Puts each code's label in its place. The cells stay as they are if none has a label."""
    codes = pa.array(list(labels), TEXT)
    names = pa.array(list(labels.values()), TEXT)
    text = encoded_text(cells)
    if not as_mask(pc.is_in(trimmed(text.dictionary), codes)).any():
        return cells
    return encoded_text(
        text, lambda own: pc.coalesce(names.take(pc.index_in(trimmed(own), codes)), own)
    )


def cell_text(value: object) -> str | None:
    """Writes one stored value as `as_text` would."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0") + STORED
    return str(value).removesuffix(" 00:00:00") if isinstance(value, date) else str(value)


def from_objects(values: list[Any], held: set[type]) -> Cells:
    """Gives a sheet's column as numbers or moments if that is all it holds, or else as text."""
    types = held - {type(None)}
    if types <= {str}:
        return pa.array(values, TEXT)
    if types <= {float, int}:
        return pa.array(np.array(values, dtype=np.float64), from_pandas=True)
    if types == {date}:
        return pa.array(values, pa.date32()).cast(MOMENT)
    if types <= {date, datetime}:
        moments = [datetime.combine(day, time()) if type(day) is date else day for day in values]
        return pa.array(moments, MOMENT)
    return pa.array([cell_text(value) for value in values], TEXT)


class Distinct:
    """The different texts in a column. Working on these is far less work than on every row."""

    def __init__(self, text: Cells) -> None:
        encoded = text.dictionary_encode()
        self.raw: Cells = encoded.dictionary  # These are the texts before trimming.
        self.text: Cells = trimmed(self.raw)
        codes = encoded.indices.fill_null(len(self.raw)) if text.null_count else encoded.indices
        self.codes: Indices = codes.to_numpy()
        self.counts: Indices = _tally(self.codes, len(self.raw) + 1)[:-1]
        self.filled: Mask = as_mask(pc.greater(pc.binary_length(self.text), 0))

    def __len__(self) -> int:
        return len(self.raw)

    def rows(self, chosen: Mask) -> int:
        return int(self.counts[chosen].sum())

    def texts(self, chosen: Mask, most: int | None = None) -> list[str]:
        return list(self.text.take(np.flatnonzero(chosen)[:most]).to_pylist())

    def among(self, texts: Collection[str]) -> Mask:
        return as_mask(pc.is_in(self.text, pa.array(texts, TEXT)))

    def short(self, most_bytes: int) -> Mask:
        return self.filled & as_mask(pc.less_equal(pc.binary_length(self.text), most_bytes))

    def by_row(self, values: NDArray[Any], blank: object) -> NDArray[Any]:
        """Turns one value for each different text into one value for each row."""
        return np.append(values, np.array([blank], dtype=values.dtype)).take(self.codes)


def _tally(codes: Indices, size: int) -> Indices:
    """Counts the codes in runs that fit the cache, as `bincount` copies them to 64 bits."""
    step = max(_ROWS_IN_CACHE, 4 * size)
    counts = np.zeros(size, np.intp)
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=size)
    return counts


@dataclass(frozen=True)
class TwoWays:
    """Texts read under two conventions, NaN where a text makes no sense under one."""

    first: Floats
    second: Floats

    @property
    def readable(self) -> Mask:
        return ~(np.isnan(self.first) & np.isnan(self.second))

    @property
    def doubtful(self) -> Mask:
        return (self.first < self.second) | (self.first > self.second)

    @property
    def proofs(self) -> tuple[Mask, Mask]:
        """Marks the texts that make sense only the first way, and those that do only the second."""
        readable = self.readable
        return readable & np.isnan(self.second), readable & np.isnan(self.first)

    def read(self, second: bool) -> Floats:
        preferred, other = (self.second, self.first) if second else (self.first, self.second)
        return np.where(np.isnan(preferred), other, preferred)
