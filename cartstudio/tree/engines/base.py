"""The arithmetic of a splitting criterion, outside the kernels. See scikit-learn's `Criterion`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from cartstudio.tree.core.by_class import StoredTotals
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels import structure
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.group_effects import outcome_effect
from cartstudio.tree.growing.rank_test import ClassesInLeaves, RanksInLeaves
from cartstudio.tree.search.losses import SearchLoss


class SplitTests(NamedTuple):
    """Each array has a figure for each split of a tree."""

    drop: Floats  # This is the drop in deviance, on the scale of a log-likelihood.
    statistic: Floats  # By luck alone, this follows a chi-square distribution.
    freedom: Ints | int  # These are the degrees of freedom that each further branch adds.


class Engine(ABC):
    search_loss: ClassVar[SearchLoss]
    within_leaves: ClassVar[type[ClassesInLeaves | RanksInLeaves]]  # The rank test uses this.
    # If this is set, there is no rank test, and every split must pass at this one level.
    fixed_alpha: ClassVar[float | None] = None

    # The outcomes of rows

    @abstractmethod
    def truth(self, data: Dataset) -> Ints | Floats:
        """See `Dataset.truth`."""

    @abstractmethod
    def as_numbers(self, data: Dataset, rows: Ints) -> Floats:
        """Return one number for each row, whose mean says the most about the outcome."""

    @abstractmethod
    def centred(self, data: Dataset, rows: Ints) -> Floats | float:
        """Return the outcomes whose squared error, summed over the classes, is the impurity."""

    @abstractmethod
    def strata(self, data: Dataset) -> Ints:
        """Return a few groups of rows with like outcomes, for tests that need classes."""

    def classes_told_apart(self, target: Target) -> int:
        """Say how many classes the kernels count. Least squares has all its rows in one."""
        return target.class_count

    def clipped(self, data: Dataset, rows: Ints) -> Dataset:
        """Return the data that evidence is judged on."""
        return data

    # Totals

    @abstractmethod
    def totals_by(self, data: Dataset, rows: Ints, bins: Ints, size: int) -> Totals:
        """See `Dataset.totals_by`."""

    def totals_by_node(self, tree: Tree, data: Dataset, rows: Ints) -> Totals:
        totals = self.totals_by(data, rows, tree.route(data.values, rows), tree.size)
        structure.sum_upwards(tree.parent, totals)  # Differences of running sums are not exact.
        return totals

    def own_totals(self, tree: Tree, data: Dataset, rows: Ints) -> Totals:
        """Do the same, for the rows that the tree already counts."""
        return self.totals_by_node(tree, data, rows)

    @abstractmethod
    def weighed(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """Return the tree with what it predicts from, besides the counts that it has of these
        rows.
        """

    def finished(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        """Return the tree as the kernels grew it, with whatever they leave undone."""
        return tree

    # Splits

    @abstractmethod
    def weighted_impurity(self, totals: Totals, schema: Schema, settings: Settings) -> Floats:
        """Impurity times weight. A split gains the whole's less that of its parts."""

    @abstractmethod
    def gain_at(self, tree: Tree, node: int, settings: Settings) -> float:
        """See `split_arithmetic.gain_at`."""

    # Sizing by evidence

    @abstractmethod
    def plain_deviance(self, tree: Tree) -> Floats:
        """Give each node's deviance, before any priors and costs."""

    @abstractmethod
    def test_splits(
        self, tree: Tree, data: Dataset, rows: Ints, saved: Floats, luck: Floats
    ) -> SplitTests:
        """`saved` is each split's drop in `plain_deviance`, times its number of rows.

        `luck` is taken off each statistic, for categories whose values have very few rows each.
        """

    @abstractmethod
    def least_leaf_divisor(self, target: Target) -> int:
        """How many times smaller the least leaf may be than for two classes."""

    def least_rows(self, data: Dataset) -> int:
        """A leaf needs this many rows, whatever the settings and the evidence."""
        return 1

    def shrinkage(self, tree: Tree) -> float:
        """Work out how far to draw each node's chances towards those of the nodes above."""
        return 0.0

    # Cross-validation

    @abstractmethod
    def node_losses(self, tree: Tree, data: Dataset, unseen: StoredTotals, first: int) -> Floats:
        """Give each node's errors, risk and squared risk on a fold's own rows, were it a leaf.

        The tree's root is at `first` in `unseen`.
        """

    def group_effect(self, data: Dataset, rows: Ints, parts: Iterable[tuple[Tree, Ints]]) -> float:
        """Work out how many times groups raise the variance of a score. See `design_effect_on`."""
        return outcome_effect(data, rows)
