"""Finding a table's rows by any value in them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def rows_holding(frame: pd.DataFrame, text: str, exact: str | None = None) -> NDArray[np.int64]:
    """Gives the rows with a cell that is the text, and then those with a cell that contains it.

    Capitals do not matter. A number is found only if the text is all of it. `exact` is the
    text as JSON would have it, if it is a number or a date as the user's region writes it.
    """
    sought = text.strip().lower()
    exact = exact or sought
    number = pd.to_numeric(exact, errors="coerce")
    is_whole = np.zeros(len(frame), bool)
    is_part = np.zeros(len(frame), bool)
    for _, column in frame.items():
        if column.dtype.kind in "fiu":
            is_whole |= _flags(column == number)
            continue
        codes, values = pd.factorize(column)
        texts = pd.Series(values).astype(str).str.lower()
        wanted = exact if column.dtype.kind in "mM" else sought
        # A blank's code is -1.
        is_whole |= np.append(_flags(texts == wanted), False)[codes]
        is_part |= np.append(_flags(texts.str.contains(wanted, regex=False)), False)[codes]
    return np.append(np.flatnonzero(is_whole), np.flatnonzero(is_part & ~is_whole))


def _flags(booleans: "pd.Series[Any]") -> NDArray[np.bool_]:
    return booleans.to_numpy(bool, na_value=False)
