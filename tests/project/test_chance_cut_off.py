"""The cut-off that flags the segments with at least some chance."""

import sqlite3

import pandas as pd
import pytest

from cartstudio.batch import main
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.classifying import classify_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.cut_off import cut_off_label, cut_off_remarks, cut_off_text
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.segment_findings import segments_headline
from tests.project.projects import project_from
from tests.project.test_segments import by_colour, cut


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("chance") / "colours.csv"
    by_colour(red=(100, 86), blue=(200, 116), grey=(400, 40)).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def project(path):
    return project_from(path, "y")


@pytest.mark.parametrize("tree_only", [False, True])
@pytest.mark.parametrize(("least", "rows"), [(99, 0), (70, 100), (50, 300), (1, 700)])
def test_a_saved_tree_flags_just_the_rows_with_that_chance(
    project, path, tmp_path, tree_only, least, rows
):
    saved = tmp_path / "a.cart"
    save_project(saved, cut(project, f"chance {least}%"), View(), tree_only=tree_only)
    opened = open_project(saved)[0]
    assert cut_off_label(opened.cut_off) == f"chance at least {least}%"
    scored = classify_file(opened, path).frame
    assert scored["flagged"].sum() == rows
    assert scored["flagged"].tolist() == (scored["chance of yes"] >= least / 100).tolist()


def test_the_words_name_the_chance_also_when_nothing_is_flagged(project):
    assert "probability of yes of at least 70%" in methods_paragraph(cut(project, "chance 70%"))
    none = cut(project, "Chance of at least 99 %")
    assert cut_off_text(none).startswith("Flags no rows, as the highest chance is 8")
    assert segments_headline(none) == "No segment has so high a chance"
    shrunk = cut(project, "chance 86%")
    assert (
        "1 counted 86.0%, but its chance" in cut_off_remarks(shrunk, shrunk.assessment.flagging)[-1]
    )


@pytest.mark.parametrize("text", ["chance", "chance 70", "chance 0%", "chance 101%", "at least 5%"])
def test_a_bad_chance_is_refused(text):
    with pytest.raises(CartStudioError):
        CutOff.parse(text)


def test_the_command_and_its_sql_flag_the_same_rows(path, tmp_path, capsys):
    sql = tmp_path / "a.sql"
    flags = ["--cut-off", "chance 70%", "--dialect", "sqlite", "--table", "t", "-o", str(sql)]
    assert main(["grow", str(path), "--target", "y", *flags]) == 0
    assert "Cut-off, chance at least 70%: Flags segment 1: 100 rows" in capsys.readouterr().out
    database = sqlite3.connect(":memory:")
    pd.read_csv(path).to_sql("t", database, index=False)
    scored = pd.read_sql(sql.read_text("utf-8"), database)
    database.close()
    assert scored["colour"][scored["flagged"] == 1].tolist() == ["red"] * 100
