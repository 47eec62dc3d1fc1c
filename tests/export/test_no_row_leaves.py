"""Whatever the steps, no export holds a single row's value, unless rows are asked for."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from cartstudio import Settings, read_table
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename
from cartstudio.diagram.shapes import Dots, Group
from cartstudio.export.check_summary import write_check_json
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.movement import write_movement_slide
from cartstudio.export.pictures.writing import pictures_of, settled
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Progress
from cartstudio.project.checking import check_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.steps import filter_text
from tests.export.pictures.test_pictures import text_of

pytestmark = pytest.mark.usefixtures("qapp")
ROWS = 160
MARK = re.compile(r"zq\w*", re.I)
NUMBER = re.compile(r"\d{4,6}\.\d+")
OUTPUTS = {
    "deck.pptx": "deck",
    "report.html": "report",
    "page.html": "page",
    "report.pdf": "report",
    "figure.svg": "figure",
    **{f"tree.{suffix}": "tree" for suffix in ("svg", "txt", "sql", "xlsx", "json")},
}


def keep(column, comparison, *values, **more):
    return Filter((Condition(column, comparison, values, **more),))


def people(seed):
    """Each private text starts with zq, and each private number has four decimal places."""
    random = np.random.default_rng(seed)

    def marked(numbers):
        return np.round(numbers, 2) + random.integers(1, 10, ROWS) * 0.0011

    town = random.choice(["Ayr", "Bath", "Cork"], ROWS)
    savings = marked(random.uniform(2000, 9000, ROWS))
    pay = marked(20_000 + 9000 * (town == "Ayr") + 2 * savings + random.normal(0, 900, ROWS))
    frame = pd.DataFrame(
        {
            "name": [f"zqName{row}" for row in range(ROWS)],
            "email": [f"zq{row}@example.org" if row % 9 else "none given" for row in range(ROWS)],
            "ward": random.choice(["East", "West"], ROWS),
            "town": town,
            "savings": savings.round(4),
            "debt": marked(random.uniform(2000, 9000, ROWS)).round(4).astype(str),
            "pay": pay.round(4),
            "left": np.where(pay > np.median(pay), "yes", "no"),
        }
    )
    frame.loc[1, "ward"] = "zqWard"
    frame.loc[2, "debt"] = "zqStray"
    frame.loc[3, "name"] = "ZQNAME4"  # a merged spelling
    frame.loc[5, ["ward", "town"]] = "Shut", "zqTown"  # every filter below leaves this row out
    frame.loc[6, "ward"] = "Shut"
    return frame


def steps_for(frame, seed):
    """Every run of steps comes up within three seeds, in a random order."""
    names = [f"zqName{row}" for row in range(10, ROWS)]
    debt = frame["debt"][7]
    runs = [
        [Recode(("email",), {"none given": None}), keep("email", "filled")],
        [keep("name", "not in", "zqName4", *names[:3])],
        [Recode(("town",), {"Cork": "Bath"})],
        [Recode(("debt",), {debt: None}), keep("debt", "filled")],
        [Recode(("email",), {"none given": "no"}), NewColumn("mute", "blank", ("email",))],
        [keep("name", "in", *names), keep("mute", "in", "no"), keep("gone", "in", "zqName8")],
        [Recode(("name",), dict.fromkeys(names, "staff"), "guest"), keep("name", "in", "staff")],
        [Recode(("debt",), {debt: "odd"}), keep("debt", "not in", "odd")],
        [keep("ward", "in", "East", "West", "zqWard"), Rename("town", "place")],
        [keep("savings", "<>", number=frame["savings"][8])],
        [Recode(("email",), {}, order=("zq1@example.org",)), keep("email", "not in", "none given")],
        [Recode(("ward",), {"zqWard": "East"}), keep("ward", "in", "East", "West")],
    ]
    chosen = [runs[at] for at in [(0, 1, 2, 3), (4, 5, 7, 8), (6, 9, 10, 11)][seed % 3]]
    order = np.random.default_rng(seed).permutation(len(chosen)) if seed > 2 else range(4)
    return [keep("ward", "not in", "Shut"), *(step for at in order for step in chosen[at])]


def grown(folder, seed, target):
    frame = people(seed)
    frame.to_csv(folder / "people.csv", index=False)
    table = prepare(read_table(folder / "people.csv"), steps_for(frame, seed))
    ticks = {name: name in ("town", "place", "savings") for name in table.frame}
    return frame, grow_project(
        Recipe(table, target, Settings(folds=2, leaves=5), ticks), Progress()
    )


def unpacked(content):
    """The text of a file, and of every archive and Parquet table within it."""
    if content.startswith(b"PAR1"):
        return str(pq.read_table(io.BytesIO(content)).to_pydict())
    if not content.startswith(b"PK"):
        return re.sub(r"base64,[\w+/=]*", "", content.decode(errors="replace"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [n for n in archive.namelist() if not n.endswith((".jpeg", ".png", ".bin"))]
        return " ".join(unpacked(archive.read(name)) for name in parts)


def leaks_in(path, frame):
    text = text_of(path) if path.suffix == ".pdf" else unpacked(path.read_bytes())
    assert len(text) > 200
    numbers = frame[["savings", "debt", "pay"]].apply(pd.to_numeric, errors="coerce")
    found = {round(float(each), 7) for each in NUMBER.findall(text)}
    return {*MARK.findall(text), *found.intersection(numbers.to_numpy().ravel())}


@pytest.mark.parametrize(("seed", "target"), [(0, "pay"), (1, "left"), (5, "pay")])
def test_no_export_holds_a_planted_mark(seed, target, tmp_path, monkeypatch):
    monkeypatch.setattr("cartstudio.export.code.formula_workbook._MOST_READY_ROWS", 3)
    frame, project = grown(tmp_path, seed, target)
    assert len(project.tree.used_columns) == 2
    view = View(entries={"savings": float(frame["savings"][9])}, is_traced=True, is_sliced=True)
    save_project(tmp_path / "tree.cart", project, view, tree_only=True)
    for name, subject in OUTPUTS.items():
        export(project, view, tmp_path / name, ExportOptions(subject, appendix=True))
    leaks = {name: leaks_in(tmp_path / name, frame) for name in ("tree.cart", *OUTPUTS)}
    assert not {name: len(found) for name, found in leaks.items() if found}, leaks
    assert len(leaks_in(tmp_path / "people.csv", frame)) > 4 * ROWS

    alone = open_project(tmp_path / "tree.cart")[0]
    assert alone.source.stated_filter == project.source.stated_filter
    results = [classify_file(each, tmp_path / "people.csv").frame for each in (project, alone)]
    added = results[0].columns[len(frame.columns) :]
    pd.testing.assert_frame_equal(*(each[added] for each in results))


def test_a_column_of_values_leaves_only_its_name(tmp_path):
    frame = people(0)
    frame.to_csv(tmp_path / "people.csv", index=False)
    table = read_table(tmp_path / "people.csv")
    ticks = {name: name == "savings" for name in table.frame}
    project = grow_project(Recipe(table, "left", Settings(folds=2, leaves=3), ticks), Progress())
    project = project.with_cut_off(CutOff("profit", cost=900, value_column="debt"))
    save_project(tmp_path / "tree.cart", project, View(), tree_only=True)
    export(project, View(), tmp_path / "tree.txt", ExportOptions("tree"))
    for path in (tmp_path / "tree.cart", tmp_path / "tree.txt"):
        assert "debt" in unpacked(path.read_bytes())
        assert not leaks_in(path, frame)


def test_a_check_names_no_single_row(tmp_path):
    frame = people(0)
    frame.to_csv(tmp_path / "people.csv", index=False)
    recipe = Recipe(read_table(tmp_path / "people.csv"), "pay", Settings(folds=2, leaves=3), {})
    project = grow_project(recipe, Progress())
    newer = people(1)
    newer.loc[(newer.savings > 7000) | (newer.ward == "zqWard"), "pay"] -= 25_000
    newer.to_csv(tmp_path / "newer.csv", index=False)
    checked = check_file(project, tmp_path / "newer.csv")
    assert checked.movement.places
    write_check_json(project, checked, tmp_path / "check.json")
    write_movement_slide(project, checked, tmp_path / "check.pptx", None, Progress())
    for name in ("check.json", "check.pptx"):
        assert not leaks_in(tmp_path / name, pd.concat([frame, newer]))


@pytest.mark.parametrize(
    ("step", "told", "applied"),
    [
        (keep("name", "in", "zqName1", "zqName4"), "name is one of 2 withheld values", None),
        (keep("name", "not in", "zqName1"), "name is not a withheld value", None),
        (keep("ward", "in", "East", "zqWard"), "ward is East or a withheld value", ("East",)),
        (keep("email", "not in", "none given"), "email is not none given", ("none given",)),
    ],
)
def test_a_filter_is_told_and_repeated_without_single_rows(step, told, applied, tmp_path):
    frame = people(0)
    frame.to_csv(tmp_path / "people.csv", index=False)
    table = prepare(read_table(tmp_path / "people.csv"), [step])
    (condition,) = step.conditions
    is_listed = table.frame[condition.column].isin(condition.values)
    assert set(is_listed) == {condition.comparison == "in"}
    assert filter_text(table.shareable.stated) == f"only rows where {told}"
    scope = table.shareable.scope
    assert (scope and scope.step.conditions[0].values) == applied


def count_dots(shapes):
    nested = sum(count_dots(each.shapes) for each in shapes if isinstance(each, Group))
    return nested + sum(len(each.x) for each in shapes if isinstance(each, Dots))


def test_only_the_plot_itself_has_a_dot_for_each_row(tmp_path):
    _, project = grown(tmp_path, 0, "pay")
    rows = project.tree.rows[0]

    def dots(subject):
        options = settled(ExportOptions(subject, appendix=True), ".pdf")
        return sum(count_dots(p.shapes) for p in pictures_of(project, View(), options, Progress()))

    assert dots("plot") >= rows
    assert 0 < dots("deck") <= rows / 20
    assert 0 < dots("report") <= rows / 20
