"""A tree for the effect of a treatment: its figures, its honesty and what it refuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, check, grow, segments
from cartstudio.progress import Progress
from cartstudio.tree.edits import Editor
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.splits import Split
from cartstudio.tree.outcomes.effect.arms import FEWEST_IN_AN_ARM
from cartstudio.tree.training_data import training_data
from tests.accuracy.trials import SETTINGS, measured, promised, trial


def model_of(frame, settings=SETTINGS):
    data, _ = training_data(frame, "y", settings, {})
    return fit(data, settings, Progress(), needs_score=False)


def counted(treated, control):
    """A trial with so many results of so many rows in each arm, and a column that tells nothing."""
    arms = [(1, *treated), (0, *control)]
    rows = [(arm, int(at < hits), at % 2) for arm, hits, size in arms for at in range(size)]
    return pd.DataFrame(rows, columns=["arm", "y", "x"])


def test_one_box_has_newcombes_published_interval_from_all_rows():
    table = segments(grow(counted((56, 70), (48, 80)), "y", SETTINGS))
    figures = table[["difference", "likely from", "likely to"]].to_numpy()
    assert figures == pytest.approx(np.array([[0.2, 0.0524, 0.3339]]), abs=1e-4)


@pytest.mark.parametrize(("outcome", "uneven"), [("yes/no", 0.3), ("number", 1.5)])
@pytest.mark.parametrize("treated", [0.5, 0.9])
def test_a_real_difference_is_found_and_predict_gives_it(outcome, uneven, treated):
    frame, effect = trial(8000, 0, outcome, treated, uneven)
    tree = grow(frame, "y", SETTINGS)
    assert tree.column_at[0] == 0
    assert np.abs(tree.predict(frame) - effect).mean() < uneven / 4


def test_an_even_effect_gives_one_box_though_the_columns_predict_the_outcome():
    shares = measured(20, 1000, outcome="number", prognosis=3)
    assert shares["one box"] >= 0.9 and shares["not random"] == 0


def test_segments_of_noise_are_not_flattered():
    shares = measured(15, 1500, replace(SETTINGS, leaves=8))
    assert shares["one box"] < 0.2 and shares["all cover"] >= 0.9


def test_the_best_line_through_segments_that_only_break_even_promises_next_to_nothing():
    shares = promised(25, 1000, 0.3, replace(SETTINGS, leaves=8), outcome="number")
    assert shares["flattery"] < 0.3 and shares["profit covers"] >= 0.9


def test_a_segment_is_measured_on_rows_that_had_no_say_in_it():
    frame, _ = trial(3000, 1, "number", uneven=1.5)
    model = model_of(frame)
    is_measuring = model.data.measuring == 1
    assert not model.data.numbers[is_measuring].any() and is_measuring.sum() in (1500, 1501)
    tree = model.sequence.tree(model.chosen)
    own = frame.assign(leaf=tree.route(model.data.values))[is_measuring]
    means = own.groupby(["leaf", "arm"]).y.mean().unstack()
    assert tree.node_value.prediction[tree.leaves] == pytest.approx(means[1] - means[0])
    overall = frame.groupby("arm").y.mean()
    assert tree.node_value.prediction[0] == pytest.approx(overall[1] - overall[0])


@pytest.mark.parametrize("roles", [{}, {"groups": "g"}, {"weights": "w"}])
def test_the_order_of_rows_changes_nothing(roles):
    frame, _ = trial(2000, 2, uneven=0.35)
    frame = frame.assign(g=np.arange(2000) // 2, w=1 + np.arange(2000) % 3 / 7)
    frame = frame.drop(columns=list({"g", "w"} - set(roles.values())))
    settings = replace(SETTINGS, leaves=4, **roles)
    one, other = (
        grow(each, "y", settings) for each in (frame, frame.sample(frac=1, random_state=0))
    )
    assert one.leaf_count > 1
    pd.testing.assert_frame_equal(segments(one), segments(other))


def test_renaming_categories_deals_the_rows_as_before():
    frame, _ = trial(1000, 1)
    kinds = np.random.default_rng(0).integers(0, 3, 1000)
    one, other = (
        model_of(frame.assign(kind=np.array(names)[kinds])).data.measuring
        for names in (["ash", "elm", "oak"], ["yew", "elm", "oak"])
    )
    assert np.array_equal(one, other)


def test_leaving_a_column_out_deals_the_rows_as_before():
    frame, _ = trial(3000, 1, "number", uneven=1.5)
    halves = [
        fit(training_data(frame, "y", SETTINGS, ticks)[0], SETTINGS, Progress(), needs_score=False)
        for ticks in ({}, {"k": False, "h": False})
    ]
    assert [len(each.data.columns) for each in halves] == [10, 8]
    assert np.array_equal(*(each.data.measuring for each in halves))


def test_a_table_of_counts_has_each_line_in_both_halves():
    lines = [(x, arm, y) for x in "pq" for arm in (0, 1) for y in (0, 1)]
    frame = pd.DataFrame(lines, columns=["x", "arm", "y"])
    frame["n"] = [800, 200, 800, 200, 800, 200, 500, 500]
    tree = grow(frame, "y", replace(SETTINGS, counts="n"))
    assert tree.predict(frame.iloc[[0, -1]]) == pytest.approx([0, 0.3], abs=0.07)


def test_every_leaf_has_enough_of_both_arms_even_after_an_edit():
    frame, _ = trial(4000, 3, treated=0.9)
    model = model_of(frame, replace(SETTINGS, prune="none"))
    tree = model.sequence.tree(-1)
    assert tree.leaf_count > 4
    assert tree.node_value.measuring.rows.min() >= FEWEST_IN_AN_ARM
    root = model.sequence.tree(0)
    editor = Editor(model, root, root.route(model.data.values), Progress())
    root.outcome.check_edited(editor.use_split(0, Split(0, 0.0)))
    with pytest.raises(CartStudioError, match="too small to compare the groups"):
        root.outcome.check_edited(editor.use_split(0, Split(0, 2.5)))


def test_held_out_rows_have_no_part_in_what_is_grown_on():
    model = model_of(trial(1000, 4)[0], replace(SETTINGS, holdout=0.3))
    assert not model.data.numbers[model.held_out].any()
    assert model.sequence.tree(0).node_value.arms.rows.sum() == 700


def test_the_column_that_gives_the_arm_away_is_named():
    tree = grow(trial(2000, 5, leaning=0.6)[0], "y", SETTINGS)
    assert tree.schema.target.confounder == "b"
    assert any("not drawn at random, as “b”" in str(each) for each in tree.notices)


def test_only_its_role_keeps_a_column_from_giving_the_arm_away():
    frame = trial(2000, 5, leaning=0.6)[0]
    assert grow(frame, "y", SETTINGS, ["a", "c"]).schema.target.confounder == "b"
    tree = grow(frame, "y", SETTINGS, after_treatment="b")
    assert tree.schema.target.confounder is None
    assert "b" not in [column.name for column in tree.schema.columns]


def test_arms_that_were_drawn_by_whole_groups_raise_no_alarm():
    random = np.random.default_rng(0)
    shop = np.arange(3000) // 50
    frame = pd.DataFrame({"shop": shop, "size": random.normal(size=60)[shop], "arm": shop % 2})
    frame["y"] = random.normal(size=60)[shop] + random.normal(size=3000)
    tree = grow(frame, "y", replace(SETTINGS, groups="shop"))
    assert tree.schema.target.confounder is None
    assert np.ptp(tree.node_value.estimate(0).interval) > 0.7  # Single rows would give 0.2.


@pytest.mark.parametrize(
    ("name", "treated", "aim"),
    [("y", 60, "more"), ("y", 10, "less"), ("Churned", 60, "less"), ("Bought", 10, "more")],
)
def test_the_aim_goes_by_the_name_and_then_by_the_overall_effect(name, treated, aim):
    frame = counted((treated, 200), (34, 200)).rename(columns={"y": name})
    assert grow(frame, name, SETTINGS).schema.target.aim == aim


@pytest.mark.parametrize(
    ("values", "control"),
    [
        (("0_placebo", "1_drug"), "0_placebo"),
        (("No mail", "Mail"), "No mail"),
        (("B", "Test"), "B"),
    ],
)
def test_the_control_group_is_known_by_its_words(values, control):
    frame = counted((60, 200), (34, 200))
    tree = grow(frame.assign(arm=np.take(values, frame.arm)), "y", SETTINGS)
    assert tree.schema.target.control == control
    assert tree.predict(frame)[0] == pytest.approx(0.13)


@pytest.mark.parametrize(
    ("arms", "settings", "said"),
    [
        (["a", "b", "c"] * 100, {}, "must have two values.* has 3"),
        (["a"] * 300, {}, "must have two values.* has 1"),
        (["a", "b"] * 150, {}, "Say which value"),
        (["a", "b"] * 150, {"control": "c"}, "No row of .* has the value c"),
        ([0] * 3 + [1] * 297, {}, "the control group has 3"),
        ([0, 1] * 150, {"method": "search"}, "standard method"),
    ],
)
def test_what_cannot_be_compared_is_refused(arms, settings, said):
    frame = trial(300, 6)[0].assign(arm=arms)
    with pytest.raises(CartStudioError, match=said):
        grow(frame, "y", replace(SETTINGS, **settings))


def test_rows_without_an_arm_are_left_out_and_that_is_said():
    frame = trial(400, 7)[0]
    tree = grow(frame.assign(arm=frame.arm.mask(frame.index < 25)), "y", SETTINGS)
    assert tree.rows[0] == 375
    assert any("25 rows" in str(each) and "arm" in str(each) for each in tree.notices)


def test_a_newer_trial_bears_the_tree_out_only_if_the_effects_stayed():
    training = trial(6000, 8, uneven=0.3)[0]
    tree = grow(training, "y", SETTINGS)
    same, gone = (trial(6000, 9, uneven=uneven)[0] for uneven in (0.3, 0))
    assert check(tree, same, training, SETTINGS).status == "holds"
    assert check(tree, gone, training, SETTINGS).status == "fails"
    assert check(tree, same[same.arm == 1]).status not in ("holds", "fails")
