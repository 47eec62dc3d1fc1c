"""A cut-off on the chance of the event by the horizon."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.evaluation.unseen import Unseen
from cartstudio.tree.explain.cut_off import Catch, Flagging, Gains
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves, FollowUp
from cartstudio.tree.outcomes.survival.scores import RankedRows

_MOST_BANDS = 200
_ROWS_IN_A_BAND = 20  # The curve of fewer rows often ends before the horizon.


@dataclass(frozen=True, eq=False)
class EventGains(Gains):
    """The gains at every round time, so that moving the horizon reads no row.

    A group of unseen rows counts its Kaplan-Meier share of its weight as hits. So a row that
    left early counts neither as a hit nor as a miss. `hits` and `others` are of the last time.
    """

    groups: Ints  # These are the tree's own leaves, or else bands of risk from the highest down.
    weights: Floats
    shares: Floats  # These are by (group, time).

    @classmethod
    def of_rows(cls, segments: Segments, unseen: RankedRows) -> "EventGains":
        tree = segments.tree
        rows = FollowUp.of(unseen.data, unseen.rows)
        is_own = isinstance(unseen.folds, int)
        groups = tree.route(unseen.data.values, unseen.rows) if is_own else _bands(unseen.risks)
        times = tree.schema.target.times
        curves = Curves.of(rows, groups, times)
        present = curves.groups[curves.first]
        weights = np.bincount(groups, rows.weights)[present].astype(np.float64)
        shares = curves.at(times)[0]
        return cls(*_running(weights, shares[:, -1]), is_own, present, weights, shares)

    def by_horizon(self, segments: Segments) -> Gains:
        target = segments.tree.schema.target
        assert target.horizon is not None
        figures = np.stack([self.weights, self.shares[:, target.times.index(target.horizon)]])
        if self.is_by_segment:
            by_rank = np.zeros((2, len(segments)))
            by_rank[:, segments.ranks[self.groups] - 1] = figures
            figures = by_rank
        return Gains(*_running(*figures), self.is_by_segment)

    def at_cuts(self, segments: Segments) -> tuple[Floats, Floats]:
        return self.by_horizon(segments).at_cuts(segments)


def _bands(risks: Floats) -> Ints:
    """Number bands of about equal size from the highest risk down. Ties stay together."""
    count = np.clip(len(risks) // _ROWS_IN_A_BAND, 2, _MOST_BANDS)
    edges = np.unique(np.quantile(-risks, np.arange(1, count) / count, method="lower"))
    return np.searchsorted(edges, -risks)


def _running(weights: Floats, shares: Floats) -> tuple[Floats, Floats]:
    hits = weights * shares
    return np.append(0, hits.cumsum()), np.append(0, (weights - hits).cumsum())


class EventFlagging(Flagging):
    """Its hits are expected ones, as it is not known what became of every row."""

    @classmethod
    def gains_of(cls, segments: Segments, unseen: Callable[[], Unseen | None]) -> Gains | None:
        if (rows := unseen()) is None:
            return None
        assert isinstance(rows, RankedRows)
        return EventGains.of_rows(segments, rows)

    @cached_property
    def count(self) -> int:
        with np.errstate(invalid="ignore"):  # By an early horizon, there may be nothing to find.
            return super().count

    @cached_property
    def catch(self) -> None:
        """Expected hits make no two-by-two table."""
        return None

    @property
    def expected(self) -> Catch:
        """What the cut-off should do, by the unseen rows if there are any."""
        return Catch.at(self.count, *self._caught)

    @property
    def curve(self) -> tuple[Floats, Floats]:
        """Return the shares of the rows and of the events that 0, 1, 2... segments hold."""
        hits, others = self._caught
        return (hits + others) / (hits[-1] + others[-1]), hits / (hits[-1] or 1)

    @property
    def profit(self) -> float | None:
        if self.mean_values is not None:
            values = np.nan_to_num(self.mean_values[: self.count])
        elif self.cut_off.value is not None:
            values = np.full(self.count, self.cut_off.value)
        else:
            return None
        caught = self.expected
        won = np.diff(self._caught[0][: self.count + 1]) @ values * self.cut_off.success
        return float(1000 * (won / caught.total - caught.flagged * (self.cut_off.cost or 0)))

    @property
    def split_segment(self) -> None:
        return None
