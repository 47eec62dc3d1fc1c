"""A split's steadiness and a tree's recurrence are two views of the same resamples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio.progress import Progress
from cartstudio.tree.bootstrap import RESAMPLES, Recurrence, SplitStability, resamples
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data

PEOPLE = 40
VISITS = 30


@pytest.fixture(scope="module")
def model():
    """Two columns tell about equally much, and all of one person's visits are nearly alike."""
    random = np.random.default_rng(1)
    a, b = random.normal(size=(2, PEOPLE))
    people = pd.DataFrame({"person": range(PEOPLE), "a": a, "b": b, "y": a + b})
    visits = people.loc[people.index.repeat(VISITS)].reset_index(drop=True)
    visits["y"] += random.normal(scale=0.1, size=len(visits))
    settings = Settings(groups="person", leaves=2)
    data, _ = training_data(visits, "y", settings, {"person": False, "a": True, "b": True})
    return fit(data, settings, Progress())


def test_a_group_is_drawn_whole(model):
    for rows in resamples(model, model.training):
        times = np.bincount(rows, minlength=PEOPLE * VISITS).reshape(PEOPLE, VISITS)
        assert (times == times[:, :1]).all()
        assert times.sum() == PEOPLE * VISITS
        assert times.min() == 0


def test_both_views_agree_on_grouped_rows(model):
    tree = model.sequence.tree(model.chosen)
    column = int(tree.column_at[0])

    def stability(of):
        return SplitStability.of(of, tree.schema, of.training, column, Progress())

    wins = stability(model).wins[column]
    exact = replace(model, settings=replace(model.settings, prune="one-se"))  # No least leaf.
    assert wins == len(Recurrence.of(exact, tree, Progress()).splits[0])
    row_by_row = replace(model, data=replace(model.data, groups=None))
    assert wins + RESAMPLES / 5 <= stability(row_by_row).wins[column]
