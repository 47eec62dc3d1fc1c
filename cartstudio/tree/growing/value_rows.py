"""How many rows have each value that a split lists, by which its labels are ordered."""

from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import index_ranges, stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree


def with_value_rows(tree: Tree, data: Dataset, rows: Ints) -> Tree:
    """Counted afresh from these rows. The grower counts them as it goes."""
    splits = np.flatnonzero(~tree.is_leaf)
    splits = splits[tree.tests["value_count"][tree.nodes["first_test"][splits]] > 0]
    if len(splits) == 0:
        return tree
    leaves = tree.route(data.values, rows)
    rows = rows[np.argsort(leaves)]
    starts = np.append(0, np.cumsum(np.bincount(leaves, minlength=tree.size)))
    listed = stacked([tree.listed])
    for node in splits.tolist():
        test = tree.tests_of(node)[0]
        codes = data.values[test["column"]][rows[starts[node] : starts[tree.end[node]]]]
        known = len(tree.schema.columns[test["column"]].categories)
        counts = np.bincount(codes[np.isfinite(codes)].astype(np.int64), minlength=known)
        own = listed[test["first_value"] :][: test["value_count"]]
        own["rows"] = counts[own["code"]]
    return replace(tree, listed=listed)


def without_value_rows(tree: Tree, tests: Ints) -> Tree:
    """Set the rows of each value that these tests list to 0, which stands for not known."""
    places = index_ranges(tree.tests["first_value"][tests], tree.tests["value_count"][tests])
    if len(places) == 0:
        return tree
    listed = stacked([tree.listed])
    listed["rows"][places] = 0
    return replace(tree, listed=listed)
