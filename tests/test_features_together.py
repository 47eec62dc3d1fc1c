"""Any steps, roles, method, edits and cut-off give one answer wherever a row is scored."""

import os
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from cartstudio import CartStudioError, Settings, read_table
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename
from cartstudio.export.rows.call_columns import percentages
from cartstudio.export.rows.call_list import CallList
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.settings import CHOICES
from cartstudio.tree.edits import Editor, training_rows_at
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.growing.splits import best_of_each_column
from cartstudio.wording.row_notes import outside_note
from cartstudio.wording.scores import summary_line
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook
from tests.export.web.browser import in_page

# A smaller seed is no simpler, so failures are not shrunk.
EXAMPLES = int(os.environ.get("CARTSTUDIO_EXAMPLES", "5"))
OUTCOMES = {
    "two classes": {},
    "three classes": {},
    "a number": {"outcome": "number"},
    "ordered classes": {"outcome": "ordered", "scale": ("no", "maybe", "yes")},
    "a time": {"duration": "months", "event": "yes"},
    "an effect": {"treatment": "arm", "control": "control", "event": "yes"},
}


def customers(random, rows, outcome):
    """Every cell is text, as in a file."""
    spend, visits = random.integers(0, 400, rows) / 4, random.integers(0, 6, rows)
    land = random.choice(["PRT", "ESP", "FRA", "Côte d'Or", "DEU"], rows)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 500, rows), "D")
    frame = pd.DataFrame({"spend": spend, "visits": visits, "land": land})
    frame["joined"] = days.strftime("%Y-%m-%d")
    frame["said"] = random.choice(["It's late", "too late", "fine"], rows)
    frame = frame.astype(str).mask(random.random(frame.shape) < 0.1, "")
    frame["shop"] = [f"shop {chr(97 + at)}" for at in random.integers(0, 20, rows)]
    frame["lines"] = random.integers(1, 4, rows).astype(str)
    frame["share"] = (random.integers(2, 9, rows) / 4).astype(str)
    level = spend / 40 + (visits > 2) + (land == "FRA") + random.normal(0, 0.7, rows)
    answers = {
        "two classes": np.where(level > 2.4, "yes", "no"),
        "three classes": np.array(["no", "maybe", "yes"])[np.digitize(level, [1.4, 2.4])],
        "a number": level.round(2).astype(str),
    }
    if outcome == "an effect":
        is_treated = random.random(rows) < 0.5
        frame["arm"] = np.where(is_treated, "letter", "control")
        answers[outcome] = np.where(level + 3 * is_treated * (visits > 2) > 3, "yes", "no")
    if outcome == "a time":
        ends, leaves = random.exponential(40 * np.exp(-level / 2)), random.integers(1, 30, rows)
        frame["months"] = np.ceil(np.minimum(ends, leaves)).astype(int).astype(str)
        answers[outcome] = np.where(ends <= leaves, "yes", "no")
    answers["ordered classes"] = answers["three classes"]
    return frame.assign(y=np.where(random.random(rows) < 0.05, "", answers[outcome]))


def possible_steps(now, outcome):
    """`now` leads from each raw column to the name that it has by now."""
    spend, visits, land, joined, said = map(now.get, ("spend", "visits", "land", "joined", "said"))
    conditions = [
        Condition(spend, ">=", number=12, or_blank=True),
        Condition(visits, "<>", number=1),
        Condition(land, "not in", ("DEU",)),
        Condition(said, "in", ("fine", "too late"), or_blank=True),
        Condition(joined, "<", number=19_750, scale="date"),
        Condition(now["y"], "filled"),
    ]
    return [
        *(Filter((each,)) for each in conditions),
        NewColumn("per visit", "ratio", (spend, visits)),
        NewColumn("band", "ranges", (spend,), (25, 50.5)),
        NewColumn("weekday", "weekday", (joined,)),
        NewColumn("late", "contains", (said,), word="late"),
        NewColumn("no land", "blank", (land,)),
        Recode((land,), {"PRT": "Iberia", "ESP": "Iberia"}),
        Recode((land,), {"FRA": "FRA", "Côte d'Or": None}, "Other"),
        Recode((visits,), {"5": None}),
        *([Recode((now["y"],), {"maybe": "no"})] if outcome == "three classes" else []),
        *(Rename(name, f"{name}'s") for name in now.values()),
    ]


def prepared(table, random, outcome):
    now = {name: name for name in table.frame}
    steps = []
    for _ in range(random.integers(6)):
        options = possible_steps(now, outcome)
        step = options[random.integers(len(options))]
        if step in steps or prepare(table, [*steps, step]).skipped:
            continue
        steps.append(step)
        if isinstance(step, Rename):
            now = {raw: step.name if name == step.column else name for raw, name in now.items()}
    return prepare(table, steps), now


def edited_at_random(project, random):
    model, tree = project.growth.model, project.tree
    editor = Editor(model, tree, project.assessment.leaf_of_row, Progress())
    node = int(random.choice(np.flatnonzero(tree.rows)))
    rows = training_rows_at(model, tree, project.assessment.leaf_of_row, node)
    splits = best_of_each_column(model.data, rows, tree.schema, model.settings, Progress())
    edits = [
        lambda: editor.prune(node),
        lambda: editor.split_once(node),
        lambda: editor.grow_on(node, project.size_index),
        *(lambda split=split: editor.use_split(node, split) for split in splits[1:3]),
    ]
    with suppress(CartStudioError):  # not every node can take every edit
        return project.with_tree(edits[random.integers(len(edits))]())
    return project


def random_project(path, random, outcome, method):
    def one_of(*options):
        return options[random.integers(len(options))]

    table, now = prepared(read_table(path), random, outcome)
    roles = {"groups": "shop", "counts": "lines", "weights": "share"}
    asked = {
        name: now[value] if name in ("duration", "treatment") else value
        for name, value in OUTCOMES[outcome].items()
    }
    chosen = Settings(
        **{role: one_of(None, now[column]) for role, column in roles.items()},
        **{name: one_of(*CHOICES[name]) for name in ("blanks", "category_splits")},
        method=method,
        **asked,
        leaves=one_of(None, 5, 12),
        holdout=one_of(Settings().holdout, 0.25),
        max_depth=4,
        folds=2,
    )
    wanted = "yes" if outcome.endswith("classes") else None
    project = grow_project(Recipe(table, now["y"], chosen, looking_for=wanted), Progress())
    for _ in range(random.integers(3)):
        project = edited_at_random(project, random)
    if outcome == "a time":
        project = project.with_new_horizon(one_of(7.5, 12.0))
    if project.tree.outcome.why_no_cut_off(project.looking_for) is None:
        by_share = (CutOff("share", 0.3), CutOff("recall", 0.8), CutOff("chance", 0.5))
        cut_offs = (*by_share, CutOff("rows", 40), CutOff("profit", 0, 10, 4))
        ways = project.tree.outcome.flagging_type.ways
        cut_off = one_of(None, *(each for each in cut_offs if each.by in ways))
        project = project.with_cut_off(cut_off)
    return project.with_segment_name(project.segments.key(0), "Call first")


def reopened(project, path, **how):
    save_project(path, project, View(), **how)
    return open_project(path)[0]


def as_listed(project, chosen):
    """The ranking chooses the rows, and a class's share as it is shown then orders them."""
    if project.segments.wanted is not None:
        shown = percentages(project.segments)[chosen["segment"] - 1]
        chosen = chosen.iloc[np.argsort(-shown, kind="stable")]
    return chosen["id"].tolist()


def check_call_lists(project, classified):
    frame = classified.frame
    inside = frame[[outside_note() not in str(note) for note in frame["note"]]]
    in_order = inside.sort_values("segment", kind="stable")
    listed = CallList.of(project, classified, top="7").frame
    assert listed["id"].tolist() == as_listed(project, in_order[:7])
    if project.assessment.flagging:
        flagged = as_listed(
            project, frame[frame["flagged"] == 1].sort_values("segment", kind="stable")
        )
        if flagged:
            assert CallList.of(project, classified, top="flagged").frame["id"].tolist() == flagged
        else:
            with pytest.raises(CartStudioError, match="would be empty"):
                CallList.of(project, classified, top="flagged")


def check_exports(project, rows, expected, engines):
    for engine in engines:
        predictions, notes, *flags = zip(*engine(project, rows), strict=True)
        assert list(predictions) == pytest.approx(expected["prediction"].tolist())
        assert [outside_note() in str(n) for n in notes] == [
            outside_note() in str(n) for n in expected["note"]
        ]
        assert flags == ([tuple(expected["flagged"])] if project.assessment.flagging else [])


@settings(max_examples=EXAMPLES, phases=[Phase.explicit, Phase.generate])
@example(1051, None)  # its most profitable cut-off flags no rows
@example(1, "ordered classes")
@example(2, "a time")
@example(3, "an effect")
@given(st.integers(0, 10**9), st.sampled_from([None, *OUTCOMES]))
def test_a_row_has_one_answer_everywhere(qapp, tmp_path_factory, seed, outcome):
    random = np.random.default_rng(seed)
    folder = tmp_path_factory.mktemp("together")
    outcome = outcome or random.choice(list(OUTCOMES)[:3], p=[0.5, 0.3, 0.2])
    methods = [each for each in CHOICES["method"] if not OUTCOMES[outcome] or each != "c4.5"]
    if outcome in ("ordered classes", "an effect"):
        methods = ["cart"]
    customers(random, 240, outcome).to_csv(folder / "train.csv", index=False)
    project = random_project(folder / "train.csv", random, outcome, str(random.choice(methods)))

    own = classify_file(project, folder / "train.csv").leaves[project.source.table.row_numbers - 2]
    assert own.tolist() == project.assessment.leaf_of_row.tolist()

    rows = customers(random, 30, outcome).drop(columns="y").assign(id=range(30)).astype(str)
    rows.loc[:1, "land"] = ["Narnia", "Iberia"]
    rows.to_csv(folder / "new.csv", index=False)
    expected = classify_file(project, folder / "new.csv").frame
    whole = reopened(project, folder / "whole.cart")
    shared = reopened(whole, folder / "shared.cart", tree_only=True)
    assert summary_line(whole) == summary_line(project)
    for opened, engines in [(whole, [in_sqlite]), (shared, [in_duckdb, in_workbook])]:
        assert opened.assessment.score == project.assessment.score
        classified = classify_file(opened, folder / "new.csv")
        pd.testing.assert_frame_equal(classified.frame, expected)
        check_call_lists(opened, classified)
        check_exports(opened, rows, expected, engines)
    answers = [answer for answer, _notes in in_page(whole, rows)]
    assert answers == pytest.approx(expected["prediction"].tolist())
