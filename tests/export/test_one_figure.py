"""A figure belongs to the tree shown and its cut-off, and is the same wherever it is given."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.summary import summary_json
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.review import Review
from cartstudio.project.source import Origin
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.answer import action
from cartstudio.wording.figures import review_chart
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.numbers import percent
from cartstudio.wording.scores import summary_line
from tests.project.projects import edited, project_from, project_of

pytestmark = pytest.mark.usefixtures("qapp")


def customers(is_number=False):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 8, (400, 3)), columns=["a", "b", "c"])
    risk = (frame["a"] + frame["b"]) / 14 + random.normal(0, 0.2, 400)
    return frame.assign(y=risk * 100 if is_number else np.where(risk > 0.65, "yes", "no"))


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    return project_of(customers(), tmp_path_factory.mktemp("grown"), leaves=8)


def titles(project, folder):
    export(project, View(), folder / "deck.pptx", ExportOptions("deck"))
    slides = Presentation(folder / "deck.pptx").slides
    return [slide.shapes.title.text for slide in slides]


def texts(project, folder):
    """Of each export that gives a score."""
    found = {}
    for name in ("a.pptx", "a.html", "a.svg", "a.txt", "a.xlsx", "a.json"):
        path = folder / name
        export(project, View(), path, ExportOptions("deck" if name == "a.pptx" else "tree"))
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts = [each for each in archive.namelist() if each.endswith(".xml")]
                found[name] = " ".join(archive.read(each).decode() for each in parts)
        else:
            found[name] = path.read_text("utf-8")
    return found


@pytest.mark.parametrize("is_number", [False, True])
def test_an_edited_tree_is_told_the_same_whichever_tree_it_came_from(is_number, tmp_path):
    before = project_of(customers(is_number), tmp_path, leaves=8)
    project = edited(before if is_number else before.with_cut_off(CutOff("recall", 0.7)))
    assert not any(
        [
            project.assessment.score,
            project.assessment.gains,
            project.assessment.outcomes(),
            project.assessment.unseen(),
        ]
    )
    told = texts(replace(project, size_index=2), tmp_path)
    assert told == texts(replace(project, size_index=1), tmp_path) | {
        name: told[name]
        for name in ("a.pptx", "a.xlsx")  # these hold the time
    }
    assert not any("had not seen" in text or "On unseen" in text for text in told.values())
    assert json.loads(told["a.json"])["score"] is None
    assert "was not tested" in told["a.pptx"]
    assert "edited tree was not validated" in methods_paragraph(project)


def test_the_score_that_an_older_file_kept_from_before_the_edits_is_not_shown(grown):
    older = replace(edited(grown), source=Origin(saved_score=grown.assessment.score))
    assert older.assessment.score is None


def test_a_tree_saved_alone_says_what_its_figures_are_of(grown, tmp_path):
    flagged = grown.with_cut_off(CutOff("share", 0.3))
    save_project(tmp_path / "a.cart", flagged, View(), tree_only=True)
    alone = open_project(tmp_path / "a.cart")[0]
    assert alone.assessment.score == grown.assessment.score
    assert "without the cut-off" in summary_line(alone)
    assert "without the cut-off, accuracy" in methods_paragraph(alone)
    assert "on the training rows" in action(alone).reach


@pytest.mark.parametrize("holdout", [0, 0.4])
def test_the_titles_and_the_window_give_one_figure_at_any_size_and_cut_off(holdout, tmp_path):
    """An unpruned tree has segments of equal chance, which a cut-off may part."""
    whole = project_of(customers(), tmp_path, holdout=holdout, prune="none")
    trees = [whole, Project.of(whole.growth, 3), *[edited(whole)] * bool(holdout)]
    for tree in trees:
        for cut_off in ("5%", "15%", "100 rows", "find 60%"):
            project = tree.with_cut_off(CutOff.parse(cut_off))
            review = Review.of(project)
            figures = {figure.key: figure.value for figure in review.figures}
            assert project.assessment.flagging.catch.recall == pytest.approx(figures["sensitivity"])
            assert project.assessment.flagging.catch.accuracy == pytest.approx(figures["accuracy"])
            found = f" {percent(project.assessment.flagging.catch.recall)} of "
            for text in (
                action(project).reach,
                summary_line(project),
                review_chart(review, "gains").caption,
            ):
                assert found in text
    assert [found in title for title in titles(project, tmp_path) if "unseen" in title] == [True]


def test_every_export_gives_the_accuracy_at_the_cut_off(grown, tmp_path):
    project = grown.with_cut_off(CutOff("recall", 0.95))
    accuracy = project.assessment.flagging.catch.accuracy
    assert accuracy < grown.assessment.score.right - 0.05
    told = texts(project, tmp_path)
    assert all("find at least 95%" in text for text in told.values())
    content = json.loads(told.pop("a.json"))
    assert content["score"]["accuracy"] == pytest.approx(content["figures"]["accuracy"]["value"])
    for text in told.values():
        assert f"{accuracy:.0%} right" in text
        assert f"{grown.assessment.score.right:.0%} right;" not in text
    assert f"accuracy {accuracy:.0%}" in methods_paragraph(project)
    assert f"{grown.assessment.score.right:.1%}" not in methods_paragraph(project)


def test_a_screening_rule_is_in_the_methods(shared):
    project = project_from(shared / "tables/as-published/haemorrhage.csv", "outcome")
    project = project.with_cut_off(CutOff.parse("find 90%"))
    for phrase in (
        "find at least 90% of all Poor",
        "sensitivity was 93%",
        "38 of 41 with Poor",
        "accuracy 65%",
    ):
        assert phrase in methods_paragraph(project)
    assert round(json.loads(summary_json(project, Progress()))["score"]["accuracy"], 2) == 0.65


def test_the_titles_of_a_churn_deck(shared, tmp_path):
    project = project_from(shared / "faults-2.0/work/churn_may.xlsx", "churn")
    flagged = project.with_cut_off(CutOff("share", 0.15))
    assert "75% of" in titles(flagged, tmp_path)[3]
    assert "75% of" in action(flagged).reach
    assert "on the training rows" in action(edited(project)).reach
