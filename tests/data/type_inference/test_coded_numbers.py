"""Numbers that are codes, for a blank or for a category, are known by their values."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import read_table
from cartstudio.data.reading import change_options
from cartstudio.export.rows.classifying import classify_file
from tests.data.helpers import one_column, said, values
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook
from tests.project.projects import project_from

HOURS = [*range(19, 50)]


def remedied(table, label):
    (notice,) = [each for each in table.notices if each.remedy_text == label]
    return change_options(table, notice.remedy)


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (HOURS, [999] * 3),
        (HOURS, [-200] * 3),
        (HOURS, [-99, -99, 9998, 9999]),
        ([n / 10 for n in range(-60, 420, 7)], [-32768] * 2),
        ([n / 10 for n in range(-60, 420, 7)], [9999.9] * 2),
        ([1, 2, 3, 4, 5] * 4, [98, 99, 99]),
        ([*range(0, 90_000, 1500)], [-9] * 3),
        ([*range(28)], [999] * 700),
    ],
)
def test_a_far_and_repeated_code_is_blank_with_one_click_back(read, real, codes):
    table = read(one_column([*real, *codes], heading="qzx"))
    assert values(table, "qzx") == real + [None] * len(codes)
    assert values(remedied(table, "Keep as numbers"), "qzx") == real + codes


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("qzx", [*range(18, 100), 99, 99]),
        ("qzx", [-1, 0, 1] * 9),
        ("qzx", [*range(-1, 40)] * 3),
        ("qzx", [9, 19, 29, 49, 999] * 5),
        ("qzx", [*range(9, 200, 10), 999, 999]),
        ("qzx", [20, 25, 30, 99] * 5),
        ("qzx", [*range(5, 900, 7), 999, 999]),
        ("qzx", [*HOURS, 500, 500]),
        ("qzx", [*HOURS, 999]),
        ("Price", [*HOURS, 999, 999]),
        ("Cena netto", [*HOURS, 999, 999]),
    ],
)
def test_a_price_or_an_outlier_stays(read, heading, cells):
    assert values(read(one_column(cells, heading=heading)), heading) == cells


def test_a_doubtful_code_is_offered_unless_another_column_settles_it(read):
    wide = [*range(2, 1500, 50), -200, -200, -200]
    alone = read(one_column(wide))
    assert values(alone, "x") == wide
    assert values(remedied(alone, "Read as blank"), "x")[-3:] == [None] * 3
    both = read(pd.DataFrame({"x": wide, "z": [*HOURS[:30], -200, -200, -200]}).to_csv(index=False))
    assert values(both, "x") == [*wide[:-3], None, None, None]


def areas(codes, effects, rows=1200):
    draws = np.random.default_rng(0)
    at = draws.integers(len(codes), size=rows)
    left = np.where(draws.random(rows) < np.asarray(effects)[at], "yes", "no")
    return pd.DataFrame(
        {"qzx": np.asarray(codes)[at], "w": draws.integers(48, size=rows), "y": left}
    )


ARBITRARY = np.random.default_rng(1).choice([0.1, 0.7], 30)


@pytest.mark.parametrize("codes", [range(1, 31), range(10_007, 99_000, 2971)])
def test_codes_are_categories_under_any_heading_with_one_click_back(read, codes):
    rows = areas(codes, ARBITRARY)
    table = read(rows.to_csv(index=False))
    assert values(table, "qzx") == rows["qzx"].astype(str).tolist()
    assert table.readings["w"].kind == "number"
    assert values(remedied(table, "Read as numbers"), "qzx") == rows["qzx"].tolist()


@pytest.mark.parametrize(
    ("codes", "effects"),
    [
        (range(30), np.linspace(0.1, 0.9, 30)),
        (range(30), 0.5 + 0.4 * np.sin(np.arange(30) / 2)),
        (range(30), [0.9] + [0.1] * 29),
        (range(30), [0.3] * 30),
        (range(1990, 2020), ARBITRARY),
    ],
)
def test_a_trend_a_wave_a_spike_and_years_stay_numbers(read, codes, effects):
    assert read(areas(codes, effects).to_csv(index=False)).readings["qzx"].kind == "number"


def test_a_trait_of_a_named_thing_stays_a_number(read):
    rows = areas(range(100, 130), ARBITRARY)
    rows["town"] = [f"Town {n * 7 % 30}" for n in rows["qzx"]]
    assert read(rows.to_csv(index=False)).readings["qzx"].kind == "number"


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("zipcode", "category"),
        ("Kod pocztowy", "category"),
        ("StoreID", "category"),
        ("id_sklepu", "category"),
        ("Lines of code", "number"),
    ],
)
def test_a_heading_decides_where_the_values_cannot(read, heading, kind):
    table = read(one_column([98178, 98125, 98028] * 40, heading=heading))
    assert table.readings[heading].kind == kind


def test_new_rows_read_both_kinds_of_code_as_training_did_everywhere(save):
    rows = areas(range(1, 31), ARBITRARY)
    rows.loc[::8, "w"] = 999
    rows["y"] = np.where(ARBITRARY[rows["qzx"] - 1] > 0.5, "yes", "no")
    rows.loc[::8, "y"] = "unasked"
    rows.loc[rows["w"].between(40, 47), "y"] = "late"
    rows.loc[1::50, "y"] = "yes"  # Without these, the area would be a copy of the outcome.
    project = project_from(save(rows.to_csv(index=False)), "y", max_depth=3, folds=2)
    assert project.source.readings["w"].blank_codes == (999,)
    assert project.source.readings["qzx"].kind == "category"
    # The new rows are too few to show that either is a code.
    new = rows.iloc[[0, *range(2, 8), *range(9, 16)]].reset_index(drop=True)
    expected = new.pop("y").tolist()
    assert set(expected) == {"yes", "no", "unasked", "late"}
    path = save(new.to_csv(index=False), "new.csv")
    assert classify_file(project, path).frame["prediction"].tolist() == expected
    assert project.tree.predict(new).tolist() == expected
    for engine in (in_sqlite, in_duckdb, in_workbook):
        assert engine(project, new) == [(each, None) for each in expected], engine


def test_public_tables(shared):
    bank = read_table(shared / "tables/as-published/bank_marketing.csv")
    assert bank.frame["pdays"].max() == 27
    assert "999 in 39,673 rows stood for a blank" in said(bank)
