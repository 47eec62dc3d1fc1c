"""Whether the tree's ranking holds on rows that had no part in it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95, Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.dependence import design_effect_of
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Basis, EvaluationSet, Outcomes, Score
from cartstudio.tree.evaluation.unseen import NO_FIGURE, Figure, Lead, Unseen
from cartstudio.tree.outcomes.effect.arms import Arms, Range, summed_by_node
from cartstudio.tree.outcomes.effect.value import effect_value

_FEWEST_TO_COMPARE = 2


def arms_of_rows(tree: Tree, data: Dataset, rows: Ints, leaves: Ints) -> Arms:
    """Return the arms of other rows than training's. `leaves` says where each of them ends."""
    arms = Arms.of(data, rows, 1.0, summed_by_node(tree, leaves))
    return replace(arms, design_effect=design_effect_of(data, rows))


@dataclass(frozen=True, eq=False)
class Contrast:
    """The differences in the segments that the tree ranks above its average, and in the rest."""

    tree: Tree
    arms: Arms

    @cached_property
    def leaves(self) -> Ints:
        """Only the leaves that have rows of both arms can be compared."""
        leaves = self.tree.leaves
        return leaves.compress(self.arms.rows[:, leaves].min(axis=0) >= _FEWEST_TO_COMPARE)

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        """Return each leaf's share of the top, and of the rest."""
        value = effect_value(self.tree)
        sizes = value.weight[self.leaves]
        is_top = value.ranking(self.leaves) > value.ranking(np.array(0))
        top, rest = (own / (own.sum() or 1) for own in (sizes * is_top, sizes * ~is_top))
        return top, rest

    @property
    def has_sides(self) -> bool:
        return all(each.any() for each in self._shares)

    def ranges(self) -> list[Range]:
        """Return the difference in the top and in the rest, and the first less the second."""
        top, rest = self._shares
        return [self.arms.combined(self.leaves, each) for each in (top, rest, top - rest)]

    @property
    def top_share(self) -> float:
        sizes = self.tree.node_value.weight
        return float(sizes[self.leaves[self._shares[0] > 0]].sum() / sizes[0])

    @property
    def holds(self) -> bool:
        """Return whether the top does better than the rest, by a one-sided test at 5%."""
        lead, low, _ = self.ranges()[2].times(effect_value(self.tree).sign)
        return self.has_sides and lead > (lead - low) * Z_95_ONE_SIDED / Z_95


@dataclass(frozen=True, eq=False)
class UnseenArms(Unseen):
    basis: Basis
    tree: Tree
    data: Dataset
    table_rows: Ints
    arms: Arms

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> Self:
        data, rows = unseen.data, unseen.rows
        arms = arms_of_rows(tree, data, rows, tree.route(data.values, rows))
        return cls(unseen.basis, tree, data, rows, arms)

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> Self:
        """No fold is needed, as the tree itself has not seen the outcomes of the measuring half."""
        tree = model.sequence.tree(size_index)
        rows = model.training[model.data.measuring[model.training] > 0]
        # Not translated: this is a key.
        return cls("measuring-half", tree, model.data, rows, effect_value(tree).arms)

    @property
    def rows(self) -> Ints:
        return self.table_rows

    @cached_property
    def contrast(self) -> Contrast:
        return Contrast(self.tree, self.arms)

    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        has_both = self.arms.rows[:, 0].min() >= _FEWEST_TO_COMPARE
        figures = [Figure("overall", *(self.arms.range_at(0) if has_both else NO_FIGURE))]
        if self.contrast.has_sides:
            ranges = zip(("top", "rest", "gap"), self.contrast.ranges(), strict=True)
            figures += [Figure(key, *each) for key, each in ranges]
        return figures

    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        """Run a paired test of what each tree's top segments gain over as many rows taken at
        random.
        """
        rows = self.rows
        outcomes, arms = data.responses[:, rows]
        weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        if self.basis == "measuring-half":
            weights = weights * data.measuring[rows]
        share = np.average(arms, weights=weights)
        if not 0 < share < 1:
            return Lead(0.0, len(rows))
        means = [np.average(outcomes, weights=weights * own) for own in (1 - arms, arms)]
        terms = (outcomes - np.where(arms, *means[::-1])) * (arms - share) / (share * (1 - share))
        terms *= effect_value(self.tree).sign * (self._is_top() - pinned._is_top())
        gain = float(np.average(terms, weights=weights))
        variance = np.average((terms - gain) ** 2, weights=weights) * self.arms.design_effect
        count = (
            round(self.arms.rows[:, self.tree.leaves].sum()) if self.tree.size > 1 else len(rows)
        )
        return Lead(gain, count, abs(gain) > Z_95 * math.sqrt(variance / count))

    def _is_top(self) -> Floats:
        ranking = effect_value(self.tree).ranking(np.arange(self.tree.size))
        leaves = self.tree.route(self.data.values, self.rows)
        return np.asarray(ranking[leaves] > ranking[0], np.float64)


@dataclass(frozen=True)
class EffectScore(Score):
    basis: Basis
    rows: int
    # These are the differences in the top segments and in the rest, if both can be measured.
    top: float | None
    rest: float | None
    top_share: float
    is_chance: bool
    is_weighted: bool

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> Self:
        tested = UnseenArms.of_set(tree, unseen)
        return cls._of(tested, len(tested.rows))

    @classmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> Self:
        tested = UnseenArms.of_folds(model, size_index)
        return cls._of(tested, round(effect_value(tested.tree).measuring.rows[:, 0].sum()))

    @classmethod
    def _of(cls, tested: UnseenArms, rows: int) -> Self:
        contrast = tested.contrast
        top, rest, _ = (each.value if contrast.has_sides else None for each in contrast.ranges())
        is_weighted = tested.data.weights is not None
        return cls(
            tested.basis, rows, top, rest, contrast.top_share, not contrast.holds, is_weighted
        )

    @classmethod
    def beside_boosted(
        cls, model: Model, size_index: int, boosted: Floats, wanted: int | None
    ) -> tuple[float, float]:
        raise NotImplementedError  # The search, which alone boosts, is refused for a treatment.

    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        return {
            "ranking_holds": not self.is_chance,
            "top_share": self.top_share,
            "top_difference": self.top,
            "rest_difference": self.rest,
        }

    def is_sound(self, target: Target) -> bool:
        return 0 <= self.top_share <= 1 + 1e-9 and (self.top is None) == (self.rest is None)
