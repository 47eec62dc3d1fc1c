"""Fully grown trees on tables of other shapes. scikit-learn gets categories as integer codes."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from cartstudio import Settings, grow
from tests.benchmarks.timing import faster, seconds, table

ROWS = 100_000


def categories(classes):
    """Sixteen columns of 3 to 40 unordered values, one of 5,000, and three numbers."""
    frame, random = table(ROWS, n_classes=classes), np.random.default_rng(0)
    for name, count in zip(frame, [5000, *[3, 5, 8, 12, 4, 20, 6, 40] * 2], strict=False):
        codes = random.permutation(count)[pd.qcut(frame[name], count, labels=False)]
        frame[name] = pd.Categorical.from_codes(codes, [f"value {n}" for n in range(count)])
    return frame


def shapes():
    """(name, table, our settings, scikit-learn's)."""
    plain = table(ROWS)
    values = plain.drop(columns="y")
    holed = values.mask(np.random.default_rng(0).random(values.shape) < 0.3).assign(y=plain["y"])
    yield "150 rows", table(150), {}, {}
    yield "2,000 columns, depth 3", table(ROWS, 2000), {"max_depth": 3}, {"max_depth": 3}
    yield "Mostly categories, one of 5,000 values", categories(2), {}, {}
    yield "The same with 3 classes", categories(3), {}, {}
    yield "Small integers with many ties", plain.round().clip(-4, 4).astype(int), {}, {}
    yield "30% blanks", holed, {}, {}
    yield "30% blanks, with surrogates", holed, {"blanks": "surrogates"}, {}
    yield "26 classes", table(ROWS, n_classes=26), {}, {}
    yield "A 1% class", table(ROWS, weights=[0.99], flip_y=0.002), {}, {}
    yield "Entropy", plain, {"criterion": "entropy"}, {"criterion": "entropy"}
    yield (
        "Priors and costs",
        plain,
        {"priors": {0: 0.7, 1: 0.3}, "costs": {(1, 0): 5}},
        {"class_weight": {0: 0.7, 1: 1.5}},
    )
    deep = pd.DataFrame({"x": np.arange(ROWS) / 4, "y": np.arange(ROWS) // 50 % 2})
    yield "A tree 2,000 levels deep", deep, {}, {}


def measure():
    grow(table(1000), "y")
    for shape in shapes():
        yield _compare(*shape)


def _compare(name, frame, settings, peers_settings):
    values = frame.drop(columns="y")
    values = values.assign(**{c: values[c].cat.codes for c in values.select_dtypes("category")})
    ours = seconds(lambda: grow(frame, "y", Settings(prune="none", **settings)))
    peer = DecisionTreeClassifier(random_state=0, **peers_settings)
    theirs = seconds(lambda: peer.fit(values, frame["y"]), 1 if len(frame) >= ROWS else 5)
    return faster(f"Growing: {name}", ours, theirs, 20 if len(frame) >= ROWS else 0)
