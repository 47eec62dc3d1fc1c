"""Whether the result in some rows has moved further than an even change would take it."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints

FEWEST_ROWS = 10  # A place and the rest each need so many rows in both files.
_LEAST_GAP = 0.1  # In standard deviations of the outcome; less is not worth a reader's time.
_BORROWED_ROWS = 10  # A place's variance is drawn towards its file's, as if by so many rows.


@dataclass(frozen=True, eq=False)
class Sums:
    """Figures that add up over rows, for each of several sets of one file's rows."""

    figures: Floats  # By (set, figure): the rows, their weight, the sum and the sum of squares.
    design_effect: float

    @classmethod
    def by(cls, bins: Ints, size: int, values: Floats, weights: Floats, effect: float) -> "Sums":
        terms = None, weights, weights * values, weights * values**2
        return cls(np.column_stack([np.bincount(bins, each, size) for each in terms]), effect)

    def joined(self, members: Floats) -> "Sums":
        """Return the sums of unions of these sets. `members` is 1 or 0, by (union, set)."""
        return Sums(members @ self.figures, self.design_effect)

    def total(self) -> "Sums":
        return Sums(self.figures.sum(axis=0, keepdims=True), self.design_effect)

    def less(self, part: "Sums") -> "Sums":
        return Sums(self.figures - part.figures, self.design_effect)

    @property
    def rows(self) -> Floats:
        return self.figures[:, 0]

    @property
    def worth(self) -> Floats:
        """How many independent rows these are worth. One person's ten rows may count as one."""
        return self.rows / self.design_effect

    @property
    def weight(self) -> Floats:
        return self.figures[:, 1]

    @property
    def mean(self) -> Floats:
        return self._average(2)

    @property
    def variance(self) -> Floats:
        return np.asarray((self._average(3) - self.mean**2).clip(0))

    def _average(self, at: int) -> Floats:
        sums = self.figures[:, at]
        return np.asarray(np.divide(sums, self.weight, np.zeros(len(sums)), where=self.rows > 0))


@dataclass(frozen=True, eq=False)
class Contrast:
    """Some places in both files, and the rows that they are a part of."""

    then: Sums
    now: Sums
    all_then: Sums
    all_now: Sums

    @property
    def direction(self) -> Floats:
        """Return the sign of each place's change, or 0 if the rest of the rows changed more."""
        own = self.now.mean - self.then.mean
        rest = self._rest()
        return np.asarray(np.sign(own) * (np.abs(own) >= np.abs(rest.now.mean - rest.then.mean)))

    def z(self, direction: Floats, stretch: float = 1.0) -> Floats:
        """How far each place has moved in its direction beyond an even change, in standard errors.

        An even change, now = shift + stretch * then, multiplies the gap between a place and the
        rest by `stretch`. So the statistic is (gap now) - stretch * (gap then). It is 0 for a
        place with too few rows, or with too small a change to matter.
        """
        rest = self._rest()
        excess = self.now.mean - rest.now.mean - stretch * (self.then.mean - rest.then.mean)
        excess = direction * excess
        error = np.sqrt(self._error_variance(stretch) + rest._error_variance(stretch))
        rows = np.min([each.worth for each in (self.then, self.now, rest.then, rest.now)], axis=0)
        counts = (rows >= FEWEST_ROWS) & (excess >= _LEAST_GAP * np.sqrt(self.all_then.variance))
        return np.asarray(np.divide(excess, error, np.zeros(len(rows)), where=counts & (error > 0)))

    def z_beyond_even(self, ends: tuple[float, ...]) -> Floats:
        """Return the least `z` over the ways in which a change can be even.

        Every row may gain the same amount, or its distance from one of the `ends` of the scale
        may change in one proportion. An even change in the odds lies between those.
        """
        then = float(self.all_then.mean[0])
        now = float(self.all_now.mean[0])
        stretches = [1.0, *((now - end) / (then - end) for end in ends if then != end)]
        direction = self.direction
        return np.asarray(np.min([self.z(direction, each) for each in stretches], axis=0))

    def _rest(self) -> "Contrast":
        rest = self.all_then.less(self.then), self.all_now.less(self.now)
        return Contrast(*rest, self.all_then, self.all_now)

    def _error_variance(self, stretch: float) -> Floats:
        """Return the variance of (mean now) - stretch * (mean then).

        A few rows can miss a rare class or a large amount, and so seem to vary little. So a place's
        variance, as a multiple of its file's, is at least what both files together suggest.
        """
        files = (self.then, self.all_then, stretch), (self.now, self.all_now, 1.0)
        multiple = np.full(len(self.now.rows), float(_BORROWED_ROWS))
        for own, whole, _factor in files:
            multiple += own.rows * own.variance / (whole.variance[0] or 1)
        multiple /= self.then.rows + self.now.rows + _BORROWED_ROWS
        total = np.zeros(len(multiple))
        for own, whole, factor in files:
            variance = np.maximum(own.variance, multiple * whole.variance)
            total += factor**2 * variance * own.design_effect / np.maximum(own.rows, 1)
        return total
