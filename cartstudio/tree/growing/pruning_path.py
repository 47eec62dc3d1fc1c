"""A sequence of trees, smallest first: a pruning path, or a plain list."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartstudio.tree.core.kernels import structure
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree

AS_GROWN = -1.0  # This is the alpha at which nothing at all is pruned.
SMALL_LEAVES = 32  # The search looks for a tree of every size up to this.
_SAME_ALPHA = 1e-11  # This is a share of the root's risk.

PerNode = Callable[[Tree], Floats]  # It gives figures by (node, figure), were each node a leaf.


def cut_prices(tree: Tree, risk: Floats, before: Floats) -> Floats:
    """See `PruningPath.cut_at`. A split saves its node's `before`, less its branches' `risk`."""
    alpha = np.empty(tree.size)
    added, heap = np.full((2, tree.size), -1)
    below = np.full((tree.size, 2), -1)
    structure.weakest_links(tree.parent, risk, alpha, before.copy(), added, heap, below)
    # Alphas that differ only by rounding are one, or noise would keep splits alive.
    margin = _SAME_ALPHA * risk[0]
    splits = np.flatnonzero(~tree.is_leaf)
    alphas = np.unique(np.append(np.maximum(alpha[splits], 0), 0))
    alphas = alphas[np.diff(alphas, prepend=-np.inf) > margin]
    alpha[splits] = alphas[np.searchsorted(alphas, np.maximum(alpha[splits], 0), "right") - 1]
    return alpha


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The subtrees with the least `risk + alpha × leaves`, and last the tree as grown.

    This is minimal cost-complexity pruning (Breiman and others, 1984, chapter 3).
    """

    grown: Tree
    prices: Floats | None = None  # These are its `cut_at`, if its risk is not the nodes' own.
    recommended: int | None = None  # This is the size that the evidence chose, if it did.

    @classmethod
    def by_worth(cls, tree: Tree, worth: Floats) -> "PruningPath":
        """Return the path on which each split saves what `worth` gives for its node."""
        risk = worth[:, None].copy()
        structure.sum_upwards(tree.parent, risk)
        return cls(tree, cut_prices(tree, risk[:, 0], risk[:, 0]))

    @cached_property
    def cut_at(self) -> Floats:
        """Return the alpha from which each node is no longer split; -inf in leaves."""
        if self.prices is not None:
            return self.prices
        return cut_prices(self.grown, self.grown.node_value.risk, self.grown.node_value.risk)

    @cached_property
    def alphas(self) -> Floats:
        """Return the lowest alpha at which each size is the best tree."""
        alphas = np.unique(self.cut_at[~self.grown.is_leaf])[::-1]
        has_idle_splits = len(alphas) > 0 and alphas[-1] == 0
        return np.append(alphas, AS_GROWN if has_idle_splits else 0.0)

    @cached_property
    def leaves(self) -> Ints:
        return self.totals(lambda tree: np.ones((tree.size, 1)))[:, 0].astype(np.int64)

    @property
    def trees(self) -> tuple[Tree, ...]:
        return (self.grown,)

    def tree(self, size_index: int) -> Tree:
        return self.at_alpha(self.alphas[size_index])

    def at_alpha(self, alpha: float) -> Tree:
        kept = self._kept_at(alpha)
        if len(kept) == self.grown.size:
            return self.grown
        return self.grown.cut_back(kept, self.cut_at[kept] <= alpha)

    def nodes_at(self, size_index: int) -> Ints:
        """Find where a size's nodes stand among those of `trees`."""
        return self._kept_at(self.alphas[size_index])

    def _kept_at(self, alpha: float) -> Ints:
        return np.flatnonzero(self._gone_at > alpha)

    @cached_property
    def _gone_at(self) -> Floats:
        return np.append(np.inf, self.cut_at[self.grown.nodes["parent"][1:]])

    def mapped(self, change: Callable[[Tree], Tree]) -> "PruningPath":
        """The change must leave the tree's shape alone. Its sizes stay as they were."""
        path = replace(self, grown=change(self.grown))
        vars(path).update(cut_at=self.cut_at, alphas=self.alphas)
        return path

    def with_shrinkage(self, shrinkage: float) -> "PruningPath":
        """Set the shrinkage on a fresh copy of the tree, whose cached figures are left behind.

        Once worked out, those figures take twice the tree's own memory.
        """
        return self.mapped(lambda tree: replace(tree, shrinkage=shrinkage))

    def leaves_reached(self, size_index: int, in_grown: Ints) -> Ints:
        """Give each row's leaf at a size, from its leaf in the grown tree, without routing it
        again.
        """
        place: Ints = np.cumsum(self._gone_at > self.alphas[size_index]) - 1
        return place.take(in_grown)

    def totals(self, per_node: PerNode) -> Floats:
        """Sum each figure over the leaves of each size. The result is by (size, figure)."""
        figures = per_node(self.grown)
        sizes = len(self.alphas)
        split_from = np.searchsorted(-self.alphas, -self.cut_at, "right")
        present_from = np.append(0, split_from[self.grown.parent[1:]])
        changes = [
            np.bincount(present_from, figure, sizes + 1)
            - np.bincount(split_from, figure, sizes + 1)
            for figure in figures.T
        ]
        return np.cumsum(changes, axis=1, dtype=np.float64)[:, :sizes].T

    def indices_like(self, main: "TreeSequence", share: float) -> Ints:
        """Return the size here that stands for each of `main`'s, if this saw `share` of its
        rows.
        """
        assert isinstance(main, PruningPath)
        alphas = np.maximum(main.alphas, 0)
        typical = np.append(np.inf, np.sqrt(alphas[1:] * alphas[:-1]) * share)
        size_indices = np.searchsorted(-self.alphas, -typical * (1 + _SAME_ALPHA))
        return np.where(main.alphas == AS_GROWN, len(self.alphas) - 1, size_indices)


@dataclass(frozen=True, eq=False)
class TreeList:
    """Trees that need not be prunings of one another. The first is the root alone."""

    trees: tuple[Tree, ...]
    # This is what a boosted model of the same rows says of each data row.
    boosted: Floats | None = None
    recommended: int | None = None  # This is the size that the evidence chose, if it did.
    is_ordinary: bool = False  # The search found nothing better, so that size is CART's own tree.

    @cached_property
    def leaves(self) -> Ints:
        return np.array([tree.leaf_count for tree in self.trees])

    def tree(self, size_index: int) -> Tree:
        return self.trees[size_index]

    def nodes_at(self, size_index: int) -> Ints:
        start = sum(tree.size for tree in self.trees[:size_index])
        return start + np.arange(self.trees[size_index].size)

    def with_shrinkage(self, shrinkage: float) -> "TreeList":
        return self.mapped(lambda tree: replace(tree, shrinkage=shrinkage))

    def mapped(self, change: Callable[[Tree], Tree]) -> "TreeList":
        """Apply a change to every tree.

        A pruning of a larger tree is cut from that tree's result, as the change may be slow.
        """
        trees = []
        larger: dict[int, tuple[Tree, Tree]] = {}  # Prunings of one tree share its tests.
        for tree in reversed(self.trees):
            before, after = larger.get(id(tree.tests), (None, tree))
            closed = None if before is None else _closed_to_give(tree, before)
            trees.append(change(tree) if closed is None else after.collapsed(closed))
            larger[id(tree.tests)] = tree, trees[-1]
        return replace(self, trees=tuple(reversed(trees)), boosted=None)

    def totals(self, per_node: PerNode) -> Floats:
        return np.array([per_node(tree)[tree.leaves].sum(axis=0) for tree in self.trees])

    def indices_like(self, main: "TreeSequence", share: float) -> Ints:
        # Large trees are listed at wide steps, so each stands for those up to halfway to the next.
        halfway = np.sqrt(main.leaves * np.append(main.leaves[1:], np.inf))
        most = np.where(main.leaves > SMALL_LEAVES, halfway, main.leaves)
        return np.searchsorted(self.leaves, most, "right") - 1


def _closed_to_give(pruned: Tree, larger: Tree) -> Flags | None:
    """Mark the nodes to close to get one tree from another with the same tests, if that can be
    done.
    """
    is_closed = ~np.isin(larger.nodes["first_test"], pruned.nodes["first_test"][~pruned.is_leaf])
    return is_closed if np.count_nonzero(~larger.hidden_by(is_closed)) == pruned.size else None


TreeSequence = PruningPath | TreeList


def index_within(sequence: TreeSequence, most_leaves: int) -> int:
    """Return the largest size with at most this many leaves."""
    return int(np.searchsorted(sequence.leaves, min(most_leaves, sequence.leaves[-1]), "right")) - 1
