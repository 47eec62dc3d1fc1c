"""With many classes, counts are kept without their zeros and worked through in blocks."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.core import by_class
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.evaluation import cross_validation
from tests.project.projects import project_of


def many_classes(rows, classes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((rows, 3)).round(4), columns=["a", "b", "w"])
    by_rule = (frame["a"] * classes).astype(int) % classes
    labels = np.where(random.random(rows) < 0.6, random.integers(classes, size=rows), by_rule)
    return frame.assign(w=frame["w"] + 0.5, y=[f"class {label}x" for label in labels])


def answers(project):
    model = project.growth.model
    tallies = [model.tally(size) for size in (project.size_index, len(model.sequence.leaves) - 1)]
    return [
        model.sequence.leaves,
        model.training_errors,
        *(fit.losses for fit in model.validation.fits),
        *(each for tally in tallies for each in (tally.probabilities, tally.totals)),
        project.tree.class_value.share,
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"weights": "w", "priors": "equal"},
        {"method": "c4.5", "costs": {("class 1x", "class 2x"): 3}},
    ],
    ids=str,
)
def test_the_answers_are_those_of_whole_arrays(settings, tmp_path, monkeypatch):
    frame = many_classes(300, 12)
    with monkeypatch.context() as patch:
        patch.setattr(by_class, "_FEW_CLASSES", 200)
        plain = answers(project_of(frame, tmp_path, folds=3, **settings))
    monkeypatch.setattr(by_class, "CELLS_A_BLOCK", 500)
    project = project_of(frame, tmp_path, folds=3, **settings)
    save_project(tmp_path / "work.cart", project, View())
    for found in (project, open_project(tmp_path / "work.cart")[0]):
        for one, other in zip(plain, answers(found), strict=True):
            np.testing.assert_array_equal(one, other, strict=True)


def test_the_folds_trees_are_never_all_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(by_class, "CELLS_A_BLOCK", 20_000)
    monkeypatch.setattr(cross_validation, "_SIDE_BY_SIDE_COUNTS", 1)
    recipe = project_of(many_classes(1000, 200), tmp_path, folds=2).growth.recipe
    tracemalloc.start()
    try:
        project = grow_project(replace(recipe, settings=Settings()), Progress())
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    one_tree = project.growth.model.sequence.tree(-1).counts.nbytes
    assert held < 5 * one_tree
    assert peak < 14 * one_tree
