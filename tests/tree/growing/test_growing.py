import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import CartStudioError, Settings, grow
from cartstudio.progress import Cancelled, Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.tree import counts_by_node
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.grower import grow_tree
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.growing.splits import best_of_each_column
from cartstudio.wording.branches import branch_label
from cartstudio.wording.rules import all_rules
from tests.tables import fitted, grown, mixed_table, mixed_tables, penguins, routing_settings, seeds
from tests.tree.growing import naive


def one_column(values, classes, **settings):
    return grown(pd.DataFrame({"x": values, "y": list(classes)}), **settings)


def assert_every_split_is_best(model):
    tree, data = model.sequence.tree(-1), model.data
    leaves = tree.route(data.values)
    assert (counts_by_node(tree, data, model.training) == tree.counts).all()
    for node in range(tree.size):
        rows = np.flatnonzero((leaves >= node) & (leaves < tree.end[node]))
        best = naive.best_gain(data, rows, tree.schema.loss.split_weights, model.settings)
        if tree.is_leaf[node]:
            is_pure = np.count_nonzero(tree.counts[node]) == 1
            assert best is None or is_pure or tree.depth[node] == model.settings.max_depth
        else:
            assert tree.tests_of(node)[0]["gain"] == pytest.approx(best[0], abs=1e-8)
            assert tree.column_at[node] == best[1]


def test_the_worked_gains_are_a_half_and_an_eighth():
    frame = pd.DataFrame(
        {"weak": [0, 0, 0, 1, 0, 1, 1, 1], "perfect": [0] * 4 + [1] * 4, "y": list("aaaabbbb")}
    )
    model = fitted(frame, prune="none")
    tree = model.sequence.tree(-1)
    splits = best_of_each_column(model.data, model.training, tree.schema, Settings(), Progress())
    assert [(split.column, split.gain / 8) for split in splits] == [(1, 1 / 2), (0, 1 / 8)]
    assert tree.column_at[0] == 1


@given(
    mixed_tables,
    routing_settings,
    st.sampled_from(["gini", "entropy"]),
    st.sampled_from(["data", "equal"]),
)
def test_every_split_is_the_brute_force_best(frame, routing, criterion, priors):
    assert_every_split_is_best(
        fitted(
            frame, prune="none", many_values="plain", criterion=criterion, priors=priors, **routing
        )
    )


@given(mixed_tables, routing_settings, st.integers(2, 6))
def test_every_split_is_the_best_that_leaves_enough_rows(frame, routing, min_leaf):
    model = fitted(frame.drop(columns="colour"), prune="none", min_leaf=min_leaf, **routing)
    assert_every_split_is_best(model)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_skipping_blocks_of_a_long_column_loses_no_split(criterion):
    frame = mixed_table(1, rows=5000).drop(columns="colour").round({"real": 1})
    settings = {"max_depth": 2, "criterion": criterion, "priors": "equal"}
    assert_every_split_is_best(fitted(frame, prune="none", **settings))


@pytest.mark.parametrize("blanks", ["best-side", "surrogates"])
def test_any_number_of_threads_gives_the_same_tree(blanks):
    frame = mixed_table(2, rows=30_000, classes=3)
    model = fitted(frame.assign(twin=frame["real"]), prune="none", blanks=blanks)
    schema = model.sequence.tree(0).schema
    trees = [
        grow_tree(
            SortedRows.of(model.data, model.training, Progress()),
            schema,
            model.settings,
            lambda _: None,
            threads,
        )
        for threads in (1, 2, 7)
    ]
    assert (counts_by_node(trees[0], model.data, model.training) == trees[0].counts).all()
    for tree in trees[1:]:
        assert np.array_equal(tree.counts, trees[0].counts)
        for field in ("column", "threshold"):
            first = trees[0].tests[field][trees[0].live_tests]
            assert np.array_equal(tree.tests[field][tree.live_tests], first)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=30), seeds)
def test_any_distinct_numbers_are_told_apart(numbers, seed):
    values = np.unique([*numbers, *np.nextafter(numbers, 0), 0.0, 1.0])
    classes = np.arange(len(values)) % 2
    order = np.random.default_rng(seed).permutation(len(values))
    frame = pd.DataFrame({"x": values[order], "y": classes[order]})
    assert (grown(frame).predict(frame) == frame["y"]).all()


@pytest.mark.parametrize(
    ("values", "label"),
    [
        ([0.00001, 0.00003], "≤ 0.00002"),
        ([16777216.25, 16777216.75], "≤ 16,777,216.5"),
        ([16777216, 16777217], "≤ 16,777,216"),
        ([1.23456, 7.89012], "≤ 4.562"),
        ([-1.0, 1.0], "≤ 0"),
        (pd.to_datetime(["2024-04-01", "2024-04-06"]), "≤ 2024-04-03"),
        (pd.to_datetime(["2024-04-01 09:10", "2024-04-01 11:20"]), "≤ 2024-04-01 10:00"),
    ],
)
def test_a_threshold_is_the_plainest_number_that_separates(values, label):
    assert branch_label(one_column(values, "ab"), 1) == label


def test_blanks_can_be_a_split_of_their_own():
    tree = one_column([1, 2, np.nan, np.inf], "aabb")
    assert [branch_label(tree, node) for node in (1, 2)] == ["is not blank", "is blank"]
    assert [rule.condition for rule in all_rules(tree)] == ["x is not blank", "x is blank"]


def test_a_blank_takes_the_larger_branch_where_none_was_seen():
    tree = one_column([1, 2, 3], "abb")
    assert tree.predict(pd.DataFrame({"x": [np.nan]})).tolist() == ["b"]


def test_a_balanced_xor_is_learnt():
    frame = pd.DataFrame({"a": [0, 0, 1, 1] * 25, "b": [0, 1, 0, 1] * 25, "y": list("noon") * 25})
    assert (grow(frame, "y").predict(frame) == frame["y"]).all()


def test_a_tied_leaf_takes_the_first_class():
    assert one_column([1, 1], "ba").predict(pd.DataFrame({"x": [1]})).tolist() == ["a"]


@pytest.mark.parametrize("classes", [2, 5])
def test_a_category_with_500_values_is_divided_and_labelled_briefly(classes):
    codes = np.arange(5000) % 500
    tree = one_column([f"v{code}" for code in codes], codes % classes)
    assert tree.leaf_count == classes
    assert len(branch_label(tree, 1, most_values=3)) < 30
    assert len(branch_label(tree, 1).split(", ")) >= 100


def test_an_ordered_category_is_cut_only_in_its_order():
    levels = pd.Categorical(["low", "mid", "top"] * 2, ["low", "mid", "top"], ordered=True)
    assert one_column(levels, "aba" * 2).leaf_count == 3
    assert one_column(levels.astype(str), "aba" * 2).leaf_count == 2


def test_a_tree_thousands_of_levels_deep_needs_no_recursion():
    frame = pd.DataFrame({"x": range(5000), "y": [0, 1] * 2500})
    tree = grown(frame)
    assert tree.depth.max() > 2000
    assert (tree.predict(frame) == frame["y"]).all()
    assert len(list(all_rules(tree))) == 5000


def test_cancel_stops_the_work():
    class CancelsWhileGrowing(Progress):
        def report(self, stage, fraction=None):
            if str(stage).startswith("Growing"):
                self.cancel()
            super().report(stage, fraction)

    data = Dataset.of(mixed_table(3, rows=30_000), "y", ["real", "whole", "colour"])
    with pytest.raises(Cancelled):
        fit(data, Settings(), CancelsWhileGrowing())


def test_predict_matches_columns_by_name_and_values_loosely():
    frame = penguins()
    tree = grow(frame, "species")
    messy = (
        frame.iloc[:, ::-1]
        .assign(island=frame["island"].str.upper() + " ")
        .rename(columns=str.upper)
    )
    assert (tree.predict(messy.convert_dtypes()) == tree.predict(frame)).all()
    with pytest.raises(CartStudioError, match="flipper_length_mm"):
        tree.predict(frame.drop(columns="flipper_length_mm"))


@pytest.mark.parametrize("labels", [[3, 10], [False, True], ["10", "9"], [0.5, 1.5]])
def test_predict_gives_labels_of_the_targets_own_type(labels):
    answers = one_column([1, 2], labels).predict(pd.DataFrame({"x": [1, 2]})).tolist()
    assert [(type(a), a) for a in answers] == [(type(label), label) for label in labels]


def test_rows_with_a_blank_class_are_left_out_and_counted():
    frame = penguins()
    frame.loc[:4, "species"] = None
    tree = grow(frame, "species")
    assert tree.rows[0] == 339
    assert "5 rows with a blank species" in " ".join(map(str, tree.notices))
    assert len(tree.predict(frame)) == 344


def test_a_number_with_many_values_is_predicted_in_ranges():
    frame = penguins()
    with pytest.raises(CartStudioError, match="ranges"):
        grow(frame, "bill_length_mm", Settings(outcome="classes"))
    even = grow(frame, "body_mass_g", Settings(ranges=3))
    assert np.ptp(even.counts[0]) < 15
    own = grow(frame, "body_mass_g", Settings(ranges=[3500, 5000]))
    assert own.schema.target.classes == ("up to 3500", "over 3500 to 5000", "over 5000")
    assert own.counts[0, 0] == (frame["body_mass_g"] <= 3500).sum()


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"x": [1, 2], "y": ["a", "a"]}), "only one value"),
        (pd.DataFrame({"y": ["a", "b"]}), "no usable column"),
        (pd.DataFrame({"x": [1, 2], "z": ["a", "b"]}), "no column called y"),
        (pd.DataFrame({"x": [], "y": []}), "no values"),
        (pd.DataFrame({"x": range(300), "y": map(str, range(300))}), "at most 200"),
    ],
)
def test_a_table_that_cannot_give_a_tree_is_refused_with_its_cause(frame, cause):
    with pytest.raises(CartStudioError, match=cause):
        grow(frame, "y")


@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": -1},
        {"min_leaf": 0.5},
        {"criterion": "chaid"},
        {"folds": 1},
        {"holdout": 1},
        {"costs": {("Adelie", "Gentoo"): -1}},
        {"costs": {("Adelie", "Adelie"): 1}},
        {"costs": {("Adelie", "Emperor"): 2}},
        {"costs": {("Adelie", "Gentoo"): 0, ("Adelie", "Chinstrap"): 0}},
        {"priors": {"Adelie": 1}},
        {"ranges": 3},
    ],
)
def test_bad_settings_are_refused_in_a_sentence(settings):
    with pytest.raises(CartStudioError, match=r"^[^\n]+\.$"):
        grow(penguins(), "species", Settings(**settings))


def test_true_and_false_are_one_and_zero():
    tree = one_column([True, False, False], "abb")
    assert tree.predict(pd.DataFrame({"x": [1.0, 0.0]})).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "values",
    [
        pd.to_timedelta([1, 2, 7, 9], "h"),
        pd.period_range("2024-01-01", periods=4),
        [pd.Timestamp(f"2024-01-0{n}", tz=zone) for n, zone in enumerate(["UTC", "CET"] * 2, 1)],
    ],
)
def test_durations_periods_and_zoned_times_are_cut_like_numbers(values):
    assert branch_label(one_column(values, "aabb"), 1).startswith("≤")


def test_a_target_cut_by_pandas_is_predicted_in_its_own_intervals():
    frame = pd.DataFrame({"x": range(9), "y": pd.cut(range(9), 3)})
    assert (grown(frame).predict(frame) == frame["y"]).all()


def test_a_shuffled_run_of_whole_numbers_is_a_measurement_if_it_is_headed_as_one():
    """Its values are also those of the row numbers of a file that was once sorted by class."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"speed": random.permutation(100), "noise": random.random(100)})
    assert grow(frame.assign(y=frame["speed"] > 40), "y").leaf_count == 2
