"""The search for better small trees."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartstudio.progress import Cancelled, Progress
from cartstudio.tree import fitting
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.fitting import fit, grow
from cartstudio.tree.growing.pruning_path import index_within
from cartstudio.tree.growing.rounding import threshold_between
from cartstudio.tree.search import annealer, searching, subsample
from cartstudio.tree.search.skeleton import Skeleton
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
    return sizes.totals(lambda tree: tree.class_value.risk[:, None])[:, 0]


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
            is_whole = tree.schema.columns[own["column"]].is_whole
            plain = (
                threshold_between(*ends, kind, rounds, is_whole)[0] for rounds in (False, True)
            )
            assert own["threshold"] in plain  # CART's own trees have round cuts.
        else:
            assert (branches == ~is_valued).all()


@settings(max_examples=30)
@given(any_table, any_settings)
def test_every_size_is_sound_and_no_worse_than_cart(frame, chosen):
    model, cart = searched(frame, **chosen), fitted(frame, leaves=32, **chosen).sequence
    assert model.sequence.leaves[0] == 1
    assert (np.diff(model.sequence.leaves) > 0).all()
    for tree in model.sequence.trees[1::2]:
        assert_in_the_form_that_growing_gives(model, tree)
    if model.data.target.class_count == 2:  # it aims at the chances, and gives up lucky splits
        model = searched(frame, prune="best", leaves=32, folds=2, **chosen)
        cart = fitted(frame, leaves=32, prune="best", **chosen).sequence
    own = risks(model.sequence)
    for leaves, risk in zip(cart.leaves, risks(cart), strict=True):
        if leaves <= 32 or leaves == cart.leaves[-1]:
            assert own[index_within(model.sequence, leaves)] <= risk + 1e-8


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
    assert found.training_errors[found.chosen] <= 2
    assert greedy.training_errors[greedy.chosen] > 150


@settings(max_examples=20)
@given(any_table, any_settings)
def test_the_trees_are_the_ones_that_the_search_weighed(frame, chosen):
    """The search counts rows by its own bits, so its skeletons must route them as a tree does."""
    annealers, found = [], []

    class Watched(annealer.Annealer):
        def skeletons(self):
            annealers.append(self)
            return super().skeletons()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(annealer, "Annealer", Watched)
        patch.setattr(searching, "_best_of", lambda _, trees, *__: found.extend(trees) or trees)
        searched(frame, **chosen | {"blanks": "best-side", "priors": "equal"})
    roots = [root for each in annealers for root in each.archive.best[2:, 0] if root["leaves"]]
    for tree, root in zip(found, roots, strict=True):
        assert tree.leaf_count <= root["leaves"]  # a branch of one class is never split
        assert tree.class_value.risk[tree.leaves].sum() == pytest.approx(root["total_loss"])


def test_thresholds_are_exact_however_many_values_there_are():
    model = searched(chequered(3000), leaves=4)
    assert model.training_errors[model.chosen] == 0


def test_it_groups_a_category_of_very_many_values():
    frame, shop = chequered(1500), np.arange(1500) % 150
    model = searched(frame.assign(shop=shop.astype(str), y=frame["y"] & (shop % 3 > 0)), leaves=5)
    assert model.training_errors[model.chosen] < 30


def test_it_finds_splits_with_a_branch_for_each_value():
    frame = chequered(600)
    frame["a"] = np.where(frame["a"] > 0.5, "high", np.where(frame["a"] > 0.2, "low", None))
    found = searched(frame, leaves=6, category_splits="per-value")
    greedy = fitted(frame, leaves=6, category_splits="per-value")
    assert found.training_errors[found.chosen] <= 2 < 100 < greedy.training_errors[greedy.chosen]
    assert found.sequence.tree(found.chosen).nodes["branch_count"].max() == 3


@pytest.mark.parametrize("dear", ["left", "right"])
def test_costs_steer_the_search(dear):
    """Four leaves can keep only one of two hidden classes apart, and should choose the dearer."""
    left, right = chequered(900, seed=1, decoys=0), chequered(900, seed=2, decoys=0)
    y = np.where(left["y"] == right["y"], "neither", np.where(left["y"], "left", "right"))
    frame = left.assign(c=right["a"], d=right["b"], y=y)
    cheap = "right" if dear == "left" else "left"
    costs = {(dear, "neither"): 9, (dear, cheap): 9, ("neither", dear): 0.5, (cheap, dear): 9}
    model = searched(frame, leaves=4, costs=costs)
    answers = model.sequence.tree(model.chosen).predict(frame)
    assert (answers[y == dear] == dear).mean() > 0.97
    assert (answers[y == cheap] == dear).mean() < 0.03


def test_a_search_that_knows_the_costs_pays_less_than_one_that_does_not():
    costs = {("class 2", "class 0"): 9}
    saved = 0
    for seed in (3, 4, 5):
        frame = mixed_table(seed, rows=400, classes=3)
        models = (searched(frame, leaves=6, prune="none", costs=each) for each in (costs, None))
        knowing, blind = (model.sequence.tree(model.chosen) for model in models)
        _, paid_blind = knowing.schema.loss.best_predictions(blind.counts[blind.leaves])
        saved += paid_blind.sum() - knowing.class_value.risk[knowing.leaves].sum()
    assert saved > 0


def test_surrogates_route_the_blanks_of_a_found_split():
    frame = chequered(600)
    frame["like a"], frame["like b"] = (
        frame[["a", "b"]] + frame[["b"]].to_numpy() / 9
    ).T.to_numpy()
    frame.loc[::20, ["a", "b"]] = np.nan
    model = searched(frame, leaves=4, blanks="surrogates")
    tree = model.sequence.tree(model.chosen)
    assert (tree.nodes["test_count"][~tree.is_leaf] > 1).all()
    assert model.training_errors[model.chosen] < 30


def test_a_large_table_is_searched_by_a_sample_and_counted_in_full(monkeypatch):
    monkeypatch.setattr(subsample, "_MOST_ROWS", 500)
    frame = chequered(6000).assign(shop=np.arange(6000) % 700).astype({"shop": str})
    for splits in ("two-way", "per-value"):
        model = searched(
            frame.drop(columns="shop") if splits == "two-way" else frame,
            min_leaf=20,
            category_splits=splits,
        )
        assert model.training_errors[index_within(model.sequence, 4)] < 150
        for tree in model.sequence.trees:
            assert_in_the_form_that_growing_gives(model, tree)


@pytest.mark.parametrize("estimated", ["by surrogates", "from a sample"])
def test_trees_keep_their_size_where_rows_are_only_estimated(estimated, monkeypatch):
    frame, chosen = mixed_table(1, 500, 3, 0.3), {"blanks": "surrogates", "min_leaf": 20}
    if estimated == "from a sample":
        monkeypatch.setattr(subsample, "_MOST_ROWS", 500)
        frame, chosen = mixed_table(1, 20_000), {"priors": "equal", "min_leaf": 200}
        frame.loc[::250, "y"] = "rare"
    shares, grown = [], Skeleton.grown

    def watched(skeleton, *arguments):
        tree = grown(skeleton, *arguments)
        shares.append(tree.leaf_count / skeleton.splits[0].leaves)
        return tree

    monkeypatch.setattr(Skeleton, "grown", watched)
    searched(frame, leaves=12, **chosen)
    assert np.mean(shares) > 0.85


def test_only_the_proportions_of_costs_matter():
    model = searched(chequered(200), leaves=4, costs={(True, False): 1e-13, (False, True): 1e-13})
    assert model.training_errors[model.chosen] <= 2


def test_of_very_many_columns_the_useful_ones_are_searched(monkeypatch):
    monkeypatch.setattr(subsample, "_MOST_COLUMNS", 5)
    frame = chequered(800)
    model = searched(pd.DataFrame(0.0, frame.index, list("cdefgh")).join(frame), leaves=4)
    tree = model.sequence.tree(model.chosen)
    assert {tree.schema.columns[at].name for at in tree.used_columns} == {"a", "b"}


def test_the_sizes_go_on_to_the_fully_grown_tree_and_to_any_size_asked_for():
    frame = mixed_table(2, rows=700, classes=4, blanks=0)
    model, cart = searched(frame, leaves=None, prune="none"), fitted(frame, leaves=50, prune="none")
    assert model.training_errors[model.chosen] == 0
    assert model.sequence.leaves[model.chosen] > 100
    model = searched(frame, leaves=50, prune="none")
    assert model.sequence.leaves[model.chosen] > 45
    assert model.training_errors[model.chosen] < cart.training_errors[cart.chosen]


def test_the_score_repeats_the_search_inside_the_folds():
    frame = chequered(300)
    model = searched(frame, leaves=4, folds=3, needs_score=True)
    wrong = 0
    for fold in range(3):
        is_seen = model.validation.folds.fold_of_row != fold
        alone, unseen = searched(frame[is_seen], leaves=4), frame[~is_seen]
        wrong += (alone.sequence.tree(alone.chosen).predict(unseen) != unseen["y"]).sum()
    assert model.validation.errors[model.chosen] == wrong < 30


def test_noise_gives_only_a_root():
    frame = chequered(150).assign(y=np.arange(150) % 2)
    assert grow(frame, "y", Settings(method="search", folds=4)).size == 1


def test_the_trees_repeat_with_any_number_of_threads(monkeypatch):
    frame, runs = mixed_table(1, rows=400, classes=3), []
    monkeypatch.setattr("cartstudio.tree.search.searching.threads_for", lambda *_: None)
    for cores in (1, 3):
        monkeypatch.setattr(fitting, "CORES", cores)
        runs.append([tree.counts.tolist() for tree in searched(frame).sequence.trees])
    assert runs[0] == runs[1]


def test_it_shows_progress_and_can_be_cancelled():
    class Impatient(Progress):
        def check(self):
            if (self.fraction or 0) > 0.5:
                raise Cancelled

    progress, frame = Impatient(), chequered(600)
    with pytest.raises(Cancelled):
        fit(Dataset.of(frame, "y", ["a", "b"]), Settings(method="search"), progress)
    assert str(progress.stage) == "Growing the tree"
    assert progress.fraction < 0.6
