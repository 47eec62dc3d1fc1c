"""Trees as parts of a project file. The kernels check no bounds, so everything is checked here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cartstudio.data import limits
from cartstudio.data.limits import MOST_CLASSES
from cartstudio.project.file.archive import Packer, Unpacker, array_of, require
from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.columns import SECONDS_A_DAY
from cartstudio.tree.core.kernels.moments import SQUARES, WEIGHT
from cartstudio.tree.core.kernels.records import NODE, TEST, VALUE, Flags, Floats, Records
from cartstudio.tree.core.mean_value import LEVELS
from cartstudio.tree.core.tree import Schema, Tree

# These follow from the other fields, so a file cannot get them wrong.
_DERIVED = ("branch_count", "first_test", "first_value")
_SUMMARIES = ("weight", "mean", "squares", *(f"quantile_{level * 100:.0f}" for level in LEVELS))
_FURTHEST_DAY = 10**8  # about as far as microseconds since 1970 reach in 64 bits
_LARGEST_FACTOR = 1e140  # sums of squared costs stay finite


def pack_trees(packer: Packer, trees: Sequence[Tree]) -> None:
    """End to end, with nothing of the splits that were pruned away."""
    parts = []
    for tree in trees:
        packer.progress.check()
        tests = tree.tests.take(tree.live_tests)
        listed = tree.listed.take(index_ranges(tests["first_value"], tests["value_count"]))
        parts.append((tree.nodes, tests, listed))
    nodes, tests, listed = map(stacked, zip(*parts, strict=True))
    for name in ("blank_branch", "saw_blank"):
        nodes[name][nodes["branch_count"] == 0] = 0
    counts = np.concatenate([tree.counts for tree in trees]).T
    by_class = {f"rows_{number}": np.ascontiguousarray(rows) for number, rows in enumerate(counts)}
    if trees[0].weights is not None:
        weights = np.concatenate([tree.totals for tree in trees]).T
        by_class |= {f"weight_{at}": np.ascontiguousarray(each) for at, each in enumerate(weights)}
    if trees[0].schema.target.is_number:
        summaries = np.concatenate([_summaries(tree) for tree in trees]).T
        by_class |= dict(zip(_SUMMARIES, map(np.ascontiguousarray, summaries), strict=True))
    packer.put("trees/nodes", _columns(nodes) | by_class)
    packer.put("trees/tests", _columns(tests))
    packer.put("trees/listed", _columns(listed))


def unpack_trees(unpacker: Unpacker, schema: Schema) -> list[Tree]:
    _check_schema(schema)
    table = unpacker.table("trees/nodes")
    nodes = _records(table, NODE)
    classes = range(schema.target.class_count)
    counts = np.stack([array_of(table, f"rows_{number}", np.int32) for number in classes], axis=1)
    weights = None
    if "weight_0" in table.column_names:
        weights = np.stack([array_of(table, f"weight_{at}", np.float64) for at in classes], axis=1)
        require(_within(weights, _LARGEST_FACTOR), "weights")
        require(((weights > 0) == (counts > 0)).all(), "weights for just the rows there are")
    by_node: dict[str, Any] = {} if weights is None else {"weights": weights}
    if schema.target.is_number:
        by_node = _unpack_summaries(table, counts[:, 0] > 0)
    tests = _records(unpacker.table("trees/tests"), TEST)
    listed = _records(unpacker.table("trees/listed"), VALUE)
    # Version 2.0.0 left these unset in surrogates and in C4.5. They only put labels in order.
    listed["rows"][(listed["rows"] < 0) | (listed["rows"] > limits.MOST_ROWS)] = 0
    first_test = _starts(nodes["test_count"], len(tests))
    first_value = _starts(tests["value_count"], len(listed))
    roots = np.flatnonzero(nodes["parent"] == -1)
    require(len(roots) and roots[0] == 0, "a root")

    trees = []
    for start, stop in zip(roots, [*roots[1:], len(nodes)], strict=True):
        unpacker.progress.report("Checking the project", start / len(nodes))
        own_tests = slice(first_test[start], first_test[stop])
        own_values = slice(first_value[own_tests.start], first_value[own_tests.stop])
        own = nodes[start:stop]
        parents = nodes["parent"][start + 1 : stop]
        require(_within(parents, np.arange(1, len(own))), "parents before children")
        own["branch_count"] = np.bincount(parents, minlength=len(own))
        own["first_test"] = first_test[start:stop] - own_tests.start
        tests["first_value"][own_tests] = first_value[own_tests] - own_values.start
        tree = Tree(schema, own, counts[start:stop], tests[own_tests], listed[own_values])
        trees.append(replace(tree, **{name: each[start:stop] for name, each in by_node.items()}))
        _check_nodes(trees[-1])
        _check_tests(trees[-1])
    return trees


def _summaries(tree: Tree) -> Floats:
    """The trees of folds have no quantiles, and need none."""
    quantiles = np.zeros((tree.size, len(LEVELS))) if tree.quantiles is None else tree.quantiles
    return np.hstack([tree.mean_value.moments, quantiles])


def _unpack_summaries(table: pa.Table, has_rows: Flags) -> dict[str, Floats]:
    summaries = np.stack([array_of(table, name, np.float64) for name in _SUMMARIES], axis=1)
    moments, quantiles = np.hsplit(summaries, [len(_SUMMARIES) - len(LEVELS)])
    require(_within(np.abs(summaries), _LARGEST_FACTOR), "finite means and spreads")
    require((moments[:, SQUARES] >= 0).all() and (np.diff(quantiles) >= 0).all(), "spreads")
    require((np.sign(moments[:, WEIGHT]) == has_rows).all(), "weights for just the rows there are")
    return {"moments": moments, "quantiles": quantiles}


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
    """Where each of these ranges starts, and where the last ends."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    require((lengths >= 0).all() and starts[-1] == total, "ranges that fill their table")
    return starts


def _within(values: NDArray[Any], stop: Any) -> bool:
    return bool(((values >= 0) & (values < stop)).all())


def _check_schema(schema: Schema) -> None:
    target = schema.target
    loss = schema.loss
    classes = target.class_count
    names = [target.name, *(column.name for column in schema.columns)]
    require(1 < len(set(names)) == len(names) <= limits.MOST_COLUMNS, "the columns")
    for column in schema.columns:
        require(column.has_categories or not column.categories, "categories")
        require(len(set(column.categories)) == len(column.categories), "distinct categories")
    if target.column is None:
        require(2 <= len(set(target.classes)) == classes <= MOST_CLASSES, "the classes")
    else:
        kinds = (target.column.kind, target.column.reading.kind)
        require(kinds == ("number", "number") and not target.labels, "a target of numbers")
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
    for rows in tree.counts.T:
        below = np.bincount(tree.parent[1:], rows[1:], tree.size)
        require((below == rows)[is_split].all(), "counts that add up")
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
