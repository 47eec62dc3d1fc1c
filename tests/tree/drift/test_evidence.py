"""A verdict must be earned."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, check, grow
from tests.tree.drift.test_drift import customers, spending


def five_classes(seed, rows):
    frame = customers(seed, rows)
    return frame.assign(y=((frame.x + frame.noise) * 2.5).astype(int).map("kind {}".format))


def claims(seed, rows):
    """Mostly nothing, and now and then a great deal: the spread is many times the average."""
    frame = customers(seed, rows, low=0.03, high=0.2).assign(plan="a")
    amounts = np.random.default_rng([seed, 2]).lognormal(5, 1.1, rows)
    return frame.assign(y=(frame.y == "yes") * amounts)


def profits(seed, rows):
    frame = customers(seed, rows)
    return frame.assign(y=np.sign(frame.x - 0.5) + np.random.default_rng(seed).normal(0, 2, rows))


def shuffled(frame, seed=0):
    return frame.assign(y=np.random.default_rng(seed).permutation(frame.y))


def grown(table, rows=3000):
    return grow(table(0, rows), "y", Settings(leaves=4, folds=2), ["x", "z"])


@pytest.mark.parametrize("table", [customers, five_classes, spending, claims, profits])
def test_unchanged_rows_hold_and_shuffled_or_rescaled_ones_do_not(table):
    tree = grown(table)
    same, spoilt = Counter(), Counter()
    for seed in range(1, 9):
        newer = table(seed, 2500)
        same[check(tree, newer).status] += 1
        for rows in (40, 150, 2500):
            some = newer[:rows]
            spoilt[check(tree, shuffled(some, seed)).status] += 1
            for scale in (0.1, 10) if tree.schema.target.is_number else ():
                spoilt[check(tree, some.assign(y=some.y * scale)).status] += 1
    assert same["holds"] >= 7
    assert spoilt["holds"] <= 1


def test_amounts_cut_to_a_tenth_fail_though_the_gap_is_small_beside_their_spread():
    tree = grown(claims, 8000)
    newer = claims(1, 6000)
    assert check(tree, newer.assign(y=newer.y / 10)).status == "fails"


@pytest.mark.parametrize(("table", "filler"), [(customers, "no"), (spending, 0)])
def test_one_outcome_in_every_row_is_a_placeholder(table, filler):
    drift = check(grown(table), table(1, 400).assign(y=filler))
    assert (drift.status, drift.outcomes) == ("unclear", None)
    assert "placeholder" in drift.verdict


@pytest.mark.parametrize("table", [customers, five_classes, spending])
def test_training_rows_do_not_hide_a_change_with_or_without_the_training_frame(table):
    tree = grown(table)
    old, new = table(0, 3000), table(1, 300)
    for training in (None, old):
        assert check(tree, old, training).status == "unclear"
        assert check(tree, pd.concat([old, new]), training).status == "holds"
        for parts in ([old, shuffled(new)], [shuffled(new), old]):
            drift = check(tree, pd.concat(parts), training)
            assert (drift.status, drift.rows) == ("fails", pytest.approx(300, abs=5))
        mixed = pd.concat([old, shuffled(new)]).sample(frac=1, random_state=0)
        assert check(tree, mixed, training).status in ("fails", "unclear")


def test_training_rows_that_look_like_any_others_are_allowed_for():
    def coarse(seed, rows):
        return customers(seed, rows).round(0).drop(columns="noise")

    old = coarse(0, 3000)
    grown_file = pd.concat([old, shuffled(coarse(1, 400))])
    assert check(grown(coarse), grown_file, old).status == "fails"
