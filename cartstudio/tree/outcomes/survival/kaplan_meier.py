"""Kaplan and Meier's (1958) estimate of the share that has had an event, for groups of rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints

_MOST_EXACT_TIMES = 10_000
_MERGED_TIMES = 1000
_TIE = 1e-9


class FollowUp(NamedTuple):
    """Each row's time, whether the event ended it, and its weight."""

    events: Floats
    times: Floats
    weights: Floats | None

    @classmethod
    def of(cls, data: Dataset, rows: Ints | slice) -> "FollowUp":
        events, times = data.responses[:, rows]
        return cls(events, times, None if data.weights is None else data.weights[rows])

    def slots(self, kept: tuple[float, ...] = ()) -> tuple[Floats, Ints]:
        """Return the distinct times in order, and each row's place among them.

        Very many times are merged into a thousand for speed, but never across one that is `kept`.
        """
        places, distinct = pd.factorize(self.times)
        ordered = np.sort(distinct)
        if len(ordered) > _MOST_EXACT_TIMES:
            ends = np.linspace(0, len(ordered) - 1, _MERGED_TIMES).astype(np.int64)
            ends = np.union1d(ends, (np.searchsorted(ordered, kept, "right") - 1).clip(0))
            ordered = ordered[ends]
        return ordered, np.searchsorted(ordered, distinct)[places]


@dataclass(frozen=True, eq=False)
class Curves:
    """The arrays have a step for each group and time at which rows left, in that order."""

    distinct: Floats  # These are the times that the keys refer to.
    keys: Ints  # A key is the group times the number of distinct times, plus the time's place.
    # By (sum, step): the weight of the events and of the censored rows, then any sums of squares.
    sums: Floats
    is_exact: bool  # This is false if very many times were merged.

    @classmethod
    def of(
        cls, rows: FollowUp, groups: Ints | int = 0, kept: tuple[float, ...] | None = None
    ) -> "Curves":
        """Without times to be `kept`, no times are merged."""
        distinct, places = (
            np.unique(rows.times, return_inverse=True) if kept is None else rows.slots(kept)
        )
        sums = np.stack([rows.events, 1 - rows.events])
        if rows.weights is not None:
            sums = np.vstack([sums * rows.weights, sums * rows.weights**2])
        steps = _added_up(groups * len(distinct) + places, sums, is_in_runs=False)
        return cls(distinct, *steps, np.array_equal(distinct.take(places), rows.times))

    def _merged(self, keys: Ints, sums: Floats) -> "Curves":
        keys, sums = _added_up(keys, sums, is_in_runs=True)
        return replace(self, keys=keys, sums=sums)

    def together(self, group: int) -> "Curves":
        """Return the one curve of all the rows, as the group of this number."""
        keys = self.keys + (group - self.groups) * len(self.distinct)
        return self._merged(keys, self.sums)

    def upwards(self, parent: Ints, depth: Ints) -> Iterator["Curves"]:
        """If the groups are a tree's leaves, yield the curves of all its nodes, level by level."""
        count = len(self.distinct)
        depths = depth[self.groups]
        order = np.argsort(depths, kind="stable")
        starts = np.searchsorted(depths[order], np.arange(depths.max() + 2))
        keys = self.keys[:0]
        sums = self.sums[:, :0]
        for at in reversed(range(depths.max() + 1)):
            own = order[starts[at] : starts[at + 1]]
            keys = np.append(keys, self.keys[own])
            sums = np.hstack([sums, self.sums[:, own]])
            level = self._merged(keys, sums)
            yield level
            keys = level.keys + (parent[level.groups] - level.groups) * count
            sums = level.sums

    @cached_property
    def groups(self) -> Ints:
        return self.keys // len(self.distinct)

    @cached_property
    def times(self) -> Floats:
        return self.distinct.take(self.keys - self.groups * len(self.distinct))

    @cached_property
    def first(self) -> Ints:
        """Return the first step of each group."""
        return np.flatnonzero(np.diff(self.groups, prepend=-1))

    @cached_property
    def last(self) -> Ints:
        return np.asarray(np.append(self.first[1:], len(self.keys)) - 1)

    @cached_property
    def at_risk(self) -> Floats:
        """Return the weight of the rows that are still watched just before each step."""
        leaving = self.sums[0] + self.sums[1]
        return np.asarray(self._later(leaving) + leaving)

    @cached_property
    def _staying(self) -> Floats:
        """Return the weight at risk that has no event at the step.

        It is infinite in place of none.
        """
        staying = self._later(self.sums[0] + self.sums[1]) + self.sums[1]
        return np.where(staying > 0, staying, np.inf)

    @cached_property
    def hazard(self) -> Floats:
        """This is the cumulative hazard, minus the log of the survival. It may be infinite."""
        hazard = self._so_far(np.log1p(self.sums[0] / self._staying))
        hazard[np.isinf(self._staying)] = np.inf
        return hazard

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(-np.expm1(-self.hazard))

    @cached_property
    def variance(self) -> Floats:
        """This is Greenwood's variance of `hazard` or, with weights, the infinitesimal
        jackknife's.
        """
        greenwood = self._so_far(self.sums[0] / (self.at_risk * self._staying))
        if len(self.sums) == 2:
            return greenwood
        events, censored = self.sums[2:]
        left = events * (1 / self._staying - greenwood) ** 2 + censored * greenwood**2
        return np.asarray(self._so_far(left) + self._later(events + censored) * greenwood**2)

    def band(self, effect: float = 1.0) -> tuple[Floats, Floats]:
        """Return the 95% interval of each share, on the log-log scale.

        `effect` widens its variance.
        """
        has_spread = (self.hazard > 0) & np.isfinite(self.hazard)
        error = np.sqrt(self.variance * effect) / np.where(has_spread, self.hazard, np.inf)
        reach = np.exp(np.minimum(Z_95 * error, 100))
        return -np.expm1(-self.hazard / reach), -np.expm1(-self.hazard * reach)

    def medians(self, effect: float = 1.0) -> Floats:
        """Give the median time and the ends of its interval, by (figure, group).

        The interval is Brookmeyer and Crowley's (1982). A time that is not reached is infinite.
        """
        reached = self._first_time(self.shares >= 0.5 - _TIE)
        passed = self._first_time(self.shares > 0.5 + _TIE)
        median = np.where(np.isfinite(passed), (reached + passed) / 2, reached)
        low, high = self.band(effect)
        has_band = np.isfinite(self.hazard)
        earliest = self._first_time(has_band & (high >= 0.5))
        earliest[earliest > median] = 0  # Too few rows had it, all at once, to bound it.
        return np.stack([median, earliest, self._first_time(has_band & (low >= 0.5))])

    def at(self, times: tuple[float, ...]) -> tuple[Floats, Floats]:
        """Give the share and the effective number of rows behind it, by (group, time).

        After a group's last row has left, its share stays as it was, and is worth no rows.
        """
        starts = self.groups[self.first, None] * len(self.distinct)
        steps = np.searchsorted(self.keys, starts + np.searchsorted(self.distinct, times, "right"))
        shares = np.where(steps > self.first[:, None], self.shares[steps - 1], 0.0)
        squares = self.sums[-2] + self.sums[-1]
        watched = self.at_risk**2 / (self._later(squares) + squares)  # This is Kish's count.
        following = np.searchsorted(self.keys, starts + np.searchsorted(self.distinct, times))
        worth = watched[np.minimum(following, self.last[:, None])]
        is_mixed = (shares > 0) & (shares < 1)
        spread = (1 - shares) * self.variance[steps - 1]
        np.divide(shares, spread, out=worth, where=is_mixed & (spread > 0))
        worth[following > self.last[:, None]] = 0
        return shares, np.where(shares < 1, worth, watched[self.first, None])

    def _so_far(self, amounts: Floats) -> Floats:
        running = np.cumsum(amounts)
        before = np.append(0, running[self.last[:-1]])
        return np.asarray(running - np.repeat(before, self.last - self.first + 1))

    def _later(self, amounts: Floats) -> Floats:
        running = np.cumsum(amounts)
        return np.asarray(np.repeat(running[self.last], self.last - self.first + 1) - running)

    def _first_time(self, is_met: Flags) -> Floats:
        return np.asarray(np.minimum.reduceat(np.where(is_met, self.times, np.inf), self.first))


def _added_up(keys: Ints, sums: Floats, is_in_runs: bool) -> tuple[Ints, Floats]:
    """Return each key once and in order, with its sums."""
    order = np.argsort(keys, kind="stable" if is_in_runs else None)
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(sums.take(order, axis=1), starts, 1)


def rank_scores(known: FollowUp, events: Floats, times: Floats) -> Floats:
    """Give each row Peto and Peto's (1972) score, by the curve of the `known` rows.

    It is the share of rows that should have the event later than this one, less the share that
    should have it sooner. So it lies between -1 and 1, and no long survivor can steer the tree.
    """
    distinct, places = known.slots()
    weights = np.ones(len(places)) if known.weights is None else known.weights
    at_risk = np.bincount(places, weights)[::-1].cumsum()[::-1]
    left = np.cumprod(1 - np.bincount(places, weights * known.events) / at_risk)
    left = np.append(1, left)
    after = np.searchsorted(distinct, times, "right")
    before = after - (distinct.take(after - 1) == times)
    return np.asarray(left.take(after) - 1 + events * left.take(before))
