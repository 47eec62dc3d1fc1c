"""Numbers and dates follow the region, when they are shown and when they are typed."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data.finding import rows_holding
from cartstudio.messages import message
from cartstudio.tree.core.columns import Column
from cartstudio.wording import language
from cartstudio.wording.lists import joined, listing
from cartstudio.wording.typed import (
    AmbiguousNumber,
    as_typed,
    cuts_as_typed,
    number_as_typed,
    read_cuts,
    read_number,
    read_value,
    sought_exactly,
)
from cartstudio.wording.values import cell_text, mean_text, quantity_text, value_text
from tests.project.projects import project_from

REGIONS = ["", "en_US", "en_GB", "pl_PL", "de_DE", "de_CH", "fr_FR", "sv_SE", "hu_HU", "ja_JP"]
SMALL = Column.of("x", pd.Series([0.5, 9.5]))
LARGE = Column.of("x", pd.Series([900.5, 80_000]))
WIDE = Column.of("x", pd.Series([0.5, 80_000]))
DAY = Column.of("x", pd.Series(pd.to_datetime(["2024-01-31"])))


@pytest.fixture
def move_to(monkeypatch):
    return lambda region: monkeypatch.setattr(language, "_in_use", language.Language(region=region))


@pytest.fixture(scope="module")
def columns(tmp_path_factory):
    """The same kinds of column, from an English sheet and from a Polish one."""
    found = []
    for lines in (
        ["a,b,c,d,e,f", '1.25,"$7,100.50",7.5%,1/31/2024,1/31/2024 10:05,1:02:03.5'],
        ["a;b;c;d;e;f", "1,25;7 100,50 zł;7,5%;31.01.2024;31.01.2024 10:05;1:02:03.5"],
    ):
        path = tmp_path_factory.mktemp("sheet") / "t.csv"
        path.write_text("\n".join([*lines, lines[1]]), encoding="utf-8")
        found += [Column.of(name, series) for name, series in read_table(path).frame.items()]
    assert [each.kind for each in found] == (["number"] * 3 + ["date", "time", "duration"]) * 2
    return found


@pytest.mark.parametrize("region", REGIONS)
def test_what_a_field_shows_reads_back_as_the_same_value(region, columns, move_to):
    move_to(region)
    random = np.random.default_rng(REGIONS.index(region))
    for column in columns:
        count = int(random.integers(1001, 9999))
        if column.kind == "number":
            shift = 2 * ("%" in column.reading.units)
            values = [float(f"{count}e{power - shift}") for power in (-3, 0)]
            values.append(-random.random() * 10.0 ** random.integers(-12, 18))
        else:
            day = 19_723 + 31 * (count % 3) + count % 12  # Its day could be a month.
            values = [{"date": day, "time": day * 86_400 + 90.5}.get(column.kind, count + 0.25)]
        assert read_cuts(column, cuts_as_typed(column, values)) == values
        assert read_number(number_as_typed(values[0])) == values[0]


@pytest.mark.parametrize(
    ("region", "column", "text", "value"),
    [
        ("en_US", WIDE, "1,234", 1234),
        ("en_US", WIDE, "1.234", 1.234),
        ("en_US", WIDE, "2,24", 2.24),
        ("de_DE", WIDE, "1.234", 1234),
        ("de_DE", WIDE, "1,234", 1.234),
        ("de_DE", WIDE, "1.5", 1.5),
        ("de_DE", WIDE, "-1.234,5", -1234.5),
        ("de_DE", SMALL, "1.234", 1.234),
        ("pl_PL", WIDE, "1 234,567", 1234.567),
        ("pl_PL", WIDE, "0.125", 0.125),
        ("pl_PL", SMALL, "1.234", 1.234),
        ("pl_PL", LARGE, "71.500", 71_500),
    ],
)
def test_either_mark_is_read_and_the_region_or_the_sizes_settle_a_doubt(
    region, column, text, value, move_to
):
    move_to(region)
    assert read_value(column, text) == value


@pytest.mark.parametrize(
    ("region", "column", "text"),
    [("pl_PL", WIDE, "1.234"), ("en_US", SMALL, "1,234"), ("en_US", LARGE, "1.234")],
)
def test_a_doubt_that_nothing_settles_is_asked_about(region, column, text, move_to):
    move_to(region)
    with pytest.raises(AmbiguousNumber, match=r"Type 1234 or 1[.,]2340\."):
        read_value(column, text)


@pytest.mark.parametrize(
    ("region", "shown", "doubtful"),
    [
        ("en_US", "04/03/2024", "04/03/24"),
        ("en_GB", "03/04/2024", "3/4/2024"),
        ("pl_PL", "03.04.2024", "3/4/2024"),
        ("de_DE", "03.04.2024", "3.4.2024"),
        ("en_US", "04/03/2024", "3.4.2024"),
        ("", "2024-04-03", "3 April 2024"),
    ],
)
def test_dates_are_shown_and_read_in_the_regions_order(region, shown, doubtful, move_to):
    move_to(region)
    day = read_value(DAY, "2024-04-03")
    assert as_typed(DAY, day) == value_text(DAY, day) == shown
    assert cell_text(pd.Timestamp("2024-04-03")) == shown
    assert read_value(DAY, doubtful) == day


def test_a_list_of_decimal_commas_has_semicolons(move_to):
    assert listing(["1,200", "3,400", "5"]) == "1,200, 3,400 and 5"
    move_to("de_DE")
    assert listing(["1,5", "2", "{3}"]) == "1,5; 2 and {3}"
    assert (joined(["1,5", "2"]), joined("ab")) == ("1,5; 2", "a, b")
    assert cuts_as_typed(WIDE, [150, 250]) == "150; 250"
    for text in ("1,5; 2,5", "1,5, 2,5", "1.5 2.5"):
        assert read_cuts(WIDE, text) == [1.5, 2.5]
    assert read_cuts(WIDE, "10 250") == [10, 250]
    move_to("pl_PL")
    assert read_cuts(WIDE, "10 250") == [10_250]


def test_a_columns_thousands_are_marked_in_all_of_its_values_or_in_none():
    assert [quantity_text(LARGE, value) for value in (1900, 71_500)] == ["1,900", "71,500"]
    assert quantity_text(Column.of("year", pd.Series([1990, 2024])), 2015) == "2015"


def test_an_error_about_cuts_has_the_regions_numbers(move_to):
    move_to("pl_PL")
    error = CartStudioError(message("editing.none_between", low="1.5", high="2.5"))
    assert "over 1,5 and up to 2,5." in str(error)


def test_a_cell_is_found_as_the_grid_shows_it(move_to):
    move_to("pl_PL")
    days = pd.to_datetime(["2024-03-04", "2024-04-03"])
    frame = pd.DataFrame({"x": [2.24, 224], "day": days, "code": ["1.5", "3,5"]})
    for row in range(2):
        for text in map(cell_text, frame.iloc[row]):
            assert rows_holding(frame, text, sought_exactly(text)).tolist() == [row]


def test_an_average_year_has_no_thousands_mark(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("\n".join(["x,year", *(f"{at},{2000 + at // 3}" for at in range(62))]))
    means = project_from(path, "year", outcome="number").tree.mean_value
    assert mean_text(means, 2015.64) == "2015.64"
