"""Every figure follows the user's class shares."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.rules import rules_text
from cartstudio.project.comparing import Comparison
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.file.tree_only import without_rows
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.intervals import wilson_interval
from cartstudio.tree.evaluation.class_scores import training_share
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.comparing import comparison_verdict
from cartstudio.wording.figures import confusion_table
from cartstudio.wording.rules import all_rules
from cartstudio.wording.scores import summary_line
from cartstudio.wording.traces import trace_step
from tests.project.projects import project_from, project_of
from tests.tables import mixed_table

SHARES = {"ill": 1, "well": 9}


def screening(ill=(285, 15), well=(2, 198)):
    """Rows with a (high, low) test. It finds 95% of the ill and 99% of the well."""
    counts = [*ill, *well]
    return pd.DataFrame(
        {
            "test": np.repeat(["high", "low"] * 2, counts),
            "y": np.repeat(["ill", "ill", "well", "well"], counts),
        }
    )


RIGHT = 0.1 * 0.95 + 0.9 * 0.99
ILL_IF_HIGH = 0.095 / (0.095 + 0.009)


@pytest.fixture
def project(tmp_path):
    return project_of(screening(), tmp_path, priors=SHARES)


def test_the_scores(project):
    score = project.assessment.score
    assert (score.rows, score.commonest, score.rarest) == (500, 1, 0)
    assert (score.right, score.baseline, score.rarest_found) == pytest.approx((RIGHT, 0.9, 0.95))
    assert training_share(project.tree) == pytest.approx(RIGHT)
    assert project.growth.model.training_errors / 500 == pytest.approx([0.1, 1 - RIGHT])
    assert "On rows it had not seen, by your class shares" in summary_line(project)
    assert "99% right" in summary_line(project)
    assert confusion_table(project.assessment.outcomes(), ["ill", "well"])[1:] == [
        ["ill", "285", "15", "95%"],
        ["well", "2", "198", "99%"],
        ["Calls right", "91%", "99%", ""],
    ]
    hits, misses = project.assessment.outcomes().tally.ranking(0)
    assert (hits[-1], misses[-1]) == pytest.approx((50, 450))


def test_a_leaf(project):
    rule = next(rule for rule in all_rules(project.tree) if rule.prediction == "ill")
    assert (rule.rows, rule.share) == (287, pytest.approx(ILL_IF_HIGH))
    luck = 2 * np.log(15) * 0.6 * 0.4 * (1 / 287 - 1 / 500) / (285 / 287 - 0.6)
    lows, highs = wilson_interval(np.array([285 - 287 * luck, 285]), np.array(287))
    ends = np.array([lows[0], highs[1]])
    odds = ends / (1 - ends) * (0.1 / 300) / (0.9 / 200)
    assert rule.interval == pytest.approx(odds / (1 + odds))
    assert "91% by your class shares, from 287 rows" in rules_text(project)
    assert trace_step(Trace.of(project.tree, {"test": "high"}), 1) == (
        "Segment: 285 of its 287 rows are ill, which is 91% by your class shares"
    )


def test_another_file_is_weighed_by_its_own_mix(project, tmp_path):
    screening(ill=(5, 5), well=(0, 10)).to_csv(tmp_path / "new.csv", index=False)
    result = classify_file(project, tmp_path / "new.csv")
    assert (result.score.right, result.score.baseline) == pytest.approx((0.95, 0.9))
    assert "95% right on the 20" in result.summary
    assert "by your class shares" in result.summary


def test_the_comparison(project, tmp_path):
    root = Project.of(project.growth, 0)
    assert comparison_verdict(Comparison.of(root, project), project.tree) == (
        "The current tree gets 9% more right of the same 500 unseen rows. "
        "That is more than luck would explain. Both are judged by your class shares."
    )
    plain = project_of(screening(), tmp_path, leaves=1)
    verdict = comparison_verdict(Comparison.of(root, plain), plain.tree)
    assert verdict.startswith("The pinned tree gets 80% more")
    assert verdict.endswith("by the pinned tree's class shares.")


@pytest.mark.parametrize("tree_only", [False, True])
def test_a_saved_file(project, tmp_path, tree_only):
    save_project(tmp_path / "a.cart", project, View(), tree_only=tree_only)
    assert rules_text(open_project(tmp_path / "a.cart")[0]) == rules_text(project)


def test_an_older_tree_only_score_is_not_said_to_follow_the_shares(project):
    counted = replace(project.assessment.score, right=0.966, commonest=0, baseline=0.6)
    alone = without_rows(project)
    older = replace(alone, source=replace(alone.source, saved_score=counted))
    assert "by your class shares" not in summary_line(older)
    assert "grown with your class shares" in summary_line(older)


@pytest.mark.parametrize("method", ["cart", "c4.5"])
@pytest.mark.parametrize("costs", [None, {("class 0", "class 1"): 3}])
def test_every_size_scores_its_mean_recall_under_equal_shares(tmp_path, method, costs):
    frame = mixed_table(3, rows=200, classes=3)
    growth = project_of(frame, tmp_path, priors="equal", costs=costs, method=method).growth
    for step in range(len(growth.model.sequence.leaves)):
        project = Project.of(growth, step)
        confusion = project.assessment.outcomes().confusion()
        recalls = confusion.diagonal() / confusion.sum(axis=1)
        assert project.assessment.score.right == pytest.approx(recalls.mean())
        for rule in all_rules(project.tree):
            assert rule.interval[0] <= rule.share <= rule.interval[1]
            assert costs or not rule.rows or rule.share >= 1 / 3 - 1e-9


def test_biopsy(shared):
    path = shared / "tables/as-published/biopsy.csv"
    project = project_from(
        path, "class", priors={"benign": 95, "malignant": 5}, prune="one-se", groups=None
    )
    assert project.assessment.score.baseline == pytest.approx(0.95)
    assert confusion_table(project.assessment.outcomes(), ["benign", "malignant"])[-1][2] == "80%"
