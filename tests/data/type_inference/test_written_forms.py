"""Units, ticked options, scales, months and time zones: in training, and in new rows."""

from itertools import combinations

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data.matching import read_like
from cartstudio.data.reading import change_options
from cartstudio.data.values.category_lookup import CategoryLookup
from cartstudio.export.rows.classifying import classify_file
from tests.data.helpers import one_column, said, values
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook
from tests.project.projects import project_from

AMOUNTS = [52, 74, 88, 101, 140, 215]
HEARD = ["Email", "Social media (Facebook, Radio, X)", "Radio", "Friends, family"]


def ticks(options, separator, most):
    sizes = range(1, most + 1)
    return [separator.join(each) for size in sizes for each in combinations(options, size)]


@pytest.mark.parametrize(
    "form",
    [
        *("{} bhp", "{}cc", "{} CC", "{} sq. ft.", "{} Square Feet", "{} kg/m2", "{} l/100 km"),
        *("{} lb-ft", "{}V", "{}k", '{}"', "{} µg/m³", "{} Stück", "{} л.с.", "{}万円", "{} ‰"),
        *("{} ft2", "{} %vol", "{} mg/24h", "{} cmH2O", "{} g CO2/km"),
        *("${}/hour", "€{} per night", "${}K", "AED {}", "Rp {}", "₸{}", "{} years old"),
    ],
)
def test_one_unit_throughout_is_a_number(read, form):
    table = read(one_column(map(form.format, AMOUNTS)))
    assert values(table, "x") == AMOUNTS
    assert "without the unit" in said(table)


@pytest.mark.parametrize(
    "form",
    [
        *(
            "{}A",
            "{}th",
            "{} Main St",
            "{} high street",
            "{} Park Place",
            "{}-300 bhp",
            "{} to 300",
        ),
        *("{}th Grade", "{} years or more"),
        *("{} or more", "ABC {}", "Room {}", "0{}XY", "{}-Jan", "{} March", "{} Q1", "{}X7"),
    ],
)
def test_codes_and_ranges_have_no_unit(read, form):
    cells = [form.format(amount) for amount in AMOUNTS]
    assert values(read(one_column(cells)), "x") == cells


@pytest.mark.parametrize(
    "cells",
    [["2WD", "4WD"], ["9am", "10am", "11am"], ["1 red", "2 red", "3 red", "4 blue", "5 blue"]],
)
def test_kinds_that_start_with_a_number_stay_categories(read, cells):
    assert values(read(one_column(cells * 5)), "x") == cells * 5


def test_a_unit_has_several_spellings_and_another_is_named(read):
    table = read(one_column(["1 room", "2 Rooms", *(f"{n} rooms" for n in range(3, 20)), "9 beds"]))
    assert values(table, "x") == [*range(1, 20), None]
    assert "“9 beds” in row 21" in said(table)


def test_new_rows_may_drop_the_unit_but_not_change_it(read, save):
    trained = read(one_column(f"{amount} bhp" for amount in AMOUNTS))
    new, _ = read_like(save(one_column(["60 BHP", "70", "80bhp"]), "new.csv"), trained.readings)
    assert values(new, "x") == [60, 70, 80]
    text = "x,class\n" + "".join(f"{n} bhp,{'ab'[n > 100]}\n" for n in AMOUNTS * 3)
    tree = project_from(save(text), "class", prune="none", folds=2).tree
    with pytest.raises(CartStudioError, match="is in “PS” here, but was in “bhp”"):
        tree.predict(pd.DataFrame({"x": ["74 PS"]}))


def test_used_cars(shared):
    project = project_from(shared / "tables" / "as-published" / "used_cars.xlsx", "Price")
    units = [project.source.table.readings[name].units for name in ("Mileage", "Engine", "Power")]
    assert units == [("kmpl",), ("CC",), ("bhp",)]
    assert project.assessment.score.explained > 0.65


@pytest.mark.parametrize(
    ("options", "separator", "most"),
    [
        (list("12345"), ",", 2),
        (["1", "2", "3", "10", "12"], ",", 3),
        (list("4321"), ", ", 3),
        (HEARD, ", ", 4),
        (["Bus", "Car, van, or lorry", "Tram [day, night]", "Ferry [day, night]"], ",", 3),
        (HEARD, ";", 2),
    ],
)
def test_ticked_options_may_be_codes_or_hold_commas(read, options, separator, most):
    chosen = [each for size in range(most) for each in combinations(options, size + 1)] * 3
    table = read(one_column(map(separator.join, chosen)))
    assert set(table.frame) == {"class", *(f"x: {option}" for option in options)}
    for option in options:
        assert values(table, f"x: {option}") == ["yes" if option in c else "no" for c in chosen]
    whole = change_options(table, table.notices[0].remedy)
    assert values(whole, "x") == list(map(separator.join, chosen))


@pytest.mark.parametrize(
    "cells",
    [
        "1 1,5 2 2,5 3 3,5 4 4,5 5",
        "1 1,3 1,7 2 2,3 2,7 3 3,3 3,7 4",
        "1,5 1,6 1,7 1,8 1,9 2",
        "1 1,25 1,5 1,75 2 2,25",
        "1 2 3 1,2 2,1 3,2 1,3",
    ],
)
def test_decimal_commas_are_no_ticks(read, cells):
    cells = cells.split() * 5
    assert values(read(one_column(cells)), "x") == [float(c.replace(",", ".")) for c in cells]


def test_ticked_codes_do_not_make_the_comma_a_decimal_mark(read):
    table = read("x\tpay\n" + "".join(f"{each}\t1,250\n" for each in ticks("1234", ",", 2) * 3))
    assert set(values(table, "pay")) == {1250}


@pytest.mark.parametrize(
    ("labels", "measure", "is_ordered"),
    [
        ("Very Inaccurate|Slightly Inaccurate|Slightly Accurate|Very Accurate", "scale", True),
        ("Primary|Secondary|Bachelor|Doctorate", "scale", True),
        ("Sehr wichtig|Eher wichtig|Teils teils|Eher unwichtig|Unwichtig", "unknown", True),
        ("Pas du tout d'accord|Plutôt d'accord|Tout à fait d'accord|Ne sait pas", "ordinal", True),
        ("Strongly agree|Agree|Disagree|Strongly disagree", "nominal", True),
        ("Married|Widowed|Divorced|Separated|Never married", "unknown", False),
        ("North|South|East|West", "nominal", False),
        ("Alabama|Alaska|Arizona", "scale", False),
    ],
)
def test_labelled_scales_keep_the_order_of_their_codes(tmp_path, labels, measure, is_ordered):
    labels = labels.split("|")
    codes = dict(enumerate(labels, 1))
    pyreadstat.write_sav(
        pd.DataFrame({"x": list(codes)[::-1] * 3}, dtype=float),
        tmp_path / "a.sav",
        variable_value_labels={"x": codes},
        variable_measure={"x": measure},
    )
    column = read_table(tmp_path / "a.sav").frame["x"].cat
    assert column.ordered == is_ordered
    assert list(column.categories) == (labels if is_ordered else sorted(labels))


def test_the_files_that_were_misread(shared):
    def table(name):
        return read_table(shared / "faults-2.0" / "reading" / name)

    assert values(table("unknown_unit.csv"), "output")[:2] == [158.5, 167.1]
    assert table("ticks_as_numbers.csv").frame.iloc[3, 1:6].tolist() == ["no"] * 3 + ["yes"] * 2
    assert list(table("ticks_with_commas.csv").frame)[:-1] == [
        f"Heard: {option}"
        for option in ("Email", "Friends, family", "Radio", "Social media (Facebook, Instagram)")
    ]
    scale = table("likert_marked_scale.sav").frame.iloc[:, 0].cat
    assert scale.ordered
    assert list(scale.categories[[0, 2, 5]]) == [
        "Very Inaccurate",
        "Slightly Inaccurate",
        "Very Accurate",
    ]


@pytest.mark.parametrize("value", ["Grade 2", "Plan B", "Other (say)", "50% off", "C++"])
def test_a_final_full_stop_makes_no_other_value(read, value):
    assert values(read(one_column([value, value, f"{value}.", "z"])), "x") == [value] * 3 + ["z"]


@pytest.mark.parametrize(
    "text",
    ["Mar-2018", "MAR2018", "March/2018", "Mär. 2018", "2018-Mar", "3/2018", "03-2018", "Mar-18"],
)
def test_months(read, text):
    assert values(read(one_column([text] * 3)), "x") == [pd.Timestamp("2018-03-01")] * 3


@pytest.mark.parametrize(
    "cells",
    [
        [f"{month}-{day:02}" for month in ("Mar", "May") for day in range(1, 32)],
        ["SET-12", "SET-13", "SET-45"],
        ["OUT-1234", "OUT-1235", "OUT-4410"],
    ],
)
def test_days_and_codes_are_no_months(read, cells):
    assert values(read(one_column(cells)), "x") == cells


@pytest.mark.parametrize(
    "zone",
    ["EET", "MESZ", "AEDT", "MSK", "Uhr MEZ", "Europe/Kyiv", "+0300 EEST", "GMT+2 (Israel Time)"],
)
def test_any_time_zone_is_dropped(read, zone):
    table = read(one_column([f"23.04.2024 14:05 {zone}", f"2024-04-23 2:05:00 PM {zone}"]))
    assert values(table, "x") == [pd.Timestamp("2024-04-23 14:05")] * 2


def test_a_word_for_the_afternoon_is_no_time_zone(read):
    assert read(one_column(["23.04.2024 2:05 nachm"] * 3)).readings["x"].kind == "category"


@pytest.mark.parametrize(
    ("with_form", "without", "new"),
    [
        (["5 Kgs", "6 Kgs", "8 Kgs"], ["5 kg", "6 kg"], "7 KGS"),
        (["2024-04-23 14:05 CET"], ["2024-04-23 14:05"], "2024-04-23 14:05 EET"),
        (["14:05 CET"], ["14:05"], "14:05 EET"),
        (["Mar 2018"], ["2018-03-17"], "3/2018"),
        (["2018-03"], ["2018-03-17"], "3/2018"),
    ],
)
def test_a_rare_form_is_read_in_a_new_file_if_training_had_it(read, save, with_form, without, new):
    path = save(one_column([new]), "new.csv")
    for cells in (with_form, without):
        table = read_like(path, read(one_column(cells)).readings)[0]
        assert (values(table, "x") == [None]) == (cells is without)


def test_a_final_stop_counts_only_where_it_tells_two_categories_apart():
    lookup = CategoryLookup(["Grade 1", "GRADE 2.", "Grade 2"])
    texts = ["grade 1.", "grade 2.", "grade 2"]
    assert list(map(lookup.find, texts)) == [0, 1, 2]
    assert [dict(lookup.spellings())[text] for text in texts] == [0, 1, 2]


def test_new_rows_get_one_answer_everywhere(save):
    """Each column decides the class of a block of rows, so that the tree must read them all."""
    hours = range(6, 18)
    columns = {
        "power": [f"{n}.5 bhp" for n in range(60, 72)],
        "rent": [f"${n}/night" for n in range(60, 72)],
        "screen": [f'{n}"' for n in range(20, 32)],
        "index": [f"{n} kg/m2" for n in range(20, 32)],
        "month": [f"{month:%b-%Y}" for month in pd.date_range("2018-06", periods=12, freq="MS")],
        "short": [f"{month:%b-%y}" for month in pd.date_range("2018-06", periods=12, freq="MS")],
        "seen": [f"2024-04-23 {n:02}:05:09 {('MESZ', 'America/Lima')[n % 2 == 0]}" for n in hours],
        "clock": [f"{(n - 1) % 12 + 1}:05 {'AP'[n > 11]}M {('EET', 'EEST')[n % 2]}" for n in hours],
        "grade": ["Grade 1"] * 6 + ["Grade 2"] * 5 + ["Grade 2."],
        "codes": ["1", "2", "3", "1,2", "1,3", "2,3", "4", "1,4", "2,4", "3,4", "1,2,4", "1,3,4"],
        "heard": [
            *ticks([HEARD[0], HEARD[1], HEARD[3]], ", ", 2),
            *(each for each in ticks(HEARD, ", ", 3) if each.count("Radio") > ("X)" in each)),
        ][:12],
    }
    draws = np.random.default_rng(0)
    blocks = []
    for deciding in (*columns, None):
        places = {name: draws.integers(6, size=24) for name in columns}
        if deciding:
            places[deciding] = np.arange(24) % 6 + 6
        block = {name: np.array(cells)[places[name]] for name, cells in columns.items()}
        blocks.append(pd.DataFrame(block).assign(y=deciding or "neither"))
    rows = pd.concat(blocks, ignore_index=True)
    path = save(rows.to_csv(index=False))
    every = dict.fromkeys(read_table(path).frame, True)
    project = project_from(path, "y", ticks=every, prune="none", folds=2)
    assert project.tree.leaf_count == len(blocks)
    assert classify_file(project, path).frame["prediction"].tolist() == rows["y"].tolist()
    some = rows[::4].reset_index(drop=True)
    assert project.tree.predict(some).tolist() == some["y"].tolist()
    for engine in (in_sqlite, in_duckdb, in_workbook):
        assert engine(project, some) == [(each, None) for each in some["y"]], engine
