"""The ranges of a column's bars on the first slide."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.explain.drivers import Driver
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data

X, SIDE = np.arange(2000) // 2 % 100, np.arange(2000) % 2


@pytest.mark.parametrize(
    ("y", "ends"),
    [
        (10 * SIDE + (1 + SIDE) * (X > 50 + 2 * SIDE), [52.5, np.inf]),
        (10 * SIDE + (1 + SIDE) * (X > 50 + 20 * SIDE), [50.5, 70.5, np.inf]),
        (10 * (X > 50) - 3 * (X > 52), [50.5, 52.5, np.inf]),
    ],
)
def test_a_narrow_range_has_a_bar_only_if_the_tree_sets_it_apart(y, ends):
    settings = Settings(outcome="number", prune="none", folds=2, groups=None)
    data = training_data(pd.DataFrame({"x": X, "side": SIDE, "y": y}), "y", settings, {})[0]
    model = fit(data, settings, Progress())
    driver = Driver.of_rows(model.sequence.tree(-1), 0, data, model.training)
    assert [group.high for group in driver.groups] == ends
