"""The time to an event, in the window."""

import numpy as np
from PySide6.QtCore import QPointF

from cartstudio.project.comparing import Comparison
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.ui.pages.tree.horizon_control import HorizonControl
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
