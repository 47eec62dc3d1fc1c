"""Columns' readable names, and the noun for a row."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.data.checks.roles import ColumnRole, Roles
from cartstudio.data.checks.row_nouns import ROW_NOUNS, hinted_noun
from cartstudio.wording.names import ROW_WORDS, readable, readable_names


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("total_day_minutes", "Total day minutes"),
        ("MonthlyCharges", "Monthly charges"),
        ("tenure", "Tenure"),
        ("NumOfProducts", "Num of products"),
        ("StreamingTV", "Streaming TV"),
        ("customerID", "Customer ID"),
        ("loan_id", "Loan ID"),
        ("HTTPStatus", "HTTP status"),
        ("emp.var.rate", "Emp var rate"),
        ("bill_length_mm", "Bill length (mm)"),
        ("price_per_kg", "Price per kg"),
        ("delinq_2y", "Delinq 2y"),
        ("źródło_danych", "Źródło danych"),
        ("Pick one:<br>A or B", "Pick one: A or B"),
    ],
)
def test_a_name_written_for_a_program_is_shown_as_words(name, shown):
    assert readable(name) == shown


@pytest.mark.parametrize(
    "name",
    ["BMI", "pH", "eGFR", "HbA1c", "PM2.5", "Q1_2", "x", "U.S.", "IDs", "Net Sales", "price in $"],
)
def test_acronyms_and_typed_names_stay(name):
    assert readable(name) == name


def test_what_a_grid_shares_is_dropped_unless_two_items_would_then_read_the_same():
    rate = "How do you rate the following"
    names = (f"{rate}: Price", f"{rate}: Staff", "How much does it matter? [Price]")
    names += ("How much does it matter? [Parking]", "Price: net", "Price: gross")
    shown = readable_names(names)
    assert list(shown.values()) == [names[0], "Staff", names[2], "Parking", *names[4:]]


@given(st.lists(st.text("aAbB_. 1", min_size=1, max_size=5), unique=True, max_size=12))
def test_no_two_columns_get_one_name(names):
    shown = readable_names(tuple(names))
    assert len(set(shown.values())) == len(names)
    assert all(shown.values())


@pytest.mark.parametrize(
    ("headings", "reason", "noun"),
    [
        (["RowNumber", "CustomerId"], "checkup.numbers_rows", "customer"),
        (["nr pacjenta"], "checkup.numbers_rows", "patient"),
        (["id"], "checkup.numbers_rows", "row"),
        (["customer_visit_id"], "checkup.numbers_rows", "row"),
        (["customer_id", "loan_id"], "checkup.numbers_rows", "row"),
        (["patient_id"], "checkup.groups", "row"),
        (["patient_id"], "checkup.repeated_identifier", "row"),
    ],
)
def test_the_noun_comes_from_an_identifier_that_does_not_repeat(headings, reason, noun):
    assert hinted_noun(Roles(dict.fromkeys(headings, ColumnRole.because(reason)))) == noun


def test_every_noun_has_its_phrases():
    assert tuple(ROW_WORDS) == ROW_NOUNS
    people = ROW_WORDS["person"]
    assert (people.counted(1), people.counted(1200)) == ("1 person", "1,200 people")
