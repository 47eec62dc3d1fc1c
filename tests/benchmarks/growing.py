"""Growing and predicting, from a DataFrame, against scikit-learn and LightGBM."""

import lightgbm
from sklearn.tree import DecisionTreeClassifier

from cartstudio import Settings, grow
from tests.benchmarks.timing import faster, seconds, table


def measure():
    grow(table(1000), "y").predict(table(1000))
    for rows, least in ((100_000, 25), (1_000_000, 40)):
        frame = table(rows)
        for depth in (8, None):
            yield from _one_tree(frame, depth, least)


def _one_tree(frame, depth, least):
    values, rows = frame.drop(columns="y"), len(frame)
    what = f"{rows:,} by 20, {f'depth {depth}' if depth else 'fully grown'}"
    settings = Settings(max_depth=depth, prune="none")
    peer = DecisionTreeClassifier(max_depth=depth, random_state=0)
    ours = seconds(lambda: grow(frame, "y", settings), 5)
    theirs = seconds(lambda: peer.fit(values, frame["y"]), 1)
    yield faster(f"Growing, {what}", ours, theirs, least)
    if rows == 1_000_000:
        if depth:
            options = {
                "objective": "binary",
                "max_depth": depth,
                "num_leaves": 2**depth,
                "num_threads": 2,
                "verbose": -1,
            }
            binned = seconds(
                lambda: lightgbm.train(options, lightgbm.Dataset(values, frame["y"]), 1)
            )
            yield faster("The same, against one binned tree", ours, binned, 2, "LightGBM")
        tree = grow(frame, "y", settings)
        times = seconds(lambda: tree.predict(values), 7), seconds(lambda: peer.predict(values), 7)
        yield faster(f"Predicting, {what}", *times, 2)
    elif not depth:
        whole = seconds(lambda: grow(frame, "y"))
        yield faster(
            f"The default job (11 trees and pruning), {rows:,} by 20",
            whole,
            theirs,
            3,
            "one scikit-learn tree",
        )
