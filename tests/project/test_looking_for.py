"""Which of two classes a new tree looks for, and what keeps the usual one."""

import json
from pathlib import Path

import pandas as pd
import pytest

from cartstudio.batch import main
from cartstudio.project.file.opening import open_project
from cartstudio.tree.explain.cut_off import CutOff
from tests.project.projects import project_of


def table(**counts):
    classes = [name for name, count in counts.items() for _ in range(count)]
    return pd.DataFrame({"x": [at // 3 for at in range(len(classes))], "y": classes})


@pytest.mark.parametrize(
    ("counts", "settings", "wanted"),
    [
        ({"circle": 27, "triangle": 33}, {}, None),
        ({"circle": 20, "triangle": 40}, {}, None),
        ({"circle": 18, "triangle": 42}, {}, "circle"),
        ({"circle": 18, "triangle": 42}, {"priors": "equal"}, "circle"),
        ({"No": 27, "Yes": 33}, {}, "Yes"),
        ({"No": 9, "Yes": 51}, {}, "No"),
    ],
)
def test_it_starts_on_a_rare_class_or_a_yes(tmp_path, counts, settings, wanted):
    project = project_of(table(**counts), tmp_path, **settings)
    number = project.looking_for
    assert (None if number is None else project.tree.outcome.classes[number]) == wanted


def test_a_cut_off_takes_the_rarer_class(tmp_path):
    project = project_of(table(circle=27, triangle=33), tmp_path)
    flagging = project.with_cut_off(CutOff("share", 0.45))
    assert (flagging.looking_for, flagging.assessment.flagging.count) == (0, 1)


@pytest.mark.parametrize("name", ["quotes-saved-by-2.cart", "quotes-without-rows.cart"])
def test_an_older_project_keeps_its_class(name):
    saved = Path(__file__).with_name("file") / "version-1" / "kinds" / name
    project = open_project(saved)[0]
    value = project.tree.node_value
    assert value.first_looked_for is None
    assert project.looking_for == value.usually_wanted is not None


def test_the_batch_command_ranks_by_the_rarer_class_and_draws_both(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    table(circle=27, triangle=33).to_csv("t.csv", index=False)
    outputs = ["-o", "t.cart", "-o", "t.json", "-o", "t.svg"]
    assert main(["grow", "t.csv", "--target", "y", "--predictors", "x", *outputs]) == 0
    summary = json.loads(Path("t.json").read_text("utf-8"))
    assert (summary["looking_for"], summary["segments"][0]["rank"]) == ("circle", 1)
    assert "% circle" not in Path("t.svg").read_text("utf-8")
    assert open_project("t.cart")[0].looking_for is None
    assert main(["classify", "t.cart", "t.csv", "--top", "27", "-o", "top.csv"]) == 0
    assert set(pd.read_csv("top.csv")["y"]) == {"circle"}
