"""The default tree on unseen rows of public tables, which CARTSTUDIO_SHARED must hold."""

import os
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import KFold, PredefinedSplit

from cartstudio import grow, read_table
from cartstudio.tree.core.tree import ROWS_TO_CHECK
from tests.tables import read_plainly


def _auc(tree, unseen):
    return roc_auc_score(unseen["y"] == "yes", tree.predict_proba(unseen)["yes"])


def _explained(tree, unseen):
    return r2_score(unseen["y"], tree.predict(unseen))


def _right(tree, unseen):
    return accuracy_score(unseen["y"].astype(str), tree.predict(unseen).astype(str))


# Each has a folder of tables, a name, a way to score a tree, and a target.
KINDS = (
    ("two-class", "Two classes, AUC × 100", _auc, 78.5),
    ("numbers", "A number, % explained", _explained, 56.3),
    ("many-class", "Many classes, % right", _right, 72.5),
)


def on_own_folds(folder, score, settings=None):
    """As `_scored`, for every table in a folder. Each has its folds in the column `fold`."""
    results = []
    for path in sorted(folder.glob("*.csv")):
        frame = read_table(path).frame
        results += _scored(frame, PredefinedSplit(frame.pop("fold")), score, settings)
    return results


def _scored(frame, folds, score, settings=None):
    """For each fold, its score and the leaves of its tree."""
    pairs = (
        (grow(frame.iloc[seen], "y", settings), frame.iloc[unseen])
        for seen, unseen in folds.split(frame)
    )
    return [(score(tree, unseen), tree.leaf_count) for tree, unseen in pairs]


def _line(name, results, target=None):
    scores, leaves = np.transpose(results)
    score = 100 * scores.mean()
    sizes = f"{np.exp(np.log(leaves).mean()):.0f} leaves, at most {leaves.max():.0f}"
    return name, f"{score:.2f} ({sizes})", target or "", score >= (target or 0)


def measure():
    ten_folds = KFold(10, shuffle=True, random_state=0)
    digits = load_digits(as_frame=True).frame.rename(columns={"target": "y"})
    yield _line("Handwritten digits, % right", _scored(digits, ten_folds, _right))
    if "CARTSTUDIO_SHARED" not in os.environ:
        return
    shared = Path(os.environ["CARTSTUDIO_SHARED"])
    for folder, name, score, target in KINDS:
        yield _line(name, on_own_folds(shared / "tables" / folder, score), target)
    large = []
    small = []
    for path in sorted((shared / "reference").glob("*.csv")):
        frame = read_plainly(path)
        frame = frame.rename(columns={frame.columns[-1]: "y"})
        (small if len(frame) < ROWS_TO_CHECK else large).extend(_scored(frame, ten_folds, _right))
    yield _line("Eleven reference tables, % right", large + small, 78.0)
    yield _line("The nine of 30 rows or more", large, 83.4)
