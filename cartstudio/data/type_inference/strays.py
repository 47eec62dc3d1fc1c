"""The texts in a column of numbers or dates that cannot be read: blanks, and the strays."""

from collections.abc import Callable

import numpy as np

from cartstudio.data.cells import (
    Cells,
    Mask,
    TwoWays,
    matches,
    sample,
    trimmed,
)
from cartstudio.data.type_inference.raw_column import RawColumn
from cartstudio.data.values import blank_markers

MOST_SCALE_POINTS = 10  # A rating scale has no more different numbers.
_MOST_MARKERS = 1000  # At most so many different texts are tried as markers.
_MOST_STRAYS = 100  # No more than these are remembered.


def is_promising(column: RawColumn, shape: str, scan: Callable[[Cells], TwoWays]) -> bool:
    """Return whether so much of a sample can be read that every text is worth scanning."""
    some = sample(column.distinct.raw, 200)
    shaped = matches(trimmed(some), shape)
    if not shaped.any():
        return False
    return bool(scan(some.filter(shaped)).readable.sum() >= 0.2 * len(some) - 1)


def marked_blanks(column: RawColumn, read: Mask) -> Mask:
    distinct = column.distinct
    candidates = distinct.short(blank_markers.LONGEST) & ~read
    texts = distinct.texts(candidates, _MOST_MARKERS)
    found = np.zeros(len(distinct), dtype=bool)
    places = np.flatnonzero(candidates)[: len(texts)]
    found[places] = list(map(blank_markers.is_blank_quantity, texts))
    return found


def listed(column: RawColumn, chosen: Mask) -> tuple[str, ...]:
    return tuple(sorted(set(column.distinct.texts(chosen))))


def remembered(column: RawColumn, strays: Mask) -> tuple[str, ...]:
    """Keep only short texts, as these are saved with a tree and a long one may be personal."""
    return listed(column, strays & column.distinct.short(blank_markers.LONGEST))[:_MOST_STRAYS]


def are_few_enough(column: RawColumn, read: Mask, strays: Mask) -> bool:
    """Return whether the texts that cannot be read are slips, rather than values in their own
    right.
    """
    distinct = column.distinct
    if not read.any() or not strays.any():
        return bool(read.any())
    share = distinct.rows(strays) / distinct.rows(read | strays)
    if read.sum() <= MOST_SCALE_POINTS and distinct.counts[strays].max() > 2 and share > 0.01:
        return False  # This is a scale such as 0, 1, 2, 3+.
    if read.sum() > MOST_SCALE_POINTS and strays.sum() <= 2:
        return share <= 0.6  # These are measurements, many of them below a limit.
    return bool(share <= 0.1 or (share <= 1 / 3 and read.sum() >= 3 * strays.sum()))


def note_strays(column: RawColumn, strays: Mask, kind: str) -> None:
    if strays.any():
        column.note(
            kind,
            column.offer_categories(),
            strays=column.examples(strays),
        )
