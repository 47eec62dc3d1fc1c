"""One number typed into a form, read by the same rules as a column."""

import numpy as np
import pyarrow as pa

from cartstudio.data.cells import TEXT
from cartstudio.data.values.number_text import scan_numbers


def parse_number(text: str) -> float | None:
    """The mark in 1,234 is taken to part the thousands, and that in 1.234 to be decimal."""
    cell = pa.array([text.encode(errors="replace")], TEXT)
    value = scan_numbers(cell).read(second=False)[0]
    return None if np.isnan(value) else float(value)
