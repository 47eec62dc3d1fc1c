"""Prepared columns and filters give one answer wherever a row is classified."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartstudio import Settings, read_table
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import DATE_PARTS, Condition, Filter, NewColumn, Recode, Rename
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.wording.row_notes import outside_note
from tests.export.code.answers import classes, classified


def raw_table(seed, rows):
    random = np.random.default_rng(seed)
    moments = pd.Timestamp("1968-01-01") + pd.to_timedelta(random.integers(0, 6e5, (rows,)), "h")
    frame = pd.DataFrame(
        {
            "a": random.choice(["", "0", "-2.5", "1,200.25", "7", "999"], rows),
            "b": random.choice(["", "0", "1", "2", "3"], rows),
            "from": moments.strftime("%Y-%m-%d %H:%M"),
            "to": random.choice(["", "29/02/2000", "31/12/1999", "13/03/2024"], rows),
            "land": random.choice(["", "PRT", "prt ", "ESP", "FRA", "Côte d'Or", "N/A"], rows),
            "said": random.choice(["", "It's late", "too LATE", "Él no", "fine"], rows),
        }
    )
    return frame.assign(y=random.choice(list("pqrs"), rows))


# Each makes or changes the column x.
PREPARATIONS = [
    *([NewColumn("x", how, ("a", "b"))] for how in ("sum", "difference", "ratio", "product")),
    *([NewColumn("x", part, ("from",))] for part in DATE_PARTS),
    [NewColumn("x", "days", ("from", "to"))],
    [NewColumn("r", "ratio", ("a", "b")), NewColumn("x", "ranges", ("r",), (-1, 0, 3.5))],
    *([NewColumn("x", "blank", (name,))] for name in ("to", "land")),
    *([NewColumn("x", "contains", ("said",), word=word)] for word in ("'s Late", "él")),
    *([Rename(name, "x")] for name in ("a", "land")),
    [Rename("a", "x"), Recode(("x",), {"999": None})],
    [Recode(("b",), {"0": "few", "1": "few", "3": None}), Rename("b", "x")],
    [Rename("land", "x"), Recode(("x",), {"PRT": "Iberia", "ESP": "Iberia", "FRA": None})],
    [Recode(("land",), {"PRT": "PRT", "Côte d'Or": "it's"}, "Other"), Rename("land", "x")],
    [NewColumn("x", "weekday", ("from",)), Recode(("x",), {"Sunday": "off"}, "on")],
]
CONDITIONS = [
    Condition("a", ">=", number=0, or_blank=True),
    Condition("b", "<>", number=1),
    Condition("land", "not in", ("PRT",)),
    Condition("said", "in", ("fine", "too LATE"), or_blank=True),
    Condition("to", "filled"),
    Condition("from", "<", number=18_000, scale="date"),
]


def check_prepared(engine, folder, seed, steps, conditions):
    raw_table(seed, 120).to_csv(folder / "train.csv", index=False)
    table = prepare(read_table(folder / "train.csv"), [Filter(tuple(conditions)), *steps])
    assert not table.skipped
    settings = Settings(prune="none", many_values="plain", folds=2, groups=None)
    ticks = {name: name == "x" for name in table.frame}
    project = grow_project(Recipe(table, "y", settings, ticks), Progress())
    own = classify_file(project, folder / "train.csv").frame.iloc[table.row_numbers - 2]
    assert own["prediction"].tolist() == list(
        map(project.tree.class_value.label, project.assessment.leaf_of_row)
    )

    rows = raw_table(seed + 1, 24).drop(columns="y")
    rows.loc[:1, "land"] = ["Narnia", "Iberia"]
    rows.to_csv(folder / "new.csv", index=False)
    save_project(folder / "p.cart", project, View(), tree_only=True)
    shared = open_project(folder / "p.cart")[0]
    expected = classify_file(project, folder / "new.csv").frame
    assert classified(shared, folder / "new.csv") == expected["prediction"].tolist()
    found = engine(shared, rows)
    assert classes(found) == expected["prediction"].tolist()
    assert [outside_note() in str(n) for _, n in found] == [
        outside_note() in str(n) for n in expected["note"]
    ]
    return project


@pytest.mark.parametrize("at", range(len(PREPARATIONS)))
def test_each_prepared_column_has_one_answer(engine, at, tmp_path):
    condition = CONDITIONS[(at + 2) % len(CONDITIONS)]
    assert check_prepared(engine, tmp_path, at, PREPARATIONS[at], [condition]).tree.used_columns


@settings(max_examples=4)
@given(
    st.integers(0, 10**6),
    st.sampled_from(PREPARATIONS),
    st.lists(st.sampled_from(CONDITIONS), min_size=1, max_size=2),
)
def test_prepared_columns_of_random_tables(engine, tmp_path_factory, seed, steps, conditions):
    check_prepared(engine, tmp_path_factory.mktemp("prepared"), seed, steps, conditions)
