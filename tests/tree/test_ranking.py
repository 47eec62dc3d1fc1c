"""The ranking of a node's splits, and Split once, agree with the tree."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.edits import Editor
from cartstudio.tree.fitting import fit
from cartstudio.tree.growing.splits import Split, best_stump
from cartstudio.tree.ranking import Ranking
from cartstudio.wording.nodes import split_text
from tests.tables import grown, mixed_table


def skewed():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 20, (900, 3)), columns=["a", "b", "c"])
    return frame.assign(y=np.exp(frame["a"] / 40 + frame["b"] / 60 + random.normal(0, 0.8, 900)))


@pytest.mark.parametrize(
    ("frame", "kind"), [(mixed_table(2, 900), "classes"), (skewed(), "number")]
)
def test_a_pruned_node_ranks_first_and_takes_again_the_split_that_the_tree_gave_it(frame, kind):
    data = Dataset.of(frame, "y", list(frame.columns[:-1]), kind=kind)
    model = fit(data, Settings(leaves=10), Progress(), needs_score=False)
    tree = model.sequence.tree(model.chosen)
    unlike_exact = 0
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        own = Split.at(tree, node)
        pruned = Editor(model, tree, tree.route(model.data.values), Progress()).prune(node)
        leaves = pruned.route(model.data.values)
        ranking = Ranking.of(model, pruned, leaves, node, Progress())
        again = Editor(model, pruned, leaves, Progress()).split_once(node)
        for split in (ranking.splits[0], Split.at(again, node)):
            assert (split.column, split.threshold) == (own.column, own.threshold)
            assert (split.branches, split.gain) == (own.branches, pytest.approx(own.gain))
        exact = best_stump(model.data, ranking.rows, tree.schema, model.settings, Progress())
        unlike_exact += Split.at(exact, 0).threshold != own.threshold
    assert unlike_exact


def test_a_split_that_sets_the_blanks_apart_says_so():
    frame = pd.DataFrame({"answer": ["a", "b", None] * 20, "y": ["no", "no", "yes"] * 20})
    tree = grown(frame)
    assert split_text(Split.at(tree, 0), tree.schema) == "Answer is blank"
