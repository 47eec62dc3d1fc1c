"""Copies and near copies share a fold, and rows that are alike by nature do not."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, read_table
from cartstudio.data.checks.look_alikes import linked_groups, look_alikes
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.training_data import training_data
from tests.project.projects import project_from


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "staż": random.integers(1, 60, rows),
            "qq": random.integers(1, 40, rows),
            "koszyk": random.uniform(10, 300, rows).round(2),
            "kanał": random.choice(["app", "web", "phone"], rows),
            "y": random.choice(["yes", "no"], rows),
        }
    )


def oversampled():
    frame = noise(160).assign(y=["yes"] * 20 + ["no"] * 140)
    return pd.concat([frame[20:], frame[:20].sample(140, replace=True, random_state=0)])


def near_copies():
    frame = pd.concat([noise(250)] * 4)
    return frame.assign(koszyk=(frame["koszyk"] + np.random.default_rng(1).normal(size=1000)))


def groups_of(frame, **settings):
    return training_data(frame.reset_index(drop=True), "y", Settings(**settings), {})[0].groups


def project_of(frame, folder, **settings):
    frame.to_csv(folder / "table.csv", index=False)
    return project_from(folder / "table.csv", "y", **settings)


@pytest.mark.parametrize("table", [oversampled, near_copies])
def test_copied_noise_scores_as_noise(table, tmp_path):
    project = project_of(table(), tmp_path)
    assert project.tree.leaf_count == 1
    assert project.assessment.score.right < 0.56
    assert any("near copies" in str(each) for each in project.growth.findings)
    assert project_of(table(), tmp_path, groups=None, prune="none").assessment.score.right > 0.85


def test_look_alikes_stay_on_one_side_of_a_hold_out(tmp_path):
    frame = near_copies()
    model = project_of(frame, tmp_path, holdout=0.3).growth.model
    assert not set(frame.index[model.training]) & set(frame.index[model.held_out])


def test_a_saved_project_keeps_its_links(tmp_path):
    project = project_of(near_copies(), tmp_path)
    save_project(tmp_path / "saved.cart", project, View())
    reopened = open_project(tmp_path / "saved.cart")[0]
    assert np.array_equal(reopened.source.data.groups, project.source.data.groups)
    assert reopened.assessment.score == project.assessment.score


def test_the_order_of_the_rows_changes_no_link():
    frame = near_copies()
    order = np.random.default_rng(2).permutation(len(frame))
    shuffled = groups_of(frame.iloc[order], seed=7)
    assert np.array_equal(pd.factorize(groups_of(frame)[order])[0], shuffled)


@pytest.mark.parametrize(("rows", "levels"), [(60, 3), (300, 4), (2000, 5), (500, 12)])
def test_rows_that_coincide_on_few_values_are_not_linked(rows, levels):
    values = np.random.default_rng(0).integers(0, levels, (rows, 3))
    assert groups_of(pd.DataFrame(values, columns=list("abc")).assign(y=noise(rows)["y"])) is None


def test_ties_on_related_columns_are_linked_only_once_rows_are_copied():
    random = np.random.default_rng(0)
    gifts = random.geometric(0.12, 1500)
    mailings = gifts + random.integers(0, 8, 1500)
    frame = pd.DataFrame({"gifts": gifts, "mailings": mailings, "rate": gifts / mailings})
    frame["y"] = np.where(random.random(1500) < frame["rate"] ** 2, "yes", "no")
    assert frame.duplicated(["gifts", "mailings"]).mean() > 0.8
    assert groups_of(frame) is None
    rare = frame[frame["gifts"] > 15]
    groups = groups_of(pd.concat([frame, rare, rare]))
    assert np.mean(groups[rare.index] == groups[-len(rare) :]) > 0.9


def test_scattered_rows_are_seldom_linked():
    assert sum(groups_of(noise(500, seed)) is not None for seed in range(20)) <= 2


def test_a_small_distinct_class_is_still_found(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, 4)), columns=list("abcd")).assign(y="sound")
    frame.loc[:14, list("abcd")] = random.normal([9, -9, 9, -9], 0.01, (15, 4))
    frame.loc[:14, "y"] = "fraud"
    project = project_of(frame, tmp_path)
    assert project.source.data.groups is None
    assert project.assessment.score.right > 0.998


def test_the_rows_of_a_rare_category_are_not_linked():
    frame = noise(600)[["koszyk", "y"]].assign(kind=["rare"] * 12 + ["usual"] * 588)
    groups = groups_of(frame)
    assert groups is None or len(set(groups[:12])) > 8


@pytest.mark.parametrize(("copied", "blur"), [(0, 0), (400, 0), (12_000, 0.01)])
def test_a_large_table_is_searched_too(copied, blur):
    random = np.random.default_rng(0)
    rows = np.arange(24_000)
    original = np.concatenate([rows[: len(rows) - copied], rows[:copied]])
    columns = random.normal(size=(8, len(rows)))[:, original]
    columns += random.normal(0, blur, columns.shape)
    classes = random.integers(0, 2, len(rows))[original]
    groups = linked_groups(rows, look_alikes(list(columns), [False] * 8, rows, classes))
    assert np.count_nonzero(groups[original] != groups) <= 0.01 * copied
    assert groups.max() + 1 >= len(rows) - 1.1 * copied


def test_a_table_judged_in_parts_links_its_copies_with_few_pairs(monkeypatch):
    monkeypatch.setattr("cartstudio.data.checks.look_alikes._MOST_JUDGED", 4000)
    random = np.random.default_rng(0)
    originals = np.arange(10_000) // 10
    values = random.normal(size=(8, 1000))[:, originals] + random.normal(0, 0.002, (8, 10_000))
    rows = np.arange(10_000)
    pairs = look_alikes(list(values), [False] * 8, rows, originals % 2)
    groups = linked_groups(rows, pairs)
    assert np.array_equal(groups, groups[10 * originals])
    assert groups.max() + 1 >= 990
    assert pairs.shape[1] < 2 * len(rows)


def test_links_join_groups_at_any_remove():
    joined = linked_groups(np.array([3, 3, 2, 2, 1, 0]), np.array([[1, 3], [2, 4]]))
    assert joined.tolist() == [0, 0, 0, 0, 0, 1]


def test_a_published_table_of_near_copies(shared):
    project = project_from(shared / "tables" / "as-published" / "shop_churn.xlsx", "Churn")
    assert 0.85 < project.assessment.score.right < 0.9


def test_a_table_is_searched_again_only_when_the_question_changes(tmp_path, monkeypatch):
    near_copies().to_csv(tmp_path / "table.csv", index=False)
    table = read_table(tmp_path / "table.csv")
    first, _ = training_data(table, "y", Settings(), {})
    search = Mock(wraps=look_alikes)
    monkeypatch.setattr("cartstudio.tree.training_data.look_alikes", search)
    again, _ = training_data(table, "y", Settings(method="c4.5", max_depth=2), {})
    assert not search.called
    assert again.groups.tolist() == first.groups.tolist()
    for target, ticks in [("y", {"qq": False}), ("kanał", {"qq": False})]:
        search.reset_mock()
        training_data(table, target, Settings(), ticks)
        assert search.called
