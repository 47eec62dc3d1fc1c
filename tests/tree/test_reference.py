"""The answers of rpart and scikit-learn, compared up to ties."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cartstudio.progress import Progress
from cartstudio.tree.evaluation.cross_validation import cross_validate
from cartstudio.tree.evaluation.resampling import Folds
from cartstudio.tree.fitting import grow_sequence
from cartstudio.tree.growing.pruning_path import PruningPath
from cartstudio.tree.growing.sorting import SortedRows
from tests.tables import SAMPLES, fitted, read_plainly

SHARED = os.environ.get("CARTSTUDIO_SHARED")
TABLES = Path(SHARED, "reference") if SHARED else SAMPLES
ANSWERS = TABLES / "expected" if SHARED else Path(__file__).parent / "answers"


def cases(pattern):
    return pytest.mark.parametrize("path", sorted(ANSWERS.glob(pattern)), ids=lambda p: p.stem)


def load(path, blanks="surrogates"):
    case = json.loads(path.read_text())
    frame, peer, classes = read_plainly(TABLES / case["data"]), case["settings"], case["classes"]
    costs = peer["costs"] and {
        (truth, answer): peer["costs"][t][a]
        for t, truth in enumerate(classes)
        for a, answer in enumerate(classes)
    }
    model = fitted(
        frame.drop(index=case.get("rows_left_out", [])),
        case["class_column"],
        criterion="gini" if peer["criterion"] == "gini" else "entropy",
        max_depth=peer["max_depth"],
        min_split=peer["min_rows_to_split"],
        min_leaf=peer["min_rows_per_leaf"],
        priors=dict(zip(classes, peer["priors"], strict=True)) if peer["priors"] else "data",
        costs=costs,
        blanks=blanks,
        prune="none",
        many_values="plain",
    )
    return case, frame, model


def is_doubtful(peer):
    """Whether the rows below this node may fairly differ from the peer's."""
    routes_blanks = peer["split"].get("rows_with_value", peer["rows"]) < peer["rows"]
    marks = ("surrogate_tie", "surrogates_omitted_by_peer", "surrogates_with_one_row_side")
    return (
        peer["tie"] == "different_rows"
        or peer.get("rows_stopped_here")
        or (routes_blanks and (peer["tie"] != "none" or any(map(peer.get, marks))))
    )


def assert_same_up_to_ties(case, tree, gain_unit=1.0):
    peers = {peer["path"]: peer for peer in case["nodes"]}
    waiting = [("", 0)]
    while waiting:
        path, node = waiting.pop()
        peer = peers[path]
        assert tree.counts[node].tolist() == peer["class_counts"]
        if not peer["class_tied"]:
            assert case["classes"][tree.class_value.prediction[node]] == peer["predicted_class"]
        if peer["leaf"]:
            assert tree.is_leaf[node] or peer.get("collapsed")
            continue
        own = tree.tests_of(node)[0]
        assert own["gain"] == pytest.approx(peer["split"]["improvement"] * gain_unit, abs=1e-7)
        if peer["tie"] == "none":
            assert tree.schema.columns[own["column"]].name == peer["split"]["column"]
        if not is_doubtful(peer):
            left, right = tree.children(node)
            if tree.counts[left].tolist() != peers[path + "L"]["class_counts"]:
                left, right = right, left
            waiting += [(path + "L", left), (path + "R", right)]


@cases("*.sklearn_*.json")
def test_scikit_learn(path):
    case, _, model = load(path, "best-side")
    bits = case["settings"]["criterion"] == "entropy"
    assert_same_up_to_ties(case, model.sequence.tree(-1), np.log(2) if bits else 1.0)


@cases("*.rpart_*.json")
def test_rpart(path):
    case, frame, model = load(path)
    assert_same_up_to_ties(case, model.sequence.tree(-1))
    if not frame.isna().any(axis=None):
        assert_same_up_to_ties(case, load(path, "best-side")[2].sequence.tree(-1))
    if case["flags"]["strict"]:
        tree = model.sequence.at_alpha(0)
        assert tree.leaf_count == case["leaves"]
        assert tree.predict(frame).tolist() == [case["classes"][k] for k in case["predicted"]]
        table = case.get("pruning_table_exact_derived", case["pruning_table"])
        steps = len(table)
        assert model.sequence.leaves[:steps].tolist() == [row["leaves"] for row in table]
        assert model.sequence.alphas[:steps] == pytest.approx([row["alpha"] for row in table])
        risks = model.sequence.totals(lambda tree: tree.class_value.risk[:, None])[:steps, 0]
        assert risks == pytest.approx([row["risk"] for row in table])


@pytest.mark.parametrize(
    "name",
    [
        "kyphosis.rpart_cv",
        "kyphosis.rpart_cv_priors",
        "kyphosis.rpart_cv_costs",
        "spam.rpart_cv_depth3",
        "spam.rpart_cv_costs",
        "titanic.rpart_cv_depth3",
    ],
)
def test_errors_on_rparts_folds(name, shared):
    case, _, model = load(shared / "reference" / "expected" / f"{name}.json")
    peer, root = case["cross_validation"], model.sequence.tree(0)

    def grow_with_rparts_strict_less_than(*arguments):
        tree = grow_sequence(root.schema, model.settings, *arguments).grown
        tests = tree.tests.copy()
        tests["threshold"] = np.nextafter(tests["threshold"], -np.inf)
        return PruningPath(replace(tree, tests=tests))

    validation = cross_validate(
        SortedRows.of(model.data, model.training, Progress()),
        model.sequence,
        grow_with_rparts_strict_less_than,
        Folds(np.array(peer["fold_of_row"]) - 1),
        Progress(),
    )
    table = {key: [row[key] for row in case["pruning_table"]] for key in ("xerror", "xstd")}
    expected = peer.get("separate_refits", peer | table)
    steps = len(expected["xerror"])
    assert validation.risk[:steps] / root.class_value.risk[0] == pytest.approx(expected["xerror"])
    assert validation.risk_error[:steps] / root.class_value.risk[0] == pytest.approx(
        expected["xstd"]
    )
    assert model.sequence.leaves[validation.within_one_error] == expected["leaves_one_se"]


@cases("*.rpart_gini.json")
def test_the_roots_surrogates_are_rparts(path):
    case, _, model = load(path)
    peer, tree = case["nodes"][0], model.sequence.tree(-1)
    if peer["tie"] != "none" or peer.get("surrogates_omitted_by_peer"):
        pytest.skip("rpart's own list is open to doubt")
    own, *surrogates = tree.tests_of(0)
    agreements = [surrogate["adjusted_agreement"] for surrogate in peer["surrogates"]]
    assert [test["gain"] / own["gain"] for test in surrogates] == pytest.approx(agreements)
