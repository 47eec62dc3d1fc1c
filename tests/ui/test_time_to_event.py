"""The time to an event, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from cartstudio.progress import Progress
from cartstudio.project.comparing import Comparison
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.ui.pages.segments.cut_off_fields import Amount
from cartstudio.ui.pages.tree.horizon_control import HorizonControl
from cartstudio.ui.state.node import Node
from tests.ui.user import Key


def _horizon(user):
    return user.tree.schema.target.horizon


def test_moving_the_time_is_one_step_that_everything_follows(user, tmp_path):
    user.press("Subscriptions")
    start = user.project
    control = user.page("Tree").findChild(HorizonControl)
    assert control.field.text() == "12 months"
    user.drag(control.slider, QPointF(60, 8), QPointF(80, 8), QPointF(100, 8))
    later = _horizon(user)
    assert later > 12 and user.project.grown.model is start.grown.model
    assert (user.tree.node_value.prediction > start.tree.node_value.prediction).all()
    assert f"By {later:.0f} months, Cancelled" in user.texts()
    diagram = user.plot.diagram
    shown = user.tree.outcome.shown(diagram.data, diagram.scatter.rows)
    assert np.array_equal(diagram.scatter.outcomes, shown, equal_nan=True)
    assert diagram.cells.prediction[-1] == pytest.approx(user.tree.node_value.prediction[0])
    assert Comparison.of(start, user.project).disagreeing.size == 0

    user.click_node(int(user.tree.leaves[0]))
    story = user.box_card().story
    assert story.chart.diagram.chart.upright == later
    assert story.caption.text().startswith("Median time: ")

    user.key(Key.Key_Left, on=user.space.findChild(HorizonControl).slider)
    user.undo()
    user.state.document.resize(1)
    assert _horizon(user) == later
    save_project(tmp_path / "when.cart", user.project, View())
    reopened = open_project(tmp_path / "when.cart")[0]
    assert np.array_equal(reopened.tree.node_value.prediction, user.tree.node_value.prediction)
    assert reopened.assessment.score == user.project.assessment.score
    user.undo()
    user.undo()
    assert user.project is start and control.field.text() == "12 months"

    user.type(control.field, "7.5", enter=True)
    assert (_horizon(user), control.field.text()) == (7.5, "7.5 months")
    user.type(control.field, "2 years", enter=True)
    assert (_horizon(user), control.field.text()) == (7.5, "7.5 months")


def test_the_cut_off_follows_the_time_into_a_call_list(user):
    user.press("Subscriptions")
    user.type(user.page("Segments").findChild(Amount), "35", enter=True)
    assert "and about 56% of those with Cancelled by 12 months" in user.texts()
    user.type(user.page("Tree").findChild(HorizonControl).field, "24", enter=True)
    user.page("Segments")
    assert "of those with Cancelled by 24 months" in user.texts()
    assert user.project.assessment.flagging.expected.recall < 0.53
    user.press("Make a call list…")
    user.page("Score")
    user.press("Or score the rows of subscriptions.csv")
    assert "The flagged segments hold 705 of 2,000 customers" in user.texts()


def test_a_typed_time_keeps_the_edits_by_hand(user, tmp_path):
    user.press("Subscriptions")
    document = user.state.document
    regrown = grow_project(
        replace(document.recipe, settings=replace(document.recipe.settings, horizon=7.5)),
        Progress(),
    )
    document.edit("Prune", Node(user.tree, 1), lambda editor, node: editor.prune(node))
    user.settle()
    edited = user.project
    control = user.page("Tree").findChild(HorizonControl)
    user.type(control.field, "7.5", enter=True)
    assert user.project.is_edited and np.array_equal(user.tree.parent, edited.tree.parent)
    assert np.allclose(user.tree.node_value.prediction[:2], regrown.tree.node_value.prediction[:2])

    save_project(tmp_path / "when.cart", user.project, View())
    reopened = open_project(tmp_path / "when.cart")[0]
    assert np.array_equal(reopened.tree.statistics, user.tree.statistics)
    save_project(tmp_path / "later.cart", reopened.with_new_horizon(40.5), View())
    assert open_project(tmp_path / "later.cart")[0].tree.schema.target.horizon == 40.5
    unedited = Project.of(reopened.grown)
    assert np.array_equal(unedited.tree.statistics, regrown.tree.statistics)
    assert unedited.assessment.score == regrown.assessment.score

    user.type(control.field, "900", enter=True)
    assert "No row was watched for as long as 900" in user.texts()
    assert control.field.text() == "7.5 months"
    user.undo()
    assert user.project is edited
