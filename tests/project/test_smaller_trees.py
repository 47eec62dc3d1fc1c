"""What a project says of a tree that is smaller than the one first shown."""

from dataclasses import replace

import numpy as np

from cartstudio.project.comparing import Comparison
from cartstudio.project.state import Project
from cartstudio.ui.state.samples import SAMPLES
from cartstudio.wording.comparing import comparison_verdict
from tests.project.projects import project_from

CHURN = SAMPLES[0]


def test_trees_that_agree_on_every_row_have_no_leader():
    current = project_from(CHURN.path, CHURN.target)
    pinned = Project.of(current.grown, current.size_index - 1)
    unseen = [each.assessment.unseen() for each in (pinned, current)]
    assert unseen[1].lead_over(unseen[0], current.grown.data).gain != 0
    comparison = Comparison.of(pinned, current)
    assert len(comparison.disagreeing) == 0
    assert "neither is ahead" in comparison_verdict(comparison, current.tree)


def test_the_plot_keeps_its_columns_while_the_tree_asks_about_one_of_them():
    project = project_from(CHURN.path, CHURN.target)
    tree = project.tree
    pair = project.source.telling_pair(tree)
    stump = tree.collapsed(np.arange(tree.size) > 0)
    assert project.source.telling_pair(stump) == pair
    other = next(at for at in tree.used_columns if at not in pair)
    tests = stump.tests.copy()
    tests["column"] = other
    assert other in project.source.telling_pair(replace(stump, tests=tests))
