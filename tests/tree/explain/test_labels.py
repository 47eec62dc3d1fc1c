"""Conditions in words are true, however little of them is shown."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import Settings
from cartstudio.data.reading import read_pasted
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.branches import Branch
from cartstudio.tree.explain.column_profiles import profiles_of
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.counterfactuals import Counterfactuals
from cartstudio.tree.explain.trace import Trace
from cartstudio.tree.growing.value_rows import with_value_rows
from cartstudio.wording.branches import branch_label, branch_text
from cartstudio.wording.records import changes_text
from cartstudio.wording.rules import all_rules, condition_text
from cartstudio.wording.traces import trace_step
from tests.tables import fitted, grown, mixed_tables, other_classes


def bookings():
    """One country fills its branch, among many that come before it in the alphabet."""
    countries = ["PRT"] * 200 + [f"A{n:02}" for n in range(20)] + ["GBR"] * 90
    countries += [f"B{n:02}" for n in range(10)]
    nights = [1] * len(countries)
    return pd.DataFrame({"country": countries, "nights": nights, "y": ["a"] * 220 + ["b"] * 100})


def test_the_commonest_value_comes_first_in_a_tree_only_file_too(tmp_path):
    table = read_pasted(bookings().to_csv(sep="\t", index=False))
    project = grow_project(Recipe(table, "y", Settings(prune="none")), Progress())
    save_project(tmp_path / "tree.cart", project, View(), tree_only=True)
    for tree in (project.tree, open_project(tmp_path / "tree.cart")[0].tree):
        labels = {branch_label(tree, node, 2) for node in (1, 2)}
        assert labels == {"PRT, A00 +19 more", "GBR, B00 +9 more"}
        assert condition_text(tree, conditions_at(tree, 1), 2) == "Country is PRT or 20 more"


@given(mixed_tables, st.sampled_from(["two-way", "per-value"]))
def test_growing_counts_each_listed_values_rows_as_recounting_does(frame, splits):
    model = fitted(frame, prune="none", category_splits=splits)
    tree = model.sequence.tree(-1)
    assert with_value_rows(tree, model.data, model.training).listed.tolist() == tree.listed.tolist()


@given(mixed_tables)
def test_any_other_is_said_only_of_a_branch_that_takes_every_other_value(frame):
    tree = grown(frame)
    for node in range(1, tree.size):
        if excluded := Branch.to(tree, node).excluded:
            at = int(tree.column_at[tree.parent[node]])
            column = tree.schema.columns[at]
            before = conditions_at(tree, tree.parent[node]).get(at)
            possible = set(before.names(column) if before else column.categories)
            assert set(conditions_at(tree, node)[at].names(column)) == possible - set(excluded)


def test_a_complement_reads_any_other_beside_its_sibling_and_not_alone():
    tree = grown(pd.DataFrame({"pay": list("abcde") * 4, "y": list("yynyy") * 4}))
    assert [branch_text(Branch.to(tree, node), 5) for node in (1, 2)] == ["any other", "c"]
    assert branch_label(tree, 1, 3) == "not c"
    assert branch_label(tree, 1) == "a, b, d, e"


@pytest.fixture(scope="module")
def years():
    return grown(pd.DataFrame({"year": range(2012, 2021), "y": list("aaaabbbcc")}))


def test_whole_numbers_read_as_whole_numbers(years):
    conditions = [rule.condition for rule in all_rules(years)]
    assert conditions == ["year ≤ 2015", "2016 ≤ year ≤ 2018", "year ≥ 2019"]
    what_if = Counterfactuals(years, profiles_of(years, None), {"year": 2017.0})
    changes = [changes_text(years, each) for each in what_if.smallest(other_classes(years, 1))]
    assert sorted(changes) == ["Year were 2015 or less", "Year were 2019 or more"]
    what_if = Counterfactuals(years, profiles_of(years, None), {"year": 2010.0})
    nearest, _ = what_if.smallest(other_classes(years, 0))
    assert changes_text(years, nearest) == "Year were from 2016 to 2018"


@pytest.mark.parametrize(
    ("year", "answer", "step"),
    [
        (2016.0, "b", "Year is 2016, which is ≥ 2016"),
        (2015.3, "a", "Year is 2015.3, which is ≤ 2015.5"),
        (2015.7, "b", "Year is 2015.7, which is > 2015.5"),
    ],
)
def test_a_record_between_whole_numbers_is_explained_by_the_exact_cut(years, year, answer, step):
    trace = Trace.of(years, {"year": year})
    assert (trace.prediction, trace_step(trace, 0)) == (answer, step)


def test_zero_and_one_read_as_words_and_are_predicted_as_they_are():
    frame = pd.DataFrame({"member": [0, 1] * 5, "y": [1, 0] * 5})
    tree = grown(frame)
    assert str(next(all_rules(tree))).startswith("If member is No (0), then Yes (1) (")
    assert trace_step(Trace.of(tree, {"member": 1.0}), 0) == "Member is Yes (1)"
    assert tree.predict(frame).tolist() == frame["y"].tolist()
