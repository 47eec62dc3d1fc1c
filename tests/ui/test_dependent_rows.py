"""One click undoes what the check-up decided about rows that are not independent."""

from tests.data.checks.test_clock import backlog, days
from tests.data.checks.test_look_alikes import oversampled


def test_a_clock_is_used_again_with_one_click(user, tmp_path):
    user.open_frame(backlog(days()), tmp_path)
    assert "on later rows" in user.summary
    user.press("Use it anyway")
    assert "on rows it had not seen" in user.summary


def test_look_alikes_are_parted_with_one_click(user, tmp_path):
    user.open_frame(oversampled(), tmp_path)
    assert user.tree.leaf_count == 1
    user.press("Treat as unrelated")
    assert user.tree.leaf_count > 1
