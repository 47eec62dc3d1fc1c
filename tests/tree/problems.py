"""Breiman's two test problems, from their published descriptions."""

import numpy as np
import pandas as pd

_SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"


def led(rows, random):
    """A seven-segment display, each segment wrong one time in ten."""
    digits = random.integers(0, 10, rows)
    lit = np.array([list(map(int, shape)) for shape in _SEGMENTS.split()])[digits]
    return pd.DataFrame(lit ^ (random.random(lit.shape) < 0.1)).add_prefix("s").assign(y=digits)


def waveform(rows, random):
    """Each class is a random mix of two of three triangular waves, plus noise."""
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[7], [15], [11]])), 0)
    classes, mix = random.integers(0, 3, rows), random.random((rows, 1))
    first, second = waves[np.array([0, 0, 1])[classes]], waves[np.array([1, 2, 2])[classes]]
    values = mix * first + (1 - mix) * second + random.normal(size=(rows, 21))
    return pd.DataFrame(values).add_prefix("x").assign(y=classes)


def noise(rows, random, share=0.5):
    values = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    return values.assign(y=(random.random(rows) < share).astype(int))


def churn(rows, random):
    """5% leave, but 30% of the new monthly customers do."""
    frame = pd.DataFrame(
        {
            "months": random.integers(1, 61, rows),
            "contract": random.choice(["monthly", "yearly"], rows),
            "spend": random.gamma(4, 15, rows).round(2),
        }
    )
    in_segment = (frame["months"] <= 12) & (frame["contract"] == "monthly")
    leaves = random.random(rows) < np.where(in_segment, 0.3, 0.022)
    return frame.assign(y=np.where(leaves, "churn", "stay"))
