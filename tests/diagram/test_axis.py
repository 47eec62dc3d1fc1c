"""A plot's axes and their ticks."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import read_table
from cartstudio.diagram.plot.axis import Axis, number_ticks
from cartstudio.tree.core.dataset import Dataset

pytestmark = pytest.mark.usefixtures("qapp")


def axis_of(values):
    data = Dataset.of(pd.DataFrame({"x": values, "y": np.arange(len(values)) % 2}), "y", ["x"])
    return Axis.of(data.columns[0], data.values[0][:])


def tick_texts(axis):
    return [text for _, text in axis.ticks(axis.span, 600, is_across=True)]


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6))
def test_number_ticks_are_in_range_apart_and_say_where_they_are(low, span):
    places, texts = zip(*number_ticks(low, low + span, span / 10), strict=True)
    assert len(places) >= 3
    assert low - span / 1000 <= places[0] < places[-1] <= low + span * 1.001
    assert np.diff(places).min() >= span / 10.01
    assert [float(text.replace(",", "")) for text in texts] == pytest.approx(
        places, abs=span / 1000
    )


def test_a_column_of_percentages_has_them_on_its_axis(tmp_path):
    (tmp_path / "rates.csv").write_text("x,y\n0%,a\n35%,b\n70%,a\n")
    table = read_table(tmp_path / "rates.csv")
    data = Dataset.of(table.frame, "y", ["x"], readings=table.readings)
    axis = Axis.of(data.columns[0], data.values[0][:])
    assert tick_texts(axis) == [f"{percent}%" for percent in range(0, 71, 10)]


def test_number_ticks_are_round():
    assert [text for _, text in number_ticks(0.05, 0.65, 0.15)] == ["0.2", "0.4", "0.6"]


def test_blanks_get_a_band_below_the_numbers():
    axis = axis_of([1.0, 5.0, np.nan, 9.0])
    blank, least = axis.places(np.array([np.nan, 1.0]))
    assert axis.span[0] < blank < axis.low < least
    assert math.isnan(axis.value_at(blank))
    assert tick_texts(axis)[0] == "blank"
    assert "blank" not in tick_texts(axis_of([1.0, 5.0, 9.0]))


def test_each_category_has_a_band_and_a_tick():
    axis = axis_of(["a", "b", "c", "a"])
    assert tick_texts(axis) == ["a", "b", "c"]
    assert [axis.value_at(place) for place in (-3, 0.4, 0.6, 7)] == [0, 0, 1, 2]


def test_dates_over_years_are_ticked_by_year():
    axis = axis_of(pd.to_datetime(["2019-06-01", "2023-06-01"]))
    assert tick_texts(axis) == ["2020", "2021", "2022", "2023"]


def test_it_opens_on_the_bulk_of_the_rows_and_still_reaches_an_outlier():
    axis = axis_of([*np.linspace(0, 10, 200), 1e6])
    assert axis.opening[0] <= 0 < 10 <= axis.opening[1] < 20
    assert axis.span[1] > 1e6
