"""Roles come from the values, under any headings and in any order, and spare ordinary tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartstudio import read_table
from cartstudio.data.checks.checkup import decide_roles

TRUST = Path(__file__).parents[2] / "faults" / "trust"


def roles_in(frame, target="y"):
    """The roles other than predictor."""
    roles = decide_roles(frame, target).columns
    return {name: each.role for name, each in roles.items() if each.role != "predictor"}


def noise(rows=400, share=0.3):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=rows), "y": random.random(rows) < share})
    return frame, random


@pytest.mark.parametrize(
    ("file", "target", "column", "role"),
    [
        ("renamed_id", "Relapse", "Patient ID", "group"),
        ("exact_leak_kept", "cancelled", "closed_on", "aside"),
        ("reason_leak", "Churn", "Cancel reason", "aside"),
        ("reason_leak", "Churn", "Customer ID", "identifier"),
        ("number_leak", "valuation", "levy", "aside"),
        ("weight_as_count", "renewed", "Weight", "count"),
        ("measure_as_group", "Price", "Engine", "predictor"),
        ("sparse_identifier", "severity", "report_ref", "aside"),
    ],
)
def test_neither_headings_nor_the_order_of_rows_matter(file, target, column, role):
    frame = read_table(TRUST / f"{file}.csv").frame
    assert decide_roles(frame, target).of(column).role == role
    names = {name: f"zq{at}x" for at, name in enumerate(frame)}
    for other in (frame.sample(frac=1, random_state=0), frame.sort_values(target)):
        found = roles_in(other.rename(columns=names), names[target])
        assert found == {names[name]: each for name, each in roles_in(frame, target).items()}


@pytest.mark.parametrize(("file", "role"), [("renamed_id", "group"), ("weight_as_count", "count")])
def test_roles_are_known_before_the_target_is(file, role):
    assert decide_roles(read_table(TRUST / f"{file}.csv")).having(role)


@pytest.mark.parametrize("heading", ["patient_id", "id_pacjenta", "Nr klienta", "customerid"])
def test_a_heading_tells_a_group_where_the_values_cannot(heading):
    frame, random = noise()
    ids = random.integers(0, 90, 400)
    assert roles_in(frame.assign(**{heading: ids})) == {heading: "group"}
    assert roles_in(frame.assign(q=ids, id_sklepu=ids)) == {}


@pytest.mark.parametrize("rows", [400, 60_000])
@pytest.mark.parametrize("share", [0.1, 0.7])
def test_what_exists_only_once_the_answer_is_known_is_set_aside(rows, share):
    frame, random = noise(rows, share)
    has = frame["y"] & (random.random(rows) < 0.8)
    frame = frame.assign(
        amount=np.where(has, random.gamma(2, 50, rows), 0),
        text=np.where(has, random.choice(["p", "q", "r"], rows), None),
    )
    assert roles_in(frame) == {"amount": "aside", "text": "aside"}


def test_a_word_for_none_is_as_good_as_a_blank():
    frame, random = noise()
    why = np.where(frame["y"], random.choice(["cena", "obsługa", "inne"], 400), "brak")
    assert roles_in(frame.assign(q=why)) == {"q": "aside"}


def test_only_its_heading_tells_a_final_status_from_a_perfect_split():
    frame, random = noise(share=0.7)
    values = np.where(frame["y"], random.choice(["p", "q"], 400), "r")
    assert roles_in(frame.assign(status=values, colour=values)) == {"status": "aside"}


def test_a_weight_is_known_by_its_mean_of_one():
    frame, random = noise()
    weights = random.gamma(2, 1, 400)
    frame = frame.assign(
        q=(weights / weights.mean()).round(3),
        ratio=random.normal(1, 0.2, 400),
        dose=np.tile([0.5, 1.5], 200),
        weight=random.normal(70, 9, 400),
    )
    assert roles_in(frame) == {"q": "aside"}


def test_whole_numbers_that_never_repeat_number_the_rows():
    frame, random = noise(2000)
    frame = frame.assign(
        q=random.choice(50_000, 2000, replace=False),
        income=random.integers(0, 50_000, 2000),
        turnover=random.integers(0, 10**9, 2000),
    )
    assert roles_in(frame) == {"q": "identifier"}


@pytest.mark.parametrize(("rows", "zeros"), [(1000, 30), (6000, 650)])
def test_an_amount_that_is_often_zero_is_no_group(rows, zeros):
    frame, random = noise(rows)
    has_loan = np.arange(rows) >= zeros
    for name, most in (("q", 50_000), ("loans", 9), ("limit", 90_000)):
        frame[name] = random.integers(1, most, rows) * has_loan
    assert roles_in(frame) == {}


def test_a_strong_measurement_stays_and_is_asked_about():
    frame, random = noise(150)
    petal_length = np.where(frame["y"], random.normal(1.5, 0.2, 150), random.normal(5, 0.8, 150))
    roles = decide_roles(frame.assign(petal=petal_length.round(1)), "y")
    assert (roles.of("petal").role, roles.leaks) == ("predictor", ("petal",))


@pytest.mark.parametrize("classes", [2, 6])
def test_a_symptom_of_one_disease_stays(classes):
    frame, random = noise()
    disease = random.integers(0, classes, 400)
    shows = (disease == 0) & (random.random(400) < 0.8)
    frame = frame.assign(y=disease, spots=shows, mould=shows * random.integers(1, 3, 400))
    assert roles_in(frame) == {}


def test_a_value_that_every_row_of_a_rare_class_has_is_no_leak():
    frame, random = noise(share=0.15)
    kind = np.where(frame["y"], "q", random.choice(["p", "q", "r"], 400))
    assert roles_in(frame.assign(kind=pd.Categorical(kind))) == {}


@pytest.mark.parametrize("rows", [8, 14, 28])
def test_a_blackboard_tables_perfect_split_stays(rows):
    is_circle = np.arange(rows) % 2 == 0
    frame = pd.DataFrame(
        {
            "colour": np.where(is_circle, "red", "blue"),
            "corners": np.where(is_circle, 0, 3 + np.arange(rows) % 11),
            "b": np.arange(rows) // 2 % 3,
            "y": np.where(is_circle, "circle", "polygon"),
        }
    )
    assert roles_in(frame) == {}


@pytest.mark.parametrize("heading", ["Engine", "q"])
def test_a_measurement_whose_values_repeat_stays(heading):
    frame, random = noise(1200)
    model = random.integers(0, 60, 1200)
    size, width, doors = random.integers(900, 4000, (3, 60))[:, model]
    frame = frame.assign(**{heading: size}, width=width / 7, doors=doors % 3)
    assert roles_in(frame.assign(y=size + random.normal(0, 900, 1200))) == {}


def test_an_experiments_results_are_not_counts():
    plan = pd.MultiIndex.from_product([list("pqr"), list("uv"), range(2)], names=["a", "b", "y"])
    frame = plan.to_frame(index=False)
    assert roles_in(frame.assign(q=100 + np.arange(12) * 7 % 30)) == {}
    assert roles_in(pd.concat([frame] * 2).assign(q=np.arange(24) * 7 % 30)) == {}
    assert roles_in(frame.assign(q=np.arange(12) * 7 % 30)) == {"q": "count"}


def test_no_ordinary_public_table_loses_a_column(shared):
    paths = sorted((shared / "tables").glob("[mnt]*/*.csv"))
    assert paths
    for path in paths:
        lost = {"time": "aside"} if path.parent.name == "time-to-event" else {}
        assert roles_in(pd.read_csv(path).drop(columns="fold")) == lost, path.name
    for name in ("iris", "soybean"):
        frame = read_table(shared / "reference" / f"{name}.csv").frame
        classes = frame.pop(frame.columns[-1])
        for each in classes.unique():
            # Against the rest, a symptom that matches its disease in every row is a copy of it.
            one = frame.dropna().assign(y=classes == each)
            assert all(one.groupby(aside)["y"].nunique().max() == 1 for aside in roles_in(one))


def test_the_parts_of_a_total_or_an_average_stay_but_are_questioned():
    frame, random = noise()
    low, high, third = random.gamma(4, 5, (3, len(frame))).round(1)
    frame = frame.assign(low=low, high=low + high, third=np.where(frame["a"] > 1, np.nan, third))
    for y, parts in (
        ((low + high / 2).round(1), {"low", "high"}),
        (high, {"low", "high"}),
        (2 * low + high + third, {"low", "high", "third"}),
        (low + high / 2 + random.normal(size=len(frame)), set()),  # These are merely very strong.
    ):
        assert set(decide_roles(frame.assign(y=y), "y").leaks) == parts
