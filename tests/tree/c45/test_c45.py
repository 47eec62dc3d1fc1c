"""C4.5 against J48's answers, and against a plain rendering of its rules."""

import json
import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.tree import fitting
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.fitting import grow
from cartstudio.tree.growing import grower
from tests.tables import fitted, mixed_table, mixed_tables, read_plainly, seeds
from tests.tree.soundness import assert_sound
from tests.tree.test_reference import ANSWERS, TABLES

J48_CASES = [json.loads(path.read_text()) for path in sorted(ANSWERS.glob("*.j48*.json"))]


def c45(frame, target="y", **settings):
    model = fitted(frame, target, method="c4.5", **settings)
    return model, model.sequence.tree(model.chosen)


def conditions_of(tree, leaf):
    for node in tree.path(leaf)[1:]:
        split, branch = tree.parent[node], tree.branch_to(node)
        column = tree.schema.columns[tree.column_at[split]]
        if column.kind == "category":
            yield [column.name, "=", column.categories[branch]]
        else:
            yield [column.name, ("<=", ">")[branch], tree.tests_of(split)[0]["threshold"]]


@pytest.mark.parametrize(
    "case",
    [case for case in J48_CASES if read_plainly(TABLES / case["data"]).notna().all(axis=None)],
    ids=lambda case: f"{case['data']}-{case['case']}",
)
def test_it_gives_j48s_leaves_and_answers(case):
    frame = read_plainly(TABLES / case["data"])
    settings = Settings(method="c4.5", prune="one-se" if case["settings"]["pruned"] else "none")
    tree = grow(frame, case["class_column"], settings)
    rules = [(list(conditions_of(tree, leaf)), tree.rows[leaf]) for leaf in tree.leaves]
    assert rules == [(rule["conditions"], rule["rows"]) for rule in case["leaf_rules"]]
    assert tree.predict(frame).tolist() == [case["classes"][k] for k in case["predicted"]]


class PlainC45:
    """For tables without blanks. A tree is None for a leaf, or (column, threshold, branches)."""

    def __init__(self, data, confidence):
        self.data, self.confidence, self.raisings = data, confidence, 0

    def parts(self, rows, column, threshold):
        values = self.data.values[column][rows]
        if threshold is None:
            return [rows[values == v] for v in range(len(self.data.columns[column].categories))]
        return [rows[values <= threshold], rows[values > threshold]]

    def errors(self, rows):
        return len(rows) - self.data.class_counts(rows).max()

    def gain(self, rows, parts):
        masses = [len(part) * bits(self.data.class_counts(part)) for part in (rows, *parts)]
        return (masses[0] - sum(masses[1:])) / len(rows)

    def candidate(self, rows, column):
        if self.data.columns[column].kind == "category":
            parts = self.parts(rows, column, None)
            return (self.gain(rows, parts), None) if sum(len(p) >= 2 for p in parts) > 1 else None
        values, best = self.data.values[column], (0, None)
        least = min(max(0.1 * len(rows) / len(self.data.target.classes), 2), 25) - 1e-6
        distinct = np.unique(values[rows])
        cuts = [values[values <= m + 1e-9].max() for m in (distinct[:-1] + distinct[1:]) / 2]
        cuts = [cut for cut in cuts if min(map(len, self.parts(rows, column, cut))) >= least]
        for cut in cuts:
            if (gain := self.gain(rows, self.parts(rows, column, cut))) > best[0] + 1e-9:
                best = gain, cut
        gain = best[0] - math.log2(max(len(cuts), 1)) / len(rows)
        return (gain, best[1]) if gain > 1e-6 else None

    def grow(self, rows):
        if len(rows) < 4 or not self.errors(rows):
            return None
        found = {at: self.candidate(rows, at) for at in range(len(self.data.columns))}
        found = {at: split for at, split in found.items() if split}
        best, highest = None, 0
        for column, (gain, cut) in found.items():
            ratio = gain / bits(np.array(list(map(len, self.parts(rows, column, cut)))))
            if gain >= np.mean([g for g, _ in found.values()]) - 1e-3 and ratio > highest + 1e-6:
                best, highest = (column, cut), ratio
        tree = best and (*best, [self.grow(part) for part in self.parts(rows, *best)])
        return tree if sum(map(self.errors, self.leaves(tree, rows))) < self.errors(rows) else None

    def leaves(self, tree, rows):
        if tree is None:
            return [rows]
        branches = zip(tree[2], self.parts(rows, *tree[:2]), strict=True)
        return [leaf for branch in branches for leaf in self.leaves(*branch)]

    def charge(self, tree, rows):
        z, total = NormalDist().inv_cdf(1 - self.confidence), 0
        for leaf in filter(len, self.leaves(tree, rows)):
            n, f = len(leaf), (self.errors(leaf) + 0.5) / len(leaf)
            upper = f + z * z / (2 * n) + z * math.sqrt(f / n - f * f / n + z * z / (4 * n * n))
            limit = upper / (1 + z * z / n) if self.errors(leaf) else 1 - self.confidence ** (1 / n)
            total += n * limit
        return total

    def prune(self, tree, rows):
        if tree is None:
            return None
        parts = self.parts(rows, *tree[:2])
        tree = (*tree[:2], [self.prune(*branch) for branch in zip(tree[2], parts, strict=True)])
        fullest = tree[2][max(range(len(parts)), key=lambda at: (len(parts[at]), at))]
        as_leaf, as_it_is, raised = (self.charge(each, rows) for each in (None, tree, fullest))
        if as_leaf <= min(as_it_is, raised) + 0.1:
            return None
        if raised > as_it_is + 0.1:
            return tree
        self.raisings += 1
        return self.prune(fullest, rows)


def bits(counts):
    shares = counts[counts > 0] / max(counts.sum(), 1)
    return -shares @ np.log2(shares)


def test_it_follows_the_rules_on_random_tables_and_raises_branches():
    raisings = empty_leaves = 0
    for seed in range(14):
        confidence = (0.25, 0.1, 0.5)[seed % 3]
        frame = mixed_table(seed, rows=110, classes=2 + seed % 2, blanks=0)
        frame.loc[:1, "colour"] = "rare"
        model, tree = c45(frame, confidence=confidence, priors="data")
        plain, rows = PlainC45(model.data, confidence), model.training
        leaves = plain.leaves(plain.prune(plain.grow(rows), rows), rows)
        reached = tree.route(model.data.values)
        assert [rows[reached == at].tolist() for at in tree.leaves] == [*map(list, leaves)]
        raisings += plain.raisings
        empty_leaves += np.count_nonzero(tree.rows == 0)
    assert raisings > 3
    assert empty_leaves > 0


@given(
    st.builds(mixed_table, seeds, st.integers(6, 300), st.integers(2, 4)),
    st.fixed_dictionaries(
        {
            "blanks": st.sampled_from(["best-side", "surrogates"]),
            "prune": st.sampled_from(["one-se", "none"]),
            "priors": st.sampled_from(["data", "equal"]),
            "max_depth": st.sampled_from([None, None, 3]),
            "min_split": st.sampled_from([2, 2, 12]),
        }
    ),
)
def test_its_trees_are_sound_with_blanks_and_limits(frame, settings):
    assert_sound(*c45(frame, **settings))


@given(mixed_tables, st.integers(1, 6))
def test_two_branches_have_the_rows_needed_in_a_leaf(frame, least):
    _, tree = c45(frame, min_leaf=least, prune="none")
    for node in np.flatnonzero(~tree.is_leaf):
        assert sorted(tree.rows[tree.children(node)])[-2] >= max(least, 2)


def test_values_that_are_very_close_are_not_separated_unless_most_are():
    classes = ["a"] * 10 + ["b"] * 10
    close = pd.DataFrame({"x": [*range(10), 9.000001, *range(11, 20)], "y": classes})
    _, tree = c45(close)
    assert tree.rows[tree.children(0)].tolist() in ([9, 11], [11, 9])
    _, tree = c45(pd.DataFrame({"x": np.arange(20) * 1e-8, "y": classes}))
    assert tree.rows[tree.children(0)].tolist() == [10, 10]


def test_the_whole_tree_is_chosen_and_checked_on_unseen_rows():
    frame = mixed_table(3, rows=200, blanks=0)
    model, tree = c45(frame, needs_score=True)
    assert model.chosen == model.recommended == len(model.sequence.leaves) - 1 > 1
    wrong = 0
    for fold in range(10):
        is_seen = model.validation.folds.fold_of_row != fold
        unseen = frame[~is_seen]
        wrong += (c45(frame[is_seen])[1].predict(unseen) != unseen["y"]).sum()
    assert model.validation.errors[-1] == wrong
    assert c45(frame, leaves=3)[1].leaf_count <= 3 < tree.leaf_count
    assert c45(frame)[0].validation is None


def test_equal_priors_keep_a_rare_class_in_sight():
    random = np.random.default_rng(0)
    risky = random.random(3000) < 0.3
    frame = pd.DataFrame({"risky": risky, "y": random.random(3000) < np.where(risky, 0.2, 0.01)})
    assert c45(frame)[1].size == 1
    assert c45(frame, priors="equal")[1].leaf_count == 2


def test_threads_and_short_calls_change_nothing(monkeypatch):
    frame = mixed_table(1, rows=15_000, classes=3)
    trees = []
    for cores, cells in ((1, 4_000_000), (3, 20_000)):
        monkeypatch.setattr(fitting, "CORES", cores)
        monkeypatch.setattr(grower, "CELLS_A_CALL", cells)
        monkeypatch.setattr("cartstudio.tree.c45.grower.CELLS_A_CALL", cells)
        monkeypatch.setattr("cartstudio.tree.c45.pruning.CELLS_A_CALL", cells)
        trees.append(c45(frame)[1])
    assert trees[0].counts.tolist() == trees[1].counts.tolist()
    assert trees[0].column_at.tolist() == trees[1].column_at.tolist()
