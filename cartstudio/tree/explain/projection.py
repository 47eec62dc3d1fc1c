"""A tree's cuts on two columns, without its other splits, and the pair that shows the most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.kernels.slicing import take_branches
from cartstudio.tree.explain.regions import telling_pair

_SAMPLE = 12_000  # So many rows choose the cuts.
_MOST_SPLITS = 32  # The cuts are chosen from this many of the largest splits.
_MOST_CELLS = 9
_MOST_BRANCHES = 40
_LEAST_ROWS = 0.02  # A cut must leave this share of the rows on two sides, or gain as below.
_LEAST_GAIN = 0.01  # A cut that explains this share of the variation needs no least share of rows.
_IDLE_GAIN = 0.002  # After the first cut, one that explains less would only clutter.
_MOST_RIVALS = 6  # The best pair is chosen from at most so many columns.
_WELL_SPREAD = 8  # A column with so many places along an axis is well spread.
_SPREAD_POWER = 0.2

Path = tuple[int, ...]  # A path lists the branches that lead to a cell.


@dataclass(frozen=True, eq=False)
class Projection:
    cuts: Tree  # This tree asks about the plotted columns alone, and has the counts of its sources.
    sources: Ints  # This gives the split of the whole tree that each node repeats.
    explained: float = 0.0  # This is the share of the target's variation.

    @classmethod
    def of(cls, tree: Tree, data: Dataset, axes: Sequence[int]) -> "Projection":
        """Return the cuts that tell the rows apart best. Each runs only where its split applies."""
        return cls._of_sample(_Sample(tree, data), axes)

    @classmethod
    def _of_sample(cls, sample: "_Sample", axes: Sequence[int]) -> "Projection":
        tree = sample.tree
        below = _splits_below(tree, axes)
        offers = {Path(): sample.best_cut(np.arange(len(sample.classes)), below[-1, 0], below)}
        splits: dict[Path, int] = {}
        explained = 0.0
        while len(offers) < _MOST_CELLS:
            path = max(offers, key=lambda each: getattr(offers[each], "gain", -1.0))
            cut = offers.pop(path)
            if cut is None or (splits and cut.gain < _IDLE_GAIN * min(explained * 4, 1)):
                break
            splits[path] = cut.node
            explained += cut.gain
            for branch in range(tree.nodes["branch_count"][cut.node]):
                rows = cut.rows[cut.branches == branch]
                offers[*path, branch] = sample.best_cut(rows, cut.waiting, below)
        return replace(cls._made(tree, splits), explained=explained)

    @classmethod
    def of_path(cls, tree: Tree, node: int, axes: Sequence[int]) -> "tuple[Projection, int]":
        """Return the cuts on the way to a node, and the leaf among them that holds its rows."""
        splits: dict[Path, int] = {}
        path = Path()
        for step in tree.path(node)[1:]:
            if tree.column_at[tree.parent[step]] in axes:
                splits[path] = int(tree.parent[step])
                path = (*path, tree.branch_to(step))
        return cls._made(tree, splits), _paths(tree, splits).index(path)

    @classmethod
    def _made(cls, tree: Tree, splits: Mapping[Path, int]) -> "Projection":
        paths = _paths(tree, splits)
        numbers = {path: at for at, path in enumerate(paths)}
        sources = np.array([splits.get(path, 0) for path in paths])
        is_split = np.array([path in splits for path in paths])
        nodes = stacked([tree.nodes.take(sources)])
        nodes["parent"] = [numbers[path[:-1]] if path else -1 for path in paths]
        nodes["branch_count"] *= is_split
        nodes["test_count"] = is_split  # A surrogate asks about another column.
        return cls(Tree(tree.schema, nodes, tree.counts[sources], tree.tests, tree.listed), sources)


def _paths(tree: Tree, splits: Mapping[Path, int]) -> list[Path]:
    """Return the path to every node of the projection, in preorder."""
    counts = tree.nodes["branch_count"]
    return sorted([(), *((*path, b) for path, node in splits.items() for b in range(counts[node]))])


def _splits_below(tree: Tree, axes: Sequence[int]) -> dict[tuple[int, int], list[int]]:
    """Return the next splits on these columns under each (split, branch); (-1, 0) is the top."""
    is_plotted = np.isin(tree.column_at, axes) & (tree.nodes["branch_count"] <= _MOST_BRANCHES)
    nodes = np.flatnonzero(is_plotted)
    below: dict[tuple[int, int], list[int]] = {(-1, 0): []}
    for node in nodes[np.argsort(-tree.rows[nodes], kind="stable")[:_MOST_SPLITS]].tolist():
        step = node
        while step and not is_plotted[tree.parent[step]]:
            step = int(tree.parent[step])
        below.setdefault((int(tree.parent[step]), tree.branch_to(step)), []).append(node)
    return below


class _Cut(NamedTuple):
    gain: float
    node: int
    rows: Ints
    branches: Ints
    waiting: list[int]  # These are the splits that apply to the whole cell, this one too.


class _Sample:
    def __init__(self, tree: Tree, data: Dataset) -> None:
        rows = self._rows = _some_rows(data)
        self.tree = tree
        self._data = data
        self._branches: dict[int, Ints] = {}
        self.classes = data.classes.take(rows)
        self._weights = tree.schema.loss.weights.take(self.classes)
        if data.weights is not None:
            self._weights *= data.weights.take(rows)
        outcomes = data.engine.centred(data, rows)
        self._weighed = self._weights * outcomes
        whole = self._purity(np.arange(len(rows)), np.zeros(len(rows), np.int64))
        self._variation = float((self._weighed * outcomes).sum() - whole) or 1.0

    def values(self, column: int) -> Floats:
        return np.asarray(self._data.values[column].take(self._rows))

    def _branches_at(self, node: int) -> Ints:
        """Give the branch that each row would take at a split, whether or not it gets there."""
        if node not in self._branches:
            tree = self.tree
            branches = self._branches[node] = np.empty(len(self._rows), np.int64)
            values = self.values(tree.column_at[node])
            take_branches(tree.nodes, node, tree.tests, tree.listed, values, branches)
        return self._branches[node]

    def _purity(self, rows: Ints, branches: Ints) -> float:
        """Return the sum of squares that the branches' means account for."""
        width = self.tree.counts.shape[1]
        weights = np.bincount(branches, self._weights.take(rows))
        cells = branches * width + self.classes.take(rows)
        sums = np.bincount(cells, self._weighed.take(rows), len(weights) * width).reshape(-1, width)
        return float(((sums**2).sum(axis=1) / np.where(weights > 0, weights, 1)).sum())

    def best_cut(
        self, rows: Ints, splits: list[int], below: Mapping[tuple[int, int], list[int]]
    ) -> _Cut | None:
        if not len(rows) or not splits:
            return None
        uncut = self._purity(rows, np.zeros(len(rows), np.int64))
        untried = list(splits)
        waiting: list[int] = []
        best = None
        while untried:
            node = untried.pop()
            branches = self._branches_at(node).take(rows)
            sizes = np.bincount(branches)
            if sizes.max() == len(rows):
                untried += below.get((node, int(branches[0])), [])
                continue
            gain = max(self._purity(rows, branches) - uncut, 0) / self._variation
            is_sliver = np.sort(sizes)[-2] < _LEAST_ROWS * len(self.classes) and gain < _LEAST_GAIN
            if is_sliver:
                untried += below.get((node, int(sizes.argmax())), [])
                continue
            waiting.append(node)
            if best is None or gain > best.gain:
                best = _Cut(gain, node, rows, branches, waiting)
        return best


def _some_rows(data: Dataset) -> Ints:
    rows = data.labelled
    if len(rows) <= _SAMPLE:
        return rows
    return rows.take(np.random.default_rng(0).integers(len(rows), size=_SAMPLE))


def best_pair(tree: Tree, data: Dataset | None, larger: Tree | None = None) -> tuple[int, ...]:
    """Return the columns whose cells explain the most, with a bias to those that spread the rows
    out.

    A larger tree fills in where this one has fewer than two."""
    asked = [at for at in tree.ranked_columns if at in tree.column_at][:_MOST_RIVALS]
    if data is None or len(asked) < 2:
        return telling_pair(tree, larger=larger)
    sample = _Sample(tree, data)
    spread = {at: _spread(sample.values(at)) for at in asked}

    def shown(pair: tuple[int, int]) -> float:
        bias = float(spread[pair[0]] * spread[pair[1]]) ** _SPREAD_POWER
        return float(Projection._of_sample(sample, pair).explained * bias)

    def place(at: int) -> tuple[int, int]:
        """Numbers go across, as names are best read up the side; else the first split does."""
        return len(tree.schema.columns[at].categories), int(tree.depth[tree.column_at == at].min())

    return tuple(sorted(max(combinations(asked, 2), key=shown), key=place))


def _spread(values: Floats) -> float:
    """Estimate how many places along an axis the rows take up, as e to the power of their
    entropy.
    """
    known = values[np.isfinite(values)] / 4  # Dividing keeps any difference from overflowing.
    if not len(known):
        return 1.0
    low, high = np.quantile(known, [0.01, 0.99])
    places = np.rint((known.clip(low, high) - low) / (high - low or 1) * 20)
    shares = np.unique(places, return_counts=True)[1] / len(known)
    return min(float(np.exp(-shares @ np.log(shares))), _WELL_SPREAD)
