"""How often "why did it move?" names a place. `python -m tests.tree.drift.simulation` prints it."""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from cartstudio import grow
from cartstudio.tree.drift.checking import drift_on
from cartstudio.tree.drift.movement import SharedColumn, movement_of

STATES = [f"S{number:02}" for number in range(40)]
RISEN = STATES[:5]


def odds_times(chance, factor):
    return chance * factor / (1 - chance + chance * factor)


# Each takes the rows and their expected outcome, and gives the outcome that is expected now.
SHARES = {
    "unchanged": lambda rows, p: p,
    "mix": lambda rows, p: p,
    "even in points": lambda rows, p: p + 0.06,
    "even in proportion": lambda rows, p: p * 1.4,
    "even in odds": lambda rows, p: odds_times(p, 1.6),
    "five states": lambda rows, p: p + 0.4 * rows.state.isin(RISEN),
    "a range": lambda rows, p: p + 0.25 * (rows.age > 60),
}
AMOUNTS = {
    "unchanged": lambda rows, mean: mean,
    "mix": lambda rows, mean: mean,
    "even in points": lambda rows, mean: mean,
    "even in proportion": lambda rows, mean: mean * 1.3,
    "five states": lambda rows, mean: mean * np.where(rows.state.isin(RISEN), 3, 1),
    "a range": lambda rows, mean: mean * np.where(rows.age > 60, 2, 1),
}
KINDS = {"class": SHARES, "rare class": SHARES, "number": AMOUNTS}


def subscribers(seed, kind="class", change="unchanged", count=1500):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(random.random((count, 5)).round(3), columns=["use", *"abcd"])
    if change == "mix":
        rows["use"] = np.sqrt(rows.use).round(3)
    rows["bill"] = (50 * rows.use + random.normal(0, 8, count)).round(2)
    rows["age"] = random.integers(18, 76, count)
    rows["state"] = pd.Categorical(random.choice(STATES, count))
    rows["plan"] = pd.Categorical(random.choice(["basic", "plus", "family"], count))
    risk = 0.06 + 0.3 * (rows.use > 0.7) + 0.1 * (rows.plan == "basic")
    if kind == "number":
        mean = AMOUNTS[change](rows, 50 + 200 * risk)
        spend = mean * random.lognormal(0, 0.7, count) + 25 * (change == "even in points")
        return rows.assign(y=spend.round(2))
    chance = SHARES[change](rows, risk / 8 if kind == "rare class" else risk)
    return rows.assign(y=np.where(random.random(count) < chance, "yes", "no"))


def movement(tree, earlier, newer, has_rows=True, settings=None):
    drift = drift_on(tree, newer, earlier if has_rows else None, settings)
    columns = [
        SharedColumn(each, each.encode(earlier[each.name]), each.encode(newer[each.name]))
        for each in tree.schema.columns
    ]
    return movement_of(drift, columns)


def outcomes(kind, runs):
    """By change, the column that each run names first."""
    named = {change: [] for change in KINDS[kind]}
    for seed in range(runs):
        earlier = subscribers(seed, kind, count=3000)
        tree = grow(earlier, "y")
        for at, change in enumerate(named):
            places = movement(tree, earlier, subscribers([seed, at + 1], kind, change)).places
            named[change].append(places[0].conditions[0].column.name if places else "nothing")
    return named


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for kind in KINDS:
        for change, names in outcomes(kind, runs).items():
            print(f"{kind}, {change}:", dict(Counter(names)))
