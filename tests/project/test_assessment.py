"""What is worked out from a project is kept while it holds, and is never another tree's."""

from dataclasses import asdict

import msgspec
import numpy as np
import pandas as pd
import pytest

from cartstudio.project.file import version_2
from cartstudio.project.file.tree_only import without_rows
from cartstudio.tree.explain.cut_off import CutOff
from tests.project.projects import project_of


def graded(tmp_path, low, high):
    x = np.arange(200) % 50
    frame = pd.DataFrame({"x": x + np.arange(200) / 999, "y": np.where(x > 35, high, low)})
    return project_of(frame, tmp_path, folds=3)


def test_a_cut_off_keeps_the_scores_and_an_edit_cannot_reach_them(tmp_path):
    project = graded(tmp_path, "no", "yes")
    marked = project.with_cut_off(CutOff("share", 0.3))
    assert marked.assessment.score is project.assessment.score is not None
    assert marked.assessment.gains is project.assessment.gains is not None
    assert marked.assessment.flagging.count and project.assessment.flagging is None
    edited = marked.with_tree(marked.tree).with_cut_off(CutOff("share", 0.4)).assessment
    assert (edited.score, edited.gains, edited.outcomes()) == (None, None, None)


@pytest.mark.parametrize(
    "old_names",
    [
        {0: "No (0)", 1: "Yes (1)"},
        {3: "Grade 3", 7: "Grade 7"},
        {"Grade 1": "Grade 1", "1": "1"},
        {"No (0)": "No (0)", "not now": "not now"},
    ],
)
def test_the_classes_that_an_old_score_named_become_numbers(tmp_path, old_names):
    project = without_rows(graded(tmp_path, *old_names))
    target = project.tree.schema.target
    score = asdict(project.assessment.score)
    assert [key for key, value in score.items() if isinstance(value, str)] == ["basis"]
    keys = ("commonest", "rarest", "looking_for")
    named = {key: old_names[target.labels[score[key]]] for key in keys}
    content = {"target": msgspec.to_builtins(target), "origin": {"score": score | named}}
    version_2._number_the_classes_of_the_score(content)
    assert content["origin"]["score"] == score
