from pathlib import Path


def test_times_open_in_the_window(user):
    user.open(Path(__file__).parents[1] / "faults" / "reading" / "times.csv")
    tree = user.project.tree
    assert tree.schema.columns[tree.used_columns[0]].kind == "duration"
