import numpy as np
import pytest
from hypothesis import given

from cartstudio import CartStudioError
from cartstudio.progress import Progress
from cartstudio.tree.bootstrap import RESAMPLES, SplitStability, usual_range
from cartstudio.tree.core.tree import counts_by_node
from cartstudio.tree.edits import Editor
from cartstudio.tree.explain.gain_curve import gain_curve
from cartstudio.tree.growing.splits import Split, best_of_each_column
from cartstudio.wording.bootstrap import stability_text
from tests.tables import fitted, mixed_tables, penguins, routing_settings, seeds

ISLAND, BILL, DEPTH, FLIPPER = range(4)


def editor_of(model, tree):
    return Editor(model, tree, tree.route(model.data.values), Progress())


@pytest.fixture(scope="module")
def editor():
    model = fitted(penguins(), "species", leaves=4, prune="one-se", needs_score=True)
    return editor_of(model, model.sequence.tree(model.chosen))


def test_moving_a_threshold_keeps_the_splits_below(editor):
    tree = editor.use_split(0, Split(FLIPPER, 200.0, blank_branch=0))
    assert tree.column_at.tolist() == editor.tree.column_at.tolist()
    assert tree.rows[tree.children(0)[1]] == (penguins()["flipper_length_mm"] > 200).sum()
    assert tree.nodes["edited"].tolist() == [True] + [False] * 6


def test_another_column_starts_afresh_below(editor):
    tree = editor.use_split(0, Split(ISLAND, branches={0: 0, 1: 1, 2: 1}))
    assert tree.rows.tolist() == [344, 168, 176]


@pytest.mark.parametrize(
    "split",
    [Split(FLIPPER, 500.0), Split(FLIPPER, 0.0), Split(ISLAND, branches={0: 0, 1: 0, 2: 0})],
)
def test_a_split_with_an_empty_side_is_refused(editor, split):
    with pytest.raises(CartStudioError, match="no rows"):
        editor.use_split(0, split)


def test_growing_on_from_the_root_gives_the_tree_back(editor):
    root = editor.prune(0)
    assert root.size == 1
    again = editor_of(editor.model, root)
    assert again.split_once(0).counts.tolist() == editor.model.sequence.tree(1).counts.tolist()
    assert again.grow_on(0, editor.model.chosen).counts.tolist() == editor.tree.counts.tolist()


def test_growing_on_from_the_root_gives_the_recommended_tree_back():
    model = fitted(penguins(), "species")
    again = editor_of(model, model.sequence.tree(0)).grow_on(0, 0)
    assert again.counts.tolist() == model.sequence.tree(model.recommended).counts.tolist()


def test_a_hand_made_split_gets_the_surrogates_that_growing_would_give_it():
    model = fitted(penguins(), "species", leaves=2, prune="one-se", blanks="surrogates")
    tree = model.sequence.tree(1)
    by_hand = editor_of(model, model.sequence.tree(0)).use_split(0, Split.at(tree, 0))
    for field in ("column", "threshold", "flipped"):
        assert by_hand.tests_of(0)[field].tolist() == tree.tests_of(0)[field].tolist()


@given(mixed_tables, routing_settings, seeds)
def test_any_columns_best_split_can_be_used_anywhere(frame, routing, seed):
    model = fitted(frame, prune="none", **routing)
    tree, random = model.sequence.tree(-1), np.random.default_rng(seed)
    for _ in range(3):
        editor, node = editor_of(model, tree), int(random.integers(tree.size))
        rows = np.flatnonzero((editor.leaf_of_row >= node) & (editor.leaf_of_row < tree.end[node]))
        splits = best_of_each_column(model.data, rows, tree.schema, model.settings, Progress())
        if splits:
            split = splits[random.integers(len(splits))]
            tree = editor.use_split(node, split)
            assert (counts_by_node(tree, model.data, model.training) == tree.counts).all()
            assert tree.rows.all()
            if routing["blanks"] == "best-side":
                assert tree.tests_of(node)[0]["gain"] == pytest.approx(split.gain, abs=1e-9)


def test_the_gain_curve_peaks_at_the_chosen_split(editor):
    model, tree = editor.model, editor.tree
    thresholds, gains = gain_curve(model, tree.schema, model.training, FLIPPER)
    assert thresholds[gains.argmax()] == 206.5
    assert gains.max() * 344 == pytest.approx(tree.tests_of(0)[0]["gain"])


def test_steadiness_counts_the_winners_of_resamples(editor):
    model = editor.model
    steadiness = SplitStability.of(model, editor.tree.schema, model.training, FLIPPER, Progress())
    assert steadiness.wins.total() == RESAMPLES
    assert RESAMPLES / 2 < steadiness.wins[FLIPPER] < RESAMPLES
    low, high = usual_range(steadiness.thresholds)
    assert low <= 206.5 <= high


def test_a_copy_of_a_column_is_as_steady_as_the_column():
    frame = penguins()[["flipper_length_mm", "species"]].assign(copy=lambda f: f.iloc[:, 0])
    model = fitted(frame, "species", leaves=2)
    schema = model.sequence.tree(0).schema
    text = stability_text(SplitStability.of(model, schema, model.training, 1, Progress()), schema)
    assert text.startswith("Copy won or tied in 50 of 50")
