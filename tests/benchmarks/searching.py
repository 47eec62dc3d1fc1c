"""How good the search's trees are, and how long it and C4.5 take."""

import json
import os
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from cartstudio import Settings
from tests.accuracy.public_tables import KINDS, on_own_folds
from tests.tables import fitted, penguins, read_plainly

Line = tuple[str, str, str, bool]


def measure() -> Iterator[Line]:
    """What was measured, the result, the target, and whether it was met."""
    for method in ("cart", "c4.5", "search"):  # so that no compiling is timed
        fitted(penguins(), "species", method=method, leaves=4)
        fitted(_table(500, 20), "y", method=method, leaves=4)
    yield from _speeds()
    if shared := os.environ.get("CARTSTUDIO_SHARED"):
        yield from _against_proven_trees(Path(shared, "reference"))
        yield from _against_cart(Path(shared, "tables"))


def _timed(work, *arguments, **settings):
    start = time.perf_counter()
    return work(*arguments, **settings), time.perf_counter() - start


def _table(rows, columns):
    values, y = make_classification(rows, columns, n_informative=10, flip_y=0.05, random_state=0)
    return pd.DataFrame(values).add_prefix("x").assign(y=y)


def _speeds() -> Iterator[Line]:
    _, seconds = _timed(fitted, _table(5000, 50), method="search", leaves=32)
    yield "One search, 5,000 by 50", f"{seconds:.2f} s", "about 2 s or less", seconds <= 2
    table = _table(10_000, 30)
    _, seconds = _timed(fitted, table, needs_score=True, method="search", leaves=12)
    yield "The search and its folds, 10,000 by 30", f"{seconds:.1f} s", "about 5 s", seconds <= 6
    large = _table(1_000_000, 20)
    cart = np.median([_timed(fitted, large, prune="none")[1] for _ in range(3)])
    for name, method, most in (("C4.5", "c4.5", 3), ("One search", "search", 6)):
        _, seconds = _timed(fitted, large, method=method, leaves=32)
        yield (
            f"{name}, 1,000,000 by 20",
            f"{seconds:.1f} s, {seconds / cart:.1f} times the time of a fully grown CART tree",
            f"at most {most} times",
            seconds <= most * cart,
        )


def _against_proven_trees(folder) -> Iterator[Line]:
    for path in sorted(folder.glob("expected/*.optimal.json")):
        case = json.loads(path.read_text())
        frame, target = read_plainly(folder / case["data"]), case["class_column"]
        model, seconds = _timed(fitted, frame, target, method="search", max_depth=3, prune="none")
        (fewest,) = (each["training_errors"] for each in case["results"] if each["max_depth"] == 3)
        wrong = int(model.training_errors[model.chosen])
        yield (
            f"Mistakes of the search at depth 3 on {case['data']}",
            f"{wrong}; the proven fewest is {fewest}",
            "within 3% or one row",
            wrong <= max(1.03 * fewest, fewest + 1),
        )
        if case["data"] == "spam.csv" and find_spec("pycontree"):
            from pycontree import ConTree

            values = frame.drop(columns=target).to_numpy()
            _, theirs = _timed(ConTree(max_depth=3).fit, values, model.data.classes)
            yield (
                "Time of the search at depth 3 on spam.csv",
                f"{seconds:.1f} s, {seconds / theirs:.3f} of pycontree's {theirs:.0f} s",
                "under a tenth",
                seconds < theirs / 10,
            )


def _against_cart(tables) -> Iterator[Line]:
    for folder, name, score, _ in KINDS:
        found, greedy = (
            100 * np.mean(on_own_folds(tables / folder, score, Settings(method=method)), axis=0)[0]
            for method in ("search", "cart")
        )
        result = f"{found:.1f}; CART's is {greedy:.1f}"
        yield f"The search on unseen rows. {name}", result, "above CART's", bool(found > greedy)
