"""A suggested change matters, rests on enough rows, and states the whole range that is true."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.project.what_if import changes_that_matter
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.records import record_answer, what_if
from tests.project import projects


@pytest.fixture
def project_of(tmp_path):
    return lambda frame, target="y", **options: projects.project_of(
        frame, tmp_path, target, **options
    )


def steps(*shares, rows=100):
    """Each whole number of x has its own share of yes."""
    outcomes = [np.where(np.arange(rows) < share * rows, "yes", "no") for share in shares]
    return pd.DataFrame({"x": np.repeat(range(len(shares)), rows), "y": np.concatenate(outcomes)})


def advice(project, **entries):
    return [what_if(project, change) for change in changes_that_matter(project, entries)]


def test_a_share_that_only_edges_past_a_half_is_passed_over(project_of):
    project = project_of(steps(0.56, 0.46, 0.05, 0.1), prune="none")
    assert advice(project, x=0.0) == ["If x were 2, it would be 5% yes."]


def test_with_a_cut_off_the_change_leaves_or_joins_the_flagged_segments(project_of):
    project = project_of(steps(0.9, 0.7, 0.1, 0.0), prune="none")
    project = project.with_cut_off(CutOff("share", 0.25))
    assert advice(project, x=0.0) == ["If x were 1, it would be 70% yes, and no longer flagged."]
    assert advice(project, x=3.0) == ["If x were 0 or less, it would be 90% yes, and flagged."]


def test_a_class_that_no_leaf_predicts_still_gets_advice(project_of):
    project = project_of(steps(0.2, 0.15, 0.02, 0.01, 0.01, 0.01), prune="none")
    assert advice(project, x=0.0) == ["If x were 2, it would be 2% yes."]


def test_a_tiny_segment_is_passed_over_but_bounds_the_range(project_of):
    y = np.repeat(["ash", "birch", "ash", "birch", "elm"], [100, 2, 100, 100, 100])
    project = project_of(pd.DataFrame({"x": range(len(y)), "y": y}), prune="none")
    assert advice(project, x=50.0) == [
        "If x were from 202 to 301, it would be birch.",
        "If x were 302 or more, it would be “elm”.",
    ]


@pytest.mark.parametrize("column", ["number", "kind"])
def test_the_range_is_just_the_values_that_give_the_other_class(project_of, column):
    random = np.random.default_rng(0)
    number, kind, other = random.integers(0, 12, (3, 900))
    y = ((number + other / 2) // 6 + (kind % 3 == 0)).astype(int) % 3
    frame = pd.DataFrame({"number": number, "kind": [*map(chr, kind + 97)], "other": other})
    project = project_of(frame.assign(y=np.array(["ash", "elm", "oak"])[y]), leaves=14)
    tree = project.tree
    checked = 0
    for entries in frame.astype({"number": float, "other": float}).head(25).to_dict("records"):
        for change in changes_that_matter(project, entries, set(frame) - {column}):
            ((own, allowed),) = change.changes
            tried = own.categories or list(map(float, range(12)))
            answers = [Trace.of(tree, entries | {column: each}).prediction for each in tried]
            is_true = np.array(answers) == tree.class_value.label(change.node)
            is_stated = np.array([allowed.holds(value) for value in range(12)])
            beside = np.convolve(is_stated, [1, 1, 1], "same") > 0
            assert (is_stated == (is_true if own.categories else is_true & beside)).all()
            checked += 1
    assert checked > 5


@pytest.mark.parametrize(
    ("target", "x", "sentence"),
    [
        ("Churn", 0.0, "This record has an 80% chance of “Churn”"),
        ("Do you smoke?", 1.0, "This record has a 20% chance of “yes”"),
        ("Do you smoke?", 2.0, "This record: the tree answers “no”"),
        ("Churn", 2.0, "This record is “no”"),
    ],
)
def test_the_answer_reads_well_for_any_name(project_of, target, x, sentence):
    frame = steps(0.8, 0.2, 0.0).rename(columns={"y": target})
    project = project_of(frame, target, prune="none")
    assert record_answer(project, Trace.of(project.tree, {"x": x}).leaf, None) == sentence
