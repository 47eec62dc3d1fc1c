"""Rows with weights, in every method."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.tree import totals_by_node
from cartstudio.tree.edits import Editor
from cartstudio.tree.fitting import fit
from tests.tables import mixed_table, mixed_tables, seeds


def weighted(frame, weights, **settings):
    data = Dataset.of(frame, "y", [name for name in frame if name != "y"])
    data = replace(data, weights=weights / weights[weights > 0].mean())
    return fit(data, Settings(many_values="plain", **settings), Progress(), needs_score=False)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 4])
def test_weights_match_scikit_learns_sample_weight(criterion, classes):
    random = np.random.default_rng(classes)
    numbers = pd.DataFrame(random.normal(size=(9000, 8)).round(3)).add_prefix("x")
    signal = numbers["x0"] + numbers["x1"] * numbers["x2"] + random.normal(size=9000)
    frame = numbers.assign(y=pd.qcut(signal, classes, labels=False))
    weights = random.lognormal(0, 1, 9000) * (random.random(9000) > 0.05)
    limits = {"criterion": criterion, "max_depth": 5}
    tree = weighted(frame, weights, prune="none", min_leaf=15, **limits).sequence.tree(-1)
    peer = DecisionTreeClassifier(min_samples_leaf=15, **limits).fit(numbers, frame["y"], weights)
    seen = numbers[weights > 0]
    assert tree.predict_proba(seen).to_numpy() == pytest.approx(peer.predict_proba(seen))
    assert tree.rows[0] == len(seen)


@given(mixed_tables, seeds, st.sampled_from(["two-way", "per-value"]))
def test_whole_weights_gain_as_repeated_rows_do(frame, seed, splits):
    weights = np.random.default_rng(seed).integers(1, 5, len(frame))
    chosen = {"prune": "none", "max_depth": 1, "category_splits": splits}
    repeated = frame.loc[frame.index.repeat(weights)]
    own = weighted(frame, weights.astype(float), **chosen).sequence.tree(-1)
    plain = weighted(repeated, np.ones(len(repeated)), **chosen).sequence.tree(-1)
    assert own.importance.sum() * weights.mean() == pytest.approx(plain.importance.sum())


@pytest.mark.parametrize("method", ["cart", "c4.5", "search"])
def test_every_method_follows_the_weights(method):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((600, 2)), columns=["light", "heavy"])
    is_heavy = np.arange(600) < 200
    frame["y"] = np.where(is_heavy, frame["heavy"], frame["light"]) > 0.5
    for weights, root in ((np.ones(600), 0), (np.where(is_heavy, 20.0, 1), 1)):
        model = weighted(frame, weights, method=method, leaves=2, folds=2)
        tree = model.sequence.tree(model.chosen)
        assert tree.column_at[0] == root
        assert tree.totals == pytest.approx(totals_by_node(tree, model.data, model.training))
        assert tree.rows[0] == 600


def test_an_edited_tree_keeps_its_weights():
    frame = mixed_table(3, 300, 3)
    model = weighted(frame, np.random.default_rng(0).uniform(0.2, 5, 300), leaves=4, folds=2)
    tree = model.sequence.tree(model.chosen)
    for edit in (Editor.split_once, lambda editor, leaf: editor.grow_on(leaf, model.chosen)):
        editor = Editor(model, tree, tree.route(model.data.values), Progress())
        tree = edit(editor, int(tree.leaves[tree.rows[tree.leaves].argmax()]))
        assert tree.totals == pytest.approx(totals_by_node(tree, model.data, model.training))
