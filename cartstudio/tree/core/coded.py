"""Categories and small whole numbers, held in a byte a row."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Codes, Floats

MOST_LEVELS = 255
_GLIMPSE_ROWS = 1000
_LARGEST_EXACT = 2**53


@dataclass(frozen=True, eq=False)
class Coded:
    """A column held in a byte a row. Indexing it by rows gives floats, as with any other column."""

    codes: Codes
    levels: Floats  # This gives the value of each code, ascending. The last code is a blank.

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Any:
        return self.levels.take(self.codes[rows])

    def take(self, rows: Any) -> Any:
        return self.levels.take(self.codes.take(rows))

    @classmethod
    def of_places(cls, places: NDArray[Any], values: Floats, count: int) -> "Coded":
        """Encode `values[places]`, where each value is NaN or a whole number below `count`."""
        codes = np.where(np.isnan(values), count, values).astype(np.uint8)
        if len(codes) > MOST_LEVELS:
            return cls(codes.take(places), _levels(0, count))
        table = codes[:-1].tobytes().ljust(256, codes[-1:].tobytes())  # Place -1 is the last.
        # Translating bytes is five times as fast as numpy's look-up.
        recoded = places.astype(np.uint8).tobytes().translate(table)
        return cls(np.frombuffer(recoded, np.uint8), _levels(0, count))


Values = Floats | Coded


def narrowed(numbers: NDArray[Any]) -> Values:
    """Hold the numbers in a byte each, if they are whole and lie close together."""
    if _whole_range(numbers[:_GLIMPSE_ROWS]) and (span := _whole_range(numbers)):
        if numbers.dtype.kind == "f":
            codes = np.fmin(numbers - span.start, len(span)).astype(np.uint8)
        else:  # The numbers and the start wrap round alike, so their difference is right.
            codes = numbers.astype(np.uint8)
            codes -= np.uint8(span.start % 256)
        return Coded(codes, _levels(span.start, len(span)))
    return np.asarray(numbers, np.float64)


def _whole_range(numbers: NDArray[Any]) -> range | None:
    if len(numbers) == 0:
        return None
    is_float = numbers.dtype.kind == "f"
    least = float(np.fmin.reduce(numbers) if is_float else numbers.min())
    most = float(np.fmax.reduce(numbers) if is_float else numbers.max())
    if not (most - least < MOST_LEVELS and abs(least) < _LARGEST_EXACT / 2):
        return None
    if is_float and (np.floor(numbers) < numbers).any():
        return None
    return range(int(least), int(most) + 1)


def _levels(least: int, count: int) -> Floats:
    return np.append(np.arange(least, least + count, dtype=np.float64), math.nan)
