"""Priors and costs: what each row weighs, and what each mistake costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.kernels.records import RELATIVE_TIE, Floats, Ints, Totals
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target


@dataclass(frozen=True, eq=False)
class ClassLoss:
    weights: Floats  # This is the weight of one row of each class.
    costs: Floats  # These are indexed by (truth, prediction).
    split_weights: Floats  # Costs reach the choice of split only through these altered weights.
    has_priors: bool = False  # The user gave class shares, which every figure then follows.

    @classmethod
    def of(cls, target: Target, rows: Totals, settings: Settings) -> "ClassLoss":
        """`rows` has the weight of the training rows of each class."""
        target.outcome.check_settings(settings)
        weights = np.ones(target.class_count)
        if settings.has_priors:
            priors = _priors(target, settings)
            weights = priors / priors.sum() * rows.sum() / np.where(rows > 0, rows, 1)
        costs = _costs(target, settings)
        altered = weights * costs.sum(axis=1)
        split_weights = altered * rows.sum() / (altered @ rows) if settings.costs else weights
        return cls(weights, costs, split_weights, settings.has_priors)

    @property
    def balanced(self) -> bool:
        """A tree from a version 1 project may have had its classes made equal, unasked."""
        return not self.has_priors and bool((self.weights != 1).any())

    @cached_property
    def equal_costs(self) -> bool:
        return bool((self.costs == 1 - np.eye(len(self.costs))).all())

    @property
    def is_plain(self) -> bool:
        """Return whether risk is simply the number of rows classified wrongly."""
        return self.equal_costs and bool((self.weights == 1).all())

    def weighed(self, counts: NDArray[Any]) -> Floats:
        """Counts of training rows by class, as they would be under the user's priors."""
        return np.asarray(counts * (self.weights if self.has_priors else 1.0))

    def errors(self, counts: NDArray[Any], predictions: Ints) -> Floats:
        """For each set of rows, the weight of those that are not of its predicted class."""
        weighed = self.weighed(counts)
        weighed[np.arange(len(weighed)), predictions] = 0
        return np.asarray(np.einsum("nk->n", weighed))

    def cost_of_predictions(self, counts: NDArray[Any]) -> Floats:
        """Return the cost of each answer for each set of rows, given the sets' counts by class."""
        weighed: Floats = counts * self.weights
        if self.equal_costs:
            return np.asarray(np.einsum("nk->n", weighed)[:, None] - weighed)
        return np.asarray(np.einsum("nk,ka->na", weighed, self.costs))

    def best_predictions(self, counts: NDArray[Any]) -> tuple[Ints, Floats]:
        """Return the cheapest answer for each set of rows, the first on a tie, and its risk."""
        if self.is_plain:
            predictions = counts.argmax(axis=1)
            right = counts[np.arange(len(counts)), predictions]
            return predictions, (np.einsum("nk->n", counts) - right).astype(np.float64)
        costs = self.cost_of_predictions(counts)
        risk = costs.min(axis=1)
        return (costs <= risk[:, None] * (1 + RELATIVE_TIE)).argmax(axis=1), risk

    def shares(self, counts: NDArray[Any]) -> Floats:
        weighed = self.weighed(counts)
        weighed /= weighed.sum(axis=-1, keepdims=True)
        return weighed


def _priors(target: Target, settings: Settings) -> Floats:
    if not isinstance(settings.priors, Mapping):
        return np.ones(len(target.classes))
    priors = np.zeros(len(target.classes))
    for label, share in settings.priors.items():
        priors[target.number_of(label)] = share
    if not priors.all():
        name = target.classes[priors.argmin()]
        raise CartStudioError(message("settings.prior_missing", name=name))
    return priors


def _costs(target: Target, settings: Settings) -> Floats:
    costs = target.outcome.usual_costs()
    if not settings.costs:
        return costs
    for (truth, prediction), cost in settings.costs.items():
        costs[target.number_of(truth), target.number_of(prediction)] = cost
    if costs.diagonal().any():
        raise CartStudioError(message("settings.right_answer_costs"))
    if not costs.any(axis=1).all():
        name = target.classes[costs.any(axis=1).argmin()]
        raise CartStudioError(message("settings.mistakes_are_free", name=name))
    return costs
