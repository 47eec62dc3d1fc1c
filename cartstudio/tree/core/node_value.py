"""What each node predicts, and what that loses. Views ask here, and never count rows."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Floats, Ints

# What a node's figures are weighed by. It is None if the rows are simply counted.
Weighing = Literal["priors", "weights"] | None


class Estimate(NamedTuple):
    prediction: str | float  # This is a class as the data has it, or a mean.
    share: float | None  # This is the share of the predicted class, or None for a mean.
    # This is the interval of that share, or the typical range about the mean.
    interval: tuple[float, float]


class NodeValue(ABC):
    """Every array is by node, as if each node were a leaf.

    Where a method takes `wanted`, that is the number of the class that is looked for, if any.
    """

    rows: Ints
    has_total: ClassVar[bool] = True  # The measures add up, so a node has a share of the whole.

    @property
    @abstractmethod
    def prediction(self) -> NDArray[Any]:
        """Each node predicts either the number of a class or an amount."""

    @property
    @abstractmethod
    def weight(self) -> Floats:
        """Return the weight of the training rows, before any priors."""

    @property
    @abstractmethod
    def weighing(self) -> Weighing:
        """What the figures are weighed by, if the rows are not simply counted."""

    @property
    def usually_wanted(self) -> int | None:
        """Return the class that rows are ranked and flagged by, unless the user names another."""
        return None

    @property
    def first_looked_for(self) -> int | None:
        """Return the class that a new tree's boxes give the share of.

        With None, each names its own.
        """
        return None

    # What a view shows

    @abstractmethod
    def measure(self, nodes: Ints, wanted: int | None = None) -> Floats:
        """Return the one figure that sums up each of these nodes, such as a share or a mean."""

    @abstractmethod
    def interval(self, nodes: Ints, wanted: int | None = None) -> tuple[Floats, Floats]:
        """Return the low and the high end of the range in which the `measure` of new rows should
        lie.
        """

    def spread(self, nodes: Ints) -> tuple[Floats, Floats] | None:
        """Return the range that most single rows lie in. Classes have none."""
        return None

    def mix(self, node: int) -> list[float]:
        """Return the share of each class, if one share cannot stand for the node."""
        return []

    def ranking(self, nodes: Ints, wanted: int | None = None) -> Floats | None:
        """Segments are ranked by these figures, the highest first. None leaves them unranked."""
        return self.measure(nodes, wanted)

    def yields(self, nodes: Ints, wanted: int | None) -> Floats:
        """Give the results to expect from acting on one row.

        A cut-off counts its money on these.
        """
        return self.measure(nodes, wanted)

    def sizes(self, nodes: Ints) -> Floats:
        """What each node counts for when measures are averaged."""
        return self.weight[nodes]

    def further_figures(self, nodes: Ints) -> dict[str, Floats]:
        """Give any more columns of the table of segments as data, by their headings."""
        return {}

    @abstractmethod
    def estimate(self, node: int) -> Estimate:
        """Give one node's answer in the form that a rule has in the Python API."""

    @property
    def quantiles(self) -> Floats:
        """Return the spread of the outcomes, by (node, level). Classes have no levels."""
        return np.zeros((len(self.rows), 0))

    # How answers differ

    def alternatives(self, node: int) -> NDArray[Any]:
        """Return a code that is equal for the nodes that differ from this one in the same way."""
        return self.prediction

    def disagreeing(self, one: NDArray[Any], other: NDArray[Any]) -> Ints:
        """Return the places at which two arrays of predictions differ, in the order to show
        them.
        """
        return np.flatnonzero(one != other)

    # What the answers lose

    @property
    @abstractmethod
    def risk(self) -> Floats:
        """Return the expected cost of the node's errors, R(t) in Breiman and others (1984)."""

    @property
    @abstractmethod
    def deviance(self) -> Floats:
        """Return the loss of the node's chances or mean, which falls even where its answer
        stays.
        """

    @abstractmethod
    def errors(self) -> Floats:
        """Return the error on the node's training rows, before any costs."""

    @property
    @abstractmethod
    def whole_error(self) -> float:
        """Return the amount of `errors` that a chart calls 100%."""

    @abstractmethod
    def is_pure(self, node: int) -> bool:
        """Return whether all of the node's rows have one outcome."""
