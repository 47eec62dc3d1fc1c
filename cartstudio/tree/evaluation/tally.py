"""Unseen rows, counted by the leaf that they reach. Every score is worked out from these."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.intervals import Z_95_ONE_SIDED, auc_error
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.sought import Sought, alone
from cartstudio.tree.core.tree import Tree


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array is by leaf. A tally of the folds holds the leaves of all their trees."""

    predictions: Ints
    probabilities: Floats  # These are by (leaf, class).
    totals: NDArray[Any]  # These are the totals of the unseen rows, by (leaf, true class).
    class_weights: Floats  # These give the rows the user's priors. The mean row weighs 1.
    sizes: tuple[Floats, ...] = ()  # For each tree, this has the weight of its leaves in training.
    sought: Sought = alone

    @classmethod
    def of(cls, root: Tree, parts: Iterable[tuple[Tree, NDArray[Any]]]) -> "Tally":
        """Each part is a tree, and unseen rows by its (node, class)."""
        by_leaf = [
            (
                tree.class_value.prediction[tree.leaves],
                tree.class_value.probabilities(tree.leaves),
                unseen[tree.leaves],
                tree.schema.loss.weighed(tree.totals[tree.leaves]).sum(axis=1),
            )
            for tree, unseen in parts
        ]
        *figures, sizes = zip(*by_leaf, strict=True)
        predictions, probabilities, totals = map(np.concatenate, figures)
        by_class = totals.sum(axis=0)
        class_weights = np.ones(len(by_class))
        if root.schema.loss.has_priors and by_class.any():
            priors = root.class_value.shares(0) * (by_class > 0)
            class_weights = priors / priors.sum() * by_class.sum() / np.where(by_class, by_class, 1)
        return cls(
            predictions, probabilities, totals, class_weights, sizes, root.class_value.sought
        )

    def members(self, wanted: int) -> Flags:
        """Marks the classes that count when this one is looked for."""
        return self.sought(wanted, len(self.class_weights))

    def chances(self, wanted: int) -> Floats:
        return np.asarray(self.probabilities[:, self.members(wanted)].sum(axis=1))

    def sides(self, wanted: int) -> tuple[Floats, Floats]:
        """Give each leaf's weight of the rows that are looked for, and that of the others."""
        members = self.members(wanted)
        hits, others = (self.totals @ (self.class_weights * side) for side in (members, ~members))
        return hits, others

    def levels(self, wanted: int) -> Ints:
        """Give each leaf's place from 0, likeliest first; equal leaves share one.

        Leaves of different folds are compared by their percentiles in training, not their chances:
        a fold's chance is low just when its unseen rows hold many of the class.
        """
        keys = -self.chances(wanted)
        if len(self.sizes) > 1:
            by_tree = np.split(keys, np.cumsum([len(each) for each in self.sizes[:-1]]))
            keys = np.concatenate(list(map(_percentiles, by_tree, self.sizes)))
        return np.unique(keys, return_inverse=True)[1]

    def confusion(self) -> Floats:
        """Return the weight of the rows for each true class and prediction, under the user's
        priors.
        """
        classes = len(self.class_weights)
        cells = [np.bincount(self.predictions, each, classes) for each in self.totals.T]
        return np.asarray(cells * self.class_weights[:, None])

    def ranking(self, wanted: int) -> tuple[Floats, Floats]:
        """Return the weight of (hits, misses) so far, taking the likeliest rows of one class
        first.
        """
        level = self.levels(wanted)
        hits, misses = (np.bincount(level, side) for side in self.sides(wanted))
        is_reached = hits + misses > 0
        return np.append(0, hits[is_reached].cumsum()), np.append(0, misses[is_reached].cumsum())

    def auc(self, wanted: int) -> float | None:
        """Return the area under the ROC curve.

        The result is None unless there are rows of this class and of others.
        """
        hits, misses = self.ranking(wanted)
        if not (hits[-1] and misses[-1]):
            return None
        return float(np.trapezoid(hits, misses) / (hits[-1] * misses[-1]))

    def mean_auc(self) -> float | None:
        """Return the mean of each class's AUC against the rest."""
        areas = [
            area for at in range(len(self.class_weights)) if (area := self.auc(at)) is not None
        ]
        return float(np.mean(areas)) if areas else None

    def recall_at(self, wanted: int, share: float) -> float:
        """Work out how much of a class the likeliest share of the rows holds.

        Ties count in proportion.
        """
        hits, misses = self.ranking(wanted)
        return float(np.interp(share * (hits[-1] + misses[-1]), hits + misses, hits) / hits[-1])

    def taken(self, wanted: int, hits: float, others: float) -> Floats:
        """How much of each leaf is taken, likeliest first, to reach these weights of rows.

        The result is by (leaf, side). Side 1 is the class that is wanted, and side 0 the others.
        """
        level = self.levels(wanted)
        sides = self.sides(wanted)[::-1]
        parts = np.zeros((level.max() + 1, 2))
        for side, amount in enumerate((others, hits)):
            sizes = np.bincount(level, sides[side])
            left = amount - (sizes.cumsum() - sizes)
            np.divide(left, sizes, out=parts[:, side], where=sizes > 0)
        return np.asarray(parts.clip(0, 1).round(12)[level])

    def ranks_beyond_chance(self, wanted: int, rows: float) -> bool:
        """Run a one-sided test of the AUC at 5%, among this many independent rows."""
        if (auc := self.auc(wanted)) is None:
            return False
        by_class = self.totals.sum(axis=0)
        hits = by_class[self.members(wanted)].sum() / by_class.sum() * rows
        return auc - 0.5 > Z_95_ONE_SIDED * auc_error(auc, hits, rows - hits) + 1e-12


def _percentiles(keys: Floats, weights: Floats) -> Floats:
    """Return the share of the weight that has a lower key, and half of that with an equal one."""
    level = np.unique(keys, return_inverse=True)[1]
    sizes = np.bincount(level, weights)
    return np.asarray(((sizes.cumsum() - sizes / 2) / sizes.sum()).round(12)[level])
