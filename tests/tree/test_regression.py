"""Least-squares trees, against brute force and scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from cartstudio import CartStudioError, Settings, grow
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.mean_value import LEVELS
from cartstudio.tree.edits import Editor
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.splits import Split
from tests.tables import mixed_tables, seeds
from tests.tree.growing.naive import divisions


def numbers(rows=3000, columns=6, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(3)).add_prefix("x")
    signal = 3 * frame["x0"] + 2 * frame["x1"] * (frame["x2"] > 0)
    return frame.assign(y=signal + random.normal(size=rows))


def fitted(frame, weights=None, needs_score=False, **settings):
    data = Dataset.of(frame, "y", [name for name in frame if name != "y"], kind="number")
    if weights is not None:
        data = replace(data, weights=weights / weights.mean())
    return fit(data, Settings(**settings), Progress(), needs_score=needs_score)


def squared_error(data, rows):
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    outcomes = data.outcomes[rows]
    return weights @ (outcomes - np.average(outcomes, weights=weights)) ** 2


def gains_by_brute_force(data, rows, settings):
    for column, values in zip(data.columns, data.values, strict=True):
        voters = rows[~np.isnan(values[rows])] if settings.blanks == "surrogates" else rows
        for branches in divisions(column, values[voters], settings.category_splits == "per-value"):
            parts = [voters[branches == branch] for branch in np.unique(branches)]
            if len(parts) > 1:
                yield squared_error(data, voters) - sum(squared_error(data, p) for p in parts)


def assert_describes_its_rows(tree, model):
    data = model.data
    leaves = tree.route(data.values, model.training)
    value = tree.mean_value
    for node in range(tree.size):
        rows = model.training[tree.holds(node, leaves)]
        outcomes = data.outcomes[rows]
        weights = data.weights_of(rows)
        quantiles = np.quantile(outcomes, LEVELS, method="inverted_cdf", weights=weights)
        assert tree.rows[node] == len(rows)
        assert value.prediction[node] == pytest.approx(np.average(outcomes, weights=weights))
        assert value.risk[node] == pytest.approx(squared_error(data, rows), abs=1e-9)
        last_digit = 10.0 ** (np.floor(np.log10(value.variance[0]) / 2) - 2)
        assert value.quantiles[node] == pytest.approx(quantiles, abs=last_digit)


@given(
    mixed_tables,
    seeds,
    st.sampled_from(["two-way", "per-value"]),
    st.sampled_from(["best-side", "surrogates"]),
    st.booleans(),
)
def test_every_split_is_the_best_there_is(frame, seed, splits, blanks, is_weighted):
    random = np.random.default_rng(seed)
    outcomes = np.append([-1, 9], random.integers(0, 6, len(frame) - 2)) / 4
    weights = random.lognormal(size=len(frame)) if is_weighted else None
    chosen = {"category_splits": splits, "blanks": blanks, "many_values": "plain"}
    model = fitted(frame.assign(y=outcomes), weights, prune="none", max_depth=3, **chosen)
    tree = model.sequence.tree(-1)
    assert_describes_its_rows(tree, model)
    leaves = tree.route(model.data.values)
    for node in np.flatnonzero(tree.depth < 3):
        rows = np.flatnonzero(tree.holds(node, leaves))
        gains = list(gains_by_brute_force(model.data, rows, model.settings))
        if tree.is_leaf[node]:
            assert tree.is_pure(node) or not gains
        else:
            assert Split.at(tree, node).gain == pytest.approx(max(gains), abs=1e-9)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_tree_and_its_pruning_path_match_scikit_learns(is_weighted):
    frame = numbers(20_000)  # enough for threads to share the top nodes
    predictors = frame.drop(columns="y")
    weights = np.random.default_rng(1).lognormal(size=len(frame)) if is_weighted else None
    sequence = fitted(frame, weights, prune="none", max_depth=7, min_leaf=10).sequence
    peer = DecisionTreeRegressor(max_depth=7, min_samples_leaf=10)
    peer.fit(predictors, frame["y"], weights)
    assert sequence.tree(-1).predict(frame) == pytest.approx(peer.predict(predictors))
    path = peer.cost_complexity_pruning_path(predictors, frame["y"], weights)
    assert sequence.alphas[::-1] / len(frame) == pytest.approx(path.ccp_alphas)


@pytest.mark.parametrize("offset, unit", [(1e9, 0.01), (0, 1e-12), (-1e30, 1e22)])
def test_the_offset_and_the_unit_change_nothing(offset, unit):
    frame = numbers(600)
    frame["y"] = (frame["y"] * 4).round()
    plain = grow(frame, "y", Settings(outcome="number"))
    moved = grow(frame.assign(y=offset + unit * frame["y"]), "y", Settings(outcome="number"))
    assert plain.leaf_count > 4
    assert moved.tests[moved.live_tests]["threshold"].tolist() == (
        plain.tests[plain.live_tests]["threshold"].tolist()
    )
    assert moved.mean_value.risk == pytest.approx(plain.mean_value.risk * unit**2, 1e-4, 0)
    assert (moved.predict(frame) - offset) / unit == pytest.approx(plain.predict(frame), abs=1e-4)


def test_a_small_step_is_found_beside_a_huge_one():
    x = np.arange(400)
    y = 1e9 * (x >= 200) + 0.01 * (x % 200 >= 70)
    frame = pd.DataFrame({"x": x, "y": y})
    tree = grow(frame, "y", Settings(outcome="number", prune="none"), ["x"])
    assert tree.leaf_count == 4
    assert tree.predict(frame).tolist() == y.tolist()


def test_the_folds_losses_are_those_of_their_rows():
    model = fitted(numbers(300), needs_score=True)
    validation = model.validation
    errors = np.empty(300)
    root_errors = np.empty(300)
    for fold, (_, is_test) in zip(validation.fits, validation.folds, strict=True):
        for size, misses in ((5, errors), (0, root_errors)):
            tree = fold.at(size)[0]
            predicted = tree.mean_value.prediction[tree.route(model.data.values)]
            misses[is_test] = (model.data.outcomes - predicted)[is_test] ** 2
    assert validation.risk[5] == pytest.approx(errors.sum())
    assert validation.risk_error[5] == pytest.approx(errors.std() * 300**0.5)
    assert validation.risk[0] == pytest.approx(root_errors.sum())


def test_noise_seldom_gives_a_tree_and_many_names_do_not_win():
    random = np.random.default_rng(0)
    sizes = [
        grow(numbers(200, seed=seed).assign(y=random.normal(size=200)), "y").leaf_count
        for seed in range(20)
    ]
    assert sizes.count(1) >= 18
    frame = numbers(600).assign(name=random.integers(0, 250, 600).astype(str))
    frame["y"] += random.normal(0, 5, 600)
    assert grow(frame, "y", None, ["name", "x0"]).important_columns()[0][0] == "x0"


@pytest.mark.parametrize("blanks", ["best-side", "surrogates"])
def test_edits_keep_the_tree_true_to_its_rows(blanks):
    frame = numbers(400)
    frame.loc[::7, "x0"] = np.nan
    model = fitted(frame, leaves=4, blanks=blanks)
    tree = model.sequence.tree(model.chosen)
    for edit in (
        lambda editor: editor.split_once(int(editor.tree.leaves[0])),
        lambda editor: editor.use_split(0, Split(0, 0.5)),
        lambda editor: editor.grow_on(int(editor.tree.leaves[-1]), model.chosen),
        lambda editor: editor.prune(1),
    ):
        tree = edit(Editor(model, tree, tree.route(model.data.values), Progress()))
        assert_describes_its_rows(tree, model)
    if blanks == "best-side":
        risk = tree.mean_value.risk
        assert tree.importance.sum() == pytest.approx(risk[0] - risk[tree.leaves].sum())


@pytest.mark.parametrize(
    "values, is_number",
    [
        (np.arange(780) * 1.5, True),
        (np.arange(780) % 60 + 18, True),  # ages
        (np.random.default_rng(0).geometric(0.15, 780), True),  # visits
        (np.arange(780) % 26 + 1, False),  # numbered classes
        (np.arange(780) % 5, False),
    ],
)
def test_a_number_with_many_values_is_predicted_as_one(values, is_number):
    frame = numbers(780).assign(y=values)
    assert grow(frame, "y", Settings(max_depth=1)).schema.target.is_number == is_number


@pytest.mark.parametrize(
    "settings",
    [{"method": "c4.5"}, {"priors": "equal"}, {"costs": {(1, 2): 3}}, {"criterion": "entropy"}],
)
def test_what_has_no_meaning_for_a_number_is_refused(settings):
    with pytest.raises(CartStudioError, match="only for classes, and y is a number"):
        grow(numbers(100), "y", Settings(**settings))


def test_a_number_has_no_chances_and_text_has_no_average():
    frame = numbers(100)
    with pytest.raises(CartStudioError, match="no chances"):
        grow(frame, "y").predict_proba(frame)
    with pytest.raises(CartStudioError, match="no average"):
        grow(frame.assign(y=["a", "b"] * 50), "y", Settings(outcome="number"))
