"""A tree for the effect of a treatment, against a regression tree on the same table."""

import numpy as np

from cartstudio import Settings, grow
from tests.benchmarks.timing import seconds, table


def _trial(rows):
    frame, random = table(rows), np.random.default_rng(0)
    arm = random.integers(2, size=rows)
    gain = arm * (frame.iloc[:, 0] > 0)
    return frame.assign(arm=arm, y=frame["y"] + gain + random.normal(size=rows))


def _times(frame):
    ours = seconds(lambda: grow(frame, "y", Settings(treatment="arm")))
    return ours, seconds(lambda: grow(frame, "y"))


def measure():
    _times(_trial(2000))
    for rows in (100_000, 1_000_000):
        ours, plain = _times(_trial(rows))
        result = f"{ours:.2f} s, {ours / plain:.1f} times a regression tree's"
        yield f"Effect of a treatment, {rows:,} rows", result, "2 times", ours <= 2 * plain
