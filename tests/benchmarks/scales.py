"""Ordered classes against a regression tree, and the look for other questions in a table."""

from functools import partial

import numpy as np

from cartstudio import Settings, grow
from cartstudio.data.checks.questions import questions_about
from tests.benchmarks.timing import mixed, no_longer, seconds, within


def measure():
    for rows in (100_000, 1_000_000):
        frame = mixed(rows)
        look = seconds(partial(questions_about, frame, "y", list(frame.columns)))
        yield within(f"Looking for a follow-up or a trial in {rows:,} rows", look, 0.1)
        noise = np.random.default_rng(0).normal(size=rows)
        level = 2 * frame["y"] + np.log1p(frame.select_dtypes("float")).mean(axis=1) + noise
        frame["y"] = np.searchsorted(level.quantile([0.1, 0.3, 0.6, 0.85]), level)
        ordered, number = (
            seconds(partial(grow, frame, "y", Settings(outcome=kind)))
            for kind in ("ordered", "number")
        )
        yield no_longer(f"Five ordered classes in {rows:,} rows", ordered, number, 2, "a number")
