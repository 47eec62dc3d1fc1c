"""A column keeps its role through every step, in a saved project, and as the user sets it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartstudio import read_table
from cartstudio.data.preparing.identity import new_names
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from tests.data.checks.test_roles import TRUST
from tests.project.projects import project_from

OLD = Path(__file__).parent / "file" / "version-2"


def grown(path, target, *steps):
    return grow_project(Recipe(prepare(read_table(path), steps), target), Progress())


def with_role(project, name, role):
    return grow_project(project.grown.recipe.with_role(name, role), Progress())


def predictors(project):
    return [column.name for column in project.tree.schema.columns]


def passengers(path):
    """A frequency table of 2,201 invented people."""
    levels = [["1st", "2nd", "3rd", "Crew"], ["Male", "Female"], ["Child", "Adult"], ["No", "Yes"]]
    frame = pd.MultiIndex.from_product(levels).to_frame(False, ["Class", "Sex", "Age", "Survived"])
    random = np.random.default_rng(0)
    frame["Freq"] = random.multinomial(2201, random.dirichlet(np.ones(32)))
    frame.to_csv(path, index=False)
    return path


def test_a_renamed_identifier_stays_the_group():
    project = grown(TRUST / "renamed_id.csv", "Relapse", Rename("Patient ID", "Score"))
    assert project.source.roles.groups == "Score"
    assert project.assessment.score.right == pytest.approx(0.52, abs=0.025)


def test_a_filter_may_keep_one_group():
    one = Filter((Condition("Patient ID", "=", number=1000),))
    project = grown(TRUST / "renamed_id.csv", "Relapse", one)
    assert (project.tree.rows[0], project.source.roles.of("Patient ID").role) == (8, "identifier")


@pytest.mark.parametrize(
    "step",
    [
        Rename("Freq", "Age 2"),
        Recode(("Class",), {"1st": "Upper", "2nd": "Upper"}),
        NewColumn("Third", "contains", ("Class",), word="3"),
    ],
)
def test_a_frequency_table_keeps_its_people(step, tmp_path):
    assert grown(passengers(tmp_path / "t.csv"), "Survived", step).tree.rows[0] == 2201


def test_the_titanic_keeps_its_people(shared):
    steps = Rename("Freq", "q"), Recode(("Class",), {"1st": "Upper", "2nd": "Upper"})
    path = shared / "faults-2.0" / "trust" / "counts_lost.csv"
    assert grown(path, "Survived", *steps).tree.rows[0] == 2201


def test_a_leak_stays_aside_and_so_does_what_is_made_from_it():
    steps = (
        Rename("closed_on", "day"),
        NewColumn("month", "month", ("day",)),
        Filter((Condition("months", "<", number=30),)),
    )
    project = grown(TRUST / "exact_leak_kept.csv", "cancelled", *steps)
    assert predictors(project) == ["months", "plan"]
    assert "only one class of “cancelled”" in str(
        project.source.roles.of("day").why("day", "cancelled")
    )


def test_regrouping_the_classes_can_bring_a_leak_to_light(tmp_path):
    frame = pd.read_csv(TRUST / "exact_leak_kept.csv")
    frame["cancelled"] += np.where(frame["cancelled"] == "yes", frame["plan"], "")
    frame.to_csv(tmp_path / "t.csv", index=False)
    two = Recode(("cancelled",), {"no": "no"}, rest="yes")
    assert "closed_on" in predictors(grown(tmp_path / "t.csv", "cancelled"))
    assert "closed_on" not in predictors(grown(tmp_path / "t.csv", "cancelled", two))


def test_a_new_column_does_not_inherit_from_an_old_name():
    raw = read_table(TRUST / "renamed_id.csv")
    made = NewColumn("Patient ID", "sum", ("Pulse", "BP"))
    table = prepare(raw, [Rename("Patient ID", "who"), made])
    assert new_names(raw.readings, table.readings)["Patient ID"] == "who"
    roles = grow_project(Recipe(table, "Relapse"), Progress()).source.roles
    assert (roles.groups, roles.of("Patient ID").role) == ("who", "predictor")


def test_chosen_roles_are_saved_and_can_be_given_back(tmp_path):
    project = project_from(TRUST / "number_leak.csv", "valuation")
    recipe = project.grown.recipe.with_role("zone", "identifier").with_role("levy", "weight")
    chosen = grow_project(recipe, Progress())
    assert (predictors(chosen), chosen.source.roles.weights) == (["floor_area"], "levy")
    save_project(tmp_path / "p.cart", chosen, View())
    opened = open_project(tmp_path / "p.cart")[0]
    assert opened.source.roles == chosen.source.roles
    again = with_role(opened, "levy", None)
    assert again.source.roles.of("zone").role == "identifier"
    assert again.source.roles.of("levy") == project.source.roles.of("levy")


def test_an_old_projects_columns_keep_the_roles_that_they_played():
    paths = [path for path in OLD.parent.rglob("*.cart") if "without" not in path.name]
    projects = [project for path in paths if (project := open_project(path)[0]).has_rows]
    assert {
        each.role for project in projects for each in project.source.roles.columns.values()
    } >= {
        "group",
        "count",
        "weight",
    }
    for project in projects:
        recipe = project.grown.recipe
        names = project.grown.recipe.table.frame.columns.drop(recipe.target)
        assert project.source.roles.predictors(names, recipe.ticks) == predictors(project)
        told = {finding.column for finding in project.grown.findings} - {""}
        assert {name for name in names if project.source.roles.of(name).reason} == told
