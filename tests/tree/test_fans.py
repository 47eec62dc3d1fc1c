"""Splits by hand at several cuts."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, Settings, read_table
from cartstudio.diagram.tree.fitting import CLASSIC, layout_of
from cartstudio.diagram.tree.wording import Wording
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.fans import branches_of, cuts_of
from cartstudio.tree.edits import Editor
from cartstudio.tree.growing.splits import Split
from cartstudio.wording.branches import branch_label
from cartstudio.wording.nodes import working
from cartstudio.wording.rules import all_rules
from cartstudio.wording.typed import cuts_as_typed, read_cuts
from tests.diagram.styles import STYLES
from tests.export.code.engines import in_sqlite, in_workbook
from tests.tables import SAMPLES, mixed_table, penguins

BILL, FLIPPER = 1, 3
pytestmark = pytest.mark.usefixtures("qapp")


def cut(project, node, column, cuts):
    editor = Editor(project.grown.model, project.tree, project.assessment.leaf_of_row, Progress())
    return project.with_tree(editor.use_cuts(node, Split(column), cuts))


def birds(target="species", **settings):
    table = read_table(SAMPLES / "penguins.csv")
    return grow_project(Recipe(table, target, Settings(folds=2, **settings)), Progress())


@pytest.fixture(scope="module")
def fan():
    return cut(birds(leaves=1), 0, FLIPPER, [210, 190])


def test_two_cuts_read_as_one_split_with_three_branches(fan):
    tree = fan.tree
    branches = branches_of(tree, 0)
    labels = [branch_label(tree, node).removesuffix(" or blank") for node in branches]
    assert labels == ["≤ 190", "191 to 210", "≥ 211"]
    assert "191 ≤ flipper_length_mm ≤ 210" in list(all_rules(tree))[1].condition
    assert working(tree, 0, fan.settings)[-1].count("/344 ×") == 3
    for style in (CLASSIC, *STYLES):
        layout = layout_of(Wording.of(fan), np.arange(tree.size), style)
        assert layout.nodes.tolist() == [0, *branches]
        assert (layout.parent.tolist(), layout.depth.tolist()) == ([0] * 4, [0, 1, 1, 1])


@pytest.mark.parametrize("name", ["tree.svg", "tree.pdf", "tree.pptx"])
def test_a_fan_is_exported_with_its_middle_range(fan, tmp_path, name):
    export(fan, View(), tmp_path / name, ExportOptions())
    assert (tmp_path / name).stat().st_size > 1000
    assert name != "tree.svg" or "191 to 210" in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("target", "blanks"),
    [("species", "best-side"), ("species", "surrogates"), ("body_mass_g", "best-side")],
)
def test_a_fan_answers_alike_when_reopened_in_sql_and_in_a_formula(tmp_path, target, blanks):
    project = birds(target, leaves=1, blanks=blanks)
    names = [column.name for column in project.tree.schema.columns]
    project = cut(project, 0, names.index("bill_length_mm"), [40, 45.5, 50])
    rows = penguins().iloc[[0] * 7].drop(columns=target).reset_index(drop=True)
    rows["bill_length_mm"] = [40, 40.1, 45.5, 45.6, 50, 50.1, np.nan]
    rows.to_csv(tmp_path / "new.csv", index=False)
    save_project(tmp_path / "fan.cart", project, View())
    opened = open_project(tmp_path / "fan.cart")[0]
    assert cuts_of(opened.tree, 0) == [40, 45.5, 50]
    classified = classify_file(opened, tmp_path / "new.csv")
    assert classified.leaves[:6].tolist() == opened.tree.leaves[[0, 1, 1, 2, 2, 3]].tolist()
    for engine in (in_sqlite, in_workbook):
        answers = [answer[0] for answer in engine(opened, rows)]
        assert answers == pytest.approx(classified.frame["prediction"].tolist())


def test_a_branch_keeps_its_splits_while_the_cuts_only_move_or_its_range_stays(fan):
    project = cut(fan, 1, BILL, [42])

    def leaves_by_branch(cuts):
        tree = cut(project, 0, FLIPPER, cuts).tree
        assert cuts_of(tree, 0) == cuts
        return tree.leaves_below[branches_of(tree, 0)].tolist()

    assert leaves_by_branch([195, 215]) == [2, 1, 1]
    assert leaves_by_branch([190, 200, 210]) == [2, 1, 1, 1]
    assert leaves_by_branch([190]) == [2, 1]
    assert leaves_by_branch([200]) == [1, 1]


def test_a_split_that_grows_under_a_fan_does_not_join_it(fan):
    project = cut(fan, 0, FLIPPER, [178, 182])
    editor = Editor(project.grown.model, project.tree, project.assessment.leaf_of_row, Progress())
    for tree in (editor.split_once(4), editor.grow_on(4, 0)):
        assert (tree.column_at[4], cuts_of(tree, 0)) == (FLIPPER, [178, 182])


@pytest.mark.parametrize(
    ("cuts", "reason"),
    [([190, 500], "runs from 172 to 231"), ([190.2, 190.6], "over 190.2 and up to 190.6")],
)
def test_cuts_that_leave_a_branch_empty_are_refused(fan, cuts, reason):
    with pytest.raises(CartStudioError, match=reason):
        cut(fan, 0, FLIPPER, cuts)


@pytest.mark.parametrize(
    ("text", "cuts"),
    [
        ("150, 250", [150, 250]),
        ("1,500", [1500]),
        ("1,500, 2,500,", [1500, 2500]),
        ("1,5; 2,5", [1.5, 2.5]),
        ("-5,-2.5", [-5, -2.5]),
    ],
)
def test_typed_numbers_are_parted_only_where_a_comma_is_not_their_own(text, cuts):
    assert read_cuts(Column.of("x", pd.Series([0.5, 3000])), text) == cuts


@pytest.mark.parametrize("text", ["", ";", "150, big", "10,20,30"])
def test_what_is_no_list_of_values_is_refused(text):
    with pytest.raises(CartStudioError, match="not a value"):
        read_cuts(Column.of("x", pd.Series([0.5, 3000])), text)


@pytest.mark.parametrize("name", ["whole", "real", "day", "level"])
def test_the_cuts_of_any_kind_of_column_can_be_typed_as_they_are_shown(name):
    series = mixed_table(0)[name]
    column = Column.of(name, series)
    cuts = np.unique(column.encode_own(series))[:2].tolist()
    assert read_cuts(column, cuts_as_typed(column, cuts)) == cuts
