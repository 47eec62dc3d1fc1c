"""Notices in a project file: those of version 1, and those that were tampered with."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cartstudio.data.reading import read_table
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import export
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.project.file.damage import with_part

SAMPLE = Path(__file__).with_name("penguins-version-1.cart")


def opened_with(folder, version, notices, findings=()):
    def change(raw):
        content = json.loads(raw)
        content["version"] = version
        content["rows"]["table"]["notices"] = notices
        content["rows"]["findings"] = findings
        return json.dumps(content).encode()

    (folder / "a.cart").write_bytes(with_part(SAMPLE.read_bytes(), "project.json", change))
    return open_project(folder / "a.cart")[0]


def test_version_1_keeps_its_sentences_and_its_report_shows_no_cell(tmp_path, qapp):
    texts = {
        "A guess, which gives “the “big” secret”, and {can} be changed.": None,
        "Column 1 is called “island”.": None,
        "In “species”, read as blank: “{column}”.": "species",
        "In “spare”, “1,234” was read as secret.": "spare",
    }
    notices = [
        {"text": text, "column": column, "remedy_label": "Other", "remedy": {"decimal": ","}}
        for text, column in texts.items()
    ]
    finding = {"column": "spare", "text": "“spare” is {text}.", "set_aside": True}
    old = opened_with(tmp_path, 1, notices, [finding])
    save_project(tmp_path / "again.cart", old, View())
    for project in (old, open_project(tmp_path / "again.cart")[0]):
        kept = project.growth.recipe.table.notices
        assert list(map(str, kept)) == list(texts)
        assert kept[0].remedy_text == "Other"
        assert kept[0].remedy == replace(project.source.table.options, decimal=",")
        (found,) = project.growth.findings
        assert (str(found), found.column, found.set_aside) == (finding["text"], "spare", True)
        export(project, View(), tmp_path / "a.html")
        report = (tmp_path / "a.html").read_text(encoding="utf-8")
        assert "secret" not in report
        assert "A guess, which gives “…”, and {can} be changed." in report
        assert "Column 1 is called “island”." in report


def test_version_2_still_has_its_cells_withheld_from_a_report(tmp_path, qapp):
    old = open_project(SAMPLE.with_name("version-2") / "classes.cart")[0]
    save_project(tmp_path / "again.cart", old, View())
    project = open_project(tmp_path / "again.cart")[0]
    assert any("“on request”" in str(notice) for notice in project.source.table.notices)
    export(project, View(), tmp_path / "a.html")
    report = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "on request" not in report
    assert "“bill” holds numbers, so this text was read as blank: “…”." in report


def test_braces_stay_text_unless_they_name_a_fact(tmp_path):
    odd = "{column.__class__} {a!r} {a:>9} {0} {} {unknown} { }"
    notice = {"template": odd + " {column} {a}", "column": "{a}", "facts": {"a": "{column}\\1"}}
    (opened,) = opened_with(tmp_path, 2, [notice]).growth.recipe.table.notices
    assert str(opened) == odd + " “{a}” {column}\\1"


@pytest.mark.parametrize(
    ("version", "notice"),
    [
        (1, "text"),
        (1, {"text": ["“"]}),
        (1, {"text": None, "column": "species"}),
        (2, {"template": 1}),
        (2, {"template": "{a}", "facts": [1]}),
        (3, {"kind": "reading.from_a_later_release", "column": "species"}),
        (3, {"kind": "os.system"}),
        (3, {"kind": "projects.saved_text", "facts": {}}),
        (3, {"kind": "projects.unknown_notice", "remedy_label": {"kind": "no.such"}}),
    ],
)
def test_a_notice_that_cannot_be_worded_does_not_cost_the_project(tmp_path, version, notice):
    (opened,) = opened_with(tmp_path, version, [notice]).source.table.notices
    assert str(opened) == "A note was saved here that this version cannot show."
    assert not opened.remedy_text


def test_a_fact_is_not_repeated_without_limit(tmp_path):
    notice = {"template": "{a}" * 1000, "facts": {"a": "long"}}
    assert str(opened_with(tmp_path, 2, [notice]).source.table.notices[0]).count("long") == 16


def test_every_notice_about_a_messy_file_is_the_same_after_saving(tmp_path):
    files = (Path(__file__).parents[2] / "data" / "typed").glob("*.csv")
    notices = []
    for file in sorted(files):
        with suppress(CartStudioError):
            notices += read_table(file).notices
    assert len({notice.kind for notice in notices}) > 10
    project = opened_with(tmp_path, 2, [])
    recipe = replace(
        project.growth.recipe, table=replace(project.source.table, notices=tuple(notices))
    )
    project = replace(project, source=replace(project.growth, recipe=recipe))
    save_project(tmp_path / "again.cart", project, View())
    assert open_project(tmp_path / "again.cart")[0].source.table.notices == tuple(notices)


def test_facts_are_the_same_after_saving(tmp_path):
    project = opened_with(tmp_path, 2, [])
    facts = {"rows": np.arange(2), "reason": message("projects.unknown_notice")}
    kept = Notice("projects.unknown_notice", "species", facts, {"cell": None})
    endless = Notice("projects.unknown_notice", facts={"size": float("inf")})
    growth = replace(project.growth, findings=(kept, endless))
    save_project(tmp_path / "again.cart", replace(project, source=growth), View())
    found = open_project(tmp_path / "again.cart")[0].growth.findings
    assert found == (kept, replace(endless, facts={"size": None}))
