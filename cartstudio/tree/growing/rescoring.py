"""Bringing splits up to date when other rows reach them than those they were chosen for."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.splits import weighted_impurity


def rescored(tree: Tree, data: Dataset, rows: Ints, settings: Settings, report: OnProgress) -> Tree:
    """Work out the gains, blanks and larger branches from `rows`, which the tree already counts."""
    nodes = stacked([tree.nodes])
    tests = stacked([tree.tests])
    totals = data.engine.own_totals(tree, data, rows)
    gains = _gains(tree, totals, settings)
    for column in np.unique(tree.column_at[~tree.is_leaf]):
        report(1)
        splits_on_it = tree.column_at == column
        blank_rows = rows[~np.isfinite(data.values[column].take(rows))]
        nodes["saw_blank"][splits_on_it] = False
        if len(blank_rows):
            blanks = totals_by_node(tree, data, blank_rows)
            nodes["saw_blank"][splits_on_it & blanks.any(axis=1)] = True
            # With surrogates, only the rows that have a value count.
            if settings.blanks == "surrogates":
                gains = np.where(splits_on_it, _gains(tree, totals - blanks, settings), gains)

    own = np.repeat(nodes["first_test"], nodes["test_count"])
    credit = tests["gain"][tree.live_tests] / np.maximum(tests["gain"][own], 1e-300)
    credit[tree.live_tests == own] = 1  # Each surrogate keeps its share.
    tests["gain"][tree.live_tests] = credit * np.repeat(gains, nodes["test_count"])

    # Only where no row takes the blanks' branch for want of another can it move.
    splits = np.flatnonzero(~tree.is_leaf & ~nodes["saw_blank"])
    listed = tests["value_count"][nodes["first_test"][splits]]
    known = np.array([len(column.categories) for column in tree.schema.columns])
    splits = splits[(listed == 0) | (listed == known[tree.column_at[splits]])]
    first, children = tree.child_table
    fullest_first = np.lexsort((-tree.rows[children], tree.parent[children]))
    nodes["blank_branch"][splits] = fullest_first[first[splits]] - first[splits]
    return replace(tree, nodes=nodes, tests=tests)


def _gains(tree: Tree, counts: NDArray[Any], settings: Settings) -> Floats:
    masses = weighted_impurity(counts, tree.schema, settings)
    return np.asarray(masses - np.bincount(tree.parent[1:], masses[1:], tree.size))
