"""Random damage to projects: `python -m tests.project.file.damage SECONDS` for a long run."""

import io
import json
import random
import sys
import tempfile
import time
import zipfile
from collections import Counter
from functools import partial
from itertools import count, repeat
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cartstudio.errors import CartStudioError
from cartstudio.export.code.sql import sql_text
from cartstudio.export.rows.classifying import rows_with_answers
from cartstudio.export.rules import rules_text
from cartstudio.export.summary import summary_json
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.regions import Regions
from cartstudio.tree.explain.trace import Trace, values_of
from cartstudio.tree.growing.pruning_path import TreeList
from cartstudio.wording.branches import branch_label
from cartstudio.wording.cut_off import cut_off_text
from cartstudio.wording.figures import figure_lines
from cartstudio.wording.scores import summary_line
from cartstudio.wording.segments import segment_cells
from cartstudio.wording.traces import trace_step
from tests.project.projects import edited, project_of, with_sizes, with_times
from tests.tables import mixed_table

ODD_JSON = [None, True, -1, 0, 1, 2, 10**6, 10**30, 0.5, 1e308, "", "y", "real", "date", [], {}]
ODD_NUMBERS = [-1, 0, 1, 2, 3, 50, -(2**31), 2**31 - 1]
ODD_FLOATS = [np.nan, np.inf, -np.inf, 1e308, -1e308, -1.0, 0.5, 1e12]


def whole_files(folder):
    frame = with_times(mixed_table(3, 50, 3))
    first = project_of(frame, folder, blanks="surrogates", prune="none", folds=2)
    second = project_of(frame, folder, category_splits="per-value", leaves=8, folds=2, holdout=0.2)
    sizes = second.growth.model.sequence
    listed = with_sizes(second, TreeList((sizes.tree(0), sizes.tree(-1))))
    tested = listed.with_test(first.growth.recipe.table)
    number, marked = _number_and_marked(frame, folder)
    wholes = (edited(first), second, tested, edited(number), marked)
    files = []
    for project, tree_only in (*zip(wholes, repeat(0)), (first, 1), (number, 1), (marked, 1)):
        view = View(selected=1, entries={"real": 1.5, "day": 19_000.0, "colour": "red"})
        save_project(folder / "whole.cart", project, view, tree_only=tree_only)
        files.append((folder / "whole.cart").read_bytes())
    return files


def _number_and_marked(frame, folder):
    """A regression tree, and one with a cut-off and a name. Both have every role."""
    at = np.arange(len(frame))
    frame = frame.assign(weight=0.5 + at % 7 / 4, times=1 + at % 3, person=at // 2)
    roles = {"weights": "weight", "counts": "times", "groups": "person", "folds": 2, "leaves": 5}
    amounts = frame["real"].fillna(0) + at / 100
    number = project_of(frame.assign(y=amounts), folder, outcome="number", **roles)
    answers = np.where(amounts > amounts.median(), "yes", "no")
    two = project_of(frame.assign(y=answers), folder, holdout=0.2, **roles)
    named = two.with_segment_name(two.segments.key(0), "Keen")
    return number, named.with_cut_off(CutOff.parse("find 80%", 50, 5))


def with_part(raw, name, change):
    """The file with one part changed, and with checksums that do not give it away."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(packed, "w") as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return packed.getvalue()


def with_table(raw, change):
    packed = io.BytesIO()
    pq.write_table(change(pq.read_table(pa.BufferReader(raw))), packed)
    return packed.getvalue()


def with_value(table, name, row, value):
    values = table[name].to_numpy().copy()
    values[row] = value
    return table.set_column(table.column_names.index(name), name, pa.array(values))


def damaged(raw, dice):
    names = zipfile.ZipFile(io.BytesIO(raw)).namelist()
    part = dice.choice([*names[:-1], *[name for name in names if "trees" in name] * 2])
    how = dice.random()
    if how < 0.1:
        return _bytes(raw, dice)
    if how < 0.2:
        return with_part(raw, dice.choice(names), lambda old: _bytes(old, dice))
    if how < 0.55:
        return with_part(raw, "project.json", lambda old: _json(old, dice))
    return with_part(raw, part, lambda old: with_table(old, lambda table: _table(table, dice)))


def _bytes(raw, dice):
    changed = bytearray(raw)
    for _ in range(dice.randint(1, 3)):
        changed[dice.randrange(len(raw))] = dice.randrange(256)
    return bytes(changed[: dice.randrange(len(raw))] if dice.random() < 0.1 else changed)


def _json(raw, dice):
    content = json.loads(raw)
    places, waiting = [], [content]
    while waiting:
        holder = waiting.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                waiting.append(holder[key])
    holder, key = dice.choice(places)
    if dice.random() < 0.2:
        del holder[key]
    else:
        alike = [old[at] for old, at in places if type(old[at]) is type(holder[key])]
        holder[key] = json.loads(json.dumps(dice.choice(dice.choice([ODD_JSON, alike]))))
    return json.dumps(content).encode()


def _table(table, dice):
    if not table.num_rows:
        return pa.table({"real": ["1"]})
    name, row, how = dice.choice(table.column_names), dice.randrange(len(table)), dice.random()
    if how < 0.1:
        return dice.choice([table[:row], table[row:], pa.concat_tables([table, table[row:]])])
    if how < 0.15:
        return table.drop_columns([name])
    values = table[name].to_numpy()
    odd = {"i": ODD_NUMBERS, "f": ODD_FLOATS, "b": [True, False]}.get(values.dtype.kind, [None])
    return with_value(table, name, row, dice.choice([*odd, *dice.choices(values, k=4)]))


def outcome(raw, path):
    """Anything but these two is an exception."""
    path.write_bytes(raw)
    try:
        project, view = open_project(path)
    except CartStudioError:
        return "refused"
    _use(project, view)
    return "worked"


def _use(project, view):
    tree, record = project.tree, view.record(project)
    trace = Trace.of(tree, record)
    assert all(map(partial(trace_step, trace), range(len(trace.path))))
    assert any([branch_label(tree, node) for node in range(1, tree.size)] or [tree.size == 1])
    assert len(Regions.of(tree, values_of(tree, record), view.plotted(project)).boxes)
    assert summary_line(project) in rules_text(project)
    assert "SELECT" in sql_text(project)
    assert json.loads(summary_json(project, Progress()))
    assert all(segment_cells(project.segments, at) for at in range(len(project.segments)))
    assert project.assessment.flagging is None or cut_off_text(project)
    if project.growth:
        assert project.assessment.score is None or figure_lines(Review.of(project))
        assert len(rows_with_answers(project, project.assessment.rows_at(0))) == len(
            project.assessment.leaf_of_row
        )
        for step in (0, len(project.growth.model.sequence.leaves) - 1):
            other = Project.of(project.growth, step).prepared()
            assert (
                other.assessment.score is None
                or other.assessment.unseen()
                or other.assessment.outcomes().confusion().any()
            )
            assert all(
                map(
                    str,
                    [summary_line(other), other.assessment.why_only_a_root, *other.source.remarks],
                )
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        files, outcomes = whole_files(Path(name)), Counter()
        end = time.monotonic() + float(sys.argv[1])
        for seed in count(int(sys.argv[2]) if sys.argv[2:] else 0):
            if time.monotonic() > end:
                break
            try:
                raw = damaged(files[seed % len(files)], random.Random(seed))
                outcomes[outcome(raw, Path(name, "damaged.cart"))] += 1
            except Exception as error:
                outcomes["failed"] += 1
                print(f"Seed {seed}: {error!r}", flush=True)
        print(dict(outcomes))
        sys.exit(bool(outcomes["failed"]))
