"""The figures of a tree of classes on unseen rows, each with its 95% confidence interval."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import (
    Z_95,
    cluster_effect,
    design_effect,
    ratio_of_shares,
    variance_of_sum,
    wilson_interval,
)
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import EvaluationSet, Outcomes
from cartstudio.tree.evaluation.unseen import NO_FIGURE, Figure, Lead, Unseen


@dataclass(frozen=True, eq=False)
class ScoredRows(Unseen):
    """Unseen rows, with how each counts."""

    outcomes: Outcomes
    weights: Floats  # These follow the user's priors.
    groups: Ints | None
    # This is the weight of further rows, whose class the tree never saw.
    unknown_weight: float = 0.0
    has_priors: bool = False

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> Self:
        rows = cls._of(Outcomes.of_set(tree, unseen), unseen.data, tree)
        return replace(rows, unknown_weight=unseen.unknown_class_weight)

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> Self:
        return cls._of(Outcomes.of_folds(model, size_index), model.data, model.sequence.trees[0])

    @classmethod
    def _of(cls, outcomes: Outcomes, data: Dataset, tree: Tree) -> Self:
        weights = outcomes.tally.class_weights[outcomes.truth]
        if data.weights is not None:
            weights = weights * data.weights[outcomes.rows]
        groups = None if data.groups is None else data.groups[outcomes.rows]
        return cls(outcomes, weights, groups, has_priors=tree.schema.loss.has_priors)

    @property
    def rows(self) -> Ints:
        return self.outcomes.rows

    @property
    def by_class(self) -> Outcomes:
        return self.outcomes

    def alike(self, other: Unseen, places: Ints) -> Self:
        assert isinstance(other, ScoredRows)
        outcomes = other.outcomes.renumbered(places)
        weighing = other.weights, other.groups, other.unknown_weight, other.has_priors
        return type(self)(outcomes, *weighing)

    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        """McNemar's test: only the rows that just one of the trees gets right tell them apart."""
        was = pinned.outcomes
        now = self.outcomes
        weights = (now if self.has_priors else was).tally.class_weights
        is_right = now.predictions == now.truth
        differs = is_right != (was.predictions == was.truth)
        gains = np.where(is_right, 1, -1) * weights[now.truth] * differs
        if data.weights is not None:
            gains *= data.weights[now.rows] / data.weights[now.rows].mean()
        # The rows of a group stand or fall together.
        variance = variance_of_sum(gains, self.groups)
        gains = gains[differs]
        gain = float(gains.sum())
        rows = len(now.rows)
        if abs(gain) < 1e-9:
            return Lead(0.0, rows)
        is_clear = bool(abs(gain) - np.abs(gains).mean() > Z_95 * math.sqrt(variance))
        return Lead(gain / rows, rows, is_clear)

    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        """Return the figures of one class against the rest, by the tree's own answers or by a
        cut-off.
        """
        if wanted is None:
            return [self.accuracy()]
        outcomes = self.outcomes
        is_wanted = outcomes.are(wanted).astype(np.float64)
        if flagged is None:
            taken = outcomes.tally.members(wanted)[outcomes.predictions].astype(np.float64)
            accuracy = self.accuracy()
        else:
            taken = self._taken(wanted, flagged)
            accuracy = _accuracy(self._share(is_wanted * taken + (1 - is_wanted) * (1 - taken)))
        sensitivity = self._share(taken, among=is_wanted)
        specificity = self._share(1 - taken, among=1 - is_wanted)
        positive = self._share(is_wanted, among=taken)
        negative = self._share(1 - is_wanted, among=1 - taken)
        return [
            Figure("sensitivity", *sensitivity),
            Figure("specificity", *specificity),
            Figure("ppv", *positive),
            Figure("npv", *negative),
            accuracy,
            Figure("auc", *self._auc(wanted)),
        ]

    def two_by_two(self, wanted: int, flagged: Floats) -> list[int]:
        """Return the numbers of true positives, false positives, false negatives and true
        negatives.
        """
        taken = self._taken(wanted, flagged)
        is_wanted = self.outcomes.are(wanted)
        hits, alarms = (round(taken[side].sum()) for side in (is_wanted, ~is_wanted))
        return [hits, alarms, int(is_wanted.sum()) - hits, int((~is_wanted).sum()) - alarms]

    def likelihood_ratios(self, wanted: int, flagged: Floats) -> list[Figure]:
        """How many times as often the class is flagged as the others are, and is not flagged."""
        taken = self._taken(wanted, flagged)
        is_wanted = self.outcomes.are(wanted).astype(np.float64)
        ratios = []
        for key, result in (("positive_lr", taken), ("negative_lr", 1 - taken)):
            cases, others = (
                self._share_and_rows(result, self.weights, side)
                for side in (is_wanted, 1 - is_wanted)
            )
            ratios.append(Figure(key, *ratio_of_shares(*cases, *others)))
        return ratios

    def _taken(self, wanted: int, flagged: Floats) -> Floats:
        """Give the fraction of each row that the cut-off flags."""
        sides = self.outcomes.are(wanted).astype(np.int64)
        return np.asarray(flagged[self.outcomes.leaves, sides])

    def accuracy(self) -> Figure:
        return _accuracy(self.share_right(self.outcomes.truth == self.outcomes.predictions))

    def share_right(self, is_right: Flags) -> tuple[float, float, float]:
        """Return the share and its interval. A row of a class that the tree never saw is wrong."""
        known = self.weights.sum() / (self.weights.sum() + self.unknown_weight)
        share, rows = self._share_and_rows(is_right.astype(np.float64), self.weights)
        return _with_interval(share * known, rows / known)

    def independent_rows(self, wanted: int) -> float:
        """Work out how many rows' worth of evidence they give about a class's share, priors
        aside.
        """
        outcomes = self.outcomes
        weights = self.weights / outcomes.tally.class_weights[outcomes.truth]
        return self._share_and_rows(outcomes.are(wanted).astype(np.float64), weights)[1]

    def _share(self, hits: Floats, among: Floats | float = 1.0) -> tuple[float, float, float]:
        if not np.any(among):
            return NO_FIGURE
        share, rows = self._share_and_rows(hits, self.weights, among)
        # Without the noise of adding parts of rows, 56.5% is rounded as it is everywhere else.
        return _with_interval(round(share, 10), rows)

    def _share_and_rows(
        self, hits: Floats, weights: Floats, among: Floats | float = 1.0
    ) -> tuple[float, float]:
        """Return a weighted share, and how many independent rows would make it as sure."""
        parts = weights * among
        share = float((parts * hits).sum() / parts.sum())
        # This is Kish's effective size, for rows that count in part.
        rows = parts.sum() ** 2 / (parts * weights).sum()
        if self.groups is not None:
            terms = parts * (hits - share)
            # Rows that all agree cannot show how alike a group is, so it counts once.
            rows /= cluster_effect(terms if 0 < share < 1 else parts, self.groups)
        return share, float(rows)

    def _auc(self, wanted: int) -> tuple[float, float, float]:
        """The AUC's interval is on the logit scale, by the variance of DeLong and others (1988)."""
        outcomes = self.outcomes
        if (auc := outcomes.tally.auc(wanted)) is None:
            return NO_FIGURE
        levels = outcomes.tally.levels(wanted)
        level = (levels.max() - levels)[outcomes.leaves]
        is_wanted = outcomes.are(wanted)
        terms = np.zeros(len(level))
        for own in (is_wanted, ~is_wanted):
            others = np.bincount(level, self.weights * ~own)
            below = ((others.cumsum() - others / 2) / others.sum())[level[own]]
            placements = below if own is is_wanted else 1 - below
            weights = self.weights[own]
            rows = len(weights) / design_effect(weights)
            bessel = math.sqrt(rows / max(rows - 1, 1))
            terms[own] = (placements - auc) * weights / weights.sum() * bessel
        variance = terms @ terms
        if variance < 1e-20:  # A perfect ranking is only as sure as the rarer side has rows.
            sides = (
                self._share_and_rows(terms * 0, self.weights, 1.0 * (is_wanted == side))
                for side in (True, False)
            )
            return _with_interval(auc, min(rows for _, rows in sides))
        if self.groups is not None:
            variance *= cluster_effect(terms / math.sqrt(variance), self.groups)
        reach = min(Z_95 * math.sqrt(variance) / (auc * (1 - auc)), 100)
        odds = auc / (1 - auc) * np.exp([-reach, reach])
        low, high = (odds / (1 + odds)).tolist()
        return auc, low, high


def _accuracy(estimate: tuple[float, float, float]) -> Figure:
    return Figure("accuracy", *estimate)


def _with_interval(share: float, rows: float) -> tuple[float, float, float]:
    low, high = wilson_interval(np.array(share * rows), np.array(rows))
    return share, float(low), float(high)
