import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from cartstudio import Settings, grow
from cartstudio.tree.core.tree import ROWS_TO_CHECK
from cartstudio.tree.evaluation.class_scores import ClassScore
from cartstudio.tree.evaluation.resampling import stratified_folds
from cartstudio.tree.evaluation.scores import Outcomes
from cartstudio.tree.explain.fit_warnings import fit_warnings, why_only_a_root
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.rules import all_rules
from cartstudio.wording.traces import trace_step
from tests.tables import fitted, grown, mixed_table, mixed_tables, penguins, read_plainly
from tests.tree import problems
from tests.tree.growing import naive


@given(mixed_tables, st.sampled_from(["data", "equal"]), st.sampled_from(["two-way", "per-value"]))
def test_each_step_is_the_cheapest_subtree_at_its_price(frame, priors, splits):
    model = fitted(frame, prune="none", priors=priors, category_splits=splits)
    sequence = model.sequence
    for size_index, price in enumerate(sequence.alphas):
        tree = sequence.tree(size_index)
        assert tree.leaf_count == sequence.leaves[size_index]
        assert (model.leaf_of_row(size_index) == tree.route(model.data.values)).all()
        if price >= 0:
            cost, leaves = naive.cheapest_pruning(sequence.grown, price)
            assert tree.leaf_count == leaves
            assert tree.class_value.risk[tree.leaves].sum() + price * leaves == pytest.approx(cost)
        if price > 0:
            assert naive.cheapest_pruning(sequence.grown, price - 1e-6)[1] > leaves


@given(mixed_tables)
def test_the_headline_is_the_folds_own_answers(frame):
    model = fitted(frame, needs_score=True, priors="data", costs={("class 0", "class 1"): 3})
    loss = model.sequence.tree(0).schema.loss
    for size_index in {0, model.chosen, len(model.sequence.leaves) - 1}:
        confusion = Outcomes.of_folds(model, size_index).confusion()
        assert ClassScore.of_folds(model, size_index).right == pytest.approx(
            confusion.trace() / len(frame)
        )
        assert size_index == 0 or model.validation.risk[size_index] == pytest.approx(
            (confusion * loss.costs).sum()
        )


def test_no_fold_sees_its_own_rows():
    model = fitted(mixed_table(0, rows=200), needs_score=True)
    assert len(model.validation.folds) > 1
    for fold, fit in enumerate(model.validation.fits):
        seen = model.training[model.validation.folds.fold_of_row != fold]
        assert (fit.at(0)[0].counts[0] == model.data.class_counts(seen)).all()


def test_folds_are_stratified_and_seeded():
    classes = np.repeat([0, 1], [90, 10])
    folds = stratified_folds(classes, 10, seed=0)
    assert sorted(folds[classes == 1]) == list(range(10))
    assert (folds == stratified_folds(classes, 10, seed=0)).all()
    assert (folds != stratified_folds(classes, 10, seed=1)).any()


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_noise_gives_a_root_or_nearly_and_a_chance_score(share):
    random = np.random.default_rng(0)
    models = [fitted(problems.noise(400, random, share), needs_score=True) for _ in range(20)]
    leaves = [model.sequence.leaves[model.chosen] for model in models]
    assert np.median(leaves) == 1
    assert np.mean(leaves) < 2
    scores = [ClassScore.of_folds(model, model.chosen) for model in models]
    assert np.mean([score.right - score.baseline for score in scores]) < 0.01


@pytest.mark.parametrize(
    ("problem", "rows", "least"), [(problems.led, 200, 0.66), (problems.waveform, 300, 0.68)]
)
def test_breimans_problems(problem, rows, least):
    random = np.random.default_rng(0)
    fresh = problem(4000, random)
    trees = (grow(problem(rows, random), "y") for _ in range(50))
    assert np.mean([(tree.predict(fresh) == fresh["y"]).mean() for tree in trees]) >= least


def test_defaults_match_scikit_learns_accuracy_with_far_fewer_leaves(shared):
    results = []
    for path in sorted((shared / "reference").glob("*.csv")):
        frame = read_plainly(path)
        if len(frame) < ROWS_TO_CHECK:  # Such a table gets its full tree, which only describes it.
            continue
        target = frame.columns[-1]
        truth, numbers = frame[target], pd.get_dummies(frame.drop(columns=target)).astype(float)
        for seen, unseen in KFold(10, shuffle=True, random_state=0).split(frame):
            ours = grow(frame.iloc[seen], target)
            peer = DecisionTreeClassifier(random_state=0).fit(numbers.iloc[seen], truth.iloc[seen])
            right = (ours.predict(frame.iloc[unseen]) == truth.iloc[unseen]).mean()
            peer_right = peer.score(numbers.iloc[unseen], truth.iloc[unseen])
            results.append((right, peer_right, ours.leaf_count, peer.get_n_leaves()))
    right, peer_right, leaves, peer_leaves = np.mean(results, axis=0)
    assert right >= peer_right
    assert leaves < peer_leaves / 3


def test_a_rare_class_still_shows_its_segment():
    frame = problems.churn(6000, np.random.default_rng(0))
    assert grow(frame, "y", Settings(prune="one-se")).leaf_count == 1
    tree = grow(frame, "y")
    assert {rule.prediction for rule in all_rules(tree)} == {"stay"}  # 30% is not most of them
    segment = min(all_rules(tree), key=lambda rule: rule.share)
    assert "months ≤ 12" in segment.condition
    assert "monthly" in segment.condition
    leaf = Trace.of(tree, {"months": 3.0, "contract": "monthly"}).leaf
    assert tree.class_value.probabilities(leaf)[0] == pytest.approx(0.3, abs=0.06)


def test_siblings_with_one_answer_are_merged_only_by_pruning():
    frame = pd.DataFrame({"x": [0] * 5 + [1] * 5, "y": list("aaaaaaaabb")})
    assert grow(frame, "y", Settings(leaves=1)).leaf_count == 1
    assert fitted(frame, prune="one-se").sequence.at_alpha(0).leaf_count == 1
    assert [rule.share for rule in all_rules(grown(frame))] == [1.0, 0.6]


def test_leaves_caps_the_size():
    assert [grow(penguins(), "species", Settings(leaves=n)).leaf_count for n in (1, 3)] == [1, 3]


def test_a_root_says_why_and_its_remedy_gives_a_tree():
    frame = pd.DataFrame({"x": range(40), "y": list("abbabaabab" * 4)})
    for settings, cause in (
        ({}, "better than luck"),
        ({"prune": "one-se"}, "no split did clearly better"),
        ({"min_split": 50}, "needs 50"),
    ):
        remark = why_only_a_root(fitted(frame, **settings))
        assert cause in remark.text
    assert ClassScore.of_folds(fitted(frame, needs_score=True), 0).right == 0.5
    assert grow(frame, "y", why_only_a_root(fitted(frame)).remedy).leaf_count > 1


def test_more_folds_than_rows_and_a_class_of_one_row_are_handled():
    model = fitted(pd.DataFrame({"x": range(7), "y": list("aaabbbc")}), folds=50, needs_score=True)
    text = " ".join(map(str, fit_warnings(model)))
    assert "7 folds" in text
    assert "c has only one row" in text


def test_held_out_rows_are_not_grown_on():
    model = fitted(penguins(), "species", holdout=0.25)
    assert len(model.held_out) == 86
    assert not set(model.held_out) & set(model.training)
    assert model.sequence.tree(0).rows[0] == 344 - 86


def test_a_perfect_category_surrogate_is_kept_and_named_in_the_trace():
    frame = pd.DataFrame({"x": range(8), "twin": list("ppppqqqq"), "y": list("aaaabbbb")})
    trace = Trace.of(grown(frame, blanks="surrogates"), {"x": None, "twin": "q"})
    assert trace.prediction == "b"
    assert trace_step(trace, 0) == "x is blank, so a stand-in decides: Twin is q"
