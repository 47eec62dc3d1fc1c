"""One number typed into a form, read by the same rules as a column."""

import numpy as np
import pyarrow as pa

from cartstudio.data.cells import TEXT
from cartstudio.data.table import DecimalMark
from cartstudio.data.values.number_text import scan_numbers


def parse_number(text: str, decimal: DecimalMark | None = None) -> float | None:
    """`decimal` settles 1,234 and 1.234, which otherwise have a decimal point."""
    cell = pa.array([text.encode(errors="replace")], TEXT)
    value = scan_numbers(cell).read(second=decimal == ",")[0]
    return None if np.isnan(value) else float(value)
