"""Text that a spreadsheet would run as a formula, made plain by an apostrophe."""

import csv
import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data.cells import TEXT, Cells

_FORMULA = r"^[\s\pZ]*[=+\-@\t\r]"
# With no operator or bracket after its sign, a number can do nothing, whatever its unit.
_NEGATIVE = (
    r"^\pZ*-\pZ*("
    r"([A-Z]{0,3}\p{Sc}\pZ*|\pL{1,3}\.?\pZ+)?"
    r"[.,]?\p{Nd}[\p{Nd}.,'’\pZ]*([eE][+-]?\d+)?"
    r"\pZ*([%‰]|[A-Z]{0,3}\p{Sc}|°?\pL{0,6}\.?)"
    r")?\pZ*$"
)
# This goes by the first byte. The last four start the wider spaces.
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f\xc2\xe1\xe2\xe3"))


def inert(texts: Cells) -> Cells:
    """Patterns are slow, so two quick looks first rule out most text and plain negative numbers."""
    texts = texts.cast(TEXT)
    _, offsets, data = texts.buffers()
    if data is None or not data.size:
        return texts
    starts = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts)]
    is_suspect = _MAY_START_FORMULA[np.frombuffer(data, np.uint8).take(starts, mode="clip")]
    if not is_suspect.any():
        return texts
    stems = pc.ascii_rtrim(texts.filter(is_suspect), "0123456789.,")
    is_suspect[is_suspect] = _flags(pc.not_equal(stems, "-"))
    if not is_suspect.any():
        return texts
    suspects = texts.filter(is_suspect)
    is_formula = pc.and_not(
        pc.match_substring_regex(suspects, _FORMULA), pc.match_substring_regex(suspects, _NEGATIVE)
    )
    is_suspect[is_suspect] = _flags(is_formula)
    return pc.if_else(is_suspect, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def clipboard_text(lines: Sequence[Sequence[str]]) -> str:
    """Cells to paste into a spreadsheet, which would strip the quotes from a bare "=1+1"."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    cells = iter(inert(pa.array([cell for line in lines for cell in line], TEXT)).to_pylist())
    writer.writerows([next(cells) for _ in line] for line in lines)
    return stream.getvalue().removesuffix("\n")


def _flags(booleans: Cells) -> np.ndarray:
    return np.asarray(booleans.fill_null(False))
