"""The Tree page's headline and the line under it, and the names in what people read."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.data.reading import read_pasted, read_table
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.wording.finding import headline, score_line
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import all_rules, condition_text
from cartstudio.wording.values import class_names
from tests.tables import SAMPLES


def grown(columns, target="Churn", **settings):
    table = read_pasted(pd.DataFrame(columns).to_csv(sep="\t", index=False))
    return grow_project(Recipe(table, target, Settings(**settings)), Progress())


def bills(rows, high, no="No", yes="Yes", target="Churn"):
    """Of the `high` share of rows with a bill over $1,000, four in five are a yes. No other is."""
    at = np.arange(rows)
    is_high = at < high * rows
    columns = {
        "CustomerID": [f"C{each:05}" for each in at],
        "monthly_bill": np.where(is_high, "$1,001", "$1,000"),
        target: np.where(is_high & (at % 5 > 0), yes, no),
    }
    return grown(columns, target)


@pytest.fixture(scope="module")
def churn():
    return bills(1000, 0.1)


def test_a_rare_class_in_a_large_table_is_told_by_its_likeliest_rows(churn):
    assert headline(churn) == "Churn is 80% where Monthly bill is over $1,000, against 8% overall"
    line = "The likeliest 20% hold 100% of all Churn, on customers it had not seen."
    assert score_line(churn) == line


def test_people_read_names_and_units_while_files_keep_the_real_ones(churn):
    assert condition_text(churn.tree, conditions_at(churn.tree, 1)) == "Monthly bill ≤ $1,000"
    assert next(all_rules(churn.tree)).condition == "monthly_bill ≤ 1000"


def test_a_long_number_has_its_thousands_marked_and_a_year_does_not():
    for low, told in ((44_500, "44,501"), (2014, "2015")):
        prices = np.tile([10, 90], 30) + np.arange(60) / 10
        project = grown({"level": [low, low + 1] * 30, "price": prices}, "price")
        assert f"Level is {told} or more" in headline(project)
        assert next(all_rules(project.tree)).condition == f"level ≤ {low}"


def test_a_rare_class_never_leads_with_how_often_the_tree_is_right(churn):
    assert score_line(bills(200, 0.1)).startswith("It ranks a case of Churn above another case")
    assert score_line(churn.with_looking_for("")).startswith("Always answering No would get 92%")


@pytest.mark.parametrize(
    ("no", "yes", "target", "start"),
    [
        ("0", "1", "status", "Status is Yes (1) in 80% of cases where"),
        ("0", "1", "is_canceled", "“Is canceled” is Yes in 80% of cases where"),
        ("2", "4", "grade", "Grade is “4” in 80% of cases where"),
        ("yes", "no", "renews", "Renews is no in 80% of cases where"),
        ("Never", "Now and then", "Do you ski?", "“Do you ski?” is “Now and then” in 80% of cases"),
    ],
)
def test_the_headline_reads_well_for_any_class(no, yes, target, start):
    project = bills(100, 0.25, no, yes, target).with_looking_for(yes)
    assert headline(project).startswith(start)
    assert score_line(project).startswith("95% right on customers it had not seen; always")


def test_a_target_that_is_a_question_is_answered_plainly_except_in_files():
    tree = bills(100, 0.25, "0", "1", "is_canceled").tree
    assert class_names(tree.schema.target) == ("No", "Yes")
    card = words_for(tree).record_answer(int(tree.leaves[-1]), 1, "It", is_real=False)
    assert card == "It has an 80% chance of “Is canceled”"
    assert "then No (0)" in str(next(all_rules(tree)))


def test_columns_tell_classes_apart_only_if_the_tree_does():
    table = read_table(SAMPLES / "iris.csv")
    iris = grow_project(Recipe(table, "species"), Progress())
    assert " tell setosa, versicolor and virginica apart, in " in headline(iris)
    stump = Project.of(iris.grown, 1)
    assert headline(stump).startswith("Species is setosa in 100% of cases where Petal")


def test_a_number_is_told_by_its_average():
    at = np.arange(120)
    prices = [f"${each}" for each in np.where(at % 2, 300, 100) + at // 2 - 29.5]
    project = grown({"garden": np.where(at % 2, "big", "small"), "price": prices}, "price")
    assert headline(project) == "Price averages $300 where Garden is big, against $200 overall"
    assert score_line(project).startswith("Typically $15 off on rows it had not seen")


def test_one_box_and_an_edited_tree_claim_no_score(churn):
    root = Project.of(churn.grown, 0)
    assert headline(root) == "Churn is Yes in 8% of cases, and the tree asks no question"
    assert "%" not in score_line(root)
    edited = churn.with_tree(churn.tree)
    assert headline(edited) == headline(churn)
    assert score_line(edited) == "Not checked on customers it had not seen since you edited it."


def test_the_noun_outlives_a_new_size_and_a_save_without_the_identifier(churn, tmp_path):
    def reopened(project, tree_only):
        save_project(tmp_path / "work.cart", project, View(), tree_only=tree_only)
        return open_project(tmp_path / "work.cart")[0]

    assert score_line(reopened(churn, tree_only=True)) == score_line(churn)
    chosen = Project.of(churn.grown).marked_like(churn.with_row_noun("patient"))
    assert "on patients it had not seen" in score_line(reopened(chosen, tree_only=False))
    assert chosen.with_row_noun(None).row_noun == "customer"


def test_a_few_rows_are_only_described():
    columns = {"sides": ["none", "three"] * 4, "shape": ["circle", "triangle"] * 4}
    project = grown(columns, "shape", prune="none").with_looking_for("")
    assert headline(project) == "Sides tells circle from triangle, in 1 question"
    warning, _, rest = score_line(project).partition(". ")
    assert warning == "“Sides” may give the answer away"
    assert rest.startswith("The tree only describes these 8 rows")


@pytest.mark.parametrize("target", ["Play", "Smoker", "Abortion"])
def test_only_the_name_of_a_rate_stands_for_its_yes(target):
    project = bills(1000, 0.1, target=target)
    assert headline(project).startswith(f"{target} is Yes in 80% of cases where ")
    assert f"of the cases where {target} is Yes" in score_line(project)
