"""Why the result moved, as the batch command prints and writes it."""

import json

import pandas as pd
import pytest
from pptx import Presentation

from cartstudio.batch import main
from cartstudio.project.checking import check_file
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.project.projects import project_from
from tests.tree.drift.simulation import subscribers

pytestmark = pytest.mark.usefixtures("qapp")
RULE = "is S00, S01, S02, S03 or S04"


def saved(frame, path):
    frame.rename(columns={"y": "churn"}).to_csv(path, index=False)
    return path


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The tree was not even offered the column in which the change lies."""
    monkeypatch.chdir(tmp_path)
    earlier = saved(subscribers(0, count=3000), tmp_path / "may.csv")
    project = project_from(earlier, "churn", ticks={"state": False}, leaves=4, folds=2)
    save_project("a.cart", project, View())
    save_project("bare.cart", project, View(), tree_only=True)
    saved(subscribers(3, change="five states", count=3000), "july.csv")
    return project


def test_the_print_the_json_and_the_slide_agree(project, tmp_path, capsys):
    assert main(["check", "a.cart", "july.csv", "-o", "out.json", "-o", "out.pptx"]) == 2
    printed = capsys.readouterr().out
    then, now = (pd.read_csv(name).churn.eq("yes").mean() for name in ("may.csv", "july.csv"))
    opening = f"Churn rose from {then:.0%} to {now:.0%}"
    assert f"\n{opening}.\n" in printed
    assert f"Where State {RULE}, it went from" in printed

    content = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert (content["status"], content["verdict"]) == ("fails", printed.splitlines()[0])
    assert [place["rule"] for place in content["moved"]] == [f"state {RULE}"]
    assert content["overall"]["mix"] + content["overall"]["within"] == pytest.approx(now - then)
    assert (len(content["segments"]), content["changed_columns"]) == (4, [])

    (slide,) = Presentation("out.pptx").slides
    title = slide.shapes.title.text.replace("\N{NO-BREAK SPACE}", " ")
    assert title == f"{opening}, most of all where State {RULE}"
    assert content["verdict"] in " ".join(slide.element.xpath("//a:t/text()"))


def test_a_tree_without_rows_says_what_it_could_not_search(project, capsys):
    main(["check", "bare.cart", "july.csv", "-o", "out.pptx"])
    printed = capsys.readouterr().out
    assert "Churn rose from" in printed
    assert "Only the tree's segments were searched" in printed
    assert "S00" not in printed


def test_a_file_without_answers_gets_json_but_no_slide(project, tmp_path, capsys):
    subscribers(1).drop(columns="y").eval("use = use + 0.5").to_csv("new.csv", index=False)
    assert main(["check", "a.cart", "new.csv", "-o", "out.json"]) == 2
    content = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert (content["overall"], content["moved"]) == (None, [])
    assert [each["column"] for each in content["changed_columns"]] == ["use"]
    assert main(["check", "a.cart", "new.csv", "-o", "out.pptx"]) == 1
    assert "no true answers" in capsys.readouterr().err
    assert not (tmp_path / "out.pptx").exists()


def test_an_identifier_is_never_named_even_if_it_was_ticked(tmp_path):
    earlier = subscribers(0).assign(customer_id=range(1500))
    newer = subscribers(1).assign(customer_id=range(1500))
    newer.loc[:300, "y"] = "yes"
    path = saved(earlier, tmp_path / "may.csv")
    project = project_from(path, "churn", ticks={"customer_id": True}, leaves=3, folds=2)
    movement = check_file(project, saved(newer, tmp_path / "july.csv")).movement
    assert movement.is_clear
    assert not movement.places


def test_july_names_the_six_states(shared, tmp_path, capsys):
    folder = shared / "faults-2.0" / "work"
    save_project(tmp_path / "a.cart", project_from(folder / "churn_may.xlsx", "churn"), View())
    main(["check", str(tmp_path / "a.cart"), str(folder / "churn_july.csv")])
    printed = capsys.readouterr().out
    assert "Churn rose from 14% to 20%." in printed
    assert "Where State is CA, FL, NJ, NY, TX or WA, it went" in printed
