"""Simulated tables, with and without something to find."""

import numpy as np
import pandas as pd


def _predictors(rows, random):
    """Ten columns, and a score that five of them make."""
    frame = pd.DataFrame(random.normal(size=(rows, 8)), columns=list("abcdefgh"))
    frame["k"] = pd.Categorical.from_codes(random.integers(0, 6, rows), list("uvwxyz"))
    frame["m"] = pd.Categorical.from_codes(random.integers(0, 2, rows), list("pq"))
    score = 0.8 * frame.a + 0.5 * frame.b - 0.4 * frame.c
    return frame, score + 0.5 * frame.k.isin(["u", "v"]) + 0.4 * (frame.m == "p")


def _happens(log_odds, random):
    return random.logistic(size=len(log_odds)) < log_odds


def events(rows, random, strength=1.0, base=-1.9):
    frame, score = _predictors(rows, random)
    return frame.assign(y=np.where(_happens(strength * score + base, random), "yes", "no"))


def amounts(rows, random):
    frame, score = _predictors(rows, random)
    return frame.assign(y=score + 1.5 * random.normal(size=rows))


def skewed_amounts(rows, random, strength=1.0):
    frame, score = _predictors(rows, random)
    return frame.assign(y=np.exp(0.5 * strength * score + random.normal(size=rows)))


def mostly_zero_amounts(rows, random, strength=1.0):
    frame, score = _predictors(rows, random)
    is_paid = _happens(strength * score - 2.2, random)
    return frame.assign(y=np.exp(random.normal(size=rows)) * is_paid)


def five_classes_of_noise(rows, random):
    return _predictors(rows, random)[0].assign(y=random.choice(list("ABCDE"), rows))


def weighted_noise(rows, random):
    return events(rows, random, 0, -1).assign(weight=random.lognormal(0, 0.8, rows))


def oversampled_noise(rows, random):
    """The rare class is drawn again until it is as common; `person` tells the copies."""
    frame = events(rows, random, 0, -2).assign(person=np.arange(rows))
    rare = frame[frame.y == "yes"]
    copies = rare.iloc[random.integers(len(rare), size=rows - 2 * len(rare))]
    return pd.concat([frame, copies], ignore_index=True)
