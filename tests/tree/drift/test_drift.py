from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from cartstudio import CartStudioError, Settings, check, grow
from cartstudio.tree.drift.checking import dataset_like, drift_of
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.shares import Shift
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.drift import DriftReport


def customers(seed, rows=1500, low=0.1, high=0.5):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.random((rows, 3)).round(3), columns=["x", "z", "noise"])
    frame["plan"] = pd.Categorical(random.choice(list("abcd"), rows))
    chance = np.where(frame.x > 0.6, high, low) + 0.2 * (frame.plan == "a") * (frame.z > 0.5)
    return frame.assign(y=np.where(random.random(rows) < chance, "yes", "no"))


@pytest.fixture(scope="module")
def training():
    return customers(0)


@pytest.fixture(scope="module")
def tree(training):
    return grow(training, "y", Settings(leaves=4))


def test_the_statistic_is_the_g_test_with_yates_correction():
    for table in ([[30, 170], [45, 105]], [[1, 99], [9, 31]], [[0, 50], [12, 8]]):
        (a, b), (c, d) = table
        shares = Shift(np.array([a / (a + b)]), np.array([c / (c + d)]), a + b, c + d)
        expected = chi2_contingency(table, lambda_="log-likelihood").statistic
        assert shares.share_z()[0] ** 2 == pytest.approx(expected)


def test_unchanged_files_seldom_raise_an_alarm_even_for_overgrown_trees():
    sizes = [Settings(leaves=4, folds=2), Settings(prune="none", min_leaf=20, folds=2)]
    sizes += [Settings(prune="none", folds=2), Settings(folds=3)]
    failed = shifted = 0
    for seed in range(40):
        training = customers(seed, 600)
        tree = grow(training, "y", sizes[seed % 4], ["x", "z", "noise", "plan"])
        for at, rows in enumerate((100, 300, 600, 2000, 6000)):
            drift = check(tree, customers([seed, at, 1], rows), training)
            failed += drift.status == "fails"
            shifted += drift.has_shifted
    assert failed <= 10
    assert shifted <= 10


def test_rows_that_were_never_asked_are_left_out_of_both_files():
    training, newer = (customers(seed, 4000) for seed in (0, 1))
    for frame in (training, newer):
        frame["y"] = frame["y"].mask(frame["x"] < 0.4)
    tree = grow(training, "y", Settings(leaves=4))
    drift = check(tree, newer, training)
    assert (drift.status, drift.has_shifted, drift.rows) == ("holds", False, 4000)
    assert "“x”" in check(tree, newer.drop(columns="y"), training).verdict


def test_a_segment_that_changed_fails_the_tree_and_is_the_one_marked(tree, training):
    newer = customers(1, high=0.15)
    drift = check(tree, newer, training)
    assert drift.status == "fails"
    assert drift.verdict.startswith("The tree no longer holds: segment 1 ")
    assert drift.columns == []
    table = drift.table
    assert set(table.change) == {"", "rate down"}
    assert table.rows[table.change == "rate down"].str.contains("x > ").all()
    leaves = tree.route(tree.encode(newer))
    by_leaf = (newer.y == "yes").groupby(leaves).agg(["mean", "size"]).loc[drift.leaves]
    assert table.now[1::2].tolist() == pytest.approx(by_leaf["mean"].tolist())
    assert table.now[::2].tolist() == pytest.approx((by_leaf["size"] / len(newer)).tolist())
    assert table.then[1::2].tolist() == pytest.approx(tree.class_value.shares(drift.leaves)[:, 1])


def test_a_change_shows_in_a_tree_whose_leaves_are_too_small_to_show_it(training):
    tree = grow(training, "y", Settings(prune="none"))
    assert check(tree, customers(1, 500, low=0.5, high=0.1)).status == "fails"


def test_a_huge_file_does_not_fail_on_a_trifle():
    training = customers(0, 100_000)
    tree = grow(training, "y", Settings(leaves=2, folds=2), ["x"])
    newer = customers(1, 100_000, low=0.12, high=0.53)
    drift = check(tree, newer.assign(x=newer.x**1.05), training)
    assert (drift.status, drift.has_shifted) == ("holds", False)


def test_a_new_mix_of_rows_is_named_but_does_not_fail_the_tree(tree, training):
    newer = customers(1, 4000).query("x > 0.5")
    drift = check(tree, newer, training)
    assert drift.status == "holds"
    assert drift.verdict.endswith("though “x” has shifted.")
    assert {"more rows", "fewer rows"} <= set(drift.table.change)
    assert check(tree, newer.drop(columns="y"), training).status == "shifted"
    assert "changed in size" in check(tree, newer.drop(columns="y")).verdict


def test_ranges_new_categories_and_blanks_are_told_apart(tree, training):
    newer = customers(1).drop(columns="y")
    assert check(tree, newer, training).status == "similar"
    assert check(tree, newer.assign(noise=7), training).status == "similar"
    newer["plan"] = newer.plan.cat.rename_categories({"d": "e"})
    newer.loc[:299, "x"] += 1
    newer.loc[:449, "noise"] = np.nan
    shifts = {shift.column.name: shift for shift in check(tree, newer, training).columns}
    assert set(shifts) == {"plan", "x", "noise"}
    assert (shifts["x"].is_outside, shifts["x"].now) == (True, pytest.approx(0.2, abs=0.005))
    assert (shifts["plan"].is_outside, shifts["plan"].now) == (True, (newer.plan == "e").mean())
    noise = shifts["noise"]
    assert (noise.values.kind, noise.now, noise.is_used) == ("blank", 0.3, False)


def test_a_few_rows_get_no_pass_and_none_are_refused(tree):
    assert check(tree, customers(1, 12)).status == "unclear"
    assert check(tree, customers(1, 12).drop(columns="y")).status == "unclear"
    with pytest.raises(CartStudioError, match="no rows"):
        check(tree, customers(1).head(0))
    with pytest.raises(CartStudioError, match="no column called x"):
        check(tree, customers(1).drop(columns="x"))


def test_each_of_many_classes_is_judged_on_its_own_answer():
    def three(seed):
        frame = customers(seed)
        return frame.assign(y=frame.y.where(frame.z < 0.7, "maybe"))

    tree = grow(three(0), "y", Settings(leaves=4))
    assert check(tree, three(1)).status == "holds"
    assert "promised 100% maybe and delivered 0%" in check(tree, customers(1)).verdict


def test_priors_set_the_mix_of_classes_aside(training):
    tree = grow(training, "y", Settings(leaves=3, priors="equal"))
    newer = customers(1, 6000)
    fewer_yes = newer[(newer.y == "no") | (newer.index % 3 == 0)]
    drift = check(tree, fewer_yes)
    assert drift.status == "holds"
    assert drift.outcomes.then[tree.leaves] == pytest.approx(
        tree.class_value.shares(tree.leaves)[:, 1]
    )
    assert drift.outcomes.now[0] == pytest.approx(0.5)
    assert check(tree, customers(1, low=0.5, high=0.1)).status == "fails"


def drift_with(tree, training, frame, **amounts):
    data = replace(dataset_like(tree, frame), **amounts)
    trained = Sample.of(dataset_like(tree, training))
    return DriftReport.of(drift_of(Segments(tree, 1), trained, frame, data))


def test_counts_are_rows_and_weights_weigh(tree, training):
    newer = customers(1)
    times = np.where(newer.y == "yes", 4, 1)
    written_out = drift_with(tree, training, newer.loc[newer.index.repeat(times)])
    counted = drift_with(tree, training, newer, frequencies=times)
    weighted = drift_with(tree, training, newer, weights=times / times.mean())
    pd.testing.assert_frame_equal(counted.table, written_out.table)
    assert weighted.outcomes.now == pytest.approx(written_out.outcomes.now)
    assert weighted.status == "fails"


def test_rows_of_one_group_are_not_taken_for_independent_evidence(tree, training):
    alarms = np.zeros(2, int)
    for seed in range(20):
        groups = np.repeat(np.arange(60), 30)
        visits = customers(seed + 1, 60).take(groups)
        for at, own in enumerate((None, groups)):
            drift = drift_with(tree, training, visits, groups=own)
            alarms[at] += drift.status == "fails" or drift.has_shifted
    assert alarms[0] > 10
    assert alarms[1] <= 2


def spending(seed, rows=800, rise=0.0):
    frame = customers(seed, rows)
    noise = np.random.default_rng([seed, 2]).lognormal(0, 0.7, rows)
    return frame.assign(y=np.where(frame.x > 0.6, 30 + rise, 10) * noise)


def test_averages_are_checked_too():
    alarms = 0
    for seed in range(10):
        tree = grow(spending(seed), "y", Settings(prune=("auto", "none")[seed % 2], folds=3))
        alarms += sum(
            check(tree, spending(100 + 4 * seed + at)).status != "holds" for at in range(4)
        )
    assert alarms <= 2
    tree = grow(spending(0), "y", Settings(leaves=2))
    newer = spending(1, rise=20)
    drift = check(tree, newer, spending(0))
    assert "segment 1 promised an average of" in drift.verdict
    means = newer.y.groupby(tree.route(tree.encode(newer))).mean()
    assert drift.outcomes.now[tree.leaves] == pytest.approx(means.tolist())
    assert check(tree, newer.drop(columns="y")).status == "similar"


@pytest.mark.parametrize("digits", [2, 6, 15])
def test_a_file_that_keeps_other_digits_has_not_shifted(digits):
    weeks = np.random.default_rng(0).choice([92, 183, 275, 360, 1000], 2000) / 7
    training = pd.DataFrame({"weeks": weeks, "y": np.where(weeks > 30, "yes", "no")})
    tree = grow(training, "y", Settings(leaves=2, folds=2))
    for written in (weeks.round(digits), np.nextafter(weeks, 0), np.nextafter(weeks, 999)):
        assert check(tree, pd.DataFrame({"weeks": written}), training).columns == []
    (shift,) = check(tree, pd.DataFrame({"weeks": weeks[weeks > 30]}), training).columns
    assert shift.values == ("up_to", (26.2,))
    (shift,) = check(tree, pd.DataFrame({"weeks": weeks - 1}), training).columns
    assert shift.is_outside
