"""A cut-off on the extra results that acting brings."""

from functools import cached_property

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.explain.cut_off import CutOff, Flagging, Gains
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.effect.arms import Range
from cartstudio.tree.outcomes.effect.value import effect_value


class EffectFlagging(Flagging):
    """Its figures follow from the segments' own, for as many rows as the table has."""

    ways = ("share", "rows", "profit")
    fewest_segments = 1  # It may pay to act on everyone.

    @classmethod
    def suggested(cls, segments: Segments, gains: Gains | None) -> "Flagging":
        """The leading segments that gain more than the average row, and more than nothing."""
        average = max(np.average(segments.chances, weights=segments.weights), 0)
        leads = np.cumsum(segments.weights * (segments.chances - average))
        last = leads[: max(len(leads) - 1, 1)].argmax()
        gains_nothing = segments.weights[: last + 1] @ segments.chances[: last + 1] <= 0
        share = float(segments.rows_so_far[last])
        return cls(CutOff("share", share, never_pays=bool(gains_nothing)), segments, gains)

    @cached_property
    def sizes(self) -> Floats:
        """Each segment's rows, by weight."""
        segments = self.segments
        return np.asarray(segments.weights / segments.weights.sum() * segments.rows.sum())

    def extra(self, count: int) -> Range:
        """The good that it does to act on the first so many segments, against acting on none."""
        return self._total(count, np.ones(len(self.segments)))

    @property
    def earnings(self) -> Range | None:
        """The profit for each 1,000 rows, flagged or not, if money is counted."""
        if (values := self.result_values) is None:
            return None
        count = self.count
        cost = self.sizes[:count].sum() * (self.cut_off.cost or 0)
        won = self._total(count, values)
        return Range(*(each - cost for each in won)).times(1000 / self.sizes.sum())

    @property
    def profit(self) -> float | None:
        return None if self.earnings is None else self.earnings.value

    @property
    def result_values(self) -> Floats | None:
        """What one extra result is worth in each segment."""
        if self.mean_values is not None:
            return np.nan_to_num(self.mean_values) * self.cut_off.success
        if self.cut_off.value is None:
            return None
        return np.full(len(self.segments), self.cut_off.value * self.cut_off.success)

    def _total(self, count: int, values: Floats) -> Range:
        value = effect_value(self.segments.tree)
        factors = value.sign * self.sizes * values
        return value.arms.combined(self.segments.leaves[:count], factors[:count])

    @property
    def _profits(self) -> Floats:
        gains = self.cut_off.gains(self.segments.chances, self.cut_off.value or 0)
        return np.append(0, np.cumsum(gains * self.sizes))
