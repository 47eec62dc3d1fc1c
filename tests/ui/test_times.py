from pathlib import Path

from tests.ui.user import Key


def test_times_open_in_the_window(user):
    user.open(Path(__file__).parents[1] / "faults" / "reading" / "times.csv")
    user.key(Key.Key_Return, on=user.window.focusWidget())
    tree = user.project.tree
    assert tree.schema.columns[tree.used_columns[0]].kind == "duration"
