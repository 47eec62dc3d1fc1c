"""A classification or regression tree, as flat read-only arrays in preorder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.tree.core.arrays import index_ranges, stacked, taken_from
from cartstudio.tree.core.by_class import blocks
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, encode_columns, with_text_names
from cartstudio.tree.core.kernels.records import (
    Flags,
    Floats,
    Ints,
    Record,
    Records,
    Totals,
)
from cartstudio.tree.core.mean_value import MeanValue, moments_by_node
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.preorder import Preorder, arranged, renumbered
from cartstudio.tree.core.router import Router
from cartstudio.tree.core.target import Target

if TYPE_CHECKING:
    from cartstudio.tree.outcomes.base import Outcome

ROWS_TO_CHECK = 30  # On fewer rows than this, nothing can be told from luck.
_BY_NODE = ("counts", "weights", "moments", "quantiles", "statistics")


@dataclass(frozen=True, eq=False)
class Schema:
    """What every size and every edit of one tree has in common."""

    columns: tuple[Column, ...]
    target: Target
    loss: ClassLoss
    design_effect: float = 1.0  # Weights and groups raise a share's variance this many times.


@dataclass(frozen=True, eq=False)
class Tree(Preorder):
    """The nodes' splits and figures, and what they predict."""

    schema: Schema
    nodes: Records  # See kernels/records.py.
    counts: NDArray[np.int32]  # This counts the training rows by (node, class).
    tests: Records  # This may hold tests that no node uses any more.
    listed: Records
    # These total the weights of the rows in `counts`, if they have weights.
    weights: Floats | None = None
    shrinkage: float = 0.0  # See `ClassValue.probabilities`.
    # These say what `grow` set aside or decided. str() gives a sentence.
    notices: tuple[object, ...] = ()
    # Only a regression tree has moments and quantiles; see `MeanValue`.
    moments: Floats | None = None
    quantiles: Floats | None = None
    statistics: Floats | None = None  # These are any further figures; see `Outcome.summarised`.

    def __post_init__(self) -> None:
        for array in (self.nodes, self.counts, self.tests, self.listed):
            array.flags.writeable = False

    # Not translated: only a programmer reads it.
    def __repr__(self) -> str:
        return f"<Tree for {self.schema.target.name}: {self.leaf_count} leaves>"

    # Splits

    def tests_of(self, node: int) -> Records:
        """List the split's own test, and then its surrogates."""
        record = self.nodes[node]
        return self.tests[record["first_test"] :][: record["test_count"]]

    def values_of(self, test: Record) -> Records:
        return self.listed[test["first_value"] :][: test["value_count"]]

    @cached_property
    def column_at(self) -> Ints:
        """Return the column that each node splits on; -1 in leaves."""
        columns = np.full(self.size, -1)
        columns[~self.is_leaf] = self.tests["column"][self.nodes["first_test"][~self.is_leaf]]
        return columns

    @cached_property
    def live_tests(self) -> Ints:
        return index_ranges(self.nodes["first_test"], self.nodes["test_count"])

    @property
    def surrogate_tests(self) -> Ints:
        nodes = self.nodes[self.nodes["test_count"] > 1]
        return index_ranges(nodes["first_test"] + 1, nodes["test_count"] - 1)

    @cached_property
    def used_columns(self) -> list[int]:
        """Return the columns that can steer a row, surrogates included."""
        uses = np.bincount(self.tests["column"][self.live_tests])
        return list(np.flatnonzero(uses).tolist())

    @cached_property
    def blank_columns(self) -> set[int]:
        """Return the columns in which some split met a blank."""
        return set(self.column_at[self.nodes["saw_blank"] & ~self.is_leaf].tolist())

    @cached_property
    def importance(self) -> Floats:
        """A column earns the gain of its splits, and a share of those that it stands in for."""
        tests = self.tests[self.live_tests]
        gains = np.maximum(tests["gain"], 0)
        return np.bincount(tests["column"], gains, len(self.schema.columns)).astype(np.float64)

    @cached_property
    def ranked_columns(self) -> list[int]:
        """Return the used columns, the most important first."""
        return sorted(self.used_columns, key=lambda at: -self.importance[at])

    def important_columns(self) -> list[tuple[str, float]]:
        """(name, share of all the importance) of the columns that have some, largest first."""
        shares = self.importance / (self.importance.sum() or 1)
        ranked = (at for at in self.ranked_columns if shares[at])
        return [(self.schema.columns[at].name, float(shares[at])) for at in ranked]

    # Predictions

    @cached_property
    def rows(self) -> Ints:
        return np.asarray(np.einsum("nk->n", self.counts), dtype=np.int64)

    @property
    def only_describes(self) -> bool:
        """Return whether it was grown on too few rows to say anything about others."""
        return bool(self.counts[0].sum() < ROWS_TO_CHECK)

    @property
    def totals(self) -> Totals:
        return self.counts if self.weights is None else self.weights

    @cached_property
    def class_value(self) -> ClassValue:
        schema = self.schema
        return self.outcome.class_value_type(
            schema.target.classes,
            schema.loss,
            self.parent,
            self.rows,
            self.totals,
            self.shrinkage,
            schema.design_effect,
            len(schema.columns),
            self.outcome.sought,
        )

    @cached_property
    def mean_value(self) -> MeanValue:
        column = self.schema.target.column
        assert column is not None and self.moments is not None
        evidence = self.schema.design_effect, len(self.schema.columns)
        return MeanValue(column, self.parent, self.rows, self.moments, self.quantiles, *evidence)

    @property
    def outcome(self) -> "Outcome":
        return self.schema.target.outcome

    @cached_property
    def node_value(self) -> NodeValue:
        return self.outcome.node_value(self)

    def is_pure(self, node: int) -> bool:
        return self.node_value.is_pure(node)

    # Classifying

    def route(self, values: Sequence[Values], rows: Ints | None = None) -> Ints:
        """Return the leaf that each row reaches.

        `values` has an array for each column of the schema.
        """
        return self._router.route(values, rows)

    @cached_property
    def _router(self) -> Router:
        return self.router_on(self.used_columns)

    def router_on(self, columns: Sequence[int]) -> Router:
        """Return a router for blocks of these columns, which must include the used ones."""
        arrays = self.nodes, self.tests, self.listed, self.child_table, self.end
        return Router(self.schema.columns, columns, *arrays)

    def encode(self, frame: pd.DataFrame) -> list[Floats]:
        """Encode a table's values for `route`, matching its columns by name."""
        return encode_columns(with_text_names(frame), self.schema.columns, self.used_columns)

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        """Predict one class label, or one number, for each row."""
        return self.outcome.answers(self).take(self.route(self.encode(frame)))

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give each row's chance of each class, with a column for each class label."""
        by_node = self.outcome.chances(self)
        target = self.schema.target
        labels = pd.Index((*target.labels, *target.event_labels), tupleize_cols=False)
        return pd.DataFrame(by_node[self.route(self.encode(frame))], frame.index, labels)

    # New trees from this one

    def counted(self, data: Dataset, rows: Ints) -> "Tree":
        """Return this tree with every figure of its nodes worked out from these rows."""
        tree = replace(self, counts=counts_by_node(self, data, rows))
        return data.engine.weighed(tree, data, rows).summarised(data, rows)

    def by_horizon(self, horizon: float | None) -> "Tree":
        """Return this tree with its chances given by another of its target's times."""
        if horizon in (None, self.schema.target.horizon):
            return self
        return self.with_target(replace(self.schema.target, horizon=horizon))

    def with_target(self, target: Target) -> "Tree":
        return replace(self, schema=replace(self.schema, target=target))

    def with_moments(self, data: Dataset, rows: Ints) -> "Tree":
        return replace(
            self, moments=moments_by_node(self.parent, *self.outcomes_by_leaf(data, rows))
        )

    def summarised(self, data: Dataset, rows: Ints) -> "Tree":
        """Return this tree with what its nodes show of the rows that it was grown on."""
        return self.outcome.summarised(self, data, rows)

    def outcomes_by_leaf(self, data: Dataset, rows: Ints) -> tuple[Ints, Floats, Floats]:
        """Give each row's leaf, outcome and weight."""
        weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        return self.route(data.values, rows), data.numbers[rows], weights

    def collapsed(self, closed: Flags) -> "Tree":
        """Return this tree with the closed nodes as leaves."""
        if not (closed & ~self.is_leaf).any():
            return self
        kept = np.flatnonzero(~self.hidden_by(closed))
        return self.cut_back(kept, closed[kept])

    def cut_back(self, kept: Ints, is_closed: Flags) -> "Tree":
        """Keep only the `kept` nodes, which must include the parents and siblings of each."""
        tree = self.taking(kept)
        nodes = stacked([tree.nodes])
        for field in ("branch_count", "test_count"):
            nodes[field][is_closed] = 0
        return replace(tree, nodes=nodes)

    def branch(self, node: int) -> "Tree":
        """Return the branch under a node as a tree of its own."""
        return self.taking(np.arange(node, self.end[node]))

    def grafted(self, branches: Mapping[int, "Tree"]) -> "Tree":
        """Return this tree with other trees in place of some leaves.

        The parts need only have parents before children and siblings in order.
        """
        parts = [self, *branches.values()]
        nodes = stacked([p.nodes for p in parts])
        tests = stacked([p.tests for p in parts])
        source = np.arange(len(nodes))  # This says which node each node's figures come from.
        is_kept = np.ones(len(nodes), dtype=bool)
        start = self.size
        test_start = len(self.tests)
        value_start = len(self.listed)
        for leaf, part in branches.items():
            own = nodes[start : start + part.size]
            own["first_test"] += test_start
            own["parent"] = np.where(part.parent == 0, leaf, part.parent + start)
            own["parent"][0] = self.parent[leaf]
            nodes[leaf] = own[0]
            source[leaf] = start
            is_kept[start] = False
            tests["first_value"][test_start : test_start + len(part.tests)] += value_start
            start = start + part.size
            test_start = test_start + len(part.tests)
            value_start += len(part.listed)
        kept = np.flatnonzero(is_kept)
        parent = renumbered(nodes, kept)["parent"].astype(np.int64)
        order = np.empty(len(kept), np.int64)
        order[arranged(parent)[2]] = kept
        by_node: dict[str, Any] = {
            name: taken_from([getattr(part, name) for part in parts], source[order])
            for name in _BY_NODE
            if all(getattr(part, name) is not None for part in parts)
        }
        nodes = renumbered(nodes, order)
        listed = stacked([part.listed for part in parts])
        return Tree(
            self.schema, nodes, tests=tests, listed=listed, shrinkage=self.shrinkage, **by_node
        )

    def taking(self, kept: Ints) -> "Tree":
        """Make a tree of the given nodes, in the given order. The first is the root."""
        by_node = {
            name: figures.take(kept, axis=0)
            for name in _BY_NODE
            if (figures := getattr(self, name)) is not None
        }
        return replace(self, nodes=renumbered(self.nodes, kept), **by_node)


def counts_by_node(tree: Tree, data: Dataset, rows: Ints) -> NDArray[np.int32]:
    """Count these rows by (node, class)."""
    classes = tree.counts.shape[1]
    counts = np.zeros((tree.size, classes), np.int32)
    cells = tree.route(data.values, rows) * classes + data.classes[rows]
    np.add.at(counts.ravel(), cells, np.int32(1))
    for some in blocks(classes, tree.size):
        counts[:, some] = tree.sum_below(counts[:, some])
    return counts


def totals_by_node(tree: Tree, data: Dataset, rows: Ints) -> Totals:
    """Return the figures of `Dataset.totals_by` for the rows that pass through each node."""
    return data.engine.totals_by_node(tree, data, rows)
