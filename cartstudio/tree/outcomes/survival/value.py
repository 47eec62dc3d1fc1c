"""What each node says of an event: the share that has had it by each of a few round times."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.mean_value import MeanValue, widest_gaps
from cartstudio.tree.core.node_value import Estimate
from cartstudio.tree.core.optimism import optimism
from cartstudio.tree.core.target import Target
from cartstudio.tree.outcomes.derived_value import DerivedValue
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves

MEDIANS = ("median", "median_low", "median_high")
NOT_REACHED = -1.0  # This stands for an infinite median, as a file holds only finite figures.
_DIGITS = 2  # A median is one row's own time, so no more of it is kept,
_CROWD = 20  # unless it is among this many rows and the project holds them anyway.


def statistics_of(levels: Iterable[Curves], rows: Ints, target: Target, effect: float) -> Floats:
    """Give each node its `MEDIANS`, its share at each of the target's times, and the effective
    number of rows behind each share.

    Rows that come in groups raise the variances by `effect`.
    """
    statistics = np.zeros((len(rows), len(MEDIANS) + 2 * len(target.times)))
    statistics[:, : len(MEDIANS)] = NOT_REACHED
    for curves in levels:
        nodes = curves.groups[curves.first]
        exact = curves.medians(effect)
        medians = rounded_times(exact)
        medians[0] = np.where(curves.is_exact & (rows[nodes] >= _CROWD), exact[0], medians[0])
        medians[np.isinf(medians)] = NOT_REACHED
        shares, worth = curves.at(target.times)
        statistics[nodes] = np.hstack([medians.T, shares, worth / effect])
    return statistics


def with_rounded_medians(statistics: Floats) -> Floats:
    medians, curves = np.hsplit(statistics, [len(MEDIANS)])
    return np.hstack([rounded_times(medians.T).T, curves])


def rounded_times(medians: Floats) -> Floats:
    """Round each median to two digits, and the ends of its range outwards."""
    size = np.where(np.isfinite(medians) & (medians > 0), medians, 1)
    places = _DIGITS - 1 - np.floor(np.log10(size))
    median, low, high = (medians * 10**places).round(9)
    digits = np.stack([np.floor(median + 0.5), np.floor(low), np.ceil(high)])
    power = 10 ** np.abs(places)
    return np.asarray(np.where(places > 0, digits / power, digits * power))


@dataclass(frozen=True, eq=False)
class SurvivalValue(DerivedValue):
    """A node predicts its share at the horizon. Its losses are those of its rank scores."""

    target: Target
    grown: MeanValue
    own_statistics: Floats | None  # The trees of folds have none.
    rows: Ints

    @cached_property
    def _statistics(self) -> list[Floats]:
        """A node predicts from its own rows or, if it has none, from its parent's."""
        assert self.own_statistics is not None
        source = np.where(self.rows > 0, np.arange(len(self.rows)), self.grown.parent)
        own = self.own_statistics if self.rows.all() else self.own_statistics[source]
        return np.hsplit(own, [len(MEDIANS), len(MEDIANS) + len(self.target.times)])

    @property
    def shares(self) -> Floats:
        """The shares are by (node, time).

        Once no row is still watched, one is only a lower bound.
        """
        return self._statistics[1]

    @property
    def worth(self) -> Floats:
        """Give, by (node, time), the number of fully watched rows that would give as sure a
        share.
        """
        return self._statistics[2]

    @cached_property
    def horizon_at(self) -> int:
        assert self.target.horizon is not None
        return self.target.times.index(self.target.horizon)

    @cached_property
    def prediction(self) -> Floats:
        return self.shares[:, self.horizon_at].copy()

    @cached_property
    def is_known(self) -> Flags:
        """Marks the nodes that have rows watched up to the horizon, or whose rows all had it."""
        return np.asarray(self.worth[:, self.horizon_at] > 0)

    def measure(self, nodes: Ints, wanted: int | None = None) -> Floats:
        return self.prediction[nodes]

    def interval(self, nodes: Ints, wanted: int | None = None) -> tuple[Floats, Floats]:
        low, high = self._interval
        return low[nodes], high[nodes]

    @cached_property
    def _interval(self) -> tuple[Floats, Floats]:
        return self.band(self.horizon_at, allows_for_luck=True)

    def band(self, at: int, allows_for_luck: bool) -> tuple[Floats, Floats]:
        """Give Wilson's interval at one time.

        For new rows, one end moves by the share's optimism.
        """
        shares = self.shares[:, at]
        last_known = (np.count_nonzero(self.worth[:, : at + 1], axis=1) - 1).clip(0)
        rows = self.worth[np.arange(len(shares)), last_known]
        expected = shares
        if allows_for_luck:
            # A share's worth need not fall from a parent to its child, but its rows do.
            own = self.grown
            sizes = self.rows / own.design_effect
            variances = shares * (1 - shares) * sizes / np.maximum(rows, 1)
            expected = (shares - optimism(own.parent, sizes, shares, variances, own.columns)).clip(
                0, 1
            )
        low = wilson_interval(np.minimum(shares, expected) * rows, rows)[0]
        high = wilson_interval(np.maximum(shares, expected) * rows, rows)[1]
        return low, np.where(self.worth[:, at] > 0, high, 1.0)

    def plain_band(self, node: int) -> tuple[Floats, Floats]:
        """Return the 95% interval of each of a node's own shares."""
        return wilson_interval(self.shares[node] * self.worth[node], self.worth[node])

    @cached_property
    def medians(self) -> Floats:
        """Give the median time and its range for new rows, by (figure, node). Some may be infinite.

        Each end moves as far as the optimism moves the time at which its side of the band is half.
        """
        own = self._statistics[0].T
        median, low, high = np.where(own == NOT_REACHED, np.inf, own)
        plain, new = (self._halfway(allows_for_luck) for allows_for_luck in (False, True))
        with np.errstate(invalid="ignore"):
            shifts = np.where(new == plain, 0, new - plain)
            earliest = np.where(np.isfinite(low + shifts[1]), low + shifts[1], np.fmin(low, new[1]))
        ends = earliest.clip(0), high + shifts[0]
        if self.target.duration and self.target.duration.is_whole:
            ends = np.floor(ends[0]), np.ceil(ends[1])
        return np.vstack([median, rounded_times(np.stack([median, *ends]))[1:]])

    def _halfway(self, allows_for_luck: bool) -> Floats:
        """Interpolate the times at which the band's two ends reach a half, by (end, node)."""
        times = np.array([0, *self.target.times])
        ends = np.stack([self.band(at, allows_for_luck) for at in range(len(times) - 1)], axis=-1)
        ends = np.pad(ends * (self.worth > 0), ((0, 0), (0, 0), (1, 0)))
        after = (ends >= 0.5).argmax(axis=-1)
        below, above = (
            np.take_along_axis(ends, at[..., None], -1)[..., 0] for at in (after - 1, after)
        )
        part = (0.5 - below) / np.where(after > 0, above - below, 1)
        crossing = times[after - 1] + part * (times[after] - times[after - 1])
        return np.where(after > 0, crossing, np.inf)

    # Not translated: these are headings.
    def further_figures(self, nodes: Ints) -> dict[str, Floats]:
        medians = np.where(np.isfinite(self.medians), self.medians, np.nan)[:, nodes]
        names = "median time", "median from", "median to"
        watched = {"watched that long": self.is_known[nodes].astype(np.float64)}
        return watched | dict(zip(names, medians, strict=True))

    def estimate(self, node: int) -> Estimate:
        low, high = (float(end[node]) for end in self._interval)
        return Estimate(float(self.prediction[node]), None, (low, high))

    @property
    def quantiles(self) -> Floats:
        """A single row has either had the event or not."""
        return np.broadcast_to([0.0, 1.0], (len(self.rows), 2))

    def alternatives(self, node: int) -> Floats:
        """A node whose share is not known offers no alternative."""
        return np.asarray(np.sign(self.prediction - self.prediction[node]) * self.is_known)

    def disagreeing(self, one: Floats, other: Floats) -> Ints:
        return widest_gaps(one, other, 1e-9)
