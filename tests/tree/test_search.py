"""The search for better small trees."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartstudio.progress import Cancelled, Progress
from cartstudio.tree import fitting, sample
from cartstudio.tree.dataset import Dataset
from cartstudio.tree.fitting import fit, grow
from cartstudio.tree.rounding import threshold_between
from cartstudio.tree.settings import Settings
from cartstudio.tree.sizes import step_within
from tests.tables import fitted, mixed_table, read_plainly, seeds
from tests.tree.soundness import assert_sound, splits_with_rows
from tests.tree.test_reference import TABLES, cases

any_table = st.builds(
    mixed_table, seeds, st.integers(6, 120), st.integers(2, 4), st.sampled_from([0, 0.15, 0.4])
)
any_settings = st.fixed_dictionaries(
    {
        "blanks": st.sampled_from(["best-side", "surrogates"]),
        "category_splits": st.sampled_from(["two-way", "per-value"]),
        "criterion": st.sampled_from(["gini", "entropy"]),
        "priors": st.sampled_from(["data", "equal"]),
        "costs": st.sampled_from([None, {("class 0", "class 1"): 4}]),
        "max_depth": st.sampled_from([None, None, 2, 4]),
        "min_leaf": st.sampled_from([1, 1, 4]),
        "min_split": st.sampled_from([2, 2, 15]),
    }
)


def searched(frame, target="y", **settings):
    return fitted(frame, target, method="search", **{"leaves": 32, **settings})


def risks(sizes):
    return sizes.totals(lambda tree: tree.risk[:, None])[:, 0]


def chequered(rows, seed=0, decoys=3):
    """The class is the XOR of two columns; each of the others tells a little on its own."""
    random = np.random.default_rng(seed)
    a, b = random.random((2, rows))
    y = (a > 0.5) ^ (b > 0.5)
    others = {f"decoy {at}": random.normal(0.5 * y, 1) for at in range(decoys)}
    return pd.DataFrame({**others, "a": a, "b": b, "y": y})


def assert_in_the_form_that_growing_gives(model, tree):
    assert_sound(model, tree)
    assert tree.rows.min() >= model.settings.min_leaf or tree.size == 1
    for node, values, _, branches in splits_with_rows(model, tree):
        own, is_valued = tree.tests_of(node)[0], ~np.isnan(values)
        kind, listed = tree.schema.columns[own["column"]].kind, tree.values_of(own)
        if kind == "category":
            assert listed["code"].tolist() == np.unique(values[is_valued]).tolist()
            if model.settings.category_splits == "per-value":
                assert listed["branch"].tolist() == list(range(len(listed)))
            assert listed["branch"][0] == 0
        elif np.isfinite(own["threshold"]):
            low, high = (values[is_valued & (branches == side)] for side in (0, 1))
            ends = low.max(keepdims=True), high.min(keepdims=True)
            assert own["threshold"] == threshold_between(*ends, kind)[0]
        else:
            assert (branches == ~is_valued).all()


@settings(max_examples=30)
@given(any_table, any_settings)
def test_every_size_is_sound_and_no_worse_than_cart(frame, chosen):
    model, cart = searched(frame, **chosen), fitted(frame, leaves=32, **chosen).sizes
    assert model.sizes.leaves[0] == 1
    assert (np.diff(model.sizes.leaves) > 0).all()
    for tree in model.sizes.trees[1::2]:
        assert_in_the_form_that_growing_gives(model, tree)
    own = risks(model.sizes)
    for leaves, risk in zip(cart.leaves, risks(cart), strict=True):
        if leaves <= 32 or leaves == cart.leaves[-1]:
            assert own[step_within(model.sizes, leaves)] <= risk + 1e-8


@cases("*.optimal.json")
def test_it_comes_close_to_the_proven_fewest_mistakes(path):
    case = json.loads(path.read_text())
    frame, proven = read_plainly(TABLES / case["data"]), case["results"][-1]
    chosen = Settings(method="search", max_depth=proven["max_depth"], prune="none")
    tree = grow(frame, case["class_column"], chosen)
    wrong, fewest = (
        (tree.predict(frame) != frame[case["class_column"]]).sum(),
        proven["training_errors"],
    )
    assert fewest <= wrong <= max(fewest * 1.03, fewest + 1)


@pytest.mark.parametrize("kind", ["number", "category"])
def test_it_finds_what_greedy_growing_misses(kind):
    frame = chequered(600)
    if kind == "category":
        frame[["a", "b"]] = (frame[["a", "b"]] * 8).astype(int).map("v{}".format)
    found, greedy = searched(frame, leaves=4), fitted(frame, leaves=4)
    assert found.training_wrong[found.chosen] <= 2
    assert greedy.training_wrong[greedy.chosen] > 150


def test_costs_steer_the_search():
    frame, costs = mixed_table(5, rows=400, classes=3), {("class 2", "class 0"): 9}
    model = searched(frame, leaves=6, costs=costs)
    stakes, tree = model.sizes.tree(0).schema.stakes, model.sizes.tree(model.chosen)
    for rival in (searched(frame, leaves=6), fitted(frame, leaves=6, costs=costs)):
        other = rival.sizes.tree(rival.chosen)
        assert (
            tree.risk[tree.leaves].sum() < stakes.best_answers(other.counts[other.leaves])[1].sum()
        )


def test_surrogates_route_the_blanks_of_a_found_split():
    frame = chequered(600)
    frame["like a"], frame["like b"] = (
        frame[["a", "b"]] + frame[["b"]].to_numpy() / 9
    ).T.to_numpy()
    frame.loc[::20, ["a", "b"]] = np.nan
    model = searched(frame, leaves=4, blanks="surrogates")
    tree = model.sizes.tree(model.chosen)
    assert (tree.nodes["test_count"][~tree.is_leaf] > 1).all()
    assert model.training_wrong[model.chosen] < 30


def test_a_large_table_is_searched_by_a_sample_and_counted_in_full(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_ROWS", 500)
    frame = chequered(6000).assign(shop=np.arange(6000) % 700).astype({"shop": str})
    for splits in ("two-way", "per-value"):
        model = searched(
            frame.drop(columns="shop") if splits == "two-way" else frame,
            min_leaf=20,
            category_splits=splits,
        )
        assert model.training_wrong[step_within(model.sizes, 4)] < 150
        for tree in model.sizes.trees:
            assert_in_the_form_that_growing_gives(model, tree)


def test_of_very_many_columns_the_useful_ones_are_searched(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_COLUMNS", 5)
    frame = chequered(800)
    model = searched(pd.DataFrame(0.0, frame.index, list("cdefgh")).join(frame), leaves=4)
    tree = model.sizes.tree(model.chosen)
    assert {tree.schema.columns[at].name for at in tree.used_columns} == {"a", "b"}


def test_the_sizes_go_on_to_the_fully_grown_tree_and_to_any_size_asked_for():
    frame = mixed_table(2, rows=700, classes=4, blanks=0)
    model, cart = searched(frame, leaves=None, prune="none"), fitted(frame, leaves=50)
    assert model.training_wrong[model.chosen] == 0
    assert model.sizes.leaves[model.chosen] > 100
    model = searched(frame, leaves=50)
    assert model.sizes.leaves[model.chosen] > 45
    assert model.training_wrong[model.chosen] < cart.training_wrong[cart.chosen]


def test_the_score_repeats_the_search_inside_the_folds():
    frame = chequered(300)
    model = searched(frame, leaves=4, folds=3, needs_score=True)
    wrong = 0
    for fold in range(3):
        is_seen = model.validation.fold_of_row != fold
        alone, unseen = searched(frame[is_seen], leaves=4), frame[~is_seen]
        wrong += (alone.sizes.tree(alone.chosen).predict(unseen) != unseen["y"]).sum()
    assert model.validation.wrong[model.chosen] == wrong < 30


def test_noise_gives_only_a_root():
    frame = chequered(150).assign(y=np.arange(150) % 2)
    assert grow(frame, "y", Settings(method="search", folds=4)).size == 1


def test_the_trees_repeat_with_any_number_of_threads(monkeypatch):
    frame, runs = mixed_table(1, rows=400, classes=3), []
    monkeypatch.setattr("cartstudio.tree.search.threads_for", lambda keys: None)
    for cores in (1, 3):
        monkeypatch.setattr(fitting, "CORES", cores)
        runs.append([tree.counts.tolist() for tree in searched(frame).sizes.trees])
    assert runs[0] == runs[1]


def test_it_shows_progress_and_can_be_cancelled():
    class Impatient(Progress):
        def check(self):
            if (self.fraction or 0) > 0.5:
                raise Cancelled

    progress, frame = Impatient(), chequered(600)
    with pytest.raises(Cancelled):
        fit(Dataset.of(frame, "y", ["a", "b"]), Settings(method="search"), progress)
    assert progress.stage == "Growing the tree"
    assert progress.fraction < 0.6
