"""Filters, new columns and changed values, and how they reach files and projects."""

import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, Settings, read_table
from cartstudio.batch import main
from cartstudio.data.matching import read_like
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.rows.classifying import classify_file, rows_with_answers
from cartstudio.progress import Progress
from cartstudio.project.checking import check_file
from cartstudio.project.classifying import MissingColumns
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.new_rows import check_notes
from cartstudio.wording.steps import filter_text

SMALL = """a,b,start,end,note,size
6,3,2024-02-29 23:30,2024-03-02 01:00,Late fee,S
1,0,1969-12-31 05:00,1970-01-01 00:00,none due,M
,2,,2024-01-01 00:00,,L
"""
NORTH = Filter((Condition("region", "in", ("North",)),))
STEPS = (
    NORTH,
    NewColumn("nights", "sum", ("week", "weekend")),
    Recode(("answer",), {"Agree": "for", "Strongly agree": "for"}, "against"),
    Recode(("secret",), {"hush": "quiet"}),
    NewColumn("urgent", "contains", ("remark",), word="urgent"),
)


def cells(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.csv").write_text(SMALL)
    return read_table(tmp_path / "small.csv")


def bookings(path, seed=0):
    """In the North, long or urgent stays agree; elsewhere it is the other way round."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "region": random.choice(["North", "South"], 400),
            "week": random.integers(0, 9, 400),
            "weekend": random.integers(0, 9, 400),
            "secret": random.choice(["hush", "psst"], 400),
            "remark": random.choice(["Urgent call", "private matter", "nothing new"], 400),
            "price": random.random(400),
        }
    )
    agrees = (frame["week"] + frame["weekend"] > 8) | (frame["remark"] == "Urgent call")
    frame["answer"] = np.where(
        agrees == (frame["region"] == "North"),
        random.choice(["Agree", "Strongly agree"], 400),
        random.choice(["Neutral", "Disagree"], 400),
    )
    frame.to_csv(path, index=False)
    return frame


@pytest.fixture
def project(tmp_path):
    bookings(tmp_path / "old.csv")
    table = prepare(read_table(tmp_path / "old.csv"), STEPS)
    ticks = {"week": False, "weekend": False, "remark": False}
    return grow_project(Recipe(table, "answer", Settings(folds=2), ticks), Progress())


@pytest.mark.parametrize(
    ("operation", "columns", "more", "expected"),
    [
        ("sum", "a b b", {}, [12, 1, None]),
        ("difference", "a b", {}, [3, 1, None]),
        ("product", "a b", {}, [18, 0, None]),
        ("ratio", "a b", {}, [2, None, None]),
        ("year", "start", {}, [2024, 1969, None]),
        ("quarter", "start", {}, [1, 4, None]),
        ("month", "start", {}, ["February", "December", None]),
        ("day", "start", {}, [29, 31, None]),
        ("weekday", "start", {}, ["Thursday", "Wednesday", None]),
        ("hour", "start", {}, [23, 5, None]),
        ("days", "start end", {}, [2, 1, None]),
        ("ranges", "b", {"cuts": (0, 2)}, ["over 2", "up to 0", "over 0 to 2"]),
        ("blank", "note", {}, ["no", "no", "yes"]),
        ("contains", "note", {"word": "LATE"}, ["yes", "no", None]),
    ],
)
def test_new_columns(small, operation, columns, more, expected):
    step = NewColumn("new", operation, tuple(columns.split()), **more)
    assert cells(prepare(small, [step]).frame["new"]) == expected


def test_a_division_by_zero_is_counted(small):
    table = prepare(small, [NewColumn("r", "ratio", ("a", "b"))])
    assert str(table.notices[-1]) == "“r” is blank in 1 row, where it would divide by zero."


def test_values_are_grouped_ordered_and_blanked(small):
    steps = [
        Recode(("size",), {"S": "small", "L": None}, order=("M", "small")),
        Recode(("a", "b"), {"0": None, "1": None}),
    ]
    frame = prepare(small, steps).frame
    assert cells(frame["size"]) == ["small", "M", None]
    assert frame["size"].cat.ordered
    assert list(frame["size"].cat.categories) == ["M", "small"]
    assert (cells(frame["a"]), cells(frame["b"])) == ([6, None, None], [3, None, 2])


def test_a_filter_keeps_the_files_row_numbers(small):
    table = prepare(small, [Filter((Condition("a", "<", number=2, or_blank=True),))])
    assert table.row_numbers.tolist() == [3, 4]
    assert prepare(table, []) is small
    with pytest.raises(CartStudioError, match="No row is left"):
        prepare(small, [Filter((Condition("a", ">", number=6),))])


def test_a_step_that_no_longer_fits_is_told_and_kept(small):
    steps = (NewColumn("x", "sum", ("a", "gone")), Rename("a", "B"), Rename("a", "first"))
    table = prepare(small, steps)
    assert table.steps == steps
    assert list(map(str, table.skipped.values())) == [
        "There is no column called “gone”.",
        "There is already a column called “B”.",
    ]
    assert "is skipped" in str(table.notices[-1])
    assert list(table.frame)[:2] == ["first", "b"]


def test_what_the_target_is_made_from_is_set_aside(tmp_path):
    bookings(tmp_path / "old.csv")
    steps = [STEPS[1], NewColumn("stay", "ranges", ("nights",), (8,))]
    table = prepare(read_table(tmp_path / "old.csv"), steps)
    grown = grow_project(Recipe(table, "stay", Settings(folds=2)), Progress())
    assert not {"week", "weekend", "nights"} & {each.name for each in grown.source.data.columns}


@pytest.mark.parametrize("tree_only", [False, True])
def test_a_saved_project_takes_raw_files(project, tree_only, tmp_path):
    new = bookings(tmp_path / "new.csv", 1)
    save_project(tmp_path / "p.cart", project, View(), tree_only=tree_only)
    opened = open_project(tmp_path / "p.cart")[0]
    result = classify_file(opened, tmp_path / "new.csv")
    is_north = new["region"] == "North"
    assert (result.score.rows, result.score.right) == (is_north.sum(), 1)
    assert result.frame["prediction"].notna().all()
    assert result.frame["note"].notna().tolist() == (~is_north).tolist()
    assert any(
        "other rows are left out" in n
        for n in check_notes(opened, check_file(opened, tmp_path / "new.csv"))
    )

    text = zipfile.ZipFile(tmp_path / "p.cart").read("project.json").decode()
    for private in ("hush", "private matter", "South"):
        assert (private in text) != tree_only

    new.drop(columns="week").to_csv(tmp_path / "less.csv", index=False)
    with pytest.raises(MissingColumns, match="called week,"):
        classify_file(opened, tmp_path / "less.csv")
    new.drop(columns="region").to_csv(tmp_path / "less.csv", index=False)
    assert "outside the filter" in classify_file(opened, tmp_path / "less.csv").summary

    files = [tmp_path / "new.csv", "--like", tmp_path / "p.cart", "-o", tmp_path / "like.json"]
    assert main(["grow", *map(str, files)]) == 0
    like = json.loads((tmp_path / "like.json").read_text("utf-8"))
    assert (like["score"]["rows"], like["filter"]) == (
        is_north.sum(),
        filter_text(project.source.stated_filter),
    )
    assert "nights" in like["predictors"]
    assert "week" not in like["predictors"]


def test_a_test_file_is_prepared_and_filtered(project, tmp_path):
    new = bookings(tmp_path / "new.csv", 1)
    tested = project.with_test(
        read_like(tmp_path / "new.csv", project.source.table.raw.readings)[0]
    )
    assert tested.assessment.score.right == 1
    assert 0 < tested.assessment.score.rows <= (new["region"] == "North").sum()


@pytest.mark.parametrize(
    "name", ["a.txt", "a.sql", "a.json", "a.html", "tree.svg", "plot.svg", "figure.svg"]
)
def test_every_export_states_the_filter(qapp, project, name, tmp_path):
    options = ExportOptions(subject=name.removesuffix(".svg") if name.endswith(".svg") else "tree")
    export(project, View(), tmp_path / name, options, Progress())
    text = re.sub("<[^>]*>", " ", (tmp_path / name).read_text(encoding="utf-8"))
    assert "nly rows where region is North" in " ".join(text.split())


def test_the_methods_paragraph_states_the_filter(project):
    methods = methods_paragraph(project)
    assert "took only rows where region is North." in methods
    assert f"excluded {400 - project.tree.rows[0]} of the file's 400 rows" in methods
    assert "values of answer and secret were recoded" in methods
    assert "“nights” was derived from week and weekend" in methods


def test_exported_rows_state_the_filter(project):
    assert set(rows_with_answers(project, project.assessment.rows_at(1))["filter"]) == {
        filter_text(project.source.stated_filter)
    }


def test_like_a_tree_without_rows_reads_columns_as_it_did(tmp_path):
    bookings(tmp_path / "old.csv")
    options = ImportOptions(columns={"week": ColumnChoice(blank_codes=(8,))})
    table = prepare(read_table(tmp_path / "old.csv", options=options), STEPS)
    grown = grow_project(Recipe(table, "answer", Settings(folds=2)), Progress())
    save_project(tmp_path / "p.cart", grown, View(), tree_only=True)
    files = [tmp_path / "old.csv", "--like", tmp_path / "p.cart", "-o", tmp_path / "like.cart"]
    assert main(["grow", *map(str, files)]) == 0
    assert (
        open_project(tmp_path / "like.cart")[0]
        .source.table.frame["nights"]
        .equals(table.frame["nights"])
    )


@pytest.mark.parametrize("name", ["a.pptx", "a.xlsx"])
def test_office_files_state_the_filter(qapp, project, name, tmp_path):
    export(project, View(), tmp_path / name, ExportOptions(), Progress())
    with zipfile.ZipFile(tmp_path / name) as archive:
        parts = [part for part in archive.namelist() if re.search(r"(slide|sheet)1\.xml$", part)]
        text = re.sub("<[^>]*>", " ", " ".join(archive.read(part).decode() for part in parts))
    assert "nly rows where region is North" in " ".join(text.split())
