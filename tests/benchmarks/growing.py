"""Growing and predicting, from a DataFrame, against scikit-learn."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartstudio import Settings, grow
from tests.benchmarks.timing import faster, seconds, table


def measure():
    grow(table(1000), "y").predict(table(1000))
    for rows, least in ((100_000, 25), (1_000_000, 40)):
        frame = table(rows)
        for depth in (8, None):
            yield from _one_tree(frame, depth, least)
    for rows, depth in ((200_000, 8), (200_000, None), (1_000_000, 8)):
        yield _regression_tree(rows, depth)


def _one_tree(frame, depth, least):
    values, rows = frame.drop(columns="y"), len(frame)
    what = f"{rows:,} by 20, {f'depth {depth}' if depth else 'fully grown'}"
    settings = Settings(max_depth=depth, prune="none")
    peer = DecisionTreeClassifier(max_depth=depth, random_state=0)
    ours = seconds(lambda: grow(frame, "y", settings), 5)
    theirs = seconds(lambda: peer.fit(values, frame["y"]), 1)
    yield faster(f"Growing, {what}", ours, theirs, least)
    if rows == 1_000_000:
        tree = grow(frame, "y", settings)
        times = seconds(lambda: tree.predict(values), 7), seconds(lambda: peer.predict(values), 7)
        yield faster(f"Predicting, {what}", *times, 2)


def _regression_tree(rows, depth):
    values = table(rows).drop(columns="y")
    noise = np.random.default_rng(0).normal(size=rows)
    frame = values.assign(y=3 * values["x0"] + values["x1"] * values["x2"] + noise)
    grow(frame[:1000], "y")
    ours = seconds(lambda: grow(frame, "y", Settings(max_depth=depth, prune="none")))
    theirs = seconds(lambda: DecisionTreeRegressor(max_depth=depth).fit(values, frame["y"]), 1)
    size = f"depth {depth}" if depth else "fully grown"
    return faster(f"A regression tree, {rows:,} by 20, {size}", ours, theirs, 30)
