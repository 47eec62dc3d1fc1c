"""Growing and sizing from the Tree page: the slider, rare classes, costs and a lone root."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint

from tests.tree import problems
from tests.ui.user import Key


def test_the_slider_moves_through_the_sizes_without_regrowing(birds):
    slider, model, seen = birds.space.pages.tree.foot.sizes.slider, birds.project.growth.model, []
    points = [QPoint(x, 15) for x in (5, 25, 70, 138)]
    birds.drag(slider, *points, on_the_way=lambda: seen.append(birds.tree.leaf_count))
    assert seen == sorted(set(seen))
    assert seen[-1] == model.sequence.leaves[-1]
    assert birds.project.growth.model is model
    birds.undo()
    assert birds.summary.startswith("4 segments")
    birds.key(Key.Key_Left, on=slider)
    assert birds.summary.startswith("3 segments")
    birds.press("Back to the recommended size")
    assert birds.project.size_index == model.recommended


def test_a_rare_class_is_shown_explained_and_looked_for(user, tmp_path):
    user.open_frame(problems.churn(3000, np.random.default_rng(1)), tmp_path)
    assert user.tree.leaf_count > 1
    assert "likeliest 20% hold" in user.texts()
    assert user.state.look.names[user.tree_view.shown.wording.focus] == "churn"
    assert len(user.state.look.tints) > 2


def test_costs_and_shares_are_typed_in_plain_words(birds):
    def fill_in(dialog):
        birds.choose(dialog.priors, "My own", within=dialog)
        birds.click_cell(dialog.costs, 1, 0, within=dialog)
        birds.type(dialog.costs.focusWidget(), "-2", enter=True, within=dialog)
        assert "cannot be negative" in dialog.complaint.text()
        birds.click_cell(dialog.costs, 0, 1, within=dialog)
        birds.click_cell(dialog.costs, 1, 0, within=dialog)
        birds.type(dialog.costs.focusWidget(), "20", enter=True, within=dialog)
        birds.press("OK", within=dialog)

    birds.options()
    birds.press("Rare classes and costs…", fill_in)
    assert birds.project.settings.costs == {("Chinstrap", "Adelie"): 20}
    assert birds.project.settings.priors["Adelie"] == 44.2
    assert birds.state.look.classes[birds.tree.class_value.prediction[0]] != "Adelie"


def test_a_root_says_why_and_offers_the_remedy(user, tmp_path):
    frame = pd.DataFrame({"x": [at / 7 for at in range(40)], "y": list("abbabaabab" * 4)})
    user.open_frame(frame, tmp_path)
    advice = user.space.pages.tree.tree_pane.advice
    assert user.summary.startswith("1 segment")
    assert "better than luck" in advice.text.text()
    user.press(advice.remedy.text())
    assert user.tree.leaf_count > 1
    assert not advice.isVisible()
