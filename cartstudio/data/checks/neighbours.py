"""Each row's nearest rows, by Manhattan distance on the ranks of numbers and on categories."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices
from cartstudio.data.checks.row_keys import ByRow, repeats, row_keys

_NEIGHBOURS = 32
_MOST_COLUMNS = 64
_SAMPLE_ROWS = 2000
_NEIGHBOURHOOD_ROWS = 800
_LONGEST = 32_000  # Every distance fits in 16 bits, which makes the search several times faster.
_PAIRS_IN_CACHE = 2**17


@dataclass(frozen=True, eq=False)
class Space:
    """Rows as points. Two categories are as far apart as the two values of a yes/no number."""

    points: NDArray[np.int16]  # By (column, row): a rank from 0 to `span`, or a category's code.
    is_category: Sequence[bool]
    span: int
    below: Sequence[Floats]  # By column and coordinate, the share of rows with a lower one.

    @classmethod
    def of(cls, columns: Sequence[Floats], is_category: Sequence[bool], rows: Indices) -> "Space":
        """Of a wide table's columns, an even spread is used."""
        step = math.ceil(len(columns) / _MOST_COLUMNS)
        columns = columns[::step]
        is_category = is_category[::step]
        span = _LONGEST // len(columns)
        points = np.empty((len(columns), len(rows)), np.int16)
        below = []
        for at, column in enumerate(columns):
            values = column[rows]
            levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
            if is_category[at]:
                points[at] = codes % _LONGEST
            else:
                counts[np.isnan(levels)] = 0
                ranks = (counts.cumsum() - counts / 2) / max(counts.sum(), 1)
                points[at] = (np.where(np.isnan(levels), 0.5, ranks) * span).astype(np.int16)[codes]
            below.append(np.append(0, np.bincount(points[at]).cumsum()) / len(values))
        return cls(points, is_category, span, below)

    def __len__(self) -> int:
        return int(self.points.shape[1])

    def nearest(self, rows: Indices, among: Indices) -> tuple[Indices, NDArray[np.int16]]:
        """Find each row's nearest others and their distances. `among` includes the rows."""
        count = min(_NEIGHBOURS + 1, len(among))
        others = self.points.take(among, axis=1)
        places = np.arange(len(among), dtype=np.int32)
        step = max(1, _PAIRS_IN_CACHE // len(among))
        found = []
        for start in range(0, len(rows), step):
            # A distance carries its row in its low bits, as that sorts faster than `argpartition`.
            keys = self._distances(rows[start : start + step], others).astype(np.int32)
            keys <<= 16
            keys |= places
            keys.partition(count - 1, axis=1)
            found.append(np.sort(keys[:, :count], axis=1))
        keys = np.concatenate(found)
        neighbours = among[keys & 0xFFFF]
        # A row's own place goes to the first, which may be another row at the same point.
        neighbours = np.where(neighbours == rows[:, None], neighbours[:, :1], neighbours)
        return neighbours[:, 1:], (keys[:, 1:] >> 16).astype(np.int16)

    def _distances(self, rows: Indices, others: NDArray[np.int16]) -> NDArray[np.int16]:
        total = np.zeros((len(rows), others.shape[1]), np.int16)
        steps = np.empty_like(total)
        unequal = np.zeros(total.shape, np.uint8)
        own = self.points.take(rows, axis=1)[:, :, None]
        for ours, theirs, is_category in zip(own, others, self.is_category, strict=True):
            if is_category:
                unequal += (ours != theirs).view(np.uint8)
            else:
                total += np.abs(np.subtract(ours, theirs, out=steps), out=steps)
        if any(self.is_category):
            total += unequal * np.int16(self.span // 2)
        return total

    def share_as_close(self, rows: Indices, others: Indices, known: Indices) -> Floats:
        """Return the share of rows that would be as close in every column, if columns were
        independent.

        So many rows are `known` to be that close, and they do not count towards the share.
        """
        shares = np.ones(len(rows))
        own = known / len(self)
        for points, below, is_category in zip(
            self.points, self.below, self.is_category, strict=True
        ):
            ours = points[rows].astype(np.intp)
            reach = np.abs(ours - points[others])
            ends = np.minimum(ours + reach + 1, len(below) - 1)
            share = below[ends] - below[np.maximum(ours - reach, 0)]
            if is_category:
                share[reach > 0] = 1
            shares *= np.maximum(share - own, 1 / len(self))
        return shares

    def blocks(self, most: int, turn: int) -> Iterator[Indices]:
        """Halves the rows by one column after another. Each `turn` cuts in other places."""
        variety = [np.count_nonzero(np.diff(below)) for below in self.below]
        order = np.argsort(variety, kind="stable")[::-1]
        pending = [(np.arange(len(self)), turn * (len(order) // 2))]
        while pending:
            rows, depth = pending.pop()
            if len(rows) <= most:
                yield rows
                continue
            # The most varied column breaks ties, so that rows which are alike stay on one side.
            keys = self.points[order[depth % len(order)]][rows].astype(np.int32) << 16
            keys |= self.points[order[0]][rows]
            cut = len(rows) * (4 + turn) // 9
            rows = rows[np.argpartition(keys, cut)]
            pending += [(rows[:cut], depth + 1), (rows[cut:], depth + 1)]


def sample_by_values(columns: Sequence[ByRow], rows: Indices) -> Indices:
    """Return some of the rows, with all their copies.

    They are the same in any order of the table.
    """
    # Two columns usually tell the rows apart, which is much quicker than using them all.
    for used in (_varied_first(columns)[:2], columns):
        keys = row_keys(used)
        keys = keys if _is_whole(rows, columns) else keys[rows]
        places = np.flatnonzero(keys < 2**64 // len(rows) * _SAMPLE_ROWS)
        if len(places) - repeats(keys[places]) > _SAMPLE_ROWS / 2:
            break
    return rows[places[np.argsort(keys[places])]]


def neighbourhoods(
    columns: Sequence[ByRow], rows: Indices, sample: Indices, classes: Indices
) -> Iterator[Indices]:
    """Yield the rows around a sampled row of each of the rarest classes.

    Near copies stay together.
    """
    _, first, counts = np.unique(classes[sample], return_index=True, return_counts=True)
    varied = _varied_first(columns)
    for turn, centre in enumerate(sample[first[np.argsort(counts, kind="stable")[:3]]]):
        part = rows
        for column in islice(cycle(varied), turn, turn + _MOST_COLUMNS):
            own = column[centre : centre + 1][0]
            is_whole = part is rows and _is_whole(rows, columns)
            values = column[:] if is_whole else column[part]
            known = np.sort(column[sample] if part is rows else values)
            # It keeps the quarter of the rows that are nearest in this column, or half at the last.
            reach = len(known) // (8 if len(part) > 2 * _NEIGHBOURHOOD_ROWS else 4)
            start = np.clip(np.searchsorted(known, own) - reach, 0, len(known) - 2 * reach - 1)
            part = part[~((values < known[start]) | (values > known[start + 2 * reach]))]
            if len(part) <= _NEIGHBOURHOOD_ROWS:
                yield part
                break


def _varied_first(columns: Sequence[ByRow]) -> list[ByRow]:
    """Columns of few values are not held as plain arrays."""
    return sorted(columns, key=lambda column: not isinstance(column, np.ndarray))


def _is_whole(rows: Indices, columns: Sequence[ByRow]) -> bool:
    return len(rows) == len(columns[0]) and bool((rows[1:] > rows[:-1]).all())
