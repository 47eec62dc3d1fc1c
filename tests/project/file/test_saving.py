import json
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cartstudio.data.reading import change_options, read_pasted, read_table
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.classifying import classify_file
from cartstudio.progress import Cancelled, Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree import fitting
from cartstudio.tree.core.settings import CHOICES, Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.trace import Trace
from cartstudio.tree.growing.pruning_path import TreeList
from cartstudio.wording.scores import summary_line
from cartstudio.wording.steps import filter_text
from tests.project.projects import (
    edited,
    project_from,
    project_of,
    with_empty_leaf,
    with_sizes,
    with_times,
)
from tests.tables import SAMPLES, mixed_table, penguins

VIEW = View(
    selected=1,
    folded=frozenset({0}),
    sideways=True,
    entries={"real": 0.1 + 0.2, "colour": "it's", "whole": None},
    is_traced=True,
    traced_row=3,
    locked=frozenset({"real"}),
    axes=("real", "colour"),
    colours={"class 0": "#112233"},
)


def assert_same(saved, opened, where="project"):
    """Field by field, so that a field that the format forgets is noticed."""
    if isinstance(saved, Tree):
        saved, opened = (described(tree) for tree in (saved, opened))
    if is_dataclass(saved):
        assert type(saved) is type(opened), where
        for name in (each.name for each in fields(saved)):
            assert_same(getattr(saved, name), getattr(opened, name), f"{where}.{name}")
    elif isinstance(saved, tuple):
        for at, pair in enumerate(zip(saved, opened, strict=True)):
            assert_same(*pair, f"{where}[{at}]")
    elif isinstance(saved, pd.DataFrame):
        pd.testing.assert_frame_equal(saved, opened, check_exact=True, obj=where)
    elif isinstance(saved, np.ndarray):
        np.testing.assert_array_equal(saved, opened, where, strict=True)
    else:
        assert saved == opened, where


def described(tree):
    tests = tree.tests[tree.live_tests]
    nodes = tree.nodes[[name for name in tree.nodes.dtype.names if name != "first_test"]]
    return (
        tree.schema,
        tree.counts,
        tree.notices,
        nodes[~tree.is_leaf].tolist(),
        nodes[["parent", "edited"]].tolist(),
        tests[[name for name in tests.dtype.names if name != "first_value"]].tolist(),
        [tree.values_of(test).tolist() for test in tests],
    )


def reopened(project, folder, view=VIEW, **how):
    save_project(folder / "work.cart", project, view, **how)
    return open_project(folder / "work.cart")


@pytest.mark.parametrize(
    "settings",
    [
        *({"method": method, "max_depth": 3} for method in CHOICES["method"]),
        {"blanks": "surrogates", "prune": "none", "holdout": 0.25},
        {"category_splits": "per-value", "leaves": np.int64(9), "folds": 3},
        {"priors": {"class 0": 1, "class 1": 3}, "costs": {("class 0", "class 1"): 2.5}},
    ],
    ids=str,
)
def test_a_project_reopens_as_it_was_without_its_source(settings, tmp_path, monkeypatch):
    project = project_of(with_times(mixed_table(1, 120)), tmp_path, **settings)
    (tmp_path / "source.csv").unlink()
    monkeypatch.setattr(fitting, "grow_sequence", None)
    opened, view = reopened(project, tmp_path)
    assert_same(project, opened)
    assert summary_line(opened) == summary_line(project)
    assert_same(project.assessment.outcomes(), opened.assessment.outcomes())
    assert view == replace(VIEW, selected=1 if project.tree.size > 1 else None)


def test_hand_edits_a_test_file_and_ranges_are_kept(tmp_path):
    penguins()[::3].to_csv(tmp_path / "test.csv", index=False)
    source, test = SAMPLES / "penguins.csv", tmp_path / "test.csv"
    project = edited(project_from(source, "body_mass_g", test, {"sex": False}, ranges=(3500, 4500)))
    opened, _ = reopened(project, tmp_path)
    assert_same(project, opened)
    assert opened.tree.nodes["edited"].any()
    assert opened.assessment.score == project.assessment.score


def test_listed_sizes_and_an_unchecked_tree_are_kept(tmp_path):
    project = project_of(mixed_table(2, 80), tmp_path)
    sizes = project.growth.model.sequence
    project = with_sizes(project, TreeList((sizes.tree(0), sizes.tree(1), sizes.tree(-1))))
    assert_same(project, reopened(project, tmp_path)[0])


def test_a_leaf_with_no_rows_is_kept(tmp_path):
    project = with_empty_leaf(project_of(mixed_table(2, blanks=0), tmp_path))
    assert project.tree.rows[-1] == 0
    assert_same(project, reopened(project, tmp_path)[0])


def test_a_pasted_tables_notices_and_choices_still_work(tmp_path):
    rows = ["Male\t1,234\tlow\t1", "male \tn/a\thigh\t0", "Female\t2,345\tlow\t0"] * 4
    options = ImportOptions(columns={"level": ColumnChoice(order=("low", "high"))})
    table = read_pasted("\n".join(["sex\tsum\tlevel\ty", *rows]), options=options)
    project = grow_project(Recipe(table, "y", Settings(costs={(0, 1): 2})), Progress())
    opened, _ = reopened(project, tmp_path)
    assert_same(project, opened)
    remedies = [notice.remedy for notice in table.notices if notice.remedy]
    assert remedies
    for remedy in remedies:
        again = change_options(opened.growth.recipe.table, remedy)
        assert_same(change_options(table, remedy), again)


def test_a_tree_thousands_of_levels_deep(tmp_path):
    frame = pd.DataFrame({"x": range(2400), "y": ["a", "b"] * 1200})
    project = project_of(frame, tmp_path, prune="none", folds=2)
    assert reopened(project, tmp_path)[0].tree.depth.max() == project.tree.depth.max() > 2000


def test_a_view_that_no_longer_fits_is_let_go(tmp_path):
    stale = View(9999, -1, frozenset({9999}), entries={"real": np.nan}, traced_row=9999)
    stale = replace(stale, axes=("gone",), colours={"class 0": '"/><b>'})
    _, view = reopened(project_of(mixed_table(1), tmp_path), tmp_path, stale)
    assert view == View(folded=frozenset(), entries={"real": None})


def test_tree_only_holds_no_rows_but_still_classifies(tmp_path):
    noise = np.random.default_rng(0).permutation(200)
    frame = pd.DataFrame(
        {
            "used": ["left", "LEFT", "right", "right"] * 50,
            "ward": [f"secret{n % 7}" for n in noise],
            "stray": ["secret word", *(noise[1:] + 0.5)],
            "name": [f"secret person {n}" for n in noise],
            "y": list("abba") + list("aabb") * 49,
        }
    )
    (tmp_path / "secret").mkdir()
    source = tmp_path / "secret" / "source.csv"
    frame.to_csv(source, index=False)
    project = project_from(source, "y")
    assert project.growth.model.sequence.tree(-1).size > project.tree.size == 3
    view = View(entries={"ward": "secret1"}, is_traced=True, traced_row=1, sideways=True)
    opened, view = reopened(project, tmp_path, view, tree_only=True)

    with zipfile.ZipFile(tmp_path / "work.cart") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert b"secret" not in parts.pop("project.json")
    sizes = {name: len(pq.read_table(pa.BufferReader(raw))) for name, raw in parts.items()}
    assert sizes == {"trees/nodes.parquet": 3, "trees/tests.parquet": 1, "trees/listed.parquet": 2}
    assert (opened.growth, opened.source.inputs, view) == (None, (), View(sideways=True))
    assert (summary_line(opened), opened.source.name) == (summary_line(project), "source.csv")
    assert Trace.of(opened.tree, {"used": "right"}).prediction == "b"
    assert_same(classify_file(project, source).frame, classify_file(opened, source).frame)
    assert_same(opened, reopened(opened, tmp_path, view)[0])


def test_the_sample_of_version_1_opens():
    project, view = open_project(Path(__file__).with_name("penguins-version-1.cart"))
    table = read_table(SAMPLES / "penguins.csv")
    assert_same(project.growth.recipe.table.frame, table.frame)
    assert (project.tree.leaf_count, project.is_edited, view.selected) == (7, True, 2)
    assert (project.tree.predict(table.frame) == table.frame["species"]).sum() == 338


def test_the_samples_of_version_2_open():
    penguins = read_table(SAMPLES / "penguins.csv").frame
    project, _ = open_project(Path(__file__).with_name("penguins-version-2.cart"))
    assert filter_text(project.source.stated_filter) == "only rows where island is Biscoe or Dream"
    assert (project.cut_off.amount, list(project.segment_names.values())) == (0.2, ["Long bills"])
    assert (project.tree.rows[0], project.tree.leaf_count) == (292, 4)
    mass, _ = open_project(Path(__file__).with_name("mass-version-2.cart"))
    assert mass.tree.predict(penguins).mean() == pytest.approx(4200.87, abs=0.01)
    assert "Typically 253 off" in summary_line(mass)


def test_a_newer_format_is_named_as_such(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.cart", "w") as archive:
        archive.writestr(
            "project.json", json.dumps({"format": "cartstudio-project", "version": 99})
        )
    with pytest.raises(CartStudioError, match="newer version of CART Studio"):
        open_project(tmp_path / "new.cart")


def test_a_save_never_replaces_the_source_and_a_cancelled_one_nothing(tmp_path):
    project, progress = project_of(mixed_table(1), tmp_path), Progress()
    save_project(tmp_path / "work.cart", project, View())
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(CartStudioError, match="being read from"):
        save_project(tmp_path / "source.csv", project, View(), tree_only=True)
    progress.cancel()
    with pytest.raises(Cancelled):
        save_project(tmp_path / "work.cart", project, VIEW, progress=progress)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
