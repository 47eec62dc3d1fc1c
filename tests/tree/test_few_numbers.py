"""An outcome of few whole numbers is a number if they fall away as counts do."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings
from cartstudio.project.file import version_2
from cartstudio.tree.core.target import is_in_doubt, is_regression
from tests.project.projects import project_from


def outcome(first, uses):
    return pd.Series(np.repeat(np.arange(len(uses)) + first, uses))


@pytest.mark.parametrize(
    ("first", "uses", "is_number", "in_doubt"),
    [
        (0, [3288, 602, 92, 14, 3, 1], True, False),
        (0, [4141, 782, 174, 30, 24, 9, 12, 12, 5, 1], True, False),
        (0, [20, 75, 140, 200, 190, 160, 100, 60, 30, 14, 5, 2], True, False),
        (1, [300, 210, 150, 80, 50, 20, 9, 4, 1], True, False),
        (0, [100] * 10, False, False),
        (0, [5, 3, 6, 4, 2, 5, 4, 3, 2, 1], False, True),
        (1, [50, 50, 50], False, False),
        (0, [900, 100], False, False),
        (0, [1655, 295, 40], False, True),
        (1, [2118, 2833, 357, 27, 94, 173, 205], False, True),
        (1, [800, 400, 200, 100, 50, 20, 10], False, True),
        (0, [300, 300, 300, 4], False, True),
        (0, [9, 5, 8, 12, 20, 60, 70, 120, 200, 180, 240], False, True),
        (0, [90] * 11, False, True),
    ],
)
def test_counts_are_numbers_and_codes_are_classes(first, uses, is_number, in_doubt):
    series = outcome(first, uses)
    assert (is_regression(series, Settings()), is_in_doubt(series)) == (is_number, in_doubt)


def test_the_settings_overrule_the_values():
    claims = outcome(0, [3288, 602, 92, 14, 3, 1])
    assert not is_regression(claims, Settings(outcome="classes"))
    assert not is_regression(claims, Settings(method="c4.5"))


def test_claims_are_averaged(tmp_path):
    draws = np.random.default_rng(0)
    age = draws.integers(18, 80, 3000)
    claims = draws.poisson(np.where(age < 30, 0.6, 0.12))
    pd.DataFrame({"a": age, "b": claims}).to_csv(tmp_path / "claims.csv", index=False)
    tree = project_from(tmp_path / "claims.csv", "b").tree
    averages = tree.predict(pd.DataFrame({"a": [25, 50]}))
    assert list(averages) == pytest.approx([0.6, 0.12], abs=0.06)


@pytest.mark.parametrize(("labels", "kept"), [([0, 1, 2, 3], "classes"), ([], "auto")])
def test_an_older_project_of_counts_is_regrown_as_classes(labels, kept):
    content = {"target": {"labels": labels}, "settings": {"plain": {"outcome": "auto"}}}
    version_2._keep_numbered_classes(content)
    assert content["settings"]["plain"]["outcome"] == kept
