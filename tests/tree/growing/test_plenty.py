"""What changes with plenty of rows."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import PLENTY_OF_ROWS
from cartstudio.tree.evaluation.resampling import fold_count
from cartstudio.tree.fitting import fit
from cartstudio.tree.search import boosting


def dataset(outcome, rows=PLENTY_OF_ROWS, as_number=False):
    random = np.random.default_rng(0)
    a, b = random.integers(0, 40, (2, rows))
    frame = pd.DataFrame({"a": a, "b": b, "c": random.normal(size=rows)})
    frame["y"] = outcome(a, b, random.random(rows))
    return Dataset.of(frame, "y", ["a", "b", "c"], kind="number" if as_number else "classes")


@pytest.mark.parametrize("as_number", [False, True])
def test_stopping_early_gives_the_tree_that_pruning_would(as_number):
    def outcome(a, b, luck):
        chance = 0.05 + 0.3 * (a > 25) + 0.2 * ((a > 10) & (b < 8)) + 0.05 * (b > 30)
        return (chance + luck) * 1000 if as_number else luck < chance

    data = dataset(outcome, as_number=as_number)
    early = fit(data, Settings(), Progress())
    full = fit(data, Settings(leaves=PLENTY_OF_ROWS), Progress())
    assert early.sequence.leaves[-1] < full.sequence.leaves[-1] / 20
    assert early.sequence.leaves[early.recommended] > 4
    assert early.leaf_of_row(early.recommended).tolist() == (
        full.leaf_of_row(full.recommended).tolist()
    )


def test_the_search_stops_early_too(monkeypatch):
    def outcome(a, b, luck):
        return (a > 29) | ((a // 5 + b // 20) % 2 == 1) & (a < 10) ^ (luck < 0.1)

    monkeypatch.setattr(boosting, "_TREES", 2)
    model = fit(dataset(outcome), Settings(method="search"), Progress(), needs_score=False)
    assert model.sequence.leaves[-1] < 200
    assert model.training_errors[model.recommended] < 0.08 * PLENTY_OF_ROWS


def test_a_signal_that_the_root_cannot_see_is_still_found():
    data = dataset(lambda a, b, luck: (a < 20) ^ (b < 20) ^ (luck < 0.1))
    model = fit(data, Settings(), Progress())
    assert model.validation.errors[model.recommended] < 0.15 * PLENTY_OF_ROWS


@pytest.mark.parametrize(
    "rows, share, folds",
    [(99_000, 0.5, 10), (100_000, 0.5, 3), (100_000, 0.01, 10), (500_000, 0.5, 2)],
)
def test_folds_are_fewer_only_while_every_class_has_plenty(rows, share, folds):
    data = dataset(lambda a, b, luck: luck < share, rows)
    assert fold_count(data, data.labelled, Settings()) == folds
    assert fold_count(data, data.labelled, Settings(folds=7)) == 7
