import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data.checks.proposed_target import propose_targets
from tests.data.helpers import check_up


def table(rows=200, share=0.5, **columns):
    """Sorted by class, with one honest predictor."""
    classes = np.where(np.arange(rows) < rows * share, "lost", "kept")
    noise = np.random.default_rng(0).normal(size=rows)
    return pd.DataFrame({"noise": noise, "class": classes}).assign(**columns)


def verdicts(frame):
    return {each.column: each.set_aside for each in check_up(frame, "class")}


def is_lost(frame):
    return frame["class"] == "lost"


def number(frame):
    return np.arange(len(frame))


def shuffled(frame):
    return np.random.default_rng(1).permutation(len(frame))


SET_ASIDE = {
    "Customer ID": (lambda f: number(f) + 1001, "identifier"),
    "patientId": (lambda f: shuffled(f) * 37, "identifier"),
    "Column 1": (number, "identifier"),
    "who": (lambda f: [f"secret{n}" for n in number(f)], "identifier"),
    "remark": (lambda f: [f"the secret of row {n}" for n in number(f)], "free text"),
    "site": (lambda f: "secret", "same value"),
    "unused": (lambda f: np.nan, "empty"),
    "status": (lambda f: is_lost(f).map({True: "secret", False: "open"}), "gives the answer away"),
    "refund": (lambda f: f["noise"].where(is_lost(f)), "gives the answer away"),
    "flag": (is_lost, "gives the answer away"),
    "code": (
        lambda f: is_lost(f).astype("Int64").mask(number(f) % 9 == 1),
        "gives the answer away",
    ),
}


@pytest.mark.parametrize(("rows", "share"), [(60, 0.5), (30_000, 0.001)])
@pytest.mark.parametrize("name", SET_ASIDE)
def test_set_aside_with_a_reason_that_quotes_no_value(name, rows, share):
    make, reason = SET_ASIDE[name]
    (finding,) = check_up(table(rows, share, **{name: make}), "class")
    assert (finding.column, finding.set_aside) == (name, True)
    assert name in str(finding) and reason in str(finding) and "secret" not in str(finding)


@pytest.mark.parametrize(
    "make",
    [
        lambda f: f["noise"] + 100 * is_lost(f),
        lambda f: is_lost(f) ^ (number(f) == 7),
        lambda f: f["class"] + (number(f) % 3).astype(str),
        lambda f: pd.Timestamp("2024") + pd.to_timedelta(number(f) ** 2, unit="D"),
    ],
)
def test_what_nearly_gives_the_answer_away_is_only_pointed_out(make):
    assert verdicts(table(hint=make)) == {"hint": False}


def test_real_measurements_are_left_alone():
    frame = table(
        income=lambda f: shuffled(f) * 137 + 20_000,
        depth=lambda f: np.sort(f["noise"]),
        steps=lambda f: np.cumsum(shuffled(f) + 1),
        paid=lambda f: shuffled(f) * 3,
        town=lambda f: (shuffled(f) % 100).astype(str),
        marked=lambda f: np.where(shuffled(f) < 30, "x", None),
    )
    frame["class"] = np.random.default_rng(2).permutation(frame["class"])
    assert verdicts(frame) == {}
    assert verdicts(frame.assign(year=number(frame) + 1800)) == {"year": True}  # It is the clock.


def test_a_value_that_the_sample_misses_still_counts():
    frame = table(50_000, rare=lambda f: number(f) == 31_234, copy=is_lost)
    frame.loc[41_234, "copy"] = True
    assert verdicts(frame) == {"copy": False}


def test_in_a_small_table_a_perfect_predictor_is_kept():
    frame = table(10, x=number, colour=lambda f: np.where(is_lost(f), "red", "blue"))
    assert not any(verdicts(frame).values())


@pytest.mark.parametrize("make", [lambda f: number(f) + 1, is_lost])
def test_the_only_predictor_is_used(make):
    frame = table(only=make, site="a", who=lambda f: number(f).astype(str)).drop(columns="noise")
    assert verdicts(frame) == {"only": False, "site": True, "who": True}


def test_any_ordinary_frame_will_do():
    frame = table(
        40,
        things=lambda f: [[n % 3] for n in number(f)],
        mixed=lambda f: pd.Series([1, "a", None, 2.5] * 10, dtype=object),
        maybe=lambda f: pd.array([True, False, None, True] * 10, dtype="boolean"),
        arrow=lambda f: pd.array([1, 2, None, 4] * 10, dtype="int64[pyarrow]"),
        zoned=lambda f: pd.to_datetime(shuffled(f) ** 2, unit="D", utc=True),
        huge=lambda f: np.where(shuffled(f) < 3, np.inf, shuffled(f) * 5),
        copy=is_lost,
    ).set_axis(["same"] * 40)
    assert verdicts(frame) == {"copy": True}
    assert verdicts(frame.iloc[:0]) == {}
    assert verdicts(frame.assign(**{"class": None})) == {}


def test_reference_sets_have_no_findings_and_their_last_column_is_proposed(shared):
    paths = sorted((shared / "reference").glob("*.csv"))
    assert paths
    for path in paths:
        for frame in (read_table(path).frame, pd.read_csv(path)):
            assert propose_targets(frame)[0] == frame.columns[-1], path.name
            assert check_up(frame, frame.columns[-1]) == (), path.name


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        (
            {"Survived": [0, 1] * 10, "Ticket class": [1, 2] * 10, "Port": list("ab") * 10},
            "Survived",
        ),
        (
            {"kind": list("ab") * 10, "size": np.arange(20) / 3, "id": list(map(str, range(20)))},
            "kind",
        ),
        ({"Wrote": [0, 1] * 10, "Wrote last time": [1, 0] * 10, "Km": np.arange(20) / 3}, "Wrote"),
        ({"sex": list("mf") * 10, "ill": [0, 1] * 10}, "ill"),
        ({"size": np.arange(20) / 3, "price": np.arange(20) / 7}, "price"),
        ({"price": np.arange(20) * 9, "pool": [0, 1] * 10, "area": np.arange(20) / 3}, "price"),
        ({"price": np.arange(20) * 9, "area": np.arange(20) / 3, "sold": [0, 1] * 10}, "sold"),
    ],
)
def test_a_likely_target_is_proposed(columns, target):
    assert propose_targets(pd.DataFrame(columns))[0] == target


def test_the_next_proposals_are_of_other_sorts():
    flags = {f"flag {at}": [0, 1, 1, at % 2] * 10 for at in range(6)}
    frame = pd.DataFrame({"id": range(40), "metraz": np.arange(40) / 3, **flags})
    proposed = propose_targets(frame.assign(czynsz=np.arange(40) * 1000), unlikely={"id"})
    assert proposed[:3] == ["flag 5", "czynsz", "metraz"]
    assert "id" not in proposed
    assert propose_targets(pd.DataFrame({"a": [1, 1], "b": [None] * 2})) == []


@pytest.mark.parametrize("columns", [{"a": [1, 2]}, {"a": [1], "b": [2]}])
def test_no_target_can_be_proposed(columns):
    with pytest.raises(CartStudioError):
        propose_targets(pd.DataFrame(columns))
