"""A cut-off on the extra results that acting brings."""

import math
from functools import cached_property

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.explain.cut_off import CutOff, Flagging, Gains
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.effect.arms import Range
from cartstudio.tree.outcomes.effect.value import effect_value

_DRAWS = 500
_UNSHARED = 1 - math.sqrt(0.5)  # The overall effect has twice the rows, so this much less luck.


class EffectFlagging(Flagging):
    """Its totals are for as many rows as the table has, and add up to the overall effect."""

    ways = ("share", "rows", "profit")
    fewest_segments = 1  # It may pay to act on everyone.

    @classmethod
    def suggested(cls, segments: Segments, gains: Gains | None) -> "Flagging":
        """The segments that the choosing half put above the average row, and above nothing.

        The half that measures them has no say in where the line stands, or it would flatter it.
        """
        value = effect_value(segments.tree)
        leads = value.ranking(segments.leaves) - value.ranking(np.array(0))
        is_top = (leads > 0) & (leads + value.sign * value.choosing.difference[0] > 0)
        last = np.flatnonzero(is_top & (segments.rows > 0)).max(initial=0)
        gains_nothing = segments.weights[: last + 1] @ segments.chances[: last + 1] <= 0
        share = float(segments.rows_so_far[last])
        return cls(CutOff("share", share, never_pays=bool(gains_nothing)), segments, gains)

    @cached_property
    def sizes(self) -> Floats:
        """Return each segment's rows, by weight."""
        segments = self.segments
        return np.asarray(segments.weights / segments.weights.sum() * segments.rows.sum())

    def extra(self, count: int) -> Range:
        """Return the good that it does to act on the first so many segments, against acting on
        none.
        """
        return self._total(count, np.ones(len(self.segments)))

    @property
    def earnings(self) -> Range | None:
        """Return the profit for each 1,000 rows, flagged or not, if money is counted."""
        if (values := self.result_values) is None:
            return None
        count = self.count
        cost = self.sizes[:count].sum() * (self.cut_off.cost or 0)
        luck = self.optimism if count else 0.0
        value, low, high = (each - cost for each in self._total(count, values))
        return Range(value - luck, low - luck, high).times(1000 / self.sizes.sum())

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

    @cached_property
    def excess(self) -> float:
        """How far the segments' average good exceeds the overall one, by the luck of the half."""
        average = np.average(self.segments.chances, weights=self.sizes)
        return float(average - effect_value(self.segments.tree).benefit(0).value)

    @cached_property
    def brought(self) -> Floats:
        """The good that each segment adds. Together they give the overall effect, for every row."""
        return np.asarray(self.sizes * (self.segments.chances - self.excess))

    @cached_property
    def optimism(self) -> float:
        """What the best line earns by luck alone, by a parametric bootstrap of placing it."""
        values = self.result_values
        if self.cut_off.by != "profit" or values is None or len(self.segments) == 1:
            return 0.0
        variances = effect_value(self.segments.tree).arms.variance[self.segments.leaves]
        draws = np.random.default_rng(0).standard_normal((_DRAWS, len(variances)))
        luck = np.vstack([draws, -draws]) * np.sqrt(variances) * self.sizes
        luck -= np.outer(luck.sum(axis=1), self.sizes / self.sizes.sum()) * _UNSHARED
        luck = np.pad((luck * values).cumsum(axis=1), ((0, 0), (1, 0)))
        lines = (self._profits + luck).argmax(axis=1)
        # The draws add their luck to that of the figures, which hides this much of a close call.
        return float(luck[np.arange(len(luck)), lines].mean() * math.sqrt(2))

    def _total(self, count: int, values: Floats) -> Range:
        """The overall effect on these rows, plus how far their segments stand from the average."""
        value = effect_value(self.segments.tree)
        leaves = self.segments.leaves
        shares = self.sizes / self.sizes.sum()
        factors = value.sign * self.sizes * values * (np.arange(len(leaves)) < count)
        whole = factors.sum()
        apart = factors - whole * shares
        total, low, high = value.arms.combined(np.append(0, leaves), np.append(whole, apart))
        # The two parts share the measuring rows, which matters where segments differ in spread.
        variances = value.arms.variance
        alone = whole**2 * variances[0] + apart**2 @ variances[leaves]
        shared = max(whole * (apart * shares) @ variances[leaves], 0)
        wider = math.sqrt(1 + shared / alone) if alone else 1.0
        return Range(total, total - (total - low) * wider, total + (high - total) * wider)

    @property
    def _profits(self) -> Floats:
        values = self.cut_off.value or 0 if self.mean_values is None else self.mean_values
        gains = self.cut_off.gains(self.segments.chances - self.excess, np.nan_to_num(values))
        return np.append(0, np.cumsum(gains * self.sizes))

    @property
    def _expected_profits(self) -> Floats:
        return self._profits
