"""How notices name cells and rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from cartstudio.data.cells import Indices
from cartstudio.words import listing, quoted


def some_quoted(texts: Iterable[str], most: int = 4) -> str:
    return listing([quoted(text) for text in texts], most=most)


def rows_named(numbers: Sequence[int] | Indices, most: int = 5) -> str:
    """`row 4`, `rows 1 to 6`, `rows 4, 9, 11, 12 and 30 more`."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    shown = [str(number) for number in numbers[: most if len(numbers) <= most else most - 1]]
    rest = [f"{len(numbers) - len(shown):,} more"] if len(numbers) > most else []
    return f"rows {listing(shown + rest)}"


def spelled(moment: np.datetime64) -> str:
    day = pd.Timestamp(moment)
    return f"{day.day} {day.month_name()} {day.year}"
