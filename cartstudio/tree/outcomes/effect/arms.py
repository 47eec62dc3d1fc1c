"""What the treated and the control rows of each node come to, and how far apart they are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95, wilson_interval
from cartstudio.tree.core.kernels import structure
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree

CONTROL, TREATED = range(2)
FEWEST_IN_AN_ARM = 10  # Each half of a leaf needs this many rows in each arm.
_ROWS_OF_ROOT = 10
# Not translated: these name the columns of a project file.
FIGURES = ("rows", "weight", "mean", "squares")

Summed = Callable[[Floats], Floats]  # This adds up, by node, a figure of each row.


class Range(NamedTuple):
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    def times(self, factor: float) -> "Range":
        low, high = sorted((self.low * factor, self.high * factor))
        return Range(self.value * factor, low, high)


@dataclass(frozen=True, eq=False)
class Arms:
    figures: Floats  # These are by (figure, arm, node).
    is_share: bool  # The outcome is 0 or 1.
    design_effect: float = 1.0

    @classmethod
    def of(cls, data: Dataset, rows: Ints | slice, parts: Floats | float, summed: Summed) -> "Arms":
        """Each row counts by its part, which says how much of it is in the half in hand."""
        outcomes, is_treated = (each[rows] for each in data.responses)
        weights = 1.0 if data.weights is None else data.weights[rows]
        is_share = data.target.event is not None
        centre = 0.0 if is_share else outcomes.mean()
        distances = outcomes - centre
        by_arm = []
        for own in ((1 - is_treated) * parts, is_treated * parts):
            count = summed(own)
            weight = count if data.weights is None else summed(own * weights)
            terms = own * weights * distances
            total = summed(terms)
            mean = total / np.where(weight > 0, weight, 1)
            squares = total if is_share else summed(terms * distances)
            by_arm.append([count.round(), weight, centre + mean, (squares - total * mean).clip(0)])
        return cls(np.stack(by_arm, axis=1), is_share)

    @property
    def rows(self) -> Floats:
        return np.asarray(self.figures[0])

    @property
    def means(self) -> Floats:
        return np.asarray(self.figures[2])

    @property
    def are_enough(self) -> Flags:
        return np.asarray(self.rows.min(axis=0) >= FEWEST_IN_AN_ARM)

    def joined(self, other: "Arms") -> "Arms":
        """Return the figures of both sets of rows together (Chan and others, 1979)."""
        rows, weight, mean, squares = self.figures
        more_rows, more_weight, other_mean, more_squares = other.figures
        total = weight + more_weight
        share = more_weight / np.where(total > 0, total, 1)
        gap = other_mean - mean
        squares = squares + more_squares + gap**2 * weight * share
        figures = np.stack([rows + more_rows, total, mean + gap * share, squares])
        return Arms(figures, self.is_share, self.design_effect)

    @cached_property
    def difference(self) -> Floats:
        return np.asarray(self.means[TREATED] - self.means[CONTROL])

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        """This is Newcombe's interval (1998) for shares, and Welch's for means."""
        rows = np.maximum(self.rows / self.design_effect, 1)
        if self.is_share:
            shares = self.means.clip(0, 1)
            low, high = wilson_interval(shares * rows, rows)
            down, up = shares - low, high - shares
            return (
                self.difference - np.hypot(down[TREATED], up[CONTROL]),
                self.difference + np.hypot(up[TREATED], down[CONTROL]),
            )
        spare = np.maximum(rows - 1, 1)
        errors = self._spreads / spare
        variance = errors.sum(axis=0)
        parts = errors / np.where(variance > 0, variance, 1)
        reach = _student_95((parts**2 / spare).sum(axis=0)) * np.sqrt(variance)
        return self.difference - reach, self.difference + reach

    @property
    def _spreads(self) -> Floats:
        """Return each arm's variance, raised to that of both arms and towards that of the whole
        table.

        A small arm of skewed amounts often lacks the large ones, and then seems far too sure.
        """
        rows, weight, _, squares = self.figures
        both = squares.sum(axis=0) / weight.sum(axis=0).clip(1e-300)
        count = rows.sum(axis=0)
        drawn = (both * count + both[count.argmax()] * _ROWS_OF_ROOT) / (count + _ROWS_OF_ROOT)
        return np.asarray(np.maximum(squares / weight.clip(1e-300), np.maximum(both, drawn)))

    @cached_property
    def variance(self) -> Floats:
        """Return the variance of the difference that its interval implies."""
        low, high = self.interval
        return np.asarray(((high - low) / (2 * Z_95)) ** 2)

    def range_at(self, node: int) -> Range:
        low, high = self.interval
        return Range(float(self.difference[node]), float(low[node]), float(high[node]))

    def combined(self, nodes: Ints, factors: Floats) -> Range:
        """Return a weighted sum of the differences of nodes that share no row (Zou and Donner,
        2008).
        """
        terms = self.difference[nodes] * factors
        ends = np.sort([end[nodes] * factors for end in self.interval], axis=0)
        down, up = np.linalg.norm(ends - terms, axis=1).tolist()
        total = float(terms.sum())
        return Range(total, total - down, total + up)


def summed_by_node(tree: Tree, leaves: Ints) -> Summed:
    """`leaves` says where each row ends."""

    def summed(terms: Floats) -> Floats:
        totals = np.bincount(leaves, terms, tree.size).astype(np.float64)[:, None]
        structure.sum_upwards(tree.parent, totals)
        return totals[:, 0]

    return summed


def _student_95(inverse_freedom: Floats) -> Floats:
    """Return the 97.5% point of Student's t, by the Cornish-Fisher series."""
    return np.asarray(np.polyval([1.5896, 2.5558, 2.8225, 2.3723, Z_95], inverse_freedom))
