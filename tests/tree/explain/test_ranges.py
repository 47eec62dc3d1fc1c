"""A segment's range is for new rows, and so allows for the luck that chose the segment."""

import math

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, grow, segments
from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.core.optimism import optimism
from tests.accuracy.new_rows import KINDS, trials
from tests.tree import signals


@pytest.mark.parametrize("kind", ["A plain signal", "Amounts"])
def test_the_first_range_holds_new_rows(kind):
    """The plain intervals of these segments hold them about one time in three."""
    held, _ = trials(KINDS[kind], 500, tables=25, is_scored=False)
    assert held >= 0.88


def test_luck_adds_up_along_the_path_and_is_never_more_than_the_step():
    parent = np.array([-1, 0, 1, 1, 0])
    rows = np.array([400.0, 200, 100, 100, 200])
    means = np.array([0, 1, 1.1, 0.9, -1])
    clear = 2 * math.log(15) * (1 / 200 - 1 / 400)
    expected = [0, clear, clear + 0.1, clear - 0.1, -clear]
    assert optimism(parent, rows, means, np.ones(5), columns=1) == pytest.approx(expected)


def test_a_range_is_widened_only_towards_the_other_rows():
    frame = pd.DataFrame({"x": [0] * 100 + [1] * 100, "y": list("b" * 70 + "a" * 110 + "b" * 20)})
    first, last = segments(grow(frame, "y", Settings(groups=None)), "b").to_dict("records")
    luck = 2 * math.log(15) * 0.45 * 0.55 * (1 / 100 - 1 / 200) / 0.25
    low = wilson_interval(100 * np.array([0.7 - luck, 0.2]), np.array(100))[0]
    high = wilson_interval(100 * np.array([0.7, 0.2 + luck]), np.array(100))[1]
    assert [first["likely from"], last["likely from"]] == pytest.approx(low)
    assert [first["likely to"], last["likely to"]] == pytest.approx(high)


def test_a_number_has_a_range_for_its_average_beside_the_spread_of_its_rows():
    table = segments(grow(signals.skewed_amounts(5000, np.random.default_rng(0)), "y"))
    assert (table["likely from"] >= 0).all()
    assert table["average"].between(table["likely from"], table["likely to"]).all()
    largest = table.loc[table["rows"].idxmax()]
    assert largest["typically from"] < largest["likely from"] < largest["likely to"]
    assert largest["likely to"] < largest["typically to"]
