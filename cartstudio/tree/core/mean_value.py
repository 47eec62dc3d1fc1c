"""What each node of a regression tree predicts, and what that loses."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels import moments as kernels
from cartstudio.tree.core.kernels.moments import MEAN, SQUARES, WEIGHT
from cartstudio.tree.core.kernels.records import RELATIVE_TIE, Floats, Ints
from cartstudio.tree.core.node_value import Estimate, NodeValue, Weighing
from cartstudio.tree.core.optimism import optimism

# Each node keeps these quantiles. The typical range runs from the first to the last.
LEVELS = (0.1, 0.25, 0.5, 0.75, 0.9)
_DIGITS_OF_SPREAD = 3  # A value is shown to this many digits of the target's own spread.
_ROWS_OF_PARENT = 2
_YEARS = (1500, 2200)
MOMENTS = ("weight", "mean", "squares")  # A project file keeps them under these names.
_SAME_MEAN = 1e-4  # Means within this many standard deviations differ only by rounding.


class Amount(TypedDict):
    """A value of the target, with what is needed to write it."""

    value: float
    places: int
    unit: str
    is_year: NotRequired[bool]


@dataclass(frozen=True, eq=False)
class MeanValue(NodeValue):
    """Every array is by node, as if each node were a leaf."""

    column: Column
    parent: Ints
    rows: Ints
    moments: Floats  # See kernels/moments.py.
    own_quantiles: Floats | None  # The trees of folds have none.
    design_effect: float = 1.0
    columns: int = 1  # The splits were chosen among this many.

    @cached_property
    def _source(self) -> Ints:
        """A node predicts from its own rows or, if it has none, from its parent's."""
        return np.where(self.rows > 0, np.arange(len(self.rows)), self.parent)

    @cached_property
    def prediction(self) -> Floats:
        return self.moments[:, MEAN].take(self._source)

    @property
    def weight(self) -> Floats:
        return self.moments[:, WEIGHT]

    @cached_property
    def risk(self) -> Floats:
        """A node's risk is its sum of squared errors."""
        return self.moments[:, SQUARES].copy()

    @property
    def deviance(self) -> Floats:
        return self.risk

    def errors(self) -> Floats:
        return self.risk

    @cached_property
    def variance(self) -> Floats:
        return np.divide(self.risk, self.weight, out=np.zeros(len(self.rows)), where=self.rows > 0)

    @cached_property
    def quantiles(self) -> Floats:
        """The quantiles have a row for each node, and a column for each of `LEVELS`."""
        assert self.own_quantiles is not None
        return self.own_quantiles[self._source]

    def measure(self, nodes: Ints, wanted: int | None = None) -> Floats:
        return self.prediction[nodes]

    def interval(self, nodes: Ints, wanted: int | None = None) -> tuple[Floats, Floats]:
        """Return a normal interval, with one end moved by the mean's optimism."""
        low, high = self._interval
        return low[nodes], high[nodes]

    @cached_property
    def _interval(self) -> tuple[Floats, Floats]:
        rows = self.rows / self.design_effect
        luck = optimism(self.parent, rows, self.prediction, self.variance, self.columns)
        # A few rows may agree by chance, so their variance is blended with their parent's.
        above = self.variance[np.maximum(self.parent, 0)]
        variance = (self.variance * rows + _ROWS_OF_PARENT * above) / (rows + 1)
        reach = Z_95 * np.sqrt(variance / np.maximum(rows, 1))
        lower = self.prediction - np.maximum(luck, 0)
        higher = self.prediction - np.minimum(luck, 0)
        if self.quantiles.min() < 0 or lower.min() < 0:
            return lower - reach, higher + reach
        # Amounts are often skewed, so the variance is taken to grow with the mean, as for counts.
        extra = reach**2 / np.maximum(2 * self.prediction, reach).clip(1e-300)
        return (
            np.maximum(lower + extra - np.hypot(reach, extra), 0),
            higher + extra + np.hypot(reach, extra),
        )

    def spread(self, nodes: Ints) -> tuple[Floats, Floats]:
        """Return the typical range, which holds the middle 80% of the rows."""
        return self.quantiles[nodes, 0], self.quantiles[nodes, -1]

    def estimate(self, node: int) -> Estimate:
        low, *_, high = self.quantiles[node].tolist()
        return Estimate(float(self.prediction[node]), None, (low, high))

    def alternatives(self, node: int) -> Floats:
        """Give 1 for each node whose mean is higher than this node's, and -1 if it is lower."""
        return np.asarray(np.sign(self.prediction - self.prediction[node]))

    def disagreeing(self, one: Floats, other: Floats) -> Ints:
        return widest_gaps(one, other, _SAME_MEAN * math.sqrt(self.variance[0]))

    def is_pure(self, node: int) -> bool:
        return bool(self.risk[node] == 0)

    @property
    def whole_error(self) -> float:
        return float(self.risk[0])

    def rounded(self, values: Floats) -> Floats:
        return _rounded(values, math.sqrt(self.variance[0]))

    def amount(self, value: float) -> Amount:
        unit = next(iter(self.column.reading.units), "")
        amount: Amount = {"value": float(value), "places": self.places(value), "unit": unit}
        low, *_, high = self.quantiles[0].tolist() if self.own_quantiles is not None else (0, 0)
        if not unit and self.column.is_whole and _YEARS[0] <= low <= high <= _YEARS[1]:
            amount["is_year"] = True
        return amount

    def places(self, value: float) -> int:
        """Return the decimal places worth reading in a value of the target, or in a distance."""
        spread = math.sqrt(self.variance[0]) or abs(self.prediction[0]) or 1.0
        return int(_places(np.array(value), spread))

    @cached_property
    def weighing(self) -> Weighing:
        return None if np.array_equal(self.weight, self.rows) else "weights"


def widest_gaps(one: Floats, other: Floats, tolerance: float) -> Ints:
    """Find the places where the two predictions differ, with the widest gaps first."""
    gaps = np.abs(one - other)
    places = np.flatnonzero(gaps > tolerance)
    return places[np.argsort(-gaps[places], kind="stable")]


def can_be_moments(moments: Floats, rows: Ints) -> bool:
    """Whether figures from a file can be the moments of nodes with so many rows."""
    weights, _means, squares = moments.T
    return bool((np.sign(weights) == (rows > 0)).all() and (squares >= 0).all())


def _places(values: Floats, spread: float) -> Ints:
    """Return the decimal places worth reading.

    A small value beside a wide spread keeps two digits.
    """
    places = _DIGITS_OF_SPREAD - 1 - math.floor(math.log10(spread))
    own = 1 - np.floor(np.log10(np.where(values == 0, np.inf, np.abs(values))))
    return np.asarray(np.clip(own, places, places + 3), np.int64)


def _rounded(values: Floats, spread: float) -> Floats:
    """A quantile is one row's own value, so it is kept no more exactly than it is shown."""
    if not spread:
        return values
    places = _places(values, spread)
    rounded = values.copy()
    for each in np.unique(places).tolist():
        rounded[places == each] = values[places == each].round(each) + 0.0
    return rounded


def moments_by_node(parent: Ints, leaves: Ints, outcomes: Floats, weights: Floats) -> Floats:
    """`leaves`, `outcomes` and `weights` are by row."""
    moments = np.zeros((len(parent), 3))
    kernels.fill_moments(parent, leaves, outcomes, weights, np.zeros(len(parent)), moments)
    return moments


def quantiles_by_node(
    parent: Ints, leaves: Ints, outcomes: Floats, weights: Floats, node_weights: Floats
) -> Floats:
    order: NDArray[np.int64] = np.argsort(outcomes)
    progress = np.zeros((len(parent), 3))
    progress[:, 0] = node_weights * (1 - RELATIVE_TIE)
    quantiles = np.zeros((len(parent), len(LEVELS)))
    by_outcome = leaves[order], outcomes[order], weights[order]
    kernels.fill_quantiles(parent, *by_outcome, np.array(LEVELS), progress, quantiles)
    squares = np.square(outcomes - np.average(outcomes, weights=weights))
    return _rounded(quantiles, math.sqrt(np.average(squares, weights=weights)))
