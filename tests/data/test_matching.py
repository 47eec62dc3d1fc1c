from datetime import date

import pandas as pd
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data.matching import match_columns, read_like
from tests.data.helpers import TYPED, said, values


@pytest.fixture(scope="module")
def readings():
    return read_table(TYPED / "thousands_german.csv").readings


def test_columns_are_matched_exactly_and_then_loosely_but_never_by_a_toss():
    assert match_columns(["Order date", "x", "gone"], ["X", "ORDER_DATE ", "x"]) == {
        "Order date": "ORDER_DATE ",
        "x": "x",
    }
    assert match_columns(["age"], ["Age", "AGE"]) == match_columns(["a b", "a_b"], ["AB"]) == {}
    assert match_columns(["a", "A"], ["a"]) == {"a": "a"}


def test_values_are_read_as_in_training_and_also_kept_untouched(save, readings):
    text = (
        "outcome;BRANCH_CODE;extra;Amount;Order date\nLATE ;120;007;1.234;03/04/2024\nn/a;300;;x;\n"
    )
    table, untouched = read_like(save(text), readings)
    assert {name: values(table, name) for name in table.frame} == {
        "Branch code": ["120", "300"],
        "Amount": [1234, None],
        "Order date": [pd.Timestamp("2024-04-03"), None],
        "Outcome": ["late", None],
    }
    assert untouched.to_csv(sep=";", index=False, lineterminator="\n") == text


def test_the_new_files_own_evidence_wins(save, readings):
    text = "Amount,Order date,other,shipped\n1.234,03/04/2024,0.5,04/25/2024\n"
    table, _ = read_like(save(text), readings)
    assert table.frame.iloc[0].tolist() == [1.234, pd.Timestamp("2024-03-04")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("City\nOslo\n", 1),
        ("Items\n5\n\n7\n", 2),
        ("City,Items,Outcome\nOslo,1,late\nMean,2,\nRome,3,late\nAverage,4,\n", 4),
        ("City,Items\nOslo,1\nBonn,2\nRome,3\nTotal,6\n", 3),
        ("City,Amount,Items,Outcome\nOslo,,,\n", 1),
        ("City,Amount,Items,Outcome\nOslo,,,\n,,4,\nŁódź,5,6,late\nRome,,,\n\nBonn\n", 5),
        ("City,Amount,Items,Outcome\nOslo,soon,many,\nRome,1,2,\nBonn,1,2,\nNew York City,,,\n", 4),
        (
            "New\n\nCity,Amount,Items,Outcome\nOslo,1,2,\nRome,,,\n\nSource: the order book\n",
            2,
        ),
    ],
)
def test_thin_rows_and_tiny_files_survive(save, readings, text, rows):
    table, untouched = read_like(save(text), readings)
    assert len(table.frame) == len(untouched) == rows


def test_renames_add_to_the_matches(save, readings):
    path = save("Town,items\nOslo,3\n")
    table, untouched = read_like(path, readings, renames={"City": "Town"})
    assert (list(table.frame), list(untouched)) == (["City", "Items"], ["Town", "items"])
    with pytest.raises(CartStudioError, match="no column called “Place”"):
        read_like(path, readings, renames={"City": "Place"})


def test_a_file_with_none_of_the_columns_gives_its_headings(save, readings):
    table, untouched = read_like(save("a,b\n1,2\n"), readings)
    assert (table.frame.shape, list(untouched)) == ((1, 0), ["a", "b"])


def test_a_workbooks_values_stay_native(workbook, readings):
    rows = [["Branch code", "Order date", "Insured", "mixed"], [7, date(2024, 4, 3), True, 1.5]]
    table, untouched = read_like(workbook(new=[*rows, [120, None, False, "x"]]), readings)
    assert untouched.iloc[0].tolist() == rows[1]
    assert (values(table, "Branch code"), values(table, "Insured")) == (
        ["007", "120"],
        ["yes", "no"],
    )
    assert "“7” into “007”" in said(table)


def test_na_means_what_it_meant_in_training(read, save):
    trained = read("land,sex,mass\nNA,NA,NA\nZA,male,1\nBW,other,2\n").readings
    table, _ = read_like(save("land,sex,mass\nNA,NA,5\n"), trained)
    assert (values(table, "land"), values(table, "sex")) == (["NA"], [None])
