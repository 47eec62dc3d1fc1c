"""Tables on which a default can mislead, each held to its right value through the whole job."""

import numpy as np
import pytest

from tests.data.checks.test_roles import TRUST
from tests.project.projects import project_from, project_of
from tests.project.test_roles import predictors, with_role
from tests.tree import signals


def opened(file, target):
    return project_from(TRUST / f"{file}.csv", target)


def score_of(project):
    return getattr(project.assessment.score, "explained", None) or project.assessment.score.right


def columns_used(project):
    return [name for name, _ in project.tree.important_columns()]


@pytest.mark.parametrize(
    ("file", "target", "score", "column", "back"),
    [
        ("renamed_id", "Relapse", 0.52, "Patient ID", "predictor"),
        ("exact_leak_kept", "cancelled", 0.80, "closed_on", "predictor"),
        ("reason_leak", "Churn", 0.84, "Cancel reason", "predictor"),
        ("number_leak", "valuation", 0.63, "levy", "predictor"),
        ("weight_as_predictor", "Churn", 0.84, "Survey weight", "predictor"),
        ("weight_as_count", "renewed", 0.79, "Weight", "predictor"),
        ("measure_as_group", "Price", 0.95, "Engine", "group"),
        ("sparse_identifier", "severity", 0.69, "report_ref", "predictor"),
    ],
)
def test_the_default_is_right_and_one_change_undoes_it(file, target, score, column, back):
    project = project_from(TRUST / f"{file}.csv", target)
    assert score_of(project) == pytest.approx(score, abs=0.025)
    assert (column in predictors(project)) == (back != "predictor")
    undone = with_role(project, column, back)
    assert undone.source.roles.of(column).role == back
    assert (column in predictors(undone)) == (back == "predictor")


@pytest.mark.parametrize(("file", "target"), [("oversampled", "late"), ("near_copies", "left")])
def test_copies_of_noise_give_one_leaf(file, target):
    project = opened(file, target)
    assert project.tree.leaf_count == 1
    assert project.assessment.score.right == pytest.approx(0.5, abs=0.02)


def test_a_table_in_time_order_is_scored_on_later_rows():
    project = opened("time_order", "Backlog")
    assert project.source.roles.clock == "Day"
    assert project.assessment.score.basis == "later-rows"
    assert project.assessment.score.explained < 0


def test_a_weight_that_counts_rows_gives_two_leaves():
    project = opened("weight_as_count", "renewed")
    assert (project.tree.leaf_count, project.assessment.score.rows) == (2, 2000)


def test_codes_for_a_blank_are_not_predicted():
    assert opened("blank_code", "ozone").assessment.score.explained == pytest.approx(0.59, abs=0.02)
    assert opened("code_999", "Hours").tree.mean_value.prediction[0] == pytest.approx(34, abs=0.5)


@pytest.mark.parametrize(
    ("file", "target", "column"),
    [("code_as_number", "cancelled", "pickup_area_id"), ("zipcode", "Churn", "Zipcode")],
)
def test_a_code_is_a_category_that_takes_one_split(file, target, column):
    tree = opened(file, target).tree
    root = tree.schema.columns[tree.column_at[0]]
    assert (root.name, root.kind) == (column, "category")
    assert np.count_nonzero(tree.column_at == tree.column_at[0]) == 1


def test_one_extreme_value_hides_no_split():
    project = opened("one_outlier", "water")
    assert columns_used(project) == ["home"]
    assert not project.assessment.score.is_chance


def test_a_count_is_averaged():
    tree = opened("count_as_classes", "number_of_claims").tree
    assert tree.mean_value.prediction[tree.leaves] == pytest.approx([0.60, 0.12], abs=0.01)


def test_skewed_amounts_are_told_from_skewed_noise(tmp_path):
    random = np.random.default_rng(0)

    def is_chance(strength):
        frame = signals.skewed_amounts(800, random, strength)
        project = project_of(frame.assign(y=frame.y**2), tmp_path, leaves=4, folds=5)
        return project.assessment.score.is_chance

    assert sum(is_chance(1.5) for _ in range(5)) == 0
    assert sum(is_chance(0) for _ in range(10)) >= 9
