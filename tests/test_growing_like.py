"""`grow --like` keeps what it can of the user's work, and loses none unasked."""

import shlex
from pathlib import Path

import pytest

from cartstudio.batch import main
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from tests.project.projects import edited, project_of
from tests.tables import penguins

LIKE = "source.csv --like work.cart"


@pytest.fixture
def grow(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(["grow", *shlex.split(line)]), *capsys.readouterr())


@pytest.fixture
def project(tmp_path):
    return project_of(penguins(), tmp_path, "sex", leaves=5, folds=3)


def saved_with_marks(project, **how):
    project = project.with_cut_off(CutOff("share", 0.3))
    for at in range(project.tree.leaf_count):
        project = project.with_segment_name(project.segments.key(at), f"Name {at}")
    save_project(Path("work.cart"), project, View(colours={"male": "#112233"}), **how)
    return open_project("work.cart")[0]


@pytest.mark.parametrize("tree_only", [False, True])
def test_the_cut_off_names_and_colours_carry_over(grow, project, tree_only):
    before = saved_with_marks(project, tree_only=tree_only)
    status, out, _ = grow(f"{LIKE} -o work.cart")
    after, view = open_project("work.cart")
    assert (status, after.cut_off, view.colours) == (0, before.cut_off, {"male": "#112233"})
    assert after.segments.names == before.segments.names != {}
    assert "not repeated" not in out
    assert "No segment" not in out
    grow(f"{LIKE} --cut-off 10% -o work.cart")
    assert open_project("work.cart")[0].cut_off == CutOff("share", 0.1)


@pytest.mark.parametrize("source", [LIKE, f"{LIKE} --tree-only", "source.csv --target sex"])
def test_edits_are_replaced_only_when_asked(grow, project, source):
    saved_with_marks(edited(project))
    before = Path("work.cart").read_bytes()
    status, _, err = grow(f"{source} -o rules.txt -o ./work.cart")
    assert (status, Path("work.cart").read_bytes()) == (1, before)
    assert "--replace-edits" in err
    assert not Path("rules.txt").exists()
    assert grow(f"{source} -o work.cart --replace-edits")[0] == 0
    assert not open_project("work.cart")[0].is_edited


def test_what_cannot_carry_over_is_said(grow, project):
    before = saved_with_marks(edited(project))
    status, out, _ = grow(f"{LIKE} -o new.cart")
    after = open_project("new.cart")[0]
    (lost,) = set(before.segments.names.values()) - set(after.segments.names.values())
    assert (status, after.segment_names) == (0, before.segment_names)
    assert "edits made by hand in work.cart are not repeated" in out
    assert f"has the rule of “{lost}”" in out
    saved_with_marks(Project.of(project.growth, 1))
    assert "size chosen by hand in work.cart is not repeated" in grow(LIKE)[1]
