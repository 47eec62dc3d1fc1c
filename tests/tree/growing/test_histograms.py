"""Counting the columns of few values must give the very tree that sorting them gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import Settings
from cartstudio.data.checks.roles import Roles
from cartstudio.progress import Progress
from cartstudio.tree.core.coded import Coded, narrowed
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.grower import grow_tree
from cartstudio.tree.growing.sorting import SortedRows
from tests.tables import seeds


def survey(seed, rows, classes):
    """With no classes, the outcome is a number."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "rating": random.integers(-2, 3, rows),
            "amount": random.normal(size=rows).round(2),
            "region": random.choice(list("abcdef"), rows),
            "year": random.choice([1990.0, 1993, 2004, 2005, np.nan], rows),
            "flag": random.integers(0, 2, rows),
        }
    )
    frame["region"] = frame["region"].mask(random.random(rows) < 0.1)
    score = frame["rating"] + frame["year"].isna() + (frame["region"] == "b") + frame["amount"]
    score += random.normal(size=rows)
    outcome = (score.rank() * classes // (rows + 1)).astype(int) if classes else score
    return frame.assign(w=random.integers(1, 5, rows) / 2, y=outcome)


def assert_same_either_way(frame, threads=1, **chosen):
    settings = Settings(prune="none", **chosen)
    is_number = frame["y"].dtype == float
    roles = Roles.named(weights=chosen.get("weights"))
    data = Dataset.of(
        frame,
        "y",
        frame.columns[:-2].tolist(),
        kind="number" if is_number else "classes",
        roles=roles,
    )
    model = fit(data, settings, Progress(), needs_score=False)
    schema = model.sequence.tree(0).schema
    coded, plain = (
        SortedRows.of(model.data, model.training, Progress(), settings)
        for settings in (model.settings, None)
    )
    assert coded.layout.codes.shape[0] >= 4
    assert plain.layout.codes.shape[0] == 0
    one = grow_tree(coded, schema, model.settings, lambda _: None, threads)
    other = grow_tree(plain, schema, model.settings, lambda _: None, 1)
    assert np.array_equal(one.counts, other.counts)
    for field in ("branch_count", "blank_branch", "saw_blank"):
        assert np.array_equal(one.nodes[field], other.nodes[field])
    tests, others = one.tests[one.live_tests], other.tests[other.live_tests]
    for field in ("column", "threshold"):
        assert np.array_equal(tests[field], others[field])
    assert tests["gain"] == pytest.approx(others["gain"], abs=1e-8)
    for test, twin in zip(tests, others, strict=True):
        assert one.values_of(test).tolist() == other.values_of(twin).tolist()


@given(
    seeds,
    st.sampled_from([0, 2, 3]),
    st.sampled_from([None, "w"]),
    st.sampled_from(["two-way", "per-value"]),
    st.sampled_from([1, 4]),
    st.booleans(),
)
def test_counting_and_sorting_agree(seed, classes, weights, splits, min_leaf, is_unusual):
    settings = {"weights": weights, "category_splits": splits, "min_leaf": min_leaf}
    if classes and is_unusual:
        settings |= {"criterion": "entropy", "priors": "equal"}
    assert_same_either_way(survey(seed, 120, classes), **settings)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("classes", [0, 2])
def test_they_agree_when_threads_share_large_nodes(classes, threads):
    assert_same_either_way(survey(1, 50_000, classes), threads, max_depth=9)


@pytest.mark.parametrize(
    ("numbers", "is_coded"),
    [
        (np.array([-300, -46, -299]), True),
        (np.array([-128, 126], np.int8), True),
        (np.array([2024.0, np.nan, 1999.0]), True),
        (np.array([0, 255]), False),
        (np.array([1.0, np.inf]), False),
        (np.array([np.nan, np.nan]), False),
        (np.array([2**60, 2**60 + 1]), False),
        (np.append(np.ones(5000), 1.5), False),
    ],
)
def test_narrow_values_read_back_as_they_were(numbers, is_coded):
    values = narrowed(numbers)
    assert isinstance(values, Coded) == is_coded
    assert np.array_equal(values[:], numbers.astype(float), equal_nan=True)
