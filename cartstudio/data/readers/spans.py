"""Placing cells that may span several rows and columns."""

from collections.abc import Iterable
from typing import NamedTuple

from cartstudio.data import limits

# A cell has its text, any given column, its width and its height.
Cell = tuple[str | None, int | None, int, int]


class Row(NamedTuple):
    cells: Iterable[Cell]
    is_hidden: bool
    number: int = 0  # It is counted from 1, if it is given.


def laid_out(
    cells: Iterable[Cell], number: int, spanning: dict[int, tuple[str | None, int]]
) -> list[str | None]:
    """Places a row's cells. `spanning` has the text and last row of those that reach down."""
    texts = {at: text for at, (text, last) in spanning.items() if last >= number}
    at = 0
    for text, column, width, height in cells:
        at = column - 1 if column else at
        while at in texts:
            at += 1
        if width == height == 1:
            texts[at] = text
            continue
        limits.check_size(0, at + width)
        own = dict.fromkeys(range(at, at + width)) | {at: text}
        texts |= own
        if height > 1:
            spanning |= {place: (each, number + height - 1) for place, each in own.items()}
    width = max(texts, default=-1) + 1
    limits.check_size(0, width)
    return list(map(texts.get, range(width)))
