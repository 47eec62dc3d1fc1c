"""What each node of a tree of classes predicts, and what that loses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.data.values.category_lookup import SURELY_YES
from cartstudio.tree.core.by_class import blocks, in_blocks
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.core.kernels import structure
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints, Totals
from cartstudio.tree.core.node_value import Estimate, NodeValue, Weighing
from cartstudio.tree.core.optimism import optimism
from cartstudio.tree.core.sought import Sought, alone

_MARGIN = 0.1  # This is a fraction of the way from a tie back to the counted shares.
_MOSTLY = 2 / 3


def is_yes(label: str) -> bool:
    return label.lower() in SURELY_YES


@dataclass(frozen=True, eq=False)
class ClassValue(NodeValue):
    """Every array is by node, as if each node were a leaf."""

    classes: tuple[str, ...]
    loss: ClassLoss
    parent: Ints
    rows: Ints
    totals: Totals  # This is the training rows' weight by (node, class), before priors.
    shrinkage: float
    design_effect: float = 1.0
    columns: int = 1  # The splits were chosen among this many.
    sought: Sought = alone

    def members(self, wanted: int | Ints) -> Flags:
        """Marks the classes that count when this one is looked for."""
        return self.sought(wanted, len(self.classes))

    @cached_property
    def evidence(self) -> NDArray[Any]:
        """Return the totals that a node predicts from: its own or, if it has no rows, its
        parent's.
        """
        if self.rows.all():
            return self.totals
        return self.totals[np.where(self.rows > 0, np.arange(len(self.rows)), self.parent)]

    @cached_property
    def _cheapest(self) -> tuple[Ints, Floats]:
        parts = (self.loss.best_predictions(self.evidence[at]) for at in blocks(*self.totals.shape))
        predictions, risk = map(np.concatenate, zip(*parts, strict=True))
        return predictions, risk

    @property
    def prediction(self) -> Ints:
        return self._cheapest[0]

    @cached_property
    def risk(self) -> Floats:
        return np.where(self.rows > 0, self._cheapest[1], 0.0)

    def shares(self, nodes: int | slice | Ints) -> Floats:
        """Return the share of each class among the training rows, under the user's priors."""
        return self.loss.shares(self.evidence[nodes])

    @cached_property
    def share(self) -> Floats:
        """Return the share of the class that each node predicts."""
        return in_blocks(lambda at: self.of_prediction(self.shares(at), at), self.totals)

    @cached_property
    def weight(self) -> Floats:
        return np.asarray(self.totals.sum(axis=1))

    def sizes(self, nodes: Ints) -> Floats:
        return np.asarray(self.loss.weighed(self.totals[nodes]).sum(axis=1))

    def measure(self, nodes: Ints, wanted: int | None = None) -> Floats:
        """Return the share of the class that is wanted, or else of the one that is predicted."""
        return self.share[nodes] if wanted is None else self.share_of(wanted, nodes)

    def share_of(self, wanted: int, nodes: int | Ints) -> Floats:
        return np.asarray(self.shares(nodes)[..., self.members(wanted)].sum(axis=-1).clip(max=1))

    def chance_of(self, wanted: int, nodes: Ints) -> Floats:
        return np.asarray(self.probabilities(nodes)[:, self.members(wanted)].sum(axis=1))

    def yields(self, nodes: Ints, wanted: int | None) -> Floats:
        assert wanted is not None
        return self.chance_of(wanted, nodes)

    def ranking(self, nodes: Ints, wanted: int | None = None) -> Floats | None:
        """Segments go by their chances, since a few lucky rows can top the shares."""
        return None if wanted is None else self.chance_of(wanted, nodes)

    def estimate(self, node: int) -> Estimate:
        (low,), (high,) = (end.tolist() for end in self.interval(np.array([node])))
        share = float(self.share[node]) if self.rows[node] else 0.0
        return Estimate(self.label(node), share, (low, high))

    def is_pure(self, node: int) -> bool:
        return bool(np.count_nonzero(self.totals[node]) <= 1)

    @property
    def whole_error(self) -> float:
        return float(self.totals[0].sum())

    def interval(self, nodes: Ints, wanted: int | None = None) -> tuple[Floats, Floats]:
        """Wilson's interval, with one end moved by the share's optimism.

        It goes by the rows, and is then weighed as the share is."""
        classes = self.prediction[nodes] if wanted is None else np.full(len(nodes), wanted)
        totals = self.evidence[nodes]
        sought = alone if wanted is None else self.sought
        is_own = sought(classes, len(self.classes))
        rows = self.rows[nodes] / self.design_effect
        counted = (totals * is_own).sum(axis=1) / totals.sum(axis=1)
        expected = counted.copy()
        for number in np.unique(classes).tolist():
            own = tuple(np.flatnonzero(sought(number, len(self.classes))).tolist())
            expected[classes == number] -= self._optimism(own)[nodes[classes == number]]
        expected = expected.clip(0, 1)
        low = wilson_interval(np.minimum(counted, expected) * rows, rows)[0]
        high = wilson_interval(np.maximum(counted, expected) * rows, rows)[1]
        if not self.loss.has_priors:
            return low, high
        # A node with no row of another class expects such rows in the mix that the root has.
        is_mixed = (totals * ~is_own).any(axis=1, keepdims=True)
        mix = np.where(is_mixed, totals, self.totals[0]) * ~is_own
        other = self.loss.weighed(mix).sum(axis=1) / mix.sum(axis=1)
        weight = self.loss.weights[classes]
        low, high = (end * weight / (end * weight + (1 - end) * other) for end in (low, high))
        return low, high

    def _optimism(self, classes: tuple[int, ...]) -> Floats:
        if classes not in self._optimism_by_class:
            shares = self.evidence[:, classes].sum(axis=1) / self.evidence.sum(axis=1)
            rows = self.rows / self.design_effect
            found = optimism(self.parent, rows, shares, shares * (1 - shares), self.columns)
            self._optimism_by_class[classes] = found
        return self._optimism_by_class[classes]

    @cached_property
    def _optimism_by_class(self) -> dict[tuple[int, ...], Floats]:
        return {}

    def probabilities(self, nodes: int | Ints) -> Floats:
        """Give each class's chance for a new row: its share, drawn towards those of the nodes
        above.
        """
        return self._probabilities[nodes] if self.shrinkage else self.shares(nodes)

    @cached_property
    def _probabilities(self) -> Floats:
        shares = self.loss.shares(self.evidence)
        chances = self.shrunk(shares, self.shrinkage)
        for block in blocks(*shares.shape):
            chances[block] = self._held_back(shares[block], chances[block], block)
        return chances

    def _held_back(self, shares: Floats, shrunk: Floats, nodes: slice) -> Floats:
        """Shrinking stops short of where another class would be the better prediction."""
        was, now = (self._leads(each, nodes) for each in (shares, shrunk))
        is_lost = now <= 0
        is_lost[np.arange(len(now)), self.prediction[nodes]] = False
        needed = np.divide(-now, was - now, out=np.zeros(now.shape), where=is_lost & (was > now))
        back = _MARGIN + (1 - _MARGIN) * needed.max(axis=1).clip(0, 1)
        back = np.where(is_lost.any(axis=1), back, 0.0)[:, None]
        return np.asarray(back * shares + (1 - back) * shrunk)

    def _leads(self, shares: Floats, nodes: slice) -> Floats:
        """Return, by (node, class), how much more it would cost to predict that class."""
        costs = -shares if self.loss.equal_costs else shares @ self.loss.costs
        return np.asarray(costs - self.of_prediction(costs, nodes)[:, None])

    def shrunk(self, shares: Floats, strength: float) -> Floats:
        shrunk = np.empty(shares.shape)
        structure.shrink(self.parent, self.rows, shares, float(strength), shrunk)
        return shrunk

    @cached_property
    def deviance(self) -> Floats:
        """Weight times entropy. Luck lowers it by about as much in a node of any mix."""
        return in_blocks(self._deviance, self.totals)

    def _deviance(self, nodes: slice) -> Floats:
        weighed = self.totals[nodes] * self.loss.split_weights
        weight = np.einsum("nk->n", weighed)[:, None]
        logs = np.log(np.divide(weight, weighed, out=np.ones(weighed.shape), where=weighed > 0))
        return np.asarray(np.einsum("nk,nk->n", weighed, logs))

    def errors(self, totals: NDArray[Any] | None = None) -> Floats:
        """Return the weight of the training rows, or of other rows, that it predicts wrongly."""
        scored = self.totals if totals is None else totals
        return in_blocks(lambda at: self.loss.errors(scored[at], self.prediction[at]), scored)

    def of_prediction(self, by_class: NDArray[Any], nodes: slice = slice(None)) -> NDArray[Any]:
        return np.asarray(by_class[np.arange(len(by_class)), self.prediction[nodes]])

    @property
    def commonest(self) -> int:
        """This is the class with the largest prior. A tie goes to the one with the most rows."""
        return int(np.lexsort((-self.totals[0], -self.shares(0).round(12)))[0])

    @property
    def usually_wanted(self) -> int | None:
        """Pick the rarer of two classes, but pick a yes even when it is a little commoner."""
        if len(self.classes) != 2:
            return None
        return 1 if self._is_yes(1) and self.shares(0)[1] < _MOSTLY else 1 - self.commonest

    @property
    def first_looked_for(self) -> int | None:
        """Return the usual class, if it is a yes, or is rare among the rows or by the user's
        shares.
        """
        if (wanted := self.usually_wanted) is None:
            return None
        counted = self.totals[0][wanted] / self.totals[0].sum()
        is_rare = round(min(counted, self.shares(0)[wanted]), 12) < round(1 - _MOSTLY, 12)
        return wanted if is_rare or self._is_yes(wanted) else None

    def _is_yes(self, number: int) -> bool:
        return is_yes(self.classes[number])

    @property
    def rarest(self) -> int:
        return int(np.lexsort((self.totals[0], self.shares(0).round(12)))[0])

    @property
    def first_checked(self) -> int:
        """The Check page sets this class against the rest while none is looked for."""
        return self.rarest

    def label(self, node: int) -> str:
        return self.classes[int(self.prediction[node])]

    @property
    def weighing(self) -> Weighing:
        if self.loss.has_priors:
            return "priors"
        return "weights" if self.totals.dtype.kind == "f" else None
