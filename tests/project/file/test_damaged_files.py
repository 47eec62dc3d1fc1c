import multiprocessing
import random
import re
import time
from collections import Counter

import numpy as np
import pytest

from cartstudio.errors import CartStudioError
from cartstudio.project.file import archive
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.wording.scores import summary_line
from tests.project.file.damage import (
    damaged,
    outcome,
    whole_files,
    with_part,
    with_table,
    with_value,
)
from tests.tables import SAMPLES


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return whole_files(tmp_path_factory.mktemp("whole"))


def test_random_damage_gives_a_working_project_or_a_sentence(files, tmp_path):
    path = tmp_path / "damaged.cart"
    assert {outcome(raw, path) for raw in files} == {"worked"}
    spoilt = (damaged(files[seed % len(files)], random.Random(seed)) for seed in range(100))
    assert Counter(outcome(raw, path) for raw in spoilt)["refused"] > 40


@pytest.mark.parametrize(
    ("part", "column", "row", "value"),
    [
        ("trees/nodes", "parent", 1, 1),
        ("trees/nodes", "parent", -1, 10**6),
        ("trees/nodes", "blank_branch", 0, 2),
        ("trees/nodes", "test_count", 0, 0),
        ("trees/nodes", "rows_0", 1, 999),
        ("trees/tests", "column", -1, 99),
        ("trees/tests", "threshold", 0, np.nan),
        ("trees/tests", "value_count", 0, 10**6),
        ("trees/listed", "code", 0, -1),
        ("trees/listed", "branch", -1, 2),
        ("check/folds", "fold", 0, 2),
        ("table/values", "colour", 0, 99),
    ],
)
def test_a_number_that_would_lead_out_of_bounds_is_refused(
    files, tmp_path, part, column, row, value
):
    def change(raw):
        return with_table(raw, lambda table: with_value(table, column, row, value))

    (tmp_path / "a.cart").write_bytes(with_part(files[0], f"{part}.parquet", change))
    with pytest.raises(CartStudioError, match="is damaged"):
        open_project(tmp_path / "a.cart")


def test_an_outcome_too_large_to_average_is_refused(files, tmp_path):
    def change(raw):
        return with_table(raw, lambda table: with_value(table, "y", 0, -1e308))

    changed = with_part(files[3], "table/values.parquet", change)
    assert outcome(changed, tmp_path / "a.cart") == "refused"


def test_a_usual_size_of_zero_is_refused(files, tmp_path):
    def change(raw):
        return re.sub(rb'"middle": ?[^,]+', b'"middle":0', raw)

    assert outcome(with_part(files[0], "project.json", change), tmp_path / "a.cart") == "refused"


def test_what_is_not_a_whole_project_is_named(files, tmp_path):
    (tmp_path / "half.cart").write_bytes(files[0][:5000])
    for path, words in [
        (tmp_path / "half.cart", "damaged or cut short"),
        (SAMPLES / "iris.csv", "not a CART Studio project"),
        (tmp_path / "none.cart", "no file"),
        (tmp_path, "folder"),
    ]:
        with pytest.raises(CartStudioError, match=words):
            open_project(path)


@pytest.mark.parametrize("limit", ["MOST_UNPACKED_BYTES", "MOST_VALUES"])
def test_the_unpacked_size_is_capped(files, tmp_path, monkeypatch, limit):
    (tmp_path / "a.cart").write_bytes(files[0])
    monkeypatch.setattr(archive, limit, 1000)
    with pytest.raises(CartStudioError, match="larger than any"):
        open_project(tmp_path / "a.cart")


def save_for_ever(path, project, started):
    started.set()
    while True:
        save_project(path, project, View())


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_fifty_kills_during_a_save_leave_a_project_that_opens(files, tmp_path):
    path, dice, context = tmp_path / "a.cart", random.Random(0), multiprocessing.get_context("fork")
    path.write_bytes(files[0])
    project, _ = open_project(path)
    drafts = set()
    for _ in range(50):
        started = context.Event()
        saver = context.Process(target=save_for_ever, args=(path, project, started))
        saver.start()
        started.wait(30)
        time.sleep(dice.uniform(0, 0.04))
        saver.kill()
        saver.join()
        drafts.update(tmp_path.glob(".*.cart"))
        assert summary_line(open_project(path)[0]) == summary_line(project)
    assert drafts  # they show that kills did land in mid-save
    save_project(path, project, View())
    assert list(tmp_path.glob("*.cart")) == [path]
