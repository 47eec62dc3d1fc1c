"""What the treatment changes in each node."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.mean_value import MeanValue, widest_gaps
from cartstudio.tree.core.node_value import Estimate
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.outcomes.derived_value import DerivedValue
from cartstudio.tree.outcomes.effect.arms import CONTROL, FIGURES, TREATED, Arms, Range

_SAME = 1e-9


@dataclass(frozen=True, eq=False)
class EffectValue(DerivedValue):
    """The root's figures are of all its rows, as nobody chose it. The rest are of one half."""

    target: Target
    parent: Ints
    rows: Ints
    choosing: Arms
    measuring: Arms
    grown: MeanValue

    has_total = False

    @cached_property
    def whole(self) -> Arms:
        return self.measuring.joined(self.choosing)

    @cached_property
    def root(self) -> int:
        return int(self.parent.argmin())

    @cached_property
    def arms(self) -> Arms:
        """Return the figures to show. A node with too few rows of its own has its parent's."""
        figures = np.where(self._is_whole, self.whole.figures, self.measuring.figures)
        source = np.where(self.is_measured, np.arange(len(self.rows)), self.parent)
        return Arms(figures[..., source], self.measuring.is_share, self.measuring.design_effect)

    @cached_property
    def is_measured(self) -> Flags:
        return self.measuring.are_enough | self._is_whole

    @property
    def _is_whole(self) -> Flags:
        """Besides the root, a plot's only cell has all the rows."""
        return np.asarray(self.grown.rows == self.grown.rows[self.root])

    @property
    def sign(self) -> int:
        """This turns a difference into the good that it does."""
        return -1 if self.target.aim == "less" else 1

    @property
    def prediction(self) -> Floats:
        return self.arms.difference

    def measure(self, nodes: Ints, wanted: int | None = None) -> Floats:
        return self.prediction[nodes]

    def interval(self, nodes: Ints, wanted: int | None = None) -> tuple[Floats, Floats]:
        low, high = self.arms.interval
        return low[nodes], high[nodes]

    def ranking(self, nodes: Ints, wanted: int | None = None) -> Floats:
        """The half that chose the segments also ranks them, so the other can test the order."""
        return np.asarray(self.sign * self.grown.prediction[nodes])

    def yields(self, nodes: Ints, wanted: int | None) -> Floats:
        return np.asarray(self.sign * self.prediction[nodes])

    # Not translated: these are headings.
    def further_figures(self, nodes: Ints) -> dict[str, Floats]:
        means = self.arms.means[:, nodes]
        return {"treated group": means[TREATED], "control group": means[CONTROL]}

    def benefit(self, node: int) -> Range:
        return self.arms.range_at(node).times(self.sign)

    def estimate(self, node: int) -> Estimate:
        value, low, high = self.arms.range_at(node)
        return Estimate(value, None, (low, high))

    def alternatives(self, node: int) -> Floats:
        return np.asarray(np.sign(self.prediction - self.prediction[node]))

    def disagreeing(self, one: Floats, other: Floats) -> Ints:
        return widest_gaps(one, other, _SAME * self.deviation)

    @cached_property
    def deviation(self) -> float:
        """Return the standard deviation of the outcome within the arms."""
        _, weight, _, squares = self.whole.figures[..., self.root].sum(axis=1)
        return math.sqrt(squares / weight)

    @cached_property
    def quantiles(self) -> Floats:
        """Only the arms' means are kept, which give an axis of the outcome its span."""
        return np.sort(self.arms.means.T)


def halves_of(tree: Tree) -> tuple[Arms, Arms]:
    """Return the arms of the choosing and of the measuring rows. The trees of folds have none."""
    shape = 2, len(FIGURES), 2, tree.size
    figures = np.zeros(shape) if tree.statistics is None else tree.statistics.T.reshape(shape)
    is_share = tree.schema.target.event is not None
    choosing, measuring = (Arms(each, is_share, tree.schema.design_effect) for each in figures)
    return choosing, measuring


def effect_value(tree: Tree) -> EffectValue:
    value = tree.node_value
    assert isinstance(value, EffectValue)
    return value
