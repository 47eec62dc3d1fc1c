"""The part of a node's value that is shared by the kinds that grow on a derived number."""

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.node_value import NodeValue, Weighing


class DerivedValue(NodeValue):
    """A node shows figures of its own kind, but weighs and loses what the engine's node does."""

    grown: MeanValue  # These are the moments of `Outcome.numbers`, which no view may show.

    @property
    def weight(self) -> Floats:
        return self.grown.weight

    @property
    def weighing(self) -> Weighing:
        return self.grown.weighing

    @property
    def risk(self) -> Floats:
        return self.grown.risk

    @property
    def deviance(self) -> Floats:
        return self.risk

    def errors(self) -> Floats:
        return self.risk

    @property
    def whole_error(self) -> float:
        return self.grown.whole_error

    def is_pure(self, node: int) -> bool:
        return self.grown.is_pure(node)
