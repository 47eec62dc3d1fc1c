"""Tables and helpers that many tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.counterfactuals import NO_GOAL
from cartstudio.tree.fitting import fit

SAMPLES = Path(__file__).parents[1] / "resources" / "samples"


def read_plainly(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def penguins():
    return read_plainly(SAMPLES / "penguins.csv")


def fitted(frame, target="y", needs_score=False, **settings):
    """A model on every other column, with no check-up."""
    chosen = Settings(**settings)
    data = Dataset.of(frame, target, [name for name in frame if name != target], chosen.ranges)
    return fit(data, chosen, Progress(), needs_score=needs_score)


def grown(frame, target="y", **settings):
    return fitted(frame, target, prune="none", **settings).sequence.tree(-1)


def other_classes(tree, own):
    """The goals of a search for every class but one."""
    predictions = tree.class_value.prediction
    return np.where(tree.is_leaf & (predictions != own), predictions, NO_GOAL)


def mixed_table(seed, rows=40, classes=2, blanks=0.15):
    """Every kind of column, with ties and blanks, and a class that depends on them a little."""
    random = np.random.default_rng(seed)
    levels = ["low", "medium", "high"]
    frame = pd.DataFrame(
        {
            "whole": random.integers(0, 6, rows).astype(float),
            "colour": random.choice(["red", "green", "blue", "it's", "grey"], rows),
            "real": random.normal(0, 10, rows).round(2),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 20, rows), "D"),
            "level": pd.Categorical(random.choice(levels, rows), levels, ordered=True),
        }
    )
    signal = (frame["whole"] > 2).astype(int) + (frame["colour"] == "red") + (frame["real"] > 3)
    numbers = np.where(random.random(rows) < 0.6, signal, random.integers(0, 9, rows)) % classes
    numbers[:classes] = range(classes)
    frame = frame.mask(random.random(frame.shape) < blanks)
    return frame.assign(y=[f"class {number}" for number in numbers])


def awkward_rows(tree, seed, rows=60):
    """Values on and beside thresholds, blanks, and categories the tree has never seen."""
    random = np.random.default_rng(seed)
    tests = tree.tests[tree.live_tests]
    frame = {}
    for at, column in enumerate(tree.schema.columns):
        cuts = tests["threshold"][(tests["column"] == at) & np.isfinite(tests["threshold"])]
        if column.has_categories:
            pool = np.array([*column.categories, "never seen", None], dtype=object)
            frame[column.name] = random.choice(pool, rows)
        elif column.kind == "number":
            pool = [*cuts, *np.nextafter(cuts, np.inf), *(cuts - 1), 0.0, np.nan]
            frame[column.name] = random.choice(pool, rows)
        else:
            pool = random.choice([*cuts, *(cuts + 1), 0.0, np.nan], rows)
            frame[column.name] = pd.to_datetime(pool, unit="D" if column.kind == "date" else "s")
    return pd.DataFrame(frame)


seeds = st.integers(0, 10**6)
mixed_tables = st.builds(
    mixed_table, seeds, st.integers(6, 70), st.integers(2, 4), st.sampled_from([0, 0.15, 0.4])
)
routing_settings = st.fixed_dictionaries(
    {
        "blanks": st.sampled_from(["best-side", "surrogates"]),
        "category_splits": st.sampled_from(["two-way", "per-value"]),
    }
)
