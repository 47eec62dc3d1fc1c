"""Trees as parts of a project file. The kernels check no bounds, so everything is checked here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cartstudio.data import limits
from cartstudio.project.file.archive import Damaged, Packer, Parquet, Unpacker, array_of, require
from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.by_class import StoredTotals, blocks, stored
from cartstudio.tree.core.columns import SECONDS_A_DAY
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import (
    NODE,
    TEST,
    VALUE,
    Ints,
    Records,
    Totals,
)
from cartstudio.tree.core.tree import Schema, Tree

# These follow from the other fields, so a file cannot get them wrong.
_DERIVED = ("branch_count", "first_test", "first_value")
_FURTHEST_DAY = 10**8  # This is about as far as microseconds since 1970 reach in 64 bits.
_LARGEST_FACTOR = 1e140  # Sums of squared costs stay finite.


def pack_trees(packer: Packer, trees: Iterable[Tree]) -> None:
    """End to end, with nothing of the splits that were pruned away. One is held at a time."""
    tests = []
    listed = []

    def nodes() -> Iterator[dict[str, NDArray[Any]]]:
        for tree in trees:
            live = tree.tests.take(tree.live_tests)
            tests.append(live)
            listed.append(tree.listed.take(index_ranges(live["first_value"], live["value_count"])))
            columns = _node_columns(tree)
            for block in blocks(tree.size, len(columns)):
                yield {name: np.ascontiguousarray(each[block]) for name, each in columns.items()}

    packer.put_in_parts("trees/nodes", nodes())
    packer.put("trees/tests", _columns(stacked(tests)))
    packer.put("trees/listed", _columns(stacked(listed)))


def _node_columns(tree: Tree) -> dict[str, NDArray[Any]]:
    nodes = stacked([tree.nodes])
    for name in ("blank_branch", "saw_blank"):
        nodes[name][tree.is_leaf] = 0
    columns = _columns(nodes) | {f"rows_{at}": each for at, each in enumerate(tree.counts.T)}
    if tree.weights is not None:
        columns |= {f"weight_{at}": each for at, each in enumerate(tree.weights.T)}
    columns |= dict(zip(tree.outcome.saved_names, tree.outcome.saved(tree).T, strict=True))
    return columns


class SavedTrees:
    """The file's trees by their places. Each is built and checked when it is asked for."""

    def __init__(self, unpacker: Unpacker, schema: Schema) -> None:
        _check_schema(schema)
        self._schema = schema
        self._progress = unpacker.progress
        file = unpacker.parquet("trees/nodes")
        table = file.columns([n for n in file.names if not n.startswith(("rows_", "weight_"))])
        self._nodes = _records(table, NODE)
        classes = range(schema.target.class_count)
        self._counts = _by_class(unpacker, file, [f"rows_{at}" for at in classes], np.int32)
        self._weights = None
        saved = [array_of(table, name, np.float64) for name in schema.target.outcome.saved_names]
        self._saved = np.column_stack([np.zeros((len(self._nodes), 0)), *saved])
        require(_within(np.abs(self._saved), _LARGEST_FACTOR), "finite figures")
        if "weight_0" in file.names:
            names = [f"weight_{at}" for at in classes]
            self._weights = _by_class(unpacker, file, names, np.float64)
        self._tests = _records(unpacker.table("trees/tests"), TEST)
        self._listed = _records(unpacker.table("trees/listed"), VALUE)
        # Version 2.0.0 left these unset in surrogates and in C4.5. They only put labels in order.
        rows = self._listed["rows"]
        rows[(rows < 0) | (rows > limits.MOST_ROWS)] = 0
        self._first_test = _starts(self._nodes["test_count"], len(self._tests))
        self._first_value = _starts(self._tests["value_count"], len(self._listed))
        roots = np.flatnonzero(self._nodes["parent"] == -1)
        require(len(roots) and roots[0] == 0, "a root")
        self._ranges = list(map(slice, roots, [*roots[1:], len(self._nodes)]))

    def __len__(self) -> int:
        return len(self._ranges)

    def __getitem__(self, at: int) -> Tree:
        self._progress.check()
        own = self._ranges[at]
        own_tests = slice(self._first_test[own.start], self._first_test[own.stop])
        own_values = slice(self._first_value[own_tests.start], self._first_value[own_tests.stop])
        nodes = stacked([self._nodes[own]])
        parents = nodes["parent"][1:]
        require(_within(parents, np.arange(1, len(nodes))), "parents before children")
        nodes["branch_count"] = np.bincount(parents, minlength=len(nodes))
        nodes["first_test"] = self._first_test[own] - own_tests.start
        tests = stacked([self._tests[own_tests]])
        tests["first_value"] = self._first_value[own_tests] - own_values.start
        tree = Tree(self._schema, nodes, self._counts[own], tests, self._listed[own_values])
        if self._weights is not None:
            weights = self._weights[own]
            require(_within(weights, _LARGEST_FACTOR), "weights")
            require(((weights > 0) == (tree.counts > 0)).all(), "weights for just its rows")
            tree = replace(tree, weights=weights)
        restored = tree.outcome.restored(tree, self._saved[own])
        if restored is None:
            raise Damaged("the nodes' figures")
        _check_nodes(restored)
        _check_tests(restored)
        return restored


def check_counts(tree: Tree, data: Dataset, rows: Ints) -> None:
    """Against the table. The leaves are enough, as the counts are known to add up."""
    leaves = np.cumsum(tree.is_leaf).take(tree.route(data.values, rows)) - 1
    classes = data.classes[rows]
    for some in blocks(tree.counts.shape[1], tree.leaf_count):
        saved = tree.counts[tree.leaves, some]
        is_own = (classes >= some.start) & (classes < some.stop)
        cells = (leaves * saved.shape[1] + classes - some.start)[is_own]
        counted = np.bincount(cells, minlength=saved.size)
        require(np.array_equal(counted, saved.ravel()), "counts that are the table's")


def _by_class(unpacker: Unpacker, file: Parquet, names: list[str], dtype: type) -> StoredTotals:
    def parts() -> Iterator[Totals]:
        for group in file.groups(names):
            part = np.stack([array_of(group, name, dtype) for name in names], axis=1)
            unpacker.spend(0, int(np.count_nonzero(part)))
            yield part

    return stored(parts())


def _columns(records: Records) -> dict[str, NDArray[Any]]:
    names = (name for name in records.dtype.names or () if name not in _DERIVED)
    return {name: np.ascontiguousarray(records[name]) for name in names}


def _records(table: pa.Table, dtype: np.dtype[Any]) -> Records:
    records = np.zeros(table.num_rows, dtype)
    for name in dtype.names or ():
        is_from_version_1 = name in ("discount", "rows") and name not in table.column_names
        if name not in _DERIVED and not is_from_version_1:
            records[name] = array_of(table, name, dtype[name])
    return records


def _starts(lengths: NDArray[Any], total: int) -> NDArray[np.int64]:
    """Find where each of these ranges starts, and where the last ends."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    require((lengths >= 0).all() and starts[-1] == total, "ranges that fill their table")
    return starts


def _within(values: NDArray[Any], stop: Any) -> bool:
    return bool(((values >= 0) & (values < stop)).all())


def _check_schema(schema: Schema) -> None:
    target = schema.target
    loss = schema.loss
    classes = target.class_count
    names = [*target.names, *(column.name for column in schema.columns)]
    require(1 < len(set(names)) == len(names) <= limits.MOST_COLUMNS, "the columns")
    for column in schema.columns:
        require(column.has_categories or not column.categories, "categories")
        require(len(set(column.categories)) == len(column.categories), "distinct categories")
    require(target.outcome.is_sound, "the target")
    require(len(target.cuts) in (0, classes - 1) and (np.diff(target.cuts) > 0).all(), "ranges")
    for weights in (loss.weights, loss.split_weights):
        require(weights.shape == (classes,) and _within(weights, _LARGEST_FACTOR), "weights")
        require(weights.all(), "weights above 0")
    require(loss.costs.shape == (classes, classes), "a cost for each mistake")
    require(_within(loss.costs, _LARGEST_FACTOR) and not loss.costs.diagonal().any(), "costs")


def _check_nodes(tree: Tree) -> None:
    nodes = tree.nodes
    is_split = ~tree.is_leaf
    # In preorder, a node's parent is the latest node one level up.
    by_level = np.sort(tree.depth * tree.size + np.arange(tree.size))
    latest = np.searchsorted(by_level, (tree.depth[1:] - 1) * tree.size + np.arange(1, tree.size))
    require((by_level[latest - 1] % tree.size == tree.parent[1:]).all(), "preorder")
    require((nodes["branch_count"] != 1).all(), "two branches or more")
    require(((nodes["test_count"] > 0) == is_split).all(), "tests in splits alone")
    require((nodes["test_count"] <= len(tree.schema.columns)).all(), "a test for each column")
    require(_within(nodes["blank_branch"], np.maximum(nodes["branch_count"], 1)), "blanks' branch")
    require(_within(tree.counts, limits.MOST_ROWS + 1), "counts")
    require(0 < tree.counts[0].sum() <= limits.MOST_ROWS, "rows at the root")
    for classes in blocks(tree.counts.shape[1], tree.size):
        for rows in np.ascontiguousarray(tree.counts[:, classes].T):
            below = np.bincount(tree.parent[1:], rows[1:], tree.size)
            require(((below == rows) | tree.is_leaf).all(), "counts that add up")
    require(tree.rows[is_split].all(), "rows in every split")


def _check_tests(tree: Tree) -> None:
    tests = tree.tests
    listed = tree.listed
    columns = tree.schema.columns
    require(_within(tests["column"], len(columns)), "the tests' columns")
    require(np.isfinite(tests["gain"]).all() and _within(tests["discount"], np.inf), "gains")
    furthest = dict.fromkeys(("time", "duration"), _FURTHEST_DAY * SECONDS_A_DAY)
    furthest["date"] = _FURTHEST_DAY
    reach = np.array([furthest.get(column.kind, np.inf) for column in columns])[tests["column"]]
    is_valid = (np.abs(tests["threshold"]) < reach) | (tests["threshold"] == np.inf)
    require(is_valid.all(), "thresholds")
    require(not tests["flipped"][tree.nodes["first_test"][~tree.is_leaf]].any(), "own tests")

    test_of_value = np.repeat(np.arange(len(tests)), tests["value_count"])
    categories = np.array([len(column.categories) for column in columns])[tests["column"]]
    branches = np.repeat(tree.nodes["branch_count"], tree.nodes["test_count"])
    require(_within(listed["code"], categories[test_of_value]), "the listed categories")
    require(_within(listed["branch"], branches[test_of_value]), "their branches")
    require((np.diff(test_of_value << 32 | listed["code"]) > 0).all(), "their order")
    has_categories = np.array([column.has_categories for column in columns])[tests["column"]]
    places = np.where(np.isinf(tests["threshold"]), 0, tests["threshold"])
    require(_within(places[has_categories], categories[has_categories]), "places in an order")
