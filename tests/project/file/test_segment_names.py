"""A segment's name follows its conditions. 2.0.0 saved these projects, in which every segment of
every size of the tree is named by its own rule."""

from dataclasses import replace
from pathlib import Path

import pytest

from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Rename
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.wording import language
from cartstudio.wording.segments import segment_rule

SAVED = Path(__file__).with_name("named-segments")


def opened(name):
    return open_project(SAVED / f"named-{name}.cart")[0]


def rules_of(project):
    return {
        at: segment_rule(project.segments, at, style="real") for at in range(len(project.segments))
    }


@pytest.mark.parametrize(("name", "count"), [("sizes", 37), ("stand-ins", 44)])
def test_names_from_version_2_find_their_segments_at_every_size(name, count):
    project = opened(name)
    assert len(project.segment_names) == count
    for size in range(len(project.grown.model.sequence.leaves)):
        resized = Project.of(project.grown, size).marked_like(project)
        assert resized.segments.names == rules_of(resized)


def test_names_from_version_2_find_their_segments_without_rows():
    project = opened("without-rows")
    assert project.segments.names == rules_of(project)


@pytest.mark.parametrize("tree_only", [False, True])
def test_names_outlast_a_renamed_column_and_saving(tree_only, tmp_path):
    project = opened("sizes")
    recipe = project.grown.recipe
    steps = (Rename("member", "In the club"), Rename("age", "Years"))
    table = prepare(recipe.table.raw, steps, Progress())
    before = grow_project(recipe, Progress()).marked_like(project)
    before = before.with_segment_name(before.segments.key(0), "Call first")
    renamed = grow_project(replace(recipe, table=table), Progress()).marked_like(before)
    save_project(tmp_path / "a.cart", renamed, View(), tree_only=tree_only)
    again = open_project(tmp_path / "a.cart")[0]
    assert rules_of(again) != rules_of(before)
    assert again.segments.names == before.segments.names
    assert again.segments.names[0] == "Call first"


def test_names_outlast_a_change_of_language(monkeypatch):
    english = opened("stand-ins")
    names, rules = english.segments.names, rules_of(english)
    monkeypatch.setattr(language, "_in_use", language.Language("pl", "pl_PL"))
    polish = opened("stand-ins")
    assert rules_of(polish) != rules
    assert polish.segments.names == names
