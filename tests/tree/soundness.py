"""What must hold of a tree however it was grown, worked out afresh from its rows."""

import numpy as np
import pytest

from cartstudio.tree.core.tree import counts_by_node
from cartstudio.tree.growing.splits import weighted_impurity


def splits_with_rows(model, tree):
    """(node, its values in the split's column, their classes, the branch that each takes)."""
    leaves = tree.route(model.data.values, model.training)
    for node in np.flatnonzero(~tree.is_leaf):
        inside = (leaves >= node) & (leaves < tree.end[node])
        rows = model.training[inside]
        branches = np.searchsorted(tree.children(node), leaves[inside], "right") - 1
        yield (
            node,
            model.data.values[tree.column_at[node]][rows],
            model.data.classes[rows],
            branches,
        )


def assert_sound(model, tree):
    settings = model.settings
    assert tree.counts.tolist() == counts_by_node(tree, model.data, model.training).tolist()
    assert settings.max_depth is None or tree.depth.max() <= settings.max_depth
    for node, values, classes, branches in splits_with_rows(model, tree):
        record, own, is_blank = tree.nodes[node], tree.tests_of(node)[0], np.isnan(values)
        assert len(values) >= settings.min_split
        assert record["saw_blank"] == is_blank.any()
        assert not own["flipped"]
        sizes = tree.rows[tree.children(node)]
        assert is_blank.any() or sizes[record["blank_branch"]] == sizes.max()
        assert settings.blanks == "surrogates" or record["test_count"] == 1

        scored = ~is_blank if settings.blanks == "surrogates" else slice(None)
        table = np.zeros((len(sizes), tree.counts.shape[1]))
        np.add.at(table, (branches[scored], classes[scored]), 1)
        whole, parts = (
            weighted_impurity(counts, tree.schema, settings) for counts in (table.sum(0), table)
        )
        assert own["gain"] == pytest.approx(whole - parts.sum(), abs=1e-8)
