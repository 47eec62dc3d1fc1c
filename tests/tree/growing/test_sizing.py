"""The default tree is sized by the evidence for each split."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from cartstudio import Settings, grow, read_table
from cartstudio.progress import Progress
from cartstudio.project.rivals import with_rival
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.evidence import drops, least_leaf, surprise
from cartstudio.tree.growing.splits import Split, best_of_column, weighted_impurity
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.nodes import rival_verdict
from cartstudio.wording.scores import summary_line
from tests.accuracy.simulations import share_split
from tests.project.projects import project_of
from tests.tree import signals

seeds = st.integers(0, 10_000)


def fitted(frame, **settings):
    is_number = frame["y"].dtype.kind == "f"
    data = Dataset.of(
        frame,
        "y",
        [name for name in frame if name != "y"],
        kind="number" if is_number else "classes",
    )
    return fit(data, Settings(**settings), Progress(), needs_score=False)


def shown(model):
    return model.sequence.tree(model.chosen)


def splits_of(tree):
    return [
        (Split.at(tree, at).column, Split.at(tree, at).threshold, Split.at(tree, at).branches)
        for at in np.flatnonzero(~tree.is_leaf)
    ]


def awkward(seed, is_number):
    """It has ties, blanks, whole numbers and, for a number, extreme outcomes."""
    random = np.random.default_rng(seed)
    frame = (signals.skewed_amounts if is_number else partial(signals.events, strength=2))(
        400, random
    )
    frame["a"] = (frame["a"] * 80 + 260).round(2).mask(random.random(400) < 0.1)
    frame["b"] = (frame["b"] * 15 + 50).round().mask(random.random(400) < 0.1)
    return frame


def test_evidence_is_close_to_the_chi_square_tail():
    freedom = np.array([1, 1, 1, 2.8, 5, 25, 25])
    statistic = np.array([6, 12, 900, 15, 20, 50, 200])
    assert surprise(statistic, freedom) == pytest.approx(-chi2.logsf(statistic, freedom), abs=0.3)


@given(seeds, st.booleans())
def test_neither_the_order_of_the_rows_nor_the_seed_changes_the_tree(seed, is_number):
    frame = awkward(seed, is_number)
    one = shown(fitted(frame))
    other = shown(fitted(frame.sample(frac=1, random_state=seed), seed=seed))
    assert splits_of(one) == splits_of(other)
    assert one.shrinkage == other.shrinkage


@pytest.mark.parametrize("is_number", [False, True])
def test_the_first_tree_is_final_and_each_fold_repeats_the_rule(is_number):
    data = fitted(awkward(1, is_number)).data
    first = []
    model = fit(data, Settings(), Progress(), on_first_tree=first.append)
    assert first[0].validation is None
    assert (first[0].chosen, first[0].shrinkage) == (model.chosen, model.shrinkage)
    assert model.chosen > 0
    frame = awkward(1, is_number)
    for fold, (is_train, _) in zip(model.validation.fits, model.validation.folds, strict=True):
        alone = shown(fitted(frame[is_train]))
        assert splits_of(fold.at(model.chosen)[0]) == splits_of(alone)


@given(seeds, st.booleans(), st.sampled_from(["best-side", "surrogates"]))
def test_the_tree_goes_on_to_the_full_one_with_true_counts_and_gains(seed, is_number, blanks):
    frame = awkward(seed, is_number)
    model = fitted(frame, blanks=blanks)
    full = model.sequence.tree(-1)
    counted = full.counted(model.data, model.training)
    assert (counted.counts == full.counts).all()
    if is_number:
        assert full.mean_value.prediction == pytest.approx(counted.mean_value.prediction)
        assert full.leaf_count > 0.95 * len(frame)
        masses = counted.mean_value.risk
    else:
        assert (full.predict(frame) == frame["y"]).all()
        masses = weighted_impurity(full.counts, full.schema, model.settings)
    if blanks == "best-side":
        gains = full.tests["gain"][full.nodes["first_test"][~full.is_leaf]]
        assert gains == pytest.approx(drops(full, masses)[~full.is_leaf], abs=1e-9)


@given(seeds)
def test_a_round_cut_costs_under_a_hundredth_of_the_gain(seed):
    frame = awkward(seed, False)[["a", "b", "y"]]
    model = fitted(frame)
    tree = model.sequence.tree(-1)
    own = Split.at(tree, 0)
    limits = Settings(min_leaf=least_leaf(model.data.target, len(frame)))
    best = best_of_column(model.data, model.training, own.column, tree.schema, limits, Progress())
    assert own.gain >= 0.99 * best.gain * (1 - 1e-9)


def test_a_cut_is_round_only_by_default_and_only_where_the_rows_cannot_tell():
    random = np.random.default_rng(0)
    minutes = random.uniform(0, 400, 3000).round(1)
    is_high = minutes > 264.65
    noisy = pd.DataFrame({"minutes": minutes, "y": is_high ^ (random.random(3000) < 0.2)})
    noisy.loc[abs(minutes - 264.65) < 0.4, "y"] = is_high[abs(minutes - 264.65) < 0.4]
    assert Split.at(grow(noisy, "y"), 0).threshold == 265
    exact = Split.at(grow(noisy, "y", Settings(prune="one-se")), 0).threshold
    assert exact != round(exact)
    sharp = noisy.assign(y=is_high)
    tree = grow(sharp, "y")
    assert tree.leaf_count == 2
    assert (tree.predict(sharp) == is_high).all()


def test_a_small_leaf_stands_only_on_overwhelming_evidence():
    random = np.random.default_rng(0)
    frame = signals.events(10_000, random, strength=0, base=-4.5)
    assert grow(frame, "y").leaf_count == 1
    frame.loc[frame["a"].nlargest(20).index, "y"] = "yes"
    assert sorted(grow(frame, "y").rows.tolist()) == [20, 9980, 10_000]
    ordinary = grow(signals.events(2000, random), "y")
    assert ordinary.rows.min() >= least_leaf(ordinary.schema.target, 2000) > 30


def test_a_rival_that_sets_a_few_rows_apart_is_said_to(tmp_path):
    frame = pd.DataFrame({"even": np.arange(400) % 2, "rare": np.arange(400) < 2})
    frame["y"] = (np.arange(400) < 2) | ((np.arange(400) % 50 == 1) & (np.arange(400) > 2))
    project = project_of(frame, tmp_path, leaves=2)
    rival = with_rival(project, 0, Progress())
    assert project.tree.schema.columns[project.tree.column_at[0]].name == "even"
    assert "too few rows" in rival_verdict(project.tree, rival, 0, project.settings)


@pytest.mark.parametrize("draw", [signals.events, signals.skewed_amounts])
def test_a_column_of_many_names_takes_no_split_by_luck(draw):
    random = np.random.default_rng(0)
    for names in (60, 150, 400):
        frame = draw(400, random).assign(name=random.integers(0, names, 400).astype(str))
        assert "name" not in dict(shown(fitted(frame)).important_columns())


def test_xor_survives():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 2, (400, 2)), columns=["a", "b"])
    assert grow(frame.assign(y=frame.a ^ frame.b), "y").leaf_count == 4


def test_one_extreme_outcome_takes_no_split_but_counts_in_its_mean():
    random = np.random.default_rng(0)
    frame = signals.skewed_amounts(300, random, strength=0)
    frame["y"] = random.normal(100, 10, 300) + 30 * (frame["m"] == "p")
    frame.loc[0, "y"] = 1e6
    tree = grow(frame, "y")
    assert tree.schema.columns[tree.column_at[0]].name == "m"
    assert tree.predict(frame).mean() == pytest.approx(frame["y"].mean())


def test_a_cap_on_many_classes_keeps_the_splits_that_change_answers():
    """The first 30 bands only trade two rare classes, but the last one turns the answer."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.integers(0, 40, 16_000)})
    luck = random.random(16_000)
    left = np.where(luck < 0.6, "a", np.where(frame.x % 2, "b", "c"))
    right = np.where(luck < np.where(frame.x == 39, 0.35, 0.6), "b", "c")
    tree = shown(fitted(frame.assign(y=np.where(frame.x < 30, left, right))))
    assert tree.leaf_count <= 16
    assert tree.predict(pd.DataFrame({"x": [38, 39]})).tolist() == ["b", "c"]


def test_the_cap_holds_unless_the_table_truly_needs_more():
    random = np.random.default_rng(0)
    model = fitted(signals.events(8000, random, base=-0.5))
    assert 12 <= shown(model).leaf_count <= 16 < model.sequence.leaves[model.chosen + 1]
    smooth = pd.DataFrame(random.normal(size=(20_000, 8))).add_prefix("x")
    assert shown(fitted(smooth.assign(y=smooth.sum(axis=1)))).leaf_count <= 16
    letters = pd.DataFrame(random.random((6000, 2)), columns=["a", "b"])
    cells = (letters.a * 10).astype(int) * 10 + (letters.b * 10).astype(int)
    letters["y"] = random.integers(0, 12, 100)[cells]
    assert shown(fitted(letters)).leaf_count > 60
    shelves = pd.DataFrame({"x": np.arange(3000) // 100, "y": np.arange(3000) // 100 % 2})
    assert shown(fitted(shelves)).leaf_count >= 28


def test_one_clear_step_is_not_decorated_with_lucky_splits():
    random = np.random.default_rng(0)
    frames = [signals.events(1000, random) for _ in range(20)]
    steps = [each.assign(y=random.random(1000) < 0.15 + 0.4 * (each.m == "p")) for each in frames]
    assert [shown(fitted(each)).leaf_count for each in steps].count(2) >= 15


@pytest.mark.parametrize(
    ("draw", "least", "most"),
    [
        (signals.events, 0.8, 1),
        (signals.skewed_amounts, 0.9, 1),
        (partial(signals.events, strength=0), 0, 0.1),
        (partial(signals.mostly_zero_amounts, strength=0), 0, 0.1),
        (signals.weighted_noise, 0, 0.1),
        (signals.oversampled_noise, 0, 0.1),
    ],
)
def test_a_split_is_shown_for_a_signal_and_seldom_for_noise(draw, least, most):
    assert least <= share_split(draw, 200, tables=30) <= most


def test_groups_weaken_only_the_splits_between_them():
    random = np.random.default_rng(0)
    shop = np.repeat(np.arange(20), 100)
    frame = pd.DataFrame({"shop": shop, "size": random.normal(size=20)[shop]})
    frame["age"] = random.normal(size=2000)
    frame["y"] = random.normal(size=20)[shop] + 0.5 * (frame["age"] > 0) + random.normal(size=2000)

    def used(groups):
        tree = grow(frame, "y", Settings(groups=groups), ["size", "age"])
        return {name for name, _ in tree.important_columns()}

    assert used(None) == {"size", "age"}
    frame["size"] = shop % 2
    assert used("shop") == {"age"}


@pytest.mark.parametrize("stakes", [{"priors": "equal"}, {"costs": {("yes", "no"): 50}}])
def test_priors_and_costs_make_no_evidence(stakes):
    random = np.random.default_rng(0)
    tables = [signals.events(400, random, strength=0, base=-3) for _ in range(20)]
    assert sum(fitted(each, **stakes).chosen > 0 for each in tables) <= 2


def test_under_thirty_rows_the_full_tree_only_describes_them(tmp_path):
    frame = signals.events(30, np.random.default_rng(0), strength=0, base=0)
    few = project_of(frame[:29], tmp_path)
    assert (few.tree.predict(frame[:29]) == frame["y"][:29]).all()
    assert "only describes" in summary_line(few)
    assert "only a description" in methods_paragraph(few)
    assert "just describes" in " ".join(map(str, grow(frame[:29], "y").notices))
    enough = project_of(frame, tmp_path)
    assert enough.tree.leaf_count == 1
    assert "describes" not in summary_line(enough)


@pytest.mark.parametrize(
    ("name", "target", "least", "most"),
    [
        ("loans", "default", 2, 16),
        ("medical_spending", "med", 3, 16),
        ("haemorrhage", "outcome", 2, 5),
    ],
)
def test_hard_public_tables_get_a_useful_small_tree(shared, name, target, least, most):
    frame = read_table(shared / "tables" / "as-published" / f"{name}.csv").frame
    assert least <= grow(frame, target).leaf_count <= most
