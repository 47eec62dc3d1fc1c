"""What is saved depends on the project alone, and always opens."""

import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartstudio.errors import CartStudioError
from cartstudio.project.file import archive
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.core.arrays import stacked
from cartstudio.wording.scores import summary_line
from tests.garbage import fill_new_buffers
from tests.project.file.damage import with_part, with_table, with_value
from tests.project.projects import project_of
from tests.tables import mixed_table


def towns(rows=300):
    random = np.random.default_rng(0)
    town, plan = random.integers(15, size=rows), random.integers(4, size=rows)
    frame = pd.DataFrame({"town": [f"town {chr(97 + at)}" for at in town], "age": town % 5 + plan})
    frame["plan"] = np.array(["basic", "plus", "gold", None])[plan]
    frame["region"] = np.array(["north", "south", "east"])[town // 5]
    frame["kind"] = np.where(random.random(rows) < 0.8, town < 5, plan < 2)
    return frame.assign(y=np.where(random.random(rows) < 0.1 + town / 30 + plan / 9, "yes", "no"))


def parts_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "c4.5"},
        {"method": "c4.5", "prune": "none", "blanks": "surrogates"},
        {"blanks": "surrogates", "category_splits": "per-value", "prune": "none"},
        {"blanks": "surrogates", "prune": "none"},
    ],
    ids=str,
)
def test_a_file_is_the_same_whatever_the_memory_held(settings, tmp_path, monkeypatch):
    saved = []
    for byte in (0xC5, 0x01):
        with monkeypatch.context() as patch:
            fill_new_buffers(patch, byte)
            project = project_of(towns(), tmp_path, folds=3, **settings)
            save_project(tmp_path / "work.cart", project, View())
        saved.append(parts_of(tmp_path / "work.cart"))
    assert saved[0] == saved[1]
    tree, data = project.tree, project.source.data
    assert len(tree.listed)
    for node in np.flatnonzero(~tree.is_leaf):
        for test in tree.tests_of(node):
            codes = data.values[test["column"]][project.assessment.rows_at(node)]
            for value in tree.values_of(test):
                assert value["rows"] in (0, np.count_nonzero(codes == value["code"]))


def test_a_c45_project_that_2_0_0_saved_with_unset_memory_opens_whole(tmp_path):
    project, view = open_project(Path(__file__).with_name("c45-version-2.cart"))
    assert (project.settings.method, project.tree.rows[0]) == ("c4.5", 300)
    assert len(project.growth.model.validation.fits) == 10
    again = project_of(project.source.table.frame, tmp_path, "Churn", method="c4.5")
    assert summary_line(project) == summary_line(again)
    save_project(tmp_path / "work.cart", project, view)
    assert summary_line(open_project(tmp_path / "work.cart")[0]) == summary_line(project)


@pytest.mark.parametrize("tree_only", [False, True])
@pytest.mark.parametrize("garbage", [-(2**31), 2**31 - 1])
def test_any_number_as_a_values_rows_opens(tmp_path, tree_only, garbage):
    path = tmp_path / "work.cart"
    project = project_of(towns(), tmp_path, blanks="surrogates", leaves=6, folds=2)
    save_project(path, project, View(), tree_only=tree_only)

    def spoil(raw):
        return with_table(raw, lambda table: with_value(table, "rows", 0, garbage))

    path.write_bytes(with_part(path.read_bytes(), "trees/listed.parquet", spoil))
    opened = open_project(path)[0]
    assert summary_line(opened) == summary_line(project)
    assert set(opened.tree.listed["rows"].tolist()) <= set(range(301))


def test_a_file_that_would_not_open_replaces_nothing(tmp_path, monkeypatch):
    path = tmp_path / "work.cart"
    project = project_of(mixed_table(1), tmp_path, leaves=4, folds=2)
    save_project(path, project, View())
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    tests = stacked([project.tree.tests])
    tests["threshold"] = np.nan
    unsound = project.with_tree(replace(project.tree, tests=tests))
    other_rows = project.with_tree(replace(project.tree, counts=project.tree.counts * 2))
    for faulty, tree_only in [(unsound, False), (unsound, True), (other_rows, False)]:
        with pytest.raises(CartStudioError, match=r"not saved.*does not open"):
            save_project(path, faulty, View(), tree_only=tree_only)
    monkeypatch.setattr(archive, "MOST_VALUES", 100)
    with pytest.raises(CartStudioError, match=r"not saved.*too large"):
        save_project(path, project, View())
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
