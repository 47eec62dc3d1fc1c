"""No value of a column that the tree does not use leaves in any output."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.notices import SAVED_TEXT, Notice
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.export.pictures.test_pictures import text_of
from tests.project.projects import project_from

pytestmark = pytest.mark.usefixtures("qapp")
STAFF = Path(__file__).parents[2] / "faults/answers/staff.csv"
PRIVATE = re.compile(r"Person\d|Surname|@example|900-\d\d-|remark \d|Müller|Ward [AB]")
OUTPUTS = [
    *((suffix, "report") for suffix in (".html", ".pdf")),
    (".pptx", "deck"),
    (".svg", "figure"),
    *((suffix, what) for suffix in (".svg", ".pdf", ".pptx") for what in ("tree", "plot")),
    *((suffix, "tree") for suffix in (".txt", ".sql", ".xlsx")),
]


def all_in(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(n).decode(errors="replace") for n in archive.namelist())
    shown = text_of(path) if path.suffix == ".pdf" else ""
    return shown + path.read_bytes().decode(errors="replace")


@pytest.fixture(scope="module")
def wards(tmp_path_factory):
    """In an old code page, and with a spare column of categories for the plot to fall back on."""
    frame = pd.read_csv(STAFF)[["Name", "Age"]]
    frame["Name"] += " Müller"
    frame.insert(0, "Unit", [f"Ward {'AB'[row % 2]}" for row in range(len(frame))])
    frame["Left"] = frame["Age"] > 40
    path = tmp_path_factory.mktemp("wards") / "wards.csv"
    frame.to_csv(path, index=False, encoding="cp1252")
    return project_from(path, "Left", ticks={"Age": True})


@pytest.fixture(scope="module", params=["staff", "wards", "root"])
def project(request, wards):
    if request.param == "staff":
        return project_from(STAFF, "Left")
    return wards if request.param == "wards" else wards.of(wards.growth, 0)


@pytest.mark.parametrize(("suffix", "subject"), OUTPUTS)
def test_an_export(project, suffix, subject, tmp_path):
    export(project, View(), path := tmp_path / f"a{suffix}", ExportOptions(subject, appendix=True))
    assert ("SELECT" if suffix == ".sql" else "Left") in all_in(path)
    assert not PRIVATE.findall(all_in(path))


def test_a_tree_only_file(project, tmp_path):
    view = View(entries={"Name": "Person1 Surname1", "Unit": "Ward A"}, is_traced=True)
    save_project(tmp_path / "a.cart", project, view, tree_only=True)
    assert not PRIVATE.findall(all_in(tmp_path / "a.cart"))


def test_chosen_axes_are_kept_in_the_plot_but_not_in_the_report(wards, tmp_path):
    view = View(axes=("Age", "Unit"))
    export(wards, view, tmp_path / "a.svg", ExportOptions("plot"))
    export(wards, view, tmp_path / "a.html")
    assert "Ward A" in all_in(tmp_path / "a.svg")
    assert "Ward A" not in all_in(tmp_path / "a.html")


def test_the_report_keeps_what_it_can_of_the_notices(wards, tmp_path):
    def saved(template, column, cells):
        return Notice(SAVED_TEXT, column, {"template": template}, cells)

    notices = (
        saved("In {column}, read as blank: {cells}.", "Age", {"cells": "“n/a”"}),
        saved("In {column}, {cell} is odd.", "Age", {"cell": "“4 1”"}),
        saved("In {column}, {cell} was read as 1234.", "Unit", {"cell": "“1,234”"}),
        saved("A guess, which gives {a}, and can be changed.", "", {"a": "“the “big” secret”"}),
        saved("Column 1 is called “Unit”.", "", {}),
    )
    recipe = replace(wards.growth.recipe, table=replace(wards.growth.recipe.table, notices=notices))
    export(replace(wards, source=replace(wards.growth, recipe=recipe)), View(), tmp_path / "a.html")
    assert re.findall("<li>(.*?)</li>", all_in(tmp_path / "a.html"))[:5] == [
        "In “Age”, read as blank: “n/a”.",
        "In “Age”, “…” is odd.",
        "A guess, which gives “…”, and can be changed.",
        "Column 1 is called “Unit”.",
        "Notices about “Unit”, which the tree does not use, are left out.",
    ]
