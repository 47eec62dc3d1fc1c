"""The paired test of two regression trees' misses."""

import numpy as np
from scipy.stats import ttest_rel

from cartstudio.data.reading import read_table
from cartstudio.progress import Progress
from cartstudio.project.comparing import Comparison
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project, grow_project
from cartstudio.tree.core.settings import Settings
from cartstudio.wording.comparing import comparison_verdict
from tests.tree.test_regression import numbers


def test_the_verdict_agrees_with_a_paired_t_test(tmp_path):
    numbers(400).to_csv(tmp_path / "table.csv", index=False)
    table = read_table(tmp_path / "table.csv")
    current = grow_project(Recipe(table, "y"), Progress())
    verdicts = set()
    for size_index in range(current.size_index):
        pinned = Project.of(current.grown, size_index)
        misses = [
            abs(r.actual - r.predicted)
            for r in (pinned.assessment.unseen(), current.assessment.unseen())
        ]
        comparison = Comparison.of(pinned, current)
        is_clear = "more than luck" in comparison_verdict(comparison, current.tree)
        assert is_clear == (abs(ttest_rel(*misses).statistic) > 1.96)
        verdicts.add(is_clear)
        gaps = abs(np.subtract(*comparison.predictions))[comparison.disagreeing]
        assert (np.diff(gaps) <= 0).all() and gaps.min() > 0
    assert verdicts == {True, False}
    ranges = grow_project(Recipe(table, "y", Settings(ranges=3)), Progress())
    assert Comparison.of(ranges, current).disagreeing is None
