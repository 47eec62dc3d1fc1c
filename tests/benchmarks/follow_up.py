"""A tree of the time to an event, against a regression tree on the same table."""

import numpy as np

from cartstudio import Settings, grow
from tests.benchmarks.timing import seconds, table


def _times(rows):
    """Every row has a time of its own, which is the slowest case."""
    frame, random = table(rows), np.random.default_rng(0)
    risk = frame["y"] + random.normal(size=rows)
    ends, leaves = random.exponential(np.exp(-risk)), random.exponential(size=rows)
    followed = frame.assign(y=ends <= leaves, time=np.minimum(ends, leaves))
    ours = seconds(lambda: grow(followed, "y", Settings(duration="time")))
    amounts = frame.assign(y=risk)
    return ours, seconds(lambda: grow(amounts, "y"))


def measure():
    _times(2000)
    for rows in (100_000, 1_000_000):
        ours, plain = _times(rows)
        result = f"{ours:.2f} s, {ours / plain:.1f} times a regression tree's"
        yield f"Time to an event, {rows:,} rows", result, "2 times", ours <= 2 * plain
