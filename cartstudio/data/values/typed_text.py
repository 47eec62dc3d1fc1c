"""One value typed into a form, read by the same rules as a column."""

import numpy as np
import pandas as pd
import pyarrow as pa

from cartstudio.data.cells import TEXT, Cells
from cartstudio.data.table import DateOrder, DecimalMark
from cartstudio.data.values.date_text import as_datetimes, scan_dates
from cartstudio.data.values.number_text import scan_numbers


def parse_number(text: str, decimal: DecimalMark | None = None) -> float | None:
    """`decimal` settles 1,234 and 1.234, which otherwise have a decimal point."""
    value = scan_numbers(_one_cell(text)).read(second=decimal == ",")[0]
    return None if np.isnan(value) else float(value)


def parse_date(text: str, date_order: DateOrder | None = None) -> pd.Timestamp | None:
    """`date_order` settles 03/04/2024, which otherwise has the day first."""
    moment = as_datetimes(scan_dates(_one_cell(text)).read(second=date_order == "month-first"))[0]
    return None if np.isnat(moment) else pd.Timestamp(moment)


def _one_cell(text: str) -> Cells:
    return pa.array([text.encode(errors="replace")], TEXT)
