"""Searching every column for the rows whose result has changed most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.drift.contrasts import Contrast, Sums
from cartstudio.tree.drift.shares import FALSE_ALARMS, critical_z
from cartstudio.tree.explain.conditions import Allowed

MOST_PLACES = 3
_MOST_CONDITIONS = 2
_MOST_VALUES = 60
_FEWEST_OF_A_VALUE = 5  # A value with fewer rows in either file could point to one of them.
_QUANTILES = np.array([0.02, *np.linspace(0.05, 0.95, 19), 0.98])


class Condition(NamedTuple):
    column: Column
    allowed: Allowed

    def holds(self, values: Floats) -> Flags:
        allowed = self.allowed
        if allowed.categories is None:
            is_within = (values > allowed.low) & (values <= allowed.high)
        else:
            is_within = np.isin(values, np.flatnonzero(allowed.categories))
        return np.where(np.isnan(values), allowed.blank, is_within)


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows of both files together."""

    is_newer: Flags
    amounts: Floats
    residuals: Floats  # Each amount less its segment's mean, which no change of mix can move.
    weights: Floats
    design_effects: tuple[float, float]
    ends: tuple[float, ...]  # See `Contrast.z_beyond_even`.

    def sums(
        self, values: Floats, rows: Ints, bins: NDArray[np.int32], size: int
    ) -> tuple[Sums, Sums]:
        """Return the sums of these rows by bin, then and now."""
        cells = bins[rows] + size * self.is_newer[rows]
        both = Sums.by(cells, 2 * size, values[rows], self.weights[rows], 1.0).figures
        return Sums(both[:size], self.design_effects[0]), Sums(both[size:], self.design_effects[1])


@dataclass(frozen=True, eq=False)
class Binned:
    """A column of the pool in bins: its categories or ranges, then new categories, then blanks."""

    column: Column
    bins: NDArray[np.int32]
    size: int
    cuts: Floats

    @classmethod
    def of(cls, column: Column, values: Floats) -> "Binned":
        cuts = np.zeros(0) if column.has_categories else _round_cuts(column, values)
        blank = (len(column.categories) or len(cuts) + 1) + 1
        codes = values if column.has_categories else np.searchsorted(cuts, values)
        bins = np.where(np.isnan(values), blank, codes).astype(np.int32)
        return cls(column, bins, blank + 1, cuts)

    def candidates(self, then: Sums, now: Sums) -> tuple[Floats, Floats]:
        """Sets of bins to try, and how many sets each stands for when chance is allowed for."""
        return self._sets_of_values(then, now) if self.column.has_categories else self._ranges(now)

    def condition(self, members: Floats) -> Condition:
        is_in = members[:-2] > 0
        blank = bool(members[-1])
        if self.column.has_categories:
            return Condition(self.column, Allowed(categories=is_in, blank=blank))
        if blank:
            return Condition(self.column, Allowed(0.0, 0.0))
        edges = [-math.inf, *self.cuts.tolist(), math.inf]
        first, last = np.flatnonzero(is_in)[[0, -1]]
        return Condition(self.column, Allowed(edges[first], edges[last + 1], blank=False))

    def _ranges(self, now: Sums) -> tuple[Floats, Floats]:
        """Return every run of bins, and the blanks.

        The few open-ended ones get half of the level.
        """
        count = self.size - 2
        first, last = np.triu_indices(count)
        is_tight = (now.rows[first] > 0) & (now.rows[last] > 0)
        first = np.append(first[is_tight], self.size - 1)
        last = np.append(last[is_tight], self.size - 1)
        bins = np.arange(self.size)
        members = (bins >= first[:, None]) & (bins <= last[:, None])
        is_open = (first == 0) | (last >= count - 1)
        tests = 2.0 * np.where(is_open, is_open.sum(), (~is_open).sum())
        return members.astype(np.float64), tests

    def _sets_of_values(self, then: Sums, now: Sums) -> tuple[Floats, Floats]:
        """Return the values that rose most, and those that fell most.

        The outcomes chose each set, so it stands for every set with as many values.
        """
        rows = np.minimum(then.worth, now.worth)
        usable = np.flatnonzero(rows >= _FEWEST_OF_A_VALUE)
        change = now.mean - then.mean - (now.total().mean - then.total().mean)
        order = usable[np.argsort((change * rows / (rows + _FEWEST_OF_A_VALUE))[usable])]
        sizes = range(1, min(len(order), _MOST_VALUES) + 1)
        members = np.zeros((2 * len(sizes), self.size))
        for at, size in enumerate(sizes):
            members[2 * at, order[:size]] = 1
            members[2 * at + 1, order[-size:]] = 1
        tests = [float(len(sizes) * math.comb(len(order), size)) for size in sizes]
        return members, np.repeat(tests, 2)


def places_in(pool: Pool, columns: Sequence[Binned]) -> list[tuple[Condition, ...]]:
    """Finds the clearest place, narrows it if a part stands out, and searches the rest again."""
    places: list[tuple[Condition, ...]] = []
    left = np.arange(len(pool.amounts))
    while len(places) < MOST_PLACES:
        rows = left
        conditions: list[Condition] = []
        while len(conditions) < _MOST_CONDITIONS:
            taken = [each.column for each in conditions]
            found = _clearest(pool, [each for each in columns if each.column not in taken], rows)
            if found is None:
                break
            binned, members = found
            conditions.append(binned.condition(members))
            rows = rows[members[binned.bins[rows]] > 0]
        if not conditions:
            break
        places.append(tuple(conditions))
        left = np.setdiff1d(left, rows, assume_unique=True)
    return places


def _clearest(pool: Pool, columns: Sequence[Binned], rows: Ints) -> tuple[Binned, Floats] | None:
    """Return the column and the bins that are furthest beyond chance among these rows, if any are.

    A place must stand out in the amounts, which the tree's luck in training cannot sway, and in
    the residuals too, or a change of mix would explain it.
    """
    best = None
    most = 0.0
    for binned in columns:
        then, now = pool.sums(pool.amounts, rows, binned.bins, binned.size)
        members, tests = binned.candidates(then, now)
        plain = _contrast(then, now, members)
        z = plain.z_beyond_even(pool.ends)
        if not (z > critical_z(len(columns), FALSE_ALARMS)).any():
            continue
        within = _contrast(*pool.sums(pool.residuals, rows, binned.bins, binned.size), members)
        z = np.minimum(z, within.z(plain.direction))
        needed = np.array([critical_z(len(columns), FALSE_ALARMS / each) for each in tests])
        # Of the sets that pass, the plain gap tells best where the place's edges lie.
        margin = np.where(z > needed, plain.z(plain.direction) ** 2 - needed**2, 0)
        if margin.max() > most:
            most = float(margin.max())
            best = binned, members[margin.argmax()]
    return best


def _contrast(then: Sums, now: Sums, members: Floats) -> Contrast:
    return Contrast(then.joined(members), now.joined(members), then.total(), now.total())


def _round_cuts(column: Column, values: Floats) -> Floats:
    """Quantiles, each rounded as far as its neighbours allow, so that none is a row's own value."""
    known = values[np.isfinite(values)]
    if not len(known):
        return known
    exact = np.unique(np.quantile(known, _QUANTILES, method="inverted_cdf"))
    gaps = np.diff(exact) if len(exact) > 1 else np.ones(1)
    room = np.minimum(np.append(gaps[0], gaps), np.append(gaps, gaps[-1]))
    digits = -np.floor(np.log10(room) + 1e-9)
    if column.is_whole or column.kind != "number":
        digits = np.minimum(digits, 0)
    cuts = np.unique([round(float(a), int(b)) for a, b in zip(exact, digits, strict=False)])
    return np.asarray(cuts[(cuts >= known.min()) & (cuts < known.max())])
