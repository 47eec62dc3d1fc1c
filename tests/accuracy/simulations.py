"""How often the default tree shows a split, where there is a signal and where there is none."""

from functools import partial

import numpy as np

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data
from tests.tree import signals

_TABLES = 400
_NOISE = partial(signals.events, strength=0)
# Each has a name, a way to draw a table, and its rows.
_SIGNALS = (
    ("A plain signal", signals.events, 200),
    ("A weak signal", partial(signals.events, strength=0.45, base=-1.65), 1000),
    ("Skewed amounts", signals.skewed_amounts, 500),
    ("Amounts that are mostly zero", signals.mostly_zero_amounts, 500),
)
_NOISES = (
    ("Noise", partial(_NOISE, base=0), 40),
    ("Noise", partial(_NOISE, base=0), 200),
    ("Noise with a 13% class", _NOISE, 200),
    ("Noise with a 13% class", _NOISE, 2000),
    ("Noise with a 2% class", partial(_NOISE, base=-3.9), 1000),
    ("Noise in five classes", signals.five_classes_of_noise, 300),
    ("Skewed noise", partial(signals.skewed_amounts, strength=0), 500),
    ("Noise that is mostly zero", partial(signals.mostly_zero_amounts, strength=0), 500),
    ("Weighted noise", signals.weighted_noise, 500),
    ("Oversampled noise", signals.oversampled_noise, 500),
)


def share_split(draw, rows, tables=_TABLES):
    random = np.random.default_rng(0)
    found = 0
    for _ in range(tables):
        frame = draw(rows, random)
        settings = Settings(
            weights="weight" if "weight" in frame else None,
            groups="person" if "person" in frame else None,
        )
        data, _ = training_data(frame, "y", settings, {})
        found += fit(data, settings, Progress(), needs_score=False).recommended > 0
    return found / tables


def measure():
    for name, draw, rows in _SIGNALS:
        share = share_split(draw, rows)
        yield f"{name}, {rows:,} rows: a split is shown", f"{share:.1%}", "90%", share >= 0.9
    for name, draw, rows in _NOISES:
        share = share_split(draw, rows)
        yield f"{name}, {rows:,} rows: a split is shown", f"{share:.1%}", "5%", share <= 0.05
