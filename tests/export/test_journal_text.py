"""The methods paragraph and a figure's notes say what a reviewer would ask about."""

import pytest

from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.tree.edits import Editor
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.figures import figure_cells
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.screening import figure_notes
from tests.export.pictures.test_deck import plans
from tests.export.pictures.test_pictures import project_of


@pytest.fixture(scope="module")
def grown():
    return project_of(plans().rename(columns={"plan": "Which plan?"}), leaves=3)


def test_a_question_is_quoted_and_the_auc_has_the_windows_interval(grown):
    methods = methods_paragraph(grown)
    assert "uses “Which plan?”." in methods
    assert f"under the curve was {figure_cells(Review.of(grown))['auc'][3]}." in methods


def test_nothing_is_called_flagged_without_a_cut_off(grown):
    assert figure_cells(Review.of(grown))["ppv"][0] == "Right when it says yes"
    flagging = grown.with_cut_off(CutOff.parse("15%"))
    assert figure_cells(Review.of(flagging))["ppv"][0] == "Right when flagged"


def test_an_edited_rule_has_its_training_figures_and_its_badge_is_explained(grown):
    editor = Editor(grown.grown.model, grown.tree, grown.assessment.leaf_of_row, Progress())
    edited = grown.with_tree(editor.prune(int(grown.tree.parent.max())))
    edited = edited.with_cut_off(CutOff.parse("15%"))
    # Plan a holds 120 of the 240 who say yes, and 30 of the 760 who do not.
    assert "sensitivity was 50% and specificity 96%" in methods_paragraph(edited)
    assert "by hand" in figure_notes(edited)[-1]
    assert "by hand" not in " ".join(figure_notes(grown))


def test_a_figure_of_ordered_classes_says_that_it_names_the_median():
    frame = plans().assign(y=lambda rows: rows.y.where(rows.index % 3 > 0, "maybe"))
    ordered = project_of(frame, outcome="ordered", scale=["no", "maybe", "yes"])
    assert "median class" in figure_notes(ordered.with_looking_for(""))[-1]
