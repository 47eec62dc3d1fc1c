"""Stretches of zero bytes, which a failed copy or a failing disk leaves in place of the data."""

import io
import re
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import limits
from cartstudio.data.cells import Indices, as_mask
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress

_BLOCK_BYTES = 1 << 20
_SHORTEST_HOLE = bytes(8)
_LONGEST_PADDING = 255
_RUN = re.compile(_SHORTEST_HOLE + rb"\0*")
_FIELD_ENDS = set(b',;\t| "\r\n')
_TELLING_COLUMNS = 4


def check_text(stream: BinaryIO, progress: Progress, only_top: bool) -> None:
    """Refuses text with a hole of zero bytes. A short run that pads a field is no hole."""
    limits.check_bytes(stream.seek(0, io.SEEK_END), limits.MOST_TEXT_BYTES)
    stream.seek(0)
    while block := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
        progress.check()
        for run in _RUN.finditer(block) if 0 in block else ():
            ends_field = run.end() < len(block) and block[run.end()] in _FIELD_ENDS
            if len(run[0]) > _LONGEST_PADDING or not ends_field:
                raise CartStudioError(message("reading.zero_bytes"))
        if only_top:
            break


def zeroed_rows(table: pa.Table) -> Indices:
    """Finds adjacent rows of only zeros and empty text, in columns that have none elsewhere."""
    none: Indices = np.arange(0)
    texts = [each for each in table.columns if pa.types.is_string(each.type)]
    numbers = [
        each
        for each in table.columns
        if pa.types.is_floating(each.type) or pa.types.is_integer(each.type)
    ]
    zeroed = np.full(table.num_rows, bool(numbers))
    masks = []
    for column, zero in [*((each, 0) for each in numbers), *((each, "") for each in texts)]:
        masks.append(as_mask(pc.equal(column, zero).combine_chunks()))
        zeroed &= masks[-1]
        if not (zeroed[1:] & zeroed[:-1]).any():
            return none
    elsewhere = ~(zeroed | np.roll(zeroed, 1) | np.roll(zeroed, -1))  # A hole ends within a row.
    telling = [elsewhere.any() and not mask[elsewhere].any() for mask in masks]
    unlikely = any(telling[len(numbers) :]) or sum(telling) >= _TELLING_COLUMNS
    return np.flatnonzero(zeroed) if unlikely else none
