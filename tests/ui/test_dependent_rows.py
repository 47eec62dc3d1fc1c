"""One click undoes what the check-up decided about rows that are not independent."""

from tests.data.checks.test_clock import backlog, days
from tests.data.checks.test_look_alikes import oversampled


def test_a_clock_is_used_again_with_one_click(user, tmp_path):
    user.open_frame(backlog(days()), tmp_path)
    assert "on later rows" in user.texts(user.page("Check"))
    user.page("Data")
    user.press("Use it anyway")
    assert "later rows" not in user.texts(user.page("Check"))
    assert user.project.assessment.score.basis == "cross-validation"


def test_look_alikes_are_parted_with_one_click(user, tmp_path):
    user.open_frame(oversampled(), tmp_path)
    assert user.tree.leaf_count == 1
    user.page("Data")
    user.press("Treat as unrelated")
    assert user.tree.leaf_count > 1
