"""A split's thresholds as the user types them: `150, 250` or, with decimal commas, `1,5; 2,5`."""

import math
import re
from collections.abc import Sequence

from cartstudio.tree.core.columns import Column


def cuts_as_typed(column: Column, cuts: Sequence[float]) -> str:
    """The text from which `read_cuts` gives these cuts back."""
    texts = [_as_typed(column, cut) for cut in cuts]
    has_commas = column.reading.decimal_mark == "," or any("," in text for text in texts)
    return ("; " if has_commas else ", ").join(texts)


def read_cuts(column: Column, text: str, present: Sequence[float] = ()) -> list[float]:
    """A cut that reads as one of those `present` is exactly that one. Raises if any is no value."""
    shown = {_as_typed(column, cut): cut for cut in present if math.isfinite(cut)}
    parts = [part.strip() for part in _parts(column, text) if part.strip()] or [text]
    return [shown[part] if part in shown else column.read_strictly(part) for part in parts]


def _parts(column: Column, text: str) -> list[str]:
    """A comma between digits belongs to a number. A date or a category may hold any comma."""
    if column.kind != "number" and not math.isnan(column.read(text)):
        return [text]
    if ";" in text:
        return text.split(";")
    return re.split(r"(?<!\d),|,(?!\d)" if column.kind == "number" else ",", text)


def _as_typed(column: Column, cut: float) -> str:
    """A cut halfway between whole numbers is written as it is in the tree's boxes."""
    if not math.isfinite(cut):
        return ""
    return column.as_typed(cut - 0.5 * (column.is_whole and cut % 1 == 0.5))
