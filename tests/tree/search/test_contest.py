"""The searched tree obeys the rules of the ordinary one, and gives way to it if it is no better."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, grow
from cartstudio.batch import main
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.growing.evidence import least_leaf
from tests.project.projects import project_of
from tests.tables import fitted
from tests.tree import signals
from tests.tree.search.test_distilling import graded
from tests.tree.search.test_search import chequered

SEARCH = Settings(method="search")
NOTHING_BETTER = "The search found nothing better than the ordinary tree, so it kept that tree."


def outcome_of(kind, seed, rows):
    frame = graded(seed, rows, number=True)
    return frame if kind == "number" else frame.assign(y=pd.qcut(frame.y, kind, labels=False))


def shape(tree):
    cuts = tree.tests["threshold"][tree.nodes["first_test"][~tree.is_leaf]]
    return tree.column_at.tolist(), cuts.tolist(), tree.counts.tolist()


def one_step(rows=400):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((rows, 3)).round(2), columns=list("abc"))
    return frame.assign(y=np.where(random.random(rows) < 0.1 + 0.8 * (frame.a > 0.5), "yes", "no"))


@pytest.mark.parametrize("kind", [2, 3, "number"])
def test_it_is_small_and_the_same_in_any_order(kind):
    frame = outcome_of(kind, 1, 900)
    if kind != "number":
        frame["y"] = frame["y"].map("class {}".format)
    tree = grow(frame, "y", SEARCH)
    assert NOTHING_BETTER not in map(str, tree.notices)
    assert 4 < tree.leaf_count <= 16
    assert tree.rows.min() >= least_leaf(tree.schema.target, 900)
    assert shape(grow(frame.sort_values("x5"), "y", SEARCH)) == shape(tree)


def test_it_recommends_what_greedy_growing_misses_with_round_cuts():
    frame = chequered(800)
    frame.loc[::12, "y"] = ~frame["y"][::12]
    tree = grow(frame.assign(a=frame.a * 530, b=frame.b * 80), "y", SEARCH)
    assert tree.leaf_count == 4
    assert all(cut == float(f"{cut:.3g}") for cut in shape(tree)[1])
    assert 40 in shape(tree)[1]


def test_noise_gets_a_split_no_more_often_than_in_the_ordinary_tree():
    random = np.random.default_rng(0)
    tables = [signals.events(60, random, 0, 0) for _ in range(4)]
    tables += [signals.five_classes_of_noise(60, random) for _ in range(4)]
    for frame in tables:
        assert (grow(frame, "y", SEARCH).size > 1) == (grow(frame, "y").size > 1)


def test_job_titles_are_not_memorised():
    frame = graded(0, 1500)
    frame["title"] = np.random.default_rng(1).zipf(1.2, 1500).astype(str)
    model = fitted(frame, method="search")
    assert len(model.data.columns[-1].categories) > 400
    assert "title" not in dict(model.sequence.tree(model.chosen).important_columns())


def test_it_keeps_the_ordinary_tree_and_says_so(tmp_path, capsys):
    project = project_of(one_step(), tmp_path, method="search", folds=3)
    assert shape(project.tree) == shape(grow(one_step(), "y"))
    save_project(tmp_path / "p.cart", project, View(), progress=Progress())
    for each in (project, open_project(tmp_path / "p.cart")[0]):
        assert NOTHING_BETTER in map(str, each.source.remarks)
    source = str(tmp_path / "source.csv")
    main(["grow", source, "--target", "y", "--method", "search", "--folds", "2"])
    assert NOTHING_BETTER in capsys.readouterr().out


def test_each_fold_holds_its_own_contest():
    frame = graded(3, 500)
    model = fitted(frame, method="search", folds=3, needs_score=True)
    for fold, fit in enumerate(model.validation.fits):
        alone = grow(frame[model.validation.folds.fold_of_row != fold], "y", SEARCH)
        assert fit.at(model.chosen)[0].counts.tolist() == alone.counts.tolist()
